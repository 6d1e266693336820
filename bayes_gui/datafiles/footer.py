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

_MOST_FOOTER_ROWS, _MOST_CUT_OFF, _PATTERN_ROWS, _MOST_NOTES = 20, 8, 60, 200
_NO_LABEL, _ANY_WORDS = _VAGUE = "", "…"


def summary_rows(scan: Scan) -> dict[int, str]:
    """The label, if it has one, of each row whose value is a summary of others."""
    rows, uses = scan.where(VALUE), Counter(scan.totals.values())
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
    has_room = any(filled(each[:index]) for each in scan.column.table.sample[:3])
    after = cell_at(cells, index + 1).strip()  # A lone N there is a "no", not a count.
    is_label_after = not has_room and len(after) > 1 and not scan.column.is_aside(cells, index + 1)
    beside = [after] if is_label_after else cells[:index]
    texts = [cell.strip() for cell in beside if not (is_number(cell) or words.is_missing(cell))]
    if not texts and 0 < row < len(scan.states) and scan.states[row - 1] == CODES[Reason.TEXT]:
        return "" if words.is_attempted_value(above := scan.text(row - 1).strip()) else above
    return next(filter(_names_summary, texts), texts[0] if texts else "")


def _pattern(scan: Scan, row: int, label: str) -> str:
    """What the labels S1 and T27 have in common; or 1 and 27; or Ann and Bob."""
    if not label:
        return "0" if filled(scan.sheet.row(row)[: scan.column.index]) else _NO_LABEL
    return re.sub(r"[^\W\d]+", "a", words.shape(label)) if re.search(r"\d", label) else _ANY_WORDS


def _names_summary(label: str) -> bool:
    return words.is_total_label(label) or words.is_statistic_label(label)


def _footer(scan: Scan, rows: RowNumbers, totals: dict[int, str]) -> dict[int, str]:
    """The longest run of last rows that starts with a summary and has no data in it."""
    labels = {row: _label(scan, row) for row in rows[-_PATTERN_ROWS:].tolist()}
    patterns = {row: _pattern(scan, row, label) for row, label in labels.items()}
    series = {each for each, uses in Counter(patterns.values()).items() if uses > 2 and "0" in each}
    named = {*totals, *_named_as_summaries(labels)}
    gaps = [row for row in [*labels][1:] if scan.states[row - 1] == EMPTY_ROW]
    values = scan.values[rows]
    for length in range(min(_MOST_FOOTER_ROWS, len(rows) - 1), 0, -1):
        tail, data = dict([*labels.items()][-length:]), values[:-length]
        start, *rest = tail
        above = [row for row in [*labels][:-length] if row not in totals]
        usual = series | {patterns[row] for row in above}
        like_data = [row for row in rest if row not in named and patterns[row] in usual]
        is_cut_off = (gaps == [start] or words.is_rule(tail[start])) and length <= _MOST_CUT_OFF
        shapes = {"", *(words.shape(labels[row]) for row in above)}
        are_strange = shapes.isdisjoint(map(words.shape, tail.values()))
        is_new = patterns[start] not in usual
        is_totalled = not is_new and not totals.keys().isdisjoint(rest)
        if is_cut_off and are_strange and length * 3 <= len(rows) and not is_totalled:
            return tail  # A few afterthoughts, such as the room's temperature.
        has_pattern = len(usual) <= max(len(above) / 4, 1)
        is_apart = (is_new and has_pattern) or (is_cut_off and (is_new or not patterns[start]))
        is_odd = is_new and has_pattern and 1 < length < len(data)
        if start in named:  # One label alone may be a person's, such as Max.
            known = [*filter(_names_summary, tail.values())]
            is_sure = len(known) > 1 and any(map(words.is_statistic_label, known))
        elif _summarises(values[-length:], data, is_apart):
            is_sure, like_data = True, [] if is_cut_off and is_apart else like_data
        elif is_odd and not _are_within_reach(values[[-length]], data):
            is_sure = False  # Neither its label nor its value is like the data's.
        else:
            continue
        # Where labels have no pattern, only its value can tell Skewness from Bob.
        if not like_data or (
            is_sure
            and all(patterns[row] in _VAGUE for row in like_data)
            and not any(row > like_data[0] for row in totals)
            and not _are_within_reach(scan.values[like_data], data)
        ):
            return {row: label if row in named else "" for row, label in tail.items()}
    return {}


def _named_as_summaries(labels: dict[int, str]) -> list[int]:
    uses = Counter(labels.values())
    with_colon = [row for row, label in labels.items() if label.endswith(":")]
    rows = [row for row, label in labels.items() if _names_summary(label)]
    rows += with_colon if len(with_colon) * 2 < len(labels) else []
    return [row for row in rows if uses[labels[row]] == 1]


def _are_within_reach(values: Values, data: Values) -> bool:
    low, high = float(data.min()), float(data.max())
    return all(2 * low - high <= value <= 2 * high - low for value in values.tolist())


def _summarises(tail: Values, above: Values, apart: bool) -> bool:
    """Whether the tail starts with a summary. Chance does that too, so it needs a further sign."""
    value, count = float(tail[0]), len(above)
    if value == count and len(tail) > 1 and _summarises(tail[1:], above, apart):
        return True
    finer = all(_decimals(value) > _decimals(other) for other in above[-100:].tolist())
    if count < (2 if apart else 3) or not (apart or finer or len(tail) == 1):
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        total = float(above.sum())
    rounding = 0.5001 * 10.0 ** -_decimals(value) + 1e-9 * abs(value)
    if (apart or finer) and abs(value - total / count) <= rounding:
        return True
    is_sum = abs(value - total) <= (rounding if apart or above.min() > 0 else 1e-9 * abs(value))
    return is_sum and (apart or bool(np.count_nonzero(above) > 2 and value > above.max()))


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
