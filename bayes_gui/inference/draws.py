"""The draws of Markov chains, and how well they have mixed.

The diagnostics are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), as R's
`posterior` computes them. Each takes steps with a row a step and a column a chain.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf, nan, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Floats, Interval
from bayes_gui.inference.errors import effective_size, halves

_FEWEST_STEPS = 12
_FROZEN = 1e-20  # Such a variance of Normal scores is only rounding.
_MOST_KEPT, _SHORTEST_KEPT = 2**17, 512


class Mixing(NamedTuple):
    """Of one quantity. What is undefined is NaN."""

    r_hat: float
    ess_bulk: float
    ess_tail: float

    @classmethod
    def of(cls, steps: Floats) -> "Mixing":
        if len(steps) < _FEWEST_STEPS or not _varies(steps):
            return cls(nan, nan, nan)
        # An odd middle step is not ranked, as splitting would drop it.
        even = np.delete(steps, len(steps) // 2, axis=0) if len(steps) % 2 else steps
        low, median, high = np.quantile(steps, [0.05, 0.5, 0.95])
        bulk, folded = _normal_scores(even), _normal_scores(np.abs(even - median))
        tails = (1.0 * (steps <= end) for end in (low, high))
        return cls(
            float(np.fmax(_r_hat(bulk), _r_hat(folded))),
            _effective(bulk),
            float(np.min([_effective(each) for each in tails])),
        )


class Figures(NamedTuple):
    """Of one parameter, from its draws alone."""

    mean: float
    sd: float
    interval: Interval
    mcse: float


@dataclass(frozen=True, eq=False)
class Draws:
    steps: Floats
    """Of the shape (parameters, steps, chains), less `centres`."""
    centres: Floats

    @cached_property
    def mixing(self) -> tuple[Mixing, ...]:
        return tuple(map(Mixing.of, self.steps))

    def figures(self, parameter: int, level: float) -> Figures:
        steps, centre = self.steps[parameter], float(self.centres[parameter])
        if steps.size < 2:
            return Figures(nan, nan, (nan, nan), nan)
        low, high = np.quantile(steps, [(1 - level) / 2, (1 + level) / 2]).tolist()
        sd, ess = float(steps.std(ddof=1)), _effective(steps)
        return Figures(
            centre + float(steps.mean()), sd, (centre + low, centre + high), sd / sqrt(ess)
        )


class Thinned:
    """Every step of short chains, and evenly spaced ones of long chains, so memory stays flat."""

    def __init__(self, chains: int, unknowns: int) -> None:
        self._most, self._stride = max(_MOST_KEPT // chains, _SHORTEST_KEPT), 1
        self._parts, self._seen = [np.empty((0, unknowns, chains))], 0

    def add(self, positions: Floats) -> None:
        """Of the shape (steps, unknowns, chains). It thins as it goes, for a run may stop."""
        if len(kept := positions[-self._seen % self._stride :: self._stride]):
            self._parts.append(kept.copy())
        self._seen += len(positions)
        while self._seen > self._most * self._stride:
            self._parts, self._stride = [np.concatenate(self._parts)[::2].copy()], 2 * self._stride

    def draws(self, changes: Callable[[Floats], Floats], centres: Floats) -> Draws:
        return Draws(changes(np.concatenate(self._parts).transpose(1, 0, 2)), centres)


def _varies(steps: Floats) -> bool:
    return bool(np.isfinite(steps).all() and np.ptp(steps) > 0)


def _normal_scores(steps: Floats) -> Floats:
    """Of their ranks, with ties averaged."""
    order, scores = np.argsort(steps, axis=None), np.empty(steps.size)
    starts = np.flatnonzero(np.diff(steps.ravel()[order], prepend=-inf))
    counts = np.diff(starts, append=steps.size)
    scores[order] = np.repeat(_scores_by_half_rank(steps.size)[2 * starts + counts - 1], counts)
    return scores.reshape(steps.shape)


@lru_cache(maxsize=2)
def _scores_by_half_rank(count: int) -> Floats:
    """Of the ranks 1, 1.5, 2 and so on. This takes less time than importing scipy."""
    shares = (np.arange(2, count + 2) / 2 - 3 / 8) / (count + 1 / 4)
    lower = np.fromiter(map(NormalDist().inv_cdf, shares.tolist()), float)
    return np.concatenate([lower, -lower[-2::-1]])


def _r_hat(steps: Floats) -> float:
    if not _varies(steps):
        return nan
    split = halves(steps)
    n, within = len(split), float(split.var(axis=0, ddof=1).mean())
    return sqrt((n - 1) / n + split.mean(axis=0).var(ddof=1) / within) if within > _FROZEN else inf


def _effective(steps: Floats) -> float:
    return effective_size(steps) if len(steps) >= _FEWEST_STEPS and _varies(halves(steps)) else nan
