"""Opening a file or pasted text, and finding the column that was asked for."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .columns import Column, at_position, candidates, find_columns, named
from .measure import read_column
from .reading import (
    MOST_BYTES,
    DecimalMark,
    Decisions,
    Reading,
    SummaryRows,
    Undecided,
    excerpt,
    listing,
    too_many_bytes,
)
from .text import Text
from .words import folded
from .workbook import Workbook, is_workbook

Source = Text | Workbook


def open_source(source: Path | str) -> Source:
    """A file, known by its content rather than its name; or pasted text."""
    if isinstance(source, str):
        return Text.of(source, pasted=True)
    try:
        if source.stat().st_size > MOST_BYTES:
            raise too_many_bytes()
        with source.open("rb") as file:
            data = file.read(MOST_BYTES + 1)  # A pipe has no size to check.
    except OSError as error:
        raise InputError(
            _("The file {path} could not be read: {cause}.").format(
                path=source, cause=error.strerror
            )
        ) from error
    return Workbook(data) if is_workbook(data) else Text.decoded(data)


def read_observations(
    path: str | PathLike[str],
    *,
    column: str | None = None,
    sheet: str | None = None,
    minus: str | None = None,
    decimal: DecimalMark | None = None,
    skip_text: bool = False,
    summary_rows: SummaryRows | None = None,
    header: bool | None = None,
) -> Reading:
    """A column of a file, or its difference from `minus`. Raises InputError rather than guess."""
    source = open_source(Path(path))
    wanted = [name for name in (column, minus) if name]
    sheets = {
        name: find_columns(source.sheet(name, decimal), header, wanted)
        for name in _sheet_names(source, sheet)
    }
    columns = _only_sheet(sheets, column)
    second = _pick(columns, minus, "minus") if minus else None
    first = _pick(columns, column, "column") if column else _only_candidate(columns, second)
    reading = read_column(
        first, second, Decisions(decimal, skip_text, summary_rows, header), columns
    )
    repeats = [
        _("Several columns have that name, and the first was read: {columns}.").format(
            columns=listing([each.label for each in alike], 4)
        )
        for name in wanted
        if len(alike := named(columns, name)) > 1
    ]
    return replace(reading, remarks=(*reading.remarks, *repeats))


def no_numbers() -> InputError:
    return InputError(_("No column of numbers was found."))


def _sheet_names(source: Source, wanted: str | None) -> list[str]:
    names = list(source.sheet_names)
    if wanted is None:
        return names
    if isinstance(source, Text):
        raise InputError(_("The file is text, so it has no sheets."), "sheet")
    matches = [name for name in names if folded(name) == folded(wanted)] or [
        name for number, name in enumerate(names, start=1) if str(number) == wanted
    ]
    if not matches:
        problem = _("There is no sheet “{name}”. The sheets are {sheets}.")
        raise Undecided(problem.format(name=excerpt(wanted), sheets=listing(names)), "sheet")
    return matches


def _only_sheet(sheets: dict[str, list[Column]], column: str | None) -> list[Column]:
    with_numbers = [name for name, columns in sheets.items() if columns]
    if not with_numbers:
        raise no_numbers()
    names = [name for name in with_numbers if column and named(sheets[name], column)]
    if len(names := names or with_numbers) > 1:
        problem = _("Several sheets could hold the data: {sheets}.")
        raise Undecided(problem.format(sheets=listing(names)), "sheet")
    return sheets[names[0]]


def _pick(columns: list[Column], name: str, field: str) -> Column:
    by_position = at_position(columns, name)
    matches = named(columns, name) or at_position(candidates(columns), name) or by_position
    if not matches:
        message = _("There is no column “{name}”. The columns of numbers are {columns}.")
        labels = [column.label for column in columns if column.is_numeric]
        raise InputError(message.format(name=excerpt(name), columns=listing(labels)), field)
    return matches[0]


def _only_candidate(columns: list[Column], taken: Column | None) -> Column:
    choices = [column for column in candidates(columns) if column is not taken]
    if not choices:
        raise no_numbers()
    if len(choices) > 1:
        problem = _("Several columns hold numbers: {columns}.")
        raise Undecided(problem.format(columns=listing([c.label for c in choices])), "column")
    return choices[0]
