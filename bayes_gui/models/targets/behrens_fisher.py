"""The target of a difference of two means, each with its own unknown σ."""

from math import hypot, inf

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution, Student
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.joint import Joint, Ridge
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Unknown, Weighted, weighed
from bayes_gui.models.base.two_groups import DELTA


class BehrensFisher(Joint):
    """The difference of two means, which has the prior, and the second mean, whose prior is flat.
    Each group's σ is integrated out of its likelihood."""

    def __init__(self, first: Student, second: Student, prior: Distribution) -> None:
        width, df = hypot(first.scale, second.scale), min(first.df, second.df)
        self.rough = rough = Posterior(prior, Student(first.loc - second.loc, width, df=df))
        """The difference's posterior under an approximate likelihood, with the true tails."""
        self._first = first.on(Link(second.loc + rough.link.centre))
        self._second = second.on(Link(second.loc))
        self.priors, held = (rough.prior, None), inf if prior.bounded else prior.decay
        self.decays = rough.decay, second.decay + min(first.decay, held)
        self.unknowns = (
            Unknown(DELTA, rough.link, rough.low, rough.high),
            Unknown("μ₂", self._second.link, -inf, inf),
        )

    def peaks(self) -> list[tuple[Bump, ...]]:
        return [(mode, self._shared(mode)) for mode in self.rough.modes]

    def cover(self) -> list[tuple[Bump, ...]]:
        return [(bump, self._shared(bump)) for bump in self.rough.cover()]

    def extent(self, axis: int) -> Extent:
        extent = super().extent(axis)
        own = [Bump(0.0, self._second.scale)] * axis
        return extent._replace(bumps=[*own, *extent.bumps])

    def ridges(self, outer: Floats) -> list[Ridge]:
        """The second group's likelihood stays in place, and the first's moves away from it."""
        if not self.followed:
            return [(self._wanted(outer), self._first.scale)]
        differences = self._first.loc - self._second.loc - outer
        link, scale = self.rough.link, self._first.scale
        return [tuple(np.array([link.bump(each, scale) for each in differences.tolist()]).T)]

    def from_likelihood(self, rng: Generator, count: int) -> Weighted:
        link, second = self.rough.link, self._second.draw(rng, count)
        u = np.array(
            [link.offset_around(link.centre, self._first.draw(rng, count) - second), second]
        )
        return u, self.cut(u, weighed(link, u[0], self.rough.prior.log_ratio))

    def log_likelihood(self, *u: Floats) -> Floats:
        difference, second = u
        of_the_first_group = self._first.log_ratio(self.rough.link.change(difference) + second)
        return of_the_first_group + self._second.log_ratio(second)

    def _wanted(self, difference: Floats) -> Floats:
        """The second mean that would fit the first group."""
        return self._first.loc - self._first.link.origin - self.rough.link.change(difference)

    def _shared(self, difference: Bump) -> Bump:
        """Where the two groups together put the second mean."""
        pull = self._second.scale**2 / (self._first.scale**2 + self._second.scale**2)
        wanted = float(self._wanted(np.array(difference.centre)))
        return Bump(pull * wanted, max(self._second.scale, pull * difference.width))
