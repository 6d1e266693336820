"""One pass down a column: a value or a reason for every row."""

from collections.abc import Callable, Collection
from functools import lru_cache, reduce
from itertools import chain, islice

import numpy as np

from . import words
from .columns import Column
from .decisions import DecimalMark
from .labels import Vocabulary
from .numerals import Notation
from .reading import Reason
from .separator import SPACES
from .sheet import NO_CELL, Columns, Row, RowNumbers, cell_at

_NEIGHBOURS = 1000

# A row's state is a byte: one of these, or the code of the reason for which it is skipped.
OUTSIDE, EMPTY_ROW, VALUE, TWO_WAYS = range(4)
CODES = {reason: code for code, reason in enumerate(Reason, start=4)}


class Scan:
    """A value and a state for each row of the sheet. `totals` has labels such as Mean, by row."""

    def __init__(self, column: Column, decimal: DecimalMark | None) -> None:
        self.column, self.sheet = column, column.table.sheet
        neighbours = islice(chain(*column.table.sample), _NEIGHBOURS)
        notation = Notation(column.sample, neighbours, decimal, self.sheet.separator)
        self.notation = Vocabulary(column.sample) if column.is_worded else notation
        self.values = np.empty(self.sheet.height)
        self.states = np.full(self.sheet.height, OUTSIDE, np.uint8)
        self.totals: dict[int, str] = {}
        for rows, columns in column.table.blocks():
            self._read(rows, columns)
            self._find_totals(rows.start, columns)

    def where(self, *states: int | Reason, among: Collection[int] | None = None) -> RowNumbers:
        codes = [CODES[state] if isinstance(state, Reason) else state for state in states]
        if among is None:
            return np.flatnonzero(reduce(np.logical_or, (self.states == code for code in codes)))
        rows = np.array(sorted(row for row in among if row < len(self.states)), np.intp)
        return rows[np.isin(self.states[rows], codes)]

    def is_empty(self, row: int) -> bool:
        return bool(self.states[row] == EMPTY_ROW)

    def address(self, row: int) -> str:
        return self.sheet.address(row, self.column.index)

    def text(self, row: int) -> str:
        return cell_at(self.sheet.row(row), self.column.index)

    def spellings(self) -> dict[float, str]:
        """How each distinct value is written."""
        codes = np.unique(self.values[self.where(VALUE)]).tolist()
        return {code: self.notation.spelt(code) for code in codes}

    def _read(self, rows: slice, columns: Columns) -> None:
        cells, states = columns[self.column.index], self.states[rows]
        width = self.column.table.width
        self.values[rows], states[:] = self.notation.values(cells), VALUE
        state_of = lru_cache(typed=True)(self._state_of_text)  # Such cells recur.
        for index in np.flatnonzero(np.isnan(self.values[rows])).tolist():
            is_filled = cells[index].strip() or any(each[index].strip() for each in columns)
            states[index] = state_of(cells[index]) if is_filled else EMPTY_ROW
        # Cells may have slipped in a row that has too many, or too few if spaces part them.
        for beyond in columns[width:] if self.sheet.separator else ():
            states[_where(beyond, str.strip)] = CODES[Reason.RAGGED]
        if self.sheet.separator == SPACES and NO_CELL in columns[width - 1]:
            short = _where(columns[width - 1], NO_CELL.__eq__)
            states[short] = np.where(states[short] == EMPTY_ROW, EMPTY_ROW, CODES[Reason.RAGGED])
        if self.sheet.has_comments and "#" in "".join(columns[0]):
            states[_where(columns[0], words.is_comment)] = CODES[Reason.NOTE]

    def _state_of_text(self, cell: str) -> int:
        if isinstance(self.notation, Notation) and self.notation.doubts(cell):
            return TWO_WAYS
        return CODES[Reason.BLANK if words.is_missing(cell) else Reason.TEXT]

    def _find_totals(self, top: int, columns: Columns) -> None:
        texts = {i: "".join(cells) for i, cells in enumerate(columns) if i != self.column.index}
        for place in texts if words.may_hold_total("".join(texts.values())) else ():
            cells = columns[place] if words.may_hold_total(texts[place]) else ()
            for index in _where(cells, words.is_total_label):
                is_remark = place > self.column.index > 0 and len(cells[index].split()) > 2
                if not (is_remark or self.column.is_aside([c[index] for c in columns], place)):
                    self.totals[top + index] = cells[index].strip()


def _where(cells: Row, test: Callable[[str], object]) -> list[int]:
    passed = {*filter(test, {*cells})}
    return [index for index, cell in enumerate(cells) if cell in passed] if passed else []
