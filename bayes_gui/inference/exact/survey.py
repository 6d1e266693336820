"""Where densities matter: a scan that goes outward until what is left is negligible."""

from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import LOG_ZERO, Flags, Floats, capped_exp
from bayes_gui.inference.exact.refine import LogDensities
from bayes_gui.inference.extent import Extent

_NEGLIGIBLE = 1e-10  # As a share of the mass, and of the variance if there is one.
_LEFT_TO_A_POWER = 1e-7  # Of the mass: less than either tail of the widest interval.
_FURTHEST = 1e80  # In widths of the main mode. Squares of such distances still fit a float.
_ENDS, _NEXT_TO_ENDS = [0, -1], [1, -2]


class Survey(NamedTuple):
    """A row for each density."""

    edges: Floats
    matters: Flags
    """Whether each edge has mass around it, or is a summit that could hide some."""
    lost: Floats
    """The share beyond the edges that is not accounted for."""
    masses: Floats
    """Roughly in proportion to the mass around each edge."""

    def trimmed(self) -> Floats:
        """The edges, drawn in to one beyond those that matter."""
        low = np.where(self.matters, self.edges, np.inf).min(axis=1, keepdims=True)
        high = np.where(self.matters, self.edges, -np.inf).max(axis=1, keepdims=True)
        first = np.where(self.edges < low, self.edges, self.edges[:, :1]).max(axis=1)
        last = np.where(self.edges > high, self.edges, self.edges[:, -1:]).min(axis=1)
        return np.clip(self.edges, first[:, None], last[:, None])


def survey(log_density: LogDensities, edges: Floats, extent: Extent, stride: float) -> Survey:
    """`edges` has a row for each density. Each that is added lies `stride` times as far out."""
    centre, width = extent.bumps[0]
    furthest = max(_FURTHEST * width, np.abs(edges).max())
    limits = np.clip([-furthest, furthest], extent.low, extent.high)
    rows, steps = np.arange(len(edges)), stride ** np.arange(1, 7)
    logs = log_density(rows, edges.T).T
    while True:
        masses, weights = _shares(edges, logs, extent)
        by_formula = _is_pure_power(edges, logs, extent) & (masses[:, _ENDS] < _LEFT_TO_A_POWER)
        at_limits = edges[:, _ENDS] == limits
        left = np.where(by_formula | (extent.walls & at_limits), 0, weights[:, _ENDS])
        onward = (left > _NEGLIGIBLE) & ~at_limits
        if not onward.any():
            lost = left.sum(axis=1) / np.maximum(weights.max(axis=1), 1)
            return Survey(edges, (weights > _NEGLIGIBLE) | _summits(logs), lost, masses)
        for side in np.flatnonzero(onward.any(axis=0)):
            end = edges[:, [_ENDS[side]]]
            strides = (np.abs(end - centre) + width) * (steps - 1)
            more = np.clip(end + strides if side else end - strides[:, ::-1], *limits)
            order = 1 if side else -1
            edges = np.hstack([edges, more][::order])
            logs = np.hstack([logs, log_density(rows, more.T).T][::order])


def _shares(edges: Floats, logs: Floats, extent: Extent) -> tuple[Floats, Floats]:
    """Overestimates of the share of the mass around each edge, and of that or the top moment."""
    centre, width = extent.bumps[0]
    with np.errstate(divide="ignore"):
        log_gaps, log_lengths = np.log(np.diff(edges)), np.log(np.abs(edges - centre) + width)
        log_distances = np.log(np.abs(extent.link.change(edges)))

    def shares(heights: Floats) -> Floats:
        floors = np.minimum(heights[:, 1:], heights[:, :-1]) + log_gaps
        least_total = np.maximum(floors.max(axis=1, keepdims=True), LOG_ZERO)
        return capped_exp(heights + log_lengths - least_total)

    masses = shares(logs)
    if not extent.moments:
        return masses, masses
    return masses, np.maximum(masses, shares(logs + extent.moments * log_distances))


def _is_pure_power(edges: Floats, logs: Floats, extent: Extent) -> Flags:
    """Whether each tail falls as it was said to, so that the rest of it has a closed form."""
    with np.errstate(all="ignore"):
        run = np.log(edges[:, _ENDS] / edges[:, _NEXT_TO_ENDS])
        slopes = (logs[:, _NEXT_TO_ENDS] - logs[:, _ENDS]) / run
        return np.asarray(np.abs(slopes - extent.decay) < 1e-5) & (not extent.link.margin)


def _summits(logs: Floats) -> Flags:
    summits = np.zeros(logs.shape, bool)
    summits[:, 1:-1] = (logs[:, 1:-1] > logs[:, :-2]) & (logs[:, 1:-1] > logs[:, 2:])
    return summits
