"""Posterior predictive distributions, as mixtures over the exact answer's nodes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import erfc, inf, lgamma, log, pi, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats

_FEWEST_KEPT, _NODES_A_CURVE = 1e-11, 600


class Predictive(ABC):
    discrete, most = False, inf

    def __init__(self, masses: Floats, *parameters: Floats) -> None:
        """Each node has a mass, and the parameters of one observation there."""
        held = masses > _FEWEST_KEPT
        self._masses = masses[held] / masses[held].sum()
        self._parameters = np.array([np.broadcast_to(p, masses.shape)[held] for p in parameters])

    def above(self, y: float) -> float:
        """The probability that an observation exceeds y."""
        return float(min((self._masses * self._above(y, *self._parameters)).sum(), 1))

    def density(self, y: Floats) -> Floats:
        """Or, for counts, the probability. Good enough to draw."""
        masses, parameters = self._masses, self._parameters
        if len(masses) > _NODES_A_CURVE:
            picks = np.cumsum(masses).searchsorted(
                (np.arange(_NODES_A_CURVE) + 0.5) / _NODES_A_CURVE
            )
            masses, parameters = np.full(len(picks), 1 / len(picks)), parameters[:, picks]
        return np.asarray((masses * np.exp(self._log_density(y[:, None], *parameters))).sum(axis=1))

    def interval(self, level: float) -> tuple[float, float]:
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def replicate(self, rng: Generator, count: int) -> Floats:
        """A data set, all from one draw of the unknowns."""
        return self._draw(rng, count, *rng.choice(self._parameters, p=self._masses, axis=1))

    @abstractmethod
    def quantile(self, p: float) -> float: ...

    _above: Callable[..., Floats]
    _log_density: Callable[..., Floats]
    _draw: Callable[..., Floats]


class Measurement(Predictive):
    """Normal, or Student-t, about each node's location."""

    def __init__(self, masses: Floats, locations: Floats, scales: Floats, df: float = inf) -> None:
        super().__init__(masses, locations, scales)
        self._df = df

    def quantile(self, p: float) -> float:
        """By Newton's method, kept inside a bracket that widens until it holds the answer."""
        heaviest = self._masses.argmax()
        y, reach = self._parameters[:, heaviest].tolist()
        low, high, finest = -inf, inf, 1e-9 * reach
        for _round in range(200):
            surplus = 1 - self.above(y) - p
            low, high = (low, y) if surplus > 0 else (y, high)
            slope = (self._masses * np.exp(self._log_density(y, *self._parameters))).sum()
            step = float(np.clip(-surplus / max(slope, 1e-300), -reach, reach))
            if abs(step) <= finest or y + step == y:
                break
            y, reach = y + step if low < y + step < high else (low + high) / 2, 2 * reach
        return float(y)

    def _above(self, y: float, location: Floats, scale: Floats) -> Floats:
        z = (y - location) / scale
        if self._df == inf:  # Without scipy, which the classic experiment never loads.
            return np.array([erfc(each) / 2 for each in (z / sqrt(2)).tolist()])
        from scipy.special import stdtr

        return np.asarray(stdtr(self._df, -z))

    def _log_density(self, y: Floats, location: Floats, scale: Floats) -> Floats:
        squares, df = ((y - location) / scale) ** 2, self._df
        if df == inf:
            return np.asarray(-squares / 2 - np.log(scale * sqrt(2 * pi)))
        constant = lgamma((df + 1) / 2) - lgamma(df / 2) - log(df * pi) / 2
        return np.asarray(constant - (df + 1) / 2 * np.log1p(squares / df) - np.log(scale))

    def _draw(self, rng: Generator, count: int, location: float, scale: float) -> Floats:
        noise = rng.standard_normal(count) if self._df == inf else rng.standard_t(self._df, count)
        return location + scale * noise


class _Count(Predictive):
    discrete = True

    def quantile(self, p: float) -> float:
        """The least count that is not exceeded with this probability."""
        low, high = -1, 1
        while 1 - self.above(high) < p:
            low, high = high, 2 * high
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if 1 - self.above(middle) < p else (low, middle)
        return high


class Successes(_Count):
    """In so many trials."""

    def __init__(self, masses: Floats, proportions: Floats, trials: int) -> None:
        super().__init__(masses, proportions)
        self._trials = self.most = trials

    def _above(self, y: float, p: Floats) -> Floats:
        if not 0 <= y < self._trials:
            return np.full_like(p, y < 0)
        if self._trials == 1:
            return p
        from scipy.special import betainc

        return np.asarray(betainc(y // 1 + 1, self._trials - y // 1, p))

    def _log_density(self, y: Floats, p: Floats) -> Floats:
        from scipy.special import betaln, xlog1py, xlogy

        rest = self._trials - y
        return np.asarray(
            xlogy(y, p) + xlog1py(rest, -p) - betaln(y + 1, rest + 1) - log(self._trials + 1)
        )

    def _draw(self, rng: Generator, count: int, p: float) -> Floats:
        return rng.binomial(self._trials, p, count).astype(float)


class Events(_Count):
    """Poisson, with each node's expected number."""

    def _above(self, y: float, expected: Floats) -> Floats:
        from scipy.special import gammainc

        return np.ones_like(expected) if y < 0 else np.asarray(gammainc(y // 1 + 1.0, expected))

    def _log_density(self, y: Floats, expected: Floats) -> Floats:
        from scipy.special import gammaln, xlogy

        return np.asarray(xlogy(y, expected) - expected - gammaln(y + 1))

    def _draw(self, rng: Generator, count: int, expected: float) -> Floats:
        return rng.poisson(min(expected, 1e18), count).astype(float)


class Replica(NamedTuple):
    """A predictive distribution beside the observations that it should resemble."""

    predictive: Predictive
    observed: Floats
    interval: tuple[float, float]
    x: Floats
    density: Floats
    name: str = ""

    @classmethod
    def of(cls, predictive: Predictive, observed: Floats, level: float) -> "Replica":
        low, high = interval = predictive.interval(level)
        margin = (high - low) / 2 * (1 + 2 * (1 - level)) + predictive.discrete
        ends = min(low - margin, observed.min()), max(high + margin, observed.max())
        x = np.concatenate([np.linspace(*ends, 61), np.linspace(low - margin, high + margin, 161)])
        x = np.unique(np.clip(x.round(), 0, predictive.most) if predictive.discrete else x)
        return cls(predictive, observed, interval, x, predictive.density(x))
