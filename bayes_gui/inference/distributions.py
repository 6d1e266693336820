"""Distributions on the whole line, optionally truncated: priors and likelihoods alike.

Densities are given only as ratios to that at a link's origin. That needs no normalising constant,
and stays accurate a billion scales from the centre, where two log densities would cancel.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from math import inf, isfinite, log
from typing import ClassVar, Self

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import Bump
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

_MANY_DEGREES = 1000  # From here on a Student-t needs log1p, which takes twice as long as log.


@dataclass(frozen=True, kw_only=True)
class Distribution(ABC):
    """A density of x. Its methods take and give offsets on `link`."""

    low: float = -inf
    high: float = inf
    link: Link = field(default_factory=Link)
    scale_of_its_own: ClassVar[type[Link]] = Link
    """The widest link that it can be put on."""

    @property
    def decay(self) -> float:
        """Far out, the density falls like |x| to the power of minus this."""
        return inf

    @property
    def power_at_zero(self) -> float:
        """Just above 0, the density goes like x to this power."""
        return inf if self.low > 0 else 0.0

    @property
    def cost(self) -> int:
        """Of a value, roughly in units of a Normal density's."""
        return 1

    @property
    def bounded(self) -> bool:
        return isfinite(self.low) and isfinite(self.high)

    @property
    def truncated(self) -> bool:
        return self.low > self.scale_of_its_own.low or self.high < self.scale_of_its_own.high

    @property
    def proper(self) -> bool:
        return (self.bounded or self.decay > 1) and self.power_at_zero > -1

    def on(self, link: Link) -> Self:
        return replace(self, link=link)

    def within(self, low: float, high: float) -> Self:
        return replace(self, low=max(self.low, low), high=min(self.high, high))

    def conjugate(self, likelihood: "Distribution") -> "Distribution | None":
        """Its product with a likelihood and the link's Jacobian, if that is quicker as one."""
        return None

    def log_offsets(self, u: Floats) -> Floats:
        """As `log_ratio`, but of the offsets' density, and so with the link's Jacobian."""
        logs = self.log_ratio(u)
        if self.link.margin:
            logs += self.link.log_slope(u)
        return logs

    def offsets_score(self, u: Floats) -> Floats:
        """The slope of `log_offsets`."""
        slope = self.score(u)
        return slope + self.link.bend(u) if self.link.margin else slope

    @abstractmethod
    def log_ratio(self, u: Floats) -> Floats:
        """The log density less the origin's, ignoring the truncation. A new array."""

    @abstractmethod
    def score(self, u: Floats) -> Floats:
        """The slope of `log_ratio`."""

    @abstractmethod
    def bumps(self) -> list[Bump]:
        """Where it has structure, ignoring the truncation."""

    @abstractmethod
    def draw(self, rng: Generator, count: int) -> Floats: ...


def too_thin() -> InputError:
    return InputError(
        _(
            "The truncation leaves too thin a slice of the prior to draw from. "
            "Choose another method."
        ),
        "methods",
    )


@dataclass(frozen=True)
class Peaked(Distribution):
    """A symmetric, proper distribution with its peak at `loc`."""

    loc: float = 0.0
    scale: float = 1.0

    @property
    def standard(self) -> Self:
        return replace(self, loc=0.0, scale=1.0, link=Link())

    def log_ratio(self, u: Floats) -> Floats:
        z = (self.link.centre - self.loc) / self.scale
        return self._log_ratio(z, self.link.change(u) * (1 / self.scale))

    def score(self, u: Floats) -> Floats:
        distance = self.link.beyond(u, self.loc)
        slope = self._score(distance)
        return slope * self.link.slope(u) if self.link.margin else slope

    def bumps(self) -> list[Bump]:
        return [self.link.bump(self.loc, self.scale)]

    def draw(self, rng: Generator, count: int) -> Floats:
        if not self.truncated:
            steps = self._draw(rng, count)
            steps *= self.scale
            return self.link.offset_around(self.loc, steps)
        u = self.link.offset_around(self.loc, self._truncated_quantile(1 - rng.random(count)))
        return np.clip(u, *self.link.bounds(self.low, self.high))

    def _truncated_quantile(self, u: Floats) -> Floats:
        """As a distance from `loc`."""
        # Probabilities are accurate only in the left tail, so mirror the interval into it.
        side = -1 if self.low - self.loc > self.loc - self.high else 1
        ends = np.sort(side * (np.array([self.low, self.high]) - self.loc) / self.scale)
        with np.errstate(all="ignore"):
            log_below, log_within = self._log_cdf(ends)
            share_below = np.exp(log_below - log_within)
            if not share_below < 1 - 1e-10:
                raise too_thin()
            log_p = log_within + np.log(share_below + u * (1 - share_below))
            return side * self.scale * self._quantile_of_log(log_p)

    # The standard shape, in z = (x − loc) / scale.

    @abstractmethod
    def _log_ratio(self, z: float, step: Floats) -> Floats: ...

    @abstractmethod
    def _score(self, distance: Floats) -> Floats:
        """In natural units, at a distance from `loc` that may be overwritten."""

    @abstractmethod
    def _draw(self, rng: Generator, count: int) -> Floats: ...

    @abstractmethod
    def _log_cdf(self, z: Floats) -> Floats: ...

    @abstractmethod
    def _quantile_of_log(self, log_p: Floats) -> Floats: ...


class Normal(Peaked):
    def _log_ratio(self, z: float, step: Floats) -> Floats:
        return step * (-0.5 * step - z)

    def _score(self, distance: Floats) -> Floats:
        distance *= -(self.scale**-2)
        return distance

    def _draw(self, rng: Generator, count: int) -> Floats:
        return rng.standard_normal(count)

    def _log_cdf(self, z: Floats) -> Floats:
        from scipy.special import log_ndtr  # Imported late here and below: it slows start-up.

        return np.asarray(log_ndtr(z))

    def _quantile_of_log(self, log_p: Floats) -> Floats:
        from scipy.special import ndtri_exp

        return np.asarray(ndtri_exp(log_p))


@dataclass(frozen=True)
class Student(Peaked):
    df: float = field(kw_only=True)

    @property
    def decay(self) -> float:
        return self.df + 1

    def _log_ratio(self, z: float, step: Floats) -> Floats:
        # In place, because this is the hot loop of the classic experiment.
        ratio: Floats = step + z
        ratio *= ratio
        if self.df < _MANY_DEGREES:
            ratio += self.df
            ratio *= 1 / (z * z + self.df)
            np.log(ratio, out=ratio)
        else:
            ratio *= 1 / self.df
            np.log1p(ratio, out=ratio)
            ratio -= np.log1p(z * z / self.df)
        ratio *= -self.decay / 2
        return ratio

    def _score(self, distance: Floats) -> Floats:
        spread = distance * distance
        spread += self.df * self.scale**2
        distance *= -self.decay
        distance /= spread
        return distance

    def _draw(self, rng: Generator, count: int) -> Floats:
        # A tiny df can overflow; draws so far out have no weight anyway.
        return np.clip(rng.standard_t(self.df, count), -1e90, 1e90)

    def _log_cdf(self, z: Floats) -> Floats:
        from scipy.special import stdtr

        return np.log(np.asarray(stdtr(self.df, z)))

    def _quantile_of_log(self, log_p: Floats) -> Floats:
        from scipy.special import stdtrit

        return np.clip(np.asarray(stdtrit(self.df, np.exp(log_p))), -1e90, 1e90)


@dataclass(frozen=True)
class Cauchy(Student):
    df: float = field(default=1.0, kw_only=True)

    def _draw(self, rng: Generator, count: int) -> Floats:
        return np.tan(np.pi * (rng.random(count) - 0.5))

    def _log_cdf(self, z: Floats) -> Floats:
        return np.log(np.arctan2(1, -z) / np.pi)

    def _quantile_of_log(self, log_p: Floats) -> Floats:
        return -1 / np.tan(np.pi * np.exp(log_p))


class Laplace(Peaked):
    def _log_ratio(self, z: float, step: Floats) -> Floats:
        # |z| − |z + step| on either side of the kink, without subtracting large numbers.
        outward = step if z >= 0 else -step
        return np.minimum(-outward, outward + 2 * abs(z))

    def _score(self, distance: Floats) -> Floats:
        return np.sign(distance) / -self.scale

    def _draw(self, rng: Generator, count: int) -> Floats:
        return rng.laplace(size=count)

    def _log_cdf(self, z: Floats) -> Floats:
        return np.where(z < 0, z - log(2), np.log1p(-np.exp(-z) / 2))

    def _quantile_of_log(self, log_p: Floats) -> Floats:
        return np.where(log_p < -log(2), log_p + log(2), -np.log(-2 * np.expm1(log_p)))


class Flat(Distribution):
    """Uniform between two bounds, and improper without them."""

    @property
    def decay(self) -> float:
        return 0.0

    def log_ratio(self, u: Floats) -> Floats:
        return np.zeros_like(u)

    def score(self, u: Floats) -> Floats:
        return np.zeros_like(u)

    def bumps(self) -> list[Bump]:
        return []

    def draw(self, rng: Generator, count: int) -> Floats:
        return self.link.offset_around(self.low, (self.high - self.low) * rng.random(count))
