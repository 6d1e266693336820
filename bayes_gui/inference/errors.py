"""The Monte Carlo error of a running mean, for independent, grouped and chained draws."""

from abc import ABC, abstractmethod
from math import log10

import numpy as np

from bayes_gui.inference.arrays import Floats, Integers
from bayes_gui.inference.moments import Moments


class Errors(ABC):
    @abstractmethod
    def note(self, x: Floats, log_weights: Floats, counts: Integers) -> Floats:
        """Take a block, and give whatever `settle` will need after each of `counts` draws of it."""

    @abstractmethod
    def settle(self, noted: Floats, sums: Moments, draws: Integers) -> tuple[Floats, Floats]:
        """The standard error and the effective sample size, at checkpoints."""


class Independent(Errors):
    """The delta method."""

    def note(self, x: Floats, log_weights: Floats, counts: Integers) -> Floats:
        return np.zeros(len(counts))

    def settle(self, noted: Floats, sums: Moments, draws: Integers) -> tuple[Floats, Floats]:
        error = np.sqrt(np.maximum(sums.wwdd, 0)) / sums.total
        return np.where(draws > 1, error, np.nan), sums.effective


class Replicates(Errors):
    """The scatter between independent groups, where draw i belongs to group i mod `groups`."""

    def __init__(self, groups: int) -> None:
        self._groups, self._sums = groups, np.zeros((2, groups))
        self._seen, self._log_unit = 0, 0.0

    def note(self, x: Floats, log_weights: Floats, counts: Integers) -> Floats:
        groups = self._groups
        if not self._seen and 50 < abs(log_weights.max()) < np.inf:
            self._log_unit = log_weights.max()
        # Row 0 holds the sums so far.
        table = np.zeros((2, len(x) // groups + 2, groups))
        w, wx = table.reshape(2, -1)[:, groups : groups + len(x)]
        np.multiply(np.exp(np.minimum(log_weights - self._log_unit, 200), out=w), x, out=wx)
        table[:, 0] = self._sums
        seen, self._seen, self._sums = self._seen, self._seen + len(x), table.sum(axis=1)
        if not len(counts):
            return np.empty(0)
        row, column = np.divmod(counts, groups)
        partial = table[:, row + 1] * (np.arange(groups) < column[:, None])
        w, wx = np.cumsum(table, axis=1)[:, row] + partial
        total = w.sum(axis=1)
        with np.errstate(all="ignore"):
            residuals = wx - w * (wx.sum(axis=1) / total)[:, None]
            # groups − 3, not groups − 1: the SD of Student's t, as the scatter is itself estimated.
            error = np.sqrt((residuals**2).sum(axis=1) * groups / (groups - 3)) / total
        return np.where(seen + counts >= groups, error, np.nan)

    def settle(self, noted: Floats, sums: Moments, draws: Integers) -> tuple[Floats, Floats]:
        return noted, sums.effective


class Autocorrelation(Errors):
    """For chains, where draw i is a step of chain i mod `chains`.

    Memory stays flat: when the store fills, neighbouring steps are merged into batches, whose
    means have the same standard error.
    """

    _FEWEST_STEPS = 12
    _CHAINS_ON_THE_WAY = 64  # Enough for a running estimate. The last one takes them all.
    _GROWTH = 1.3  # The autocorrelation time is estimated afresh when the chains grow by this.

    def __init__(self, chains: int, draws: int) -> None:
        self._chains, self._draws = chains, draws
        self._capacity = max(2**17 // chains, 256)
        self._means = self._squares = np.empty((0, chains))
        self._spare, self._batch = np.empty(0), 1
        self._open, self._filled = np.zeros((2, 1, chains)), 0
        self._shift, self._seen = 0.0, 0
        self._due, self._time = self._FEWEST_STEPS, np.nan

    def note(self, x: Floats, log_weights: Floats, counts: Integers) -> Floats:
        """The autocorrelation time: how many draws are worth one independent draw."""
        draws = self._seen + counts
        self._store(x)
        steps = draws / self._chains
        # Until it can be estimated, a whole chain counts as one draw.
        times = np.where(steps < self._FEWEST_STEPS, np.maximum(steps, 1), self._time)
        while len(due := np.flatnonzero(steps >= self._due)):
            self._due = int(steps[due[0]] * self._GROWTH)
            self._time = self._autocorrelation_time(int(steps[due[0]]), self._CHAINS_ON_THE_WAY)
            times[due[0] :] = self._time
        if self._seen == self._draws and steps[-1] >= self._FEWEST_STEPS:
            times[-1] = self._autocorrelation_time(int(steps[-1]), self._chains)
        return times

    def settle(self, noted: Floats, sums: Moments, draws: Integers) -> tuple[Floats, Floats]:
        ess = draws / noted
        return np.where(draws > 1, np.sqrt(sums.wdd / sums.total / ess), np.nan), ess

    def _store(self, x: Floats) -> None:
        self._shift = self._shift if self._seen else float(x[-1])
        self._seen += len(x)
        pending = np.concatenate([self._spare, x - self._shift])
        whole = len(pending) // self._chains * self._chains
        steps, self._spare = pending[:whole].reshape(-1, self._chains), pending[whole:]
        # First top up the open batch, then close whole ones, then open another.
        head, rest = np.split(steps, [-self._filled % self._batch])
        closed, tail = np.split(rest, [len(rest) // self._batch * self._batch])
        self._fill(head)
        if len(closed):
            batches = closed.reshape(-1, self._batch, self._chains)
            self._close(batches.mean(axis=1), (batches**2).mean(axis=1))
        self._fill(tail)
        if len(self._means) >= self._capacity and len(self._means) % 2 == 0:
            self._means, self._squares = (
                (a[::2] + a[1::2]) / 2 for a in (self._means, self._squares)
            )
            self._batch *= 2

    def _fill(self, steps: Floats) -> None:
        self._open += [steps.sum(axis=0, keepdims=True), (steps**2).sum(axis=0, keepdims=True)]
        self._filled += len(steps)
        if self._filled == self._batch:
            self._close(*self._open / self._batch)
            self._open[:], self._filled = 0, 0

    def _close(self, means: Floats, squares: Floats) -> None:
        self._means = np.concatenate([self._means, means])
        self._squares = np.concatenate([self._squares, squares])

    def _autocorrelation_time(self, steps: int, chains: int) -> float:
        used = np.s_[: steps // self._batch, :chains]
        means, squares = self._means[used], self._squares[used]
        variance = squares.mean() - means.mean() ** 2
        if not variance > 1e-12 * squares.mean():
            return float(steps)  # Nothing has moved.
        variance_of_the_mean = means.var() / effective_size(means)
        return float(means.size * self._batch * variance_of_the_mean / variance)


def halves(steps: Floats) -> Floats:
    """Each chain as two, so that a chain that drifts disagrees with itself."""
    half = len(steps) // 2
    return np.hstack([steps[:half], steps[len(steps) - half :]])


def _autocovariance(chains: Floats) -> Floats:
    """At each lag, averaged over the chains, which are a column each."""
    n = len(chains)
    power = np.abs(np.fft.rfft(chains - chains.mean(axis=0), 2 * n, axis=0)) ** 2
    return np.fft.irfft(power.mean(axis=1))[:n] / n


def autocorrelation(chains: Floats) -> Floats:
    """All ones, for chains that never move."""
    covariance = _autocovariance(chains)
    return covariance / covariance[0] if np.ptp(chains, axis=0).any() else np.ones(len(chains))


def effective_size(steps: Floats) -> float:
    """Of the mean of chains, a column each, by Geyer's initial monotone sequence.

    As in Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), on split chains without ranks.
    """
    chains = halves(steps)
    n, centres, covariance = len(chains), chains.mean(axis=0), _autocovariance(chains)
    pooled = covariance[0] + centres.var(ddof=1)
    rho = 1 - (covariance[0] * n / (n - 1) - covariance) / pooled
    rho[0] = 1
    pairs = rho[: n // 2 * 2].reshape(-1, 2).sum(axis=1)[: max((n - 4) // 2, 1) + 1]
    end = int(np.argmax(pairs <= 0)) if pairs.min() <= 0 else len(pairs) - 1
    time = 2 * np.minimum.accumulate(pairs[:end]).sum() - 1 + max(rho[2 * end], 0)
    return float(chains.size / max(time, 1 / log10(chains.size)))
