"""Rows that are not measurements though they look it: subtotals, the footer, settings and notes.

A subtotal is a row labelled as one, with any statistics beside it. A footer starts at a summary
row after which the data's pattern never resumes.
"""

import re
from collections import Counter
from itertools import pairwise, product, takewhile

import numpy as np

from . import words
from .arithmetic import block_summaries, is_far, statistic_signs
from .numerals import has_number, is_number
from .reading import Reason
from .scan import CODES, EMPTY_ROW, VALUE, Scan
from .sheet import RowNumbers, cell_at, filled

_MOST_FOOTER_ROWS, _MOST_CUT_OFF, _MOST_NOTES = 20, 8, 200
_PATTERN_ROWS = 60
_NO_LABEL, _ANY_WORD = _VAGUE = "", "a"


def summary_rows(scan: Scan, rows: RowNumbers) -> dict[int, str]:
    """The label, if it tells, of each of these rows whose value is no measurement."""
    uses = Counter(scan.totals.values())
    totals = [row for row in scan.totals if scan.states[row] == VALUE]
    # A label that most rows have is a category, such as a rating of "average".
    found = {row: scan.totals[row] for row in totals if uses[scan.totals[row]] * 2 <= len(rows)}
    found |= _like_the_grand_total(scan, rows)
    for total, step in product(found, (-1, 1)):
        row = total + step
        while row not in found and _is_statistic(label := _label(scan, row), found[total]):
            if label == _label(scan, row + step):
                break  # A group, such as SD for a standard diet.
            found[row], row = label, row + step
    others = rows[~np.isin(rows, [*found])]
    found |= dict.fromkeys(others[block_summaries(scan.values[others])].tolist(), "")
    first = {row: _label(scan, row) for row in rows[_PATTERN_ROWS::-1].tolist()}
    settings = _settings(scan, first)
    rows = rows[len(settings) :]
    last = {row: _label(scan, row) for row in rows[-_PATTERN_ROWS:].tolist()}
    found |= _set_apart(scan, last)
    return settings | _footer(scan, rows, last, found) | found


def _like_the_grand_total(scan: Scan, rows: RowNumbers) -> dict[int, str]:
    """Subtotals such as "A Max", which could be data but for the "Grand Max" that ends them."""
    label = _label(scan, rows.max(initial=-1))
    kind = re.sub(r"^(?:Grand |Gesamt)(.)", lambda start: start[1].upper(), label)
    if kind == label or not words.is_statistic_label(kind):
        return {}
    blocks = scan.column.table.blocks()
    cells = (each for span, block in blocks for c in block for each in enumerate(c, span.start))
    return {row: cell for row, cell in cells if cell.endswith(f" {kind}")}


def _is_statistic(label: str, total: str) -> bool:
    """As SD is; or "A SD", beside the total "A Mean"."""
    own = [word for word in label.split() if word not in total.split()]
    return words.is_statistic_label(" ".join(own))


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


def _set_apart(scan: Scan, labels: dict[int, str]) -> dict[int, str]:
    """A few rows beyond the only gap, with labels of their own, such as Room temperature."""
    rows, shapes = [*labels], [*map(words.shape, labels.values())]
    gaps = [i for i, pair in enumerate(pairwise(rows), 1) if scan.is_empty(max(pair) - 1)]
    if len(gaps) != 1 or len(rows) - gaps[0] > min(_MOST_CUT_OFF, len(rows) / 3):
        return {}
    are_new = {"", *shapes[: gaps[0]]}.isdisjoint(shapes[gaps[0] :])
    return {row: labels[row] for row in rows[gaps[0] :] if are_new}


def _settings(scan: Scan, labels: dict[int, str]) -> dict[int, str]:
    """Rows such as "Gain, 21" above the data, with no header between. `labels` run upwards."""
    numbered = [*takewhile(lambda row: _pattern(scan, row, labels[row], True) == "0", labels)]
    worded = {row: labels[row] for row in [*labels][len(numbered) :]}
    are_few_words = len(numbered) > max(3, len(worded)) and all(worded.values())
    apart = _set_apart(scan, labels) or (worded if are_few_words else {})
    data = scan.values[[row for row in labels if row not in apart]]
    is_odd = not scan.column.heading or any(is_far(scan.values[row], data) for row in apart)
    return apart if is_odd and len({*apart.values()}) == len(apart) else {}


def _footer(
    scan: Scan, rows: RowNumbers, labels: dict[int, str], totals: dict[int, str]
) -> dict[int, str]:
    """The longest run of last rows in which each has a sign of being no data, and the first two."""
    uses, last = Counter(labels.values()), [*labels]
    patterns = {row: _pattern(scan, row, text, uses[text] == 1) for row, text in labels.items()}
    fewest = 2 if last and uses[labels[last[0]]] > 1 else 3  # Among groups, two rows make one.
    series = {each for each, n in Counter(patterns.values()).items() if n >= fewest} - {*_VAGUE}
    named = {*totals, *(r for r in last if uses[labels[r]] < 3 and _names_summary(labels[r]))}
    rows, last_total = rows[~np.isin(rows, [*totals])], max(totals, default=0)
    values = scan.values[rows]
    for length in range(min(_MOST_FOOTER_ROWS, len(last) - 1), 0, -1):
        tail, data = last[-length:], values[: rows.searchsorted(last[-length])]
        usual = Counter(patterns[row] for row in last[:-length] if row not in totals)
        has_pattern = [*usual.values()].count(1) * 3 <= usual.total()
        is_numbered = any("0" in each and 3 < usual[each] == usual.total() for each in usual)
        is_cut_off = scan.is_empty(tail[0] - 1) or words.is_rule(labels[tail[0]])
        is_cut_off &= length <= min(_MOST_CUT_OFF, usual.total() + 1)
        may_be_outlier = length == 1 and not (is_cut_off and len(data) > 4)
        signs = statistic_signs(scan.values[tail].tolist(), data)
        for place, row in enumerate(tail):
            if row in named:
                signs[place] += 2
            elif patterns[row] not in series and row > last_total:
                signs[place] += is_cut_off + (has_pattern and patterns[row] not in usual)
                signs[place] += is_numbered and patterns[row] == _ANY_WORD
                signs[place] += not may_be_outlier and is_far(scan.values[row], data)
            elif signs[place] < 2:  # The data resume.
                signs[place] = 0
        if all(signs) and signs[0] > 1:
            return {row: labels[row] if row in named else "" for row in tail}
    return {}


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
