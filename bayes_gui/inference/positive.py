"""Distributions of a proportion, a rate or an SD. They live on a log or a logit link."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from math import inf, log, sqrt

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution, Flat, Normal, too_thin
from bayes_gui.inference.links import Link, Log, Logit
from bayes_gui.inference.panels import Bump


@dataclass(frozen=True, kw_only=True)
class Positive(Distribution):
    low: float = 0.0
    link: Link = field(default_factory=Log)
    scale_of_its_own = Log

    def _log_bump(self, centre: float, width: float) -> list[Bump]:
        """A bump that is given in log x."""
        x = float(Log().value(np.array(max(centre, -300))))
        return [self.link.bump(x, x * min(width, 1))]


@dataclass(frozen=True)
class Gamma(Positive):
    """Improper if `rate` is 0: a power of x."""

    shape: float
    rate: float

    @property
    def decay(self) -> float:
        return inf if self.rate else 1 - self.shape

    @property
    def power_at_zero(self) -> float:
        return inf if self.low > 0 else self.shape - 1

    def log_ratio(self, u: Floats) -> Floats:
        return (self.shape - 1) * self.link.log_x(u) - self.rate * self.link.change(u)

    def score(self, u: Floats) -> Floats:
        slope = (self.shape - 1) * self.link.log_x_slope(u) - self.rate * self.link.slope(u)
        return np.asarray(slope)

    def bumps(self) -> list[Bump]:
        shape = max(self.shape, 1)  # Below 1, what matters is where the exponential cuts in.
        return self._log_bump(log(shape / self.rate), shape**-0.5) if self.rate else []

    def draw(self, rng: Generator, count: int) -> Floats:
        if not self.rate:
            return self.link.offset_from(Log(), self._draw_power(rng.random(count)))
        if not self.truncated:
            return self.link.offset_from(Log(-log(self.rate)), _log_gamma(rng, self.shape, count))
        from scipy import special

        mirrored = self.low * self.rate > self.shape
        tail = special.gammaincc if mirrored else special.gammainc
        inverse = special.gammainccinv if mirrored else special.gammaincinv
        ends = tail(self.shape, np.array([self.low, self.high]) * self.rate)
        return _between(
            self, rng, count, ends, lambda p: np.asarray(inverse(self.shape, p) / self.rate)
        )

    def _draw_power(self, uniforms: Floats) -> Floats:
        if not self.shape:
            return log(self.low) + uniforms * log(self.high / self.low)
        below = (self.low / self.high) ** self.shape
        return np.asarray(log(self.high) + np.log1p(-uniforms * (1 - below)) / self.shape)


@dataclass(frozen=True)
class InverseChi(Positive):
    """Of σ, when σ² is scaled inverse-χ². With no degrees of freedom it is 1/σ."""

    df: float
    scale: float

    @property
    def decay(self) -> float:
        return self.df + 1

    @property
    def power_at_zero(self) -> float:
        return inf

    def log_ratio(self, u: Floats) -> Floats:
        log_x = self.link.log_x(u)
        with np.errstate(over="ignore"):
            return -self.decay * log_x - self._spread / 2 * np.expm1(np.minimum(-2 * log_x, 700))

    def score(self, u: Floats) -> Floats:
        pull = np.exp(np.minimum(log(self._spread or 1e-300) - 2 * self.link.log_x(u), 650))
        return (pull - self.decay) * self.link.log_x_slope(u)

    @cached_property
    def _spread(self) -> float:
        return self.df * (self.scale / self.link.centre) ** 2

    def bumps(self) -> list[Bump]:
        df = max(self.df, 1)
        return self._log_bump(log(self.scale * sqrt(self.df / df)), (2 * df) ** -0.5)

    def draw(self, rng: Generator, count: int) -> Floats:
        highest = (self.scale / self.low) ** 2 if self.low else inf
        precision = Gamma(self.df / 2, self.df / 2, low=(self.scale / self.high) ** 2, high=highest)
        return self.link.offset_from(Log(log(self.scale)), precision.draw(rng, count) / -2)


@dataclass(frozen=True)
class LogNormal(Positive):
    meanlog: float
    sdlog: float

    @property
    def power_at_zero(self) -> float:
        return inf

    def log_ratio(self, u: Floats) -> Floats:
        log_x, z = self.link.log_x(u), (log(self.link.centre) - self.meanlog) / self.sdlog
        step = log_x / self.sdlog
        return step * (-0.5 * step - z) - log_x

    def score(self, u: Floats) -> Floats:
        z = (self.link.log_x(u) + log(self.link.centre) - self.meanlog) / self.sdlog
        return (-z / self.sdlog - 1) * self.link.log_x_slope(u)

    def bumps(self) -> list[Bump]:
        return self._log_bump(self.meanlog, self.sdlog)

    def draw(self, rng: Generator, count: int) -> Floats:
        low, high = Log().offset(np.array([self.low, self.high]))
        logs = Normal(self.meanlog, self.sdlog, low=low, high=high).draw(rng, count)
        return self.link.offset_from(Log(), logs)


@dataclass(frozen=True)
class Beta(Positive):
    a: float
    b: float
    high: float = field(default=1.0, kw_only=True)
    link: Link = field(default_factory=Logit, kw_only=True)
    scale_of_its_own = Logit  # type: ignore[assignment]

    @property
    def power_at_zero(self) -> float:
        return inf if self.low > 0 else self.a - 1

    def conjugate(self, likelihood: Distribution) -> Distribution | None:
        if isinstance(likelihood, Beta):
            return Beta(self.a + likelihood.a, self.b + likelihood.b, link=self.link)
        return (
            Beta(self.a + 1, self.b + 1, link=self.link) if isinstance(likelihood, Flat) else None
        )

    def log_ratio(self, u: Floats) -> Floats:
        log_x, log_rest = self.link.logs(u)
        return (self.a - 1) * log_x + (self.b - 1) * log_rest

    def score(self, u: Floats) -> Floats:
        return (self.a - 1) * self.link.log_x_slope(u) - (self.b - 1) * self.link.value(u)

    def bumps(self) -> list[Bump]:
        a, b = max(self.a, 1), max(self.b, 1)
        return [Bump(log(a / b) - self.link.origin, sqrt(1 / a + 1 / b))]

    def draw(self, rng: Generator, count: int) -> Floats:
        if not self.truncated:
            logits = _log_gamma(rng, self.a, count) - _log_gamma(rng, self.b, count)
            return self.link.offset_from(Logit(), logits)
        from scipy import special

        mirrored = self.low > self.a / (self.a + self.b)
        tail = special.betaincc if mirrored else special.betainc
        inverse = special.betainccinv if mirrored else special.betaincinv
        ends = tail(self.a, self.b, np.array([self.low, self.high]))
        return _between(self, rng, count, ends, lambda p: inverse(self.a, self.b, p))


def _log_gamma(rng: Generator, shape: float, count: int) -> Floats:
    """Logs of Gamma draws. With a small shape the draws themselves would underflow."""
    if shape >= 1:
        return np.log(rng.standard_gamma(shape, count))
    return np.log(rng.standard_gamma(shape + 1, count)) - rng.standard_exponential(count) / shape


def _between(
    distribution: Positive,
    rng: Generator,
    count: int,
    ends: Floats,
    quantile: Callable[[Floats], Floats],
) -> Floats:
    """Draws between the bounds, given the probability of the smaller tail beyond each."""
    if not np.ptp(ends) > 1e-10 * ends.max() > 0:
        raise too_thin()
    x = quantile(rng.uniform(ends.min(), ends.max(), count))
    # A float can round a draw onto an edge, where the link has no offset.
    inside = np.nextafter([distribution.low, distribution.high], [inf, 0])
    return distribution.link.offset(np.clip(x, *inside))
