"""Where a sheet's tables are."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from . import words
from .labels import rows_of_outcomes
from .numerals import counts, has_number, is_number
from .separator import MOST_STRAY_NUMBERS, SPACES
from .sheet import NO_CELL, Columns, Row, Sheet, cell_at, filled

_MOST_HEADING_ROWS = 30
_BLOCK_CELLS = 20_000  # Few enough to split at once that the window's thread is never kept waiting.


@dataclass(eq=False)
class Table:
    """The body is the rows from `start` up to `stop`, and its heading those from `top`.

    `head` has the rows by which the sheet's layout is judged. `measured` are the columns of
    numbers, or where there are none, of outcomes. A preamble is a mere list, such as
    "Temperature, 21", above the real table.
    """

    sheet: Sheet
    head: dict[int, Row]
    top: int
    start: int
    stop: int
    measured: list[int]
    width: int
    names_at: int | None = None
    names: Row = ()
    units: Row = ()
    is_preamble: bool = False
    remarks: list[str] = field(default_factory=list)

    @property
    def sample(self) -> list[Row]:
        return _between(self.head, self.start, self.stop)

    def blocks(self) -> Iterator[tuple[slice, Columns]]:
        """The body's columns, some rows at a time."""
        width = max(self.width, len(self.names), max(self.measured, default=0) + 1)
        step = _BLOCK_CELLS // width + 1
        for top in range(self.start, self.stop, step):
            span = range(top, min(top + step, self.stop))
            columns = self.sheet.columns(span)
            yield slice(top, span.stop), columns + [[NO_CELL] * len(span)] * (width - len(columns))


def find_tables(sheet: Sheet, chosen: range, wanted: Collection[str]) -> list[Table]:
    """The tables from top to bottom, as yet without their headers."""
    head = sheet.sample()
    if chosen.start:
        head |= sheet.sample(max(chosen.start - _MOST_HEADING_ROWS, 0))
    data = [index for index, row in head.items() if is_data(row)]
    if len(data) <= MOST_STRAY_NUMBERS:
        column, rows = rows_of_outcomes(head)
        if len(rows) > 2 * len(data):
            return [Table(sheet, head, 0, rows[0], sheet.height, [column], len(head[rows[0]]))]
    tops, tables = [0], []
    for above, below in pairwise(data):
        if below > above + 1 and (top := _new_table(head, tops[-1], above, below, wanted)):
            tops.append(top)
    for top, stop in pairwise([*tops, sheet.height] if data else []):
        rows = [index for index in data if top <= index < stop]
        body = [head[index] for index in [row for row in rows if row in chosen] or rows]
        width = Counter(map(len, body)).most_common(1)[0][0]
        body = [row for row in body if len(row) == width or sheet.separator != SPACES]
        tables.append(Table(sheet, head, top, rows[0], stop, numeric_columns(body), width))
    return tables


def is_data(row: Row) -> bool:
    return has_number(row) and not words.is_comment(row[0])


def numeric_columns(rows: list[Row]) -> list[int]:
    """The columns with numbers, unless those are strays among words."""
    numbers = Counter(column for row in rows for column, cell in enumerate(row) if is_number(cell))
    return [
        column
        for column, count in sorted(numbers.items())
        if count * 2 >= len(rows)
        or count * 3 >= sum(words.is_name(cell_at(row, column)) for row in rows)
    ]


def names_any(row: Row, wanted: Collection[str]) -> bool:
    names = (name for cell in row for name in (cell, words.name_and_unit(cell)[0]))
    return any(words.folded(name) in wanted for name in names)


def _between(head: dict[int, Row], start: int, stop: int) -> list[Row]:
    return [row for index, row in head.items() if start <= index < stop]


def _shapes(row: Row) -> set[tuple[int, str]]:
    return {(column, words.shape(row[column])) for column in filled(row)}


def _new_table(
    head: dict[int, Row], top: int, above: int, below: int, wanted: Collection[str]
) -> int | None:
    """Where another table begins between two rows of data: at a row of new names.

    Failed measurements are words too, so no cell may be like its neighbour in the data, and there
    must be a further sign: a gap above the names, a new width, or a name that was asked for.
    """
    numbers, corner = [*filter(is_number, head[below])], head[below][0].strip()
    if counts(numbers) and len(numbers) > (5 if corner[:1].isalnum() else 2):
        return above + 1  # The columns of a plate.
    between = [index for index in head if above < index < below]
    gap = next((index for index in between if not filled(head[index])), below)
    earlier, shapes = _between(head, top, above + 1), _shapes(head[above]) | _shapes(head[below])
    for index in between:
        names = sum(map(words.is_name, row := head[index]))
        if 1 < names == len(filled(row)) and row not in earlier and not shapes & _shapes(row):
            if index > gap and names >= len(filled(head[below])) - 1:
                return gap
            is_wider = names > max(len(filled(each)) for each in earlier)
            is_reshaped = names == len(row) == len(head[below]) and names not in map(len, earlier)
            is_wanted = names_any(row, wanted) and not any(names_any(r, wanted) for r in earlier)
            if is_wider or is_reshaped or is_wanted:
                return above + 1
    return None
