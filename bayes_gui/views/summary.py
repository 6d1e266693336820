"""Every case in one plot: its credible interval beside the classical confidence interval."""

import numpy as np

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import percent
from bayes_gui.views import overlay
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import joined, misses, null, quantity_axis, truth
from bayes_gui.views.marks import Dots, Line, Mark, Path, Role
from bayes_gui.views.view import View

_ABOVE = 0.13  # The credible interval sits this far above its row, and the classical one below.


def charts(run: Run, display: Display) -> list[Chart]:
    experiment, cases, results = run.experiment, run.cases, run.results()
    rows = np.arange(len(cases), dtype=float)[::-1]
    credible = np.array([case.exact.interval for case in cases])
    classical = [case.solution.classical for case in cases]
    confidence = np.array([each.interval if each else (np.nan, np.nan) for each in classical])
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
        label = label.format(level=percent(experiment.level))
        for row, ends in zip(rows, intervals, strict=True):
            if np.isfinite(ends).all():
                fixed.append(Line(role, label, ends, np.full(2, row + shift)))
        if model.truth is not None:
            missed = misses(intervals, model.truth)
            # Over the interval, and as thick as it is.
            size = 1.0 if role is Role.CREDIBLE else 0.45
            paths = [
                np.column_stack([ends, [row + shift] * 2])
                for row, ends in zip(rows[missed], intervals[missed], strict=True)
            ]
            if paths:
                fixed.append(Path(Role.MISS, _("Misses the truth"), *joined(paths), size=size))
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
    caption = "" if model.truth is None else _count_misses(model.truth, credible, confidence)
    return [Chart("", x, y, fixed, moving=at, caption=caption)]


def _count_misses(true: float, credible: Floats, confidence: Floats) -> str:
    """With no number to expect: at a fixed truth, a credible interval promises none."""
    counts = [misses(intervals, true).sum() for intervals in (credible, confidence)]
    if np.isnan(confidence).all():
        return _("Misses: {0} of {1}").format(counts[0], len(credible))
    return _("Misses: {0} credible, {1} confidence, of {2} each").format(*counts, len(credible))


VIEW = View(
    N_("Summary"),
    charts,
    applies=overlay.possible,
    needs=overlay.NEEDS,
    one_plot=lambda experiment, display: True,
    quiet_layers=(Role.TRIAL.layer,),
    gives_the_answer=True,
)
