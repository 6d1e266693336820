"""The marginal of a target: directly for one unknown, and slice by slice for more.

Each slice is surveyed and refined afresh. One grid for all would miss the neck of a funnel, which
is what the posterior of a mean and an SD is.
"""

from dataclasses import replace
from functools import cached_property
from math import log

import numpy as np

from bayes_gui.inference.arrays import Floats, Integers
from bayes_gui.inference.cancelling import Wish, check, never
from bayes_gui.inference.exact.marginal import TOLERANCE, Marginal
from bayes_gui.inference.exact.refine import LogDensities, Panels, refine
from bayes_gui.inference.exact.survey import survey
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.joint import Joint, Slices
from bayes_gui.inference.panels import HEAVY_RUNGS, meshes, outer_mesh
from bayes_gui.inference.target import Copies, Target

_INNER_TOLERANCE = 1e-4
_MOST_ADDED, _MOST_ADDED_A_SLICE = 400, 100
_SCANNED = 1000  # Times as far as the bumps reach, whether or not there seems to be anything.


def marginal(target: Target, cancelled: Wish = never) -> Marginal:
    """Of the followed quantity. Copies have the single problem's."""
    if isinstance(target, Copies):
        return Marginal.of(target.density, cancelled)
    assert isinstance(target, Joint)
    plane = Nested(target.collapsed.slices(), cancelled)
    return Mixed(target, plane, cancelled) if (target.followed or 0) >= 2 else plane


class Nested(Marginal):
    def __init__(self, slices: Slices, cancelled: Wish = never) -> None:
        self._slices, self._cancelled, inner = slices, cancelled, slices.inner
        self._seen: list[tuple[Floats, Panels]] = []
        self._inner_edges = (
            np.unique(meshes(inner.bumps, inner.low, inner.high, HEAVY_RUNGS))
            if inner.cuts is None
            else inner.cuts
        )
        table, lost = _tabulate(self._log_outer, slices.outer, cancelled)
        super().__init__(table, table.interpolate, slices.outer, lost)
        self._cancelled = never
        for at, within in self._seen:
            self.unresolved += float((self._masses_at(at) * within.unresolved).sum())

    @cached_property
    def joint(self) -> tuple[Floats, Floats]:
        u, masses = self.nodes(1e-14)
        rows = zip(self._slices.links, u, strict=True)
        return np.array([link.value(row) for link, row in rows]), masses

    def nodes(self, least_mass: float) -> tuple[Floats, Floats]:
        """The offsets of both unknowns, a row each, and their masses."""
        parts = []
        for outer, inner in self._seen:
            shares = self._masses_at(outer)[inner.rows, None] * inner.shares
            held = shares > least_mass
            parts.append((outer[inner.rows[held.nonzero()[0]]], inner.nodes[held], shares[held]))
        at, within, masses = map(np.concatenate, zip(*parts, strict=True))
        return self._slices.position(at, within), masses

    def log_likelihood(self, outer: Floats) -> Floats:
        """Of the quantity, with the other unknown integrated out. NaN where that fails."""
        inner = self._integrate(outer)
        return np.where(inner.unresolved < _INNER_TOLERANCE, inner.log_totals, np.nan)

    def _masses_at(self, outer: Floats) -> Floats:
        """Slices were integrated in batches. Those that were only scanned, or that refinement then
        dropped, have none."""
        at = np.minimum(self.offsets.searchsorted(outer), len(self.offsets) - 1)
        return np.where(self.offsets[at] == outer, self.masses[at], 0)

    def _integrate(self, outer: Floats) -> Panels:
        slices, inner = self._slices, self._slices.inner

        def log_density(rows: Integers, within: Floats) -> Floats:
            with np.errstate(over="ignore"):
                logs = slices.log_likelihood(outer[rows], within)
                return logs + inner.prior.log_offsets(within) if inner.prior else logs

        check(self._cancelled)
        edges, lost = np.tile(self._inner_edges, (len(outer), 1)), np.zeros(len(outer))
        if ridges := slices.ridges(outer):
            edges = np.sort(np.hstack([edges, meshes(ridges, inner.low, inner.high, HEAVY_RUNGS)]))
        if inner.cuts is None:
            found = survey(log_density, edges, inner, stride=10)
            edges, lost = found.trimmed(), found.lost
        table = refine(log_density, edges, _INNER_TOLERANCE, self._cancelled, _MOST_ADDED_A_SLICE)
        return replace(table, unresolved=table.unresolved + lost)

    def _log_outer(self, _rows: Integers, outer: Floats) -> Floats:
        inner, prior = self._integrate(outer.ravel()), self._slices.outer.prior
        self._seen.append((outer.ravel(), inner))
        logs = inner.log_totals.reshape(outer.shape)
        with np.errstate(over="ignore"):
            return logs + prior.log_offsets(outer) if prior else logs


class Mixed(Marginal):
    """Of an unknown that is Normal given the first two: a mixture over their nodes. Normals too
    narrow to overlap leave it rough, and so it fails its check."""

    def __init__(self, target: Joint, plane: Nested, cancelled: Wish) -> None:
        self._plane, axis = plane, target.followed or 0
        u, masses = plane.nodes(1e-20)
        mean, sd = np.broadcast_arrays(*target.normal_given(*u)[axis - 2])
        heights = masses / sd

        def log_density(_rows: Integers, x: Floats) -> Floats:
            sums = [(heights * np.exp(-(((at - mean) / sd) ** 2) / 2)).sum() for at in x.flat]
            return np.log(np.reshape(sums, x.shape) + 1e-300)

        extent = target.extent(axis)
        table, lost = _tabulate(log_density, extent, cancelled, most_added=40)
        super().__init__(table, table.interpolate, extent, lost + plane.unresolved)

    @cached_property
    def joint(self) -> tuple[Floats, Floats]:
        return self._plane.joint


def _tabulate(
    log_density: LogDensities, extent: Extent, cancelled: Wish, most_added: int = _MOST_ADDED
) -> tuple[Panels, float]:
    """A density whose every value is costly, and the share that lies beyond its panels."""
    if extent.cuts is not None:
        return refine(log_density, extent.cuts[None], TOLERANCE, cancelled, most_added), 0.0
    link, reach = extent.link, max(abs(centre) + width for centre, width in extent.bumps)
    far, stride = (reach + log(_SCANNED), 1.3) if link.margin else (reach * _SCANNED, 2)
    start = outer_mesh(extent.bumps, max(-far, extent.low), min(far, extent.high))
    found = survey(log_density, start[None], extent, stride)
    shares = found.masses / found.masses.sum()
    variance = max((shares * link.change(found.edges) ** 2).sum(), 1e-300)

    def leverage(u: Floats) -> Floats:
        """A distant shoulder can hold little of the mass and most of the variance."""
        return np.asarray(1 + link.change(u) ** 2 / variance * (extent.moments == 2))

    table = refine(log_density, found.trimmed(), TOLERANCE, cancelled, most_added, leverage)
    return table, found.lost[0]
