"""One pass down a column: a value or a reason for every row."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from . import words
from .columns import Column
from .numerals import Notation
from .reading import MOST_LISTED, DecimalMark, Reason
from .separator import SPACES
from .sheet import Block, Row, cell_at, filled
from .tables import Table

TAIL = 30
_EVIDENCE = 1000

# A row's state is a byte: one of these, or the code of the reason for which it is skipped.
VALUE, EMPTY_ROW = 0, 1
CODES = {reason: code for code, reason in enumerate(Reason, start=2)}


@dataclass
class Scan:
    """Rows are counted from the top of the table's body.

    `rows` keeps only those that a message may quote: the first, the last, labelled totals, and
    the first few that were skipped for each reason.
    """

    column: Column
    values: NDArray[np.float64]
    states: NDArray[np.uint8]
    notation: Notation
    rows: dict[int, Row] = field(repr=False)

    def where(self, reason: Reason) -> NDArray[np.intp]:
        return np.flatnonzero(self.states == CODES[reason])

    def address(self, row: int) -> str:
        table = self.column.table
        return table.sheet.address(table.start + row, self.column.index)

    def text(self, row: int) -> str:
        return cell_at(self.rows.get(row, ()), self.column.index)


def scan(column: Column, decimal: DecimalMark | None) -> Scan:
    table = column.table
    neighbours = list(islice((cell for row in table.sample for cell in row), _EVIDENCE))
    sample = [cell_at(row, column.index) for row in table.sample]
    notation = Notation.of(sample, neighbours, decimal)
    all_values, all_states = [np.empty(0)], [np.empty(0, np.uint8)]
    rows = dict(enumerate(table.sample))
    room = dict.fromkeys(CODES.values(), MOST_LISTED)
    last_blocks: list[tuple[Block, int, int]] = []

    for block, offset, part in _body(table):
        cells = block.column(column.index)[part]
        if notation.mark is None and (marked := _with_separators(cells)):
            # The first rows held whole numbers only, or left the mark in doubt.
            later = Notation.of([*sample, *marked], neighbours, None)
            notation = replace(later, symbol=notation.symbol)
        values = notation.values(cells)
        states = np.zeros(len(cells), np.uint8)
        for index, state in _oddities(table, block, part, cells, values):
            states[index] = state
            if room.get(state):
                room[state] -= 1
                rows[offset + part.start + index] = block.row(part.start + index)
        if column.index:  # A subtotal's label, however far down, is in the first column.
            for index in words.total_labels(block.column(0)[part]):
                rows[offset + part.start + index] = block.row(part.start + index)
        if (found := np.flatnonzero(states == VALUE)).size:
            last_blocks = [*last_blocks[-1:], (block, offset, part.start + int(found[-1]))]
        all_values.append(values)
        all_states.append(states)

    for block, offset, last in last_blocks:
        tail = range(max(last - TAIL, -offset, 0), last + 1)
        rows.update((offset + index, block.row(index)) for index in tail)
    return Scan(column, np.concatenate(all_values), np.concatenate(all_states), notation, rows)


def _body(table: Table) -> Iterator[tuple[Block, int, slice]]:
    """Each block, its first row's place in the body, and the part of it that is in the body."""
    top = 0
    for block in table.sheet.blocks():
        if table.stop is not None and top >= table.stop:
            return
        if top + len(block) > table.start:
            stop = len(block) if table.stop is None else min(len(block), table.stop - top)
            yield block, top - table.start, slice(max(table.start - top, 0), stop)
        top += len(block)


def _with_separators(cells: list[str]) -> list[str]:
    text = "".join(cells)
    if text.isascii() and "." not in text and "," not in text:
        return []
    return list(islice((cell for cell in cells if not cell.isdigit()), _EVIDENCE))


def _oddities(
    table: Table, block: Block, part: slice, cells: list[str], values: NDArray[np.float64]
) -> Iterator[tuple[int, int]]:
    """The place in `cells` and the state of each row that gives no value."""
    ragged, comments = set(), set()
    if table.sheet.separator and block.widths() != {table.width}:
        ragged = {i for i in range(len(cells)) if _is_ragged(block.row(part.start + i), table)}
    if table.sheet.has_comments and words.COMMENT in "".join(firsts := block.column(0)[part]):
        comments = {index for index, cell in enumerate(firsts) if words.is_comment(cell)}
    for index in sorted({*np.flatnonzero(np.isnan(values)).tolist(), *ragged, *comments}):
        if index in comments:
            yield index, CODES[Reason.NOTE]
        elif index in ragged:
            yield index, CODES[Reason.RAGGED]
        elif not words.is_missing(cells[index]):
            yield index, CODES[Reason.TEXT]
        elif "".join(block.row(part.start + index)).strip():
            yield index, CODES[Reason.MISSING]
        else:
            yield index, EMPTY_ROW


def _is_ragged(row: Row, table: Table) -> bool:
    """Whether cells may have slipped sideways. Only separators keep the place of a blank cell."""
    if table.sheet.separator == SPACES:
        return len(row) not in (0, table.width)
    return len(row) > table.width and bool(filled(row[table.width :]))
