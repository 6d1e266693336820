"""What a method sees of a problem: a log density of its unknowns, and a quantity to follow."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isfinite
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.density import Density
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.links import EDGE, Link
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.posterior import Posterior

Weighted = tuple[Floats, Floats]
"""Positions, of shape (unknowns, n), and their n log weights."""
Conditional = Callable[[Generator, Floats], Floats]
"""Draws one unknown afresh for each of some positions, given the other."""


@dataclass(frozen=True)
class Traits:
    """What decides whether a method applies. A model knows it without computing anything."""

    unknowns: int = 1
    copies: int = 1
    has_prior: bool = True
    proper_prior: bool = True
    drawable_likelihood: bool = True
    closed_conditionals: bool = False

    @property
    def dimensions(self) -> int:
        return self.unknowns * self.copies


class Unknown(NamedTuple):
    """One axis of a target. The bounds are offsets on the link."""

    symbol: str
    link: Link
    low: float
    high: float


Ridge = tuple[Floats | float, Floats | float]
"""A bump whose centre and width differ from slice to slice."""


class Slices(NamedTuple):
    """A density of two unknowns, cut into slices at each value of the followed quantity."""

    outer: Extent
    inner: Extent
    log_likelihood: Callable[[Floats, Floats], Floats]
    """At outer offsets and places in their slices: the log density, less the extents' priors."""
    values: Callable[[Floats, Floats], Floats]
    """The unknowns at the same points, a row each."""
    ridges: Callable[[Floats], list[Ridge]]


class Target(ABC):
    """Positions u have a row an unknown: sums over rows are many times faster than over columns."""

    unknowns: tuple[Unknown, ...]
    followed: int | None = 0
    """The unknown that is the followed quantity, if one is."""
    cost: int = 1
    """Of a value, roughly in units of a Normal density's."""

    @abstractmethod
    def log_density(self, u: Floats) -> Floats:
        """Up to a constant, and −inf outside the support. It is the density of the offsets."""

    @abstractmethod
    def peaks(self) -> list[tuple[Bump, ...]]:
        """Roughly where the modes are, with a bump for each unknown."""

    def gradient(self, u: Floats) -> Floats:
        """By central differences. Their error lowers HMC's acceptance, and biases nothing."""
        steps = 1e-5 * np.array([bump.width for bump in self.peaks()[0]])
        nudges = np.diag(steps)[:, :, None]
        up, down = self.log_density(np.stack([u[:, None] + nudges, u[:, None] - nudges], axis=1))
        return np.asarray((up - down) / (2 * steps[:, None]))

    @property
    def centre(self) -> float:
        return self.unknowns[self.followed or 0].link.centre

    def quantity(self, u: Floats) -> Floats:
        """The followed quantity less `centre`."""
        return self.unknowns[self.followed or 0].link.change(u[self.followed or 0])

    @property
    def bounds(self) -> Floats:
        """The lower ones and the upper, each as a column."""
        return np.array([(each.low, each.high) for each in self.unknowns]).T[:, :, None]

    def cut(self, u: Floats, logs: Floats) -> Floats:
        """`logs`, set in place to −inf wherever `u` is outside the bounds."""
        for row, (_symbol, _link, low, high) in zip(u, self.unknowns, strict=True):
            if isfinite(low) or isfinite(high):
                logs[(row < low) | (row > high)] = -inf
        return logs

    # What follows is offered only where the model's traits say so.

    def from_likelihood(self, rng: Generator, count: int) -> Weighted:
        """Draws from the normalised likelihood, weighted by the prior."""
        raise NotImplementedError

    def from_prior(self, rng: Generator, count: int) -> Weighted:
        """Draws from the prior, weighted by the likelihood."""
        raise NotImplementedError

    def conditional(self, axis: int) -> Conditional | None:
        """The closed form for one unknown given the other, if there is one."""
        return None


class Joint(Target):
    """A target of two unknowns."""

    priors: tuple[Distribution | None, ...] = (None, None)
    """On the unknowns' links, where None is flat."""
    decay: float = inf
    """The followed quantity's density falls like its size to minus this power."""

    @abstractmethod
    def log_likelihood(self, first: Floats, second: Floats) -> Floats: ...

    def log_density(self, u: Floats) -> Floats:
        logs = self.log_likelihood(u[0], u[1])
        for row, prior in zip(u, self.priors, strict=True):
            if prior:
                logs += prior.log_offsets(row)
        return self.cut(u, logs)

    def extent(self, axis: int) -> Extent:
        (_symbol, link, low, high), prior = self.unknowns[axis], self.priors[axis]
        bumps = [peak[axis] for peak in (*self.peaks(), *self.cover())]
        for centre, width in prior.bumps() if prior else ():
            bumps.append(Bump(min(max(centre, low), high), width))
        return Extent(link, low, high, bumps, 0.0, prior)

    def slices(self) -> Slices:
        outer = self.followed or 0
        order = -1 if outer else 1

        def values(*places: Floats) -> Floats:
            pairs = zip(self.unknowns, places[::order], strict=True)
            return np.array([unknown.link.value(row) for unknown, row in pairs])

        return Slices(
            self.extent(outer)._replace(decay=self.decay),
            self.extent(1 - outer),
            lambda *places: self.log_likelihood(*places[::order]),
            values,
            self.ridges,
        )

    def ridges(self, outer: Floats) -> list[Ridge]:
        """Where a slice has a second peak that moves. A single one is found without help."""
        return []

    def cover(self) -> list[tuple[Bump, ...]]:
        """Bumps from which a first proposal can be mixed."""
        return self.peaks()

    def drift(self, second: Floats) -> Floats | float:
        """How the first unknown's centre moves with the second, along a curved ridge."""
        return 0.0

    def log_stretch(self, second: Floats) -> Floats | float:
        """How the first unknown's spread grows with the second, as a funnel's does."""
        return 0.0


class Copies(Target):
    """One or more independent copies of a problem with one unknown. The first is followed."""

    def __init__(self, density: Density, symbol: str, count: int = 1) -> None:
        self.density, self.cost = density, count * density.cost
        symbols = [symbol] if count == 1 else [f"{symbol}{_index(i + 1)}" for i in range(count)]
        self.unknowns = tuple(Unknown(s, density.link, density.low, density.high) for s in symbols)

    @property
    def single(self) -> "Copies":
        return Copies(self.density, self.unknowns[0].symbol)

    def log_density(self, u: Floats) -> Floats:
        return total(self.density.log_density(u))

    def gradient(self, u: Floats) -> Floats:
        return self.density.score(u)

    def peaks(self) -> list[tuple[Bump, ...]]:
        return [(mode,) * len(self.unknowns) for mode in self.density.modes]

    def from_likelihood(self, rng: Generator, count: int) -> Weighted:
        posterior = self.density
        assert isinstance(posterior, Posterior)
        u = self.draw(posterior.likelihood, rng, count)
        return u, total(self.weigh(u, posterior.prior.log_ratio))

    def from_prior(self, rng: Generator, count: int) -> Weighted:
        posterior = self.density
        assert isinstance(posterior, Posterior)
        u = self.draw(posterior.prior, rng, count)
        return u, total(self.weigh(u, posterior.likelihood.log_ratio))

    def draw(self, distribution: Distribution, rng: Generator, count: int) -> Floats:
        return distribution.draw(rng, len(self.unknowns) * count).reshape(-1, count)

    def weigh(self, u: Floats, log_weight: Callable[[Floats], Floats]) -> Floats:
        return self.density.cut(u, weighed(self.density.link, u, log_weight))


def weighed(link: Link, u: Floats, log_weight: Callable[[Floats], Floats]) -> Floats:
    """Log weights. A draw outside the link's range has none, and is moved to the edge in place."""
    if not link.margin:
        return log_weight(u)
    outside = np.isinf(u)
    u[outside] = np.copysign(EDGE, u[outside])
    return np.where(outside, -inf, log_weight(u))


def total(rows: Floats) -> Floats:
    return np.asarray(rows[0] if len(rows) == 1 else rows.sum(axis=0))


def _index(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
