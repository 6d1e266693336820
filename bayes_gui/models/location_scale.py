"""The target of a mean μ and an SD σ together, for Normal or for Student-t observations."""

from dataclasses import dataclass
from functools import cached_property
from math import inf, log, sqrt

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.density import far_enough
from bayes_gui.inference.distributions import Distribution, Flat, Normal, Student
from bayes_gui.inference.links import Link, Log
from bayes_gui.inference.panels import HEAVY_RUNGS, LOG_SD_RUNGS, Bump, meshes, outer_mesh
from bayes_gui.inference.positive import Gamma, InverseChi
from bayes_gui.inference.posterior import Posterior, improper
from bayes_gui.inference.target import Conditional, Draws, Plane, Slices, Unknown, stacked, weighed
from bayes_gui.models.data import Summary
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
    def landmarks(self) -> list[float]:
        """Other places where μ could have a mode."""
        return []

    def squares(self, distance: Floats | float) -> Floats | float:
        """The sum of squares about a μ that is this far from the centre."""
        return (self.n - 1) * self.spread**2 + self.n * distance**2

    def misfit(self, distance: Floats, precision: Floats) -> Floats:
        """Minus the log likelihood, without the n log σ."""
        return self.squares(distance) * precision / 2


class LocationScale(Plane):
    def __init__(
        self, data: Scatter, prior: Distribution, sigma_prior: Distribution, followed: int
    ) -> None:
        self.data, self.followed, self.cost = data, followed, 2 * data.cost
        self._decays = decays(data, prior, sigma_prior)
        self._mu, self._sigma = _rough(data, prior, sigma_prior)
        self._sigma.low = max(self._sigma.low, _SMALLEST_SIGMA)
        self.unknowns = tuple(
            Unknown(symbol, rough.link, rough.low, rough.high)
            for symbol, rough in (("μ", self._mu), ("σ", self._sigma))
        )
        self._distance = self._mu.link.centre - data.centre
        self._precision = self._sigma.link.centre**-2
        self._at_origin = data.misfit(np.array([self._distance]), np.array([self._precision]))[0]

    def log_likelihood(self, mu: Floats, sigma: Floats) -> Floats:
        misfit = self.data.misfit(
            self._distance + self._mu.link.change(mu), self._precisions(sigma)
        )
        return np.asarray(self._at_origin - misfit - self.data.n * self._sigma.link.log_x(sigma))

    def log_density(self, u: Floats) -> Floats:
        logs = self.log_likelihood(u[0], u[1]) + self._mu.log_prior(u[0])
        logs += self._sigma.log_prior(u[1])
        return self.cut(u, logs)

    def gradient(self, u: Floats) -> Floats:
        if self.data.df < inf:
            return super().gradient(u)
        mu, sigma, n = self._mu.link, self._sigma.link, self.data.n
        distance, precision = self._distance + mu.change(u[0]), self._precisions(u[1])
        slopes = np.empty_like(u)
        np.multiply(distance * precision, -n * mu.slope(u[0]), out=slopes[0])
        slopes[0] += self._mu.prior_score(u[0])
        across = self.data.squares(distance) * precision - n
        np.multiply(across, sigma.log_x_slope(u[1]), out=slopes[1])
        slopes[1] += self._sigma.prior_score(u[1])
        return slopes

    def peaks(self) -> list[tuple[Bump, ...]]:
        return self._peaks

    def cover(self) -> list[tuple[Bump, ...]]:
        sigma = self._sigma.main
        return [*self._peaks, *((bump, sigma) for bump in [*self._mu.factors, *self._landmarks])]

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

    def slices(self, fineness: float = 1) -> Slices:
        outer, inner = (self._sigma, self._mu) if self.followed else (self._mu, self._sigma)

        def ordered(at: Floats, within: Floats) -> tuple[Floats, Floats]:
            return (within, at) if self.followed else (at, within)

        def inner_edges(at: Floats) -> Floats:
            moving = self._mu_given(at) if self.followed else [self._sigma_given(at)]
            rungs = HEAVY_RUNGS if self.followed else LOG_SD_RUNGS
            return meshes([*moving, *inner.prior.bumps()], inner.low, inner.high, rungs)

        far = 1e3 if self.followed else outer.reach * far_enough(self.data.n)
        # A prior so wide that it spans the mode needs no mesh of its own.
        narrow = [
            bump
            for bump in outer.prior.bumps()
            if bump.width < max(abs(bump.centre), outer.main.width)
        ]
        bumps = [*outer.modes, *narrow, *([] if self.followed else self._landmarks)]
        return Slices(
            outer.link,
            (outer.low, outer.high),
            outer_mesh(bumps, outer.clip(-far), outer.clip(far)),
            inner_edges,
            lambda at, within: self.log_likelihood(*ordered(at, within)) + inner.log_prior(within),
            lambda at, within: stacked(*ordered(at, within)),
            outer.prior,
            self._decays[self.followed or 0],
        )

    def from_likelihood(self, rng: Generator, count: int) -> Draws:
        """Normalised under the prior 1/σ, which the weights then take back."""
        n, mu, sigma = self.data.n, self._mu, self._sigma
        sigmas = self.data.spread * np.sqrt((n - 1) / rng.chisquare(n - 1, count))
        steps = sigmas / sqrt(n) * rng.standard_normal(count)
        u = np.array([mu.link.offset_around(self.data.centre, steps), sigma.link.offset(sigmas)])
        logs = weighed(mu.link, u[0], mu.prior.log_ratio)
        logs += weighed(sigma.link, u[1], lambda t: sigma.prior.log_ratio(t) + sigma.link.log_x(t))
        return u, self.cut(u, logs)

    def from_prior(self, rng: Generator, count: int) -> Draws:
        u = np.array([rough.prior.draw(rng, count) for rough in (self._mu, self._sigma)])
        return u, self.log_likelihood(u[0], u[1])

    def conditional(self, axis: int) -> Conditional | None:
        if self.data.df < inf:
            return None
        if axis == 0:
            return self._draw_mu if _normal_belief(self._mu.prior) else None
        return self._draw_sigma if _earlier_squares(self._sigma.prior) else None

    def _draw_mu(self, rng: Generator, u: Floats) -> Floats:
        centre, believed = _normal_belief(self._mu.prior) or (0, 0)
        observed = self.data.n * self._precisions(u[1])
        mean = believed * (centre - self._mu.link.centre) - observed * self._distance
        total = believed + observed
        return mean / total + rng.standard_normal(len(total)) / np.sqrt(total)

    def _draw_sigma(self, rng: Generator, u: Floats) -> Floats:
        df, squares = _earlier_squares(self._sigma.prior) or (0, 0)
        total = squares + self.data.squares(self._distance + self._mu.link.change(u[0]))
        return self._sigma.link.offset(np.sqrt(total / rng.chisquare(df + self.data.n, u.shape[1])))

    def _precisions(self, sigma: Floats) -> Floats:
        return self._precision * np.exp(np.minimum(-2 * self._sigma.link.log_x(sigma), 300))

    @cached_property
    def _peaks(self) -> list[tuple[Bump, ...]]:
        sigma, modes = self._sigma.main, self._mu.modes
        peaks: list[tuple[Bump, ...]] = [(self._mu.main, sigma)]
        for mode in (mode for mode in modes if mode.centre):
            centre, _width = self._sigma_given(np.array([mode.centre]))
            peaks.append((mode, Bump(self._sigma.clip(float(centre[0])), sigma.width)))
        return peaks

    @cached_property
    def _landmarks(self) -> list[Bump]:
        link, width = self._mu.link, self._mu.main.width
        return [Bump(self._mu.clip(link.bump(x, width).centre), width) for x in self.data.landmarks]

    def _sigma_given(self, mu: Floats) -> tuple[Floats, float]:
        distance, link = self._distance + self._mu.link.change(mu), self._sigma.link
        typical = np.sqrt(self.data.squares(distance) / self.data.n)
        centres = np.clip(link.offset(typical), -300, min(self._sigma.high, 300))
        # Student-t observations tell less of σ than Normal ones.
        return centres, sqrt((1 + 3 / max(self.data.df, 1)) / (2 * self.data.n))

    def _mu_given(self, sigma: Floats) -> list[tuple[float, Floats]]:
        link, growth = self._mu.link, np.exp(np.clip(self._sigma.link.log_x(sigma), -300, 300))
        width = self._sigma.link.centre / sqrt(self.data.n)
        bumps = (link.bump(x, width) for x in [self.data.centre, *self.data.landmarks])
        return [(centre, width * growth) for centre, width in bumps]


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
    return bool(_normal_belief(prior) and _earlier_squares(sigma_prior))


def _normal_belief(prior: Distribution) -> tuple[float, float] | None:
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
