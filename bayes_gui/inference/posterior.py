"""A prior times a likelihood, and where its modes are."""

from math import inf, isfinite, log
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution, Flat, Peaked
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _


class Bump(NamedTuple):
    """A place where a density has structure, and the size of that structure."""

    centre: float
    width: float


class Posterior:
    """The unnormalised posterior of μ.

    `origin` is its highest mode. Every other position here, in `prior` and `likelihood` too, is an
    offset from it, so a mean of 1e9 costs no digits.
    """

    def __init__(self, prior: Distribution, likelihood: Distribution) -> None:
        modes = _find_modes(prior, likelihood)
        first, steps = modes[0], np.array(modes) - modes[0]
        heights = prior.log_ratio(steps, first) + likelihood.log_ratio(steps, first)
        self.origin = modes[int(np.argmax(heights))]
        self.prior = prior.shifted(self.origin)
        self.likelihood = likelihood.shifted(self.origin)
        self.low, self.high = self.prior.low, self.prior.high
        self.decay = tail_decay(prior, likelihood)
        self.factors = [
            Bump(self.clip(factor.loc), min(factor.scale, self.high - self.low))
            for factor in (self.likelihood, self.prior)
            if isinstance(factor, Peaked)
        ] or [Bump(0.0, self.high - self.low)]
        # A peak outside the range counts too: a heavy tail's scale is the distance to its peak.
        peaks = [f.loc for f in (self.likelihood, self.prior) if isinstance(f, Peaked)]
        places = [self.low, self.high, *peaks]
        self.reach = max(abs(place) for place in places if isfinite(place)) + max(
            factor.width for factor in self.factors
        )
        self.modes = [self._measure(mode - self.origin) for mode in modes]
        self._check_precision()

    @classmethod
    def of(cls, distribution: Distribution) -> "Posterior":
        """One proper distribution by itself, so that it can be integrated in the same way."""
        return cls(distribution, Flat())

    def clip(self, x: float) -> float:
        return min(max(x, self.low), self.high)

    def log_density(self, x: Floats) -> Floats:
        """Relative to the origin's, and −inf outside the support."""
        density = self.prior.log_ratio(x)
        density += self.likelihood.log_ratio(x)
        return self.prior.cut(x, density)

    def _measure(self, mode: float) -> Bump:
        """How far the log density takes to fall by ½. Curvature would miss a flat top or a kink."""
        at = np.array([mode])
        slope = abs(float((self.prior.score(at) + self.likelihood.score(at))[0]))
        finest = min(*(factor.width for factor in self.factors), 1 / slope if slope else inf)
        steps = ladder(finest / 100, 4 * self.reach, ratio=1.1)
        fallen = self.log_density(mode + np.stack([steps, -steps])) < self.log_density(at) - 0.5
        return Bump(mode, float(steps[fallen.argmax(axis=1).max()]))

    def _check_precision(self) -> None:
        """Refuse what floats cannot hold: two huge slopes that cancel at the main mode, or a
        peak that matters and lies in the gap between two floats."""
        main = next(mode.width for mode in self.modes if mode.centre == 0)
        slope = abs(self.likelihood.log_ratio(np.array([main]))[0])
        missed = self.log_density(main * np.linspace(-1, 1, 9)).max() > 2
        blurred = (
            self.log_density(np.array([centre]))[0]
            + log(width / main)
            + 2 * log(abs(centre) / main)
            for centre, width in self.factors
            if width < 1e-13 * abs(centre)
        )
        if slope > 1e12 or missed or any(log_variance > log(1e-7) for log_variance in blurred):
            raise InputError(
                _("The prior and the data are too far apart to compute with. Check their units."),
                "priors",
            )


def tail_decay(prior: Distribution, likelihood: Distribution) -> float:
    """The posterior falls like |x| to minus this power, so a variance needs more than 3."""
    return inf if prior.bounded else prior.decay + likelihood.decay


def ladder(first: float, last: float, ratio: float) -> Floats:
    """A geometric sequence that starts at `first` and just passes `last`."""
    logs: Floats = np.arange(log(first), log(max(first, last) * ratio), log(ratio))
    return np.exp(logs)


def _find_modes(prior: Distribution, likelihood: Distribution) -> list[float]:
    """Each factor has one peak, so every mode lies between the two, where the slope turns down."""
    peaked = [factor for factor in (prior, likelihood) if isinstance(factor, Peaked)]
    peaks = [min(max(factor.loc, prior.low), prior.high) for factor in peaked] or [prior.low]
    left, right = min(peaks), max(peaks)
    if left == right:
        return [left]

    def turns(grid: Floats) -> list[tuple[float, float]]:
        rising = prior.score(grid) + likelihood.score(grid) > 0
        rising[0], rising[-1] = True, False
        return [(grid[i], grid[i + 1]) for i in np.flatnonzero(rising[:-1] & ~rising[1:])]

    def narrow(low: float, high: float) -> float:
        for _round in range(7):
            low, high = turns(np.append(low + (high - low) * _FRACTIONS, high))[0]
        return float(high if high == right else low)

    steps = ladder(min(factor.scale for factor in peaked) / 1000, right - left, ratio=1.05)
    grid = np.sort(np.concatenate([left + steps, right - steps]))
    inner = grid[(grid > left) & (grid < right)]
    return sorted({narrow(*turn) for turn in turns(np.concatenate([[left], inner, [right]]))})


_FRACTIONS = np.arange(256) / 256
