"""Which rows above a table's values name its columns, and give their units."""

import re
from collections.abc import Collection
from dataclasses import replace

from bayes_gui.text.language import _

from . import words
from .decisions import Decisions, Undecided
from .numerals import has_number, is_number, tidy
from .reading import excerpt
from .separator import SPACES
from .sheet import Row, cell_at, filled
from .tables import Table, is_data, names_any, numeric_columns

_MODEL_ROWS = 20
_YEAR = re.compile(r"(19|20)\d\d")
_DESCRIPTION = re.compile(r"[{?？]|(\S+ ){5}")  # A survey's question, or its machine-made key.


def with_header(table: Table, decisions: Decisions, wanted: Collection[str]) -> Table:
    """A row that holds a `wanted` name is taken for the header."""
    head, first, header = table.head, table.start, decisions.header
    above = [index for index in head if table.top <= index < first and filled(head[index])]
    if header is False:
        return replace(table, start=min(above, default=first))
    names_at = _names_row(table, above, wanted, is_promised=bool(header))
    named = names_at is not None and all(cell_at(head[names_at], c) for c in table.measured[1:])
    if not named and (header or _first_row_is_names(table, decisions.row_range)):
        names_at = first
        table = replace(table, measured=numeric_columns(table.sample[1:]))
    if names_at is None:
        failed = [index for index in above if _is_failed_data(head[index], table)]
        return replace(table, start=min(failed, default=first))

    names, start = head[names_at], names_at + 1
    units: Row = ()
    for index in (index for index in above if index > names_at):
        if not units and _is_units(head[index], table):
            units = head[index]
        elif not _is_subheading(head[index], names, table):
            break
        start = index + 1
    names, units = _spread(names, table), _spread(units, table)
    table = replace(table, start=start, names_at=names_at, names=names, units=units)
    return _fitted(table, decisions.row_names)


def _names_row(
    table: Table, above: list[int], wanted: Collection[str], is_promised: bool
) -> int | None:
    """Of the rows above the first value, the one with the most names; the lowest on a tie."""

    def merit(index: int) -> tuple[int, ...]:
        row = table.head[index]
        fits = table.sheet.separator != SPACES or table.width - len(_spread(row, table)) in (0, 1)
        names = len({row[column] for column in filled(row)})
        # "about 12.5" is a worse name than the "Mass" above it.
        plain = not any(_DESCRIPTION.search(c) or has_number(c.split()) for c in row)
        return fits, names_any(row, wanted), names, not _is_units(row, table), plain, index

    def reaches(row: Row) -> bool:
        # R leaves out the heading of its row names, so its names stand one column to the left.
        over = [cell_at(row, column) for column in table.measured]
        return len(row) == table.width - 1 or any(map(_could_name, over)) or is_promised

    candidates = [index for index in above if reaches(_spread(table.head[index], table))]
    sound = [index for index in candidates if not _is_failed_data(table.head[index], table)]
    # 5-HT or a date looks like a failed value, and is a name only for want of a better one.
    odd = [i for i in candidates[:1] if all(map(_could_name, filter(None, table.head[i])))]
    return max(sound or odd or (candidates if is_promised else []), key=merit, default=None)


def _could_name(cell: str) -> bool:
    is_lettered = re.match(r"\d+[- ]?[^\W\d]{2}", cell.strip())
    return words.is_name(cell) or words.is_moment(cell) or bool(is_lettered)


def _is_failed_data(row: Row, table: Table) -> bool:
    """Whether a row without numbers is nonetheless like the rows of data."""
    cells = [cell for c in table.measured if (cell := cell_at(row, c).strip())]
    if len(set(cells)) > 1 and all(map(words.is_moment, cells)):
        return False
    if not all(map(words.is_rule, cells)) and not any(map(words.is_name, cells)):
        return not _is_units(row, table)
    models = [each for each in table.sample[:_MODEL_ROWS] if is_data(each)] or table.sample[:1]
    labels = (column for column in filled(row) if column not in table.measured)
    return any(words.shape(row[c]) == words.shape(cell_at(m, c)) for c in labels for m in models)


def _is_units(row: Row, table: Table) -> bool:
    cells = [cell for c in table.measured if not words.is_missing(cell := cell_at(row, c))]
    labelled = words.folded(cell_at(row, 0)).rstrip(":") in ("unit", "units", "einheit", "単位")
    return bool(cells) and (labelled or sum(map(words.is_unit, cells)) * 2 >= len(cells))


def _is_subheading(row: Row, names: Row, table: Table) -> bool:
    """A rule; or more names, which describe the columns or have no label of their own."""
    cells = [row[column] for column in filled(row)]
    if all(map(words.is_rule, cells)):
        return True
    phrases = sum(" " in cell.strip() for cell in cells)
    describes = any(map(_DESCRIPTION.search, cells)) or phrases > max(len(cells) / 2, 1)
    is_indented = filled(row)[0] > filled(names)[0]
    are_names = all(map(words.is_name, cells))
    return are_names and (is_indented or (describes and not _is_failed_data(row, table)))


def _first_row_is_names(table: Table, chosen: range) -> bool:
    """Whether a first row that has numbers in it is a header, such as "id, 2019, 2020"."""
    first, *rest = table.sample
    if not (is_data(first) and (rest := [row for row in rest if is_data(row)])):
        return False
    if any(words.is_name(cell_at(first, column)) for column in numeric_columns(rest)):
        return True
    if words.is_corner_label(first[0]) and first[0] != rest[0][0]:
        return True
    columns = [column for column, cell in enumerate(first) if is_number(cell)]
    numbers = [tidy(first[column]) for column in columns]
    if counts(numbers) and not first[0].strip() and all(row[0].strip() for row in rest):
        return True
    below = [tidy(cell_at(row, column)) for row in rest for column in columns]
    years = all(map(_YEAR.fullmatch, numbers)) and not any(map(_YEAR.fullmatch, below))
    whole = len(numbers) > 1 and all(map(str.isdigit, numbers))
    if not (years or whole) or any(c.isdigit() and (not years or len(c) == 4) for c in below):
        return False
    if table.start not in chosen:
        return True
    cell = table.sheet.address(table.start, columns[0])
    problem = _("Cell {cell} holds “{text}”, in a row that could be names or values.")
    cells = {column: [table.start] for column in columns}
    raise Undecided(problem.format(cell=cell, text=excerpt(numbers[0])), "header", cells)


def _spread(names: Row, table: Table) -> Row:
    """Spaces part a date from its time, for which a header may have one name."""
    model = table.head[table.start] if table.sheet.separator == SPACES else ()
    times = [c for c in range(1, len(model)) if words.is_time(model[c])]
    times = [column for column in times if words.is_moment(model[column - 1])]
    spread = [*names]
    for column in times if len(names) + len(times) == table.width else ():
        spread.insert(column, "")
    return spread


def _fitted(table: Table, row_names: bool | None) -> Table:
    """The table with each name over its own column."""
    rows = [row for row in table.sample if is_data(row)]
    names, last = table.names, table.width - 1
    overhang = [row[last] for row in rows if cell_at(row, last).strip()]
    # An extra cell of digits may be the tail of a decimal comma, which makes its row ragged.
    is_tail = table.sheet.separator == "," and all(
        cell.lstrip("-").isdigit() for row in rows for cell in row[last - 1 :]
    )
    if len(names) == last and overhang and (row_names is not None or not is_tail):
        if row_names is None and (row_names := _has_row_names(table, rows)) and len(names) > 1:
            remark = _("The header is one name short, so column A was taken for row names.")
            table = replace(table, remarks=(remark,))
        return replace(table, names=["", *names], units=["", *table.units]) if row_names else table
    if table.sheet.separator == SPACES:
        return table if len(names) == table.width else replace(table, names=(), units=())
    if len(names) == 1:
        return table
    measured = tuple(column for column in table.measured if column < len(names))
    return replace(table, width=len(names), measured=measured)


def _has_row_names(table: Table, rows: list[Row]) -> bool:
    """Whether the column that has no name is the first, as R writes it, or the last."""
    labels = [row[0].strip() for row in rows]
    if len(table.names) == 1:
        return counts(labels) or 0 not in table.measured
    if any(is_number(label) and not label.isdigit() for label in labels):
        return False
    # R's write.table numbers its rows, and parts its cells with spaces or tabs.
    is_from_r = table.sheet.separator in (SPACES, "\t") and counts(labels)
    if is_from_r and not words.is_corner_label(table.names[0]):
        return True
    problem = _("From row {row} on there is one cell more than the header has names.")
    cells = {column: [table.start] for column in (0, table.width - 1)}
    raise Undecided(problem.format(row=table.start + 1), "row_names", cells)


def counts(cells: list[str]) -> bool:
    """Whether the cells count up from 0 or 1."""
    return any(cells == [str(first + step) for step in range(len(cells))] for first in (0, 1))
