"""Cells as text, whatever kind of file they came from."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]  # A row and a column, from 0.
Row = Sequence[str]
Columns = list[Sequence[str]]
RowNumbers = NDArray[np.intp]
Values = NDArray[np.float64]

NO_CELL = "\n"  # What a column has in a row that ends before it. It is blank like any space.
_SAMPLE_ROWS, _SAMPLE_CELLS, _SAMPLE_COLUMNS = 1000, 50_000, 16_384


class Stored(str):
    """A number that a workbook stores as one, so that no decimal mark applies to it."""

    __slots__ = ()


@dataclass(eq=False)
class Sheet:
    """`rows` makes a span of rows on demand, so that any is at hand while few take up memory.

    `separator` is what parted the cells of text, or "" if nothing did.
    """

    height: int
    rows: Callable[[range], list[Row]]
    separator: str = ""
    has_comments: bool = False
    transposed: bool = False
    hidden_rows: Sequence[int] = ()
    percent_columns: Container[int] = ()

    def __post_init__(self) -> None:
        self._recent_rows = lru_cache(self.rows)

    def row(self, row: int) -> Row:
        return self._recent_rows(range(row, row + 1))[0] if 0 <= row < self.height else ()

    def columns(self, span: range) -> Columns:
        return [*zip_longest(*self.rows(span), fillvalue=NO_CELL)]

    def sample(self, top: int = 0) -> dict[int, Row]:
        """Enough rows from `top` on to judge the layout by."""
        rows: dict[int, Row] = {}
        cells = 0
        for index in range(self.height)[top : top + _SAMPLE_ROWS]:
            rows[index] = self.row(index)[:_SAMPLE_COLUMNS]
            cells += len(rows[index])
            if cells > _SAMPLE_CELLS and len(rows) > 20:
                break
        return rows

    def address(self, row: int, column: int) -> str:
        """The cell's name in a spreadsheet, such as B7."""
        return f"{letters(row)}{column + 1}" if self.transposed else f"{letters(column)}{row + 1}"

    def row_as_column(self, index: int) -> "Sheet":
        cells, margin = self.row(index), [""] * index
        return Sheet(len(cells), lambda span: [[*margin, cells[i]] for i in span], transposed=True)


def cell_at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def filled(row: Row) -> list[int]:
    """The columns in which the row has something."""
    return [column for column, cell in enumerate(row) if cell.strip()]


def letters(column: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)
