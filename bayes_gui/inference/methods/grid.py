"""Grid approximation: the density at even points, whose number is a power of the unknowns."""

from math import log

import numpy as np

from bayes_gui.inference.method import Kind, Method, Options, Task
from bayes_gui.inference.moments import Moments
from bayes_gui.inference.proposals import pilot
from bayes_gui.inference.target import Traits
from bayes_gui.inference.trace import SHOWN, Details, Trace
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import from_log

_USUAL_POINTS, _MOST_POINTS = 20, 250_000


def approximate(task: Task) -> Trace:
    """The grid spans where pilot draws fall and a third more each way, within the bounds."""
    target, points = task.target, task.options.points or _USUAL_POINTS
    axes = []
    for unknown, row in zip(target.unknowns, pilot(task, 2000), strict=True):
        first, last = np.quantile(row, [0.002, 0.998])
        margin = (last - first) / 3
        low, high = max(first - margin, unknown.low), min(last + margin, unknown.high)
        axes.append(low + (high - low) * (np.arange(points) + 0.5) / points)
    u = np.array(np.meshgrid(*axes)).reshape(len(axes), -1)
    x, log_weights = target.quantity(u), target.log_density(u)
    sums = Moments.of_runs(x, log_weights, np.arange(len(x))).running()
    means = np.where(sums.w > 0, target.centre + sums.mean, np.nan)
    details = Details(unit=N_("Grid points"))
    kept = {"first": x, "first_weights": log_weights, "points": u[:2, : 5 * SHOWN]}
    return Trace.of_steps(task.draws, means, sums.wdd / sums.total, details, **kept)


def _refusal(traits: Traits, options: Options) -> str:
    points, unknowns = options.points or _USUAL_POINTS, traits.dimensions
    if points**unknowns <= _MOST_POINTS:
        return ""
    return _(
        "A grid of {points:,} points in each of {unknowns} unknowns has {total} in all. "
        "The limit is {most:,}."
    ).format(
        points=points, unknowns=unknowns, total=from_log(unknowns * log(points)), most=_MOST_POINTS
    )


METHOD = Method(
    N_("Grid"),
    N_("a grid approximation"),
    Kind.APPROXIMATION,
    approximate,
    ("w_m = p({x}_m) L({x}_m)", "E[{x}] ≈ ⟦Σ w_m {x}_m ∕ Σ w_m⟧", "    = {estimate}"),
    options=("points",),
    refusal=_refusal,
)
