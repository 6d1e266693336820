"""The normalised density of one quantity, with its moments, quantiles and peaks."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from math import inf, isfinite, log
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Floats, Integers, Interval, capped_exp
from bayes_gui.inference.cancelling import Wish, never
from bayes_gui.inference.density import Density
from bayes_gui.inference.distributions import Distribution, Peaked
from bayes_gui.inference.exact.refine import Panels, refine
from bayes_gui.inference.exact.survey import survey
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.links import EDGE, Link
from bayes_gui.inference.panels import Bump, panels
from bayes_gui.inference.posterior import Posterior

TOLERANCE = 1e-7
_MOST_UNRESOLVED = 1e-5
_FINEST = 1e-150  # Its square is still a float.
_FINE_STEPS = np.linspace(0, 1, 257)
_DIP = 0.2  # In log density. Two peaks with a shallower dip between them are one.


class Peak(NamedTuple):
    value: float
    density: float
    mass: float
    """Between the dips on either side."""


class Marginal:
    """Masses at nodes. Names with `offset` are on the link; the rest are in natural units."""

    def __init__(
        self,
        table: Panels,
        log_density: Callable[[Floats], Floats],
        extent: Extent,
        lost: float = 0.0,
        mode: float | None = None,
    ) -> None:
        """`log_density` is that of the offsets, of which `table` holds a sample."""
        link, decay = extent.link, extent.decay
        self.table, self._bounds = table, np.array([extent.low, extent.high])
        self.link, self.decay, self._log_density, self._known_mode = link, decay, log_density, mode
        self.unresolved = float(table.unresolved[0] + lost)
        """The share of the mass, or of the variance, that the integral cannot vouch for."""
        self._edges, self._unit = np.append(table.lows, table.highs[-1]), table.log_totals[0]
        masses, ends = table.shares, self._edges[[0, -1]]
        # A mesh with no bound ends so far out that what lies beyond is a pure power.
        self._tails = np.zeros(2)
        if isfinite(decay) and not link.margin:
            open_ended = np.isinf(self._bounds)
            self._tails = np.exp(log_density(ends) - self._unit) * np.abs(ends) * open_ended
        left, right = self._tail_moments(0)
        self._total = float(left + masses.sum() + right)
        self._above = np.cumsum(np.append(masses.sum(axis=1), right)[::-1])[::-1]
        self.log_total: float = self._unit + log(self._total)
        """Of the density of the offsets."""
        self.offsets: Floats = table.nodes.ravel()
        self.masses: Floats = masses.ravel() / self._total
        self.heights: Floats = table.logs.ravel() - link.log_slope(self.offsets)
        """The log of the natural density at the nodes, up to a constant."""

    @classmethod
    def of(cls, density: Density, cancelled: Wish = never) -> "Marginal":
        def log_density(_rows: Integers, u: Floats) -> Floats:
            return density.log_density(u)

        extent = density.extent
        found = survey(log_density, density.edges()[None], extent, stride=3)
        table = refine(log_density, found.edges, TOLERANCE, cancelled)
        at_its_mode = isinstance(density, Posterior) and not density.link.margin
        mode = density.link.centre if at_its_mode else None
        return cls(table, density.log_density, extent, found.lost[0], mode)

    @property
    def is_sound(self) -> bool:
        """Whether the integral has passed its own check, and floats can tell its nodes apart."""
        held = self.changes[self.masses > 0]
        return bool(self.unresolved <= _MOST_UNRESOLVED and len(held) and np.ptp(held) > _FINEST)

    @cached_property
    def values(self) -> Floats:
        return self.link.value(self.offsets)

    @cached_property
    def joint(self) -> tuple[Floats, Floats]:
        """The values of the first one or two unknowns, a row each, and their masses."""
        return self.values[None], self.masses

    @cached_property
    def changes(self) -> Floats:
        """The nodes less the link's centre, to full precision."""
        return self.link.change(self.offsets)

    @cached_property
    def support(self) -> Interval:
        low, high = self.link.value(self._bounds).tolist()
        # Undo the rounding of a bound on its way through a link.
        return (low, high) if not self.link.margin else (_round_off(low), _round_off(high))

    @cached_property
    def landmarks(self) -> Floats:
        """Where a curve must be drawn through, so as to miss no peak and no edge."""
        edges = np.array(self.support)
        beyond = np.nextafter(edges, [-inf, inf])
        places = np.concatenate([self.values[self.masses > 1e-7][::2], [self.mode], edges, beyond])
        return np.asarray(places[np.abs(places) < 1e300])

    def height(self, offsets: Floats) -> Floats:
        return self._log_density(offsets) - self.link.log_slope(offsets)

    def log_density_at(self, offsets: Floats) -> Floats:
        """The normalised natural density."""
        return self.height(offsets) - self.log_total - np.log(self.link.slope(np.zeros(1)))

    def log_density(self, x: Floats) -> Floats:
        offsets = self.link.offset(x)
        if not self.link.margin:
            return self.log_density_at(offsets)
        logs = self.log_density_at(np.clip(offsets, -EDGE, EDGE))
        return np.where((x < self.link.low) | (x > self.link.high), -inf, logs)

    def density(self, x: Floats) -> Floats:
        return capped_exp(self.log_density(x))

    def moment(self, order: int, about: float = 0.0) -> float | None:
        """E[(x − centre − about)^order], or None if it does not exist."""
        if self.decay <= order + 1:
            return None
        body = (self.masses * (self.changes - about) ** order).sum()
        return float(body + self._tail_moments(order).sum() / self._total)

    def probability_above(self, x: float) -> float:
        return float(self.above_offsets(self.link.offset(np.array([x])))[0])

    def above_offsets(self, offsets: Floats) -> Floats:
        inside = np.clip(offsets, self._edges[0], self._edges[-1])
        after = np.searchsorted(self._edges, inside)
        nodes, weights = panels(np.column_stack([inside, self._edges[after]]))
        part = (weights * np.exp(self._log_density(nodes) - self._unit)).sum(axis=(1, 2))
        above = np.minimum((part + self._above[after]) / self._total, 1.0)
        return np.where(offsets <= self._edges[0], 1.0, above * (offsets < self._edges[-1]))

    def quantiles(self, *probabilities: float) -> Floats:
        shares = np.array(probabilities) * self._total - self._tail_moments(0)[0]
        rows = np.zeros(len(shares), np.intp)
        offsets = self.table.quantiles(lambda _rows, u: self._log_density(u), rows, shares)
        return self.link.value(offsets)

    def interval(self, level: float) -> Interval:
        low, high = self.quantiles((1 - level) / 2, (1 + level) / 2).tolist()
        return low, high

    @cached_property
    def rough_below(self) -> Floats:
        """The mass below each node, with half of its own."""
        return np.cumsum(self.masses) - self.masses / 2

    def rough_quantiles(self, *probabilities: float) -> Floats:
        """As changes from the centre, good enough to frame a plot."""
        below = self.rough_below
        return self.link.change(np.interp(probabilities, below, self.offsets))

    @cached_property
    def mode(self) -> float:
        """Of the natural density. It is an edge of the range if the density rises towards it."""
        if self._known_mode is not None:
            return self._known_mode
        top = self.heights.max()
        # A logit rounds off long before the mesh ends, which leaves its last nodes level.
        level = self.heights >= top - 1e-7
        if self.link.margin and level[0] != level[-1]:
            return self.support[int(level[-1])]
        summit = float(self.link.value(np.array(self._summit(self.offsets[self.heights.argmax()]))))
        return float(np.clip(summit, *self.support))

    @cached_property
    def peaks(self) -> list[Peak]:
        """Those that stand clear of their neighbours and hold over a thousandth of the mass."""
        held = self.masses > 1e-12
        offsets, heights, masses = self.offsets[held], self.heights[held], self.masses[held]
        # The level to which a lake would fill, between the highest points on either side.
        rims = np.minimum(
            np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
        )
        depths = rims - heights
        rising = np.diff(heights) > 0
        dips = np.flatnonzero(~rising[:-1] & rising[1:] & (depths[1:-1] > _DIP)) + 1
        found = []
        for basin in np.split(np.arange(len(offsets)), dips):
            if (mass := float(masses[basin].sum())) > 1e-3:
                at = offsets[basin[heights[basin].argmax()]][None]
                density = float(capped_exp(self.log_density_at(at))[0])
                found.append(Peak(float(self.link.value(at)[0]), density, mass))
        return found

    @property
    def has_several_modes(self) -> bool:
        return sum(peak.mass > 0.02 for peak in self.peaks) > 1

    def _summit(self, start: float) -> float:
        """The highest offset between the nodes on either side of `start`."""
        places = np.concatenate([self._edges[:1], self.offsets, self._edges[-1:]])
        at = int(places.searchsorted(start))
        low, high = places[max(at - 1, 0)], places[min(at + 1, len(places) - 1)]
        for _round in range(3):
            grid = low + (high - low) * _FINE_STEPS
            best = int(self.height(grid).argmax())
            low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
        return float(grid[best])

    def _tail_moments(self, order: int) -> Floats:
        if not self._tails.any():
            return self._tails
        powers: Floats = self._edges[[0, -1]] ** order
        return self._tails * powers / (self.decay - order - 1)


def _round_off(x: float) -> float:
    return 0.0 if x < 1e-290 else float(f"{x:.13g}")


def integrate(distribution: Distribution) -> Marginal:
    """One proper distribution, normalised."""
    return _integrate(distribution.on(distribution.scale_of_its_own()))


@lru_cache(maxsize=64)
def _integrate(distribution: Distribution) -> Marginal:
    if (
        not isinstance(distribution, Peaked)
        or distribution.truncated
        or distribution == distribution.standard
    ):
        return Marginal.of(Posterior.of(distribution))
    # Every data set has a likelihood of the same shape.
    link, table = Link(distribution.loc), _integrate(distribution.standard).table
    extent = Extent(link, -inf, inf, [Bump(0.0, distribution.scale)], distribution.decay)
    scaled = table.scaled(distribution.scale)
    return Marginal(scaled, distribution.on(link).log_ratio, extent, mode=link.origin)


def central_interval(distribution: Distribution, level: float) -> Interval:
    if isinstance(distribution, Peaked) and not distribution.truncated:
        reach = distribution.scale * _standard_reach(distribution.standard, level)
        return distribution.loc - reach, distribution.loc + reach
    return integrate(distribution).interval(level)


@lru_cache(maxsize=64)
def _standard_reach(standard: Peaked, level: float) -> float:
    return integrate(standard).interval(level)[1]


def log_density(distribution: Distribution, x: Floats) -> Floats:
    """The normalised log density of a proper distribution."""
    return integrate(distribution).log_density(x)
