"""From a column, or several, to a reading; or to the questions that stand in the way."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayes_gui.experiment.settings import MOST_CASES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.outcomes import read_outcomes

from .columns import Column
from .decisions import DecimalMark, Decisions, Undecided
from .doubts import settle
from .groups import Comparison, Groups, likely_group_column, pair_up
from .labels import Vocabulary
from .reading import MOST_QUOTED, Reading, Reason, excerpt
from .scan import CODES, OUTSIDE, VALUE, Scan, scan
from .sheet import RowNumbers

MINUS, EXPOSURE, VERSUS = ROLES = "minus", "exposure_column", "versus"
BESIDE = "column"
INDEPENDENT = VERSUS, BESIDE  # Each column is a group. In other roles they are matched by row.


class _Part(NamedTuple):
    name: str
    scan: Scan
    rows: RowNumbers


class Measurement:
    """The cells of the chosen columns, with the labels that group them.

    `role` says what those after the first are for. `doubts` has all that the cells raise, whether
    or not the decisions answer them.
    """

    def __init__(
        self,
        chosen: Sequence[Column],
        role: str,
        columns: Sequence[Column],
        by: Column | None,
        decisions: Decisions,
        scan: Callable[[Column, DecimalMark | None], Scan] = scan,
    ) -> None:
        _check(chosen, role, by)
        self._chosen, self._role, self._decisions = chosen, role, decisions
        self._others = [c for c in chosen[0].siblings(columns) if c not in (*chosen, by)]
        self.scans = [scan(each, decisions.decimal) for each in chosen]
        self.doubts: list[Undecided] = []
        first, last = self.scans[0], self.scans[-1]
        for each in self.scans:
            ticked_in = (each if role in INDEPENDENT else first).column.index
            unticked = [row for row, index in decisions.unticked if index == ticked_in]
            self.doubts += settle(each, decisions, unticked)
            if role in INDEPENDENT:  # One group may simply be the smaller.
                below = each.states[each.where(VALUE).max(initial=0) :]
                below[below == CODES[Reason.BLANK]] = OUTSIDE
        if role in (MINUS, EXPOSURE):
            self._keep_only(np.flatnonzero((first.states == VALUE) & (last.states == VALUE)))
        self.groups = Groups(by, first) if by else None
        self.group_column = by or likely_group_column(self._others, first.where(VALUE))
        # Before any group is chosen, so that all have the same two words.
        self.words = [word for each in self.scans for word in self._words_of(each).values()]

    def reading(self, comparison: Comparison) -> Reading:
        """Raises the first doubt that has no answer."""
        for doubt in self.doubts:
            if not self._decisions.answer(doubt):
                raise doubt
        parts = [_Part(_name_among(s.column, self._chosen), s, s.where(VALUE)) for s in self.scans]
        if empty := [part.scan.column.label for part in parts if not part.rows.size]:
            message = _("There are no numbers in {column}.").format(column=empty[0])
            paired = _("No row has a number in both columns.")
            raise InputError(paired if self._role in (MINUS, EXPOSURE) else message, "column")
        reading = self._headed(parts)
        if self.groups:
            parts = self._grouped(reading, self.groups, comparison)
        elif self._role not in INDEPENDENT:
            parts = parts[:1]
        if comparison.paired:
            self._fill_pairs(reading, parts, comparison.pair_by)
        else:
            self._fill(reading, parts)
            reading.is_difference = self._role == VERSUS or bool(comparison.second)
        self._account(reading)
        return reading

    def _headed(self, parts: list[_Part]) -> Reading:
        """A reading with its name and unit, and as yet no values."""
        column, units = self.scans[0].column, [*dict.fromkeys(map(_unit, self.scans))]
        reading = Reading(column.name, units[0], [*column.table.remarks])
        if self._role in (MINUS, *INDEPENDENT):
            reading.name = " − ".join(part.name for part in parts) if self._role == MINUS else ""
            reading.unit = units[0] if len(units) == 1 else ""
            if len(stated := [excerpt(unit) for unit in units if unit]) > 1:
                remark = _("The columns have different units: {first} and {second}.")
                reading.remarks.append(remark.format(first=stated[0], second=stated[1]))
        if self.group_column and not self.groups:
            reading.extras["pooled"] = self.group_column.heading or self.group_column.label
        return reading

    def _fill(self, reading: Reading, parts: list[_Part]) -> None:
        rows, partner = np.concatenate([part.rows for part in parts]), self.scans[-1]
        reading.rows, reading.values = rows + 1, self._values(reading, parts)
        reading.groups = [(part.name, len(part.rows)) for part in parts if len(parts) > 1]
        if self._role == MINUS:
            self._subtract(reading, partner.values[rows])
        elif self._role == EXPOSURE:
            reading.extras["exposures"] = partner.values[rows]
            problem = _("The exposure in cell {cell} must be above 0.")
            _refuse(problem, partner, rows[partner.values[rows] <= 0])

    def _subtract(self, reading: Reading, partners: NDArray[np.float64]) -> None:
        with np.errstate(over="ignore"):
            reading.values, reading.extras["paired"] = reading.values - partners, True
        problem = _("The difference at cell {cell} is too large to compute.")
        _refuse(problem, self.scans[0], reading.rows[np.isinf(reading.values)] - 1)

    def _grouped(self, reading: Reading, groups: Groups, comparison: Comparison) -> list[_Part]:
        chosen = groups.chosen(comparison)
        self._keep_only(groups.labelled, Reason.UNLABELLED)
        self._keep_only(rows := np.concatenate([*chosen.values()]), Reason.OTHER_GROUP)
        reading.remarks += groups.remarks(chosen)
        is_binary = np.isin(self.scans[0].values, (0, 1))
        is_by_chance = is_binary[rows].all() and not is_binary[groups.labelled].all()
        if is_by_chance and not (self.words or self._role or comparison.paired):
            reading.extras["model"] = "mean"
            remark = _(
                "These values are all 0 or 1, but other groups hold other numbers, so they "
                "are not a proportion. If they are counts, choose the model rate."
            )
            reading.remarks.append(remark)
        if len(chosen) == 1:
            name = reading.name or _("Values")
            reading.name = _("{name} in group {0}").format(*chosen, name=name)
        return [_Part(name, self.scans[0], rows) for name, rows in chosen.items()]

    def _fill_pairs(self, reading: Reading, parts: list[_Part], pair_by: Column | None) -> None:
        first, second = parts
        if self.words or self._role:
            raise InputError(_("Paired groups need one column of numbers."), MINUS)
        keys = [pair_by] if pair_by else self._others
        key, rows, partners = pair_up(first.rows, second.rows, keys, is_chosen=bool(pair_by))
        self._keep_only(np.concatenate([rows, partners]))
        reading.name = f"{reading.name}, {first.name} − {second.name}".removeprefix(", ")
        reading.remarks.append(_("The rows were paired by {column}.").format(column=key.label))
        self._fill(reading, [first._replace(rows=rows)])
        self._subtract(reading, second.scan.values[partners])

    def _values(self, reading: Reading, parts: list[_Part]) -> NDArray[np.float64]:
        """Of one part after another, with 1 and 0 for outcomes."""
        values = [part.scan.values[part.rows] for part in parts]
        if self.words:
            outcomes = read_outcomes(self.words, self._decisions.success)
            reading.extras |= {"success": outcomes.success, "failure": outcomes.failure}
            wins = dict(zip(self.words, outcomes.values, strict=True))
            for index, part in enumerate(parts):
                codes = [code for code, word in self._words_of(part.scan).items() if wins[word]]
                values[index] = np.isin(values[index], codes).astype(np.float64)
        return np.concatenate(values)

    def _words_of(self, scan: Scan) -> dict[float, str]:
        """The outcomes by their codes. Numbers are outcomes if one is named the success."""
        is_coded = self._decisions.success and self._role in ("", *INDEPENDENT)
        if not (scan.column.is_worded or is_coded):
            return {}
        codes = np.unique(scan.values[scan.where(VALUE)]).tolist()
        return {code: scan.notation.spelt(code) for code in codes}

    def _keep_only(self, rows: RowNumbers, reason: Reason = Reason.UNPAIRED) -> None:
        for each in self.scans:
            each.states[each.states == VALUE] = CODES[reason]
            each.states[rows] = VALUE

    def _account(self, reading: Reading) -> None:
        """A row counts once for each reason, unless its cells are of independent groups."""
        for reason in Reason:
            found = [each.where(reason) for each in self.scans]
            if self._role in (MINUS, EXPOSURE):
                found[1] = np.setdiff1d(found[1], found[0], assume_unique=True)
            if count := sum(map(len, found)):
                cells = sorted(
                    (row, _quote(each, row))
                    for each, rows in zip(self.scans, found, strict=True)
                    for row in rows[:MOST_QUOTED].tolist()
                )
                reading.skipped[reason] = count
                reading.quoted[reason] = [quote for _row, quote in cells]


def _check(chosen: Sequence[Column], role: str, by: Column | None) -> None:
    for used, field in ((chosen, role), ([*chosen, by] if by else [], "by")):
        if len({*used}) < len(used) or len({column.table for column in used}) > 1:
            raise InputError(_("This needs different columns of one table."), field)
    worded = [column.is_worded for column in chosen]
    if role and any(worded) and not (role in INDEPENDENT and all(worded)):
        raise InputError(_("This needs columns of numbers."), role)
    if len(chosen) > MOST_CASES:
        message = _("At most {most} columns fit side by side.")
        raise InputError(message.format(most=MOST_CASES), role)


def _name_among(column: Column, chosen: Sequence[Column]) -> str:
    """Columns that share a name are told apart by their letters."""
    is_unique = [each.name for each in chosen].count(column.name) == 1
    return column.name if column.name and is_unique else column.label


def _unit(scan: Scan) -> str:
    """A workbook stores a cell shown as 12.5% as 0.125, which is not in percent."""
    column = scan.column
    if isinstance(scan.notation, Vocabulary) or column.index in column.table.sheet.percent_columns:
        return ""
    return column.unit or scan.notation.symbol


def _quote(scan: Scan, row: int) -> str:
    text = excerpt(scan.text(row))
    return f"{scan.address(row)} “{text}”" if text else scan.address(row)


def _refuse(problem: str, scan: Scan, rows: RowNumbers) -> None:
    if rows.size:
        raise InputError(problem.format(cell=scan.address(int(rows[0]))))
