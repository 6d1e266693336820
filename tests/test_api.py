"""The Python functions do what the command line does."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from scipy import stats

import bayes_gui
from bayes_gui import Experiment, InputError
from bayes_gui.storage import saved

MASSES = [4.1, 5.3, 4.8, 5.9]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.csv").write_text("id,mass (g)\n1,4.1\n2,5.3\n3,-999\n4,4.8\n5,5.9\n")


def test_read_takes_the_readers_options_and_the_experiments_and_warns_of_skips(command):
    with pytest.warns(UserWarning, match="Skipped 1") as warned:
        experiment = bayes_gui.read("d.csv", column=2, missing=-999, level=0.9)
    assert warned[0].filename == __file__
    (row,) = bayes_gui.table(bayes_gui.run(experiment))
    expected = stats.ttest_1samp(MASSES, 0).confidence_interval(0.9)
    assert (row["exact_low"], row["exact_high"]) == pytest.approx(expected)
    command("export", "e.toml", "d.csv", "--column=2", "--missing=-999", "--level=0.9")
    assert bayes_gui.read("e.toml") == experiment


@pytest.mark.parametrize("answer", [False, "no"])
def test_no_means_no(answer):
    Path("years.csv").write_text("2020\n4.1\n5.3\n4.8\n")
    assert len(bayes_gui.read("years.csv", header=answer).values) == 4


def test_read_takes_groups_by_name_or_number():
    Path("g.csv").write_text("dose,mass\n10,4.1\n10,5.3\n10,5.6\n25,7.5\n25,9.5\n25,7\n")
    groups = bayes_gui.run(bayes_gui.read("g.csv", column="mass", by="dose"))
    assert [result.data_mean for result in groups] == pytest.approx([5, 8])
    difference = bayes_gui.read("g.csv", column="mass", by="dose", group=25, versus="10")
    assert bayes_gui.run(difference)[0].data_mean == pytest.approx(3)


def test_read_opens_an_example_and_compares():
    experiment = bayes_gui.read(example="conjugate", sizes=5, compare="repeat", seed=3)
    assert (experiment.case_count, experiment.seed) == (8, 3)


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: bayes_gui.read("d.csv", colum="mass"), "colum"),
        (lambda: bayes_gui.read("d.csv", column="mass", decimal="dot"), "decimal"),
        (lambda: bayes_gui.read(example="classic", header=True), "header"),
        (lambda: bayes_gui.read(example="nothing"), "example"),
        (lambda: bayes_gui.export(Experiment(), "a.png", preset="poster"), "preset"),
        (lambda: bayes_gui.export(Experiment(), "a.png", draws=5), "draws"),
        (lambda: bayes_gui.export(Experiment(), "d.csv"), ""),
        (lambda: bayes_gui.show(view="nothing"), "view"),
    ],
)
def test_a_mistake_names_its_option_and_touches_nothing(call, field):
    with pytest.raises(InputError) as raised:
        call()
    assert raised.value.field == field
    assert [path.read_text()[:3] for path in Path().iterdir()] == ["id,"]


def test_an_export_is_the_command_lines_and_reads_back(qapp, command):
    experiment = Experiment(values=MASSES)
    bayes_gui.export(experiment, "a.png", preset="column", dpi=100, embed_data=True)
    flags = "--preset=column", "--dpi=100", "--embed-data"
    command("export", "b.png", "--values", "4.1 5.3 4.8 5.9", *flags)
    with Image.open("a.png") as ours, Image.open("b.png") as theirs:
        assert (ours.width, ours.tobytes()) == (round(85 / 25.4 * 100), theirs.tobytes())
    assert bayes_gui.read("a.png") == experiment


def test_results_are_a_tuple_that_shows_as_a_table_of_plain_text(command):
    results = bayes_gui.run(Experiment(values=MASSES, name="<i>&", priors=["flat", "normal(5,1)"]))
    assert isinstance(results, tuple)
    head, *body = ElementTree.fromstring(results._repr_html_()).iter("tr")
    assert (head[0].text, len(body)) == ("<i>&", 2)
    assert "5.025" in "".join(body[0].itertext())
    assert f"{bayes_gui.run(Experiment())}\n" == command("run").stdout


def test_reading_running_and_tabling_import_no_qt():
    code = """import json, sys, bayes_gui as b
results = b.run(b.read("d.csv", column="id")); results._repr_html_()
print(json.dumps([b.table(results)[0]["n"], "PySide6" in sys.modules]))"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", code])) == [5, False]


def test_show_hands_the_window_the_experiment_and_its_view(monkeypatch, command, qapp):
    launched = []
    monkeypatch.setattr("bayes_gui.gui.app.launch", lambda *given: launched.append(given))

    def in_this_process(words, input, stderr):
        return subprocess.CompletedProcess(words, command(*words[3:], input=input).exit_code)

    monkeypatch.setattr(subprocess, "run", in_this_process)
    bayes_gui.show(Experiment(values=MASSES, name="μ"), view="summary")
    ((experiment, display, *_rest),) = launched
    assert (experiment, display.view) == (Experiment(values=MASSES, name="μ"), "summary")
    assert saved.dumps(experiment, display).count("data_file") == 0


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
@pytest.mark.parametrize(("platform", "words"), [("", "no display"), ("unheard-of", "unheard-of")])
def test_a_window_that_cannot_open_raises_here(monkeypatch, platform, words):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=words):
        bayes_gui.show()


def in_a_script(script, folder, **variables):
    environment = os.environ | variables
    command = [sys.executable, "-c", f"import bayes_gui as b\n{script}"]
    ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.parametrize("first", ["", "import PyQt6"])
def test_an_export_takes_no_other_binding(tmp_path, first):
    (tmp_path / "PyQt6.py").write_text("")  # Nothing can be drawn with it.
    script = f"{first}\nb.export(b.Experiment(sizes=5), 'a.png', width=400)"
    in_a_script(script, tmp_path, PYQTGRAPH_QT_LIB="PyQt6")
    assert saved.load(tmp_path / "a.png")[0] == Experiment(sizes=5)


def test_threads_export_side_by_side_and_hear_of_their_mistakes(tmp_path):
    script = """
from concurrent.futures import ThreadPoolExecutor
own = b.Experiment(values=[1.5, 2, 4], values2=[3, 5.5, 4])
with ThreadPoolExecutor(3) as pool:
    done = [pool.submit(b.export, own, f"{at}.svg", at=at, embed_data=True) for at in (1, 9, 9999)]
assert [each.exception() and each.exception().field for each in done] == [None, None, "at"]
"""
    in_a_script(script, tmp_path)
    assert list(saved.load(tmp_path / "9.svg")[0].values) == [1.5, 2, 4]
