"""The intervals of many data sets at once, where their likelihoods differ only in place and scale.

One quadrature for all of them is many times faster than one for each.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayes_gui.inference.arrays import Floats, Integers, Interval
from bayes_gui.inference.cancelling import Wish
from bayes_gui.inference.distributions import Distribution, Flat, Peaked
from bayes_gui.inference.exact.marginal import TOLERANCE
from bayes_gui.inference.exact.refine import refine
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import HEAVY_RUNGS, meshes
from bayes_gui.models.base.data import Data
from bayes_gui.models.base.model import Model
from bayes_gui.models.priors.prior import Prior

_FAR = 1e5  # The width of a bump that takes the mesh out through a Cauchy's tails.
_LARGEST_LOG = 1e5  # A log density beyond this has lost too many digits to rounding.
_MOST_ADDED = 200  # Panels a row. One that needs more is better solved by itself.


@dataclass(frozen=True, eq=False)
class Batch:
    """It works in z, the distance from each likelihood's peak in units of its scale."""

    model: Model
    prior: Distribution
    sets: Sequence[Data]
    standard: Peaked
    places: Floats
    scales: Floats

    @classmethod
    def of(cls, model: Model, prior: Prior, sets: Sequence[Data]) -> "Batch | None":
        """Of those among some data sets of one size that it can take, if any."""
        if not isinstance(belief := model.prior_of(prior), Peaked | Flat):
            return None
        near = {
            data: each
            for data, each in zip(sets, map(model.likelihood, sets), strict=True)
            if isinstance(each, Peaked)
            and max(belief.low - each.loc, each.loc - belief.high) < _FAR * each.scale
        }
        if not (likelihoods := list(near.values())):
            return None
        places, scales = np.array([(each.loc, each.scale) for each in likelihoods]).T
        belief = belief.on(Link.at(float(np.median(places))))
        return cls(model, belief, [*near], likelihoods[0].standard, places, scales)

    def intervals(self, level: float, cancelled: Wish) -> dict[Data, tuple[Interval, Interval]]:
        """The credible and the confidence interval of each set that could be resolved."""
        table = refine(self._log_density, self._edges(), TOLERANCE, cancelled, _MOST_ADDED)
        rows, tails = np.arange(len(self.sets)), ((1 - level) / 2, (1 + level) / 2)
        ends = table.quantiles(self._log_density, np.tile(rows, 2), np.repeat(tails, len(rows)))
        credible = self._natural(ends.reshape(2, -1))
        classical = self.model.classical(self.sets[0], level)
        assert classical
        reach = (np.array(classical.interval) - self.places[0]) / self.scales[0]
        confidence = self._natural(reach[:, None])
        sound = (table.unresolved < TOLERANCE) & (np.abs(table.log_totals) < _LARGEST_LOG)
        return {self.sets[i]: (credible[i], confidence[i]) for i in np.flatnonzero(sound).tolist()}

    def _natural(self, z: Floats) -> list[Interval]:
        return list(zip(*(self.places + self.scales * z).tolist(), strict=True))

    def _log_density(self, rows: Integers, z: Floats) -> Floats:
        offsets = self.places[rows] - self.prior.link.centre + self.scales[rows] * z
        return self.standard.log_ratio(z) + self.prior.log_ratio(offsets)

    def _edges(self) -> Floats:
        places, scales, prior = self.places, self.scales, self.prior
        peaks = [
            ((prior.link.centre - places + bump.centre) / scales, bump.width / scales)
            for bump in prior.bumps()
        ]
        low, high = (((bound - places) / scales)[:, None] for bound in (prior.low, prior.high))
        return meshes([(0.0, 1.0), (0.0, _FAR), *peaks], low, high, HEAVY_RUNGS)
