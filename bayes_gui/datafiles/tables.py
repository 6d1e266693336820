"""Where a sheet's tables are, and which rows name their columns."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise

from bayes_gui.text.language import _

from . import words
from .numerals import is_number, tidy
from .reading import Undecided, excerpt
from .separator import SPACES
from .sheet import Row, Sheet, cell_at, filled

_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Table:
    """The body is the rows from `start` up to `stop`, or to the sheet's end if that is None.

    `shifted` means that the names were moved one column to the right, past R's row names.
    """

    sheet: Sheet
    start: int
    stop: int | None
    numeric: tuple[int, ...]
    width: int
    names: Row = ()
    units: Row = ()
    shifted: bool = False

    @property
    def sample(self) -> list[Row]:
        return self.sheet.head[self.start : self.stop]


def find_tables(sheet: Sheet, header: bool | None, wanted: Collection[str] = ()) -> list[Table]:
    """The tables from top to bottom. A row that holds a `wanted` name is taken for a header."""
    head = sheet.head
    data = [index for index, row in enumerate(head) if _is_data(row)]
    if not data:
        return []
    tops = [0]
    for above, below in pairwise(data):
        if below > above + 1 and (top := _new_table(head, tops[-1], above, below, wanted)):
            tops.append(top)
    tables = []
    for top, stop in zip(tops, [*tops[1:], None], strict=True):
        rows = [index for index in data if top <= index < (stop or len(head))]
        body = [head[index] for index in rows]
        width = Counter(map(len, body)).most_common(1)[0][0]
        if sheet.separator == SPACES:
            body = [row for row in body if len(row) == width]
        table = Table(sheet, rows[0], stop, _numeric_columns(body), width)
        tables.append(_with_header(table, top, header, wanted))
    return tables


def _is_data(row: Row) -> bool:
    return any(map(is_number, row)) and not words.is_comment(row[0])


def _new_table(
    head: list[Row], top: int, above: int, below: int, wanted: Collection[str]
) -> int | None:
    """Where another table begins between two rows of data, if one does."""
    between = range(above + 1, below)
    gap = next((index for index in between if not filled(head[index])), below)
    widest_above = max(len(filled(row)) for row in head[top : above + 1] if _is_data(row))
    for index in between:
        row = head[index]
        names = sum(map(words.is_name, row))
        if names > 1 and names == len(filled(row)) and row not in head[top:above]:
            if index > gap and names >= len(filled(head[below])) - 1:
                return gap
            is_wider = names > widest_above and not _under_names(head[top:above], names)
            if is_wider or (_names_any([row], wanted) and not _names_any(head[top:above], wanted)):
                return above + 1
    return None


def _names_any(rows: list[Row], wanted: Collection[str]) -> bool:
    return any(
        words.folded(name) in wanted
        for row in rows
        for cell in row
        for name in (cell, words.name_and_unit(cell)[0])
    )


def _under_names(rows: list[Row], count: int) -> bool:
    return any(sum(map(words.is_name, row)) >= count for row in rows)


def _numeric_columns(rows: list[Row]) -> tuple[int, ...]:
    """The columns with numbers, unless those are strays among words."""
    rows = [row for row in rows if _is_data(row)]
    numbers = Counter(column for row in rows for column, cell in enumerate(row) if is_number(cell))
    return tuple(
        column
        for column, count in sorted(numbers.items())
        if count * 2 >= len(rows)
        or count * 3 >= sum(words.is_name(cell_at(row, column)) for row in rows)
    )


def _with_header(table: Table, top: int, header: bool | None, wanted: Collection[str]) -> Table:
    head, first = table.sheet.head, table.start
    above = [index for index in range(top, first) if filled(head[index])]
    names_at = _names_row(table, above, wanted)
    named = names_at is not None and all(cell_at(head[names_at], c) for c in table.numeric[1:])
    if header is False:
        return replace(table, start=above[0] if above else first)
    if header and names_at is None and above and len(filled(head[above[-1]])) >= len(table.numeric):
        names_at = above[-1]
    elif not named and (header or _first_row_is_names(table)):
        names_at = first
        table = replace(table, numeric=_numeric_columns(head[first + 1 : table.stop]))
    if names_at is None:
        failed = [index for index in above if _is_failed_data(head[index], table)]
        return replace(table, start=min(failed, default=first))

    names, start = head[names_at], names_at + 1
    units: Row = ()
    for index in range(start, first):
        row = head[index]
        if not units and _is_units(row, table):
            units = row
        elif any(not words.is_rule(row[c]) for c in filled(row)) and not _is_subheading(row, names):
            break
        start = index + 1
    table = replace(table, start=start, names=names, units=units)
    if _has_row_names(table):
        return replace(table, names=["", *names], units=["", *units], shifted=True)
    if table.sheet.separator == SPACES:
        return table if len(names) == table.width else replace(table, names=(), units=())
    if len(names) == 1:
        return table
    numeric = tuple(column for column in table.numeric if column < len(names))
    return replace(table, width=len(names), numeric=numeric)


def _names_row(table: Table, above: list[int], wanted: Collection[str]) -> int | None:
    """Of the rows above the first number, the one with the most names; the lowest on a tie."""
    head = table.sheet.head

    def merit(index: int) -> tuple[bool, int, bool, bool, int]:
        row = head[index]
        fits = table.sheet.separator != SPACES or len(row) in (table.width, table.width - 1)
        names = len({row[column] for column in filled(row)}) if fits else 0
        # "about 12.5" is a worse name than the "Mass" above it.
        wordy = not any(is_number(word) for cell in row for word in cell.split())
        return _names_any([row], wanted), names, not _is_units(row, table), wordy, index

    # R leaves out the heading of its row names, so its names stand one column to the left.
    candidates = [
        index
        for index in above
        if any(_could_name(cell_at(head[index], column)) for column in table.numeric)
        or len(head[index]) == table.width - 1
    ]
    sound = [index for index in candidates if not _is_failed_data(head[index], table)]
    # A name such as 5-HT looks like a failed value, and is a name only for want of a better one.
    lettered = [
        index for index in candidates[:1] if all(map(_could_name, filter(None, head[index])))
    ]
    return max(sound or lettered, key=merit, default=None)


def _could_name(cell: str) -> bool:
    return words.is_name(cell) or bool(re.match(r"\d+[- ]?[^\W\d]{2}", cell.strip()))


def _is_failed_data(row: Row, table: Table) -> bool:
    """Whether a row without numbers is nonetheless like the rows of data."""
    cells = [cell_at(row, column) for column in table.numeric]
    if any(cell.strip() and not words.is_rule(cell) for cell in cells) and not any(
        map(words.is_name, cells)
    ):
        return not _is_units(row, table)
    model = table.sheet.head[table.start]
    return any(
        column not in table.numeric
        and words.shape(row[column]) == words.shape(cell_at(model, column))
        for column in filled(row)
    )


def _is_units(row: Row, table: Table) -> bool:
    cells = [cell for c in table.numeric if not words.is_missing(cell := cell_at(row, c))]
    labelled = words.folded(cell_at(row, 0)).rstrip(":") in ("unit", "units", "einheit", "単位")
    return bool(cells) and (labelled or sum(map(words.is_unit, cells)) * 2 >= len(cells))


def _is_subheading(row: Row, names: Row) -> bool:
    """More names, under the first ones and with no label of their own."""
    return filled(row)[0] > filled(names)[0] and all(words.is_name(row[c]) for c in filled(row))


def _first_row_is_names(table: Table) -> bool:
    """Whether a first row that has numbers in it is a header, such as "id, 2019, 2020"."""
    first, *rest = table.sample
    rest = [row for row in rest if _is_data(row)]
    if not rest:
        return False
    if any(words.is_name(cell_at(first, column)) for column in _numeric_columns(rest)):
        return True
    if words.is_corner_label(first[0]) and first[0] != rest[0][0]:
        return True
    columns = [column for column, cell in enumerate(first) if is_number(cell)]
    numbers = [tidy(first[column]) for column in columns]
    counting = numbers in (_counting(0, len(numbers)), _counting(1, len(numbers)))
    if counting and not first[0].strip() and all(row[0].strip() for row in rest):
        return True
    below = [tidy(cell_at(row, column)) for row in rest for column in columns]
    years = all(map(_YEAR.fullmatch, numbers)) and not any(map(_YEAR.fullmatch, below))
    whole_over_fractions = len(numbers) > 1 and all(map(str.isdigit, numbers))
    if (years or whole_over_fractions) and not any(
        cell.isdigit() and (not years or len(cell) == 4) for cell in below
    ):
        raise Undecided(
            _("Cell {cell} holds “{text}”, in a row that could be names or values.").format(
                cell=table.sheet.address(table.start, columns[0]), text=excerpt(numbers[0])
            ),
            "header",
        )
    return False


def _has_row_names(table: Table) -> bool:
    """R's convention: every row has one cell more than the header, and it comes first."""
    rows = [row for row in table.sample if _is_data(row)]
    if not rows or len(table.names) != table.width - 1:
        return False
    labels = [row[0].strip() for row in rows]
    if table.sheet.separator == "," and all(row[-1].isdigit() for row in rows):
        return False  # The extra cell may be the tail of a decimal comma.
    return (
        any(row[-1].strip() for row in rows)
        and len(set(labels)) == len(labels)
        and all(label.isdigit() or not is_number(label) for label in labels)
    )


def _counting(first: int, count: int) -> list[str]:
    return [str(first + step) for step in range(count)]
