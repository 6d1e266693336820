"""Adaptive quadrature of many densities at once: panels are halved until each is smooth."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander

from bayes_gui.inference.arrays import LOG_ZERO, Floats, Integers, capped_exp
from bayes_gui.inference.cancelling import Wish, check, never
from bayes_gui.inference.panels import NODES, WEIGHTS

# The nodes' polynomial is tested just inside both ends, where a neighbour's peak would spill in.
_PROBES = np.array([-0.99999, 0.99999])
_POINTS = np.concatenate([NODES, _PROBES]) + 1
_TO_SERIES = np.linalg.inv(polyvander(NODES, len(NODES) - 1))
_MISFITS = np.hstack([polyvander(_PROBES, len(NODES) - 1) @ _TO_SERIES, -np.eye(2)])
_CUTS, _PIECES = 4, 16
_NODES_OF_PIECES = (np.arange(_PIECES)[:, None] + (NODES + 1) / 2).reshape(-1, 1)
_MOST_HALVINGS, _MOST_ADDED_A_ROW = 70, 3000
_STEEPEST = 50.0  # In logs. Further from a panel's highest node, the exact figure is of no account.
_CHUNK = 2000  # Panels at a time, to stay in the cache and to answer a cancellation.

LogDensities = Callable[[Integers, Floats], Floats]
"""Takes the numbers of some densities, and places in each: a column for each number."""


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

    def quantiles(self, log_density: LogDensities, rows: Integers, shares: Floats) -> Floats:
        """Where each of some densities has so much of its mass below. The panel that holds the
        answer is cut into ever finer pieces."""
        order = np.lexsort((self.lows, self.rows))
        through = np.append(0, np.cumsum(self.shares.sum(axis=1)[order]))
        first, end = (self.rows[order].searchsorted(rows, side) for side in ("left", "right"))
        holder = np.clip(through.searchsorted(through[first] + shares), first + 1, end) - 1
        remaining = through[first] + shares - through[holder]
        low, width = self.lows[order[holder]], (self.highs - self.lows)[order[holder]]
        columns = np.arange(len(rows))
        for _round in range(_CUTS):
            width = width / _PIECES
            logs = log_density(rows, low + width * _NODES_OF_PIECES) - self.log_totals[rows]
            masses = WEIGHTS @ capped_exp(logs).reshape(_PIECES, len(NODES), -1) * (width / 2)
            below = np.cumsum(masses, axis=0)
            piece = (below[:-1] < remaining).sum(axis=0)
            mass = masses[piece, columns]
            low, remaining = low + piece * width, remaining - (below[piece, columns] - mass)
        return np.asarray(low + width * np.clip(remaining / np.maximum(mass, 1e-300), 0, 1))

    def interpolate(self, x: Floats) -> Floats:
        """The log density between the nodes of a single density."""
        peaks, series = self._series
        at = self.lows[1:].searchsorted(x, "right")
        z = np.clip(2 * (x - self.lows[at]) / (self.highs[at] - self.lows[at]) - 1, -1, 1)
        logs = peaks[at] + np.log(np.maximum(polyval(z, series[:, at], tensor=False), 1e-300))
        return np.where((x < self.lows[0]) | (x > self.highs[-1]), -np.inf, logs)

    @cached_property
    def _series(self) -> tuple[Floats, Floats]:
        peaks = np.maximum(self.logs.max(axis=1), LOG_ZERO)
        return peaks, _TO_SERIES @ np.exp(self.logs - peaks[:, None]).T


class _Assessed(NamedTuple):
    """A column a panel, since numpy reduces a short first axis far faster than a short last one."""

    rows: Integers
    lows: Floats
    highs: Floats
    logs: Floats
    log_mass: Floats
    log_misfit: Floats

    @classmethod
    def joined(cls, *parts: "Iterable[Floats | Integers]") -> "_Assessed":
        return cls._make(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))


def refine(
    log_density: LogDensities,
    edges: Floats,
    tolerance: float,
    cancelled: Wish = never,
    most_added: int = _MOST_ADDED_A_ROW,
    leverage: Callable[[Floats], Floats] | None = None,
) -> Panels:
    """`edges` has a row for each density.

    A panel is smooth once its misfit, times its width, is within `tolerance` of its density's mass.
    The error of its integral is far smaller still. `leverage` multiplies the misfit at a place.
    """

    def assess(rows: Integers, lows: Floats, highs: Floats) -> list[_Assessed]:
        parts = []
        for start in range(0, max(len(rows), 1), _CHUNK):
            check(cancelled)
            part = slice(start, start + _CHUNK)
            parts.append(_assess(log_density, rows[part], lows[part], highs[part]))
        return parts

    count, used = len(edges), np.diff(edges) > 0
    table = _Assessed.joined(*assess(used.nonzero()[0], edges[:, :-1][used], edges[:, 1:][used]))
    room = most_added * count
    for halvings in range(_MOST_HALVINGS + 1):
        rows, lows, highs, logs, log_mass, log_misfit = table
        tops = np.full(count, LOG_ZERO)
        np.maximum.at(tops, rows, log_mass)
        masses = np.exp(log_mass - tops[rows])
        totals = np.maximum(np.bincount(rows, masses, count), 1)
        levers = leverage((lows + highs) / 2) if leverage else 1
        rough = log_misfit - tops[rows] > np.log(tolerance * totals[rows] / levers)
        split = rough & (highs - lows > 64 * np.spacing(np.maximum(-lows, highs)))
        room -= int(split.sum())
        if not split.any() or room < 0 or halvings == _MOST_HALVINGS:
            break
        middles = (lows[split] + highs[split]) / 2
        halves = assess(
            np.tile(rows[split], 2),
            np.append(lows[split], middles),
            np.append(middles, highs[split]),
        )
        table = _Assessed.joined((column.compress(~split, axis=-1) for column in table), *halves)
    order = np.argsort(lows) if count == 1 else slice(None)
    unresolved = np.bincount(rows, masses * levers * rough, count) / totals
    log_totals = tops + np.log(totals)
    return Panels(rows[order], lows[order], highs[order], logs.T[order], log_totals, unresolved)


def _assess(log_density: LogDensities, rows: Integers, lows: Floats, highs: Floats) -> _Assessed:
    half = (highs - lows) / 2
    logs = log_density(rows, lows + half * _POINTS[:, None])
    at_nodes, highest_probe = logs[:-2], logs[-2:].max(axis=0)
    peaks = np.maximum(at_nodes.max(axis=0), LOG_ZERO)
    shape = logs - peaks
    np.exp(np.clip(shape, -_STEEPEST, _STEEPEST, out=shape), out=shape)
    misfit = np.abs(_MISFITS @ shape).max(axis=0)
    misfit[misfit < 1e-14 * np.abs(peaks)] = 0  # No more than the rounding of huge logs.
    spiked = highest_probe - peaks > _STEEPEST
    with np.errstate(divide="ignore"):
        log_misfit = np.where(spiked, highest_probe, peaks + np.log(misfit))
        log_half = np.log(half)
    log_mass = peaks + np.log(WEIGHTS @ shape[:-2]) + log_half
    return _Assessed(rows, lows, highs, at_nodes, log_mass, log_misfit + log_half)
