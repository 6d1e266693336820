"""All that the dialog shows for one set of choices. Slow, so it is made on a worker's thread."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bayes_gui.datafiles import Decisions, Reading, Source, Undecided, open_source
from bayes_gui.datafiles.columns import Column, candidates, find_columns
from bayes_gui.datafiles.decisions import DecimalMark
from bayes_gui.datafiles.measure import Measurement
from bayes_gui.datafiles.scan import Scan, scan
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


class Previewer:
    """Remembers its last passes down the file, so that answers and ticks show at once."""

    def __init__(self, file_or_text: Path | str) -> None:
        self._open = lru_cache(maxsize=1)(partial(open_source, file_or_text))
        self._sheet = lru_cache(maxsize=1)(self._split)
        self._scans: dict[Hashable, Scan] = {}

    def preview(self, choices: Choices) -> Preview:
        shown = Preview(choices, self._open(choices.decisions.encoding))
        try:
            self._find_sheet(shown)
            self._measure(shown)
        except InputError as error:
            shown.error = error
            if isinstance(error, Undecided) and error not in shown.doubts:
                shown.doubts.append(error)
        with suppress(InputError):
            if not shown.sheet and isinstance(shown.source, Text):
                # How to part the lines is what is in doubt: show them whole.
                shown.sheet = shown.source.sheet("", Decisions(separator="none"))
            if shown.sheet:
                firsts = [rows[0] for doubt in shown.doubts for rows in doubt.cells.values()]
                rows = [*shown.sheet.sample().values(), *map(shown.sheet.row, firsts)]
                shown.width = max(map(len, rows), default=0)
        return shown

    def _split(self, name: str, decisions: Decisions) -> Sheet:
        return self._open(decisions.encoding).sheet(name, decisions)

    def _find_sheet(self, shown: Preview) -> None:
        """The chosen sheet, or else the first that has something to read."""
        chosen, decisions = shown.choices.sheet, shown.choices.decisions
        splitting = Decisions(decisions.encoding, decisions.separator, decisions.decimal)
        for name in self._open(decisions.encoding).visible_sheets if chosen is None else [chosen]:
            shown.sheet_name = name
            shown.sheet = self._sheet(name, splitting)
            shown.columns = find_columns(shown.sheet, decisions)
            if shown.columns:
                shown.sheet = shown.columns[0].table.sheet  # A lone row has become a column.
                return
        raise no_numbers()

    def _measure(self, shown: Preview) -> None:
        choices, columns = shown.choices, shown.columns
        likely = min(candidates(columns) or columns, key=lambda column: column.counts_rows)
        shown.column = column = column_at(columns, choices.column) or likely
        partners = [each for each in columns if each.table is column.table and each is not column]
        if not column.is_worded:
            shown.minus = column_at(partners, choices.minus)
            shown.exposure = column_at(partners, choices.exposure)
        measured = Measurement(column, shown.minus, shown.exposure, choices.decisions, self._scan)
        shown.states = {scan.column.index: scan.states for scan in measured.scans}
        shown.doubts, shown.words = measured.doubts, measured.words
        shown.reading = measured.reading()
        shown.summary = summarise(shown.reading.values)
        shown.stacks = Stacks.of(shown.reading.values)

    def _scan(self, column: Column, decimal: DecimalMark | None) -> Scan:
        table = column.table
        body = table.sheet, table.start, table.stop, table.width, tuple(table.names)
        key = body, column.index, column.is_worded, decimal
        found = self._scans.pop(key, None) or scan(column, decimal)
        self._scans = dict([*self._scans.items()][-1:]) | {key: found}  # A column and its partner.
        return replace(found, column=column, states=found.states.copy())


def cell_of(column: Column) -> Cell:
    return column.table.start, column.index


def column_at(columns: list[Column], cell: Cell | None) -> Column | None:
    """Of the tables that have this column, the first that reaches down to the row."""
    if cell is None:
        return None
    matches = [column for column in columns if column.index == cell[1]]
    return min(matches, key=lambda column: column.table.stop <= cell[0], default=None)
