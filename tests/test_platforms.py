"""What differs on Windows, and what other programs need of our text."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from bayes_gui import Experiment, InputError, run
from bayes_gui.cli import main
from bayes_gui.render import start
from bayes_gui.report.formats import written
from bayes_gui.storage.atomic import replacing


def test_brackets_in_a_name_are_not_a_pattern(tmp_path):
    (tmp_path / "data[1].csv").write_text("1.5\n2.5\n5\n")
    (tmp_path / "data1.csv").write_text("10.5\n20.5\n")
    words = [sys.executable, "-m", "bayes_gui", "run", "data[1].csv", "--json"]
    assert json.loads(subprocess.check_output(words, cwd=tmp_path))["cases"][0]["data_mean"] == 3


@pytest.fixture
def without_a_console(monkeypatch, tmp_path):
    """Run as under pythonw. It gives the exit status, and the text of each message box."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ctypes, "windll", windows := Mock(), raising=False)
    monkeypatch.setattr(start, "sys", Mock(platform="win32", stderr=None))

    def call(*words):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            for name in ("stdin", "stdout", "stderr", "excepthook"):
                patch.setattr(sys, name, None)
            main(words)
        return ended.value.code, [box.args[1] for box in windows.user32.MessageBoxW.call_args_list]

    return call


@pytest.mark.parametrize(("words", "cause"), [("--draws many", "“many”"), ("--drows 5", "--drows")])
def test_without_a_console_bad_input_gets_a_box(without_a_console, words, cause):
    status, (box,) = without_a_console(*words.split())
    assert (status, cause in box) == (2, True)


def test_without_a_console_a_movie_is_written(qapp, without_a_console):
    words = "export a.mp4 --sizes 5 --width 400 --height 300 --seconds 0.2"
    assert without_a_console(*words.split()) == (0, [])
    assert Path("a.mp4").read_bytes()[4:8] == b"ftyp"


def test_a_file_that_is_open_elsewhere_is_kept_and_the_cause_is_named(tmp_path, monkeypatch):
    (path := tmp_path / "results.csv").write_text("old")
    if os.name != "nt":  # Only Windows refuses.
        monkeypatch.setattr(Path, "replace", Mock(side_effect=PermissionError(13, "Access denied")))
    with path.open(), pytest.raises(InputError, match="another program"), replacing(path) as file:
        file.write(b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


LATEX = {
    "kΩ": r"k$\Omega$",
    "ΔT": r"$\Delta$T",
    "δ13C": r"$\delta$13C",
    "CO₂": "CO$_{2}$",
    "10⁻¹² µg": r"10$^{-12}$ \textmu{}g",
    "[a|b]* ‰": r"{[}a$|$b{]}{*} \textperthousand{}",
    "x̄ (°C)": r"$\bar{x}$ (\textdegree{}C)",
}


def latex_table(name):
    return written(run(Experiment(values=[1, 2, 4], name=name, priors="normal(0,9)")), "latex")


@pytest.mark.parametrize("name", LATEX)
def test_latex_has_a_command_for_each_sign(name):
    assert LATEX[name] in latex_table(name)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="Needs pdflatex")
def test_pdflatex_sets_the_table(tmp_path):
    tables = "\n".join(map(latex_table, LATEX))
    document = rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}"
    (tmp_path / "a.tex").write_text(document, "utf-8")
    words = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "a.tex"]
    ended = subprocess.run(words, cwd=tmp_path, capture_output=True)
    assert ended.returncode == 0, ended.stdout
