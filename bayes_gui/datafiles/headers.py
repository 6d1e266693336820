"""Which rows above a table's values name its columns, and give their units."""

import re
from collections.abc import Collection

import numpy as np

from bayes_gui.text.language import _

from . import words
from .arithmetic import is_far
from .decisions import Decisions, Undecided
from .numerals import counts, has_number, is_number, readings, tidy
from .reading import excerpt
from .separator import SPACES
from .sheet import Row, cell_at, filled
from .tables import Table, is_data, names_any, numeric_columns

_MODEL_ROWS = 20
_YEAR = re.compile(r"(19|20)\d\d")
_DESCRIPTION = re.compile(r"[{?？]|(\S+ ){5}")  # A survey's question, or its machine-made key.


def read_header(table: Table, decisions: Decisions, wanted: Collection[str]) -> None:
    """Gives the table its names and units, and starts its body under them."""
    heading = [i for i in table.head if table.top <= i < table.start and filled(table.head[i])]
    if decisions.header is False:
        table.start = min(heading, default=table.start)
        return
    above = {index: _spread(table.head[index], table) for index in heading}
    failed = [index for index in above if _is_failed_data(above[index], table)]
    # 5-HT or a date looks like a failed value, and is a name only in the top row.
    odd = [index for index in heading[:1] if all(map(_could_name, filter(None, above[index])))]
    reaching = [index for index in above if decisions.header or _reaches(above[index], table)]
    sound = [i for i in reaching if i not in failed]
    rows = sound or [i for i in reaching if i in odd or decisions.header]
    names_at = max(rows, key=lambda i: (*_merit(above[i], table, wanted), i), default=None)
    named = names_at is not None and all(cell_at(above[names_at], c) for c in table.measured[1:])
    if not named and (decisions.header or _first_row_is_names(table, decisions.row_range)):
        names_at, above[table.start] = table.start, table.head[table.start]
        table.measured = numeric_columns([*filter(is_data, table.sample[1:])])
    if names_at is None:
        table.start = min(failed, default=table.start)
        return
    table.names_at, table.names, last = names_at, above[names_at], names_at
    for index in (index for index in above if index > names_at):
        if not table.units and _is_units(above[index], table):
            table.units = above[index]
        elif not _is_subheading(above[index], table.names, index in failed):
            break
        last = index
    table.start = last + 1
    _fit_names(table, decisions.row_names)


def _reaches(row: Row, table: Table) -> bool:
    """Whether it has a name over the values; or, as R has, for all columns but the first."""
    return len(row) == table.width - 1 or any(_could_name(cell_at(row, c)) for c in table.measured)


def _merit(row: Row, table: Table, wanted: Collection[str]) -> tuple[int, ...]:
    """The header is the row that has a `wanted` name, or else the most names."""
    fits = table.sheet.separator != SPACES or table.width - len(row) in (0, 1)
    names = len({row[column] for column in filled(row)})
    # "about 12.5" is a worse name than the "Mass" above it.
    is_plain = not any(_DESCRIPTION.search(cell) or has_number(cell.split()) for cell in row)
    return fits, names_any(row, wanted), names, not _is_units(row, table), is_plain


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
    models = [*filter(is_data, table.sample[:_MODEL_ROWS])] or table.sample[:1]
    labels = (column for column in filled(row) if column not in table.measured)
    return any(words.shape(row[c]) == words.shape(cell_at(m, c)) for c in labels for m in models)


def _is_units(row: Row, table: Table) -> bool:
    cells = [cell for c in table.measured if not words.is_missing(cell := cell_at(row, c))]
    labelled = words.folded(cell_at(row, 0)).rstrip(":") in ("unit", "units", "einheit", "単位")
    return bool(cells) and (labelled or sum(map(words.is_unit, cells)) * 2 >= len(cells))


def _is_subheading(row: Row, names: Row, is_like_data: bool) -> bool:
    """A rule; or more names, which describe the columns or have no label of their own."""
    cells = [row[column] for column in filled(row)]
    phrases = sum(" " in cell.strip() for cell in cells)
    describes = any(map(_DESCRIPTION.search, cells)) or phrases > max(len(cells) / 2, 1)
    is_heading = filled(row)[0] > filled(names)[0] or (describes and not is_like_data)
    return all(map(words.is_rule, cells)) or (is_heading and all(map(words.is_name, cells)))


def _first_row_is_names(table: Table, chosen: range) -> bool:
    """Whether a first row that has numbers in it is a header, such as "id, 2019, 2020"."""
    first, *rest = table.sample
    if not (is_data(first) and (rest := [*filter(is_data, rest)])):
        return False
    columns = [column for column, cell in enumerate(first) if is_number(cell)]
    numbers = [tidy(first[column]) for column in columns]
    named = [column for column in numeric_columns(rest) if words.is_name(cell_at(first, column))]
    are_whole = all(map(str.isdigit, numbers))
    if (
        (named and (are_whole or _rise(numbers)) and _heads_numbers(named, first, rest))
        or (words.is_corner_label(first[0]) and first[0] != rest[0][0])
        or (counts(numbers) and not first[0].strip() and all(row[0].strip() for row in rest))
    ):
        return True
    if not (named or _could_be_names(first, rest, columns, are_whole)):
        return False
    if table.start not in chosen:
        return True
    cell = table.sheet.address(table.start, columns[0])
    problem = _("Cell {cell} holds “{text}”, in a row that could be names or values.")
    cells = {column: [table.start] for column in columns}
    raise Undecided(problem.format(cell=cell, text=excerpt(numbers[0])), "header", cells)


def _heads_numbers(named: list[int], first: Row, rest: list[Row]) -> bool:
    """Whether a word above a column of numbers is its name, and no label as "ctrl" is."""
    plain = max(([r for r in rest if not words.is_name(cell_at(r, c))] for c in named), key=len)
    return len(plain) * 5 > len(rest) * 4 or any(_lie_apart(first, plain))


def _lie_apart(first: Row, rest: list[Row]) -> list[bool]:
    """For each number in the first row, whether it is far from those under it."""
    below = {c: _values([cell_at(row, c) for row in rest]) for c in numeric_columns([first])}
    return [is_far(_values([first[c]])[0], np.array(below[c])) for c in below]


def _could_be_names(first: Row, rest: list[Row], columns: list[int], are_whole: bool) -> bool:
    """Whether the numbers in these columns of the first row are of another kind than the rest."""
    numbers, corner = [tidy(first[column]) for column in columns], words.shape(first[0])
    shapes = {words.shape(row[0]) for row in rest}
    heads_a_series = len(shapes) == 1 and "0" in min(shapes) and "0" not in corner
    if heads_a_series and len(rest) > 1 and _rise(numbers):
        return True
    is_new_label = words.is_name(first[0]) and corner not in shapes
    if is_new_label and are_whole and all(_lie_apart(first, rest)):
        return True
    below = [tidy(cell_at(row, column)) for row in rest for column in columns]
    if all(map(_YEAR.fullmatch, numbers)) and not any(map(_YEAR.fullmatch, below)):
        return not any(cell.isdigit() and len(cell) == 4 for cell in below)
    # Whole numbers, or the 0 that pandas writes, above fractions.
    return are_whole and (len(numbers) > 1 or numbers == ["0"]) and not any(map(str.isdigit, below))


def _rise(numbers: list[str]) -> bool:
    """As days and doses do."""
    return len(values := _values(numbers)) > 1 and values == sorted({*values})


def _values(cells: Row) -> list[float]:
    return [min(marks.values()) for marks in map(readings, cells) if marks]


def _spread(names: Row, table: Table) -> Row:
    """Spaces part a date from its time, for which a header may have one name."""
    model, spread = table.head[table.start] if table.sheet.separator == SPACES else (), [*names]
    times = [c for c, cell in enumerate(model) if c and words.is_time(cell)]
    times = [column for column in times if words.is_moment(model[column - 1])]
    for column in times if len(names) + len(times) == table.width else ():
        spread.insert(column, "")
    return spread


def _fit_names(table: Table, row_names: bool | None) -> None:
    """Puts each name over its own column."""
    rows, last = [*filter(is_data, table.sample)], table.width - 1
    is_short = len(table.names) == last and any(filled(row[last : last + 1]) for row in rows)
    # An extra cell of digits may be the tail of a decimal comma, which makes its row ragged.
    ends = (cell.lstrip("-") for row in rows for cell in row[last - 1 :])
    is_tail = table.sheet.separator == "," and all(map(str.isdigit, ends))
    if is_short and (row_names is not None or not is_tail):
        if _has_row_names(table, rows) if row_names is None else row_names:
            table.names, table.units = ["", *table.names], ["", *table.units]
    elif table.sheet.separator == SPACES:
        if len(table.names) != table.width:
            table.names = table.units = ()
    elif len(table.names) > 1:
        table.width = len(table.names)
        table.measured = [column for column in table.measured if column < table.width]


def _has_row_names(table: Table, rows: list[Row]) -> bool:
    """Whether the column that has no name is the first, as R writes it, or the last."""
    is_numbered = counts([row[0].strip() for row in rows])
    if len(table.names) == 1:
        return is_numbered or 0 not in table.measured
    # R's write.table numbers its rows, and parts its cells with spaces or tabs.
    is_from_r = is_numbered and table.sheet.separator in (SPACES, "\t")
    if is_from_r and not words.is_corner_label(table.names[0]):
        table.remarks += [_("The header is one name short, so column A was taken for row names.")]
        return True
    problem = _("From row {row} on there is one cell more than the header has names.")
    cells = {column: [table.start] for column in (0, table.width - 1)}
    raise Undecided(problem.format(row=table.start + 1), "row_names", cells)
