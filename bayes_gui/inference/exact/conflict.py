"""Whether a prior and the data conflict: Box's check, on the prior predictive distribution."""

import numpy as np

from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.exact.marginal import Marginal, integrate

_TAIL, _THIN = 0.005, 0.1

Pivots = tuple[Distribution | None, Distribution | None]
"""At each value of the unknown, the first's mass below is the chance of data at least as high as
those seen, and the second's mass above that of data at least as low. None is a certainty."""


def in_conflict(prior: Distribution, likelihood: Distribution, pivots: Pivots) -> bool:
    """The data lie in a tail of what the prior predicted, and where it is thin: under a uniform
    prior, a count of 0 is in a tail and yet as likely as any."""
    if not prior.proper or not likelihood.proper:
        return False
    belief, (lower, upper) = integrate(prior), pivots
    as_high = _exceeds(belief, integrate(lower)) if lower else 1.0
    as_low = 1 - _exceeds(belief, integrate(upper)) if upper else 1.0
    if min(as_high, as_low) >= _TAIL:
        return False
    narrow, wide = sorted([belief, integrate(likelihood)], key=_width)
    at_the_data = (narrow.masses * wide.density(narrow.values)).sum()
    return bool(at_the_data < _THIN * belief.density(belief.quantiles(0.5))[0])


def _exceeds(first: Marginal, second: Marginal) -> float:
    """P(first > second), summed over the narrower, across which the other changes smoothly."""
    if _width(first) < _width(second):
        return 1 - _exceeds(second, first)
    offsets = first.link.offset_from(second.link, second.offsets)
    below = np.interp(offsets, first.offsets, first.rough_below, 0, 1)
    return float((second.masses * (1 - below)).sum())


def _width(marginal: Marginal) -> float:
    return float(np.ptp(marginal.rough_quantiles(0.16, 0.84)))
