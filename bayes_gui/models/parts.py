"""The small records in which a model describes itself."""

from collections.abc import Mapping
from math import floor, inf, log10
from typing import Any, NamedTuple

from bayes_gui.inference.arrays import Interval
from bayes_gui.models.priors import Prior
from bayes_gui.text.numbers import rounded, with_unit


class Source(NamedTuple):
    """A way to give a model its data."""

    label: str
    needs: tuple[str, ...]
    also: tuple[str, ...] = ()
    """The settings that go with it and can be left out."""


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
