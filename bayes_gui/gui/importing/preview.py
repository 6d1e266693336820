"""All that the dialog shows for one set of choices. Slow, so it is made on a worker's thread."""

import re
from collections.abc import Hashable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bayes_gui.datafiles import Decisions, Reading, Source, Undecided, open_source
from bayes_gui.datafiles.columns import Column, candidates, find_columns
from bayes_gui.datafiles.decisions import DecimalMark
from bayes_gui.datafiles.groups import Comparison
from bayes_gui.datafiles.measure import BESIDE, INDEPENDENT, MINUS, VERSUS, Measurement
from bayes_gui.datafiles.scan import Scan
from bayes_gui.datafiles.sheet import Cell, Sheet
from bayes_gui.datafiles.source import no_numbers
from bayes_gui.datafiles.text import Text
from bayes_gui.datafiles.words import is_group_heading
from bayes_gui.experiment.settings import MOST_CASES
from bayes_gui.gui.importing.dot_plot import Stacks
from bayes_gui.models.base.data import Summary, summarise
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_

_ID = re.compile(r"(?i)(^|[ _.])id$")


class Design(Enum):
    """What to make of a table's groups."""

    EACH = N_("Side by side")
    ONE = N_("One group")
    INDEPENDENT = N_("Independent difference")
    PAIRED = N_("Paired differences")
    POOLED = N_("Pool them")


DIFFERENCES = (Design.INDEPENDENT, Design.PAIRED)
WIDE_ROLES = {Design.EACH: BESIDE, Design.ONE: "", Design.INDEPENDENT: VERSUS, Design.PAIRED: MINUS}
"""What each design makes of further columns, where a column is a group."""


@dataclass(frozen=True)
class Choices:
    """A column is known by any of its cells. With no sheet or column, the likeliest is taken."""

    sheet: str | None = None
    column: Cell | None = None
    partners: tuple[Cell, ...] = ()
    role: str = ""
    by: Cell | None = None
    design: Design | None = None
    group: str = ""
    second: str = ""
    pair_by: Cell | None = None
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
    partners: list[Column] = field(default_factory=list)
    role: str = ""
    alike: list[Column] = field(default_factory=list)
    """The columns that may each be a group, the chosen ones among them."""
    group_column: Column | None = None
    """The chosen one, or else a likely one."""
    by: Column | None = None
    """The group column, if it is used."""
    groups: list[str] = field(default_factory=list)
    comparison: Comparison = field(default_factory=Comparison)
    states: dict[int, NDArray[np.uint8]] = field(default_factory=dict)
    doubts: list[Undecided] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    reading: Reading | None = None
    parts: list[slice] = field(default_factory=list)
    """Where each group is among the reading's values."""
    summaries: list[Summary] = field(default_factory=list)
    stacks: list[Stacks] = field(default_factory=list)
    error: Exception | None = None

    @property
    def design(self) -> Design | None:
        """What is made of the group column, if it is used."""
        return self.choices.design if self.by else None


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
        shown.column = column = column_at(columns, choices.column) or _likeliest(columns)
        siblings = column.siblings(columns)
        if choices.role in INDEPENDENT or not column.is_worded:
            shown.partners = [c for cell in choices.partners if (c := column_at(siblings, cell))]
        shown.role = choices.role if shown.partners else ""
        chosen = [column, *shown.partners]
        shown.alike = [c for c in columns if c in chosen or _is_alike(c, column)]
        if choices.design not in (None, Design.POOLED):
            shown.by = column_at(siblings, choices.by)
        measured = Measurement(chosen, shown.role, columns, shown.by, choices.decisions, self._scan)
        shown.states = {scan.column.index: scan.states for scan in measured.scans}
        shown.doubts, shown.words = measured.doubts, measured.words
        shown.group_column = measured.group_column
        shown.alike = [c for c in shown.alike if c is not shown.group_column]
        if measured.groups:
            shown.groups = measured.groups.names
            shown.comparison = _comparison(choices, shown.groups, siblings)
        shown.reading = reading = measured.reading(shown.comparison)
        ends = accumulate([size for _name, size in reading.groups] or [len(reading.values)])
        shown.parts = [slice(*pair) for pair in pairwise([0, *ends])]
        groups = [reading.values[part] for part in shown.parts]
        shown.summaries = [*map(summarise, groups)]
        shown.stacks = [Stacks.of(group, among=reading.values) for group in groups]

    def _scan(self, column: Column, decimal: DecimalMark | None) -> Scan:
        table = column.table
        body = table.sheet, table.start, table.stop, table.width, tuple(table.names)
        key = body, column.index, column.is_worded, decimal
        found = self._scans.pop(key, None) or Scan(column, decimal)
        self._scans = dict([*self._scans.items()][1 - MOST_CASES :]) | {key: found}
        fresh = copy(found)
        fresh.column, fresh.states = column, found.states.copy()
        return fresh


def _likeliest(columns: list[Column]) -> Column:
    """A column that numbers the rows or names their groups is the last resort."""
    offered = [*candidates(columns), *candidates(columns, prefer_words=True)] or columns
    return min(offered, key=lambda column: _names_rows(column) or is_group_heading(column.heading))


def _names_rows(column: Column) -> bool:
    return column.counts_rows or column.holds_row_names or bool(_ID.search(column.heading))


def _is_alike(other: Column, column: Column) -> bool:
    """Whether it could hold the same measurement, of another group."""
    is_same_kind = other.is_worded if column.is_worded else other.is_numeric
    is_comparable = other.table is column.table and other.unit == column.unit
    return is_comparable and is_same_kind and not _names_rows(other)


def _comparison(choices: Choices, names: list[str], siblings: list[Column]) -> Comparison:
    """Until others are chosen, the groups are the first two."""
    if choices.design is Design.EACH or not names:
        return Comparison()
    group = choices.group if choices.group in names else names[0]
    if choices.design is Design.ONE:
        return Comparison([group])
    others = [name for name in names if name != group] or names
    second = choices.second if choices.second in others else others[0]
    paired = choices.design is Design.PAIRED
    return Comparison([group], second, paired, column_at(siblings, choices.pair_by))


def cell_of(column: Column) -> Cell:
    return column.table.start, column.index


def column_at(columns: list[Column], cell: Cell | None) -> Column | None:
    """Of the tables that have this column, the first that reaches down to the row."""
    if cell is None:
        return None
    matches = [column for column in columns if column.index == cell[1]]
    return min(matches, key=lambda column: column.table.stop <= cell[0], default=None)
