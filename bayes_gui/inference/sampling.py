"""Turns any sampler's blocks of weighted draws into a trace, in constant memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import LOG_ZERO, Floats
from bayes_gui.inference.moments import Moments
from bayes_gui.inference.pareto import LargestWeights
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.replicates import Replicates, r_hat
from bayes_gui.inference.trace import Bins, Trace, checkpoints

BLOCK = 32_768  # Fits the processor's cache, yet is long enough for numpy to free the GIL.
BLOCKS_A_TURN = 12
_ERROR, _NEWEST, _NEWEST_WEIGHT = 2, 4, 5  # Rows of the table that a trace is cut from.


class Sampler(ABC):
    groups = 0
    """If draws are dependent, the number of independent groups that they are dealt into."""
    chains = 0

    def __init__(self, posterior: Posterior, rng: Generator, draws: int) -> None:
        self.posterior, self.rng, self.draws = posterior, rng, draws

    @abstractmethod
    def sample(self, count: int) -> tuple[Floats, Floats]:
        """The next draws, as offsets from the posterior's origin, and their log weights."""

    def log_proposal(self, x: Floats) -> Floats | None:
        """The log density that draws come from, up to a constant, if there is one."""
        return None

    def blocks(self) -> Iterator[tuple[Floats, Floats]]:
        for start in range(0, self.draws, BLOCK):
            with np.errstate(over="ignore"):  # A draw that far out has a weight of zero.
                block = self.sample(min(BLOCK, self.draws - start))
            yield block


class Tally:
    """The tracer of a sampler."""

    def __init__(self, sampler: Sampler, bins: Bins) -> None:
        self._sampler, self._bins = sampler, bins
        self._blocks = sampler.blocks()
        self._checkpoints = checkpoints(sampler.draws)
        self._columns = np.full((6, len(self._checkpoints)), np.nan)
        self._drawn = self._reached = 0
        self._runs: list[Moments] = []
        self._largest = LargestWeights(sampler.draws)
        self._replicates = Replicates(sampler.groups) if sampler.groups else None
        self._first = (np.empty(0), np.empty(0))
        self._histogram, self._log_unit = np.zeros(bins.number + 2), LOG_ZERO
        self._histograms: list[tuple[int, Floats]] = []

    def advance(self) -> bool:
        begun, run_ends = self._reached, [self._drawn] if self._runs else []
        # The first turn is short, so that there is something to show at once.
        for x, log_weights in islice(self._blocks, BLOCKS_A_TURN if self._drawn else 1):
            run_ends += self._take(x, log_weights)
        running = Moments.joined(self._runs).running()
        self._runs = [running.at(slice(-1, None))]
        reached = slice(begun, self._reached)
        self._record(running.at(np.searchsorted(run_ends, self._checkpoints[reached])), reached)
        return self._drawn < self._sampler.draws

    def trace(self, final: bool) -> Trace:
        sampler, draws = self._sampler, self._checkpoints[: self._reached]
        mean, variance, error, ess, newest, newest_weight = self._columns[:, : self._reached]
        mixing = None
        if final and self._replicates and (chains := sampler.chains):
            between = self._replicates.variance_of_a_mean(error[-1], chains)
            mixing = r_hat(variance[-1], between, draws[-1] / chains, chains)
        return Trace(
            *(draws, mean, variance, error, ess, newest, newest_weight),
            *self._first,
            histograms=tuple(self._histograms),
            pareto_k=self._largest.pareto_k() if final else None,
            r_hat=mixing,
        )

    def _take(self, x: Floats, log_weights: Floats) -> list[int]:
        """Sum a block in runs that end at its checkpoints, and return where the runs end."""
        start, end = self._drawn, self._drawn + len(x)
        here = slice(self._reached, int(self._checkpoints.searchsorted(end, "right")))
        counts = self._checkpoints[here] - start
        starts = np.concatenate([[0], counts[counts < len(x)]])
        runs = Moments.of_runs(x, log_weights, starts)
        self._runs.append(runs)
        self._largest.add(log_weights)
        if self._replicates:
            self._columns[_ERROR, here] = self._replicates.add(x, log_weights, counts)
        if start == 0:
            self._first = (x, log_weights)
        if self._sampler.draws > BLOCK:
            self._bin(x, log_weights, runs)
            if len(counts) and start:
                self._histograms.append((end, self._histogram))
        if len(counts):
            self._columns[_NEWEST, here] = self._sampler.posterior.origin + x[counts - 1]
            self._columns[_NEWEST_WEIGHT, here] = log_weights[counts - 1]
        self._drawn, self._reached = end, here.stop
        return [*(start + starts[1:]).tolist(), end]

    def _bin(self, x: Floats, log_weights: Floats, runs: Moments) -> None:
        before, self._log_unit = self._log_unit, max(self._log_unit, runs.log_unit.max())
        # Once the picture is smooth, a sample of a block with even weights stands for all of it.
        even = self._drawn > 1e6 and runs.w.sum() > len(x) / 20
        part = max(len(x) // 16, 1) if even else len(x)
        shares = self._bins.shares(x[:part], np.exp(log_weights[:part] - self._log_unit))
        shares *= len(x) / part
        self._histogram = self._histogram * np.exp(before - self._log_unit) + shares

    def _record(self, sums: Moments, reached: slice) -> None:
        mean, variance, error, ess = self._columns[:4, reached]
        total = np.where(sums.w > 0, sums.w, np.nan)
        mean[:] = np.where(sums.w > 0, self._sampler.posterior.origin + sums.mean, np.nan)
        variance[:] = sums.wdd / total
        if not self._replicates:
            error[:] = np.sqrt(np.maximum(sums.wwdd, 0)) / total  # The delta method.
            error[self._checkpoints[reached] == 1] = np.nan
        if self._sampler.chains:
            ess[:] = variance / np.where(error > 0, error, np.nan) ** 2
        else:
            ess[:] = np.nan_to_num(total**2 / sums.ww)
