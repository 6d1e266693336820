"""What a dialog shows: the choices that a source offers, and the outcome of those made so far."""

from dataclasses import dataclass, field

from bayes_gui.text.errors import InputError

from .columns import candidates, find_columns
from .measure import read_column
from .reading import Decisions, Reading
from .source import Source, no_numbers


@dataclass(frozen=True)
class Preview:
    """`columns` holds the labels of the sheet's numeric columns; `column` and `minus` index it."""

    outcome: Reading | InputError
    sheet: str = ""
    columns: list[str] = field(default_factory=list)
    column: int | None = None
    minus: int | None = None


def preview(
    source: Source, sheet: str | None, column: int | None, minus: int | None, decisions: Decisions
) -> Preview:
    """With no sheet or column chosen, the first that holds measurements is shown."""
    try:
        for name in source.sheet_names if sheet is None else [sheet]:
            found = find_columns(source.sheet(name, decisions.decimal), decisions.header)
            if numeric := [each for each in found if each.is_numeric]:
                break
        else:
            raise no_numbers()
    except InputError as error:
        return Preview(error, sheet or "")

    if column is None or column >= len(numeric):
        column = numeric.index(min(candidates(found) or numeric, key=lambda c: c.counts_rows))
    if minus is not None and minus >= len(numeric):
        minus = None
    outcome: Reading | InputError
    try:
        second = None if minus is None else numeric[minus]
        outcome = read_column(numeric[column], second, decisions, found)
    except InputError as error:
        outcome = error
    return Preview(outcome, name, [each.label for each in numeric], column, minus)
