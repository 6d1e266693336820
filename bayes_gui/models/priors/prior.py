"""Priors by name, as in `student(3,0,1)[0,inf]`."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, inf, log

from bayes_gui.declaration import SMALLEST, checked, chosen, parsed_by
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.exact.marginal import central_interval, integrate
from bayes_gui.models.priors.families import FAMILIES, Arguments
from bayes_gui.text.errors import InputError, naming
from bayes_gui.text.expression import calculate, split_arguments
from bayes_gui.text.language import _
from bayes_gui.text.numbers import bound, plain, rounded, shortest

_FORM = re.compile(r"([a-z]+) ?(?:\(([^\[\]]*)\))? ?(?:\[([^\[\]]*)\])?")


@dataclass(frozen=True)
class Prior:
    family: str
    arguments: Arguments = ()
    low: float = -inf
    high: float = inf

    def __post_init__(self) -> None:
        parameters = FAMILIES[self.family].parameters
        if len(self.arguments) != len(parameters):
            form = f"{self.family}({','.join(p.word for p in parameters)})".removesuffix("()")
            raise InputError(_("Write this prior as {form}.").format(form=form))
        for parameter, value in zip(parameters, self.arguments, strict=True):
            least = SMALLEST if value and not parameter.low else parameter.low
            with naming(_(parameter.label)):
                checked(value, least, parameter.high)
        for end in {self.low, self.high} - {-inf, inf}:
            checked(end)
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
            tuple(map(calculate, split_arguments(p or ""))) for p in form.groups()[1:]
        )
        if form[3] is not None and len(bounds) != 2:
            raise InputError(_("A truncation has two bounds, as in [0,inf]."))
        return cls(family, arguments, *bounds)

    @classmethod
    def around(cls, family: str, centre: float, spread: float) -> "Prior":
        """A prior of any family with about this centre and spread."""
        arguments = FAMILIES[family].around(centre, spread)
        return cls(family, _tidy(arguments, 3) if FAMILIES[family].between else arguments)

    @property
    def named(self) -> dict[str, float]:
        keys = (parameter.key for parameter in FAMILIES[self.family].parameters)
        return dict(zip(keys, self.arguments, strict=True))

    @cached_property
    def distribution(self) -> Distribution:
        return FAMILIES[self.family].build(**self.named).within(self.low, self.high)

    @property
    def placing(self) -> tuple[float, float] | None:
        """Its centre and spread, if it has any of its own."""
        if "loc" in self.named:
            return self.named["loc"], self.named["scale"]
        if not (FAMILIES[self.family].between and self.distribution.proper):
            return None
        low, median, high = integrate(self.distribution).quantiles(0.16, 0.5, 0.84)
        return (rounded(median, 3), rounded((high - low) / 2, 3)) if high - low > SMALLEST else None

    @property
    def peak(self) -> float | None:
        """Where its density is highest, if it has a peak to move."""
        match self.named:
            case {"loc": loc}:
                return loc
            case {"a": a, "b": b} if min(a, b) >= 1 and a + b > 2:
                return (a - 1) / (a + b - 2)
            case {"shape": shape, "rate": rate} if shape > 1 and rate:
                return (shape - 1) / rate
            case {"meanlog": meanlog, "sdlog": sdlog}:
                return exp(meanlog - sdlog**2)
        return None

    def with_peak(self, peak: float) -> "Prior":
        """As firmly held, about another value; or unchanged, if it cannot peak there."""
        peak = min(max(peak, self.distribution.low), self.distribution.high)
        with suppress(InputError):
            match self.named:
                case {"loc": _loc}:
                    return self.but(loc=peak)
                case {"a": a, "b": b}:
                    new = rounded(1 + peak * (a + b - 2), 4)
                    return self.but(a=new, b=rounded(a + b - new, 12))
                case {"shape": shape} if peak > 0:
                    return self.but(rate=rounded((shape - 1) / peak, 4))
                case {"sdlog": sdlog} if peak > 0:
                    return self.but(meanlog=round(log(peak) + sdlog**2, 4))
        return self

    def widened(self, factor: float) -> "Prior | None":
        """About the same centre. None if it has no width, or that would pass a limit."""
        with suppress(InputError):
            match self.named:
                case {"loc": _loc, "scale": scale}:
                    return self.but(scale=rounded(scale * factor, 12))
                case {"sdlog": sdlog}:
                    return self.but(sdlog=rounded(sdlog * factor**0.5, 3))
                case {"a": _a} | {"shape": _a} if all(self.arguments):
                    return replace(
                        self, arguments=_tidy(tuple(a / factor for a in self.arguments), 3)
                    )
        return None

    def but(self, **changes: float) -> "Prior":
        return replace(self, arguments=tuple({**self.named, **changes}.values()))

    def holding_95_between(self, low: float, high: float, instead: str = "normal") -> "Prior":
        """The untruncated prior of this family, or `instead` of a flat one, with that interval."""
        if not checked(low) < checked(high):
            raise InputError(_("The lower bound must be below the upper bound."))
        family = self.family if self.arguments else instead
        standard = Prior.around(family, 0, 1)
        if between := FAMILIES[family].between:
            whole = standard.distribution
            if not whole.low < low < high < whole.high:
                message = _("Both must lie between {low} and {high}.")
                raise InputError(message.format(low=bound(whole.low), high=bound(whole.high)))
            return Prior(family, _tidy(between(low, high), 6))
        tails = {"df": self.named["df"]} if "df" in self.named else {}
        reach = central_interval(standard.but(**tails).distribution, 0.95)[1]
        scale = rounded((high - low) / 2 / reach, 6)
        return Prior.around(family, rounded((low + high) / 2, 15), scale).but(**tails)

    def label(self) -> str:
        """A name with numbers is notation, and stays Latin in every language."""
        name, numbers = FAMILIES[self.family].label, list(map(shortest, self.arguments))
        text = f"{name}({', '.join(numbers)})" if numbers else _(name)
        if self.family == "normal":  # Some languages write it with the variance.
            text = _("Normal({0}, {1})").format(*numbers)
        bounds = str(self).partition("[")[2].replace(",", ", ")
        text += f" [{bounds}" if bounds else ""
        return re.sub(r"-(?=[0-9∞])", "−", text.replace("inf", "∞"))

    def label_within(self, low: float, high: float) -> str:
        """As its unknown's range cuts it."""
        own = self.distribution
        if not self.arguments or (low <= own.low and own.high <= high):
            return self.label()
        low, high = max(low, own.low), min(high, own.high)
        if self.named.get("loc") == low and high == inf:
            return _("Half-{prior}").format(prior=replace(self, low=-inf).label())
        return replace(self, low=low, high=high).label()

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        text = f"{self.family}({','.join(map(shortest, self.arguments))})".removesuffix("()")
        truncated = self.low > -inf or self.high < inf
        return f"{text}[{shortest(self.low)},{shortest(self.high)}]" if truncated else text


def _tidy(arguments: Arguments, digits: int) -> Arguments:
    return tuple(rounded(argument, digits) for argument in arguments)


A_PRIOR = parsed_by(lambda text: str(Prior.parse(str(text))), optional=True)
"""Validates a setting that holds one."""
