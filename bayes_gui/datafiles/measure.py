"""From a column, or several, to a reading; or to the questions that stand in the way."""

import re
from collections.abc import Callable, Sequence

import numpy as np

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
from .scan import CODES, OUTSIDE, VALUE, Scan
from .sheet import RowNumbers, Values

MINUS, EXPOSURE, VERSUS = ROLES = "minus", "exposure_column", "versus"
BESIDE = "column"
INDEPENDENT = VERSUS, BESIDE  # Each column is a group.
_MATCHED = MINUS, EXPOSURE  # The second column's cells belong to the first's, row by row.
_PERIOD = re.compile(r"(?i)((?:\w+[- _])?(?:year|month|week|day|hour|minute|second))s?")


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
        scan: Callable[[Column, DecimalMark | None], Scan] = Scan,
    ) -> None:
        _check(chosen, role, by)
        self._role, self._decisions = role, decisions
        self._others = [c for c in chosen[0].siblings(columns) if c not in (*chosen, by)]
        self.scans = [scan(each, decisions.decimal) for each in chosen]
        self.doubts: list[Undecided] = []
        first, last = self.scans[0], self.scans[-1]
        for each in self.scans:
            ticked_in = (first if role in _MATCHED else each).column.index
            unticked = [row for row, index in decisions.unticked if index == ticked_in]
            self.doubts += settle(each, decisions, unticked)
            if role in INDEPENDENT:  # One group may simply be the smaller.
                below = each.states[each.where(VALUE).max(initial=0) :]
                below[below == CODES[Reason.BLANK]] = OUTSIDE
        if role in _MATCHED:
            self._keep_only(np.flatnonzero((first.states == VALUE) & (last.states == VALUE)))
        self.groups = Groups(by, first) if by else None
        self.group_column = by or likely_group_column(self._others, first.where(VALUE))
        # Numbers too are outcomes if one is named the success. All groups have the same two words.
        is_coded = chosen[0].is_worded or (decisions.success and role not in _MATCHED)
        self._outcomes = [each.spellings() for each in self.scans if is_coded]
        self.words = [word for spellings in self._outcomes for word in spellings.values()]

    def reading(self, comparison: Comparison) -> Reading:
        """Raises the first doubt that has no answer."""
        for doubt in self.doubts:
            if not self._decisions.answer(doubt):
                raise doubt
        parts = self._parts()
        reading, first, last = self._headed([*parts]), self.scans[0], self.scans[-1]
        if self._role in _MATCHED:
            parts.popitem()
        if self.groups:
            parts = self._grouped(reading, self.groups, comparison)
        rows = partners = np.concatenate([*parts.values()])
        if comparison.paired:
            rows, partners = self._paired(reading, parts, comparison.pair_by)
        elif len(parts) > 1:
            reading.groups = [(name, len(each)) for name, each in parts.items()]
            reading.is_difference = self._role == VERSUS or bool(comparison.second)
        taken = [*parts.values()] if self._role in INDEPENDENT else [rows]
        reading.rows, reading.values = rows + 1, self._values(reading, taken)
        if comparison.paired or self._role == MINUS:
            with np.errstate(over="ignore"):
                reading.values -= last.values[partners]
            reading.extras["paired"] = True
            problem = _("The difference at cell {cell} is too large to compute.")
            _refuse(problem, first, rows[np.isinf(reading.values)])
        elif self._role == EXPOSURE:
            reading.extras["exposures"] = last.values[rows]
            problem = _("The exposure in cell {cell} must be above 0.")
            _refuse(problem, last, rows[last.values[rows] <= 0])
        self._account(reading)
        return reading

    def _parts(self) -> dict[str, RowNumbers]:
        """Each column's rows by its name, or by its letter too if it shares that name."""
        names, parts = [each.column.name for each in self.scans], {}
        for each, name in zip(self.scans, names, strict=True):
            if not (rows := each.where(VALUE)).size:
                message = _("There are no numbers in {column}.").format(column=each.column.label)
                paired = _("No row has a number in both columns.")
                raise InputError(paired if self._role in _MATCHED else message, "column")
            parts[name if name and names.count(name) == 1 else each.column.label] = rows
        return parts

    def _headed(self, names: list[str]) -> Reading:
        """A reading with its name and unit, and as yet no values."""
        column, units = self.scans[0].column, [*dict.fromkeys(map(_unit, self.scans))]
        reading = Reading(column.name, units[0], [*column.table.remarks])
        if self._role in (MINUS, *INDEPENDENT):
            reading.name = " − ".join(names) if self._role == MINUS else ""
            reading.unit = units[0] if len(units) == 1 else ""
            if len(stated := [excerpt(unit) for unit in units if unit]) > 1:
                remark = _("The columns have different units: {first} and {second}.")
                reading.remarks.append(remark.format(first=stated[0], second=stated[1]))
        if self._role == EXPOSURE:
            reading.unit = f"{units[0]} {_per(self.scans[-1])}".strip()
        if self.group_column and not self.groups:
            reading.extras["pooled"] = self.group_column.heading or self.group_column.label
        return reading

    def _grouped(
        self, reading: Reading, groups: Groups, comparison: Comparison
    ) -> dict[str, RowNumbers]:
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
        return chosen

    def _paired(
        self, reading: Reading, parts: dict[str, RowNumbers], pair_by: Column | None
    ) -> tuple[RowNumbers, RowNumbers]:
        if self.words or self._role:
            raise InputError(_("Paired groups need one column of numbers."), MINUS)
        first, second = parts.values()
        key, rows, partners = pair_up(first, second, self._others, pair_by)
        self._keep_only(np.concatenate([rows, partners]))
        reading.name = f"{reading.name}, {' − '.join(parts)}".removeprefix(", ")
        reading.remarks.append(_("The rows were paired by {column}.").format(column=key.label))
        return rows, partners

    def _values(self, reading: Reading, taken: list[RowNumbers]) -> Values:
        """Of these rows of one column after another, with 1 and 0 for outcomes."""
        values = [each.values[rows] for each, rows in zip(self.scans, taken, strict=False)]
        if self.words:
            outcomes = read_outcomes(self.words, self._decisions.success)
            reading.extras |= {"success": outcomes.success, "failure": outcomes.failure}
            wins = dict(zip(self.words, outcomes.values, strict=True))
            for codes, spellings in zip(values, self._outcomes, strict=True):
                codes[:] = np.isin(codes, [code for code, word in spellings.items() if wins[word]])
        return np.concatenate(values)

    def _keep_only(self, rows: RowNumbers, reason: Reason = Reason.UNPAIRED) -> None:
        for each in self.scans:
            each.states[each.states == VALUE] = CODES[reason]
            each.states[rows] = VALUE

    def _account(self, reading: Reading) -> None:
        """A row counts once for each reason, unless its cells are of independent groups."""
        for reason in Reason:
            found = [each.where(reason) for each in self.scans]
            if self._role in _MATCHED:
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


def _per(exposures: Scan) -> str:
    """The unit of a rate."""
    unit, name = _unit(exposures), exposures.column.name
    if period := _PERIOD.fullmatch(unit or name):
        unit = period[1].lower()
    if unit:
        return _("per {unit}").format(unit=unit)
    return _("per unit of {name}").format(name=name) if name else ""


def _unit(scan: Scan) -> str:
    """A workbook stores a cell shown as 12.5% as 0.125, which is not in percent."""
    if isinstance(scan.notation, Vocabulary) or scan.column.index in scan.sheet.percent_columns:
        return ""
    return scan.column.unit or scan.notation.symbol


def _quote(scan: Scan, row: int) -> str:
    text = excerpt(scan.text(row))
    return f"{scan.address(row)} “{text}”" if text else scan.address(row)


def _refuse(problem: str, scan: Scan, rows: RowNumbers) -> None:
    if rows.size:
        raise InputError(problem.format(cell=scan.address(int(rows[0]))))
