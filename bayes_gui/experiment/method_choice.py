"""A method with its options, as in `metropolis(step=0.5,chains=1)`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from bayes_gui.declaration import SMALLEST, checked, checked_whole, chosen
from bayes_gui.inference.method import Options
from bayes_gui.inference.methods import METHODS
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError, naming
from bayes_gui.text.expression import split_arguments
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import plain, shortest

AUTO = "auto"
Value = float | Prior


class Option(NamedTuple):
    label: str
    tip: str
    parse: Callable[[str], Value]
    second: bool = False
    """Whether it is for a second unknown."""


_STEP = N_("On the scale that is sampled. A step that you give is not tuned.")
_START = N_("Where every chain starts, in natural units.")
OPTIONS = {
    "step": Option(N_("Step"), _STEP, partial(checked, low=SMALLEST)),
    "step2": Option(N_("Second step"), _STEP, partial(checked, low=SMALLEST), second=True),
    "leaps": Option(
        N_("Leaps"),
        N_("Leapfrog steps a move, on average."),
        partial(checked_whole, low=1, high=200),
    ),
    "chains": Option(
        N_("Chains"), N_("They share the draws."), partial(checked_whole, low=1, high=512)
    ),
    "start": Option(N_("Start"), _START, checked),
    "start2": Option(N_("Second start"), _START, checked, second=True),
    "warmup": Option(
        N_("Warm-up"),
        N_("Steps of each chain that tune it, and are not counted."),
        partial(checked_whole, low=0, high=10_000),
    ),
    "points": Option(
        N_("Points"), N_("Along each unknown."), partial(checked_whole, low=2, high=250_000)
    ),
    "proposal": Option(N_("Proposal"), N_("Written as a prior, as in normal(2,0.3)."), Prior.parse),
}
_UNNAMED = "proposal"


@dataclass(frozen=True)
class MethodChoice:
    name: str
    given: tuple[tuple[str, Value], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "MethodChoice":
        form = re.fullmatch(r"(?s)([^(]*)(?:\((.*)\))?", plain(text[:500]))
        name = chosen(form[1] if form else text, [AUTO, *METHODS])
        pairs = (argument.rpartition("=") for argument in split_arguments((form and form[2]) or ""))
        return cls(name).but(**{key.strip() or _UNNAMED: value for key, _equals, value in pairs})

    def but(self, **changes: object) -> "MethodChoice":
        """An option that is set to None is left to the method again."""
        takes, given = self.takes, dict(self.given)
        for key, value in changes.items():
            if key not in takes:
                message = (
                    _("{method} takes these options: {names}.")
                    if takes
                    else _("{method} takes no options.")
                )
                raise InputError(
                    message.format(method=self.name, names=", ".join(f"{k}=" for k in takes))
                )
            given.pop(key, None)
            if value is not None:
                with naming(_(OPTIONS[key].label)):
                    given[key] = OPTIONS[key].parse(str(value))
        return MethodChoice(self.name, tuple((key, given[key]) for key in OPTIONS if key in given))

    @property
    def takes(self) -> tuple[str, ...]:
        return METHODS[self.name].options if self.name in METHODS else ()

    @property
    def sets_a_second_unknown(self) -> bool:
        return any(OPTIONS[key].second for key, _value in self.given)

    @property
    def label(self) -> str:
        name = _(METHODS[self.name].label) if self.name in METHODS else _("Automatic")
        return f"{name}, {self.describe(set(self.takes))}".removesuffix(", ")

    @property
    def options(self) -> Options:
        values = {k: v.distribution if isinstance(v, Prior) else v for k, v in self.given}
        return Options(**values)  # type: ignore[arg-type]

    def describe(self, keys: set[str]) -> str:
        """Some of its options, for a title."""
        return ", ".join(
            value.label()
            if isinstance(value, Prior)
            else f"{_(OPTIONS[key].label)} {shortest(value)}"
            for key, value in self.given
            if key in keys
        )

    def __str__(self) -> str:
        parts = (str(v) if isinstance(v, Prior) else f"{k}={shortest(v)}" for k, v in self.given)
        return f"{self.name}({','.join(parts)})".removesuffix("()")
