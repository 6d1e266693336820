"""Which character parts the cells of a text.

General sniffers look for the most regular split, and so cut 0,435 in two. Here the split that
leaves rows of numbers wins, and a comma that could be a decimal mark needs evidence.
"""

import csv
import re
from itertools import groupby

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .decisions import DecimalMark, Decisions, Undecided
from .numerals import has_number, is_number, readings
from .reading import excerpt
from .sheet import Row
from .words import COMMENT, is_comment, is_name

MOST_STRAY_NUMBERS = 2
SPACES = " "
_NAMES = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": SPACES, "none": ""}

# A quoted cell, or a word with the bracketed unit that follows it.
_WORD = re.compile(r'"([^"]*)"|([^ \t\u3000]+(?: [(\[][^()\[\]]{1,20}[)\]])?)')
_GAP = re.compile(r"[ \u3000]{2,}|\t")
_ONE_INNER_COMMA = re.compile(r"[^,.]*\d,\d[^,.]*")
_ONLY_AS_DECIMAL = re.compile(r"(?<![\d.])0,\d|,0\d")


def choose_separator(lines: list[str], decisions: Decisions, pasted: bool) -> str:
    """A character, or "" for a single column."""
    if not (name := decisions.separator):
        return _likeliest(lines, decisions.decimal, pasted)
    separator = _NAMES.get(name.lower(), name.replace("\\t", "\t"))
    if len(separator) > 1 or separator.isalnum() or separator in ('"', "\n", "\r", "\0"):
        message = _("The separator is one punctuation mark, or one of {names}.")
        raise InputError(message.format(names=", ".join(_NAMES)), "separator")
    return separator


def _likeliest(lines: list[str], decimal: DecimalMark | None, pasted: bool) -> str:
    used = [mark for mark in "\t;|," if mark in "".join(lines)]
    scores = {mark: sum(has_number(_split(line, mark)) for line in lines) for mark in used}
    scores |= {"": sum(map(is_number, lines)), SPACES: aligned_run(lines)[0]}
    if (best := max(scores.values())) <= MOST_STRAY_NUMBERS < len(lines) / 2 or not best:
        # Words only: the separator is the one that most lines have.
        uses = {mark: sum(mark in line.strip() for line in lines) for mark in "\t;|, "}
        if (most := max(uses.values())) * 2 > sum(map(bool, lines)):
            return next(mark for mark in uses if uses[mark] * 2 > most)
    for mark in used:
        # Titles add stray numbers to the wrong splits, so a surer separator need not score best.
        if scores[mark] * 2 > best and (mark != "," or _commas_separate(lines, decimal, pasted)):
            return mark
    return SPACES if scores[SPACES] * 2 > scores[""] and _spaces_separate(lines) else ""


def _split(line: str, separator: str) -> Row:
    if separator == SPACES:
        return [quoted or word.removesuffix(",") for quoted, word in _WORD.findall(line)]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def split_aligned(line: str, width: int) -> Row:
    """Words; or, if that gives the table's width, what lies between the wider gaps."""
    if is_comment(line) and has_number(_split(line, SPACES)):
        return [line]
    line = line.removeprefix(COMMENT)
    words, phrases = _split(line, SPACES), _GAP.split(line.strip())
    return phrases if len(words) > width == len(phrases) else words


def aligned_run(lines: list[str]) -> tuple[int, int]:
    """The length and width of the longest run of equally wide lines of words with numbers."""
    runs = [(0, 0)]
    for rows in ([_split(line, SPACES) for line in lines], [_GAP.split(s.strip()) for s in lines]):
        widths = (len(row) if has_number(row) else 0 for row in rows if any(row))
        runs += [(len(list(run)), width) for width, run in groupby(widths) if width > 1]
    return max(runs, key=lambda run: run[0])


def _commas_separate(lines: list[str], decimal: DecimalMark | None, pasted: bool) -> bool:
    data = [line for line in lines if has_number(_split(line, ","))]
    with_commas = [line for line in data if "," in line]
    doubtful = [line for line in with_commas if _commas_are_in_numbers(line, decimal)]
    heading = _heading(lines, (doubtful or data)[0])
    heads_two = "," in heading and ", " not in heading  # "Length, mm" may head one, but not "x,y".
    if len(doubtful) * 2 <= len(with_commas):
        return bool(with_commas) and (len(with_commas) * 2 >= len(data) or heads_two)
    if decimal == "comma":
        return False
    if len(_split(heading, ",")) > 1:
        if heads_two or decimal:
            return True
    elif heading or len(data) > len(with_commas):
        return False
    elif not all(map(_ONE_INNER_COMMA.fullmatch, doubtful)):
        return not any(len(_split(line, SPACES)) > 1 for line in doubtful)
    elif decimal or pasted or any(map(_ONLY_AS_DECIMAL.search, doubtful)):
        return False
    problem = _("Line {line} holds “{text}”, in which a comma could mark decimals or part columns.")
    rows = [*map(lines.index, doubtful)]
    problem = problem.format(line=rows[0] + 1, text=excerpt(doubtful[0]))
    raise Undecided(problem, "decimal", {0: rows})


def _commas_are_in_numbers(line: str, decimal: DecimalMark | None) -> bool:
    words = [readings(word.removesuffix(",")) for word in line.split() if "," in word[:-1]]
    return bool(words) and all(decimal in marks if decimal else marks for marks in words)


def _spaces_separate(lines: list[str]) -> bool:
    """False if the spaces only group thousands, as in 1 234."""
    whole = [line for line in lines if is_number(line)]
    if len(whole) < aligned_run(lines)[0]:
        return True
    return (
        len({len(_split(line, SPACES)) for line in [*whole, _heading(lines, whole[0])] if line})
        == 1
    )


def _heading(lines: list[str], first_data: str) -> str:
    return next(filter(is_name, reversed(lines[: lines.index(first_data)])), "")
