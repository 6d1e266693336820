"""Cells as text, a block of rows at a time, whatever kind of file they came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter

Row = Sequence[str]

_BLOCK_ROWS = 500
_HEAD_ROWS = 1000
_HEAD_CELLS = 50_000
_HEAD_COLUMNS = 16_384


class Stored(str):
    """A number that a workbook stores as one, so that no decimal mark applies to it."""

    __slots__ = ()


@dataclass(frozen=True)
class Rows:
    """A block of rows of any lengths."""

    rows: Sequence[Row]

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> Row:
        return self.rows[index]

    def column(self, index: int) -> list[str]:
        with suppress(IndexError):
            return list(map(itemgetter(index), self.rows))
        return [row[index] if index < len(row) else "" for row in self.rows]

    def widths(self) -> set[int]:
        return set(map(len, self.rows))


@dataclass(frozen=True)
class EvenRows:
    """A block of equal rows in one flat list, `stride` items apart: far quicker to make."""

    cells: list[str]
    width: int
    stride: int

    def __len__(self) -> int:
        return len(self.cells) // self.stride

    def row(self, index: int) -> Row:
        return self.cells[index * self.stride : index * self.stride + self.width]

    def column(self, index: int) -> list[str]:
        return self.cells[index :: self.stride] if index < self.width else [""] * len(self)

    def widths(self) -> set[int]:
        return {self.width}


Block = Rows | EvenRows


@dataclass(frozen=True)
class Sheet:
    """`separator` is what parted the cells of text: a character, or "" if nothing did."""

    name: str
    blocks: Callable[[], Iterator[Block]]
    separator: str = ""
    has_comments: bool = False
    transposed: bool = False

    def rows(self) -> Iterator[Row]:
        return (block.row(index) for block in self.blocks() for index in range(len(block)))

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, from which the layout is judged."""
        head: list[Row] = []
        cells = 0
        for row in islice(self.rows(), _HEAD_ROWS):
            head.append(row[:_HEAD_COLUMNS])
            cells += len(row)
            if cells > _HEAD_CELLS and len(head) > 20:
                break
        return head

    def address(self, row: int, column: int) -> str:
        """The cell's name in a spreadsheet, such as B7."""
        if self.transposed:
            row, column = column, row
        return f"{letters(column)}{row + 1}"

    def row_as_column(self, index: int) -> "Sheet":
        cells = next(islice(self.rows(), index, None))
        margin = [""] * index
        return Sheet(
            self.name, lambda: in_blocks([*margin, cell] for cell in cells), transposed=True
        )


def in_blocks(rows: Iterable[Row]) -> Iterator[Rows]:
    remaining = iter(rows)
    while block := list(islice(remaining, _BLOCK_ROWS)):
        yield Rows(block)


def cell_at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def filled(row: Row) -> list[int]:
    """The columns in which the row has something."""
    return [column for column, cell in enumerate(row) if cell.strip()]


def letters(column: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)
