"""Any density of one or two unknowns, from its typed logarithm."""

import re
from functools import cached_property
from math import ceil, log10
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from bayes_gui.declaration import SMALLEST, Given, Look, checked, each, parsed_by, setting
from bayes_gui.inference.arrays import Interval
from bayes_gui.inference.cancelling import Wish
from bayes_gui.inference.exact import nested
from bayes_gui.inference.exact.marginal import Marginal
from bayes_gui.inference.target import Copies, Target, Traits
from bayes_gui.models.base.data import Data, Noise
from bayes_gui.models.base.model import Model
from bayes_gui.models.base.parts import MOST_DIALS, Dial, Doubt, Quantity, Source
from bayes_gui.models.priors.prior import Prior
from bayes_gui.models.targets.typed import Landscape, TypedLine, TypedPlane
from bayes_gui.text.errors import InputError
from bayes_gui.text.expression import FUNCTIONS, NAME, Expression, parse_expression, split_arguments
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import plain, shortest

VARIABLES = ("x", "y")
_AGREEMENT = 1e-4  # In SDs, or as a probability.
_VISIBLE = 0.005  # Of the mass.


def _range(text: Any) -> Interval:
    ends = split_arguments(plain(text).strip("[]")) if isinstance(text, str) else list(text)
    if len(ends) != 2:
        raise InputError(_("Write bounds as [0,1]."))
    if re.search("inf", str(ends)):
        raise InputError(_("The bounds must be finite."))
    low, high = map(checked, ends)
    if not high - low > max(1e-9 * max(-low, high), SMALLEST):
        raise InputError(_("The lower bound must be below the upper bound."))
    return low, high


def _named(text: Any) -> tuple[str, Any]:
    """The two sides of "rho=0.95". With no name, the first is empty."""
    if not (isinstance(text, str) and "=" in plain(text)):
        return "", text
    name, _sign, rest = map(str.strip, plain(text).partition("="))
    if not re.fullmatch(NAME, name) or name in ("pi", *FUNCTIONS) or "π" in name or len(name) > 40:
        raise InputError(_("“{text}” cannot be a name.").format(text=name[:40]))
    return name, rest


def _bounds(given: Any) -> tuple[str, ...]:
    if isinstance(given, dict):
        given = [f"{name}={list(ends)}" for name, ends in given.items()]
    elif isinstance(given, str):
        given = re.findall(r"(?:[^\s,;=\[\]]+ *= *)?\[[^\]]*\]", plain(given)) or given
    elif not isinstance(given, list | tuple):
        raise InputError(_("Write bounds as [0,1]."))
    elif given and not isinstance(given[0], str | list | tuple):
        given = [given]
    named = [(name, _range(ends)) for name, ends in each(_named, given)]
    if len(named) > len(VARIABLES):
        raise InputError(_("A formula has at most two unknowns."))
    return tuple(
        f"{name and name + '='}[{shortest(low)},{shortest(high)}]" for name, (low, high) in named
    )


def _constants(given: Any) -> tuple[str, ...]:
    if isinstance(given, dict):
        given = [f"{name}={value}" for name, value in given.items()]
    # A new one starts at each name that has an equals sign, so a value may hold a decimal comma.
    text = plain(" ".join(map(str, [given] if isinstance(given, str) else given)))
    named = [
        _named(part) for part in re.split(r"[\s,;]+(?=[^\s,;=]+ *=)", text.strip(",;")) if part
    ]
    if not all(name for name, _value in named):
        raise InputError(_("Write a constant as rho=0.95."))
    if len(named) > MOST_DIALS:
        raise InputError(_("The limit is {most:,} values.").format(most=MOST_DIALS))
    return tuple(f"{name}={shortest(checked(value))}" for name, value in named)


def _formula(text: object) -> str:
    return " ".join(str(text).split())


class Formula(Model):
    title = N_("Formula")
    sources: ClassVar[dict[str, Source]] = {
        "formula": Source(N_("My formula"), ("log_density", "bounds"), ("let",))
    }
    families = ()
    numerical = True
    handles = ("null",)
    example: ClassVar[Given] = {"log_density": "-x^2/2 - 2*(y - x^2)^2", "bounds": "[-4,4] [-3,18]"}

    log_density: Annotated[str | None, parsed_by(_formula, optional=True), Look("lines")] = setting(
        None,
        N_("Log density"),
        N_(
            "In x, or x and y, up to a constant: "
            "+ - * / ^ pi exp log log1p sqrt abs sin cos lgamma."
        ),
    )
    bounds: Annotated[
        tuple[str, ...] | None, parsed_by(_bounds, optional=True), Look("text", repeats=True)
    ] = setting(
        None,
        N_("Bounds"),
        N_("The range of x, as in [0,1], and then that of y. alpha=[0,1] names one."),
    )
    let: Annotated[
        tuple[str, ...],
        parsed_by(_constants),
        Look("text", hint=N_("such as rho=0.95"), repeats=True),
    ] = setting(
        (),
        N_("Constants"),
        N_("Named numbers for the formula, as in rho=0.95. Each gets a slider."),
    )

    @classmethod
    def claims(cls, given: Given) -> bool:
        return any(given.get(key) is not None for key in ("log_density", "bounds"))

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        names = [*self.unknowns, *(_named(text)[0] for text in self.let)]
        if twice := [name for name in names if names.count(name) > 1]:
            message = _("“{name}” names two things.").format(name=twice[0])
            raise InputError(message, "let" if twice[0] in self.constants else "bounds")
        has_y = self.follow == "y" or "y" in re.findall(NAME, plain(self.log_density or ""))
        if has_y and "y" not in names and len(self.ranges) == 1:
            raise InputError(_("Give bounds for y too, after those for x."), "bounds")
        try:
            self._expression()
        except InputError as error:
            raise InputError(str(error), "log_density") from None
        return self

    @property
    def unknowns(self) -> list[str]:
        return [
            _named(text)[0] or usual
            for text, usual in zip(self.bounds or (), VARIABLES, strict=False)
        ]

    @property
    def ranges(self) -> list[Interval]:
        return [_range(_named(text)[1]) for text in self.bounds or ()]

    @property
    def constants(self) -> dict[str, float]:
        return {name: float(value) for name, value in map(_named, self.let)}

    def _expression(self) -> Expression:
        whole = parse_expression(self.log_density or "", (*self.unknowns, *self.constants))
        numbers = list(map(np.float64, self.constants.values()))
        return lambda unknowns: whole([*unknowns, *numbers])

    def dials(self) -> dict[str, Dial]:
        def dial(name: str, value: float) -> Dial:
            spread = 10.0 ** ceil(log10(abs(value) or 1) - 1)
            return Dial(name, value, lambda to: {"let": self.constants | {name: to}}, spread)

        return {f"let {name}": dial(name, value) for name, value in self.constants.items()}

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        if priors != [Prior(self.usual_prior)]:
            raise InputError(_("A formula has no prior: write it into the log density."), "priors")

    @property
    def size(self) -> int:
        return 1

    def data(self, size: int, noise: Noise | None) -> Data:
        return Data(None, None)

    def traits(self, prior: Prior) -> Traits:
        return Traits(len(self.ranges), has_prior=False, drawable_likelihood=False)

    def density(self, data: Data, prior: Prior) -> Target:
        return self._over(Landscape(self._expression(), self.ranges, self.unknowns))

    def _over(self, landscape: Landscape) -> Target:
        if len(self.ranges) == 1:
            return Copies(TypedLine(landscape), self.unknowns[0])
        return TypedPlane(landscape)

    def marginal(self, target: Target, cancelled: Wish) -> Marginal:
        """On two meshes, which must agree."""
        finer = self._over(_typed(target).landscape.finer()).following(target.followed)
        coarse, fine = (nested.marginal(each, cancelled) for each in (target, finer))
        if not (_agree(coarse, fine) and fine.unresolved < _AGREEMENT):
            raise InputError(
                _(
                    "Two meshes disagree on this density, so there is no numerical answer. It may "
                    "have a spike, fast ripples or an infinite integral. Try narrower bounds."
                ),
                "log_density",
            )
        return fine

    def doubts(self, data: Data, target: Target) -> list[Doubt]:
        if _typed(target).landscape.share_cut_off() < _VISIBLE:
            return []
        return [Doubt(_("The bounds cut off a visible part of the density."))]

    @property
    def parameters(self) -> list[Quantity]:
        found = []
        for key, (low, high) in zip(self.unknowns, self.ranges, strict=True):
            name, unit = (self.name, self.unit) if key == self._measured else ("", "")
            found.append(Quantity(key, key, name or key, key, "", low, high, unit, null=0.0))
        return found

    @cached_property
    def _measured(self) -> str:
        """The name and unit are of the unknown that the user follows, whichever a plot does."""
        return self.follow or self.unknowns[0]

    def described(self, data: Data) -> str:
        return ""

    def sentences(self, data: Data) -> list[str]:
        sentence = _("The log density was {formula}, up to a constant, for {bounds}.")
        return [sentence.format(formula=self.log_density, bounds=self._domain())]

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        terms = re.split(r" (?=[-+] )", self.log_density or "")
        return ["log pL =", *(f"    {term}" for term in terms), self._domain()]

    def _domain(self) -> str:
        pairs = zip(self.unknowns, self.ranges, strict=True)
        ranges = (f"{shortest(low)} ≤ {name} ≤ {shortest(high)}" for name, (low, high) in pairs)
        return ", ".join([*ranges, *(text.replace("=", " = ") for text in self.let)])


def _typed(target: Target) -> TypedLine | TypedPlane:
    typed = target.density if isinstance(target, Copies) else target
    assert isinstance(typed, TypedLine | TypedPlane)
    return typed


def _agree(coarse: Marginal, fine: Marginal) -> bool:
    """On the mean, the SD, and the mass in either tail."""
    tails, figures = fine.rough_quantiles(0.025, 0.975), []
    for marginal in (coarse, fine):
        mean = marginal.moment(1) or 0.0
        figures.append((mean, (marginal.moment(2, mean) or 0.0) ** 0.5))
    moved = np.abs(coarse.above_offsets(tails) - fine.above_offsets(tails)).max()
    return bool(np.ptp(figures, axis=0).max() < _AGREEMENT * figures[1][1] and moved < _AGREEMENT)
