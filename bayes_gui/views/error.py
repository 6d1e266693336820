"""The actual and the estimated error against draws, log–log, to show the square-root law."""

from math import ceil, floor, log10, sqrt

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import _
from bayes_gui.views.chart import Axis, Chart, Line, Role
from bayes_gui.views.common import blank, draws_axis, share_y


def charts(run: Run, display: Display) -> list[Chart]:
    each = [_chart(case, trace, draws_axis(run.length, log=True)) for case, trace in run.pairs]
    shared = display.y_range == "shared" and not any(chart.note for chart in each)
    return share_y(each) if shared else each


def _chart(case: Case, trace: Trace, x: Axis) -> Chart:
    label = _("Error of the mean")
    mean, sd = case.exact.mean, case.exact.sd
    if mean is None or sd is None:
        return blank(case, x, label, _("This posterior has no variance."))
    draws, actual = trace.draws.astype(float), np.abs(trace.mean - mean)
    ends = np.array([x.low, x.high])
    smallest = sd / sqrt(x.high)
    if case.method == "qmc" and trace.error[-1] > 0:
        smallest = min(smallest, float(trace.error[-1]))
    largest = max(sd, float(np.nan_to_num(actual[-1])))
    y = Axis(label, 10.0 ** floor(log10(smallest / 10)), 10.0 ** ceil(log10(2 * largest)), log=True)
    return Chart(
        case.title,
        x,
        y,
        fixed=[Line(Role.GUIDE, _("Posterior SD / √draws"), ends, sd / np.sqrt(ends))],
        growing=[
            Line(Role.CHAIN, _("Actual error"), draws, actual),
            Line(Role.ERROR, _("Estimated error"), draws, trace.error),
        ],
    )
