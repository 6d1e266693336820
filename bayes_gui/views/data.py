"""The observations under the posterior predictive distribution, and data replicated from it."""

from dataclasses import replace
from functools import cache

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.inference.arrays import Floats
from bayes_gui.models.base.data import STUDY_STREAM, generator
from bayes_gui.models.base.predictive import Replica
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import percent
from bayes_gui.views import timeline
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import scattered, shared_if_comparable
from bayes_gui.views.marks import Band, Dots, Line, Mark, Role, Rule
from bayes_gui.views.view import View

_REPLICATES, _MOST_DOTS = 5, 300
_ROW, _CURVE = 1.0, 4.5  # Heights, of a row of dots and of the density above them.
_LANE = _REPLICATES * _ROW + 1.5 * _ROW + _CURVE + 0.5


def charts(run: Run, display: Display) -> list[Chart]:
    each = [_chart(run, case, display) for case in run.cases]
    axes = shared_if_comparable([chart.x for chart in each])
    return [replace(chart, x=x) for chart, x in zip(each, axes, strict=True)]


def _chart(run: Run, case: Case, display: Display) -> Chart:
    """A lane for each group: the density, then the data, then the newest replicates."""
    replicas, model = case.solution.replicas, case.model
    level, times = percent(case.experiment.level), timeline.logarithmic(run, display)
    fixed: list[Mark] = []
    floors = [_LANE * i for i in range(len(replicas))][::-1]
    for floor, replica in zip(floors, replicas, strict=True):
        base = floor + (_REPLICATES + 1.5) * _ROW
        x, density = _outline(replica)
        heights = base + _CURVE * density / (density.max() or 1)
        low, high = np.add(replica.interval, np.array([-0.5, 0.5]) * replica.predictive.discrete)
        inside = np.clip(x, low, high)
        fixed += [
            Band(
                Role.INTERVAL,
                _("{level} predictive interval").format(level=level),
                inside,
                np.full(len(x), base),
                np.where(inside == x, heights, np.interp(inside, x, heights)),
            ),
            Line(Role.PREDICTIVE, _("Posterior predictive"), x, heights),
            Dots(
                Role.DATA,
                _("Data"),
                *_row(_thinned(replica.observed), base - 0.75 * _ROW, replica),
                size=1.3,
            ),
        ]

    @cache
    def replicate(lane: int, number: int) -> Floats:
        replica, rng = (
            replicas[lane],
            generator(case.experiment.seed, STUDY_STREAM, case.place, lane, number),
        )
        return replica.predictive.replicate(rng, min(len(replica.observed), _MOST_DOTS))

    @cache
    def rows(newest: int) -> list[Mark]:
        return [
            Dots(
                Role.REPLICATE,
                _("Replicated data"),
                *_row(
                    replicate(lane, newest - age), floor + (_REPLICATES - age - 0.5) * _ROW, replica
                ),
            )
            for lane, (floor, replica) in enumerate(zip(floors, replicas, strict=True))
            for age in range(min(newest, _REPLICATES))
        ]

    x_axis = Axis.around(
        model.observed_label, np.concatenate([_outline(r)[0][[0, -1]] for r in replicas]), 0.02
    )
    if model.null is not None and model.on_scale(case.data) is not None:
        fixed.append(Rule(Role.NULL, _("Limit"), model.limit, vertical=True))
    names = [""] * int(_LANE * len(replicas))
    for floor, replica in zip(floors, replicas, strict=True):
        names[round(floor + (_REPLICATES + 0.75) * _ROW)] = replica.name
    y_axis = Axis("", -0.2, _LANE * len(replicas), names=tuple(names) if len(replicas) > 1 else ())
    whole = all(replica.predictive.discrete for replica in replicas)
    return Chart(
        case.title,
        Axis(x_axis.label, x_axis.low, x_axis.high, whole=whole),
        y_axis,
        fixed,
        moving=lambda index: rows(1 + int(times[index] * 3 * _REPLICATES)),
        caption="",
    )


def _outline(replica: Replica) -> tuple[Floats, Floats]:
    """A count's probability is a bar of width 1."""
    if replica.predictive.discrete and np.diff(replica.x).max(initial=1) == 1:
        x = (replica.x[:, None] + [-0.5, 0.5]).ravel()
        return x, replica.density.repeat(2)
    return replica.x, replica.density


def _thinned(values: Floats) -> Floats:
    """Sorted, since their order is not on show. Of many, even quantiles with the extremes."""
    if len(values) <= _MOST_DOTS:
        return np.sort(values)
    return np.quantile(values, np.linspace(0, 1, _MOST_DOTS), method="nearest")


def _row(values: Floats, height: float, replica: Replica) -> tuple[Floats, Floats]:
    sideways = 0.6 * scattered(len(values), 0.755) * replica.predictive.discrete
    return values + sideways, height + 0.6 * _ROW * scattered(len(values), 0.57)


def _applies(experiment: Experiment) -> bool:
    return experiment.problem.has_observations


VIEW = View(
    N_("Data"),
    charts,
    applies=_applies,
    needs=N_("This view needs your own values or counts."),
    of_a_quantity=False,
    heading=lambda run, display: _("The data, and what the model predicts"),
)
