"""What a reading is asked for, what it gives, and the questions that it can raise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bayes_gui.limits import MOST_BYTES as MOST_BYTES
from bayes_gui.limits import MOST_VALUES as MOST_VALUES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _

MOST_LISTED = 200

DecimalMark = Literal["point", "comma"]
SummaryRows = Literal["skip", "keep"]


@dataclass(frozen=True)
class Decisions:
    """The user's answers to what a file leaves open. None means not yet answered."""

    decimal: DecimalMark | None = None
    skip_text: bool = False
    summary_rows: SummaryRows | None = None
    header: bool | None = None


class Undecided(InputError):
    """A question for the user. `problem` states it; the message adds the flag that answers it."""

    def __init__(self, problem: str, field: str) -> None:
        super().__init__(f"{problem} {_(_FLAG_ADVICE[field])}", field)
        self.problem = problem


_FLAG_ADVICE = {
    "column": N_("Choose one with --column."),
    "sheet": N_("Choose one with --sheet."),
    "decimal": N_("Give the decimal mark with --decimal point or --decimal comma."),
    "skip_text": N_("Correct it, or leave out all such cells with --skip-text."),
    "summary_rows": N_("Decide with --summary-rows skip or --summary-rows keep."),
    "header": N_("Say whether it holds names with --header yes or --header no."),
}


class Reason(Enum):
    """Why a cell gave no value."""

    MISSING = N_("Blank or missing")
    TEXT = N_("Not a number")
    RAGGED = N_("In a row with the wrong number of cells")
    SUMMARY = N_("A total or other summary")
    NOTE = N_("A note or comment")
    UNPAIRED = N_("Its partner is missing")

    @property
    def label(self) -> str:
        return _(self.value)


@dataclass(frozen=True)
class Skipped:
    address: str
    text: str
    reason: Reason


@dataclass(frozen=True, eq=False)
class Reading:
    """A column's values, and an account of what was left out.

    `rows` gives each value's row, from 1. `skipped` lists the first MOST_LISTED cells for each
    reason, and `skipped_counts` counts them all.
    """

    values: NDArray[np.float64]
    rows: NDArray[np.intp]
    name: str = ""
    unit: str = ""
    skipped: tuple[Skipped, ...] = ()
    skipped_counts: Mapping[Reason, int] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()

    def settings(self) -> dict[str, Any]:
        """What an experiment takes of it."""
        counts = self.skipped_counts
        return {
            "values": self.values,
            "name": self.name,
            "unit": self.unit,
            "left_out": {"text": counts.get(Reason.TEXT, 0) + counts.get(Reason.RAGGED, 0)},
        }

    def notes(self) -> list[str]:
        """A line for each reason for which cells were skipped, then the remarks."""
        return [*map(self._note, self.skipped_counts), *self.remarks]

    def _note(self, reason: Reason) -> str:
        count = self.skipped_counts[reason]
        cells = [
            f"{cell.address} “{cell.text}”" if cell.text else cell.address
            for cell in self.skipped
            if cell.reason is reason
        ]
        return _("Skipped {count:,} ({reason}): {cells}").format(
            count=count, reason=reason.label.lower(), cells=listing(cells, 3, count)
        )


def listing(items: list[str], most: int = 20, count: int = 0) -> str:
    """The first few of `count` items, for a message."""
    shown = items[:most]
    return ", ".join([*shown, "…"] if max(count, len(items)) > len(shown) else shown)


def excerpt(text: str, most: int = 40) -> str:
    """A cell's text, made short and safe for one line of a terminal."""
    line = "".join(char if char.isprintable() else " " for char in text.strip()[: most + 1])
    return line if len(line) <= most else line[: most - 1] + "…"


def too_many_values() -> InputError:
    return InputError(
        _("The data have more than {limit:,} values, which is the limit.").format(limit=MOST_VALUES)
    )


def too_many_bytes() -> InputError:
    return InputError(
        _("The data take more than {limit} MB, which is the limit.").format(
            limit=MOST_BYTES // 1_000_000
        )
    )
