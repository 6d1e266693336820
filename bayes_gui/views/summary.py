"""Every case in one plot: its credible interval beside the classical confidence interval."""

import numpy as np

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import percent, significant
from bayes_gui.views.chart import Axis, Chart, Dots, Line, Mark, Role
from bayes_gui.views.common import null, quantity_axis, truth
from bayes_gui.views.view import View

_ABOVE = 0.13  # The credible interval sits this far above its row, and the classical one below.


def charts(run: Run, display: Display) -> list[Chart]:
    experiment, cases, results = run.experiment, run.cases, run.results()
    rows = np.arange(len(cases), dtype=float)[::-1]
    credible = np.array([case.exact.interval for case in cases])
    confidence = np.array([(case.solution.classical or (0, (np.nan, np.nan)))[1] for case in cases])
    model = cases[0].model
    rules = truth(model, vertical=True)
    values = [*credible.flat, *confidence.flat, *(rule.value for rule in rules)]
    values += [result.estimate.mean for result in results if result.estimate.mean is not None]
    x = quantity_axis(model, values)

    fixed: list[Mark] = [*rules, *null(model, x)]
    for role, label, intervals, shift in (
        (Role.CREDIBLE, _("{level} credible interval"), credible, _ABOVE),
        (Role.CONFIDENCE, _("{level} confidence interval"), confidence, -_ABOVE),
    ):
        fixed += [
            Line(role, label.format(level=percent(experiment.level)), ends, np.full(2, row + shift))
            for row, ends in zip(rows, intervals, strict=True)
            if np.isfinite(ends).all()
        ]
    has_mean = np.array([case.exact.mean is not None for case in cases])
    centres = [case.exact.median if case.exact.mean is None else case.exact.mean for case in cases]
    label = _("Exact mean") if has_mean.all() else _("Mean, or median if there is none")
    fixed.append(Dots(Role.POINT, label, np.array(centres), rows + _ABOVE))
    failed = np.array([result.verdict.tone == "alarm" for result in results])
    kinds = (
        (Role.TRIAL, _("Estimate"), has_mean & ~failed),
        (Role.FAILED_TRIAL, _("Estimate that did not converge"), failed),
    )

    def at(index: int) -> list[Mark]:
        means = np.array([trace.mean[index] for trace in run.traces])
        return [
            Dots(role, label, means[which], rows[which] + _ABOVE)
            for role, label, which in kinds
            if which.any()
        ]

    y = Axis("", -0.6, len(cases) - 0.4, names=tuple(case.title for case in reversed(cases)))
    caption = (
        "" if model.truth is None else _misses(model.truth, experiment.level, credible, confidence)
    )
    return [Chart("", x, y, fixed, moving=at, caption=caption)]


def _misses(true: float, level: float, credible: Floats, confidence: Floats) -> str:
    counts = [
        sum(true < low or true > high for low, high in intervals)
        for intervals in (credible, confidence)
    ]
    expected = significant(len(credible) * (1 - level), 2)
    return _("Misses: {0} credible, {1} confidence; expect {2}").format(*counts, expected)


VIEW = View(
    N_("Summary"), charts, one_plot=True, quiet_layers=(Role.TRIAL.layer,), gives_the_answer=True
)
