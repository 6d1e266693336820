"""Two independent groups of one model, and their difference: the first less the second."""

from math import hypot, inf, sqrt
from typing import Annotated, Any, Self

from bayes_gui.declaration import Line, parsed_by, setting
from bayes_gui.inference.distributions import Distribution, Normal, Student
from bayes_gui.inference.exact.answer import log_bayes_factor
from bayes_gui.inference.exact.marginal import Marginal, central_interval
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Target, Traits
from bayes_gui.models.counted import Counted
from bayes_gui.models.data import Data, Noise, Values
from bayes_gui.models.differences import DELTA, BehrensFisher, Independent
from bayes_gui.models.effect import Effect, Standardised
from bayes_gui.models.mean import UNKNOWN, Mean
from bayes_gui.models.model import Classical, Doubt, Given, Model, Quantity, Suggestion, round_units
from bayes_gui.models.observed import Observed
from bayes_gui.models.priors import Prior
from bayes_gui.models.suggestions import located
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import shortest, significant, to_precision

SECOND = {f"{key}2": key for key in ("values", "n", "mean", "sd", "count", "exposure", "exposures")}
"""The settings of the second group, and the first's that they mirror."""
_AS_IT_IS = parsed_by(lambda model: model)


class TwoGroups(Model):
    """Its settings are those of the first group, with the second's data under a suffix of 2."""

    first: Annotated[Observed, _AS_IT_IS]
    second: Annotated[Observed, _AS_IT_IS]
    group1: Line = ""
    group2: Line = ""

    @classmethod
    def of(cls, kind: type[Observed], given: Given) -> Self:
        own = {key: given[key] for key in given.keys() & cls.model_fields.keys()}
        shared = {k: v for k, v in given.items() if k not in SECOND and k not in own}
        shared |= {key: own[key] for key in own.keys() & {"name", "unit"}}
        first = kind(**shared)
        rest = {key: value for key, value in shared.items() if key not in SECOND.values()}
        if word := first.settings().get("success"):  # Decided once, for both groups.
            rest["success"] = word
        try:
            second = kind(
                **rest | {SECOND[key]: given[key] for key in given.keys() & SECOND.keys()}
            )
        except InputError as error:
            raise _of_second(error) from None
        if first.simulated or second.simulated:
            raise InputError(_("A difference needs data for both groups."), "values")
        if first.groups:
            raise InputError(_("A difference is between two groups, not several."), "values")
        own |= {"first": first, "second": second}
        return cls(**own)

    def settings(self) -> dict[str, Any]:
        second = self.second.settings()
        own = {key: value for key, value in self if key not in ("first", "second")}
        return (
            self.first.settings() | {k: second[v] for k, v in SECOND.items() if v in second} | own
        )

    @property
    def source(self) -> str:
        return self.first.source

    @property
    def asks_about_null(self) -> bool:
        return True

    @property
    def names(self) -> tuple[str, str]:
        return self.group1 or "A", self.group2 or "B"

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        if sizes != (self.size,):
            raise InputError(_("A difference uses all of both groups."), "sizes")
        self.first.check((self.first.size,), priors)
        try:
            self.second.check((self.second.size,), priors)
        except InputError as error:
            raise _of_second(error) from None

    @property
    def size(self) -> int:
        return self.first.size

    def data(self, size: int, noise: Noise | None) -> Data:
        first, second = self.both()
        n = first.n and second.n and first.n + second.n
        return Data(n, (first.mean or 0) - (second.mean or 0))

    @property
    def has_observations(self) -> bool:
        return self.first.has_observations and self.second.has_observations

    def summarised(self) -> dict[str, Any]:
        second = {f"{key}2": value for key, value in self.second.summarised().items()}
        return self.first.summarised() | second | {"group1": self.group1, "group2": self.group2}

    def both(self) -> tuple[Data, Data]:
        return self.first.data(self.first.size, None), self.second.data(self.second.size, None)

    def doubts(self, data: Data, target: Target) -> list[Doubt]:
        """Heavy tails are for one group at a time, so that is what is offered."""
        apart: dict[str, Any] = dict.fromkeys(
            [*SECOND, "group1", "group2", "equal_sigma", "null", "priors"]
        )
        if self.first.values and self.second.values and len({*self.names}) == 2:
            apart["values"] = Values([*self.first.values, *self.second.values])
            apart["groups"] = dict(
                zip(self.names, (self.first.size, self.second.size), strict=True)
            )
        return [
            Doubt(
                f"{name}: {doubt.sentence}",
                _("Show each group by itself") if doubt.remedy and "groups" in apart else "",
                apart,
            )
            for name, group, own in zip(
                self.names, (self.first, self.second), self.both(), strict=True
            )
            for doubt in group.doubts(own, target)
        ]

    def lanes(self, prior: Prior) -> list[tuple[str, Model, Prior]]:
        own = Prior("flat") if self.belief(prior) else prior
        return [
            (name, group, own)
            for name, group in zip(self.names, (self.first, self.second), strict=True)
        ]

    def answer(self, estimate: str, interval: str, level: str, chance: str) -> str:
        if self.null:
            return super().answer(estimate, interval, level, chance)
        return _(
            "Independent groups: {0} exceeds {1} with probability {chance}. "
            "{symbol} is about {estimate} ({level}: {interval})"
        ).format(
            *self.names,
            chance=chance,
            symbol=self.quantity.symbol,
            estimate=estimate,
            level=level,
            interval=interval,
        )

    @property
    def observed_label(self) -> str:
        return self.first.observed_label

    def case_label(self, data: Data) -> str:
        return " − ".join(self.names)

    def described(self, data: Data) -> str:
        first, second = (self.first.described(each) for each in self.both())
        return _("{first} and {second}").format(first=first, second=second)

    @property
    def quantity(self) -> Quantity:
        single = self.first.quantity
        label = _("{quantity}: {0} − {1}").format(*self.names, quantity=single.name)
        noun = _("{0} − {1}, independent groups").format(*self.names)
        return Quantity(
            "difference",
            DELTA,
            label,
            noun,
            low=single.low - single.high,
            high=single.high - single.low,
            unit=single.unit,
        )

    def _introduction(self) -> str:
        sentence = _(
            "Two independent groups were compared, {0} and {1}; Δ is the first less the second."
        )
        return sentence.format(*self.names)

    def _summaries(self) -> str:
        parts = []
        for name, data in zip(self.names, self.both(), strict=True):
            n, mean, sd = data.summary
            shown = to_precision(mean, sd and sd / sqrt(n))
            parts.append(
                _("{name} averaged {mean} (SD {sd})").format(
                    name=name, mean=shown, sd=significant(sd)
                )
            )
        return _("{0}, and {1}.").format(*parts)

    def _pooled(self) -> tuple[float, float, int]:
        """The SD, the size of one group that would be as precise, and the degrees of freedom."""
        (n1, _mean1, sd1), (n2, _mean2, sd2) = (data.summary for data in self.both())
        squares = (n1 - 1) * (sd1 or 0) ** 2 + (n2 - 1) * (sd2 or 0) ** 2
        return sqrt(squares / max(n1 + n2 - 2, 1)), n1 * n2 / (n1 + n2), n1 + n2 - 2


class TwoMeans(TwoGroups):
    families = Mean.families

    first: Annotated[Mean, _AS_IT_IS]
    equal_sigma: bool = setting(
        False, N_("The groups share one σ"), N_("Pool the two groups' SDs.")
    )

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        for key, given in (
            ("tails", self.first.tails),
            ("sigma_prior", self.first.sigma_prior),
            ("follow", self.first.follow != "mu"),
        ):
            if given:
                raise InputError(_("This is for one group at a time, not for a difference."), key)
        super().check(sizes, priors)

    @property
    def _separate(self) -> bool:
        return self.first.sigma == UNKNOWN and not self.equal_sigma

    def traits(self, prior: Prior) -> Traits:
        proper = prior.distribution.proper and not self._separate
        return Traits(unknowns=1 + self._separate, proper_prior=proper)

    def target(self, data: Data, prior: Prior) -> Target:
        if not self._separate:
            return Copies(Posterior(prior.distribution, self._classical(data)), DELTA)
        first, second = map(self.first.likelihood, self.both())
        assert isinstance(first, Student) and isinstance(second, Student)
        return BehrensFisher(first, second, prior.distribution)

    def likelihood(self, data: Data) -> Distribution | None:
        return None if self._separate else self._classical(data)

    def classical(self, data: Data, level: float) -> Classical:
        name = _("t interval") if self.first.sigma == UNKNOWN else _("z interval")
        interval = central_interval(self._classical(data), level)
        return Classical(
            _("Welch's interval") if self._separate else name, interval, data.mean or 0.0
        )

    def units(self) -> tuple[float, float]:
        spread = self._pooled()[0] if self.first.sigma == UNKNOWN else self.first.sigma
        return round_units(self.data(0, None).mean or 0, spread)

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        return located(own, self.units(), self.null or 0.0)

    def sentences(self, data: Data) -> list[str]:
        if self.first.sigma != UNKNOWN:
            spread = _("σ was taken as known, σ = {sigma}.").format(
                sigma=shortest(self.first.sigma)
            )
        elif self.equal_sigma:
            spread = _("They shared one unknown σ, with a prior proportional to 1/σ.")
        else:
            spread = _("Each had its own unknown σ, with a prior proportional to 1/σ.")
        model = _("Observations were modelled as Normal, with a flat prior on the second mean.")
        return [self._introduction(), model, spread, self._summaries()]

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        sigmas = ("σ_1", "σ_2") if self._separate else ("σ", "σ")
        return [
            f"x_i ~ Normal(μ_2 + Δ, {sigmas[0]})",
            f"y_j ~ Normal(μ_2, {sigmas[1]})",
            f"Δ ~ p = {prior.label()}",
            "p(Δ | x, y) ∝ p(Δ) ∫ L_1(μ_2 + Δ) L_2(μ_2) dμ_2",
        ]

    def _classical(self, data: Data) -> Distribution:
        """The likelihood of the difference or, with separate σs, Welch's approximation to it."""
        difference, (sd, n, df) = data.mean or 0.0, self._pooled()
        if self.first.sigma != UNKNOWN:
            return Normal(difference, self.first.sigma / sqrt(n))
        if self.equal_sigma:
            return Student(difference, sd / sqrt(n), df=df)
        parts = [((sd or 0) / sqrt(n), n - 1) for n, _mean, sd in (d.summary for d in self.both())]
        error = hypot(*(each for each, _df in parts))
        return Student(
            difference, error, df=1 / sum((each / error) ** 4 / df for each, df in parts)
        )


class TwoGroupEffect(TwoGroups):
    families = Effect.families

    @property
    def tested(self) -> float:
        return 0.0

    @property
    def draggable(self) -> tuple[str, ...]:
        return self.first.draggable

    def traits(self, prior: Prior) -> Traits:
        return self.first.traits(prior)

    def target(self, data: Data, prior: Prior) -> Standardised:
        sd, n, df = self._pooled()
        return Standardised(
            ((data.mean or 0) - (self.null or 0)) / sd, sd, n, df, prior.distribution
        )

    def units(self) -> tuple[float, float]:
        return self.first.units()

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        return self.first.suggestions(own)

    def scaled(self, own: Prior, factor: float) -> Suggestion | None:
        return self.first.scaled(own, factor)

    @property
    def quantity(self) -> Quantity:
        noun = _("the effect size of {0} − {1}, independent groups").format(*self.names)
        return super().quantity._replace(key="delta", symbol="δ", noun=noun)

    def sentences(self, data: Data) -> list[str]:
        model = _(
            "Observations were modelled as Normal with a shared σ, the effect size "
            "δ = (Δ − {null})/σ, and a prior on σ proportional to 1/σ."
        )
        return [
            self._introduction(),
            model.format(null=shortest(self.null or 0)),
            self._summaries(),
        ]

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        return [
            "x_i ~ Normal(μ_2 + σ δ, σ)",
            "y_j ~ Normal(μ_2, σ),  σ ~ 1/σ",
            f"δ ~ p = {prior.label()}",
        ]


class TwoCounts(TwoGroups):
    """Proportions or rates. The prior is each group's."""

    first: Annotated[Counted, _AS_IT_IS]

    @property
    def families(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.first.families

    @property
    def draggable(self) -> tuple[str, ...]:
        return ("null",)

    def traits(self, prior: Prior) -> Traits:
        return Traits(unknowns=2, proper_prior=self.first.belief(prior).proper)

    def target(self, data: Data, prior: Prior) -> Independent:
        first, second = (self.first.posterior(each, prior) for each in self.both())
        return Independent(first, second, self.first.quantity.symbol)

    def belief(self, prior: Prior) -> None:
        return None

    def log_bayes_factor(self, data: Data, prior: Prior, marginal: Marginal) -> float | None:
        """Against one shared value with the same prior."""
        belief, (first, second) = self.first.belief(prior), self.both()
        if self.tested or not belief.proper:
            return None
        pooled = Data(
            None, None, None, first.count + second.count, first.exposure + second.exposure
        )
        posteriors = [self.first.posterior(each, prior) for each in (pooled, first, second)]
        # Each evidence is taken relative to the likelihood at one common value, which cancels.
        at = min(posteriors[0].link.centre, 1 - 1e-12 if belief.high <= 1 else inf)
        shared, *apart = (
            log_bayes_factor(Marginal.of(p), belief, p.likelihood, at) for p in posteriors
        )
        return None if shared is None or None in apart else sum(filter(None, apart)) - shared

    def in_conflict(self, data: Data, prior: Prior) -> bool:
        return any(self.first.in_conflict(each, prior) for each in self.both())

    def classical(self, data: Data, level: float) -> Classical:
        """Each group's interval, combined as Newcombe (1998) does Wilson's."""
        (below1, above1), (below2, above2) = (
            [abs(end - (each.mean or 0)) for end in self.first.classical(each, level).interval]
            for each in self.both()
        )
        centre = data.mean or 0.0
        ends = centre - hypot(below1, above2), centre + hypot(above1, below2)
        return Classical(_("Newcombe's interval"), ends, centre)

    def units(self) -> tuple[float, float]:
        return self.first.units()

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        return self.first.suggestions(own)

    def scaled(self, own: Prior, factor: float) -> Suggestion | None:
        return self.first.scaled(own, factor)

    def hypotheses(self) -> tuple[str, str]:
        return _("each group has its own value"), _("they share one")

    def sentences(self, data: Data) -> list[str]:
        shared = _("The prior was each group's, independently.")
        return [self._introduction(), *self.first.sentences(self.both()[0]), shared]

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        first, second = (self.first.formulas(each, prior) for each in self.both())
        symbol = self.first.quantity.symbol
        own = [line for line in second if line not in first]
        return [*first, *own, f"Δ = {symbol}_1 − {symbol}_2"]


def _of_second(error: InputError) -> InputError:
    return InputError(
        str(error), f"{error.field}2" if error.field in SECOND.values() else error.field
    )
