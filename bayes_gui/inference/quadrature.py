"""Integrals of a posterior, by Gauss–Legendre panels that widen away from each of its features."""

from functools import lru_cache
from math import isfinite, log

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.posterior import Posterior, ladder

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(10)


def panels(edges: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights for the intervals between edges, along a new last axis."""
    half = np.diff(edges)[..., None] / 2
    return edges[..., :-1, None] + half * (_NODES + 1), half * _WEIGHTS


class Quadrature:
    """The normalised posterior as masses at nodes. Positions are offsets from its origin."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior = posterior
        # Past this the density is zero or a pure power, whose integrals are known.
        self._far = 1e7 * posterior.reach
        self._edges = self._mesh()
        masses, nodes = self._masses(self._edges)
        self._tails = np.exp(posterior.log_density(np.array([-self._far, self._far]))) * self._far
        left, right = self._tail_moments(0)
        self._total = float(left + masses.sum() + right)
        self._below = np.cumsum(np.append(left, masses.sum(axis=1)))
        self._above = np.cumsum(np.append(masses.sum(axis=1), right)[::-1])[::-1]
        self.log_total = log(self._total)
        held = masses > 0
        self.nodes: Floats = nodes[held]
        self.masses: Floats = masses[held] / self._total

    def density(self, x: Floats) -> Floats:
        return np.exp(self.posterior.log_density(x) - self.log_total)

    def moment(self, order: int, about: float = 0.0) -> float | None:
        """E[(x − about)^order], or None if it does not exist."""
        if self.posterior.decay <= order + 1:
            return None
        body = (self.masses * (self.nodes - about) ** order).sum()
        return float(body + self._tail_moments(order).sum() / self._total)

    def probability_above(self, x: float) -> float:
        if x <= self._edges[0] or x >= self._edges[-1]:
            return float(x <= self._edges[0])
        after = np.searchsorted(self._edges, x)
        part = self._masses(np.array([x, self._edges[after]]))[0].sum()
        return min(float(part + self._above[after]) / self._total, 1.0)

    def quantiles(self, *probabilities: float) -> Floats:
        """Found by cutting the panel that holds each one into ever finer pieces."""
        wanted = np.array(probabilities)[:, None] * self._total
        rows = np.arange(len(wanted))
        edges, below = np.tile(self._edges, (len(rows), 1)), np.tile(self._below, (len(rows), 1))
        for _round in range(4):
            piece = np.clip((below < wanted).sum(axis=1) - 1, 0, edges.shape[1] - 2)
            start, end = edges[rows, piece, None], edges[rows, piece + 1, None]
            edges = start + (end - start) * np.linspace(0, 1, 17)
            masses = self._masses(edges)[0].sum(axis=-1)
            below = np.cumsum(np.column_stack([below[rows, piece], masses]), axis=1)
        return np.array([np.interp(wanted[row, 0], below[row], edges[row]) for row in rows])

    def _mesh(self) -> Floats:
        posterior = self.posterior
        low, high = posterior.clip(-self._far), posterior.clip(self._far)
        edges = [np.array([low, high])]
        for centre, width in {*posterior.modes, *posterior.factors}:
            steps = ladder(width / 4, self._far, ratio=1.5)
            edges += [centre - steps, np.array([centre]), centre + steps]
        return np.unique(np.clip(np.concatenate(edges), low, high))

    def _masses(self, edges: Floats) -> tuple[Floats, Floats]:
        nodes, weights = panels(edges)
        return weights * np.exp(self.posterior.log_density(nodes)), nodes

    def _tail_moments(self, order: int) -> Floats:
        if not isfinite(self.posterior.decay):
            return np.zeros(2)
        powers: Floats = np.array([-self._far, self._far]) ** order
        return self._tails * powers / (self.posterior.decay - order - 1)


@lru_cache(maxsize=64)
def integrate(distribution: Distribution) -> Quadrature:
    """One proper distribution, normalised."""
    return Quadrature(Posterior.of(distribution))


def central_interval(distribution: Distribution, level: float) -> tuple[float, float]:
    quadrature = integrate(distribution)
    low, high = quadrature.posterior.origin + quadrature.quantiles((1 - level) / 2, (1 + level) / 2)
    return float(low), float(high)


def log_density(distribution: Distribution, x: Floats) -> Floats:
    """The normalised log density of a proper distribution."""
    quadrature = integrate(distribution)
    return quadrature.posterior.log_density(x - quadrature.posterior.origin) - quadrature.log_total
