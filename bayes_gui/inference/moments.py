"""Weighted moments of runs of draws, which merge without overflow or cancellation.

Each run keeps its weights relative to its own largest, and its sums about its own mean. Merging is
the pairwise update of Chan, Golub and LeVeque, so running values are a prefix scan.
"""

from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import LOG_ZERO, Floats, Integers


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
        table, gap = np.array(self), 1
        while gap < len(self.w):
            table[:, gap:] = _merge(Moments(*table[:, :-gap]), Moments(*table[:, gap:]))
            gap *= 2
        return Moments(*table)


def _merge(a: Moments, b: Moments) -> Moments:
    log_unit = np.maximum(a.log_unit, b.log_unit)
    scale_a, scale_b = np.exp(a.log_unit - log_unit), np.exp(b.log_unit - log_unit)
    w_a, w_b = a.w * scale_a, b.w * scale_b
    w = w_a + w_b
    gap = (b.mean - a.mean) / np.maximum(w, 1)
    shift_a, shift_b = gap * w_b, -gap * w_a

    def moved(run: Moments, scale: Floats, shift: Floats) -> Floats:
        """The run's sums in the common unit, about the common mean."""
        square, wwd = scale * scale, run.wwd - shift * run.ww
        return np.array(
            [
                scale * (run.wdd + shift * shift * run.w),
                square * run.ww,
                square * wwd,
                square * (run.wwdd - shift * (run.wwd + wwd)),
            ]
        )

    mean = np.where(w_a >= w_b, a.mean + shift_a, b.mean + shift_b)
    return Moments(log_unit, w, mean, *(moved(a, scale_a, shift_a) + moved(b, scale_b, shift_b)))
