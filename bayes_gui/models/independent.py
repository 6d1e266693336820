"""The target of two proportions or two rates, and the slices of their difference."""

from math import hypot, inf

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.links import EDGE, Link, Logit
from bayes_gui.inference.panels import Bump, outer_mesh
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Draws, Plane, Slices, Unknown

_STRIDES = np.array([-8, -3, 0, 3, 8])
_ENDS = np.array([-EDGE, -100, -30, -8, 0, 8, 30, 100, EDGE])
_TINY = 1e-300


class Independent(Plane):
    """Two proportions or two rates, each with its own posterior. Their difference is followed."""

    followed = None

    def __init__(self, first: Posterior, second: Posterior, symbol: str) -> None:
        self.parts = first, second
        self.unknowns = tuple(
            Unknown(symbol + index, part.link, part.low, part.high)
            for index, part in zip("₁₂", self.parts, strict=True)
        )

    @property
    def centre(self) -> float:
        return self.parts[0].link.centre - self.parts[1].link.centre

    def quantity(self, u: Floats) -> Floats:
        return self.parts[0].link.change(u[0]) - self.parts[1].link.change(u[1])

    def log_density(self, u: Floats) -> Floats:
        return self.parts[0].log_density(u[0]) + self.parts[1].log_density(u[1])

    def gradient(self, u: Floats) -> Floats:
        return np.array([part.score(row) for part, row in zip(self.parts, u, strict=True)])

    def peaks(self) -> list[tuple[Bump, ...]]:
        return [(a, b) for a in self.parts[0].modes for b in self.parts[1].modes]

    def cover(self) -> list[tuple[Bump, ...]]:
        return [(a, b) for a in self.parts[0].cover() for b in self.parts[1].cover()]

    def from_likelihood(self, rng: Generator, count: int) -> Draws:
        return _together([Copies(part, "").from_likelihood(rng, count) for part in self.parts])

    def from_prior(self, rng: Generator, count: int) -> Draws:
        return _together([Copies(part, "").from_prior(rng, count) for part in self.parts])

    def slices(self, fineness: float = 1) -> Slices:
        gaps = _Gaps(self)
        bounds = -gaps.span, gaps.span
        one_width = np.array([-1, 1])
        width = hypot(*(np.ptp(_landmarks(p, p.modes, one_width)) / 2 for p in self.parts))
        # Two densities that pile up at an edge give the difference a spike at 0.
        piled = min(max(mode.width for mode in part.modes) for part in self.parts) > 0.9
        bumps = [Bump(self.centre, width), Bump(0.0, width * (1e-12 if piled else 1))]
        edges = outer_mesh(bumps, *bounds)
        return Slices(Link(), bounds, edges, gaps.inner_edges, gaps.log_density, gaps.position)


class _Gaps:
    """At a given gap between the two values, the smaller runs over the room that is left. It does
    so on a logit scale t, since either density can be infinite at an end of that room."""

    def __init__(self, target: Independent) -> None:
        self._target, self._parts = target, target.parts
        self._low, ceiling = self._parts[0].prior.low, self._parts[0].prior.high
        if ceiling == inf:  # A Poisson likelihood has long since died away here.
            ceiling = 10 * max(
                _landmarks(part, part.cover(), np.array([4])).max() for part in self._parts
            )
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

    def inner_edges(self, gap: Floats) -> Floats:
        gap = gap[:, None]
        leads = zip(self._parts, _leads(gap), strict=True)
        smaller = np.hstack([_landmarks(part, part.modes, _STRIDES) - lead for part, lead in leads])
        room = np.maximum(self.span - np.abs(gap), 1e-16 * self.span)
        share = np.clip((smaller - self._low) / room, 1e-100, 1 - 1e-16)
        return np.sort(np.hstack([np.log(share / (1 - share)), np.tile(_ENDS, (len(gap), 1))]))


def _leads(gap: Floats) -> tuple[Floats, Floats]:
    """How far each of the two is above the smaller."""
    return np.maximum(gap, 0), np.maximum(-gap, 0)


def _share(t: Floats) -> Floats:
    return Logit().value(t)


def _landmarks(part: Posterior, bumps: list[Bump], strides: Floats) -> Floats:
    """Values so many widths from each of some of its bumps."""
    offsets = [centre + min(width, 1) * strides for centre, width in bumps]
    return part.link.value(np.clip(np.concatenate(offsets), part.low, part.high))


def _together(parts: list[Draws]) -> Draws:
    (first, first_weights), (second, second_weights) = parts
    return np.vstack([first, second]), first_weights + second_weights
