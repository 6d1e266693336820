"""All that the dialog shows for one set of choices. Slow, so it is made on a worker's thread."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bayes_gui.datafiles import Decisions, Reading, Source, Undecided
from bayes_gui.datafiles.columns import Column, candidates, find_columns
from bayes_gui.datafiles.measure import Measurement
from bayes_gui.datafiles.sheet import Sheet
from bayes_gui.datafiles.source import no_numbers
from bayes_gui.datafiles.text import Text
from bayes_gui.gui.importing.dot_plot import Stacks
from bayes_gui.models.data import Summary, summarise
from bayes_gui.text.errors import InputError

Cell = tuple[int, int]
"""A row and a column, from 0."""


@dataclass(frozen=True)
class Choices:
    """A column is known by any of its cells. With no sheet or column, the likeliest is taken."""

    sheet: str | None = None
    column: Cell | None = None
    minus: Cell | None = None
    exposure: Cell | None = None
    decisions: Decisions = field(default_factory=Decisions)


@dataclass
class Preview:
    """It holds as much as could be read: a sheet is shown even when it gives no values."""

    choices: Choices
    source: Source | None = None
    sheet_name: str = ""
    sheet: Sheet | None = None
    width: int = 0
    columns: list[Column] = field(default_factory=list)
    column: Column | None = None
    minus: Column | None = None
    exposure: Column | None = None
    states: dict[int, NDArray[np.uint8]] = field(default_factory=dict)
    doubts: list[Undecided] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    reading: Reading | None = None
    summary: Summary | None = None
    stacks: Stacks | None = None
    error: Exception | None = None


def preview(source: Source, choices: Choices) -> Preview:
    shown = Preview(choices, source)
    try:
        _find_sheet(shown, source)
        _measure(shown)
    except InputError as error:
        shown.error = error
        if isinstance(error, Undecided) and error not in shown.doubts:
            shown.doubts.append(error)
    if not shown.sheet and isinstance(source, Text):
        with suppress(InputError):  # How to part the lines is what is in doubt: show them whole.
            shown.sheet = source.sheet("", Decisions(separator="none"))
    if shown.sheet:
        with suppress(InputError):
            firsts = [rows[0] for doubt in shown.doubts for rows in doubt.cells.values()]
            rows = [*shown.sheet.sample().values(), *map(shown.sheet.row, firsts)]
            shown.width = max(map(len, rows), default=0)
    return shown


def cell_of(column: Column) -> Cell:
    return column.table.start, column.index


def _find_sheet(shown: Preview, source: Source) -> None:
    """The chosen sheet, or else the first that has something to read."""
    choices = shown.choices
    for name in source.visible_sheets if choices.sheet is None else [choices.sheet]:
        shown.sheet_name = name
        shown.sheet = source.sheet(name, choices.decisions)
        shown.columns = find_columns(shown.sheet, choices.decisions)
        if shown.columns:
            shown.sheet = shown.columns[0].table.sheet  # A lone row has become a column.
            return
    raise no_numbers()


def _measure(shown: Preview) -> None:
    choices, columns = shown.choices, shown.columns
    likely = min(candidates(columns) or columns, key=lambda column: column.counts_rows)
    shown.column = column = column_at(columns, choices.column) or likely
    partners = [each for each in columns if each.table is column.table and each is not column]
    if not column.is_worded:
        shown.minus = column_at(partners, choices.minus)
        shown.exposure = column_at(partners, choices.exposure)
    measurement = Measurement(column, shown.minus, shown.exposure, choices.decisions)
    shown.states = {scan.column.index: scan.states for scan in measurement.scans}
    shown.doubts, shown.words = measurement.doubts, measurement.words
    shown.reading = measurement.reading()
    shown.summary = summarise(shown.reading.values)
    shown.stacks = Stacks.of(shown.reading.values)


def column_at(columns: list[Column], cell: Cell | None) -> Column | None:
    """Of the tables that have this column, the first that reaches down to the row."""
    if cell is None:
        return None
    matches = [column for column in columns if column.index == cell[1]]
    return min(matches, key=lambda column: column.table.stop <= cell[0], default=None)
