"""The running posterior variance, closing on the exact one."""

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import X_SCALES, Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Integers
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import N_, _
from bayes_gui.views import timeline
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import blank, label_of, work_axis, work_points
from bayes_gui.views.marks import Line, Role, Rule
from bayes_gui.views.view import View, about_sampling


def charts(run: Run, display: Display) -> list[Chart]:
    log = display.x_scale == "log"
    return [_chart(case, trace, *work_axis(run, trace, log)) for case, trace in run.pairs]


def _chart(case: Case, trace: Trace, x: Axis, progress: Integers | None) -> Chart:
    label = label_of(case, _("Posterior variance"), _("Variance of {symbol}"))
    if case.exact.sd is None:
        return blank(case, x, label, _("This posterior's variance is not finite."))
    exact = case.exact.sd**2
    top = max(1.8 * exact, 1.2 * float(np.nan_to_num(trace.variance[-1])))
    marks = (
        Line(Role.ESTIMATE, _("Running variance"), work_points(trace), trace.variance),
        Rule(Role.EXACT, _("Exact posterior variance"), exact),
    )
    return Chart(
        case.title, x, Axis(label, 0, top, limits=(0, np.inf)), growing=marks, progress=progress
    )


VIEW = View(
    N_("Variance"),
    charts,
    prominent=about_sampling,
    controls=lambda experiment, display: {"x_scale": X_SCALES},
    pace=timeline.along_the_axis,
)
