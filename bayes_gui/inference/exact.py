"""The exact answer, which every estimate is judged against."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.quadrature import Quadrature, integrate, log_density


@dataclass(frozen=True)
class Exact:
    """What does not exist is None."""

    mean: float | None
    sd: float | None
    median: float
    map: float
    interval: tuple[float, float]
    p_above_null: float
    log_bf10: float | None


def solve(quadrature: Quadrature, prior: Distribution, level: float, null: float) -> Exact:
    posterior = quadrature.posterior
    origin = posterior.origin
    mean = quadrature.moment(1)
    variance = None if mean is None else quadrature.moment(2, about=mean)
    low, median, high = (
        origin + quadrature.quantiles((1 - level) / 2, 0.5, (1 + level) / 2)
    ).tolist()
    log_bf10 = None
    if prior.proper:
        # ∫ prior × likelihood ÷ likelihood(null), with every factor taken relative to the origin.
        at_null = posterior.likelihood.log_ratio(np.array([null - origin]))
        at_origin = log_density(prior, np.array([origin]))
        log_bf10 = float(quadrature.log_total + at_origin[0] - at_null[0])
    return Exact(
        mean=None if mean is None else origin + mean,
        sd=None if variance is None else sqrt(variance),
        median=median,
        map=origin,
        interval=(low, high),
        p_above_null=quadrature.probability_above(null - origin),
        log_bf10=log_bf10,
    )


def in_conflict(prior: Distribution, likelihood: Distribution) -> bool:
    """Whether the prior gave a sample mean this extreme under a 1% chance (Box's check)."""
    if not prior.proper:
        return False
    belief, data = integrate(prior), integrate(likelihood)
    positions = data.nodes + (data.posterior.origin - belief.posterior.origin)
    prior_below = np.interp(positions, belief.nodes, np.cumsum(belief.masses) - belief.masses / 2)
    below = float((data.masses * prior_below).sum())
    return min(below, 1 - below) < 0.005
