"""Files that are easy to misread, through the command line."""

import json
import shlex
import tomllib
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parents[1] / "fixtures" / "hard"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
# Of the files that may ask, those that do.
ANSWERS = {
    "unnamed-last-column.csv": "--row-names no",
    "unnamed-status-column.csv": "--row-names no",
}
WEB_PAGE = "html-table.xls"


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - {WEB_PAGE}))
def test_a_hard_file_gives_its_values_or_first_asks(command, name):
    expected = EXPECTED[name]
    words = ["export", "e.toml", FOLDER / name, "--column", expected["column"]]
    answer = shlex.split(expected.get("answer", ANSWERS.get(name, "")))
    if answer:
        asked = command(*words)
        assert asked.exit_code == 2
        assert " ".join(answer) in asked.stderr

    assert command(*words, *answer).exit_code == 0
    saved = tomllib.loads(Path("e.toml").read_text("utf-8"))["experiment"]
    assert len(saved["values"]) == expected["n"]
    assert np.mean(saved["values"]) == pytest.approx(expected["mean"], rel=1e-9)
    if "unit" in expected:
        assert saved.get("unit", "") == expected["unit"]


def test_a_web_page_named_xls_says_what_it_is(command):
    assert "web page" in command("run", FOLDER / WEB_PAGE).stderr
