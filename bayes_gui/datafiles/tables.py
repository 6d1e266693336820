"""Where a sheet's tables are."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from . import words
from .labels import rows_of_outcomes
from .numerals import has_number, is_number
from .separator import MOST_STRAY_NUMBERS, SPACES
from .sheet import Row, Sheet, cell_at, filled

_MOST_HEADING_ROWS = 30


@dataclass(frozen=True, eq=False)
class Table:
    """The body is the rows from `start` up to `stop`, and its heading those from `top`.

    `head` has the rows by which the sheet's layout is judged. `measured` are the columns of
    numbers, or where there are none, of outcomes.
    """

    sheet: Sheet
    head: dict[int, Row]
    top: int
    start: int
    stop: int
    measured: tuple[int, ...]
    width: int
    names_at: int | None = None
    names: Row = ()
    units: Row = ()
    remarks: tuple[str, ...] = ()

    @cached_property
    def sample(self) -> list[Row]:
        return _between(self.head, self.start, self.stop)


def find_tables(sheet: Sheet, chosen: range, wanted: Collection[str]) -> list[Table]:
    """The tables from top to bottom, as yet without their headers."""
    head = sheet.sample()
    if chosen.start:
        head |= sheet.sample(max(chosen.start - _MOST_HEADING_ROWS, 0))
    data = [index for index, row in head.items() if is_data(row)]
    if len(data) <= MOST_STRAY_NUMBERS:
        column, rows = rows_of_outcomes(head)
        if len(rows) > 2 * len(data):
            return [Table(sheet, head, 0, rows[0], sheet.height, (column,), len(head[rows[0]]))]
    tops = [0]
    for above, below in pairwise(data):
        if below > above + 1 and (top := _new_table(head, tops[-1], above, below, wanted)):
            tops.append(top)
    tables = []
    for top, stop in pairwise([*tops, sheet.height] if data else []):
        rows = [index for index in data if top <= index < stop]
        body = [head[index] for index in [row for row in rows if row in chosen] or rows]
        width = Counter(map(len, body)).most_common(1)[0][0]
        if sheet.separator == SPACES:
            body = [row for row in body if len(row) == width]
        tables.append(Table(sheet, head, top, rows[0], stop, numeric_columns(body), width))
    return tables


def is_data(row: Row) -> bool:
    return has_number(row) and not words.is_comment(row[0])


def numeric_columns(rows: list[Row]) -> tuple[int, ...]:
    """The columns with numbers, unless those are strays among words."""
    rows = [row for row in rows if is_data(row)]
    numbers = Counter(column for row in rows for column, cell in enumerate(row) if is_number(cell))
    return tuple(
        column
        for column, count in sorted(numbers.items())
        if count * 2 >= len(rows)
        or count * 3 >= sum(words.is_name(cell_at(row, column)) for row in rows)
    )


def names_any(row: Row, wanted: Collection[str]) -> bool:
    names = (name for cell in row for name in (cell, words.name_and_unit(cell)[0]))
    return any(words.folded(name) in wanted for name in names)


def _between(head: dict[int, Row], start: int, stop: int) -> list[Row]:
    return [row for index, row in head.items() if start <= index < stop]


def _new_table(
    head: dict[int, Row], top: int, above: int, below: int, wanted: Collection[str]
) -> int | None:
    """Where another table begins between two rows of data: at a row of new names.

    Failed measurements are words too, so the names need a further sign: a gap above them, more of
    them than the table has columns, or one that was asked for.
    """
    between = [index for index in head if above < index < below]
    gap = next((index for index in between if not filled(head[index])), below)
    for index in between:
        row = head[index]
        names = sum(map(words.is_name, row))
        if 1 < names == len(filled(row)) and row not in (earlier := _between(head, top, above + 1)):
            if index > gap and names >= len(filled(head[below])) - 1:
                return gap
            is_wider = names > max(len(filled(each)) for each in earlier)
            is_reshaped = len(head[above]) != len(row) == len(head[below]) == names
            is_wanted = names_any(row, wanted) and not any(names_any(r, wanted) for r in earlier)
            if is_wider or is_wanted or (is_reshaped and len(row) not in map(len, earlier)):
                return above + 1
    return None
