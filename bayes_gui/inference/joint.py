"""A target of several unknowns: a prior for each, and a log likelihood."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.target import Conditional, Target, Weighted

Ridge = tuple[Floats | float, Floats | float]
"""A bump whose centre and width differ from slice to slice."""


class Slices(NamedTuple):
    """A density of two unknowns, cut into slices at each value of the followed quantity."""

    outer: Extent
    inner: Extent
    log_likelihood: Callable[[Floats, Floats], Floats]
    """At outer offsets and places in their slices: the log density, less the extents' priors."""
    position: Callable[[Floats, Floats], Floats]
    """The same points as the unknowns' offsets, a row each."""
    links: tuple[Link, ...]
    ridges: Callable[[Floats], list[Ridge]] = lambda outer: []


class Joint(Target):
    """Any unknowns after the first two are independent and Normal given those, so that the
    posterior collapses to a plane, where the exact answer is cheap."""

    priors: tuple[Distribution | None, ...] = (None, None)
    """On the unknowns' links, where None is flat."""
    decays: tuple[float, ...] = (inf, inf)
    """Each unknown's density falls like its size to minus this power."""

    @abstractmethod
    def log_likelihood(self, *u: Floats) -> Floats:
        """The rows broadcast against one another."""

    def normal_given(self, first: Floats, second: Floats) -> list[tuple[Floats, Floats]]:
        """The mean and SD of each later unknown's offset."""
        return []

    def log_density(self, u: Floats) -> Floats:
        logs = self.log_likelihood(*u)
        for row, prior in zip(u, self.priors, strict=True):
            if prior:
                logs += prior.log_offsets(row)
        return self.cut(u, logs)

    def from_prior(self, rng: Generator, count: int) -> Weighted:
        u = np.array([prior.draw(rng, count) for prior in self.priors if prior])
        return u, self.log_likelihood(*u)

    def conditional(self, axis: int) -> Conditional | None:
        return partial(self._draw_later, axis - 2) if axis >= 2 else None

    def _draw_later(self, place: int, rng: Generator, u: Floats) -> Floats:
        mean, sd = self.normal_given(u[0], u[1])[place]
        return mean + sd * rng.standard_normal(u.shape[1])

    @property
    def collapsed(self) -> "Joint":
        return _Collapsed(self) if len(self.unknowns) > 2 else self

    # What the integrator is told.

    def extent(self, axis: int) -> Extent:
        (_symbol, link, low, high), prior = self.unknowns[axis], self.priors[axis]
        bumps = [peak[axis] for peak in (*self.peaks(), *self.cover())]
        for centre, width in prior.bumps() if prior else ():
            bumps.append(Bump(min(max(centre, low), high), width))
        return Extent(link, low, high, bumps, self.decays[axis], prior)

    def slices(self) -> Slices:
        outer = self.followed or 0
        order = -1 if outer else 1
        return Slices(
            self.extent(outer),
            self.extent(1 - outer)._replace(decay=0.0),  # Only a slice's mass is wanted.
            lambda *places: self.log_likelihood(*places[::order]),
            lambda *places: np.array(places[::order]),
            tuple(unknown.link for unknown in self.unknowns),
            self.ridges,
        )

    def ridges(self, outer: Floats) -> list[Ridge]:
        """Where a slice has a second peak that moves. A single one is found without help."""
        return []

    # What a fitted proposal is told.

    def cover(self) -> list[tuple[Bump, ...]]:
        """Bumps from which a first proposal can be mixed."""
        return self.peaks()

    def drift(self, second: Floats) -> Floats | float:
        """How the first unknown's centre moves with the second, along a curved ridge."""
        return 0.0

    def log_stretch(self, second: Floats) -> Floats | float:
        """How the first unknown's spread grows with the second, as a funnel's does."""
        return 0.0


class _Collapsed(Joint):
    """The first two unknowns. A Normal's integral is its peak times its SD."""

    def __init__(self, whole: Joint) -> None:
        self._whole, self.cost = whole, whole.cost
        self.followed = whole.followed if whole.followed in (0, 1) else 0
        self.unknowns, self.priors, self.decays = whole.unknowns[:2], whole.priors[:2], whole.decays

    def log_likelihood(self, *u: Floats) -> Floats:
        normals = self._whole.normal_given(*u)
        logs = self._whole.log_likelihood(*u, *(mean for mean, _sd in normals))
        for (mean, sd), prior in zip(normals, self._whole.priors[2:], strict=True):
            logs = logs + np.log(sd) + (prior.log_offsets(mean) if prior else 0)
        return logs

    def peaks(self) -> list[tuple[Bump, ...]]:
        return [peak[:2] for peak in self._whole.peaks()]

    def cover(self) -> list[tuple[Bump, ...]]:
        return [bump[:2] for bump in self._whole.cover()]
