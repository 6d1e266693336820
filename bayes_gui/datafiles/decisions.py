"""What a file can leave open, and the user's answers."""

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _

from .sheet import Cell

DecimalMark = Literal["point", "comma"]
NO_CODES = "none"


@dataclass(frozen=True)
class Decisions:
    """Each is a flag of the command line, but for the cells that are unticked in the dialog."""

    encoding: str | None = None
    separator: str | None = None
    decimal: DecimalMark | None = None
    header: bool | None = None
    row_names: bool | None = None
    rows: str | None = None
    hidden_rows: Literal["skip", "keep"] | None = None
    summary_rows: Literal["skip", "keep"] | None = None
    missing: Collection[str] = ()
    skip_text: bool = False
    success: str = ""
    unticked: frozenset[Cell] = frozenset()

    @property
    def row_range(self) -> range:
        """`rows`, counted from 0. Either end may be left open."""
        match = re.fullmatch(r"(\d{0,9})(?: *([-–:~]) *(\d{0,9}))?", (self.rows or "-").strip())
        if match:
            last = match[3] if match[2] else match[1]
            rows = range(int(match[1] or 1) - 1, int(last or sys.maxsize))
            if rows.start >= 0 and rows:
                return rows
        raise InputError(_("Give the first row and the last, such as 6-17."), "rows")

    def answer(self, doubt: "Undecided") -> object:
        """A decimal mark is no answer to a cell that reads two ways in spite of it."""
        return None if doubt.field == "decimal" else getattr(self, doubt.field)


class Undecided(InputError):
    """A question for the user. `problem` states it; the message adds the flag that answers it.

    `cells` are those in doubt, as the rows of each column. `options` are answers that only the
    file can supply, such as its codes for a missing value.
    """

    def __init__(
        self,
        problem: str,
        field: str,
        cells: dict[int, list[int]] | None = None,
        options: Collection[str] = (),
    ) -> None:
        flags = " ".join(f"--{field}={option}" for option in options)
        super().__init__(f"{problem} {_(_FLAG_ADVICE[field]).format(flags=flags)}", field)
        self.problem, self.cells, self.options = problem, cells or {}, (*options,)


_FLAG_ADVICE = {
    "column": N_("Choose one with --column."),
    "sheet": N_("Choose one with --sheet."),
    "rows": N_("Choose one with --rows, or give the column's name."),
    "decimal": N_("Give the decimal mark with --decimal point or --decimal comma."),
    "skip_text": N_("Correct it, or leave out all such cells with --skip-text."),
    "summary_rows": N_("Decide with --summary-rows skip or --summary-rows keep."),
    "hidden_rows": N_("Decide with --hidden-rows skip or --hidden-rows keep."),
    "missing": N_("Leave such cells out with {flags}, or keep them with --missing none."),
    "header": N_("Say whether it holds names with --header yes or --header no."),
    "row_names": N_(
        "If the first column has no name give --row-names yes; if the last, --row-names no."
    ),
}
