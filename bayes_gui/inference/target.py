"""What a method sees of a problem: a log density of its unknowns, and a quantity to follow."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from math import inf, isfinite
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.density import Density
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.links import EDGE, Link
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.posterior import Posterior

Weighted = tuple[Floats, Floats]
"""Positions, of shape (unknowns, n), and their n log weights."""
Conditional = Callable[[Generator, Floats], Floats]
"""Draws one unknown afresh for each of some positions, given the others."""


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

    def following(self, axis: int | None) -> Self:
        """The same density. What is followed changes no draw."""
        other = copy(self)
        other.followed = axis
        return other

    @property
    def single(self) -> "Target":
        """Of copies, the first."""
        return self

    @property
    def centre(self) -> float:
        centres = np.array([unknown.link.centre for unknown in self.single.unknowns])
        return float(self.combined(centres) if self.followed is None else centres[self.followed])

    def quantity(self, u: Floats) -> Floats:
        """The followed quantity less `centre`."""
        if self.followed is None:
            return self.combined(self.changes(u))
        return self.unknowns[self.followed].link.change(u[self.followed])

    def combined(self, rows: Floats) -> Floats:
        """A followed quantity that is no unknown, as a linear function of them."""
        raise NotImplementedError

    def changes(self, u: Floats) -> Floats:
        """Each unknown that has a row, in natural units and less its link's centre."""
        return np.array(
            [each.link.change(row) for each, row in zip(self.unknowns, u, strict=False)]
        )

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
        """The closed form for one unknown given the others, if there is one."""
        return None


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
