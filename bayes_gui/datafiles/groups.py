"""The groups of a long table, whose rows are labelled in one column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayes_gui.experiment.settings import MOST_CASES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from . import words
from .columns import Column
from .labels import Labels
from .reading import Reason, excerpt, listing
from .scan import VALUE, Scan
from .sheet import RowNumbers, Values, cell_at

_END_ROWS = 200
_MOST_LIKELY_GROUPS, _MOST_SPELLINGS = 12, 60


@dataclass(frozen=True)
class Comparison:
    """With no `groups` named, all are read. A `second` is subtracted from the first."""

    groups: Sequence[str] = ()
    second: str = ""
    paired: bool = False
    pair_by: Column | None = None


class Groups:
    """How a column's labels divide the rows that have values."""

    def __init__(self, column: Column, scan: Scan) -> None:
        self.column, self._labels = column, Labels()
        places, rows = _places(column, self._labels), scan.where(VALUE)
        entries = scan.where(VALUE, Reason.UNCHOSEN, Reason.UNTICKED)
        self._is_carried = not self._labels.has_missing and _carry_down(places, entries)
        self._count, self.labelled = len(rows), rows[~np.isnan(places[rows])]
        self._places = places[self.labelled]
        self.names = [*map(self._labels.spelt, np.unique(self._places))]

    def chosen(self, comparison: Comparison) -> dict[str, RowNumbers]:
        """The rows of each group that is wanted, in order."""
        if len(self.names) == len(self.labelled) < self._count:
            message = _("Many rows have no label in {column}. Give every row its group's name.")
            raise InputError(message.format(column=self.column.label), "by")
        names = [self._find(name, "group") for name in comparison.groups] or self.names
        if comparison.second:
            field = "minus" if comparison.paired else "versus"
            second = self._find(comparison.second, field)
            names = [*dict.fromkeys(name for name in names if name != second), second]
            if len(names) != 2:
                message = _("A difference needs one other group. The groups are {groups}.")
                raise InputError(message.format(groups=listing(self.names)), "group")
        if len(names) > MOST_CASES:
            message = _(
                "{count:,} groups are too many: {most} fit side by side. Choose from {groups}."
            )
            figures = {"count": len(names), "most": MOST_CASES, "groups": listing(self.names)}
            raise InputError(message.format(**figures), "group")
        return {name: self.labelled[self._places == self._labels.place(name)] for name in names}

    def remarks(self, chosen: dict[str, RowNumbers]) -> list[str]:
        """Signs of a slip in a label."""
        if len(self.labelled) == len(self.names):
            return [
                _("Each group has one row. Type a count out of a total as a proportion's count.")
            ]
        remark = _("Each label in {column} was carried down to the blank cells under it.")
        remarks = [remark.format(column=self.column.label)] if self._is_carried else []
        for name, rows in chosen.items():
            if len(spellings := self._labels.spellings(self._labels.place(name))) > 1:
                remark = _("Taken for one group: {labels}.")
                remarks.append(remark.format(labels=listing(spellings)))
            if len(rows) == 1:
                remark = _("The group “{name}” has only one value, in row {row}.")
                remarks.append(remark.format(name=excerpt(name), row=rows[0] + 1))
        return remarks

    def _find(self, wanted: str, field: str) -> str:
        for name in self.names:
            if Labels.key(name) == Labels.key(wanted):
                return name
        message = _("No value is in the group “{name}”. The groups are {groups}.")
        raise InputError(message.format(name=excerpt(wanted), groups=listing(self.names)), field)


def pair_up(
    first: RowNumbers, second: RowNumbers, others: Sequence[Column], chosen: Column | None
) -> tuple[Column, RowNumbers, RowNumbers]:
    """The column that says whose each row is, and the rows of each pair.

    The order of the rows is no evidence. Nor is a column that matches only a few, unless chosen.
    """
    pairings: dict[bytes, tuple[Column, RowNumbers, RowNumbers]] = {}
    keys = [chosen] if chosen else others
    for key in keys:
        places = _places(key, Labels())
        ones, twos = (rows[~np.isnan(places[rows])] for rows in (first, second))
        if any(len(np.unique(places[rows])) < len(rows) for rows in (ones, twos)):
            continue
        _shared, i, j = np.intersect1d(places[ones], places[twos], return_indices=True)
        if len(i) > (0 if chosen else max(len(first), len(second)) / 2):
            order = np.argsort(i)
            pairs = ones[i[order]], twos[j[order]]
            pairings.setdefault(np.concatenate(pairs).tobytes(), (key, *pairs))
    if len(pairings) == 1:
        return next(iter(pairings.values()))
    if pairings:
        message = _("The rows pair up differently by {columns}. Choose one to pair by.")
        keys = [pairing[0] for pairing in pairings.values()]
    elif chosen:
        message = _(
            "The rows cannot be paired: {columns} must name each subject once in each group."
        )
    else:
        message = _("The rows cannot be paired: no column names each subject once in each group.")
    raise InputError(message.format(columns=listing([key.label for key in keys])), "pair_by")


def likely_group_column(others: Sequence[Column], rows: RowNumbers) -> Column | None:
    """One in which a few labels recur. A table may be sorted by it, so both ends are looked at."""
    ends = np.union1d(rows[:_END_ROWS], rows[-_END_ROWS:]).tolist()
    sample = [others[0].table.sheet.row(row) for row in ends] if others else []
    merits = {}
    for column in others:
        labels, cells = Labels(), [cell_at(row, column.index) for row in sample]
        if len({*cells}) > _MOST_SPELLINGS:  # So that a table of many measurements is quick.
            continue
        places = labels.values(cells)
        if column.index < max(column.table.measured, default=0):  # To the right stand notes.
            _carry_down(places, np.arange(len(places)))
        labelled = places[~np.isnan(places)].tolist()
        count, is_named_so = len({*labelled}), words.is_group_heading(column.heading)
        recur = len(labelled) >= 2 * count and len(labelled) * 2 > len(sample)
        are_words = any(words.is_name(labels.spelt(place)) for place in {*labelled})
        signs = is_named_so + recur + are_words  # A wide table's Treatment has only the first.
        if signs > 1 and 1 < count <= min(_MOST_LIKELY_GROUPS, len(sample) - 1):
            merits[column] = is_named_so, -count
    return max(merits, key=merits.__getitem__, default=None)


def _carry_down(places: Values, rows: RowNumbers) -> bool:
    """Fills in the rows' labels, if they are written only on the first row of each run.

    Otherwise a blank is a label that was forgotten. Labels that recur must show the layout in
    every run; those that do not, in half.
    """
    labelled = np.flatnonzero(~np.isnan(places))
    if not (labelled.size and np.isnan(places[rows]).any() and labelled[0] <= rows[0]):
        return False
    nearest = labelled[np.searchsorted(labelled, rows, side="right") - 1]
    labels = places[np.unique(nearest)]
    share = 0.5 if len(np.unique(labels)) == len(labels) else 1
    if len(np.unique(nearest[nearest < rows])) < share * len(labels) or not np.diff(labels).all():
        return False
    places[rows] = places[nearest]
    return True


def _places(column: Column, labels: Labels) -> Values:
    """For each row of the sheet, its label's place among the labels, or NaN."""
    places = np.full(column.table.sheet.height, np.nan)
    for rows, columns in column.table.blocks():
        places[rows] = labels.values(columns[column.index])
    return places
