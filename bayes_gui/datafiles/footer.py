"""Rows that are not measurements though they look it: subtotals, the footer, and notes.

A subtotal is a row labelled as one, with any statistics beside it. A footer starts at a summary
row after which the data's pattern never resumes.
"""

import re
from collections import Counter

import numpy as np

from . import words
from .numerals import has_number, is_number
from .reading import Reason
from .scan import CODES, EMPTY_ROW, VALUE, Scan
from .sheet import RowNumbers, Values, cell_at, filled

_MOST_FOOTER_ROWS, _MOST_CUT_OFF, _MOST_NOTES = 20, 8, 200
_PATTERN_ROWS, _REACH_ROWS = 60, 10_000
_NO_LABEL, _ANY_WORD = _VAGUE = "", "a"


def summary_rows(scan: Scan, rows: RowNumbers) -> dict[int, str]:
    """The label, if it has one, of each of these rows whose value is a summary of others."""
    uses = Counter(scan.totals.values())
    totals = [row for row in scan.totals if scan.states[row] == VALUE]
    # A label that most rows have is a category, such as a rating of "average".
    found = {row: scan.totals[row] for row in totals if uses[scan.totals[row]] * 2 <= len(rows)}
    for total in [*found]:
        for step in (-1, 1):
            row = total + step
            while row not in found and words.is_statistic_label(label := _label(scan, row)):
                found[row], row = label, row + step
    return _footer(scan, rows, found) | found


def _label(scan: Scan, row: int) -> str:
    """The text before the value; or after it, or above it, where there is no room before."""
    cells, index = scan.sheet.row(row), scan.column.index
    has_room = any(filled(scan.sheet.row(scan.column.table.start + i)[:index]) for i in range(3))
    after = cell_at(cells, index + 1).strip()  # A lone N there is a "no", not a count.
    is_label_after = not has_room and len(after) > 1 and not scan.column.is_aside(cells, index + 1)
    beside = [after] if is_label_after else cells[:index]
    texts = [cell.strip() for cell in beside if not (is_number(cell) or words.is_missing(cell))]
    if not texts and 0 < row < len(scan.states) and scan.states[row - 1] == CODES[Reason.TEXT]:
        return "" if words.is_attempted_value(above := scan.text(row - 1).strip()) else above
    return next(filter(_names_summary, texts), texts[0] if texts else "")


def _pattern(scan: Scan, row: int, label: str, is_unique: bool) -> str:
    """What the labels S1 and T27 have in common; or 1 and 27; or Ann and Bob; or one group's."""
    if not label:
        return "0" if filled(scan.sheet.row(row)[: scan.column.index]) else _NO_LABEL
    if "0" in (shape := words.shape(label)):
        return re.sub(r"[^\W\d]+", _ANY_WORD, shape)
    return _ANY_WORD if is_unique and not label.endswith(":") else f"“{label}”"


def _names_summary(label: str) -> bool:
    return words.is_total_label(label) or words.is_statistic_label(label)


def _footer(scan: Scan, rows: RowNumbers, totals: dict[int, str]) -> dict[int, str]:
    """The longest run of last rows in which each has a sign of being no data, and the first two.

    A summary's name is two signs, and so is being an afterthought. A gap above the run, a new kind
    of label and a far value are one each, unless a series continues or a total is still to come.
    """
    labels = {row: _label(scan, row) for row in rows[-_PATTERN_ROWS:].tolist()}
    uses, values, last = Counter(labels.values()), scan.values[rows], [*labels]
    named = {*totals, *(r for r in last if uses[labels[r]] == 1 and _names_summary(labels[r]))}
    patterns = {row: _pattern(scan, row, text, uses[text] == 1) for row, text in labels.items()}
    fewest = 2 if len(uses) * 3 < len(last) * 2 else 3  # In a table of groups, two rows make one.
    series = {each for each, n in Counter(patterns.values()).items() if n >= fewest} - {*_VAGUE}
    gaps = [r for r in last[1:] if scan.states[r - 1] == EMPTY_ROW or words.is_rule(labels[r])]
    afterthoughts = _afterthoughts(labels, gaps)
    for length in range(min(_MOST_FOOTER_ROWS, len(rows) - 1), 0, -1):
        tail, data, signs = last[-length:], values[:-length], []
        usual = [patterns[row] for row in last[:-length] if row not in totals]
        has_pattern = sum(usual.count(each) == 1 for each in usual) * 3 <= len(usual)
        is_cut_off = tail[0] in gaps and length <= min(_MOST_CUT_OFF, len(usual) + 1)
        for place, row in enumerate(tail, start=len(data)):
            is_totalled = row < max(totals, default=0)
            if row in named or (tail == afterthoughts and not is_totalled):
                signs.append(2)
            elif patterns[row] in series or is_totalled:
                signs.append(0)
            else:
                is_new = has_pattern and patterns[row] not in usual
                signs.append(is_cut_off + is_new + (length > 1 and _is_far(values[place], data)))
            if (arithmetic := _sums_up(values[place:], data)) > 1 or row == tail[0]:
                signs[-1] += arithmetic
            if signs[0] < 2 or not signs[-1]:
                break
        else:
            return {row: labels[row] if row in named else "" for row in tail}
    return {}


def _afterthoughts(labels: dict[int, str], gaps: list[int]) -> list[int]:
    """A few rows under the only gap, with labels not seen before, such as Room temperature."""
    below = [row for row in labels if len(gaps) == 1 and row >= gaps[0]]
    seen = {"", *(words.shape(labels[row]) for row in labels.keys() - below)}
    are_new = seen.isdisjoint(words.shape(labels[row]) for row in below)
    return below if are_new and len(below) <= min(_MOST_CUT_OFF, len(labels) / 3) else []


def _is_far(value: float, data: Values) -> bool:
    """Whether it is further from the latest data than they are wide."""
    low, high = float(data[-_REACH_ROWS:].min()), float(data[-_REACH_ROWS:].max())
    return len(data) > 2 and not 2 * low - high <= value <= 2 * high - low


def _sums_up(tail: Values, data: Values) -> int:
    """The signs that the tail starts with the data's sum or mean, or their count and then that.

    Chance does that too, so it is two signs only in a last sum, or a mean to more digits.
    """
    value, count = float(tail[0]), len(data)
    if value == count and len(tail) > 1 and _sums_up(tail[1:], data):
        return 2
    with np.errstate(over="ignore", invalid="ignore"):
        total = float(data.sum())
    rounding = 0.5001 * 10.0 ** -_decimals(value) + 1e-9 * abs(value)
    if count > 1 and abs(value - total / count) <= rounding:
        return 1 + (count > 2 and _decimals(value) > max(map(_decimals, data[-100:].tolist())))
    if count > 1 and abs(value - total) <= rounding:
        return 1 + bool(len(tail) == 1 and np.count_nonzero(data) > 2 and value > data.max())
    return 0


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value, trim="-").partition(".")[2])


def note_rows(scan: Scan, last_value: int) -> list[int]:
    """The rows after the last value whose text is a note, rather than a failed measurement."""
    rows = scan.where(Reason.TEXT, Reason.RAGGED)
    rows = rows[rows > last_value][:_MOST_NOTES]
    return [row for row in rows.tolist() if _is_note(scan, row, last_value)]


def _is_note(scan: Scan, row: int, last_value: int) -> bool:
    cells, text = scan.sheet.row(row), scan.text(row)
    after_gap = EMPTY_ROW in scan.states[last_value:row]
    if scan.states[row] == CODES[Reason.RAGGED]:
        is_wordy = sum(map(words.is_name, cells)) * 2 > len(cells)
        return is_wordy and (after_gap or not has_number(cells) or cells[0].endswith(":"))
    if words.is_attempted_value(text):
        return after_gap and words.is_prose(text) and not text.startswith(("#", "="))
    if after_gap or _names_summary(text):
        return True
    is_short = len(filled(cells)) < len(filled(scan.sheet.row(last_value)))
    unlabelled = not has_number(cells) and filled(cells)[0] == scan.column.index
    return unlabelled and (is_short or words.is_prose(text))
