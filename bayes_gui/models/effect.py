"""The effect size δ = (μ − null)/σ, with the prior 1/σ: the Bayesian t test of Rouder, Speckman,
Sun, Morey and Iverson (2009), which is JASP's default."""

from math import sqrt
from typing import Annotated, ClassVar

import numpy as np

from bayes_gui.declaration import between, setting
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution, Normal
from bayes_gui.inference.exact.marginal import Marginal
from bayes_gui.inference.joint import Joint
from bayes_gui.inference.links import Log
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Traits, Unknown
from bayes_gui.models.base.data import Data
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.models.base.measured import Measured, own_summary
from bayes_gui.models.base.model import PRIORS
from bayes_gui.models.base.observed import own_values, simulation
from bayes_gui.models.base.parts import Quantity, Source, Suggestion
from bayes_gui.models.base.predictive import Measurement
from bayes_gui.models.priors.prior import Prior
from bayes_gui.models.priors.suggestions import fixed
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import shortest, significant

_LARGEST = 1e15  # The SD is then within the rounding of the mean.


def rough_likelihood(d: float, n: float, df: int) -> Normal:
    """Of δ, by Hedges and Olkin's large-sample variance."""
    return Normal(d, sqrt(1 / n + d * d / (2 * df)))


class Standardised(Joint):
    """δ and σ, given a difference of `d` sample SDs that is as precise as a mean of `n` values."""

    def __init__(self, d: float, sd: float, n: float, df: int, prior: Distribution) -> None:
        if abs(d) > _LARGEST:
            raise InputError(_("An effect of over 1e15 SDs is too large to compute with."), "sd")
        self._d, self._n, self._df = d, n, df
        self.rough = rough = Posterior(prior, rough_likelihood(d, n, df))
        """δ's posterior under an approximate likelihood."""
        log_sd = Log.at(sd)
        self.priors, self.decays = (rough.prior, None), (np.inf, df + 2)
        self.unknowns = (
            Unknown("δ", rough.link, rough.low, rough.high),
            Unknown("σ", log_sd, *log_sd.bounds(0, np.inf)),
        )
        self._at_origin = float(self._misfit(np.zeros(1), self._sigma_given(np.zeros(1)))[0])

    def log_likelihood(self, *u: Floats) -> Floats:
        return self._at_origin - self._misfit(*u)

    def peaks(self) -> list[tuple[Bump, ...]]:
        centres = self._sigma_given(np.array([mode.centre for mode in self.rough.modes]))
        width = (2 * self._df) ** -0.5
        return [
            (m, Bump(c, width)) for m, c in zip(self.rough.modes, centres.tolist(), strict=True)
        ]

    def cover(self) -> list[tuple[Bump, ...]]:
        sigma = self.peaks()[0][1]
        # Across the ridge that `drift` follows, δ is far narrower than along it.
        ridge = Bump(self.rough.clip(self.rough.link.bump(self._d, 1).centre), self._n**-0.5)
        others = ((bump, sigma) for bump in self.rough.cover())
        return [*self.peaks(), *others, (ridge, Bump(0.0, sigma.width))]

    def drift(self, second: Floats) -> Floats:
        """The data fix μ = δσ, so δ goes like 1/σ, unless the prior is firm enough to hold it."""
        prior = self.rough.prior
        firm = isinstance(prior, Normal) and prior.scale**2 * self._n < 1
        free = not (firm or prior.bounded or self.rough.link.margin)
        return free * self._d * np.expm1(np.clip(-second, -100, 100))

    def _misfit(self, delta: Floats, sigma: Floats) -> Floats:
        shrink: Floats = np.exp(np.minimum(-sigma, 100))
        distance: Floats = self.rough.link.beyond(delta, self._d * shrink)
        return (self._df + 1) * sigma + (self._df * shrink**2 + self._n * distance**2) / 2

    def _sigma_given(self, delta: Floats) -> Floats:
        """The mode of log σ. Its reciprocal solves a quadratic."""
        a, c = self._df + self._n * self._d**2, self._df + 1
        b = self._n * self._d * self.rough.link.value(delta)
        root = np.sqrt(b * b + 4 * a * c) + np.abs(b)
        shrink = np.where(b > 0, root / (2 * a), 2 * c / root)
        return np.asarray(-np.log(shrink))


class Effect(Measured):
    title = N_("Effect size")
    sources: ClassVar[dict[str, Source]] = {
        SIMULATED: simulation("true_sigma"),
        VALUES: own_values("without"),
        "summary": own_summary(),
    }
    families = ("cauchy", "normal", "student", "laplace", "uniform", "flat")
    usual_prior = "cauchy(0,0.707)"
    always_tests = True
    handles = ("prior",)

    true_mean: Annotated[float, between()] = setting(
        0.5, N_("True mean"), N_("The mean of the simulated data.")
    )

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        super().check(sizes, priors)
        advice = _("An effect size needs at least two values that differ.")
        self.require_spread(
            sizes, advice, {SIMULATED: "sizes", VALUES: VALUES}.get(self.source, "sd")
        )

    def traits(self, prior: Prior) -> Traits:
        return Traits(unknowns=2, proper_prior=False, drawable_likelihood=False)

    def density(self, data: Data, prior: Prior) -> Standardised:
        n, mean, sd = data.summary
        assert sd
        return Standardised((mean - self.limit) / sd, sd, n, n - 1, prior.distribution)

    def guess(self, data: Data) -> Normal:
        n, mean, sd = data.summary
        return rough_likelihood((mean - self.limit) / (sd or 1), n, n - 1)

    def predictive(self, data: Data, marginal: Marginal) -> Measurement:
        (delta, sigma), masses = marginal.joint
        return Measurement(masses, self.limit + delta * sigma, sigma)

    def units(self) -> tuple[float, float]:
        return 0.0, 0.707

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        return fixed(
            *("cauchy(0,0.707)", "cauchy(0,1)", "cauchy(0,1.414)", "normal(0,1)", "cauchy(0,0.5)"),
            *("normal(0,0.5)", "cauchy(0,0.707)[0,inf]", "cauchy(0,0.707)[-inf,0]"),
        )

    @property
    def parameters(self) -> list[Quantity]:
        noun = _("the paired effect size") if self.paired else _("the effect size")
        name = _("Paired effect size δ") if self.paired else _("Effect size δ")
        name = f"{name}: {self.name}" if self.name else name
        truth = (self.true_mean - self.limit) / self.true_sigma
        delta = Quantity("delta", "δ", name, noun, _("True effect"), prior=PRIORS, true_value=truth)
        return [delta, self.sigma_parameter]

    def sentences(self, data: Data) -> list[str]:
        sentence = _(
            "Observations were modelled as independent and Normal, with the effect size "
            "δ = (μ − {null})/σ and a prior on σ proportional to 1/σ."
        )
        named = _("The observations were of {name}.").format(name=self.observed_label)
        return [
            sentence.format(null=shortest(self.limit)),
            *[named] * bool(self.name),
            *self.about_the_data(data),
        ]

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        n = data.summary.n
        t = self.guess(data).loc * sqrt(n)
        return [
            f"x_i ~ Normal({shortest(self.limit)} + σ δ, σ),  σ ~ 1/σ",
            f"δ ~ p = {prior.label()}",
            f"N = {n:,},  t = {significant(t, 4)}",
            "p(δ, σ | x) ∝ p(δ) p(σ) L",
        ]
