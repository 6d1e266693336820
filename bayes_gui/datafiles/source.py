"""Opening a file or pasted text, and finding the column that was asked for."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

from bayes_gui.declaration import each
from bayes_gui.limits import MOST_BYTES
from bayes_gui.text.errors import InputError, unread
from bayes_gui.text.language import _

from .columns import Column, candidates, find_columns
from .decisions import Decisions, Undecided
from .groups import Comparison
from .measure import BESIDE, EXPOSURE, MINUS, VERSUS, Measurement
from .reading import Reading, check_size, excerpt, listing
from .sheet import letters
from .text import Text
from .words import folded, name_and_unit
from .workbook import SIGNATURES, Workbook

Source = Text | Workbook


def open_source(source: Path | str, encoding: str | None = None) -> Source:
    """A file, known by its content rather than its name; or pasted text."""
    if isinstance(source, str):
        return Text.of(source, pasted=True)
    try:
        with source.open("rb") as file:
            data = file.read(MOST_BYTES + 1)  # A pipe has no size to check.
    except OSError as error:
        raise unread(source, error) from error
    check_size(len(data))
    return Workbook(data) if data.startswith(SIGNATURES) else Text.decoded(data, encoding)


def read_observations(
    path: str | PathLike[str],
    *,
    column: Collection[str] = (),
    sheet: str | None = None,
    minus: str | None = None,
    exposure_column: str | None = None,
    by: str | None = None,
    group: Collection[str] = (),
    versus: str | None = None,
    pair_by: str | None = None,
    **answers: Any,
) -> Reading:
    """Columns of a file. `answers` are the fields of `Decisions`. Asks rather than guess.

    With `by`, `versus` names a group. So does `minus` with a `group`, if no column has its name.
    """
    decisions = Decisions(**answers)
    source = open_source(Path(path), decisions.encoding)
    names = [name for name in each(str, column or "") if name]
    groups = each(str, group) if group else ()
    wanted = [name for name in (*names, exposure_column, by, pair_by) if name]
    wanted += [name for name in (minus, versus) if name and not by]
    sheets = {
        name: find_columns(source.sheet(name, decisions), decisions, wanted)
        for name in _sheet_names(source, sheet)
    }
    columns = _only_sheet(sheets, names)
    if groups and not by:
        raise InputError(_("Say which column names the groups."), "by")
    roles = {MINUS: minus, EXPOSURE: exposure_column, VERSUS: versus}
    paired = bool(groups and minus and not _named(columns, minus))
    if paired and versus:
        raise InputError(_("Groups are either paired or independent, not both."), VERSUS)
    if pair_by and not paired:
        raise InputError(_("This applies only to one group minus another."), "pair_by")
    second = roles.pop(MINUS if paired else VERSUS) if by else None
    partners = {role: _pick(columns, name, role) for role, name in roles.items() if name}
    if len(partners) > 1:
        message = _("There can be one second column: paired, independent, or of exposures.")
        raise InputError(message, [*partners][-1])
    if len(names) > 1 and (partners or by):
        message = _("Columns side by side cannot also be grouped, subtracted or given exposures.")
        raise InputError(message, "column")
    labels = _pick(columns, by, "by") if by else None
    key = _pick(columns, pair_by, "pair_by") if pair_by else None
    others = [c for c in columns if c not in (*partners.values(), labels, key)]
    chosen = [_pick(columns, n, "column") for n in names] or _only_candidate(others, decisions)
    role = BESIDE if len(names) > 1 else next(iter(partners), "")
    measurement = Measurement([*chosen, *partners.values()], role, columns, labels, decisions)
    reading = measurement.reading(Comparison(groups, second or "", paired, key))
    for name in wanted:
        if len(alike := _named(columns, name)) > 1:
            remark = _("Several columns have that name, and the first was read: {columns}.")
            reading.remarks.append(remark.format(columns=listing([c.label for c in alike], 4)))
    return reading


def no_numbers() -> InputError:
    return InputError(_("No column of numbers was found."))


def _sheet_names(source: Source, wanted: str | None) -> list[str]:
    names = list(source.sheet_names)
    if wanted is None:
        return list(source.visible_sheets)
    if isinstance(source, Text):
        raise InputError(_("The file is text, so it has no sheets."), "sheet")
    numbered = [name for number, name in enumerate(names, start=1) if str(number) == wanted]
    matches = [name for name in names if folded(name) == folded(wanted)] or numbered
    if not matches:
        problem = _("There is no sheet “{name}”. The sheets are {sheets}.")
        raise Undecided(problem.format(name=excerpt(wanted), sheets=listing(names)), "sheet")
    return matches


def _only_sheet(sheets: dict[str, list[Column]], wanted: list[str]) -> list[Column]:
    names = [name for name, columns in sheets.items() if columns]
    names = [name for name in names if all(_named(sheets[name], key) for key in wanted)] or names
    _require_one(names, _("Several sheets could hold the data: {0}."), "sheet")
    return sheets[names[0]]


def _named(columns: list[Column], name: str) -> list[Column]:
    """Those with this very heading, or one like it, or this name before a unit."""
    key = folded(name)
    exact = [column for column in columns if column.heading == name.strip()]
    alike = [column for column in columns if folded(column.heading) == key]
    return exact or alike or [c for c in columns if folded(name_and_unit(c.heading)[0]) == key]


def _pick(columns: list[Column], name: str, field: str) -> Column:
    """By its name, its letter, or its number from 1."""
    main = [column for column in columns if not column.table.is_preamble]
    if matches := _named(main, name) or _named(columns, name):
        return matches[0]
    placed = [c for c in main if folded(name) in (letters(c.index).lower(), str(c.index + 1))]
    matches = candidates(placed) or placed
    if not matches:
        message = _("There is no column “{name}”. The columns are {columns}.")
        labels = [column.label for column in main]
        raise InputError(message.format(name=excerpt(name), columns=listing(labels)), field)
    starts = [str(column.table.start + 1) for column in matches]
    _require_one(starts, _("Several tables have that column, from rows {0}."), "rows")
    return matches[0]


def _only_candidate(columns: list[Column], decisions: Decisions) -> list[Column]:
    choices = candidates(columns, prefer_words=bool(decisions.success))
    labels = [column.label for column in choices]
    _require_one(labels, _("Several columns could hold the data: {0}."), "column")
    return choices


def _require_one(choices: list[str], problem: str, field: str) -> None:
    if not choices:
        raise no_numbers()
    if len(choices) > 1:
        raise Undecided(problem.format(listing(choices)), field)
