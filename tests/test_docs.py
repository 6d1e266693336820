"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import openpyxl
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        b
        for page in PAGES
        for b in re.findall(f"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))
    ]


COMMANDS = re.findall(
    r"(?m)^(?:\.venv/bin/)?bayes-gui ((?:run|export)\b.*)",
    "".join(blocks("sh")).replace("\\\n", ""),
)


@pytest.mark.parametrize("line", COMMANDS)
def test_each_command_runs(qapp, command, line):
    Path("docs").mkdir()
    Path("maize.csv").write_text("cross,self\n23.5,17.4\n12,20.4\n21,20\n22,19\n")
    book = openpyxl.Workbook()
    for row in [
        ["Weighings"],
        ["Sample", "Mass"],
        [None, "g"],
        *enumerate([4.1, 5.3, 4.8, 5.9, 5.2]),
    ]:
        book.active.append(row)
    book.save("weighings.xlsx")
    words = shlex.split(line, comments=True)
    result = command(*words)
    assert result.exit_code == 0, result.output
    assert result.stdout if words[0] == "run" else Path(words[1]).stat().st_size


@pytest.mark.parametrize("code", blocks("python"))
def test_each_program_prints_what_its_comments_say(qapp, capsys, monkeypatch, tmp_path, code):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


@pytest.mark.parametrize("text", blocks("toml"))
def test_each_saved_experiment_opens(command, text):
    Path("e.toml").write_text(text, "utf-8")
    assert command("run", "e.toml").exit_code == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist_and_are_light(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).stat().st_size < 2e6
