"""The targets of a difference between two independent groups."""

from math import hypot, inf

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.density import FAR
from bayes_gui.inference.distributions import Distribution, Student
from bayes_gui.inference.links import EDGE, Link
from bayes_gui.inference.panels import Bump, mesh, meshes
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Draws, Plane, Slices, Unknown, weighed
from bayes_gui.models.location_scale import OUTER_RATIO

DELTA = "Δ"


class BehrensFisher(Plane):
    """The difference of two means, which has the prior, and the second mean, whose prior is flat.
    Each group's σ is integrated out of its likelihood."""

    def __init__(self, first: Student, second: Student, prior: Distribution) -> None:
        width, df = hypot(first.scale, second.scale), min(first.df, second.df)
        self._rough = rough = Posterior(prior, Student(first.loc - second.loc, width, df=df))
        self._first = first.on(Link(second.loc + rough.link.centre))
        self._second = second.on(Link(second.loc))
        self.unknowns = (
            Unknown(DELTA, rough.link, rough.low, rough.high),
            Unknown("μ₂", self._second.link, -inf, inf),
        )

    def log_density(self, u: Floats) -> Floats:
        belief = self._rough.prior.log_ratio(u[0]) + self._rough.link.log_slope(u[0])
        return self.cut(u, self._log_likelihood(u[0], u[1]) + belief)

    def peaks(self) -> list[tuple[Bump, ...]]:
        return [(mode, self._shared(mode)) for mode in self._rough.modes]

    def cover(self) -> list[tuple[Bump, ...]]:
        return [(bump, self._shared(bump)) for bump in self._rough.cover()]

    def slices(self, fineness: float = 1) -> Slices:
        rough, far = self._rough, FAR * self._rough.reach

        def inner_edges(at: Floats) -> Floats:
            bumps = [(0.0, self._second.scale), (self._wanted(at), self._first.scale)]
            return meshes(bumps, -inf, inf, len(at))  # type: ignore[arg-type]

        return Slices(
            rough.link,
            (rough.low, rough.high),
            mesh([*rough.modes, *rough.factors], rough.clip(-far), rough.clip(far), OUTER_RATIO),
            inner_edges,
            self._log_likelihood,
            lambda at, within: np.array(np.broadcast_arrays(at, within)),
            rough.prior,
            rough.decay,
        )

    def from_likelihood(self, rng: Generator, count: int) -> Draws:
        link, second = self._rough.link, self._second.draw(rng, count)
        u = np.array(
            [link.offset_around(link.centre, self._first.draw(rng, count) - second), second]
        )
        return u, self.cut(u, weighed(link, u[0], self._rough.prior.log_ratio))

    def _log_likelihood(self, difference: Floats, second: Floats) -> Floats:
        first = self._first.log_ratio(self._rough.link.change(difference) + second)
        return first + self._second.log_ratio(second)

    def _wanted(self, difference: Floats) -> Floats:
        """The second mean that would fit the first group."""
        return self._first.loc - self._first.link.origin - self._rough.link.change(difference)

    def _shared(self, difference: Bump) -> Bump:
        """Where the two groups together put the second mean."""
        pull = self._second.scale**2 / (self._first.scale**2 + self._second.scale**2)
        wanted = float(self._wanted(np.array(difference.centre)))
        return Bump(pull * wanted, max(self._second.scale, pull * difference.width))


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
        """Within a slice, the smaller of the two runs over the room that the gap leaves, on a logit
        scale: either density can be infinite at an end of that room."""
        low = self.parts[0].prior.low
        bumps = [bump for part in self.parts for bump in part.cover()]
        tops = [
            float(part.link.value(np.array(b.centre))) * (1 + 60 * min(b.width, 1))
            for part in self.parts
            for b in part.cover()
        ]
        ceiling = min(self.parts[0].prior.high, self.parts[0].link.high)
        span = (ceiling if ceiling < inf else 10 * max(tops)) - low
        width = hypot(
            *(float(np.ptp(self._landmarks(part, np.array([-1, 1])))) / 2 for part in self.parts)
        )
        # Two densities that pile up at an edge give the difference a spike at 0.
        piled = max(bump.width for bump in bumps) > 0.9
        outer = [Bump(self.centre, width), Bump(0.0, width * (1e-12 if piled else 1))]

        def locate(gap: Floats, t: Floats) -> tuple[Floats, Floats]:
            room, share, rest = span - np.abs(gap), *(1 / (1 + np.exp(s * t)) for s in (-1, 1))
            smaller, headroom = low + room * share, (1 - low - span) + room * rest
            u = []
            for part, above in zip(
                self.parts, (np.maximum(gap, 0), np.maximum(-gap, 0)), strict=True
            ):
                logs = np.log(smaller + above + 1e-300)
                if part.link.high == 1:
                    logs -= np.log(headroom + (np.abs(gap) - above) + 1e-300)
                u.append(np.clip(logs - part.link.origin, part.low, part.high))
            return np.array(u), np.log(room * share * rest + 1e-300)

        def log_density(gap: Floats, t: Floats) -> Floats:
            u, log_stretch = locate(gap, t)
            slopes = sum(part.link.log_slope(row) for part, row in zip(self.parts, u, strict=True))
            return self.log_density(u) - slopes + log_stretch

        def inner_edges(gap: Floats) -> Floats:
            gap = gap[:, None]
            first, second = (self._landmarks(part, _STRIDES) for part in self.parts)
            smaller = np.hstack([first - np.maximum(gap, 0), second - np.maximum(-gap, 0)])
            share = np.clip((smaller - low) / (span - np.abs(gap)), 1e-100, 1 - 1e-16)
            return np.sort(np.hstack([np.log(share / (1 - share)), np.tile(_ENDS, (len(gap), 1))]))

        bounds = (-span, span)
        edges = mesh(outer, *bounds, OUTER_RATIO)
        return Slices(Link(), bounds, edges, inner_edges, log_density, lambda *at: locate(*at)[0])

    @staticmethod
    def _landmarks(part: Posterior, strides: Floats) -> Floats:
        """Values so many widths from each of its bumps."""
        offsets = [centre + min(width, 1) * strides for centre, width in part.cover()]
        return part.link.value(np.clip(np.concatenate(offsets), part.low, part.high))


_STRIDES = np.array([-8, -3, 0, 3, 8])
_ENDS = np.array([-EDGE, -100, -30, -8, 0, 8, 30, 100, EDGE])


def _together(parts: list[Draws]) -> Draws:
    (first, first_weights), (second, second_weights) = parts
    return np.vstack([first, second]), first_weights + second_weights
