"""Gauss–Legendre panels, and edges for them that widen away from a density's features."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Floats

NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)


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


def mesh(bumps: Iterable[Bump], low: float, high: float, ratio: float) -> Floats:
    """Edges from `low` to `high`, each step out from a bump `ratio` times the last."""
    edges = [np.array([low, high])]
    for centre, width in set(bumps):
        steps = ladder(width * ratio / 6, max(high - centre, centre - low), ratio)
        edges += [centre - steps, np.array([centre]), centre + steps]
    return np.unique(np.clip(np.concatenate(edges), low, high))


def meshes(
    bumps: Iterable[tuple[Floats | float, Floats | float]],
    low: float,
    high: float,
    rows: int,
    heavy_tails: bool = True,
) -> Floats:
    """Coarse edges, a row for each slice of a density whose bumps move from slice to slice."""
    rungs = _HEAVY_RUNGS if heavy_tails else _LIGHT_RUNGS
    edges = [np.reshape(at, (-1, 1)) + np.reshape(width, (-1, 1)) * rungs for at, width in bumps]
    table = np.hstack([np.broadcast_to(each, (rows, len(rungs))) for each in edges])
    return np.sort(np.clip(table, low, high))


_HEAVY_RUNGS = np.array([-4e4, -2e3, -200, -30, -8, -3, 0, 3, 8, 30, 200, 2e3, 4e4])
_LIGHT_RUNGS = np.array([-4e4, -7, -2.5, 0, 3, 9, 30, 4e4])  # For log σ, which is lopsided.
