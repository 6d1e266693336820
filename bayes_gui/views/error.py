"""The actual and the estimated error against draws, log–log, to show the square-root law."""

from dataclasses import replace
from math import ceil, floor, log10, sqrt

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Integers
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import N_, _
from bayes_gui.views import overlay
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import blank, label_of, share_y, work_axis, work_points
from bayes_gui.views.marks import Line, Role
from bayes_gui.views.view import View, about_sampling


def charts(run: Run, display: Display) -> list[Chart]:
    each = [_chart(case, trace, *work_axis(run, trace, log=True)) for case, trace in run.pairs]
    if overlay.wanted(run.experiment, display):
        return [overlay.overlaid(list(map(_smoothed, each)), Role.ACTUAL, (Role.GUIDE,))]
    return share_y(run, each) if display.y_range == "shared" else each


def _smoothed(chart: Chart) -> Chart:
    """An error plunges whenever it changes sign, so several raw ones in one plot are a thicket."""
    y = replace(chart.y, label=_("Error (RMS over the later half of the draws)"))
    if not chart.growing:
        return replace(chart, y=y)
    actual = chart.growing[0]
    assert isinstance(actual, Line)
    if chart.progress is not None:  # Only where it ends is drawn, so reach down for that.
        low = np.clip(np.nan_to_num(actual.y[-1]) / 2, y.low / 30, y.low)
        return replace(chart, y=replace(y, low=float(low)))
    starts, ends = actual.x.searchsorted(actual.x / 2, "right"), np.arange(len(actual.x)) + 1
    # Summed from the end, where the errors are least, so that they are not lost in rounding.
    later = np.append(np.cumsum(actual.y[::-1] ** 2)[::-1], 0)
    rms = np.sqrt((later[starts] - later[ends]) / (ends - starts))
    return replace(chart, y=y, growing=[replace(actual, y=rms)])


def _chart(case: Case, trace: Trace, x: Axis, progress: Integers | None) -> Chart:
    label = label_of(case, _("Error of the mean"), _("Error of the mean of {symbol}"))
    mean, sd = case.exact.mean, case.exact.sd
    if mean is None or sd is None:
        return blank(case, x, label, _("This posterior's variance is not finite."))
    draws, actual = work_points(trace), np.abs(trace.mean - mean)
    ends = np.array([x.low, x.high])
    smallest = sd / sqrt(case.experiment.draws if progress is not None else x.high)
    if 0 < trace.error[-1] < smallest / 2:  # It beats the square-root law.
        smallest = float(trace.error[-1])
    largest = max(sd, float(np.nan_to_num(actual[-1])))
    y = Axis(label, 10.0 ** floor(log10(smallest / 10)), 10.0 ** ceil(log10(2 * largest)), log=True)
    return Chart(
        case.title,
        x,
        y,
        fixed=[Line(Role.GUIDE, _("Posterior SD / √draws"), ends, sd / np.sqrt(ends))]
        if progress is None
        else [],
        progress=progress,
        growing=[
            Line(Role.ACTUAL, _("Actual error"), draws, actual),
            Line(Role.ERROR, _("Estimated error"), draws, trace.error),
        ],
    )


VIEW = View(
    N_("Error"),
    charts,
    prominent=about_sampling,
    controls=overlay.race_controls,
    one_plot=overlay.wanted,
)
