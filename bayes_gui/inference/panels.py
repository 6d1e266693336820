"""Gauss–Legendre panels, and edges for them that widen away from a density's features."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Floats

NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)

# Distances from a bump in its widths, at which a slice's first panels end.
HEAVY_RUNGS = np.array([-4e4, -2e3, -200, -30, -8, -3, 0, 3, 8, 30, 200, 2e3, 4e4])


class Bump(NamedTuple):
    """A place where a density has structure, and the size of that structure."""

    centre: float
    width: float


def panels(edges: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights for the intervals between edges, along a new last axis."""
    half = np.diff(edges)[..., None] / 2
    return edges[..., :-1, None] + half * (NODES + 1), half * WEIGHTS


def ladder(first: float, last: float, ratio: float) -> Floats:
    """A geometric sequence that starts at `first` and just passes `last`."""
    logs: Floats = np.arange(log(first), log(max(first, last) * ratio), log(ratio))
    return np.exp(logs)


def mesh(bumps: Iterable[Bump], low: float, high: float) -> Floats:
    """Edges from `low` to `high`, in steps that widen away from each bump."""
    centres, widths, rungs = _ladders(bumps, low, high, ratio=1.5)
    return _spanning(centres + widths * rungs, low, high)


def _apart(bumps: Iterable[Bump]) -> list[Bump]:
    """Less those that are wide enough to span an earlier one, whose mesh then serves them too."""
    kept: list[Bump] = []
    for centre, width in bumps:
        if all(width < max(abs(centre - at), across / 2) for at, across in kept):
            kept.append(Bump(centre, width))
    return kept


def outer_mesh(bumps: Iterable[Bump], low: float, high: float) -> Floats:
    """A sparser one for the first of two unknowns, where every node costs an integral."""
    return _spanning(_nearest_only(*_ladders(_apart(bumps), low, high, ratio=2)), low, high)


def meshes(
    bumps: Iterable[tuple[Floats | float, Floats | float]],
    low: Floats | float,
    high: Floats | float,
    rungs: Floats,
) -> Floats:
    """Coarse edges, a row for each slice of a density whose bumps move from slice to slice."""
    parts = np.array(np.broadcast_arrays(*(np.atleast_1d(part) for b in bumps for part in b)))
    edges = _nearest_only(parts[0::2, :, None], parts[1::2, :, None], rungs)
    return np.sort(np.clip(np.hstack([*edges]), low, high))


def _spanning(edges: Floats, low: float, high: float) -> Floats:
    return np.unique(np.clip(np.append(edges, [low, high]), low, high))


def _ladders(
    bumps: Iterable[Bump], low: float, high: float, ratio: float
) -> tuple[Floats, Floats, Floats]:
    """The centres and widths as columns, and rungs that take every bump past both ends."""
    centres, widths = np.array([*dict.fromkeys(bumps)]).T[:, :, None]
    furthest = float((np.maximum(high - centres, centres - low) / widths).max())
    steps = ladder(ratio / 6, furthest, ratio)
    return centres, widths, np.concatenate([-steps[::-1], [0], steps])


def _nearest_only(centres: Floats, widths: Floats, rungs: Floats) -> Floats:
    """Each bump's rungs, along the first axis. Those where another bump has finer ones would only
    double the panels, so they fall back on their centre. The outermost stay, to keep the range."""
    edges: Floats = centres + widths * rungs
    if len(edges) == 1:
        return edges
    distances = np.abs(edges - centres[:, None])
    in_reach = distances <= widths[:, None] * rungs[-1]
    finest = np.where(in_reach, distances + widths[:, None], np.inf).argmin(axis=0)
    own = np.arange(len(edges)).reshape(-1, *[1] * (edges.ndim - 1))
    return np.where((finest == own) | (np.abs(rungs) == rungs[-1]), edges, centres)
