"""Every case in one plot: its credible interval beside the classical confidence interval."""

import numpy as np

from bayes_gui.charts.chart import Axis, Chart, Dots, Line, Mark, Role, Rule
from bayes_gui.charts.common import mean_label, truth
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.stream import Run
from bayes_gui.text.language import _
from bayes_gui.text.numbers import percent, significant


def charts(run: Run, display: Display) -> list[Chart]:
    experiment, cases = run.experiment, run.cases
    rows = np.arange(len(cases), dtype=float)[::-1]
    level = percent(experiment.level)
    credible = np.array([case.exact.interval for case in cases])
    confidence = np.array([case.confidence_interval for case in cases])
    rules = truth(experiment, vertical=True)
    x = Axis.around(
        mean_label(experiment), [*credible.flat, *confidence.flat, *(r.value for r in rules)]
    )
    if not experiment.simulated and x.low < experiment.null < x.high:
        rules = [Rule(Role.GUIDE, _("Null value"), experiment.null, vertical=True)]
    fixed: list[Mark] = [*rules]
    for role, label, intervals, shift in (
        (Role.CREDIBLE, _("{level} credible interval"), credible, 0.13),
        (Role.CONFIDENCE, _("{level} confidence interval"), confidence, -0.13),
    ):
        fixed += [
            Line(role, label.format(level=level), ends, np.full(2, row + shift))
            for row, ends in zip(rows, intervals, strict=True)
        ]
    has_mean = np.array([case.exact.mean is not None for case in cases])
    medians = np.array([case.exact.median for case in cases])

    def at(index: int) -> list[Mark]:
        means = np.array([trace.mean[index] for trace in run.traces])
        label = _("Estimated mean") if has_mean.all() else _("Mean, or median if there is none")
        return [Dots(Role.POINT, label, np.where(has_mean, means, medians), rows + 0.13)]

    caption = ""
    if experiment.simulated:
        misses = [
            int(((ends[:, 0] > experiment.true_mean) | (ends[:, 1] < experiment.true_mean)).sum())
            for ends in (credible, confidence)
        ]
        caption = _("Misses: {0} credible, {1} confidence; expect {2}").format(
            *misses, significant(len(cases) * (1 - experiment.level), 2)
        )
    y = Axis("", -0.6, len(cases) - 0.4, names=tuple(case.label for case in reversed(cases)))
    return [Chart("", x, y, fixed, moving=at, caption=caption)]
