"""The values of a column, and an account of what was left out."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayes_gui.limits import MOST_BYTES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _

MOST_QUOTED = 3


class Reason(Enum):
    """Why a row gave no value: the key of `OMISSIONS` under which it counts, and its label."""

    BLANK = "blank", N_("Blank or missing")
    CODE = "code", N_("A code for a missing value")
    TEXT = "text", N_("Not a number")
    RAGGED = "text", N_("In a row with the wrong number of cells")
    SUMMARY = "summary", N_("A total or other summary")
    NOTE = "note", N_("A note or comment")
    HIDDEN = "hidden", N_("In a hidden row")
    UNPAIRED = "unpaired", N_("Its partner is missing")
    UNLABELLED = "unlabelled", N_("Its row names no group")
    OTHER_GROUP = "group", N_("In another group")
    UNCHOSEN = "rows", N_("Outside the chosen rows")
    UNTICKED = "unticked", N_("Left out by you")

    @property
    def label(self) -> str:
        return _(self.value[1])


@dataclass(eq=False)
class Reading:
    """`rows` gives each value's row, from 1. `skipped` counts rows, and `quoted` names the first.

    `groups` has the name and size of each, if the values are of one after another. `extras` are
    settings that come with some values, such as their exposures or the words for 1 and 0.
    """

    name: str
    unit: str
    remarks: list[str]
    values: NDArray[np.float64] = field(init=False)
    rows: NDArray[np.intp] = field(init=False)
    groups: list[tuple[str, int]] = field(default_factory=list)
    is_difference: bool = False
    """Whether the groups are two independent ones, to be subtracted."""
    extras: dict[str, Any] = field(default_factory=dict)
    skipped: dict[Reason, int] = field(default_factory=dict)
    quoted: dict[Reason, list[str]] = field(default_factory=dict)

    def settings(self) -> dict[str, Any]:
        """What an experiment takes of it."""
        left_out: Counter[str] = Counter()
        for reason, count in self.skipped.items():
            left_out[reason.value[0]] += count
        data = {"values": self.values, "name": self.name, "unit": self.unit, **self.extras}
        if self.is_difference:
            (data["group1"], size), (data["group2"], _size) = self.groups
            for key in data.keys() & {"values", "exposures"}:
                data[key], data[f"{key}2"] = np.split(data[key], [size])
        elif self.groups:
            data["groups"] = tuple(self.groups)
        return data | {"left_out": dict(left_out)}

    def notes(self) -> list[str]:
        """A line for each reason for which cells were skipped, then the remarks."""
        line, lines = _("Skipped {count:,} ({reason}): {cells}"), []
        for reason, count in self.skipped.items():
            cells = listing(self.quoted[reason], MOST_QUOTED, count)
            lines.append(line.format(count=count, reason=reason.label.lower(), cells=cells))
        return [*lines, *self.remarks]


def listing(items: list[str], most: int = 20, count: int = 0) -> str:
    """The first few of `count` items, for a message."""
    shown = [excerpt(item, 60) for item in items[:most]]
    return ", ".join([*shown, "…"] if max(count, len(items)) > len(shown) else shown)


def excerpt(text: str, most: int = 40) -> str:
    """A cell's text, made short and safe for one line of a terminal."""
    line = "".join(char if char.isprintable() else " " for char in text.strip()[: most + 1])
    return line if len(line) <= most else line[: most - 1] + "…"


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        message = _("The data take more than {limit} MB, which is the limit.")
        raise InputError(message.format(limit=MOST_BYTES // 1_000_000))
