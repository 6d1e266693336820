"""What a model is given: its settings, the sources of its data, and how the panel offers them.

The class methods here take flat settings as the user has typed them, which may hold mistakes.
"""

from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from bayes_gui.declaration import (
    SMALLEST,
    Given,
    Line,
    Settings,
    between,
    checked,
    checked_whole,
    chosen,
    one_line,
    parsed_by,
    setting,
)
from bayes_gui.inference.arrays import Interval
from bayes_gui.models.base.data import Values
from bayes_gui.models.base.parts import Dial, Null, Reading, Source, Switch
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import significant, to_precision
from bayes_gui.text.omissions import OMISSIONS

SIMULATED, VALUES = "simulated", "values"


def _left_out(counts: Any) -> tuple[tuple[str, int], ...]:
    if not isinstance(counts, dict | tuple):
        raise InputError(_("This is the wrong kind of value."))
    reasons = dict(counts)
    pairs = ((chosen(why, OMISSIONS), checked_whole(n, 0, 10**9)) for why, n in reasons.items())
    return tuple((why, count) for why, count in pairs if count)


def _nulls(nulls: Any) -> tuple[tuple[str, Null], ...]:
    def null(given: Any) -> Null:
        value, rope = Null(**given) if isinstance(given, dict) else given
        return Null(value if value is None else checked(value), rope and checked(rope, SMALLEST))

    return tuple(sorted((one_line(key), null(given)) for key, given in dict(nulls).items()))


class Inputs(Settings):
    """A subclass declares its settings as fields; the panel, flags and saved file follow."""

    sources: ClassVar[dict[str, Source]]
    switches: ClassVar[dict[str, Switch]] = {}
    """A source lists those that go with it among its settings."""
    example: ClassVar[Given] = {}
    """What the panel starts from, for a model that cannot simulate its data."""

    name: Line = setting("", N_("Name"), N_("What was measured, for the axes."))
    unit: Line = setting("", N_("Unit"), N_("The unit of the measurements, for the axes."))
    null: Annotated[float | None, between(optional=True)] = setting(
        None,
        N_("Limit or null"),
        N_("The value that the probability and the Bayes factor refer to."),
    )
    rope: Annotated[float | None, between(SMALLEST, optional=True)] = setting(
        None, N_("Equivalent within"), N_("Report the probability of lying this near the null.")
    )
    follow: Annotated[str, parsed_by(lambda key: one_line(key).lower())] = setting(
        "", N_("Follow"), N_("The parameter that the plots and the table describe, such as sigma.")
    )
    nulls: Annotated[tuple[tuple[str, Null], ...], parsed_by(_nulls)] = ()
    """Those of the other quantities. In a model, `null` and `rope` are the main quantity's."""
    left_out: Annotated[tuple[tuple[str, int], ...], parsed_by(_left_out)] = ()
    """How many entries of the data file were left out for each reason."""
    data_file: Line = ""
    """Its name alone, for the paragraph."""

    @classmethod
    def claims(cls, given: Given) -> bool:
        """Whether settings that name no model mean this one."""
        return False

    @classmethod
    def source_of(cls, given: Given) -> str:
        """The first source with a setting given; failing that, the first of all."""
        return next(
            (
                name
                for name, source in cls.sources.items()
                if any(given.get(key) is not None for key in source.needs)
            ),
            next(iter(cls.sources)),
        )

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        for name, source in self.sources.items():
            missing = [key for key in source.needs if getattr(self, key) is None]
            if name != self.source and len(missing) < len(source.needs):
                raise InputError(_("Give either values or a summary, not both."), VALUES)
            if name == self.source and missing:
                labels = _(" and ").join(map(self.label, source.needs))
                raise InputError(_("This needs both {names}.").format(names=labels), missing[0])
        return self

    @cached_property
    def source(self) -> str:
        return self.source_of(self.settings())

    @property
    def simulated(self) -> bool:
        return self.source == SIMULATED

    @classmethod
    def typing(cls, given: Given, key: str, value: object) -> Given:
        """The changes that a value typed for one setting makes."""
        return {key: value}

    @classmethod
    def reading(cls, given: Given, key: str) -> Reading:
        if not isinstance(values := given.get(key), Values):
            return Reading()
        n, mean, sd = values.summary
        figures = {"mean": to_precision(mean, sd and sd / 100), "sd": significant(sd, 4)}
        return Reading(_("n = {n:,}, mean {mean}, SD {sd}").format(n=n, **figures))

    def dials(self) -> dict[str, Dial]:
        """Each under the setting that it moves, or under a name of its own."""
        return {}

    def dial(self, key: str, spread: float | None = None, limits: Interval | None = None) -> Dial:
        return Dial(self.label(key), getattr(self, key), lambda to: {key: to}, spread, limits)
