"""The command line loses no file, leaves none behind, and fails with a message."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from bayes_gui.storage import saved

PROGRAM = [sys.executable, "-m", "bayes_gui"]
LONG = "x" * 300


@pytest.mark.parametrize("name", ["own.png", "own.svg"])
def test_a_figure_is_not_stripped_of_its_data(command, name):
    command("export", name, "--values", "1 2 4 8", "--embed-data", "--width", 600)
    before = Path(name).read_bytes()
    for source in ([name], []):
        assert "holds your data" in command("export", name, *source).stderr
    assert Path(name).read_bytes() == before
    assert command("export", name, name, "--embed-data", "--width", 700).exit_code == 0
    assert list(saved.load(Path(name))[0].values) == [1, 2, 4, 8]
    assert command("export", name, "--force", "--width", 600).exit_code == 0


@pytest.mark.parametrize(
    ("size", "advice"),
    [
        ("--width 7 --height 4", "7in"),
        ("--width 20", "20in"),
        ("--height 0.1", "0.1in"),
        ("--width 1mm --height 1mm", "does not fit"),
        ("--width 900 --height 1pt", "does not fit"),
        ("--width 100 --font-size 200", "does not fit"),
    ],
)
def test_too_small_a_page_gets_advice(command, size, advice):
    result = command("export", "x.png", *size.split())
    assert (result.exit_code, advice in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "words",
    [f"export {LONG}.png", f"export {LONG}/a.csv", f"export a.png {LONG}.csv", f"run {LONG}.toml"],
    ids=range(4),
)
def test_too_long_a_name_gets_a_message(command, words):
    Path("a.png").touch()
    result = command(*words.split())
    assert (result.exit_code, result.stderr[:11]) == (2, "bayes-gui: ")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Needs /dev/full")
@pytest.mark.parametrize("word", ["run", "--help"])
def test_a_full_disk_under_the_output_gets_one_line(word):
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([*PROGRAM, word], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 2
    assert ["No space left" in line for line in ended.stderr.splitlines()] == [True]


def test_help_is_written_whatever_the_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "σ" in subprocess.check_output([*PROGRAM, "run", "--help"], env=environment).decode()


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGTERM to catch")
@pytest.mark.parametrize("in_window", [False, True])
def test_a_terminated_export_leaves_nothing(tmp_path, in_window):
    (out := tmp_path / "out").mkdir()
    words = [*PROGRAM, "export", "a.mp4", "--seconds", "600"]
    homes = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_STATE_HOME"], str(tmp_path))
    with subprocess.Popen(
        [sys.executable, "-c", _EXPORT_IN_WINDOW] if in_window else words,
        cwd=out,
        env=os.environ | homes,
    ) as process:
        while process.poll() is None and not any(file.stat().st_size for file in out.iterdir()):
            time.sleep(0.02)
        process.terminate()
    assert (process.returncode, list(out.iterdir())) == (143, [])


_EXPORT_IN_WINDOW = """
import signal
from pathlib import Path
from bayes_gui.cli import main
from bayes_gui.gui.exporting.export_dialog import ExportDialog
from bayes_gui.gui.main_window import MainWindow

def export(window):
    window.outputs.export()
    dialog = window.findChild(ExportDialog)
    dialog.form.choices["kind"].show_value(".mp4")
    dialog.form.entries["seconds"].setText("600")
    dialog.write(Path("a.mp4"))

signal.alarm(60)  # A fault would leave the window open for ever.
MainWindow.show = lambda window: window.player.when_current(lambda: export(window))
main([])
"""


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_a_homework_figure_need_not_carry_its_answer(qapp, command, tmp_path, name):
    def holds(*flags):
        command("export", name, "--sizes", 5, "--true-mean", 2.71828, "--width", 400, *flags)
        if name == "a.png":
            with Image.open(tmp_path / name) as image:
                return "2.71828" in str(image.info)
        return b"2.71828" in (tmp_path / name).read_bytes()

    assert holds() and not holds("--no-embed-data")


@pytest.mark.parametrize("view", ["posterior", "data"])
def test_a_drawing_holds_neither_the_order_of_the_values_nor_their_last_digits(
    qapp, command, tmp_path, view
):
    def dots(values):
        command("export", "a.svg", "--values", values, "--view", view, "--sigma", 1, "--width", 600)
        return (tmp_path / "a.svg").read_text()

    # The mean, the extremes and so every curve are the same.
    assert dots("4 5.25 4.75 6 5") == dots("6 5 4.75 4 5.25")
    assert dots("4 5.25 4.75 6 5") == dots("4 5.2500152587890625 4.7499847412109375 6 5")
