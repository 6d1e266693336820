"""Normal approximations, cut to a target's bounds, as nodes and masses."""

from functools import reduce
from math import sqrt
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Normal
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import panels
from bayes_gui.inference.target import Target, Unknown


class CutNormal(NamedTuple):
    """One unknown's part of an approximation."""

    loc: float
    scale: float
    nodes: Floats
    masses: Floats
    log_density: Floats

    @classmethod
    def of(cls, unknown: Unknown, loc: float, scale: float, pieces: int) -> "CutNormal":
        peak = min(max(loc, unknown.low), unknown.high)
        outside = abs(peak - loc) / scale
        reach = scale * 64 / (sqrt(outside**2 + 64) + outside)  # Where the log density is down 32.
        ends = max(peak - reach, unknown.low), min(peak + reach, unknown.high)
        nodes, weights = (part.ravel() for part in panels(np.linspace(*ends, pieces + 1)))
        log_shape = Normal(loc, scale, link=Link(peak)).log_ratio(nodes - peak)
        masses = weights * np.exp(log_shape)
        total = masses.sum() or 1.0  # Nothing, if the Normal is too narrow for floats out there.
        return cls(loc, scale, nodes, masses / total, log_shape - np.log(total))


def pieces_for(target: Target) -> int:
    return {1: 40, 2: 4}.get(len(target.unknowns), 3)


def product(parts: list[CutNormal]) -> tuple[Floats, Floats]:
    """The positions and masses of independent parts, with an axis a part."""
    masses = reduce(np.multiply.outer, (part.masses for part in parts))
    return np.array(np.meshgrid(*(part.nodes for part in parts), indexing="ij")), masses


def moments(target: Target, parts: list[CutNormal]) -> tuple[float, float]:
    """The mean and variance of the followed quantity."""
    if target.followed is None:
        u, masses = product(parts)
        changes = target.quantity(u)
    else:
        part, link = parts[target.followed], target.unknowns[target.followed].link
        masses, changes = part.masses, link.change(part.nodes)
    mean = float((masses * changes).sum())
    return target.centre + mean, float((masses * (changes - mean) ** 2).sum())
