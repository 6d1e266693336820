"""The target of a mean μ and an SD σ together, for Normal or for Student-t observations."""

from dataclasses import dataclass
from functools import cached_property
from math import inf, log, sqrt

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution, Flat, Normal, Student
from bayes_gui.inference.joint import Joint
from bayes_gui.inference.links import Link, Log
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.positive import Gamma, InverseChi
from bayes_gui.inference.posterior import Posterior, improper
from bayes_gui.inference.target import Conditional, Unknown, Weighted, weighed
from bayes_gui.models.base.data import Summary
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

_SMALLEST_SIGMA = -140.0  # In logs, against the mode. The precision there still fits a float.


@dataclass(frozen=True)
class Scatter:
    """Normal observations, as a function of where μ is put."""

    n: int
    centre: float
    spread: float
    df = inf
    cost = 1

    @classmethod
    def of(cls, summary: Summary) -> "Scatter":
        return cls(summary.n, summary.mean, summary.sd or 0.0)

    @property
    def ties(self) -> int:
        """The most values that are equal."""
        return 1 if self.spread else self.n

    @cached_property
    def modes(self) -> "list[Scatter]":
        """Normal observations that would give much the same likelihood around each of its modes,
        the highest first."""
        return [self]

    @property
    def shoulders(self) -> "list[Scatter]":
        """Likewise for where it may have mass, and no mode."""
        return []

    def squares(self, distance: Floats | float) -> Floats | float:
        """The sum of squares about a μ that is this far from the centre."""
        return (self.n - 1) * self.spread**2 + self.n * distance**2

    def misfit(self, distance: Floats, precision: Floats) -> Floats:
        """Minus the log likelihood, without the n log σ."""
        return self.squares(distance) * precision / 2


class LocationScale(Joint):
    def __init__(self, data: Scatter, prior: Distribution, sigma_prior: Distribution) -> None:
        self.data, self.cost = data, 2 * data.cost
        self.decays = decays(data, prior, sigma_prior)
        self._mu, self._sigma = _rough(data.modes[0], prior, sigma_prior)
        self.priors = self._mu.prior, self._sigma.prior
        self._sigma.low = max(self._sigma.low, _SMALLEST_SIGMA)
        self.unknowns = tuple(
            Unknown(symbol, rough.link, rough.low, rough.high)
            for symbol, rough in (("μ", self._mu), ("σ", self._sigma))
        )
        self._distance = self._mu.link.centre - data.centre
        self._precision = self._sigma.link.centre**-2
        self._at_origin = data.misfit(np.array([self._distance]), np.array([self._precision]))[0]

    def log_likelihood(self, *u: Floats) -> Floats:
        mu, sigma = u
        misfit = self.data.misfit(
            self._distance + self._mu.link.change(mu), self._precisions(sigma)
        )
        return np.asarray(self._at_origin - misfit - self.data.n * self._sigma.link.log_x(sigma))

    def gradient(self, u: Floats) -> Floats:
        if self.data.df < inf:
            return super().gradient(u)
        mu, sigma, n = self._mu.link, self._sigma.link, self.data.n
        distance, precision = self._distance + mu.change(u[0]), self._precisions(u[1])
        slopes = np.empty_like(u)
        np.multiply(distance * precision, -n * mu.slope(u[0]), out=slopes[0])
        slopes[0] += self._mu.prior.offsets_score(u[0])
        across = self.data.squares(distance) * precision - n
        np.multiply(across, sigma.log_x_slope(u[1]), out=slopes[1])
        slopes[1] += self._sigma.prior.offsets_score(u[1])
        return slopes

    def peaks(self) -> list[tuple[Bump, ...]]:
        return self._peaks

    def cover(self) -> list[tuple[Bump, ...]]:
        factors = ((bump, self._sigma.main) for bump in self._mu.factors)
        return [*self._peaks, *factors, *map(self._near, self.data.shoulders)]

    def log_stretch(self, second: Floats) -> Floats | float:
        """μ's spread grows with σ, until the prior holds it in."""
        if self._mu.link.margin:
            return 0.0
        prior = self._mu.prior
        room = prior.scale if isinstance(prior, Normal) else prior.high - prior.low
        held = (self.data.n * self._precision) ** -1 / room**2
        return np.asarray(
            -np.log((np.exp(np.clip(-2 * second, -300, 300)) + held) / (1 + held)) / 2
        )

    def from_likelihood(self, rng: Generator, count: int) -> Weighted:
        """Normalised under the prior 1/σ, which the weights then take back."""
        n, mu, sigma = self.data.n, self._mu, self._sigma
        sigmas = self.data.spread * np.sqrt((n - 1) / rng.chisquare(n - 1, count))
        steps = sigmas / sqrt(n) * rng.standard_normal(count)
        u = np.array([mu.link.offset_around(self.data.centre, steps), sigma.link.offset(sigmas)])
        logs = weighed(mu.link, u[0], mu.prior.log_ratio)
        logs += weighed(sigma.link, u[1], lambda t: sigma.prior.log_ratio(t) + sigma.link.log_x(t))
        return u, self.cut(u, logs)

    def conditional(self, axis: int) -> Conditional | None:
        if self.data.df < inf:
            return None
        if axis == 0:
            return self._draw_mu if _normal_prior(self._mu.prior) else None
        return self._draw_sigma if _earlier_squares(self._sigma.prior) else None

    def _draw_mu(self, rng: Generator, u: Floats) -> Floats:
        centre, believed = _normal_prior(self._mu.prior) or (0, 0)
        observed = self.data.n * self._precisions(u[1])
        mean = believed * (centre - self._mu.link.centre) - observed * self._distance
        total = believed + observed
        return mean / total + rng.standard_normal(len(total)) / np.sqrt(total)

    def _draw_sigma(self, rng: Generator, u: Floats) -> Floats:
        df, squares = _earlier_squares(self._sigma.prior) or (0, 0)
        total = squares + self.data.squares(self._distance + self._mu.link.change(u[0]))
        return self._sigma.link.offset(np.sqrt(total / rng.chisquare(df + self.data.n, u.shape[1])))

    def _precisions(self, sigma: Floats) -> Floats:
        most = min(300, 400 - log(self._precision))  # In logs. Its products must fit a float.
        return self._precision * np.exp(np.minimum(-2 * self._sigma.link.log_x(sigma), most))

    @cached_property
    def _peaks(self) -> list[tuple[Bump, ...]]:
        main, *others = self.data.modes
        sigma, link = self._sigma.main, self._mu.link
        peaks: list[tuple[Bump, ...]] = [(self._mu.main, sigma)]
        for mode in (mode for mode in self._mu.modes if mode.centre):
            distance = float(link.value(np.array(mode.centre))) - main.centre
            peaks.append((mode, self._sigma_near(sqrt(main.squares(distance) / main.n))))
        return [*peaks, *map(self._near, others)]

    def _near(self, guide: Scatter) -> tuple[Bump, ...]:
        centre, width = self._mu.link.bump(guide.centre, guide.spread / sqrt(guide.n))
        return Bump(self._mu.clip(centre), width), self._sigma_near(guide.spread)

    def _sigma_near(self, spread: float) -> Bump:
        centre = float(self._sigma.link.offset(np.array(spread)))
        return Bump(self._sigma.clip(max(centre, -300)), self._sigma.main.width)


def decays(data: Scatter, prior: Distribution, sigma_prior: Distribution) -> tuple[float, float]:
    """How the tails of μ and of σ fall. An improper posterior is refused."""
    n, ties = data.n, data.ties
    # As σ shrinks around tied values, their density grows faster than the others' falls.
    apart = data.df * (n - ties) if n > ties else 0
    if sigma_prior.power_at_zero + apart - (ties - 1) <= -1:
        if n == ties:
            message = _("One value, or values that are all equal, cannot tell σ. Give a known σ.")
            raise InputError(message, "sigma")
        raise InputError(
            _(
                "With {ties} of {n} values tied, tails this heavy make the posterior improper. "
                "Raise the degrees of freedom, or give σ a prior that keeps it from 0."
            ).format(ties=ties, n=n),
            "tails",
        )
    own = inf if sigma_prior.high < inf else sigma_prior.decay
    mu = inf if prior.bounded else prior.decay + min(n + own - 1, n * (data.df + 1))
    sigma = own + n - (0 if prior.bounded else max(1 - prior.decay, 0))
    if min(mu, sigma) <= 1:
        raise improper()
    return mu, sigma


def has_closed_conditionals(prior: Distribution, sigma_prior: Distribution) -> bool:
    return bool(_normal_prior(prior) and _earlier_squares(sigma_prior))


def _normal_prior(prior: Distribution) -> tuple[float, float] | None:
    """The mean and precision of a conjugate prior on μ."""
    if prior.truncated or not isinstance(prior, Normal | Flat):
        return None
    return (prior.loc, prior.scale**-2) if isinstance(prior, Normal) else (0.0, 0.0)


def _earlier_squares(prior: Distribution) -> tuple[float, float] | None:
    """The degrees of freedom and sum of squares that a conjugate prior on σ stands for."""
    match prior:
        case Distribution(low=low, high=high) if low > 0 or high < inf:
            return None
        case InverseChi(df=df, scale=scale):
            return df, df * scale**2
        case Gamma(shape=shape, rate=0):
            return -shape, 0.0
        case Flat():
            return -1.0, 0.0
    return None


def _rough(
    data: Scatter, prior: Distribution, sigma_prior: Distribution
) -> tuple[Posterior, Posterior]:
    """A posterior of each unknown by itself, near enough to place the origin and the meshes."""
    df = max(data.n - 1, 1)

    def sigma_given(mu: Posterior) -> Posterior:
        typical = sqrt(data.squares(mu.link.centre - data.centre) / df) or spread
        return Posterior(sigma_prior, InverseChi(df, typical), Log)

    spread = data.spread or (
        Posterior(sigma_prior, Flat(), Log).link.centre
        if sigma_prior.proper
        else sigma_prior.low or 1.0
    )
    mu = Posterior(prior, Student(data.centre, spread / sqrt(data.n), df=df))
    sigma = sigma_given(mu)
    if not -0.3 < log(sigma.link.centre / spread) < 0.3 and sigma_prior.proper:
        scale = sigma.link.centre / sqrt(data.n)
        mu = Posterior(prior, Student(data.centre, scale, df=max(df, 4)), Link)
        sigma = sigma_given(mu)
    return mu, sigma
