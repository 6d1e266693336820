"""Adaptive quadrature of many densities at once: panels are halved until each is smooth."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.polynomial.legendre import legval, legvander

from bayes_gui.inference.arrays import LOG_ZERO, Floats, Integers
from bayes_gui.inference.cancelling import Wish, check, never
from bayes_gui.inference.panels import NODES, WEIGHTS

# The nodes' polynomial is tested just inside both ends, where a neighbour's peak would spill in.
_PROBES = np.array([-0.99999, 0.99999])
_POINTS = np.concatenate([NODES, _PROBES]) + 1
_TO_SERIES = np.linalg.inv(legvander(NODES, len(NODES) - 1))
_MISFITS = np.hstack([legvander(_PROBES, len(NODES) - 1) @ _TO_SERIES, -np.eye(2)])
_MOST_HALVINGS, _MOST_ADDED_A_ROW = 70, 3000
_CHUNK = 2000  # Panels at a time, to stay in the cache and to answer a cancellation.


@dataclass(frozen=True, eq=False)
class Panels:
    """One element, or row of nodes, a panel. `rows` says which density each belongs to."""

    rows: Integers
    lows: Floats
    highs: Floats
    logs: Floats
    """The log density at the nodes."""
    log_totals: Floats
    """One for each density."""
    unresolved: Floats
    """For each density, the share of its mass in panels that are still rough."""

    @property
    def nodes(self) -> Floats:
        return self.lows[:, None] + (self.highs - self.lows)[:, None] / 2 * (NODES + 1)

    @property
    def shares(self) -> Floats:
        """Each node's share of its density's mass."""
        weights = (self.highs - self.lows)[:, None] / 2 * WEIGHTS
        return weights * np.exp(self.logs - self.log_totals[self.rows, None])

    def scaled(self, factor: float) -> "Panels":
        return replace(
            self,
            lows=self.lows * factor,
            highs=self.highs * factor,
            log_totals=self.log_totals + np.log(factor),
        )

    def interpolate(self, x: Floats) -> Floats:
        """The log density between the nodes of a single density."""
        peaks, series = self._series
        at = np.clip(self.lows.searchsorted(x, "right") - 1, 0, len(self.lows) - 1)
        z = np.clip(2 * (x - self.lows[at]) / (self.highs[at] - self.lows[at]) - 1, -1, 1)
        logs = peaks[at] + np.log(np.maximum(legval(z, series[:, at], tensor=False), 1e-300))
        return np.where((x < self.lows[0]) | (x > self.highs[-1]), -np.inf, logs)

    @cached_property
    def _series(self) -> tuple[Floats, Floats]:
        peaks = np.maximum(self.logs.max(axis=1), LOG_ZERO)
        return peaks, _TO_SERIES @ np.exp(self.logs - peaks[:, None]).T


def refine(
    log_density: Callable[[Integers, Floats], Floats],
    edges: Floats,
    tolerance: float,
    cancelled: Wish = never,
    most_added: int = _MOST_ADDED_A_ROW,
) -> Panels:
    """`edges` has a row for each density; `log_density` takes row numbers, and places in each.

    A panel is smooth once its misfit, times its width, is within `tolerance` of its density's mass.
    The error of its integral is far smaller still.
    """
    count = len(edges)
    rows = np.arange(count).repeat(edges.shape[1] - 1)
    lows, highs = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    used = highs > lows
    rows, lows, highs = rows[used], lows[used], highs[used]
    table, room = _assess(log_density, rows, lows, highs, cancelled), most_added * count
    for halvings in range(_MOST_HALVINGS + 1):
        log_mass, log_misfit = table[:, -2], table[:, -1]
        tops = np.full(count, LOG_ZERO)
        np.maximum.at(tops, rows, log_mass)
        masses = np.exp(log_mass - tops[rows])
        totals = np.maximum(np.bincount(rows, masses, count), 1)
        rough = log_misfit - tops[rows] > np.log(tolerance * totals)[rows]
        split = rough & (highs - lows > 64 * np.spacing(np.maximum(-lows, highs)))
        room -= int(split.sum())
        if not split.any() or room < 0 or halvings == _MOST_HALVINGS:
            break
        middles = (lows[split] + highs[split]) / 2
        halves = (
            np.tile(rows[split], 2),
            np.append(lows[split], middles),
            np.append(middles, highs[split]),
        )
        rows, lows, highs, table = (
            np.concatenate([kept[~split], new])
            for kept, new in zip(
                (rows, lows, highs, table),
                (*halves, _assess(log_density, *halves, cancelled)),
                strict=True,
            )
        )
    order = np.argsort(lows) if count == 1 else slice(None)
    unresolved = np.bincount(rows, masses * rough, count) / totals
    logs = table[order, : len(NODES)]
    return Panels(rows[order], lows[order], highs[order], logs, tops + np.log(totals), unresolved)


def _assess(
    log_density: Callable[[Integers, Floats], Floats],
    rows: Integers,
    lows: Floats,
    highs: Floats,
    cancelled: Wish,
) -> Floats:
    """A row a panel: the log density at its nodes, then the logs of its mass and of its misfit."""
    table = np.empty((len(rows), len(_POINTS)))
    for start in range(0, len(rows), _CHUNK):
        check(cancelled)
        part = slice(start, start + _CHUNK)
        half = (highs[part] - lows[part]) / 2
        # A column a panel, since numpy reduces a short first axis far faster than a short last one.
        logs = log_density(rows[part], lows[part] + half * _POINTS[:, None])
        peaks = np.maximum(logs.max(axis=0), LOG_ZERO)
        shape = np.exp(logs - peaks)
        misfit = np.abs(np.einsum("ij,jk->ik", _MISFITS, shape)).max(axis=0)
        misfit[misfit < 1e-14 * np.abs(peaks)] = 0  # No more than the rounding of huge logs.
        nodes_only = np.maximum(logs[:-2].max(axis=0), LOG_ZERO)
        mass = np.einsum("j,jk->k", WEIGHTS, np.exp(logs[:-2] - nodes_only))
        with np.errstate(divide="ignore"):
            logs[-2], logs[-1] = nodes_only + np.log(mass * half), peaks + np.log(misfit * half)
        table[part] = logs.T
    return table
