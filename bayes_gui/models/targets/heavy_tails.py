"""Student-t observations, which an outlier cannot drag far."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import sqrt

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.panels import Bump, ladder
from bayes_gui.models.base.data import Values
from bayes_gui.models.targets.location_scale import Scatter

MOST_HEAVY_VALUES = 2000
_CELLS = 40_000  # Of values by positions at a time, to stay in the cache.
_FOLDS = 4
_STARTS, _MOST_ROUNDS = 5, 60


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
        """The values less the centre, and how often each occurs: the least often first."""
        places, counts = np.unique(self.values.array - self.centre, return_counts=True)
        order = np.argsort(counts, kind="stable")
        return places[order], counts[order].astype(float)

    @property
    def cost(self) -> int:  # type: ignore[override]
        return 1 + len(self.distinct[0]) // 4

    @property
    def ties(self) -> int:
        return int(self.distinct[1].max())

    @cached_property
    def modes(self) -> list[Scatter]:
        """By expectation–maximisation: from the plain mean and SD, and from around some values."""
        (places, counts), n, df = self.distinct, self.n, self.df
        if len(places) == 1:
            return [self]
        shares = (np.arange(_STARTS) + 0.5) / _STARTS
        starts = np.quantile(self.values.array, shares, method="nearest") - self.centre
        mu = np.append(starts, self._plain.centre - self.centre)
        sigma = np.append(np.full(_STARTS, self.spread / _STARTS), self._plain.spread)
        finest = np.diff(np.sort(places)).min() / 2  # Around tied values σ could shrink for ever.
        for _round in range(_MOST_ROUNDS):
            weights = counts[:, None] / (df + ((places[:, None] - mu) / sigma) ** 2)
            weights /= weights.sum(axis=0)
            mu, before = (weights * places[:, None]).sum(axis=0), sigma
            sigma = np.sqrt((weights * (places[:, None] - mu) ** 2).sum(axis=0))
            sigma = np.maximum(sigma, finest)
            if np.abs(sigma / before - 1).max() < 0.03 / sqrt(n):
                break
        depths, found = self.misfit(mu, sigma**-2) + n * np.log(sigma), list[int]()
        for at in np.argsort(depths):
            if all(abs(mu[at] - mu[other]) > sigma[other] / sqrt(n) for other in found):
                found.append(at)
        return [Scatter(n, float(self.centre + mu[at]), float(sigma[at])) for at in found]

    @property
    def shoulders(self) -> list[Scatter]:
        """Outliers can leave σ nearly free, from the spread of the rest up to that of them all."""
        main, widest = self.modes[0], self._plain.spread
        if not widest:
            return []
        stride = max(3, (widest / self.spread) ** (1 / 6))
        return [replace(main, spread=each) for each in ladder(self.spread, widest, stride).tolist()]

    @property
    def _plain(self) -> Scatter:
        return Scatter.of(self.values.summary)

    def misfit(self, distance: Floats, precision: Floats) -> Floats:
        distance, precision = np.broadcast_arrays(distance, precision / self.df)
        with np.errstate(over="ignore"):
            sums = self._in_parts(partial(self._sum_of_logs, folds=_FOLDS), distance, precision)
        if (far := np.isinf(sums)).any():  # A product has overflowed, though its log would not.
            one_by_one = partial(self._sum_of_logs, folds=0)
            sums[far] = self._in_parts(one_by_one, distance[far], precision[far])
        return (self.df + 1) / 2 * sums

    def pull(self, distance: Floats, sigma: float) -> Floats:
        """The slope of the log likelihood in μ."""

        def summed(gaps: Floats) -> Floats:
            pulls = gaps / (self.df * sigma**2 + gaps * gaps)
            return np.asarray(np.einsum("i,ij->j", self.distinct[1], pulls))

        return (self.df + 1) * self._in_parts(summed, distance)

    def _in_parts(self, summed: Callable[..., Floats], distance: Floats, *more: Floats) -> Floats:
        """`summed` takes the gaps to the values, a row a value, for a few positions at a time."""
        places, flat = self.distinct[0], [each.ravel() for each in (distance, *more)]
        sums, length = np.empty(distance.size), max(_CELLS // len(places), 1)
        for start in range(0, distance.size, length):
            here, *rest = (each[start : start + length] for each in flat)
            sums[start : start + length] = summed(places[:, None] - here, *rest)
        return sums.reshape(distance.shape)

    def _sum_of_logs(self, gaps: Floats, precision: Floats, folds: int) -> Floats:
        """A log costs as much as twenty products, so the terms of untied values are first
        multiplied together, by folding their rows in half so many times."""
        counts, terms = self.distinct[1], gaps
        terms *= gaps
        terms *= precision
        terms += 1
        untied = int(counts.searchsorted(2))
        for _fold in range(folds):
            half = untied // 2
            terms[half : 2 * half] *= terms[:half]
            counts, terms, untied = counts[half:], terms[half:], untied - half
        return np.asarray(np.einsum("i,ij->j", counts, np.log(terms)))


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
        distance = self.link.beyond(u, self.data.centre)
        return self.data.pull(distance, self.sigma) * self.link.slope(u)

    def bumps(self) -> list[Bump]:
        """The best-fitting values that lie apart, and the extremes, between which every mode is."""
        places, chosen = self.data.distinct[0], list[float]()
        misfits = self._misfit(places)
        best_first = np.argsort(misfits)
        for at in best_first[misfits[best_first] < misfits.min() + 30]:
            if len(chosen) < 12 and all(abs(places[at] - each) > self.sigma for each in chosen):
                chosen.append(places[at])
        width = self.sigma / sqrt(self.data.n)
        ends = [end for end in (places.min(), places.max()) if end not in chosen]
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
