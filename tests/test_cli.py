import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from bayes_gui import Experiment, __version__, run


def python(*arguments, **environment):
    inherited = {
        k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"
    }
    return subprocess.run(
        [sys.executable, *arguments],
        env=inherited | environment,
        capture_output=True,
        encoding="utf-8",
    )


def cases(printed):
    return json.loads(printed.stdout)["cases"]


def rows(name):
    return list(csv.DictReader(Path(name).read_text("utf-8").splitlines()))


def test_json_has_the_same_numbers_as_the_api(command):
    printed = cases(
        command("run", "--json", "--draws", "1e4", "--prior", "Normal(0, 1)", "--seed", 5)
    )
    expected = run(Experiment(draws=10_000, priors=["normal(0,1)"], seed=5))
    assert [case["estimate"] for case in printed] == [vars(result.estimate) for result in expected]
    assert printed[0]["exact"]["interval"] == list(expected[0].exact.interval)
    assert printed[0].keys() >= {
        "label",
        "n",
        "data_mean",
        "data_sd",
        "prior",
        "method",
        "draws",
        "reliable",
    }


def test_run_imports_neither_qt_nor_scipy():
    code = "import sys; from bayes_gui.cli import main\n"
    code += "main(['run'], standalone_mode=False); print(*sys.modules)"
    words = python("-c", code).stdout.split()
    assert "Converged" in words
    assert not {"PySide6", "pyqtgraph", "scipy"} & set(words)


def test_a_data_file_gives_the_t_interval_and_reopens(command):
    Path("d.csv").write_text("Weighings\n\nid;Mass (g)\n1;4,1\n2;5,3\n3;NA\n4;4,8\n5;5,9\n")
    (case,) = cases(command("run", "d.csv", "--column", " mass ", "--json"))
    expected = stats.ttest_1samp([4.1, 5.3, 4.8, 5.9], 0).confidence_interval()
    assert case["exact"]["interval"] == pytest.approx(list(expected))
    command("export", "e.toml", "d.csv", "--column", "mass")
    assert cases(command("run", "e.toml", "--json")) == [case]
    assert len(cases(command("run", "e.toml", "--json", "--compare", "prior"))) == 8


def test_skipped_text_stays_on_the_record(command):
    Path("d.csv").write_text("x\n1.2\n<0.5\n1.3\nNA\n1.7\n1.1\n")
    command("export", "e.toml", "d.csv", "--skip-text")
    assert (
        "entries that were not numbers (1)"
        in command("run", "e.toml", "--format", "paragraph").stdout
    )


def test_flags_override_a_saved_experiment(command):
    command("export", "e.toml", "--seed", 4)
    assert (
        len(cases(command("run", "e.toml", "--json", "--method", "qmc", "--method", "prior"))) == 8
    )
    (own,) = cases(command("run", "e.toml", "--json", "--values", "1 2 3 5"))
    assert (own["prior"], own["n"]) == ("flat", 4)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "--draws", "many"], "--draws: “many” is not a number"),
        (["run", "--prior", "flat", "--method", "prior"], "--method: A flat prior"),
        (["run", "--values", "3 3 3"], "--sigma: One value"),
        (["run", "missing.toml"], "missing.toml"),
        (["run", "--column", "x"], "only to a data file"),
        (["export", "old.png", "--width", "wide"], "--width"),
        (["export", "old.png", "--width", "90000", "--draws", "1e9"], "limit"),
        (["export", "old.png", "--width", "20mm", "--height", "20mm"], "does not fit"),
        (["export", "a.gif", "--seconds", "500", "--draws", "1e9"], "MP4"),
        (["export", "nowhere/a.png"], "no folder"),
        (["export", "a.pdf", "--width", "85"], "does not fit"),
        (["export", "a.pdf", "--at", "5000"], "only 1,000 draws"),
        (["export", "a.jpg"], "must end in"),
        (["export", "old.csv"], "--force"),
        (["run", "--output", "old.csv"], "--force"),
        (["run", "old.csv", "--output", "old.csv", "--force"], "is the data file"),
        (["run", "--draws", "many", "--output", "old.csv", "--force"], "--draws"),
        (["export", "old.csv", "old.csv", "--force"], "is the data file"),
    ],
)
def test_bad_input_names_its_cause_and_touches_nothing(qapp, command, words, message):
    for name in ("old.png", "old.csv"):
        Path(name).write_text("1\n2\n3\n5\n")
    result = command(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert [path.read_text() for path in Path().iterdir()] == ["1\n2\n3\n5\n"] * 2


def test_a_student_can_check_the_traces_from_the_draws(command):
    command("export", "traces.csv", "--sizes", "5,50")
    command("export", "draws.csv", "--sizes", "5,50", "--each-draw")
    mu, log_weights = np.array(
        [[r["mu"], r["log_weight"]] for r in rows("draws.csv")[1000:]], float
    ).T
    means = [float(row["mean"]) for row in rows("traces.csv") if row["case"] == "2"]
    weights = np.exp(log_weights)
    assert means == pytest.approx(np.cumsum(weights * mu) / np.cumsum(weights), rel=1e-12)
    assert means[-1] == run(Experiment(sizes=[5, 50]))[1].estimate.mean


@pytest.mark.skipif(sys.platform != "linux", reason="Limits the file size as Linux does")
@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.mp4", "a.csv"])
def test_running_out_of_room_keeps_the_old_file(tmp_path, name):
    (tmp_path / name).write_text("old")
    code = "from resource import *; setrlimit(RLIMIT_FSIZE, (9000, 9000))\n"
    flags = ["export", str(tmp_path / name), "--force", "--width=800", "--seconds=1"]
    result = python("-B", "-c", code + "import bayes_gui.__main__", *flags)
    assert result.returncode == 2
    assert "could not be written" in result.stderr
    assert "Traceback" not in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_version(command):
    assert command("--version").output == f"bayes-gui {__version__}\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
@pytest.mark.parametrize("environment", [{}, {"QT_QPA_PLATFORM": "xcb"}])
def test_without_a_display_it_says_what_to_do(environment):
    result = python("-m", "bayes_gui", **environment)
    assert result.returncode == 2
    assert "bayes-gui run" in result.stderr


def test_without_a_qt_library_it_says_what_to_install():
    code = "import sys; sys.modules['PySide6.QtWidgets'] = None; import bayes_gui.__main__"
    result = python("-c", code)
    assert result.returncode == 2
    assert "PySide6.QtWidgets" in result.stderr
    assert ("apt install" in result.stderr) == (sys.platform == "linux")


@pytest.mark.skipif(os.name == "nt", reason="With no console, Qt first waits in a box of its own")
def test_another_fatal_error_is_told_in_qts_own_words():
    result = python("-m", "bayes_gui", QT_QPA_PLATFORM="unheard-of")
    assert (result.returncode, "unheard-of" in result.stderr) == (2, True)
    assert "no display" not in result.stderr


def test_standard_input_may_be_data_or_a_saved_experiment(command):
    data = "番号,質量\n1,4.5\n2,5.5\n3,8\n".encode("cp932")
    (case,) = cases(command("run", "-", "--column", "質量", "--json", input=data))
    assert (case["n"], case["data_mean"]) == (3, 6)
    command("export", "e.toml", "-", "--column", "質量", input=data)
    assert "data_file" not in Path("e.toml").read_text("utf-8")
    assert cases(command("run", "-", "--json", input=Path("e.toml").read_bytes())) == [case]
    assert command("run", "-", input=b"").exit_code == 2


@pytest.mark.parametrize(
    ("name", "form"), [("a.txt", "text"), ("a.json", "json"), ("a.csv", "csv")]
)
def test_output_holds_what_would_be_printed(command, name, form):
    assert command("run", "--sizes", 5, "--output", name).stdout == ""
    assert Path(name).read_bytes() == command("run", "--sizes", 5, "--format", form).stdout_bytes
