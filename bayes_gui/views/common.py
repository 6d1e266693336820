"""Axes and marks that several views share."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats, Integers
from bayes_gui.inference.exact.marginal import Marginal
from bayes_gui.inference.trace import Trace
from bayes_gui.models.base.model import Model
from bayes_gui.report.quantities import several_quantities, symbols_of
from bayes_gui.text.language import _
from bayes_gui.text.numbers import brief
from bayes_gui.views.chart import Axis, Chart, Handle
from bayes_gui.views.marks import Role, Rule

_HANDLES = {Role.TRUTH: "true_mean", Role.NULL: "null"}
_SLIVER = 40


def counting_axis(label: str, last: int, log: bool = False) -> Axis:
    return Axis(label, 1 if log else 0, max(last, 2), log=log, whole=True, limits=(0, max(last, 2)))


def work_axis(run: Run, trace: Trace, log: bool) -> tuple[Axis, Integers | None]:
    """Draws, or the steps of a method that makes none; and then the chart's `progress`."""
    steps = trace.details.steps
    if steps is None:
        return counting_axis(_("Draws"), run.length, log), None
    if steps[-1] == 1:
        return Axis(_(trace.details.unit), 0, 1, whole=True, limits=(0, 1)), steps
    return counting_axis(_(trace.details.unit), int(steps[-1]), log), steps


def work_points(trace: Trace) -> Floats:
    """The x of each checkpoint. An answer that takes one step is drawn across its axis."""
    one_step = trace.details.steps is not None and trace.work[-1] == 1
    return np.linspace(0, 1, len(trace.work)) if one_step else trace.work.astype(float)


def quantity_axis(model: Model, values: Sequence[float] | Floats, margin: float = 0.06) -> Axis:
    """Around some values, and never outside the quantity's range."""
    quantity = model.quantity
    return within_range(Axis.around(quantity.label, values, margin), quantity.low, quantity.high)


def within_range(axis: Axis, low: float, high: float) -> Axis:
    first, last = max(axis.low, low), min(axis.high, high)
    return replace(axis, low=first, high=last, limits=(low, high)) if first < last else axis


def bulk(case: Case) -> Floats:
    """The stretch of the quantity that is worth plotting."""
    return np.add(case.target.centre, case.solution.bins[:2])


def truth(model: Model, vertical: bool = False) -> list[Rule]:
    """Real data have no true value."""
    value = model.truth
    return [] if value is None else [Rule(Role.TRUTH, model.quantity.truth, value, vertical)]


def null(model: Model, axis: Axis) -> list[Rule]:
    """The limit that real data are held against, if someone asked and it is in sight."""
    value = model.tested
    if value is None or not (model.minds_the_null and axis.low < value < axis.high):
        return []
    return [Rule(Role.NULL, f"{model.quantity.symbol} = {brief(value)}", value, vertical=True)]


def subject(run: Run) -> str:
    """What a heading calls all that is followed."""
    several = several_quantities(run.experiment)
    return symbols_of(run.cases) if several else run.cases[0].model.quantity.noun


def label_of(case: Case, alone: str, among_others: str) -> str:
    """For an axis in the quantity's units. `among_others` has a place for its symbol."""
    label = among_others if several_quantities(case.experiment) else alone
    return label.format(symbol=case.model.quantity.symbol)


def no_factor(case: Case, otherwise: str) -> str:
    """Why a plot has no Bayes factor. No prior would give one to any but the main quantity."""
    note = _("There is no Bayes factor for {symbol}.").format(symbol=case.model.quantity.symbol)
    return note if case.model.follow else otherwise


def with_handles(chart: Chart, case: Case) -> Chart:
    """The true value and the null can be dragged wherever their lines are drawn, except that
    the setting `null` is only that of the quantity that the experiment follows."""
    draggable = set(case.model.draggable)
    if case.model.follow != case.experiment.problem.follow:
        draggable.discard("null")
    lines = [
        Handle(_HANDLES[mark.role], mark.value, mark.vertical)
        for mark in (*chart.fixed, *chart.growing)
        if isinstance(mark, Rule) and mark.role in _HANDLES
    ]
    return replace(chart, handles=[h for h in (*chart.handles, *lines) if h.setting in draggable])


def spanning(axes: Sequence[Axis]) -> Axis:
    return replace(axes[0], low=min(a.low for a in axes), high=max(a.high for a in axes))


def by_quantity(
    run: Run, axes: Sequence[Axis], share: Callable[[Sequence[Axis]], Sequence[Axis]]
) -> list[Axis]:
    """An axis for each case, shared only with the cases that follow the same quantity."""
    alike: dict[str, list[Axis]] = {}
    for case, axis in zip(run.cases, axes, strict=True):
        alike.setdefault(case.model.follow, []).append(axis)
    shared = {key: iter(share(group)) for key, group in alike.items()}
    return [next(shared[case.model.follow]) for case in run.cases]


def share_y(run: Run, charts: list[Chart]) -> list[Chart]:
    """A quantity that has a blank plot keeps its ranges apart."""

    def share(axes: Sequence[Axis]) -> Sequence[Axis]:
        if any(axis.names is not None for axis in axes):
            return axes
        whole = spanning(axes)
        return [replace(axis, low=whole.low, high=whole.high) for axis in axes]

    axes = by_quantity(run, [chart.y for chart in charts], share)
    return [replace(chart, y=y) for chart, y in zip(charts, axes, strict=True)]


def shared_if_comparable(axes: Sequence[Axis]) -> Sequence[Axis]:
    """One axis for all, unless that would leave some plot a sliver."""
    whole, narrowest = spanning(axes), min(axis.high - axis.low for axis in axes)
    return [whole] * len(axes) if whole.high - whole.low < _SLIVER * narrowest else axes


def misses(intervals: Floats, truths: Floats | float) -> NDArray[np.bool_]:
    """For intervals with a row each. One that does not exist is no miss."""
    return np.asarray((truths < intervals[:, 0]) | (truths > intervals[:, 1]))


def blank(case: Case, x: Axis, y_label: str, note: str, caption: str | None = None) -> Chart:
    """A plot that says why it has nothing to show."""
    return Chart(case.title, x, Axis(y_label, 0, 1, names=()), note=note, caption=caption)


def curve_points(axis: Axis, *marginals: Marginal | None) -> Floats:
    """Where to evaluate densities: evenly, and closely around each one's peaks and edges."""
    landmarks = [marginal.landmarks for marginal in marginals if marginal]
    x = np.concatenate([np.linspace(axis.low, axis.high, 161), *landmarks])
    low, high = max(axis.low, axis.limits[0]), min(axis.high, axis.limits[1])
    return np.unique(x[(x >= low) & (x <= high)])


def ceiling(marginal: Marginal, axis: Axis) -> float:
    """The highest density worth showing. A spike, or an infinite edge, runs off the top."""
    peaks = [peak.density for peak in marginal.peaks] or [1 / (axis.high - axis.low)]
    edges = marginal.link.offset(np.linspace(axis.low, axis.high, 33))
    steady = -np.diff(marginal.above_offsets(edges)).min() * 32 / (axis.high - axis.low)
    if len(peaks) > 1:
        return min(max(peaks), max(4 * min(peaks), 3 / (axis.high - axis.low)))
    at_an_edge = marginal.mode in marginal.support
    return min(peaks[0], 1.5 * float(steady) or np.inf) if at_an_edge else peaks[0]


def joined(paths: Sequence[Floats]) -> Floats:
    """Arrays of shape (points, 2) as the x and y of one `Path`, with the pen lifted between."""
    lift = np.full((1, 2), np.nan)
    return np.concatenate([lift, *(part for path in paths for part in (path, lift))]).T


def scattered(count: int, stride: float = 0.618) -> Floats:
    """Even offsets within ±½, the first of them 0, that keep tied dots from hiding one another."""
    return np.asarray((np.arange(count) * stride + 0.5) % 1 - 0.5)
