"""Which of a column's values to leave out: as the user decided, or else to be asked."""

from collections.abc import Collection, Iterator

import numpy as np

from bayes_gui.text.language import _
from bayes_gui.text.numbers import shortest

from . import words
from .codes import likely_codes
from .decisions import NO_CODES, Decisions, Undecided
from .footer import note_rows, summary_rows
from .labels import Vocabulary
from .numerals import is_number, readings
from .reading import Reason, excerpt, listing
from .scan import CODES, EMPTY_ROW, OUTSIDE, TWO_WAYS, VALUE, Scan
from .sheet import RowNumbers


def settle(scan: Scan, decisions: Decisions, unticked: Collection[int]) -> Iterator[Undecided]:
    """Applies the decisions to the scan's states, and yields each doubt, answered or not.

    A cell in doubt is left out meanwhile, so that it raises no second doubt.
    """
    summaries = _classify(scan, decisions)
    states, chosen = scan.states, decisions.row_range
    for part in (states[: chosen.start], states[chosen.stop :]):
        part[:] = np.where(part == VALUE, CODES[Reason.UNCHOSEN], OUTSIDE)
    entries = (VALUE, TWO_WAYS, Reason.TEXT, Reason.RAGGED)
    states[scan.where(*entries, among=unticked)] = CODES[Reason.UNTICKED]

    if (rows := scan.where(*entries, among=scan.sheet.hidden_rows)).size:
        problem = _("Cell {cell} is in a hidden row, perhaps because of a filter.")
        yield _doubt(problem, scan, rows, "hidden_rows")
        if decisions.hidden_rows != "keep":
            states[rows] = CODES[Reason.HIDDEN]
    if (rows := scan.where(TWO_WAYS)).size:  # Asked even when text is skipped: they are numbers.
        problem = _("Cell {cell} holds “{text}”, which could have decimals or thousands.")
        yield _doubt(problem, scan, rows, "decimal")
    if (rows := scan.where(VALUE, among=summaries)).size:
        problem = (
            _("Cell {cell} is labelled “{label}”, so it may not be a measurement.")
            if (label := summaries[rows[0]])
            else _("Cell {cell} holds “{text}”, which may be a summary of other values.")
        )
        yield _doubt(problem, scan, rows, "summary_rows", label=excerpt(label))
        if decisions.summary_rows != "keep":
            states[rows] = CODES[Reason.SUMMARY]
    yield from _settle_codes(scan, decisions.missing)
    if (rows := scan.where(Reason.TEXT, Reason.RAGGED)).size:
        yield _doubt(_text_problem(scan, int(rows[0])), scan, rows, "skip_text")


def _classify(scan: Scan, decisions: Decisions) -> dict[int, str]:
    """Marks third words, notes and blank lines, and gives the summaries.

    These are judged by the whole table, so that leaving out one value hides none of them.
    """
    states, summaries, rows = scan.states, {}, scan.where(VALUE)
    if isinstance(scan.notation, Vocabulary):
        places = scan.values[rows].astype(np.intp)
        pair = np.argsort(-np.bincount(places), kind="stable")[:2]
        states[rows[~np.isin(places, pair)]] = CODES[Reason.TEXT]
        rows = scan.where(VALUE)
    else:
        summaries = summary_rows(scan, rows)
    if summaries and decisions.summary_rows != "keep":
        rows = rows[~np.isin(rows, [*summaries])]
    if rows.size:
        states[note_rows(scan, int(rows[-1]))] = CODES[Reason.NOTE]
        if scan.column.table.width == 1:  # An empty line between its values is a blank cell.
            inside = states[rows[0] : rows[-1]]
            inside[inside == EMPTY_ROW] = CODES[Reason.BLANK]
    return summaries


def _settle_codes(scan: Scan, missing: Collection[str]) -> Iterator[Undecided]:
    is_value = scan.states == VALUE
    given = [code for code in missing if code.lower() != NO_CODES]
    if isinstance(scan.notation, Vocabulary):
        codes = [*map(scan.notation.place, given)]
    else:
        if codes := likely_codes(scan.values[is_value]):
            options = [*map(shortest, codes)]
            problem = _("Cell {cell} holds “{text}”, which may stand for a missing value.")
            rows = np.flatnonzero(is_value & np.isin(scan.values, codes))
            yield _doubt(problem, scan, rows, "missing", options)
        if missing:
            codes = [next(iter(readings(code).values()), np.nan) for code in given]
    scan.states[is_value & np.isin(scan.values, codes)] = CODES[Reason.CODE]
    if keys := {words.folded(code) for code in given if not is_number(code)}:
        texts = scan.where(Reason.TEXT).tolist()
        scan.states[[r for r in texts if words.folded(scan.text(r)) in keys]] = CODES[Reason.CODE]


def _text_problem(scan: Scan, row: int) -> str:
    if scan.states[row] == CODES[Reason.RAGGED]:
        return _("The row of cell {cell} has too many or too few cells for the table.")
    if scan.text(row).startswith("="):
        return _("Cell {cell} holds the formula “{text}”, whose result was not saved.")
    if isinstance(scan.notation, Vocabulary):
        return _("Cell {cell} holds “{text}”, which is neither of the column's two words.")
    return _("Cell {cell} holds “{text}”, which is not a number like the others.")


def _doubt(
    problem: str,
    scan: Scan,
    rows: RowNumbers,
    field: str,
    options: Collection[str] = (),
    label: str = "",
) -> Undecided:
    first, *others = cells = rows.tolist()
    problem = problem.format(cell=scan.address(first), text=excerpt(scan.text(first)), label=label)
    if others:
        more = listing([*map(scan.address, others[:3])], 3, len(others))
        likewise = _("Likewise {count:,} more: {cells}.")
        problem += " " + likewise.format(count=len(others), cells=more)
    return Undecided(problem, field, {scan.column.index: cells}, options)
