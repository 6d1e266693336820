"""Cells as text, a block of rows at a time, whatever kind of file they came from."""

from bisect import bisect
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]  # A row and a column, from 0.
Row = Sequence[str]
RowNumbers = NDArray[np.intp]

_BLOCK_ROWS = 500
_SAMPLE_ROWS = 1000
_SAMPLE_CELLS = 50_000
_SAMPLE_COLUMNS = 16_384


class Stored(str):
    """A number that a workbook stores as one, so that no decimal mark applies to it."""

    __slots__ = ()


@dataclass(frozen=True)
class Rows:
    """A block of rows of any lengths. `text` is all of it in one piece, for quick searches."""

    rows: Sequence[Row]
    text: str

    def row(self, index: int) -> Row:
        return self.rows[index]

    def column(self, index: int) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.rows]

    def widths(self) -> set[int]:
        return set(map(len, self.rows))


@dataclass(frozen=True)
class EvenRows:
    """A block of equal rows in one flat list, `stride` items apart: far quicker to make."""

    cells: list[str]
    width: int
    stride: int
    text: str

    def row(self, index: int) -> Row:
        return self.cells[index * self.stride : index * self.stride + self.width]

    def column(self, index: int) -> list[str]:
        if index < self.width:
            return self.cells[index :: self.stride]
        return [""] * (len(self.cells) // self.stride)

    def widths(self) -> set[int]:
        return {self.width}


Block = Rows | EvenRows


@dataclass(eq=False)
class Sheet:
    """Blocks are made when they are wanted, so any row is at hand while few take up memory.

    `separator` is what parted the cells of text: a character, or "" if nothing did.
    """

    heights: Sequence[int]
    make_block: Callable[[int], Block]
    separator: str = ""
    has_comments: bool = False
    transposed: bool = False
    hidden_rows: Sequence[int] = ()
    percent_columns: Container[int] = ()

    def __post_init__(self) -> None:
        *self._tops, self.height = 0, *accumulate(self.heights)
        self._block = lru_cache(maxsize=4)(self.make_block)

    @classmethod
    def of(cls, height: int, row: Callable[[int], Row]) -> "Sheet":
        spans = [range(height)[top : top + _BLOCK_ROWS] for top in range(0, height, _BLOCK_ROWS)]

        def block(index: int) -> Rows:
            rows = [*map(row, spans[index])]
            return Rows(rows, "".join(map("".join, rows)))

        return cls([*map(len, spans)], block)

    def row(self, row: int) -> Row:
        index = bisect(self._tops, row) - 1
        return self._block(index).row(row - self._tops[index]) if 0 <= row < self.height else ()

    def blocks(self, start: int, stop: int) -> Iterator[tuple[int, Block]]:
        """Those that hold any of these rows, each after the number of its first row."""
        for index, top in enumerate(self._tops):
            if top < stop and top + self.heights[index] > start:
                yield top, self.make_block(index)

    def sample(self, top: int = 0) -> dict[int, Row]:
        """Enough rows from `top` on to judge the layout by."""
        rows: dict[int, Row] = {}
        cells = 0
        for index in range(top, min(top + _SAMPLE_ROWS, self.height)):
            rows[index] = self.row(index)[:_SAMPLE_COLUMNS]
            cells += len(rows[index])
            if cells > _SAMPLE_CELLS and len(rows) > 20:
                break
        return rows

    def address(self, row: int, column: int) -> str:
        """The cell's name in a spreadsheet, such as B7."""
        if self.transposed:
            row, column = column, row
        return f"{letters(column)}{row + 1}"

    def row_as_column(self, index: int) -> "Sheet":
        cells, margin = self.row(index), [""] * index
        sheet = Sheet.of(len(cells), lambda place: [*margin, cells[place]])
        return replace(sheet, transposed=True)


def cell_at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def filled(row: Row) -> list[int]:
    """The columns in which the row has something."""
    return [column for column, cell in enumerate(row) if cell.strip()]


def letters(column: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)
