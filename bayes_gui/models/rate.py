"""A rate, from Poisson counts of events over some exposure."""

from math import inf
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import model_validator

from bayes_gui.declaration import SMALLEST, Given, Line, Look, between, setting, whole_number
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.exact.marginal import Marginal, central_interval
from bayes_gui.inference.positive import Gamma
from bayes_gui.inference.target import Target
from bayes_gui.models.base.checks import dispersion_note
from bayes_gui.models.base.counted import Counted
from bayes_gui.models.base.data import Column, Data, Noise, Values
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.models.base.model import PRIORS
from bayes_gui.models.base.observed import MOST_SIMULATED_VALUES, own_values, simulation
from bayes_gui.models.base.parts import Classical, Doubt, Quantity, Reading, Source, Suggestion
from bayes_gui.models.base.predictive import Events, Predictive
from bayes_gui.models.priors.prior import Prior
from bayes_gui.models.priors.suggestions import fixed
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import rounded, shortest, significant

MOST_EVENTS = 10**10


class Rate(Counted):
    title = N_("Rate")
    sources: ClassVar[dict[str, Source]] = {
        SIMULATED: simulation(),
        "events": Source(N_("My count"), ("count", "exposure"), ("name", "unit")),
        VALUES: own_values("exposures"),
    }
    families = ("gamma", "lognormal", "uniform", "normal", "cauchy", "student", "laplace", "flat")
    prior_range = (0.0, inf)
    usual_prior = "gamma(0.5,0)"
    default_null = 1.0
    statistic = N_("Observed rate")
    next_value = N_("Count in the next unit, {level}")

    unit: Line = setting("", N_("Unit"), N_("The rate's unit, such as “per year”."))
    true_mean: Annotated[float, between(0)] = setting(
        3.0, N_("True rate"), N_("The events expected in each simulated unit of exposure.")
    )
    count: Annotated[int | None, whole_number(0, MOST_EVENTS, optional=True)] = setting(
        None, N_("Events"), N_("The number of events.")
    )
    exposure: Annotated[float | None, between(SMALLEST, optional=True)] = setting(
        None, N_("Exposure"), N_("The time, area or number at risk in which they were counted.")
    )
    exposures: Annotated[
        Column, Look("values", hint=N_("Each count's exposure, if it is not 1"))
    ] = setting(
        None, N_("Exposures"), N_("One for each count. Without them, each has an exposure of 1.")
    )

    @classmethod
    def claims(cls, given: Given) -> bool:
        return any(given.get(key) is not None for key in ("exposure", "exposures"))

    @classmethod
    def reading(cls, given: Given, key: str) -> Reading:
        reading = super().reading(given, key)
        if key.startswith("exposures") and isinstance(values := given.get(key), Values):
            note = _("Exposures: {n:,}, in all {total}")
            total = significant(values.array.sum(), 6)
            return reading._replace(note=note.format(n=len(values), total=total))
        return reading

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.values is not None and not self.values.are_counts:
            raise InputError(_("For a rate, the values must be whole numbers from 0 up."), VALUES)
        if self.values is not None and self.values.summary.mean * self.size > MOST_EVENTS:
            raise _too_many(VALUES)
        if self.exposures is not None and (
            len(self.exposures) != len(self.values or ()) or self.exposures.array.min() < SMALLEST
        ):
            raise InputError(_("Each count needs an exposure greater than 0."), "exposures")
        return self

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        super().check(sizes, priors)
        if self.simulated and self.true_mean * max(sizes) > MOST_EVENTS:
            raise _too_many("true_mean")

    @property
    def size(self) -> int:
        return len(self.values or ()) or 1

    def part(self, start: int, stop: int) -> Self:
        return (
            super()
            .part(start, stop)
            .copied(exposures=self.exposures and self.exposures.part(start, stop))
        )

    def data(self, size: int, noise: Noise | None) -> Data:
        if noise:
            expected = size * self.true_mean
            count = (
                noise.tally(expected, inf, lambda k: np.log(expected / (k + 1))) if expected else 0
            )
            return Data(size, count / size, None, count, size)
        if self.values is None:
            assert self.count is not None and self.exposure is not None
            return Data(None, self.count / self.exposure, None, self.count, self.exposure)
        values = self.values.part(0, size)
        count = int(values.array.sum())
        exposure = float(self.exposures.array[:size].sum()) if self.exposures else size
        sd = None if self.exposures else values.summary.sd
        return Data(size, count / exposure, sd, count, exposure, values)

    def observations(self, data: Data, noise: Noise | None) -> Floats | None:
        if noise is None or noise.n > MOST_SIMULATED_VALUES:
            return super().observations(data, noise)
        shares = np.full(noise.n, 1 / noise.n)
        return noise.value_stream().multinomial(data.count, shares).astype(float)

    def likelihood(self, data: Data) -> Gamma:
        return Gamma(data.count + 1, data.exposure)

    def pivots(self, data: Data) -> tuple[Gamma | None, Gamma]:
        return Gamma(data.count, data.exposure) if data.count else None, self.likelihood(data)

    def classical(self, data: Data, level: float) -> Classical:
        """Garwood's."""
        lower, upper = self.pivots(data)
        low = central_interval(lower, level)[0] if lower else 0.0
        high = central_interval(upper, level)[1]
        return Classical(_("Exact Poisson interval"), (low, high), data.count / data.exposure)

    def predictive(self, data: Data, marginal: Marginal) -> Events:
        return Events(marginal.masses, marginal.values)

    def replica(self, data: Data, marginal: Marginal) -> tuple[Predictive, Floats] | None:
        """Counts of unequal exposures cannot share a plot, so there it is their total."""
        if data.values and not self.exposures:
            return super().replica(data, marginal)
        return Events(marginal.masses, marginal.values * data.exposure), np.array(
            [float(data.count)]
        )

    def doubts(self, data: Data, target: Target) -> list[Doubt]:
        notes = self.pooling()
        if counts := data.values:
            exposures = (
                self.exposures.array[: len(counts)] if self.exposures else np.ones(len(counts))
            )
            notes.append(dispersion_note(counts.array, exposures))
        return [Doubt(note) for note in notes if note]

    def units(self) -> tuple[float, float]:
        if self.simulated:
            return 2.0, 2.0
        data = self.data(self.size, None)
        typical = rounded(max(data.count, 1) / data.exposure)
        return typical, typical

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        centre = (own.placing or self.units())[0]
        from_data = own.placing is None and not self.simulated
        recipes = {
            "exponential": ("gamma", centre, centre),
            "firm gamma": ("gamma", centre, centre / 5),
            "lower gamma": ("gamma", centre / 2, centre / 4),
            "higher gamma": ("gamma", 2 * centre, centre),
            "lognormal": ("lognormal", centre, centre),
            "half-cauchy": ("cauchy", 0, centre),
        }
        found = {name: Suggestion(Prior.around(*how), from_data) for name, how in recipes.items()}
        return found | fixed("gamma(0.5,0)", "flat")

    @property
    def parameters(self) -> list[Quantity]:
        label = _("Rate of {name}").format(name=self.name) if self.name else _("Rate λ")
        rate = Quantity("lambda", "λ", label, _("the rate"), _("True rate"), *self.prior_range)
        return [rate._replace(unit=self.unit, prior=PRIORS, true_value=self.true_mean)]

    @property
    def observed_label(self) -> str:
        return self.name or _("Events")

    def described(self, data: Data) -> str:
        return _("{count:,} in an exposure of {exposure}").format(
            count=data.count, exposure=significant(data.exposure, 6)
        )

    def sentences(self, data: Data) -> list[str]:
        sentence = (
            _("Counts of {name} were modelled as Poisson, with a rate λ per unit of exposure.")
            if self.name
            else _("Counts were modelled as Poisson, with a rate λ per unit of exposure.")
        )
        simulated = _("The data were simulated with a true rate of {rate}.")
        return [
            sentence.format(name=self.name),
            *[_("The unit of λ is “{unit}”.").format(unit=self.unit)] * bool(self.unit),
            *[simulated.format(rate=shortest(self.true_mean))] * self.simulated,
        ]

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        exposure = significant(data.exposure, 6)
        return [
            "k ~ Poisson(λ T)",
            f"λ ~ {self.prior_label(prior)}",
            f"T = {exposure},  k = {data.count:,}",
            f"L = λ^{{{data.count}}} exp(−{exposure} λ)",
            *self.update(prior, "gamma", data.count, data.exposure),
        ]


def _too_many(field: str) -> InputError:
    return InputError(_("The limit is {most:,} events in all.").format(most=MOST_EVENTS), field)
