"""Prior, likelihood and exact posterior, with the weighted histogram filling in."""

from collections.abc import Callable
from dataclasses import replace
from math import sqrt

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import X_RANGES, Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.inference.arrays import Floats, capped_exp, relative
from bayes_gui.inference.gaussians import CutNormal
from bayes_gui.inference.links import Link, finite
from bayes_gui.inference.target import Unknown
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import percent
from bayes_gui.views import overlay
from bayes_gui.views.chart import Axis, Chart, Handle
from bayes_gui.views.common import (
    bulk,
    by_quantity,
    ceiling,
    curve_points,
    null,
    quantity_axis,
    scattered,
    shared_if_comparable,
    spanning,
    truth,
)
from bayes_gui.views.marks import Band, Dots, Line, Mark, Role, Rule
from bayes_gui.views.view import Controls, View

_MOST_DOTS = 400
_DATA_REACH = 1.5  # How far past the posterior's bulk, in its widths, the axis goes to show data.


def charts(run: Run, display: Display) -> list[Chart]:
    with_prior = display.x_range == "prior"
    axes = [
        quantity_axis(case.model, _in_sight(case, trace, with_prior), margin=0.03)
        for case, trace in run.pairs
    ]
    if overlay.wanted(run.experiment, display):
        return [_overlay(run, spanning(axes))]
    shown = axes if display.x_range == "each" else by_quantity(run, axes, shared_if_comparable)
    return [_chart(*pair, axis, with_prior) for pair, axis in zip(run.pairs, shown, strict=True)]


def _overlay(run: Run, axis: Axis) -> Chart:
    top = 1.1 * max(ceiling(case.solution.marginal, axis) for case in run.cases)
    y = Axis(_("Density"), 0, top, limits=(0, np.inf))

    def over(x: Axis) -> Chart:
        each = [Chart(case.title, x, y, _curves(case, x, top)) for case in run.cases]
        return overlay.overlaid(each, Role.POSTERIOR, (Role.PRIOR, Role.NULL, Role.TRUTH))

    return replace(over(axis), redraw=lambda x: over(x).fixed)


def _chart(case: Case, trace: Trace, axis: Axis, with_prior: bool) -> Chart:
    solution, peak = case.solution, case.prior.peak
    top = ceiling(solution.marginal, axis)
    others = filter(None, [solution.likelihood, solution.prior_marginal if with_prior else None])
    top = max([top, *(min(ceiling(other, axis), 2 * top) for other in others)])
    top *= 1.25
    off_the_plot = len(trace.first) and trace.histogram(-1, solution.bins)[1:-1].sum() < 0.5
    return Chart(
        case.title,
        axis,
        Axis(_("Density"), 0, top, limits=(0, np.inf)),
        fixed=_curves(case, axis, top),
        moving=_histogram(case, trace) if len(trace.first) else _fit(case, trace, axis),
        note=_("Most of the draws' weight lies off this plot.") if off_the_plot else "",
        handles=[] if peak is None else [Handle("prior", peak, vertical=True)],
        redraw=lambda x: _curves(case, x, top),
    )


def _in_sight(case: Case, trace: Trace, with_prior: bool) -> Floats:
    """The posterior's bulk, and the data, the null and a fit as far as they are near it."""
    low, high = ends = bulk(case)
    values, model = case.model.on_scale(case.data), case.model
    others = np.array([] if values is None else [values.min(), values.max()])
    reach = _DATA_REACH * (high - low)
    if (
        model.minds_the_null
        and model.tested is not None
        and low - reach < model.tested < high + reach
    ):
        others = np.append(others, model.tested + np.array([-0.04, 0.04]) * (high - low))
    if trace.details.fits:
        others = np.append(others, trace.mean[-1] + np.sqrt(trace.variance[-1]) * np.array([-3, 3]))
    if with_prior and (belief := case.solution.prior_marginal):
        below, middle, above = belief.link.centre + belief.rough_quantiles(0.16, 0.5, 0.84)
        ends = np.append(ends, middle + 2.5 * (np.array([below, above]) - middle))
    return np.append(ends, np.clip(others, low - reach, high + reach))


def _curves(case: Case, axis: Axis, top: float) -> list[Mark]:
    model, solution, marginal = case.model, case.solution, case.solution.marginal
    x = curve_points(axis, marginal, solution.prior_marginal, solution.likelihood)
    density, (low, high) = marginal.density(x), case.exact.interval
    inside = np.concatenate([[low], x[(x > low) & (x < high)], [high]])
    interval = _("{level} credible interval").format(level=percent(case.experiment.level))
    label = _("Numerical density") if model.numerical else _("Exact posterior")
    marks: list[Mark] = [
        Band(Role.INTERVAL, interval, inside, 0 * inside, marginal.density(inside)),
        Line(Role.POSTERIOR, label, x, density),
    ]
    if solution.prior_marginal:
        marks.append(Line(Role.PRIOR, _("Prior"), x, solution.prior_marginal.density(x)))
    elif belief := model.prior_of(case.prior):
        # An improper prior has a shape, but no height.
        link = belief.scale_of_its_own.at(case.exact.median or marginal.link.centre)
        shape = capped_exp(belief.on(link).log_ratio(finite(link.offset(x))))
        allowed = (x >= belief.low) & (x <= belief.high)
        marks.append(Line(Role.PRIOR, _("Prior"), x, np.where(allowed, shape * top / 12, 0)))
    if solution.likelihood:
        marks.append(Line(Role.LIKELIHOOD, _("Likelihood"), x, solution.likelihood.density(x)))
    marks.append(Rule(Role.MAP, _("MAP"), case.exact.map, vertical=True))
    if solution.likelihood:
        marks.append(
            Rule(
                Role.MAXIMUM_LIKELIHOOD,
                _("Maximum likelihood"),
                solution.likelihood.mode,
                vertical=True,
            )
        )
    return [*marks, *_data(case, axis, top), *null(model, axis), *truth(model, vertical=True)]


def _data(case: Case, axis: Axis, top: float) -> list[Mark]:
    """The values themselves or, where they are not on this scale, their own estimate."""
    values, classical = case.model.on_scale(case.data), case.solution.classical
    if values is None:
        if case.model.simulated or classical is None:
            return []
        return [
            Dots(
                Role.DATA,
                _("Observed"),
                np.array([classical.estimate]),
                np.array([0.035 * top]),
                size=1.6,
            )
        ]
    beyond = int(((values < axis.low) | (values > axis.high)).sum())
    label = _("Data ({count:,} off the plot)").format(count=beyond) if beyond else _("Data")
    shown = np.sort(values[:: -(-len(values) // _MOST_DOTS)])  # Their order is not on show.
    heights = 0.045 + 0.05 * scattered(len(shown))
    return [Dots(Role.DATA, label, shown, top * heights)]


def _histogram(case: Case, trace: Trace) -> Callable[[int], list[Mark]]:
    low, high, number = bins = case.solution.bins
    steps = case.target.centre + np.linspace(low, high, number + 1).repeat(2)[1:-1]
    on_a_grid = trace.details.steps is not None

    def at(index: int) -> list[Mark]:
        heights = trace.histogram(index, bins)[1:-1].repeat(2) * number / (high - low)
        # Each of the first draws adds a brick. As a density, one draw would be an endless spike.
        heights *= min(trace.work[index] / min(trace.work[-1], 100), 1)
        return [Line(Role.HISTOGRAM, _("Weighted draws"), steps, heights)]

    return _grid(case, trace) if on_a_grid and len(case.target.unknowns) == 1 else at


def _grid(case: Case, trace: Trace) -> Callable[[int], list[Mark]]:
    """The density that the grid takes each point to stand for."""
    link, (u,) = case.target.unknowns[0].link, trace.points
    weights = relative(trace.first_weights)
    heights = weights[: len(u)] / weights.sum() / (u[1] - u[0]) / link.slope(u)
    x = link.value(u)
    return lambda index: [
        Dots(
            Role.TRIAL,
            _("Grid points"),
            x[: trace.work[index]],
            heights[: trace.work[index]],
            size=1.3,
        )
    ]


def _fit(case: Case, trace: Trace, axis: Axis) -> Callable[[int], list[Mark]] | None:
    fits, followed = trace.details.fits, case.target.followed
    x = curve_points(axis, case.solution.marginal)

    def at(index: int) -> list[Mark]:
        if followed is None:
            unknown = Unknown("", Link(), -np.inf, np.inf)
            loc, variance = trace.mean[index], trace.variance[index]
        else:
            unknown, fit = case.target.unknowns[followed], fits[trace.work[index] - 1]
            loc, variance = fit.centre[followed], fit.covariance[followed, followed]
        normal, u = CutNormal.of(unknown, loc, sqrt(variance), 4), finite(unknown.link.offset(x))
        logs = normal.log_density[0] + ((normal.nodes[0] - loc) ** 2 - (u - loc) ** 2) / (
            2 * variance
        )
        inside = (u >= unknown.low) & (u <= unknown.high)
        density = np.exp(np.where(inside, logs, -np.inf)) / np.maximum(
            unknown.link.slope(u), 1e-300
        )
        return [Line(Role.FIT, _("Approximation"), x, density)]

    return at if fits else None


def _controls(experiment: Experiment, display: Display) -> Controls:
    if not overlay.possible(experiment):
        # An overlay that is set aside stands for the shared axis that is shown in its place.
        shared = "overlay" if display.x_range == "overlay" else "shared"
        if len(experiment.varying) == 1:  # No two plots have an axis to share.
            fitted = "shared" if display.x_range == "prior" else display.x_range
            return {"x_range": {fitted: X_RANGES["each"], "prior": X_RANGES["prior"]}}
        apart = {key: X_RANGES[key] for key in ("each", "prior")}
        return {"x_range": {shared: X_RANGES["shared"], **apart}}
    if experiment.case_count > 1:
        return {"x_range": X_RANGES}
    belief = experiment.problem.families and experiment.problem.prior_of(experiment.own_prior)
    if not (belief and belief.proper):
        return {}
    fitted = "shared" if display.x_range == "prior" else display.x_range
    return {"x_range": {fitted: N_("Fit the posterior"), "prior": X_RANGES["prior"]}}


_QUIET = (Role.LIKELIHOOD, Role.MAP, Role.MAXIMUM_LIKELIHOOD, Role.HISTOGRAM)
VIEW = View(
    N_("Posterior"),
    charts,
    controls=_controls,
    one_plot=overlay.wanted,
    quiet_layers=[role.layer for role in _QUIET],
    gives_the_answer=True,
)
