"""Axes and marks that several views share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.settings import Experiment
from bayes_gui.inference.arrays import Floats
from bayes_gui.text.language import _
from bayes_gui.text.numbers import shortest
from bayes_gui.views.chart import Axis, Chart, Handle, Mark, Role, Rule


def draws_axis(draws: int, log: bool) -> Axis:
    return Axis(
        _("Draws"), 1 if log else 0, max(draws, 2), log=log, whole=True, limits=(0, max(draws, 2))
    )


def mean_label(experiment: Experiment) -> str:
    label = _("Mean of {name}").format(name=experiment.name) if experiment.name else _("Mean μ")
    return f"{label} ({experiment.unit})" if experiment.unit else label


def truth(experiment: Experiment, vertical: bool = False) -> list[Rule]:
    """Real data have no true mean."""
    rule = Rule(Role.TRUTH, _("True mean"), experiment.true_mean, vertical)
    return [rule] if experiment.simulated else []


def null(experiment: Experiment, axis: Axis) -> list[Rule]:
    """The limit that real data are held against, if it is in sight."""
    rule = Rule(Role.NULL, f"μ = {shortest(experiment.null)}", experiment.null, vertical=True)
    return [rule] if not experiment.simulated and axis.low < experiment.null < axis.high else []


def handles(marks: Sequence[Mark]) -> list[Handle]:
    """The true value and the null can be dragged wherever their lines are drawn."""
    settings = {Role.TRUTH: "true_mean", Role.NULL: "null"}
    return [
        Handle(settings[mark.role], mark.value, mark.vertical)
        for mark in marks
        if isinstance(mark, Rule) and mark.role in settings
    ]


def share_y(charts: list[Chart]) -> list[Chart]:
    low, high = min(chart.y.low for chart in charts), max(chart.y.high for chart in charts)
    return [replace(chart, y=replace(chart.y, low=low, high=high)) for chart in charts]


def blank(case: Case, x: Axis, y_label: str, note: str) -> Chart:
    """A plot that says why it has nothing to show."""
    return Chart(case.title, x, Axis(y_label, 0, 1, names=()), note=note)


def curve_offsets(case: Case, low: float, high: float) -> Floats:
    """Where to evaluate densities: evenly, and closely around each peak and edge."""
    posterior = case.posterior
    close = np.sinh(np.linspace(-4, 4, 81))
    edges = [
        [edge, np.nextafter(edge, outward)]
        for edge, outward in ((posterior.low, -np.inf), (posterior.high, np.inf))
    ]
    x = np.concatenate(
        [
            np.linspace(low, high, 161),
            *(centre + width * close for centre, width in posterior.modes + posterior.factors),
            *edges,
        ]
    )
    return np.unique(x[(x >= low) & (x <= high)])


def span(case: Case, label: str, low: float, high: float) -> Axis:
    """An axis of μ between two offsets from the posterior's origin."""
    return Axis.around(label, case.posterior.origin + np.array([low, high]), margin=0.03)


def offsets(case: Case, axis: Axis) -> tuple[float, float]:
    return axis.low - case.posterior.origin, axis.high - case.posterior.origin
