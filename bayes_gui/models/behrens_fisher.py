"""The target of a difference of two means, each with its own unknown σ."""

from math import hypot, inf

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.density import FAR
from bayes_gui.inference.distributions import Distribution, Student
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import Bump, mesh, meshes
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Draws, Plane, Slices, Unknown, weighed
from bayes_gui.models.location_scale import OUTER_RATIO
from bayes_gui.models.two_groups import DELTA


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
