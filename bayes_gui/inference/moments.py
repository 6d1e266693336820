"""Weighted moments of runs of draws, which merge without overflow or cancellation.

Each run keeps its weights relative to its own largest, and its sums about its own mean. Merging is
the pairwise update of Chan, Golub and LeVeque, whose steps add up to the running values.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import LOG_ZERO, Floats, Integers

_SHARED_RANGE = 100.0  # In logs.


class Moments(NamedTuple):
    """One element a run. Weights w are in units of exp(log_unit), and d is a draw less `mean`."""

    log_unit: Floats
    w: Floats
    mean: Floats
    wdd: Floats
    ww: Floats
    wwd: Floats
    wwdd: Floats

    @classmethod
    def of_runs(cls, x: Floats, log_weights: Floats, starts: Integers) -> "Moments":
        """The moments of the runs of `x` that begin at `starts`."""

        lengths = np.append(starts[1:], len(x)) - starts

        def sums(values: Floats) -> Floats:
            return np.add.reduceat(values, starts)

        def per_draw(values: Floats) -> Floats:
            return values if len(starts) == 1 else values.repeat(lengths)

        log_unit = np.maximum(np.maximum.reduceat(log_weights, starts), LOG_ZERO)
        w = log_weights - per_draw(log_unit)
        np.exp(w, out=w)
        # Buffers are reused as they fall free, which keeps a block inside the processor's cache.
        total, d = sums(w), w * x
        mean = sums(d) / np.maximum(total, 1)
        np.subtract(x, per_draw(mean), out=d)
        wd = w * d
        wdd = sums(np.multiply(wd, d, out=d))
        wwdd = sums(np.multiply(w, d, out=d))
        wwd = sums(np.multiply(w, wd, out=wd))
        return cls(log_unit, total, mean, wdd, sums(np.square(w, out=w)), wwd, wwdd)

    @classmethod
    def joined(cls, parts: list["Moments"]) -> "Moments":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def total(self) -> Floats:
        """The weight, or NaN where there is none to divide by."""
        return np.where(self.w > 0, self.w, np.nan)

    @property
    def effective(self) -> Floats:
        """Kish's effective sample size."""
        return np.nan_to_num(self.total**2 / self.ww)

    def at(self, index: slice | Integers) -> "Moments":
        return Moments(*(column[index] for column in self))

    def running(self) -> "Moments":
        """Each run merged with all before it."""
        # Runs share a unit for as long as that lets no square of a weight underflow.
        levels = np.floor(np.maximum.accumulate(self.log_unit) / _SHARED_RANGE)
        cuts = [0, *(np.flatnonzero(np.diff(levels)) + 1).tolist(), len(levels)]
        parts = [self.at(slice(cuts[1]))._accumulated()]
        for start, stop in pairwise(cuts[1:]):
            continued = Moments.joined([parts[-1].at(slice(-1, None)), self.at(slice(start, stop))])
            parts.append(continued._accumulated().at(slice(1, None)))
        return Moments.joined(parts)

    def _accumulated(self) -> "Moments":
        """In the largest unit. Each sum grows by a run's own, and by the move of the mean."""
        log_unit = self.log_unit.max()
        scale = np.exp(self.log_unit - log_unit)
        square = scale * scale
        own_w, own_ww, own_wwd = self.w * scale, self.ww * square, self.wwd * square
        w, ww = np.cumsum(own_w), np.cumsum(own_ww)
        divisor = np.where(w > 0, w, 1)
        mean = np.cumsum(own_w * self.mean) / divisor
        # How far the mean moves from that of the earlier runs, and from the run's own.
        gap, earlier_w, earlier_ww = self.mean - _earlier(mean), _earlier(w), _earlier(ww)
        moved, own_moved = gap * (own_w / divisor), -gap * (earlier_w / divisor)
        wdd = np.cumsum(self.wdd * scale + earlier_w * moved**2 + own_w * own_moved**2)
        wwd = np.cumsum(own_wwd - moved * earlier_ww - own_moved * own_ww)
        wwdd = np.cumsum(
            self.wwdd * square
            + moved * (moved * earlier_ww - 2 * _earlier(wwd))
            + own_moved * (own_moved * own_ww - 2 * own_wwd)
        )
        return Moments(np.full(len(w), log_unit), w, mean, wdd, ww, wwd, wwdd)


def _earlier(sums: Floats) -> Floats:
    return np.concatenate([[0.0], sums[:-1]])
