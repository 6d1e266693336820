"""All that an integral is told of one variable: its bounds, its rough modes and its tails."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Flags, Floats
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import Bump


class Extent(NamedTuple):
    """Every position is an offset on `link`."""

    link: Link
    low: float
    high: float
    bumps: Sequence[Bump]
    """Where to start looking, the main mode first."""
    decay: float = inf
    """The density of x falls like |x| to minus this power, so a variance needs more than 3."""
    prior: Distribution | None = None
    """Its own, on the link."""
    cuts: Floats | None = None
    """Edges from bound to bound, for a density that could have mass anywhere between them."""

    @property
    def walls(self) -> Flags:
        """Whether the density ends at each bound. A logarithm's may only be where floats do."""
        link, prior = self.link, self.prior
        if not link.margin:
            return np.isfinite([self.low, self.high])
        return np.array([prior.low > link.low, prior.high < link.high] if prior else [False] * 2)

    @property
    def moments(self) -> int:
        """How many of the mean and the variance exist."""
        return (self.decay > 2) + (self.decay > 3)
