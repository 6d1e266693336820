"""An unnormalised density of one unknown, and where it has structure."""

from abc import ABC, abstractmethod
from math import inf, isfinite

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import Bump, ladder, mesh

FAR = 1e7  # In reaches. Past this a density is nearly always zero or a pure power.


class Density(ABC):
    """Every position is an offset on `link`, and the density is that of the offset."""

    link: Link
    low: float
    high: float
    modes: list[Bump]
    reach: float
    """All the structure lies within this distance of the origin."""
    decay: float = inf
    """The density of x falls like |x| to minus this power, so a variance needs more than 3."""
    prior: Distribution | None = None
    cost: int = 1
    """Of a value, roughly in units of a Normal density's."""

    @abstractmethod
    def log_density(self, u: Floats) -> Floats:
        """About 0 at the highest mode, and −inf outside the support."""

    @abstractmethod
    def score(self, u: Floats) -> Floats:
        """The slope of the log density."""

    @abstractmethod
    def cover(self) -> list[Bump]:
        """Bumps from which a proposal can be mixed that misses nothing."""

    def edges(self) -> Floats:
        """Where panels for an integral can start."""
        return mesh(self.modes, self.clip(-FAR * self.reach), self.clip(FAR * self.reach))

    @property
    def extent(self) -> Extent:
        bumps = sorted(self.modes, key=lambda mode: abs(mode.centre))
        return Extent(self.link, self.low, self.high, bumps, self.decay, self.prior)

    def clip(self, u: float) -> float:
        return min(max(u, self.low), self.high)

    def cut(self, u: Floats, logs: Floats) -> Floats:
        """`logs`, set in place to −inf wherever `u` is outside the support."""
        if isfinite(self.low) or isfinite(self.high):
            logs[(u < self.low) | (u > self.high)] = -inf
        return logs

    def measure(self, mode: float, finest: float) -> Bump:
        """How far the log density takes to fall by ½. Curvature would miss a flat top or a kink."""
        at = np.array([mode])
        slope = abs(float(self.score(at)[0]))
        steps = ladder(min(finest, 1 / slope if slope else inf) / 100, 4 * self.reach, ratio=1.1)
        fallen = self.log_density(mode + np.stack([steps, -steps])) < self.log_density(at) - 0.5
        return Bump(mode, float(steps[fallen.argmax(axis=1).max()]))
