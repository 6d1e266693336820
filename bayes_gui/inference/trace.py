"""What a method has found so far, at checkpoints that depend on the number of draws alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Flags, Floats, Integers, relative
from bayes_gui.inference.draws import Draws, Mixing

EVERY_DRAW_UP_TO = 2000
SHOWN = 2000  # Of the first draws or steps, kept for the plots.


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


class Gaussian(NamedTuple):
    """A Normal approximation to the first one or two unknowns, in offsets on their links."""

    centre: Floats
    covariance: Floats


@dataclass(frozen=True, eq=False)
class Moves:
    """The first steps of the first chains. Positions have the shape (steps, unknowns, chains)."""

    chains: int
    """How many there are in all."""
    warm_up: Floats
    """From the start, so its last position is where the counted steps begin."""
    positions: Floats
    proposals: Floats
    accepted: Flags
    divergent: Flags
    paths: Sequence[Floats]
    """For each step of the first chain, the way to its proposal, of shape (points, unknowns)."""


@dataclass(frozen=True, eq=False)
class Details:
    """What only some methods have to show."""

    log_proposal: Callable[[Floats], Floats] | None = None
    """With one unknown, the log density of the offsets drawn, up to a constant."""
    darts: Floats | None = None
    """The log height of each of the first darts, in the units of the target and `log_proposal`."""
    moves: Moves | None = None
    acceptance: float | None = None
    divergences: int | None = None
    fits: Sequence[Gaussian] = ()
    """One a step."""
    elbo: Floats | None = None
    steps: Integers | None = None
    """For a method that makes no draws: how much of its own work each checkpoint stands for."""
    unit: str = ""
    """What those steps are called."""


@dataclass(frozen=True, eq=False, kw_only=True)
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
    """The first block of draws, less the target's centre."""
    first_weights: Floats = field(default_factory=lambda: np.empty(0))
    points: Floats = field(default_factory=lambda: np.empty((2, 0)))
    """The very first of them as positions, in up to two unknowns."""
    histograms: tuple[tuple[int, Floats], ...] = ()
    """Past the first block: a number of draws, and their weight in each bin."""
    pareto_k: float | None = None
    kept: Draws | None = None
    """Of every parameter, once chains have ended."""
    mixing: Mixing | None = None
    details: Details = Details()

    @classmethod
    def of_steps(
        cls, draws: int, means: Floats, variances: Floats, details: Details, **more: Floats
    ) -> "Trace":
        """For a method that makes no draws. Its steps are spread along the checkpoints."""
        reached = checkpoints(draws)
        share = np.log(reached) / np.log(draws) if draws > 1 else np.ones(1)
        steps = np.ceil(len(means) ** share**2 - 1e-9).astype(np.intp)
        none = np.full(len(steps), np.nan)
        return cls(
            draws=reached,
            mean=means[steps - 1],
            variance=variances[steps - 1],
            **dict.fromkeys(("error", "ess", "newest", "newest_weight"), none),  # type: ignore[arg-type]
            details=replace(details, steps=steps),
            **more,  # type: ignore[arg-type]
        )

    @property
    def work(self) -> Integers:
        """The draws at each checkpoint, or the steps of a method that makes none."""
        return self.draws if self.details.steps is None else self.details.steps

    def histogram(self, index: int, bins: Bins) -> Floats:
        """Each bin's share of the weight at a checkpoint, or at the last block before it."""
        draws = self.work[index]
        shares = next((each for upto, each in reversed(self.histograms) if upto <= draws), None)
        if shares is None:
            shares = bins.shares(self.first[:draws], relative(self.first_weights[:draws]))
        return shares / (shares.sum() or 1)
