"""The running posterior variance, closing on the exact one."""

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import _
from bayes_gui.views.chart import Axis, Chart, Line, Role, Rule
from bayes_gui.views.common import blank, draws_axis


def charts(run: Run, display: Display) -> list[Chart]:
    x = draws_axis(run.length, display.x_scale == "log")
    return [_chart(case, trace, x) for case, trace in run.pairs]


def _chart(case: Case, trace: Trace, x: Axis) -> Chart:
    label = _("Posterior variance")
    if case.exact.sd is None:
        return blank(case, x, label, _("This posterior has no variance."))
    exact = case.exact.sd**2
    top = max(1.8 * exact, 1.2 * float(np.nan_to_num(trace.variance[-1])))
    marks = (
        Line(Role.ESTIMATE, _("Running variance"), trace.draws.astype(float), trace.variance),
        Rule(Role.EXACT, _("Exact posterior variance"), exact),
    )
    return Chart(case.title, x, Axis(label, 0, top), growing=marks)
