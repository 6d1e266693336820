"""Priors by name, as in `student(3,0,1)[0,inf]`. A new family is one line in `FAMILIES`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from bayes_gui.declaration import LARGEST, SMALLEST, checked, chosen
from bayes_gui.inference.distributions import Cauchy, Distribution, Flat, Laplace, Normal, Student
from bayes_gui.inference.quadrature import central_interval
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import parse_number, plain, rounded, shortest


class Parameter(NamedTuple):
    label: str
    low: float = -LARGEST
    high: float = LARGEST


PARAMETERS = {
    "df": Parameter(N_("Degrees of freedom"), 0.01, 1e9),
    "loc": Parameter(N_("Location")),
    "scale": Parameter(N_("Scale"), SMALLEST),
    "low": Parameter(N_("From")),
    "high": Parameter(N_("To")),
}


class Family(NamedTuple):
    label: str
    build: Callable[..., Distribution]
    parameters: tuple[str, ...]


FAMILIES = {
    "normal": Family(N_("Normal"), Normal, ("loc", "scale")),
    "cauchy": Family(N_("Cauchy"), Cauchy, ("loc", "scale")),
    "student": Family(N_("Student-t"), Student, ("df", "loc", "scale")),
    "laplace": Family(N_("Laplace"), Laplace, ("loc", "scale")),
    "uniform": Family(N_("Uniform"), Flat, ("low", "high")),
    "flat": Family(N_("Flat"), Flat, ()),
}
_FORM = re.compile(r"([a-z]+) ?(?:\(([^()]*)\))? ?(?:\[([^\[\]]*)\])?")


@dataclass(frozen=True)
class Prior:
    family: str
    arguments: tuple[float, ...] = ()
    low: float = -inf
    high: float = inf

    def __post_init__(self) -> None:
        names = FAMILIES[self.family].parameters
        if len(self.arguments) != len(names):
            form = f"{self.family}({','.join(names)})".removesuffix("()")
            raise InputError(_("Write this prior as {form}.").format(form=form))
        for name, value in self.named.items():
            label, low, high = PARAMETERS[name]
            try:
                checked(value, low, high)
            except InputError as error:
                raise InputError(f"{_(label)}: {error}") from None
        for bound in {self.low, self.high} - {-inf, inf}:
            checked(bound)
        if not self.distribution.high - self.distribution.low >= SMALLEST:
            raise InputError(_("The lower bound must be below the upper bound."))

    @classmethod
    def parse(cls, text: str) -> "Prior":
        form = _FORM.fullmatch(" ".join(plain(text).split()))
        if not form:
            raise InputError(
                _("“{text}” is not a prior. Write one like normal(0,1) or flat[0,inf].").format(
                    text=text[:40]
                )
            )
        family = chosen(form[1], FAMILIES)
        arguments, bounds = (
            tuple(map(parse_number, part.split(";" if ";" in part else ","))) if part else ()
            for part in (form[2], form[3])
        )
        if form[3] is not None and len(bounds) != 2:
            raise InputError(_("A truncation has two bounds, as in [0,inf]."))
        return cls(family, arguments, *bounds)

    @classmethod
    def around(cls, family: str, loc: float, scale: float, df: float = 3) -> "Prior":
        """A prior of any family with about this centre and spread."""
        values = {"df": df, "loc": loc, "scale": scale, "low": loc - scale, "high": loc + scale}
        return cls(family, tuple(values[name] for name in FAMILIES[family].parameters))

    @property
    def named(self) -> dict[str, float]:
        return dict(zip(FAMILIES[self.family].parameters, self.arguments, strict=True))

    @property
    def distribution(self) -> Distribution:
        whole = FAMILIES[self.family].build(**self.named)
        return replace(whole, low=max(whole.low, self.low), high=min(whole.high, self.high))

    def but(self, **changes: float) -> "Prior":
        return replace(self, arguments=tuple({**self.named, **changes}.values()))

    def holding_95_between(self, low: float, high: float) -> "Prior":
        """The untruncated prior of this family (Normal, for a flat one) with that interval."""
        if not checked(low) < checked(high):
            raise InputError(_("The lower bound must be below the upper bound."))
        family = self.family if self.arguments else "normal"
        df = self.named.get("df", 3)
        reach = central_interval(Prior.around(family, 0, 1, df).distribution, 0.95)[1]
        scale = rounded((high - low) / 2 / reach, 6)
        return Prior.around(family, rounded((low + high) / 2, 15), scale, df)

    def label(self) -> str:
        text = str(self).removeprefix(self.family).replace(",", ", ").replace("[", " [")
        return _(FAMILIES[self.family].label) + text.replace("inf", "∞").replace("-", "−")

    def __str__(self) -> str:
        text = f"{self.family}({','.join(map(shortest, self.arguments))})".removesuffix("()")
        truncated = self.low > -inf or self.high < inf
        return f"{text}[{shortest(self.low)},{shortest(self.high)}]" if truncated else text
