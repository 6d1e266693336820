"""The foot of a column: notes, and totals that would pass for measurements."""

import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from . import words
from .numerals import is_number
from .reading import Reason
from .scan import CODES, EMPTY_ROW, VALUE, Scan
from .sheet import cell_at, filled

_MOST_SUMMARIES = 8


def footer_rows(scan: Scan) -> list[int]:
    """The rows after the last value whose text is a note, rather than a failed measurement."""
    found = np.flatnonzero(scan.states == VALUE)
    if not found.size:
        return []
    last = int(found[-1])
    return [
        row
        for row in scan.rows
        if row > last
        and scan.states[row] in (CODES[Reason.TEXT], CODES[Reason.RAGGED])
        and _is_note(scan, row, last)
    ]


def _is_note(scan: Scan, row: int, last_value: int) -> bool:
    cells, text = scan.rows[row], scan.text(row)
    after_gap = EMPTY_ROW in scan.states[last_value:row]
    if scan.states[row] == CODES[Reason.RAGGED]:
        return sum(map(words.is_name, cells)) * 2 > len(cells) and (
            after_gap or not any(map(is_number, cells)) or cells[0].endswith(":")
        )
    if words.is_attempted_value(text):
        return after_gap and words.is_prose(text) and not text.startswith("#")
    if after_gap or words.is_total_label(text) or words.is_statistic_label(text):
        return True
    if any(map(is_number, cells)):
        return False
    width = len(filled(scan.rows.get(last_value, ())))
    unlabelled = filled(cells)[0] == scan.column.index
    return unlabelled and (len(filled(cells)) < width or words.is_prose(text))


def labelled_summaries(scan: Scan) -> dict[int, str]:
    """The label of each row whose value is called a total, a mean or the like."""
    rows = [row for row in sorted(scan.rows) if scan.states[row] == VALUE]
    labels = {row: _labels(scan, row) for row in rows}
    uses = Counter(label for row in rows for label in labels[row])
    totals = {label for label in uses if words.is_total_label(label) and uses[label] < len(rows)}
    found = {row: label for row in rows for label in labels[row] if label in totals}
    colons_are_rare = sum(label.endswith(":") for label in uses.elements()) * 2 < len(rows)
    for row in reversed(rows[1:]):
        for label in labels[row]:
            if uses[label] == 1 and (
                words.is_statistic_label(label) or (colons_are_rare and label.endswith(":"))
            ):
                found.setdefault(row, label)
        if row not in found:
            break
    found = {row: labels[row][0] for row in _afterthoughts(scan, labels)} | found
    return dict(sorted(found.items()))


def _afterthoughts(scan: Scan, labels: dict[int, list[str]]) -> list[int]:
    """A few rows under the table's only gap, with labels unlike any above it."""
    rows = list(labels)
    if not rows:
        return []
    gaps = np.flatnonzero(scan.states[rows[0] : rows[-1]] == EMPTY_ROW) + rows[0]
    if not gaps.size or not np.isin(scan.states[gaps[0] : rows[-1]], (VALUE, EMPTY_ROW)).all():
        return []
    if VALUE in scan.states[gaps[0] : gaps[-1]]:
        return []
    after = [row for row in rows if row > gaps[0]]
    usual = {words.shape(label) for row in rows if row < gaps[0] for label in labels[row]}
    strange = all(labels[row] and words.shape(labels[row][0]) not in usual for row in after)
    return after if strange and len(after) <= min(_MOST_SUMMARIES, len(rows) / 3) else []


def _labels(scan: Scan, row: int) -> list[str]:
    """The text beside the value; or above it, where a single column has no room beside."""
    whole = scan.rows[row]
    # Text to the right that has a number after it is that number's label.
    cells = [
        cell.strip()
        for column, cell in enumerate(whole)
        if cell.strip()
        and not is_number(cell)
        and not (column > scan.column.index and is_number(cell_at(whole, column + 1)))
    ]
    if not cells and row and scan.states[row - 1] == CODES[Reason.TEXT]:
        return [scan.text(row - 1).strip()]
    return cells


def unlabelled_summaries(scan: Scan) -> list[int]:
    """The last rows, if the first of them holds the sum or the mean of the values above."""
    rows = np.flatnonzero(scan.states == VALUE)
    values = scan.values[scan.states == VALUE]
    for count in range(1, min(_MOST_SUMMARIES, len(rows) - 2) + 1):
        apart = _is_set_apart(scan, int(rows[-count]))
        if (apart or count == 1) and _summarises(float(values[-count]), values[:-count], apart):
            return [int(row) for row in rows[-count:]]
    return []


def _is_set_apart(scan: Scan, row: int) -> bool:
    """Whether the row follows a gap or a rule, or lacks the label that the row above has."""
    if scan.states[row - 1] == EMPTY_ROW or words.is_rule(scan.text(row - 1)):
        return True
    label, label_above = (cell_at(scan.rows.get(at, ()), 0).strip() for at in (row, row - 1))
    return row in scan.rows and bool(label_above) and not label


def _summarises(value: float, above: NDArray[np.float64], apart: bool) -> bool:
    """A measurement often equals the mean by chance, so a mean needs a further sign."""
    with np.errstate(over="ignore", invalid="ignore"):
        total = float(above.sum())
    mean = total / len(above)
    rounding = 0.5001 * 10.0 ** -_decimals(value)
    if apart:
        return min(abs(value - total), abs(value - mean)) <= rounding + 1e-9 * abs(value)
    positive = above.min() > 0
    if math.isclose(value, total, rel_tol=1e-9, abs_tol=rounding if positive else 0):
        return bool(np.count_nonzero(above) > 2 and value > above.max())
    finer = _decimals(value) > max(map(_decimals, above[-100:].tolist()))
    return finer and len(above) > 2 and abs(value - mean) <= rounding + 1e-9 * abs(value)


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value, trim="-").partition(".")[2])
