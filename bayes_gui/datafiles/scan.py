"""One pass down a column: a value or a reason for every row."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from . import words
from .columns import Column
from .decisions import DecimalMark
from .labels import Vocabulary
from .numerals import Notation, reads_two_ways
from .reading import Reason
from .separator import SPACES
from .sheet import Block, Row, RowNumbers, cell_at, filled
from .tables import Table

_EVIDENCE = 1000

# A row's state is a byte: one of these, or the code of the reason for which it is skipped.
OUTSIDE, EMPTY_ROW, VALUE, TWO_WAYS = range(4)
CODES = {reason: code for code, reason in enumerate(Reason, start=4)}


@dataclass
class Scan:
    """A value and a state for each row of the sheet. `totals` has labels such as Mean, by row."""

    column: Column
    values: NDArray[np.float64]
    states: NDArray[np.uint8]
    notation: Notation | Vocabulary
    totals: dict[int, str]

    def where(self, *states: int | Reason, among: Collection[int] | None = None) -> RowNumbers:
        codes = [CODES[state] if isinstance(state, Reason) else state for state in states]
        rows = np.flatnonzero(reduce(np.logical_or, (self.states == code for code in codes)))
        return rows if among is None else rows[np.isin(rows, [*among])]

    def row(self, row: int) -> Row:
        return self.column.table.sheet.row(row)

    def address(self, row: int) -> str:
        return self.column.table.sheet.address(row, self.column.index)

    def text(self, row: int) -> str:
        return cell_at(self.row(row), self.column.index)


def scan(column: Column, decimal: DecimalMark | None) -> Scan:
    table, sample = column.table, column.sample
    neighbours = list(islice((cell for row in table.sample for cell in row), _EVIDENCE))
    notation = Vocabulary(sample) if column.is_worded else Notation.of(sample, neighbours, decimal)
    totals: dict[int, str] = {}
    values = np.empty(table.sheet.height)
    states = np.full(table.sheet.height, VALUE, np.uint8)
    for top, block, first, cells in column.blocks():
        if isinstance(notation, Notation) and not notation.mark and (marked := _marked(cells)):
            # The first rows held whole numbers only, or left the mark in doubt.
            later = Notation.of([*sample, *marked], neighbours, None)
            notation = replace(later, symbol=notation.symbol)
        values[first : first + len(cells)] = found = notation.values(cells)
        state_of = lru_cache(typed=True)(partial(_state_of_text, notation))  # Such cells recur.
        for index in np.flatnonzero(np.isnan(found)).tolist():
            state = state_of(cells[index])
            is_empty = state == CODES[Reason.BLANK] and not filled(block.row(first - top + index))
            states[first + index] = EMPTY_ROW if is_empty else state
        for index, reason in _odd_rows(table, block):
            states[top + index] = CODES[reason]
        totals |= {top + index: label for index, label in _total_labels(column, block)}
    states[: table.start] = states[table.stop :] = OUTSIDE
    return Scan(column, values, states, notation, totals)


def _state_of_text(notation: Notation | Vocabulary, cell: str) -> int:
    if isinstance(notation, Notation) and not notation.grouped and reads_two_ways(cell):
        return TWO_WAYS
    return CODES[Reason.BLANK if words.is_missing(cell) else Reason.TEXT]


def _marked(cells: list[str]) -> list[str]:
    """Some cells that may show the decimal mark."""
    text = "".join(cells)
    if text.isascii() and "." not in text and "," not in text:
        return []
    return list(islice((cell for cell in cells if not cell.isdigit()), _EVIDENCE))


def _odd_rows(table: Table, block: Block) -> Iterator[tuple[int, Reason]]:
    """Rows whose cells may have slipped sideways, and comments."""
    if table.sheet.separator and block.widths() != {table.width}:
        for index in range(len(block.column(0))):
            row = block.row(index)
            # Only a separator keeps the place of a blank cell.
            is_short = table.sheet.separator == SPACES and 0 < len(row) < table.width
            if is_short or (len(row) > table.width and filled(row[table.width :])):
                yield index, Reason.RAGGED
    if table.sheet.has_comments and "#" in block.text:
        firsts = enumerate(block.column(0))
        yield from ((index, Reason.NOTE) for index, cell in firsts if words.is_comment(cell))


def _total_labels(column: Column, block: Block) -> Iterator[tuple[int, str]]:
    for place in range(max(block.widths())) if words.may_hold_total(block.text) else ():
        if place != column.index and words.may_hold_total("".join(cells := block.column(place))):
            labels = set(filter(words.is_total_label, set(cells)))
            for index, cell in enumerate(cells):
                if cell in labels and not column.is_aside(block.row(index), place):
                    yield index, cell.strip()
