"""From a column, or a pair of them, to a reading; or to the questions that stand in the way."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayes_gui.limits import MOST_VALUES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.numbers import shortest
from bayes_gui.text.outcomes import read_outcomes

from .columns import Column
from .decisions import DecimalMark, Decisions
from .doubts import settle
from .outcomes import Vocabulary
from .reading import MOST_QUOTED, Reading, Reason, excerpt, too_many_values
from .scan import CODES, VALUE, Scan, scan


class Measurement:
    """A column's cells, and those of a partner that gives a subtrahend or an exposure by row.

    `doubts` has all that the cells raise, whether or not the decisions answer them.
    """

    def __init__(
        self,
        column: Column,
        minus: Column | None,
        exposure: Column | None,
        decisions: Decisions,
        scan: Callable[[Column, DecimalMark | None], Scan] = scan,
    ) -> None:
        partner, field = (minus, "minus") if minus else (exposure, "exposure_column")
        if minus and exposure:
            raise InputError(_("A difference cannot have an exposure."), field)
        if partner and (partner.table is not column.table or partner.index == column.index):
            raise InputError(_("This needs two different columns of one table."), field)
        if partner and (column.is_worded or partner.is_worded):
            raise InputError(_("This needs two columns of numbers."), field)
        self._minus, self._exposure, self._decisions = minus, exposure, decisions
        self.scans = [scan(each, decisions.decimal) for each in (column, partner) if each]
        self.doubts = [doubt for each in self.scans for doubt in settle(each, decisions)]
        complete = np.logical_and.reduce([each.states == VALUE for each in self.scans])
        self.rows = np.flatnonzero(complete)
        for each in self.scans if partner else ():
            each.states[(each.states == VALUE) & ~complete] = CODES[Reason.UNPAIRED]
        first, self.words = self.scans[0], []
        if isinstance(first.notation, Vocabulary):
            self.words = [first.notation.words[int(i)] for i in np.unique(first.values[self.rows])]
        elif decisions.success and not partner:  # Numbers as codes for outcomes, such as 1 and 2.
            self.words = [*map(shortest, np.unique(first.values[self.rows]).tolist())]

    def reading(self) -> Reading:
        """Raises the first doubt that has no answer."""
        for doubt in self.doubts:
            if not self._decisions.answer(doubt):
                raise doubt
        first, second, rows = self.scans[0], self.scans[-1], self.rows
        column, values = first.column, first.values[rows]
        if not rows.size:
            message = _("There are no numbers in {column}.").format(column=column.label)
            paired = _("No row has a number in both columns.")
            raise InputError(message if first is second else paired, "column")
        if rows.size > MOST_VALUES:
            raise too_many_values()
        name, unit, remarks = column.name, _unit(first), column.table.remarks
        extras: dict[str, Any] = {}
        if self.words:
            outcomes = read_outcomes(self.words, self._decisions.success)
            values = outcomes.values[np.unique(values, return_inverse=True)[1]]
            extras = {"success": outcomes.success, "failure": outcomes.failure}
        elif self._exposure:
            extras = {"exposures": second.values[rows]}
            problem = _("The exposure in cell {cell} must be above 0.")
            _refuse(problem, second, rows[extras["exposures"] <= 0])
        elif self._minus:
            with np.errstate(over="ignore"):
                values = values - second.values[rows]
            problem = _("The difference at cell {cell} is too large to compute.")
            _refuse(problem, first, rows[np.isinf(values)])
            name = f"{name or column.label} − {self._minus.name or self._minus.label}"
            if unit and _unit(second) not in (unit, ""):
                remark = _("The columns have different units: {first} and {second}.")
                remarks += (remark.format(first=excerpt(unit), second=excerpt(_unit(second))),)
            unit = unit if unit == _unit(second) else ""
        return Reading(values, rows + 1, name, unit, extras, *self._account(), remarks)

    def _account(self) -> tuple[dict[Reason, int], dict[Reason, list[str]]]:
        """A row counts once for each reason, though both of its cells have it."""
        counts, quoted = {}, {}
        odd = np.flatnonzero(self.scans[0].states != VALUE)
        for reason, code in CODES.items():
            rows = odd[np.logical_or.reduce([each.states[odd] == code for each in self.scans])]
            if rows.size:
                counts[reason] = rows.size
                quoted[reason] = [
                    next(_quote(each, row) for each in self.scans if each.states[row] == code)
                    for row in rows[:MOST_QUOTED].tolist()
                ]
        return counts, quoted


def _unit(scan: Scan) -> str:
    """A workbook stores a cell shown as 12.5% as 0.125, which is not in percent."""
    column = scan.column
    if isinstance(scan.notation, Vocabulary) or column.index in column.table.sheet.percent_columns:
        return ""
    return column.unit or scan.notation.symbol


def _quote(scan: Scan, row: int) -> str:
    text = excerpt(scan.text(row))
    return f"{scan.address(row)} “{text}”" if text else scan.address(row)


def _refuse(problem: str, scan: Scan, rows: NDArray[np.intp]) -> None:
    if rows.size:
        raise InputError(problem.format(cell=scan.address(int(rows[0]))))
