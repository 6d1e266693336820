"""The running mean, inside the posterior's spread and its own Monte Carlo error."""

from dataclasses import replace
from math import ceil, floor, log10, sqrt

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import X_SCALES, Y_RANGES, Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import shortest
from bayes_gui.views import overlay, timeline
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import (
    quantity_axis,
    share_y,
    truth,
    within_range,
    work_axis,
    work_points,
)
from bayes_gui.views.marks import Band, Line, Mark, Role, Rule
from bayes_gui.views.view import View


def charts(run: Run, display: Display) -> list[Chart]:
    each = [_chart(run, case, trace, display) for case, trace in run.pairs]
    if overlay.wanted(run.experiment, display):
        return [overlay.overlaid(each, Role.ESTIMATE, (Role.TRUTH, Role.EXACT))]
    if display.y_range != "shared":
        return each
    return [replace(chart, y=_rounded(chart.y)) for chart in share_y(run, each)]


def _chart(run: Run, case: Case, trace: Trace, display: Display) -> Chart:
    draws, mean, exact = work_points(trace), trace.mean, case.exact
    x, progress = work_axis(run, trace, display.x_scale == "log")
    quantity = case.model.quantity

    def band(role: Role, label: str, reach: Floats) -> Band:
        ends = np.clip([mean - reach, mean + reach], quantity.low, quantity.high)
        return Band(role, label, draws, *ends)

    marks: list[Mark] = []
    if exact.sd is not None:
        spread, error = display.band * np.sqrt(trace.variance), 2 * trace.error
        label = _("±{count} posterior SD").format(count=shortest(display.band))
        marks.append(band(Role.SPREAD, label, spread))
        marks += [band(Role.ERROR_BAND, _("±2 Monte Carlo errors"), error)] * (progress is None)
    marks += [Line(Role.ESTIMATE, _("Running mean"), draws, mean), *truth(case.model)]
    if exact.mean is None:
        marks.append(Rule(Role.EXACT, _("Exact posterior median"), exact.median))
    else:
        marks.append(Rule(Role.EXACT, _("Exact posterior mean"), exact.mean))
    return Chart(
        case.title,
        x,
        quantity_axis(case.model, _in_sight(case, trace, x, display)),
        growing=marks,
        note=_("No draw has any weight.") if np.isnan(mean[-1]) and progress is None else "",
        progress=progress,
    )


def _in_sight(case: Case, trace: Trace, x: Axis, display: Display) -> list[float]:
    """Taken from where the run is heading, so the range holds still while it plays."""
    exact, reached = case.exact, float(trace.mean[-1])
    if exact.mean is None or exact.sd is None:
        return list(exact.interval)
    if display.y_range == "error":
        error = np.nan_to_num(trace.error[-1]) * sqrt(trace.draws[-1] / x.high)
        reach = 9 * error or exact.sd / 2
        return [exact.mean - reach, exact.mean + reach, reached - reach / 2, reached + reach / 2]
    reach = 1.1 * max(display.band, 1) * exact.sd
    values = [exact.mean - reach, exact.mean + reach, reached - reach / 2, reached + reach / 2]
    if trace.details.fits:  # The journey of a fit is its point.
        values += [trace.mean.min(), trace.mean.max()]
    if display.y_range == "shared":
        values += [rule.value for rule in truth(case.model)]
    return values


def _rounded(axis: Axis) -> Axis:
    """Out to round numbers, and to zero if that is near."""
    low, high = axis.low, axis.high
    near = 1.2 * (high - low)
    low, high = 0.0 if 0 < low < near else low, 0.0 if -near < high < 0 else high
    step = 10.0 ** floor(log10((high - low) / 4))
    wider = replace(axis, low=floor(low / step) * step, high=ceil(high / step) * step)
    return within_range(wider, *axis.limits)


VIEW = View(
    N_("Convergence"),
    charts,
    controls=lambda experiment, display: {
        **overlay.race_controls(experiment, display),
        "y_range": Y_RANGES,
        "x_scale": X_SCALES,
    },
    pace=timeline.along_the_axis,
    one_plot=overlay.wanted,
)
