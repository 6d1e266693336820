"""Which character parts the cells of a text.

General sniffers look for the most regular split, and so cut 0,435 in two. Here the split that
leaves rows of numbers wins, and a comma that could be a decimal mark needs evidence.
"""

import csv
import re
from itertools import groupby

from bayes_gui.text.language import _

from .decisions import DecimalMark, Undecided
from .numerals import MARKS, has_number, is_number, tidy
from .reading import excerpt
from .sheet import Row
from .words import COMMENT, is_comment, is_name

MOST_STRAY_NUMBERS = 2
SPACES = " "
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": SPACES, "none": ""}

# A quoted cell, or a word with the bracketed unit that follows it.
_WORD = re.compile(r'"([^"]*)"|([^ \t\u3000]+(?: [(\[][^()\[\]]{1,20}[)\]])?)')
_GAP = re.compile(r"[ \u3000]{2,}|\t")
_ONE_INNER_COMMA = re.compile(r"[^,.]*\d,\d[^,.]*")
_ONLY_AS_DECIMAL = re.compile(r"(?<![\d.])0,\d|,0\d")


def find_separator(lines: list[str], decimal: DecimalMark | None, pasted: bool) -> str:
    """A tab, semicolon, bar, comma or SPACES; or "" for a single column."""
    scores = {
        separator: sum(has_number(split(line, separator)) for line in lines)
        for separator in "\t;|,"
        if any(separator in line for line in lines)
    }
    scores[""] = sum(map(is_number, lines))
    scores[SPACES] = aligned_run(lines)[0]
    if max(scores.values()) <= MOST_STRAY_NUMBERS < len(lines) / 2 or not any(scores.values()):
        # Words only: the separator is the one that most lines have.
        uses = {mark: sum(mark in line.strip() for line in lines) for mark in "\t;|, "}
        if (most := max(uses.values())) * 2 > sum(map(bool, lines)):
            return next(mark for mark in uses if uses[mark] * 2 > most)
    # Titles add stray numbers to the wrong splits, so the surer separators need not score best.
    enough = max(scores.values()) / 2
    plausible = [separator for separator, score in scores.items() if score > enough]
    for separator in plausible:
        if separator in ("\t", ";", "|") or (
            separator == "," and _commas_separate(lines, decimal, pasted)
        ):
            return separator
    return SPACES if scores[SPACES] > scores[""] / 2 and _spaces_separate(lines) else ""


def split(line: str, separator: str) -> Row:
    if separator == SPACES:
        return [quoted or word.removesuffix(",") for quoted, word in _WORD.findall(line)]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def split_aligned(line: str, width: int) -> Row:
    """Words; or, if that gives the table's width, what lies between the wider gaps."""
    if is_comment(line) and has_number(split(line, SPACES)):
        return [line]
    line = line.removeprefix(COMMENT)
    words = split(line, SPACES)
    if len(words) > width and len(phrases := _GAP.split(line.strip())) == width:
        return phrases
    return words


def aligned_run(lines: list[str]) -> tuple[int, int]:
    """The length and width of the longest run of equally wide lines of words with numbers."""
    runs = [(0, 0)]
    for rows in ([split(line, SPACES) for line in lines], [_GAP.split(s.strip()) for s in lines]):
        widths = (len(row) if has_number(row) else 0 for row in rows if any(row))
        runs += [(len(list(run)), width) for width, run in groupby(widths) if width > 1]
    return max(runs, key=lambda run: run[0])


def _commas_separate(lines: list[str], decimal: DecimalMark | None, pasted: bool) -> bool:
    data = [line for line in lines if has_number(split(line, ","))]
    with_commas = [line for line in data if "," in line]
    marks = (decimal,) if decimal else MARKS
    doubtful = [line for line in with_commas if _commas_are_in_numbers(line, marks)]
    if len(doubtful) * 2 <= len(with_commas):
        if not with_commas:
            return False
        heading = _heading(lines, data[0])
        return len(with_commas) * 2 >= len(data) or ("," in heading and ", " not in heading)
    if decimal == "comma":
        return False
    heading = _heading(lines, doubtful[0])
    if len(split(heading, ",")) > 1:
        # "Length, mm" may head one column, but "x,y" heads two.
        if ", " not in heading or decimal:
            return True
    elif heading or len(data) > len(with_commas):
        return False
    elif not all(_ONE_INNER_COMMA.fullmatch(line) for line in doubtful):
        return not any(len(split(line, SPACES)) > 1 for line in doubtful)
    elif decimal or pasted or any(_ONLY_AS_DECIMAL.search(line) for line in doubtful):
        return False
    problem = _("Line {line} holds “{text}”, in which a comma could mark decimals or part columns.")
    rows = [*map(lines.index, doubtful)]
    problem = problem.format(line=rows[0] + 1, text=excerpt(doubtful[0]))
    raise Undecided(problem, "decimal", {0: rows})


def _commas_are_in_numbers(line: str, marks: tuple[DecimalMark, ...]) -> bool:
    words = [word.removesuffix(",") for word in tidy(line).split()]
    with_commas = [word for word in words if "," in word]
    return bool(with_commas) and all(is_number(word, marks) for word in with_commas)


def _spaces_separate(lines: list[str]) -> bool:
    """False if the spaces only group thousands, as in 1 234."""
    whole = [line for line in lines if is_number(line)]
    if len(whole) < aligned_run(lines)[0]:
        return True
    widths = {len(split(line, SPACES)) for line in whole}
    heading = _heading(lines, whole[0])
    return len(widths) == 1 and (not heading or {len(split(heading, SPACES))} == widths)


def _heading(lines: list[str], first_data: str) -> str:
    above = reversed(lines[: lines.index(first_data)])
    return next((line for line in above if is_name(line)), "")
