"""The figures of an exact answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite, sqrt
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import Interval
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.exact.highest import Pieces, highest_density
from bayes_gui.inference.exact.marginal import Marginal, integrate
from bayes_gui.inference.exact.nested import Nested
from bayes_gui.inference.links import EDGE


class Next(NamedTuple):
    """One more observation."""

    interval: Interval
    p_above_null: float | None


@dataclass(frozen=True)
class Exact:
    """What does not exist or apply is None."""

    mean: float | None
    sd: float | None
    median: float
    map: float
    interval: Interval
    p_above_null: float | None
    log_bf10: float | None
    p_in_rope: float | None
    marginal: Marginal = field(compare=False, repr=False)
    level: float = field(compare=False, repr=False)
    _predict: Callable[[], Next | None] = field(compare=False, repr=False)

    @cached_property
    def next(self) -> Next | None:
        return self._predict()

    @cached_property
    def hdi(self) -> Pieces:
        return highest_density(self.marginal, self.level)

    @property
    def spread(self) -> float:
        """The SD or, without one, something like it."""
        return self.sd or (self.interval[1] - self.interval[0]) / 4


def solve(
    marginal: Marginal,
    level: float,
    null: float | None,
    rope: float | None,
    log_bf10: float | None,
    predict: Callable[[], Next | None],
) -> Exact:
    above = marginal.probability_above
    mean = marginal.moment(1)
    variance = None if mean is None else marginal.moment(2, about=mean)
    low, median, high = marginal.quantiles((1 - level) / 2, 0.5, (1 + level) / 2).tolist()
    return Exact(
        mean=None if mean is None else marginal.link.centre + mean,
        sd=None if variance is None else sqrt(variance),
        median=median,
        map=marginal.mode,
        interval=(low, high),
        p_above_null=None if null is None else above(null),
        log_bf10=log_bf10,
        p_in_rope=None if null is None or rope is None else above(null - rope) - above(null + rope),
        _predict=predict,
        marginal=marginal,
        level=level,
    )


def log_evidence(marginal: Marginal, prior: Distribution) -> float:
    """log ∫ prior × likelihood, with the likelihood in the units that the marginal has it in."""
    belief, origin = integrate(prior), np.zeros(1)
    at_origin = belief.log_density_at(belief.link.offset_from(marginal.link, origin))
    return float((marginal.log_total + at_origin + np.log(marginal.link.slope(origin)))[0])


def log_bayes_factor(
    marginal: Marginal, prior: Distribution, likelihood: Distribution | None, null: float
) -> float | None:
    """For the prior against a point at the null. A nested marginal has its own likelihood."""
    link, at = marginal.link, np.array([null])
    if not prior.proper:
        return None
    if isinstance(marginal, Nested):
        offset = np.maximum(link.offset(at), -EDGE) if link.margin else link.offset(at)
        at_null = marginal.log_likelihood(offset)[0] if link.low <= null < link.high else np.nan
    else:
        assert likelihood is not None
        scale = likelihood.scale_of_its_own
        own = link if type(link) is scale else scale.at(link.centre)
        inside = scale.low < null < scale.high
        at_null = likelihood.on(own).log_ratio(own.offset(at))[0] if inside else np.nan
    log_factor = log_evidence(marginal, prior) - float(at_null)
    return log_factor if isfinite(log_factor) and abs(log_factor) < 1e299 else None
