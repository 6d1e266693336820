"""The mean of Normal, or Student-t, observations, with σ known or not."""

from math import inf, sqrt

import numpy as np

from bayes_gui.declaration import Given
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution, Normal, Student
from bayes_gui.inference.exact.marginal import Marginal, central_interval
from bayes_gui.inference.positive import InverseChi
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Target, Traits
from bayes_gui.models.base.data import Data
from bayes_gui.models.base.mean_settings import NORMAL, UNKNOWN, MeanSettings
from bayes_gui.models.base.model import PRIORS, Model
from bayes_gui.models.base.parts import (
    Classical,
    Doubt,
    Quantity,
    Suggestion,
    round_units,
)
from bayes_gui.models.base.predictive import Measurement
from bayes_gui.models.priors.prior import Prior
from bayes_gui.models.priors.suggestions import located
from bayes_gui.models.targets.heavy_tails import MOST_HEAVY_VALUES, HeavyLikelihood, HeavyScatter
from bayes_gui.models.targets.location_scale import (
    LocationScale,
    Scatter,
    decays,
    has_closed_conditionals,
)
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import shortest, significant, to_precision

_USUAL_TAILS = 4.0


class Mean(MeanSettings):
    title = N_("Mean")
    families = (
        "normal",
        "cauchy",
        "student",
        "laplace",
        "uniform",
        "flat",
        "gamma",
        "lognormal",
        "beta",
    )

    @property
    def samples_sigma(self) -> bool:
        needed = self.sigma_prior or self.df < NORMAL or self.follow == "sigma"
        return self.sigma == UNKNOWN and bool(needed)

    @property
    def prior_of_sigma(self) -> Distribution:
        return self.cut(Prior.parse(self.sigma_prior or "reciprocal"), 0, inf, "sigma_prior")

    def variants(self) -> list[tuple[str, Model]]:
        """Each has its own tails first, and the others after them for the sake of its words."""
        if len(tails := self.tails or ()) < 2:
            return super().variants()
        return [
            (" · ".join(filter(None, [group, _tail_label(df)])), model.copied(tails=(df, *tails)))
            for group, model in super().variants()
            for df in tails
        ]

    def with_every_unknown(self) -> Model:
        implied = self.sigma == UNKNOWN and not self.sigma_prior and self.df == NORMAL
        return self.copied(sigma_prior="reciprocal") if implied else self

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        super().check(sizes, priors)
        if self.sigma != UNKNOWN:
            return
        if self.prior_of_sigma.power_at_zero <= -1 or (self.n and self.n > 1 and self.sd is None):
            advice = _("One value, or values that are all equal, cannot tell σ. Give a known σ.")
            self.require_spread(sizes, advice, "sigma")
        for size in sizes if self.samples_sigma and not self.simulated else ():
            for prior in priors:
                decays(
                    self._scatter(self.data(size, None)), prior.distribution, self.prior_of_sigma
                )

    @property
    def simulated_sigma(self) -> float:
        return self.true_sigma if self.sigma == UNKNOWN else self.sigma

    def traits(self, prior: Prior) -> Traits:
        belief, normal = prior.distribution, self.df == NORMAL
        if not self.samples_sigma:
            return Traits(proper_prior=belief.proper, drawable_likelihood=normal)
        return Traits(
            unknowns=2,
            proper_prior=belief.proper and self.prior_of_sigma.proper,
            drawable_likelihood=normal and (self.simulated or bool(self.data(self.size, None).sd)),
            closed_conditionals=normal and has_closed_conditionals(belief, self.prior_of_sigma),
        )

    def density(self, data: Data, prior: Prior) -> Target:
        if self.samples_sigma:
            return LocationScale(self._scatter(data), prior.distribution, self.prior_of_sigma)
        likelihood = self.likelihood(data)
        assert likelihood is not None
        return Copies(Posterior(prior.distribution, likelihood), "μ")

    def likelihood(self, data: Data) -> Distribution | None:
        if self.samples_sigma:
            return None
        if self.sigma != UNKNOWN and isinstance(heavy := self._scatter(data), HeavyScatter):
            return HeavyLikelihood(heavy, self.sigma)
        return self._sampling_distribution(data)

    def guess(self, data: Data) -> Distribution | None:
        if not self.samples_sigma:
            return self.likelihood(data)
        like = self._scatter(data).modes[0]
        if not like.spread:
            return None
        return Student(like.centre, like.spread / sqrt(like.n), df=min(like.n - 1, self.df))

    def unlike_the_classical(self, prior: Prior) -> list[str]:
        reasons = super().unlike_the_classical(prior)
        if self.sigma_prior not in (None, "reciprocal"):
            reasons = [_("only the credible interval uses the priors")]
        return reasons + [_("heavy tails give distant values less weight")] * (self.df < NORMAL)

    def classical(self, data: Data, level: float) -> Classical | None:
        of_a_scale = self.follow == "sigma" and self.df < NORMAL
        if of_a_scale or (self.sigma == UNKNOWN and not data.sd):
            return None
        n, mean, sd = data.summary
        if self.follow == "sigma":
            return Classical(
                _("χ² interval"), central_interval(InverseChi(n - 1, sd or 0), level), sd or 0
            )
        name = _("t interval") if self.sigma == UNKNOWN else _("z interval")
        return Classical(name, central_interval(self._sampling_distribution(data), level), mean)

    def predictive(self, data: Data, marginal: Marginal) -> Measurement:
        if self.samples_sigma:
            (mu, sigma), masses = marginal.joint
            return Measurement(masses, mu, sigma, self.df)
        if self.sigma != UNKNOWN:
            return Measurement(marginal.masses, marginal.values, np.array(self.sigma), self.df)
        # Given μ, with σ integrated out, the next value is Student-t on n degrees of freedom.
        scatter = Scatter.of(data.summary)
        scales = np.sqrt(scatter.squares(marginal.values - scatter.centre) / scatter.n)
        return Measurement(marginal.masses, marginal.values, scales, scatter.n)

    def on_scale(self, data: Data) -> Floats | None:
        return data.values.array if data.values and not self.follow else None

    @property
    def nuisance(self) -> str:
        return "sigma" if self.sigma == UNKNOWN and not self.follow else ""

    def doubts_of_outliers(self, data: Data) -> list[Doubt]:
        doubts = super().doubts_of_outliers(data) if self.df == NORMAL else []
        if self.tails or self.size > MOST_HEAVY_VALUES:
            return doubts
        heavy = {_("Compare with heavy tails"): {"tails": (NORMAL, _USUAL_TAILS)}}
        return [Doubt(doubt.sentence, {**heavy, **doubt.remedies}) for doubt in doubts]

    def units(self) -> tuple[float, float]:
        if self.simulated:
            return 0.0, self.simulated_sigma
        _n, mean, sd = self.data(self.size, None).summary
        return round_units(mean, (sd or 1.0) if self.sigma == UNKNOWN else self.sigma)

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        null = None if self.simulated else self.null or 0.0
        return located(own, self.units(), null)

    @property
    def parameters(self) -> list[Quantity]:
        return [self._mu, self._sigma] if self.samples_sigma else [self._mu]

    @property
    def quantities(self) -> dict[str, Quantity]:
        """σ can be followed even where it would be integrated out."""
        return {"mu": self._mu} | ({"sigma": self._sigma} if self.sigma == UNKNOWN else {})

    @property
    def _mu(self) -> Quantity:
        if self.paired:
            name = _("Mean paired difference: {name}").format(name=self.name).rstrip(": ")
            noun = _("the mean paired difference")
        elif self._heaviest <= 1:  # Such observations have no mean.
            name = _("Centre of {name}").format(name=self.name) if self.name else _("Centre μ")
            noun = _("the centre")
        else:
            name = _("Mean of {name}").format(name=self.name) if self.name else _("Mean μ")
            noun = _("the mean")
        known: Given = {"unit": self.unit, "prior": PRIORS, "true_value": self.true_mean}
        return Quantity("mu", "μ", name, noun, _("True mean"), **known)

    @property
    def _sigma(self) -> Quantity:
        sd = self.sigma_parameter._replace(prior="sigma_prior")
        if self._heaviest == NORMAL:
            return sd
        name = _("Scale of {name}").format(name=self.name) if self.name else _("Scale σ")
        return sd._replace(name=name, noun=_("the scale"))

    def sentences(self, data: Data) -> list[str]:
        subject = self.observed_label if self.name or self.unit else ""
        law = _("Normal with mean μ and standard deviation σ")
        if self.df < NORMAL:
            law = _("Student-t with {df} degrees of freedom, location μ and scale σ")
        model = (
            _("Observations of {name} were modelled as independent and {law}.")
            if subject
            else _("Observations were modelled as independent and {law}.")
        )
        if self.sigma != UNKNOWN:
            spread = _("σ was taken as known, σ = {sigma}.").format(sigma=shortest(self.sigma))
        elif self.sigma_prior in (None, "reciprocal"):
            spread = _("σ was unknown, with a prior proportional to 1/σ.")
        else:
            spread = _("σ was unknown, with the prior {prior}.").format(prior=self._sigma_label())
        law = law.format(df=shortest(self.df))
        return [model.format(name=subject, law=law), spread, *self.about_the_data(data)]

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        n, mean, sd = data.summary
        known, law = self.sigma != UNKNOWN, "Normal"
        error = (self.simulated_sigma if known else sd or 0) / sqrt(n)
        shown = to_precision(mean, error / 10)
        noise = f"σ = {shortest(self.simulated_sigma)}" if known else f"σ ~ {self._sigma_label()}"
        observed = law if self.df == NORMAL else f"t_{{{shortest(self.df)}}}"
        lines = [
            f"x_i ~ {observed}(μ, σ),  {noise}",
            f"μ ~ p = {prior.label()}",
            f"N = {n:,},  x̄ = {shown}",
        ]
        if self.samples_sigma or self.df < NORMAL:
            rule = "p(μ | x) ∝ p(μ) L" if known else "p(μ, σ | x) ∝ p(μ) p(σ) L"
            return [*lines, f"L = Π {observed}(x_i | μ, σ)", rule]
        shape = law if known else f"t_{{{n - 1}}}"
        lines += [
            f"L = {shape}(x̄, {'σ' if known else 's'}/√N)",
            f"    = {shape}({shown}, {significant(error)})",
        ]
        lines.append("p(μ | x) ∝ p(μ) L(μ)")
        belief = prior.distribution
        if known and isinstance(belief, Normal) and not belief.truncated:
            precision = belief.scale**-2 + error**-2
            centre = belief.loc + (mean - belief.loc) * error**-2 / precision
            spread = precision**-0.5
            updated = f"{law}({to_precision(centre, spread / 10)}, {significant(spread)})"
            lines += [prior.label(), f"    → {updated}"]
        return lines

    def _sigma_label(self) -> str:
        plain = self.sigma_prior in (None, "reciprocal")
        return "1/σ" if plain else Prior.parse(self.sigma_prior or "").label_within(0, inf)

    def _scatter(self, data: Data) -> Scatter:
        if self.df == NORMAL:
            return Scatter.of(data.summary)
        assert data.values is not None
        return HeavyScatter.of_values(data.values, self.df)

    def _sampling_distribution(self, data: Data) -> Distribution:
        """The normalised likelihood of μ for Normal data, with any unknown σ integrated out."""
        n, mean, sd = data.summary
        if self.sigma == UNKNOWN:
            return Student(mean, (sd or 0) / sqrt(n), df=n - 1)
        return Normal(mean, self.sigma / sqrt(n))


def _tail_label(df: float) -> str:
    return _("Normal") if df == NORMAL else _("Heavy tails, {df} df").format(df=shortest(df))
