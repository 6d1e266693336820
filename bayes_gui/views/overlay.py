"""Every case in one plot, each in a colour of its own."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from bayes_gui.experiment.display import X_RANGES, Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.report.quantities import several_quantities
from bayes_gui.text.language import N_
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import spanning
from bayes_gui.views.marks import Line, Mark, Role, Rule
from bayes_gui.views.view import Controls

_APART = N_("Side by side")
NEEDS = N_("One plot cannot hold different parameters. Show a single parameter.")


def possible(experiment: Experiment) -> bool:
    return not several_quantities(experiment)


def wanted(experiment: Experiment, display: Display) -> bool:
    return display.x_range == "overlay" and experiment.case_count > 1 and possible(experiment)


def race_controls(experiment: Experiment, display: Display) -> Controls:
    """Offered where methods race, and wherever it is in force, so that it can be undone."""
    racing = len(experiment.methods) > 1 and possible(experiment)
    if not (racing or wanted(experiment, display)):
        return {}
    apart = "shared" if display.x_range == "overlay" else display.x_range
    return {"x_range": {apart: _APART, "overlay": X_RANGES["overlay"]}}


def overlaid(charts: Sequence[Chart], named: Role, also: Collection[Role]) -> Chart:
    """The lines of role `named` take their case's title and colour. Of the roles in `also`, what
    all cases share is drawn once as it is, and the rest in each case's colour."""
    # A method that counts steps cannot share an axis of draws, so it shows where it ends.
    x = spanning([chart.x for chart in charts if chart.progress is None] or [charts[0].x])

    def merged(marks_of: Callable[[Chart], Sequence[Mark]]) -> list[Mark]:
        groups = [[_across(chart, mark, x) for mark in marks_of(chart)] for chart in charts]
        marks: list[Mark] = []
        for role in also:
            marks += _shared([[mark for mark in each if mark.role is role] for each in groups])
        return marks + [
            replace(mark, label=chart.title, series=series)
            for series, (chart, group) in enumerate(zip(charts, groups, strict=True))
            for mark in group
            if mark.role is named and isinstance(mark, Line)
        ]

    drawn = [chart for chart in charts if chart.y.names is None] or charts
    return Chart(
        "",
        x,
        spanning([chart.y for chart in drawn]),
        merged(lambda chart: chart.fixed),
        merged(lambda chart: chart.growing),
        note=drawn[0].note if drawn[0].y.names is not None else "",
        caption="",
    )


def _across(chart: Chart, mark: Mark, x: Axis) -> Mark:
    if chart.progress is None or not isinstance(mark, Line):
        return mark
    places = np.geomspace(1, x.high, 200)
    return replace(mark, x=places, y=np.full(len(places), mark.y[-1]))


def _shared(groups: list[list[Mark]]) -> list[Mark]:
    marks = [(i, mark) for i, group in enumerate(groups) for mark in group]
    if all(_alike(mark, marks[0][1]) for _series, mark in marks):
        return [mark for _series, mark in marks[:1]]
    # One that draws nothing gives the legend the kind of line, in no case's colour.
    first = marks[0][1]
    key = Line(first.role, first.label, np.empty(0), np.empty(0), series=-1)
    own = (replace(m, label="", series=i) for i, m in marks if isinstance(m, Line | Rule))
    return [key, *own]


def _alike(one: Mark, other: Mark) -> bool:
    """To the eye."""
    if isinstance(one, Line) and isinstance(other, Line):
        with np.errstate(invalid="ignore"):
            return np.allclose(np.interp(one.x, other.x, other.y), one.y, rtol=0.02, atol=0)
    return isinstance(one, Rule) and isinstance(other, Rule) and one.value == other.value
