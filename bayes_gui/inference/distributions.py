"""Symmetric, single-peaked distributions, optionally truncated: priors and likelihoods alike.

Densities are given only as ratios between two points. That needs no normalising constant, and
stays accurate a billion scales from the centre, where two log densities would cancel.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from math import inf, isfinite, log
from typing import Self

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _


@dataclass(frozen=True)
class Distribution(ABC):
    loc: float = 0.0
    scale: float = 1.0
    low: float = -inf
    high: float = inf

    @property
    def decay(self) -> float:
        """Far out, the density falls like |x| to the power of minus this."""
        return inf

    @property
    def bounded(self) -> bool:
        return isfinite(self.low) and isfinite(self.high)

    @property
    def truncated(self) -> bool:
        return isfinite(self.low) or isfinite(self.high)

    @property
    def proper(self) -> bool:
        return self.bounded or self.decay > 1

    def shifted(self, origin: float) -> Self:
        """The distribution of x − origin."""
        return replace(self, loc=self.loc - origin, low=self.low - origin, high=self.high - origin)

    def log_ratio(self, offset: Floats, anchor: float = 0.0) -> Floats:
        """log p(anchor + offset) − log p(anchor), ignoring the truncation."""
        return self._log_ratio((anchor - self.loc) / self.scale, offset * (1 / self.scale))

    def cut(self, x: Floats, logs: Floats) -> Floats:
        """`logs`, set in place to −inf wherever `x` is outside the support."""
        if self.truncated:
            logs[(x < self.low) | (x > self.high)] = -inf
        return logs

    def score(self, x: Floats) -> Floats:
        """The slope of the log density."""
        return self._score((x - self.loc) / self.scale) / self.scale

    @abstractmethod
    def draw(self, rng: Generator, count: int) -> Floats: ...

    # The standard shape, in z = (x − loc) / scale.

    @abstractmethod
    def _log_ratio(self, z: float, step: Floats) -> Floats: ...

    @abstractmethod
    def _score(self, z: Floats) -> Floats: ...


class Peaked(Distribution):
    """A proper distribution with its peak at `loc`."""

    def draw(self, rng: Generator, count: int) -> Floats:
        if not self.truncated:
            x = self._draw(rng, count)
            x *= self.scale
            x += self.loc
            return x
        return np.clip(self._truncated_quantile(1 - rng.random(count)), self.low, self.high)

    def _truncated_quantile(self, u: Floats) -> Floats:
        # Probabilities are accurate only in the left tail, so mirror the interval into it.
        side = -1 if self.low - self.loc > self.loc - self.high else 1
        ends = np.sort(side * (np.array([self.low, self.high]) - self.loc) / self.scale)
        with np.errstate(all="ignore"):
            log_below, log_within = self._log_cdf(ends)
            share_below = np.exp(log_below - log_within)
            if not share_below < 1 - 1e-10:
                raise InputError(
                    _(
                        "The truncation leaves too thin a slice of the prior to draw from. "
                        "Choose another method."
                    ),
                    "methods",
                )
            log_p = log_within + np.log(share_below + u * (1 - share_below))
            return self.loc + side * self.scale * self._quantile_of_log(log_p)

    @abstractmethod
    def _draw(self, rng: Generator, count: int) -> Floats: ...

    @abstractmethod
    def _log_cdf(self, z: Floats) -> Floats: ...

    @abstractmethod
    def _quantile_of_log(self, log_p: Floats) -> Floats: ...


class Normal(Peaked):
    def _log_ratio(self, z: float, step: Floats) -> Floats:
        return step * (-0.5 * step - z)

    def _score(self, z: Floats) -> Floats:
        return -z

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
        ratio *= 1 / self.df
        np.log1p(ratio, out=ratio)
        ratio -= np.log1p(z * z / self.df)
        ratio *= -self.decay / 2
        return ratio

    def _score(self, z: Floats) -> Floats:
        return -self.decay * z / (self.df + z * z)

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

    def _score(self, z: Floats) -> Floats:
        return -np.sign(z)

    def _draw(self, rng: Generator, count: int) -> Floats:
        return rng.laplace(size=count)

    def _log_cdf(self, z: Floats) -> Floats:
        return np.where(z < 0, z - log(2), np.log1p(-np.exp(-z) / 2))

    def _quantile_of_log(self, log_p: Floats) -> Floats:
        return np.where(log_p < -log(2), log_p + log(2), -np.log(-2 * np.expm1(log_p)))


class Flat(Distribution):
    """Uniform between two bounds, and improper without them. `loc` and `scale` mean nothing."""

    @property
    def decay(self) -> float:
        return 0.0

    def draw(self, rng: Generator, count: int) -> Floats:
        return rng.uniform(self.low, self.high, count)

    def _log_ratio(self, z: float, step: Floats) -> Floats:
        return np.zeros_like(step)

    def _score(self, z: Floats) -> Floats:
        return np.zeros_like(z)
