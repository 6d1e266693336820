"""From a column, or a pair of them, to a reading; or to the question that stands in the way."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .columns import Column
from .footer import footer_rows, labelled_summaries, unlabelled_summaries
from .numerals import reads_two_ways
from .reading import (
    MOST_LISTED,
    MOST_VALUES,
    Decisions,
    Reading,
    Reason,
    Skipped,
    Undecided,
    excerpt,
    too_many_values,
)
from .scan import CODES, EMPTY_ROW, VALUE, Scan, scan


def read_column(
    column: Column, minus: Column | None, decisions: Decisions, others: Iterable[Column] = ()
) -> Reading:
    """The column's values, less those of `minus` row by row. `others` are the sheet's columns."""
    if minus and (minus.table is not column.table or minus.index == column.index):
        raise InputError(_("A difference needs two different columns of one table."), "minus")
    scans = [_settled(each, decisions) for each in (column, minus) if each]
    complete = np.logical_and.reduce([each.states == VALUE for each in scans])
    rows = np.flatnonzero(complete)
    if not rows.size:
        message = (
            _("No row has a number in both columns.")
            if minus
            else _("There are no numbers in {column}.").format(column=column.label)
        )
        raise InputError(message, "column")
    if rows.size > MOST_VALUES:
        raise too_many_values()

    values = scans[0].values[rows]
    name, unit = column.name, column.unit or scans[0].notation.symbol
    remarks = _other_tables(column, others)
    if column.table.shifted and column.table.width - 1 not in column.table.numeric:
        # The missing name could instead be that of the words in the last column.
        remarks.append(_("The header is one name short, so column A was taken for row names."))
    if minus:
        values = _difference(scans[0], scans[1])[rows]
        name = f"{column.name or column.label} − {minus.name or minus.label}"
        other_unit = minus.unit or scans[1].notation.symbol
        if unit and other_unit and unit != other_unit:
            remarks.append(
                _("The columns have different units: {first} and {second}.").format(
                    first=excerpt(unit), second=excerpt(other_unit)
                )
            )
        unit = unit if unit == other_unit else ""
        for each in scans:
            each.states[(each.states == VALUE) & ~complete] = CODES[Reason.UNPAIRED]
    skipped, counts = _account(scans)
    return Reading(values, rows + column.table.start + 1, name, unit, skipped, counts, (*remarks,))


def _settled(column: Column, decisions: Decisions) -> Scan:
    """The column's scan, once every doubt about it has an answer."""
    result = scan(column, decisions.decimal)
    _ask_about_separators(result)
    result.states[footer_rows(result)] = CODES[Reason.NOTE]
    if decisions.summary_rows != "keep":
        _skip_summaries(result, ask=decisions.summary_rows is None)
    if not decisions.skip_text:
        _ask_about_text(result)
    _count_empty_lines(result)
    return result


def _ask_about_separators(result: Scan) -> None:
    """Asked even when text is skipped, since these cells are numbers."""
    if result.notation.grouped:
        return
    for row in result.where(Reason.TEXT)[:MOST_LISTED].tolist():
        if reads_two_ways(result.text(row)):
            problem = _("Cell {cell} holds “{text}”, which could have decimals or thousands.")
            raise _question(problem, result, row, "decimal")


def _skip_summaries(result: Scan, ask: bool) -> None:
    labelled = labelled_summaries(result)
    if ask and labelled:
        row, label = next(iter(labelled.items()))
        problem = _("Cell {cell} is labelled “{label}”, so it may not be a measurement.")
        raise Undecided(
            problem.format(cell=result.address(row), label=excerpt(label)), "summary_rows"
        )
    rows = list(labelled) or unlabelled_summaries(result)
    if ask and rows:
        problem = _("Cell {cell} holds “{text}”, the sum or the mean of the values above it.")
        raise _question(problem, result, rows[0], "summary_rows")
    result.states[rows] = CODES[Reason.SUMMARY]
    # A label or a rule above the first summary was under the last value all along.
    result.states[footer_rows(result)] = CODES[Reason.NOTE]


def _ask_about_text(result: Scan) -> None:
    if (ragged := result.where(Reason.RAGGED)).size:
        problem = _("The row of cell {cell} has too many or too few cells for the table.")
        raise _question(problem, result, int(ragged[0]), "skip_text")
    if (text := result.where(Reason.TEXT)).size:
        problem = _("Cell {cell} holds “{text}”, which is not a number like the others.")
        raise _question(problem, result, int(text[0]), "skip_text")


def _question(problem: str, result: Scan, row: int, field: str) -> Undecided:
    return Undecided(
        problem.format(cell=result.address(row), text=excerpt(result.text(row))), field
    )


def _count_empty_lines(result: Scan) -> None:
    """An empty line between the values of a single column is a blank cell; a margin is not."""
    found = np.flatnonzero(result.states == VALUE)
    if found.size and result.column.table.width == 1:
        inside = result.states[found[0] : found[-1]]
        inside[inside == EMPTY_ROW] = CODES[Reason.MISSING]


def _difference(first: Scan, second: Scan) -> NDArray[np.float64]:
    with np.errstate(over="ignore"):
        difference = first.values - second.values
    if (overflows := np.flatnonzero(np.isinf(difference))).size:
        raise InputError(
            _("The difference at cell {cell} is too large to compute.").format(
                cell=first.address(int(overflows[0]))
            )
        )
    return difference


def _account(scans: list[Scan]) -> tuple[tuple[Skipped, ...], dict[Reason, int]]:
    counts: Counter[Reason] = Counter()
    cells: list[tuple[int, Skipped]] = []
    for reason in Reason:
        for each in scans:
            rows = each.where(reason)
            cells += [
                (row, Skipped(each.address(row), excerpt(each.text(row)), reason))
                for row in rows[: max(MOST_LISTED - counts[reason], 0)].tolist()
            ]
            counts[reason] += len(rows)
    cells.sort(key=lambda entry: entry[0])
    return tuple(entry[1] for entry in cells), dict(+counts)


def _other_tables(column: Column, others: Iterable[Column]) -> list[str]:
    starts = sorted({other.table.start for other in others if other.table is not column.table})
    return [
        _("The numbers from row {row} belong to another table, and were not read.").format(
            row=start + 1
        )
        for start in starts[:3]
    ]
