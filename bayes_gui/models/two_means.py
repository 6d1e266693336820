"""The difference of two groups' means, in their units or as an effect size."""

from math import hypot, sqrt
from typing import Annotated, Any

import numpy as np

from bayes_gui.declaration import Look, setting
from bayes_gui.inference.distributions import Distribution, Normal, Student
from bayes_gui.inference.exact.marginal import central_interval
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Target, Traits
from bayes_gui.models.base.checks import outliers
from bayes_gui.models.base.data import Data, Values
from bayes_gui.models.base.mean_settings import UNKNOWN, is_unknown
from bayes_gui.models.base.measured import LEAVE_THEM_OUT, Measured, with_and_without
from bayes_gui.models.base.model import PRIORS, Model
from bayes_gui.models.base.parts import Classical, Doubt, Quantity, Suggestion, round_units
from bayes_gui.models.base.two_groups import AS_IT_IS, DELTA, SECOND, TwoGroups
from bayes_gui.models.effect import Standardised, rough_likelihood
from bayes_gui.models.mean import Mean
from bayes_gui.models.priors.prior import Prior
from bayes_gui.models.priors.suggestions import located
from bayes_gui.models.targets.behrens_fisher import BehrensFisher
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import probability, shortest, significant, to_precision


class _TwoMeasured(TwoGroups):
    first: Annotated[Measured, AS_IT_IS]
    second: Annotated[Measured, AS_IT_IS]

    def variants(self) -> list[tuple[str, Model]]:
        trimmed = self.copied(first=self.first.trimmed(), second=self.second.trimmed())
        left_out = [*(self.first.without or ()), *(self.second.without or ())]
        return with_and_without(self, trimmed, left_out) or super().variants()

    def doubts(self, data: Data, target: Target) -> list[Doubt]:
        """What a group offers for its outliers is for one group, so these are offered instead."""
        doubts = super().doubts(data, target)
        remedies = self._remedies() if any(doubt.remedies for doubt in doubts) else {}
        return [Doubt(doubt.sentence, remedies if doubt.remedies else {}) for doubt in doubts]

    def _remedies(self) -> dict[str, dict[str, Any]]:
        groups = {"without": self.first.values, "without2": self.second.values}
        wild = {key: (values and outliers(values.array)) or None for key, values in groups.items()}
        remedies: dict[str, dict[str, Any]] = {_(LEAVE_THEM_OUT): wild}
        if self.first.values and self.second.values and len({*self.names}) == 2:
            dropped = [*SECOND, "without", "group1", "group2", "equal_sigma", "null", "priors"]
            remedies[_("Show each group by itself")] = dict.fromkeys(dropped) | {
                "values": Values(np.append(self.first.values.array, self.second.values.array)),
                "groups": dict(zip(self.names, (self.first.size, self.second.size), strict=True)),
            }
        return remedies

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
        sentence = _("{0}, and {1}.").format(*parts)
        return f"{self.observed_label}: {sentence}" if self.name or self.unit else sentence

    def _pooled(self) -> tuple[float, float, int]:
        """The SD, the size of one group that would be as precise, and the degrees of freedom."""
        (n1, _mean1, sd1), (n2, _mean2, sd2) = (data.summary for data in self.both())
        squares = (n1 - 1) * (sd1 or 0) ** 2 + (n2 - 1) * (sd2 or 0) ** 2
        return sqrt(squares / max(n1 + n2 - 2, 1)), n1 * n2 / (n1 + n2), n1 + n2 - 2


class TwoMeans(_TwoMeasured):
    priors_keep_their_meaning = False

    first: Annotated[Mean, AS_IT_IS]
    equal_sigma: Annotated[bool, Look("tick", is_unknown)] = setting(
        False, N_("The groups share one σ"), N_("Pool the two groups' SDs.")
    )

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        for key in ("tails", "sigma_prior"):
            if getattr(self.first, key):
                raise InputError(_("This is for one group at a time, not for a difference."), key)
        super().check(sizes, priors)

    @property
    def _separate(self) -> bool:
        return self.first.sigma == UNKNOWN and not self.equal_sigma

    def traits(self, prior: Prior) -> Traits:
        proper = prior.distribution.proper and not self._separate
        return Traits(unknowns=1 + self._separate, proper_prior=proper)

    @property
    def parameters(self) -> list[Quantity]:
        return [self.difference._replace(prior=PRIORS), *[self.of_group(1)] * self._separate]

    def density(self, data: Data, prior: Prior) -> Target:
        if not self._separate:
            return Copies(Posterior(prior.distribution, self._classical(data)), DELTA)
        first, second = map(self.first.likelihood, self.both())
        assert isinstance(first, Student) and isinstance(second, Student)
        return BehrensFisher(first, second, prior.distribution)

    def likelihood(self, data: Data) -> Distribution | None:
        return None if self._separate else self._classical(data)

    def guess(self, data: Data) -> Distribution:
        return self._classical(data)

    def classical(self, data: Data, level: float) -> Classical | None:
        if self.follow:
            return self.first.classical(self.both()[1], level)
        name = _("t interval") if self.first.sigma == UNKNOWN else _("z interval")
        interval = central_interval(self._classical(data), level)
        return Classical(
            _("Welch's interval") if self._separate else name, interval, data.mean or 0.0
        )

    def unlike_the_classical(self, prior: Prior) -> list[str]:
        separate = _("the two allow differently for the uncertainty in the groups' separate σs")
        return super().unlike_the_classical(prior) + [separate] * self._separate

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


class TwoGroupEffect(_TwoMeasured):
    always_tests = True
    handles = ("prior",)

    def guess(self, data: Data) -> Normal:
        sd, n, df = self._pooled()
        return rough_likelihood(((data.mean or 0) - self.limit) / sd, n, df)

    @property
    def compared(self) -> str:
        return _("the mean")

    def ranking(self, above_zero: float) -> str:
        if not self.null:
            return super().ranking(above_zero)
        sentence = _("the difference of the means, {0} − {1}, is above {null} with probability {p}")
        return sentence.format(*self.names, null=shortest(self.null), p=probability(above_zero))

    def traits(self, prior: Prior) -> Traits:
        return self.first.traits(prior)

    def density(self, data: Data, prior: Prior) -> Standardised:
        sd, n, df = self._pooled()
        return Standardised(self.guess(data).loc, sd, n, df, prior.distribution)

    @property
    def parameters(self) -> list[Quantity]:
        noun = _("the effect size of {0} − {1}, independent groups").format(*self.names)
        delta = self.difference._replace(key="delta", symbol="δ", noun=noun, prior=PRIORS)
        return [delta, self.first.sigma_parameter]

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
            f"x_i ~ Normal(μ_2{f' + {shortest(self.null)}' if self.null else ''} + σ δ, σ)",
            "y_j ~ Normal(μ_2, σ),  σ ~ 1/σ",
            f"δ ~ p = {prior.label()}",
        ]
