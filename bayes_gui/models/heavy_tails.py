"""Student-t observations, which an outlier cannot drag far."""

from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import MANY_DEGREES, Distribution
from bayes_gui.inference.panels import Bump
from bayes_gui.models.data import Values
from bayes_gui.models.location_scale import Scatter

MOST_HEAVY_VALUES = 2000
_CELLS = 50_000  # Of values by positions at a time, to stay in the cache.
_MOST_LANDMARKS = 5


@dataclass(frozen=True)
class HeavyScatter(Scatter):
    """Its centre and spread are the median and the like, as rough guides."""

    values: Values = field(kw_only=True)
    df: float = field(kw_only=True)

    @classmethod
    def of_values(cls, values: Values, df: float) -> "HeavyScatter":
        median = float(np.median(values.array))
        gaps = np.abs(values.array - median)
        spread = 1.3 * float(np.median(gaps)) or float(gaps.mean())
        return cls(len(values), median, spread, values=values, df=df)

    @cached_property
    def distinct(self) -> tuple[Floats, Floats]:
        """The values less the centre, and how often each occurs."""
        places, counts = np.unique(self.values.array - self.centre, return_counts=True)
        return places, counts.astype(float)

    @property
    def cost(self) -> int:  # type: ignore[override]
        return 1 + len(self.distinct[0]) // 4

    @property
    def ties(self) -> int:
        return int(self.distinct[1].max())

    @cached_property
    def landmarks(self) -> list[float]:
        """Many values leave one mode, or modes so broad that refinement finds them."""
        if self.n * self.df > 60:
            return []
        shares = (np.arange(_MOST_LANDMARKS) + 0.5) / _MOST_LANDMARKS
        return list(np.unique(np.quantile(self.values.array, shares, method="nearest")).tolist())

    def misfit(self, distance: Floats, precision: Floats) -> Floats:
        places, counts = self.distinct
        distance, precision = np.broadcast_arrays(distance, precision / self.df)
        sums, length = np.empty(distance.shape), max(_CELLS // len(places), 1)
        for start in range(0, sums.size, length):
            part = slice(start, start + length)
            table = places[:, None] - distance.flat[part]
            table *= table
            table *= precision.flat[part]
            logs = np.log(table + 1) if self.df < MANY_DEGREES else np.log1p(table)
            sums.flat[part] = np.einsum("i,ij->j", counts, logs)
        return (self.df + 1) / 2 * sums

    def pull(self, distance: Floats, sigma: float) -> Floats:
        """The slope of the log likelihood in μ."""
        places, counts = self.distinct
        sums, length = np.empty(distance.shape), max(_CELLS // len(places), 1)
        for start in range(0, sums.size, length):
            part = slice(start, start + length)
            gaps = places[:, None] - distance.flat[part]
            sums.flat[part] = np.einsum(
                "i,ij->j", counts, gaps / (self.df * sigma**2 + gaps * gaps)
            )
        return (self.df + 1) * sums


@dataclass(frozen=True)
class HeavyLikelihood(Distribution):
    """Of μ, with σ known. It can have a mode at each cluster of values."""

    data: HeavyScatter
    sigma: float

    @property
    def decay(self) -> float:
        return self.data.n * (self.data.df + 1)

    @property
    def cost(self) -> int:
        return self.data.cost

    def log_ratio(self, u: Floats) -> Floats:
        return self._at_origin - self._misfit(self._distance + self.link.change(u))

    def score(self, u: Floats) -> Floats:
        return self.data.pull(self.link.beyond(u, self.data.centre), self.sigma) * self.link.slope(
            u
        )

    def bumps(self) -> list[Bump]:
        """The best-fitting values that lie apart, and the extremes, between which every mode is."""
        places, chosen = self.data.distinct[0], list[float]()
        misfits = self._misfit(places)
        for at in np.argsort(misfits)[misfits[np.argsort(misfits)] < misfits.min() + 30]:
            if len(chosen) < 12 and all(abs(places[at] - each) > self.sigma for each in chosen):
                chosen.append(places[at])
        width = self.sigma / sqrt(self.data.n)
        ends = [end for end in places[[0, -1]] if end not in chosen]
        return [self.link.bump(self.data.centre + place, width) for place in [*chosen, *ends]]

    def draw(self, rng: Generator, count: int) -> Floats:
        raise NotImplementedError("The model's traits say that this cannot be drawn from.")

    @cached_property
    def _distance(self) -> float:
        return self.link.centre - self.data.centre

    @cached_property
    def _at_origin(self) -> float:
        return float(self._misfit(np.array([self._distance]))[0])

    def _misfit(self, distance: Floats) -> Floats:
        return self.data.misfit(distance, np.array(self.sigma**-2))
