"""A run as a figure. A new view is a file here, a line below and a name in `display.VIEWS`."""

from dataclasses import replace

import numpy as np

from bayes_gui.experiment.cases import natural_columns
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.methods import METHODS
from bayes_gui.inference.trace import checkpoints
from bayes_gui.text.language import _
from bayes_gui.views import convergence, error, posterior, summary, variance, weights
from bayes_gui.views.chart import Caption, Figure, Moment
from bayes_gui.views.common import handles

_VIEWS = {
    "convergence": convergence.charts,
    "variance": variance.charts,
    "error": error.charts,
    "posterior": posterior.charts,
    "weights": weights.charts,
    "summary": summary.charts,
}


def figure(run: Run, display: Display) -> Figure:
    charts = _VIEWS[display.view](run, display)
    return Figure(
        _heading(run),
        tuple(
            replace(
                chart,
                place=place,
                handles=[*chart.handles, *handles([*chart.fixed, *chart.growing])],
            )
            for place, chart in enumerate(charts)
        ),
        natural_columns(run.experiment) if len(charts) > 1 else None,
    )


def _heading(run: Run) -> str:
    if not run.experiment.simulated:
        return _("Posterior of the mean (n = {n:,})").format(n=max(run.experiment.case_sizes))
    draws = run.length
    if draws == 1:
        return _("Monte Carlo Mean Simulation (1 sample)")
    shown = f"{draws:,}" if draws >= 10_000 else draws
    return _("Monte Carlo Mean Simulation ({draws} samples)").format(draws=shown)


def moment(run: Run, index: int, counter: bool = False) -> Moment:
    named_in_title = len(run.experiment.methods) > 1
    captions = tuple(
        Caption(
            ""
            if named_in_title and result.case.asked_method == result.method
            else _(METHODS[result.method].label),
            result.verdict.headline,
            result.verdict.tone,
        )
        for result in run.results(index)
    )
    draws = int(run.draws[index])
    total = run.length
    counters = (count(draws, total), count(total, total)) if counter else ()
    return Moment(index, draws, captions, *counters)


def count(draws: int, total: int) -> str:
    return _("Draw {draws:,} of {total:,}").format(draws=draws, total=total)


def timing(run: Run, display: Display) -> Floats:
    """The pace of this run, which ends early if it was stopped."""
    times = pace(run.experiment.draws, display)
    return np.asarray(times[: run.last + 1] / times[run.last]) if run.final else times


def pace(draws: int, display: Display) -> Floats:
    """When each checkpoint is shown, from 0 to 1: slowly enough at first to see single draws."""
    reached = checkpoints(draws)
    if draws == 1:
        return np.ones(1)
    logarithmic = np.log(reached) / np.log(draws)

    if display.view in ("convergence", "variance") and display.x_scale == "linear":
        return np.asarray(0.15 * logarithmic + 0.85 * ((reached - 1) / (draws - 1)) ** 0.45)
    return np.asarray(logarithmic**1.4)
