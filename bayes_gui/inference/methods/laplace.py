"""Laplace's approximation: the Normal with the posterior's mode and curvature."""

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.gaussians import CutNormal, moments, pieces_for
from bayes_gui.inference.method import Kind, Method, Task
from bayes_gui.inference.target import Target
from bayes_gui.inference.trace import Details, Gaussian, Trace
from bayes_gui.text.language import N_

_PROBE = 0.002  # In widths: the step of the differences.


def approximate(task: Task) -> Trace:
    """Where the mode has no curvature, as on a level top, there is no estimate."""
    target = task.target.single
    with np.errstate(over="ignore", invalid="ignore"):
        summits = [_climb(target, *np.array(peak).T) for peak in target.peaks()]
        fit = _fit(target, *max(summits, key=lambda top: target.log_density(top[0][:, None])[0]))
    mean = variance = np.nan
    if fit:
        scales = np.sqrt(np.diag(fit.covariance))
        parts = zip(target.unknowns, fit.centre, scales, strict=True)
        mean, variance = moments(
            target, [CutNormal.of(*part, pieces_for(target)) for part in parts]
        )
    details = Details(fits=[fit] if fit else [], unit=N_("Steps"))
    return Trace.of_steps(task.draws, np.array([mean]), np.array([variance]), details)


def _climb(target: Target, position: Floats, widths: Floats) -> tuple[Floats, Floats]:
    """A pattern search, which a kink or a bound does not upset. Each Newton step is tried too."""
    pattern = np.kron([0, -1, 1, -0.3, 0.3], np.eye(len(position)))
    low, high = target.bounds
    reach = 1.0
    for _round in range(300):
        tries = position[:, None] + reach * widths[:, None] * pattern
        if fit := _fit(target, position, widths):
            newton = position[:, None] + (fit.centre - position)[:, None] * [1, 0.3]
            tries = np.hstack([tries, newton])
        tries = np.clip(tries, low, high)
        heights = np.nan_to_num(target.log_density(tries), nan=-np.inf)
        gain, position = heights.max() - heights[0], tries[:, heights.argmax()]
        reach *= 1.5 if gain > 0.1 else 1 if gain > 1e-9 else 0.1
        if reach < 1e-6:
            break
    return position, widths


def _fit(target: Target, position: Floats, widths: Floats) -> Gaussian | None:
    """The Normal with the slope and curvature there, taken just inside any bound."""
    steps, count = _PROBE * widths, len(position)
    low, high = target.bounds[:, :, 0]
    centre = np.clip(position, low + 2.01 * steps, high - 2.01 * steps)
    nudges = np.diag(steps)
    signs = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])[:, :, None, None, None]
    corners = centre + signs[:, 0] * nudges[:, None] + signs[:, 1] * nudges[None]
    both, first, second, neither = target.log_density(np.moveaxis(corners, -1, 0))
    precision = -(both - first - second + neither) / 4
    slope = np.diag(both - neither) / 4
    if not np.isfinite(precision).all() or np.linalg.eigvalsh(precision).min() < 1e-6 * _PROBE**2:
        return None
    covariance = np.linalg.solve(precision, np.eye(count))
    return Gaussian(centre + steps * (covariance @ slope), covariance * np.outer(steps, steps))


METHOD = Method(
    N_("Laplace approximation"),
    N_("Laplace's approximation at the mode"),
    Kind.APPROXIMATION,
    approximate,
    (
        "m = arg max log pL",
        "q = N(m, ⟦−1 ∕ (log pL)″(m)⟧)",
        "E[{x}] ≈ E_q[{x}]",
        "    = {estimate}",
    ),
)
