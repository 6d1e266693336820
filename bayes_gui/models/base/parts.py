"""The small records in which a model describes itself."""

from collections.abc import Callable, Mapping
from math import floor, inf, log10
from typing import Any, NamedTuple

from bayes_gui.declaration import Given
from bayes_gui.inference.arrays import Interval
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.numbers import rounded, with_unit

MOST_DIALS = 8


class Source(NamedTuple):
    """A way to give a model its data."""

    label: str
    needs: tuple[str, ...]
    also: tuple[str, ...] = ()
    """The settings that go with it and can be left out, and its switches, in the panel's order."""


class Switch(NamedTuple):
    """A tick box that changes several settings."""

    label: str
    help: str
    is_on: Callable[[Given], bool]
    turned: Callable[[Given, bool, Given], Given]
    """The changes, from the settings, the new state, and the settings when it was last in that."""
    when: Callable[[Given], object] = lambda given: True


class Dial(NamedTuple):
    """A number that has a slider."""

    label: str
    value: float
    moved: Callable[[float], Given]
    """The changes of settings that give it another value."""
    spread: float | None = None
    """A typical step. With none, it moves by factors."""
    limits: Interval | None = None


class Reading(NamedTuple):
    """How the panel shows a column of values."""

    note: str = ""
    words: tuple[str, str] = ("", "")
    """Those that stand for 0 and 1."""
    locked: bool = False


class Quantity(NamedTuple):
    """A parameter, or anything else that can be followed, in the current language."""

    key: str
    symbol: str
    name: str
    noun: str
    """As in "the posterior of the mean"."""
    truth: str = ""
    """What its true value is called."""
    low: float = -inf
    high: float = inf
    unit: str = ""
    prior: str = ""
    """The setting that holds its prior, if the user chooses that."""
    true_value: float | None = None
    null: float | None = None
    """Its default, if it is not the model's main quantity."""

    @property
    def label(self) -> str:
        """For an axis."""
        return with_unit(self.name, self.unit)


class Null(NamedTuple):
    """The value that a quantity is held against, and how near to it counts as equal."""

    value: float | None = None
    rope: float | None = None


class Classical(NamedTuple):
    name: str
    interval: Interval
    estimate: float


class Suggestion(NamedTuple):
    prior: Prior
    from_data: bool = False


class Doubt(NamedTuple):
    sentence: str
    remedies: Mapping[str, Mapping[str, Any]] = {}
    """Changes of settings that can look into it, under what their buttons would say."""


def round_units(centre: float, spread: float) -> tuple[float, float]:
    spread = rounded(spread)
    return round(centre, -floor(log10(spread))), spread
