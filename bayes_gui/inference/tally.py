"""Turns any sampler's blocks of weighted draws into a trace, in constant memory."""

import numpy as np

from bayes_gui.inference.arrays import LOG_ZERO, Floats
from bayes_gui.inference.draws import Draws, Mixing
from bayes_gui.inference.method import BLOCK, Sampler
from bayes_gui.inference.moments import Moments
from bayes_gui.inference.pareto import LargestWeights
from bayes_gui.inference.target import Target
from bayes_gui.inference.trace import SHOWN, Bins, Trace, checkpoints

_COLUMNS = ("mean", "variance", "error", "ess", "newest", "newest_weight")


class Tally:
    """Of the quantity that `target` follows. `bins` are for a run of more than one block."""

    def __init__(self, sampler: Sampler, target: Target, bins: Bins | None) -> None:
        self._sampler, self._target, self._bins = sampler, target, bins
        self._centre, self._errors = target.centre, sampler.errors()
        self._checkpoints = checkpoints(sampler.draws)
        self._columns = {name: np.full(len(self._checkpoints), np.nan) for name in _COLUMNS}
        self._drawn = self._reached = 0
        self._runs: list[Moments] = []
        self._largest = LargestWeights(sampler.draws)
        self._first = self._first_weights = np.empty(0)
        self._points = np.empty((min(len(sampler.target.unknowns), 2), 0))
        self._histogram, self._log_unit = np.zeros(bins.number + 2 if bins else 0), LOG_ZERO
        self._histograms: list[tuple[int, Floats]] = []
        self._run_ends: list[int] = []
        self._settled = 0

    def settle(self) -> bool:
        """Bring the checkpoints up to the blocks taken, and say whether more are to come."""
        running = Moments.joined(self._runs).running()
        reached = slice(self._settled, self._reached)
        ends = np.searchsorted(self._run_ends, self._checkpoints[reached])
        self._record(running.at(ends), reached)
        self._runs, self._run_ends = [running.at(slice(-1, None))], [self._drawn]
        self._settled = self._reached
        return self._drawn < self._sampler.draws

    def trace(self, final: bool, kept: Draws | None) -> Trace:
        return Trace(
            draws=self._checkpoints[: self._reached],
            **{name: column[: self._reached] for name, column in self._columns.items()},
            first=self._first,
            first_weights=self._first_weights,
            points=self._points,
            histograms=tuple(self._histograms),
            pareto_k=self._largest.pareto_k() if final else None,
            kept=kept,
            mixing=self._mixing(kept) if kept else None,
            details=self._sampler.details(),
        )

    def _mixing(self, kept: Draws) -> Mixing:
        """Every parameter's is worked out here, off the window's thread."""
        every, followed = kept.mixing, self._target.followed
        return Mixing.of(self._target.combined(kept.steps)) if followed is None else every[followed]

    def take(self, u: Floats, log_weights: Floats) -> None:
        """Sum a block in runs that end at its checkpoints."""
        x = self._target.quantity(u)
        start, end = self._drawn, self._drawn + len(x)
        here = slice(self._reached, int(self._checkpoints.searchsorted(end, "right")))
        counts = self._checkpoints[here] - start
        starts = np.concatenate([[0], counts[counts < len(x)]])
        runs = Moments.of_runs(x, log_weights, starts)
        self._runs.append(runs)
        self._largest.add(log_weights)
        self._columns["error"][here] = self._errors.note(x, log_weights, counts)
        if start < BLOCK:
            self._first = np.append(self._first, x)
            self._first_weights = np.append(self._first_weights, log_weights)
        if start < SHOWN:
            self._points = np.hstack([self._points, u[:2, : SHOWN - start]])
        if self._bins:
            self._bin(self._bins, x, log_weights, runs)
            if len(counts) and end > BLOCK:
                self._histograms.append((end, self._histogram))
        if len(counts):
            self._columns["newest"][here] = self._centre + x[counts - 1]
            self._columns["newest_weight"][here] = log_weights[counts - 1]
        self._drawn, self._reached = end, here.stop
        self._run_ends += [*(start + starts[1:]).tolist(), end]

    def _bin(self, bins: Bins, x: Floats, log_weights: Floats, runs: Moments) -> None:
        before, self._log_unit = self._log_unit, max(self._log_unit, runs.log_unit.max())
        # Once the picture is smooth, a sample of a block with even weights stands for all of it.
        even = self._drawn > 1e6 and runs.w.sum() > len(x) / 20
        part = max(len(x) // 16, 1) if even else len(x)
        shares = bins.shares(x[:part], np.exp(log_weights[:part] - self._log_unit))
        shares *= len(x) / part
        self._histogram = self._histogram * np.exp(before - self._log_unit) + shares

    def _record(self, sums: Moments, reached: slice) -> None:
        mean, variance, error, ess = (self._columns[name][reached] for name in _COLUMNS[:4])
        mean[:] = np.where(sums.w > 0, self._centre + sums.mean, np.nan)
        variance[:] = sums.wdd / sums.total
        error[:], ess[:] = self._errors.settle(error.copy(), sums, self._checkpoints[reached])
