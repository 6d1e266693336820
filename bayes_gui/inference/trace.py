"""What a method has found so far, at checkpoints that depend on the number of draws alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from bayes_gui.inference.arrays import Floats, Integers, relative
from bayes_gui.inference.distributions import Normal

EVERY_DRAW_UP_TO = 2000


@lru_cache(maxsize=8)
def checkpoints(draws: int) -> Integers:
    """Every draw of a short run; for a long one, enough for a linear and a logarithmic axis."""
    if draws <= EVERY_DRAW_UP_TO:
        return np.arange(1, draws + 1)
    spaced = [np.arange(1, 100), np.geomspace(100, draws, 900), np.linspace(1, draws, 1000)]
    return np.unique(np.concatenate(spaced).round().astype(np.intp))


class Bins(NamedTuple):
    low: float
    high: float
    number: int

    def shares(self, x: Floats, weights: Floats) -> Floats:
        """The weight in each bin, with one more bin at each end for whatever falls outside."""
        place = x * (self.number / (self.high - self.low))
        place += 1 - self.low * self.number / (self.high - self.low)
        np.clip(place, 0, self.number + 1, out=place)
        return np.bincount(place.astype(np.intp), weights, self.number + 2).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Trace:
    """The arrays from `draws` to `newest_weight` have one element a checkpoint; NaN is "none"."""

    draws: Integers
    mean: Floats
    variance: Floats
    error: Floats
    ess: Floats
    newest: Floats
    """The draw at the checkpoint."""
    newest_weight: Floats
    """Its log weight."""
    first: Floats = field(default_factory=lambda: np.empty(0))
    """The first block of draws, as offsets from the posterior's origin."""
    first_weights: Floats = field(default_factory=lambda: np.empty(0))
    histograms: tuple[tuple[int, Floats], ...] = ()
    """Past the first block: a number of draws, and their weight in each bin."""
    pareto_k: float | None = None
    r_hat: float | None = None
    normals: Sequence[Normal] | None = None
    """For a variational fit, its Normal at each checkpoint."""

    def histogram(self, index: int, bins: Bins) -> Floats:
        """Each bin's share of the weight at a checkpoint, or at the last block before it."""
        draws = self.draws[index]
        shares = next((each for upto, each in reversed(self.histograms) if upto <= draws), None)
        if shares is None:
            shares = bins.shares(self.first[:draws], relative(self.first_weights[:draws]))
        return shares / (shares.sum() or 1)


class Tracer(Protocol):
    def advance(self) -> bool:
        """Do a few milliseconds' work, and say whether more remains."""

    def trace(self, final: bool) -> Trace:
        """A snapshot that later work leaves alone. A final one has the closing diagnostics."""
