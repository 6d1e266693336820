"""The target of two proportions or two rates, and the slices of their difference."""

from math import hypot, inf

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.joint import Joint, Ridge, Slices
from bayes_gui.inference.links import EDGE, Link, Logit
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Unknown, Weighted

_TINY = 1e-300


class Independent(Joint):
    """Two proportions or rates, each with its own posterior. Following none is their difference."""

    followed = None

    def __init__(self, first: Posterior, second: Posterior, symbol: str) -> None:
        self.parts, self.priors = (first, second), (first.prior, second.prior)
        self.unknowns = tuple(
            Unknown(symbol + index, part.link, part.low, part.high)
            for index, part in zip("₁₂", self.parts, strict=True)
        )

    def combined(self, rows: Floats) -> Floats:
        return np.asarray(rows[0] - rows[1])

    def log_likelihood(self, *u: Floats) -> Floats:
        return self.parts[0].likelihood.log_ratio(u[0]) + self.parts[1].likelihood.log_ratio(u[1])

    def log_density(self, u: Floats) -> Floats:
        """A conjugate product is quicker than its parts."""
        return self.parts[0].log_density(u[0]) + self.parts[1].log_density(u[1])

    def gradient(self, u: Floats) -> Floats:
        return np.array([part.score(row) for part, row in zip(self.parts, u, strict=True)])

    def peaks(self) -> list[tuple[Bump, ...]]:
        return [(a, b) for a in self.parts[0].modes for b in self.parts[1].modes]

    def cover(self) -> list[tuple[Bump, ...]]:
        return [(a, b) for a in self.parts[0].cover() for b in self.parts[1].cover()]

    def from_likelihood(self, rng: Generator, count: int) -> Weighted:
        return _together([Copies(part, "").from_likelihood(rng, count) for part in self.parts])

    def from_prior(self, rng: Generator, count: int) -> Weighted:
        return _together([Copies(part, "").from_prior(rng, count) for part in self.parts])

    def slices(self) -> Slices:
        if self.followed is not None:
            return super().slices()
        gaps, links = _Gaps(self), tuple(part.link for part in self.parts)
        first, second = (
            [_natural(part, mode) for mode in part.extent.bumps] for part in self.parts
        )
        bumps = [Bump(a - b, hypot(across, up)) for a, across in first for b, up in second]
        # Two densities that pile up at an edge give the difference a spike at 0.
        piled = min(max(mode.width for mode in part.modes) for part in self.parts) > 0.9
        bumps.append(Bump(0.0, bumps[0].width * (1e-12 if piled else 1)))
        outer = Extent(Link(), -gaps.span, gaps.span, bumps)
        inner = Extent(Logit(), -EDGE, EDGE, [Bump(0.0, 3.0)], decay=0)
        return Slices(outer, inner, gaps.log_density, gaps.position, links, gaps.ridges)


class _Gaps:
    """At a given gap between the two values, the smaller runs over the room that is left. It does
    so on a logit scale t, since either density can be infinite at an end of that room."""

    def __init__(self, target: Independent) -> None:
        self._target, self._parts = target, target.parts
        self._low, ceiling = self._parts[0].prior.low, self._parts[0].prior.high
        if ceiling == inf:  # A Poisson likelihood has long since died away here.
            bumps = (_natural(part, bump) for part in self._parts for bump in part.cover())
            ceiling = max(10 * centre + 500 * width for centre, width in bumps)
        self.span = float(ceiling - self._low)

    def position(self, gap: Floats, t: Floats) -> Floats:
        room = self.span - np.abs(gap)
        smaller = self._low + room * _share(t)
        larger_below_one = (1 - self._low - self.span) + room * _share(-t)
        rows = []
        for part, above in zip(self._parts, _leads(gap), strict=True):
            logs = np.log(smaller + above + _TINY)
            if part.link.high == 1:
                logs -= np.log(larger_below_one + (np.abs(gap) - above) + _TINY)
            rows.append(np.clip(logs - part.link.origin, part.low, part.high))
        return np.array(rows)

    def log_density(self, gap: Floats, t: Floats) -> Floats:
        u = self.position(gap, t)
        slopes = sum(part.link.log_slope(row) for part, row in zip(self._parts, u, strict=True))
        stretch = (self.span - np.abs(gap)) * _share(t) * _share(-t)
        return np.asarray(self._target.log_density(u) - slopes + np.log(stretch + _TINY))

    def ridges(self, gap: Floats) -> list[Ridge]:
        """Where either of the two is at a mode of its own."""
        room, ridges = np.maximum(self.span - np.abs(gap), 1e-16 * self.span), list[Ridge]()
        for part, lead in zip(self._parts, _leads(gap), strict=True):
            for centre, width in (_natural(part, mode) for mode in part.modes):
                inset = np.clip(width / room, _TINY, 0.5)
                share = np.clip((centre - lead - self._low) / room, inset, 1 - inset - 1e-16)
                ridges.append((np.log(share / (1 - share)), inset / (share * (1 - share))))
        return ridges


def _leads(gap: Floats) -> tuple[Floats, Floats]:
    """How far each of the two is above the smaller."""
    return np.maximum(gap, 0), np.maximum(-gap, 0)


def _share(t: Floats) -> Floats:
    return Logit().value(t)


def _natural(part: Posterior, bump: Bump) -> Bump:
    """In the unknown's own units."""
    offsets = bump.centre + min(bump.width, 1) * np.arange(-1, 2)
    below, centre, above = part.link.change(np.clip(offsets, part.low, part.high)).tolist()
    return Bump(part.link.centre + centre, max((above - below) / 2, _TINY))


def _together(parts: list[Weighted]) -> Weighted:
    (first, first_weights), (second, second_weights) = parts
    return np.vstack([first, second]), first_weights + second_weights
