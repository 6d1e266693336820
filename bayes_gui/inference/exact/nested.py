"""The marginal of a target: directly for one unknown, and slice by slice for two.

The inner rule is placed and refined afresh in each slice. One grid for all would miss the neck of
a funnel, which is what the posterior of a mean and an SD is.
"""

from functools import cached_property

import numpy as np

from bayes_gui.inference.arrays import Floats, Integers
from bayes_gui.inference.cancelling import Wish, never
from bayes_gui.inference.exact.marginal import TOLERANCE, Marginal
from bayes_gui.inference.exact.refine import Panels, refine
from bayes_gui.inference.target import Copies, Plane, Target

_INNER_TOLERANCE = 1e-4
_MOST_ADDED_OUTSIDE, _MOST_ADDED_A_SLICE = 400, 60


class Nested(Marginal):
    def __init__(self, target: Plane, cancelled: Wish = never, fineness: float = 1) -> None:
        self.slices = slices = target.slices(fineness)
        self._links, self._cancelled = [unknown.link for unknown in target.unknowns], cancelled
        self._seen: list[tuple[Floats, Panels]] = []
        table = refine(
            self._log_outer, slices.edges[None], TOLERANCE, cancelled, _MOST_ADDED_OUTSIDE
        )
        super().__init__(table, table.interpolate, slices.link, slices.bounds, slices.decay)
        self._cancelled = never
        for outer, inner in self._seen:
            self.unresolved += float((self._masses_at(outer) * inner.unresolved).sum())

    @cached_property
    def joint(self) -> tuple[Floats, Floats]:
        """Values of both unknowns, a row each, and their masses."""
        parts = []
        for outer, inner in self._seen:
            shares = self._masses_at(outer)[inner.rows, None] * inner.shares
            held = shares > 1e-14
            parts.append((outer[inner.rows[held.nonzero()[0]]], inner.nodes[held], shares[held]))
        at, within, masses = map(np.concatenate, zip(*parts, strict=True))
        u = self.slices.position(at, within)
        return np.array([link.value(row) for link, row in zip(self._links, u, strict=True)]), masses

    def log_likelihood(self, outer: Floats) -> Floats:
        """Of the quantity, with the other unknown integrated out."""
        return self._integrate(outer).log_totals

    def _masses_at(self, outer: Floats) -> Floats:
        """Slices were integrated in batches. Those that refinement then dropped have none."""
        at = np.minimum(self.offsets.searchsorted(outer), len(self.offsets) - 1)
        return np.where(self.offsets[at] == outer, self.masses[at], 0)

    def _integrate(self, outer: Floats) -> Panels:
        def log_density(rows: Integers, inner: Floats) -> Floats:
            with np.errstate(over="ignore"):
                return self.slices.log_density(outer[rows], inner)

        edges = self.slices.inner_edges(outer)
        return refine(log_density, edges, _INNER_TOLERANCE, self._cancelled, _MOST_ADDED_A_SLICE)

    def _log_outer(self, _rows: Integers, outer: Floats) -> Floats:
        inner = self._integrate(outer.ravel())
        self._seen.append((outer.ravel(), inner))
        logs = inner.log_totals.reshape(outer.shape) + self.slices.link.log_slope(outer)
        return logs + self.slices.prior.log_ratio(outer) if self.slices.prior else logs


def marginal(target: Target, cancelled: Wish = never) -> Marginal:
    """Of the followed quantity. Copies have the single problem's."""
    if isinstance(target, Copies):
        return Marginal.of(target.density, cancelled)
    assert isinstance(target, Plane)
    return Nested(target, cancelled)
