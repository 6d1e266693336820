"""What a figure shows, as plain data."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from math import inf, log10

import numpy as np

from bayes_gui.inference.arrays import Floats, Integers
from bayes_gui.text.numbers import significant, to_precision
from bayes_gui.views.marks import Bars, Dots, Line, Mark, Path, Rule, Text


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    """Ticks only at whole numbers."""
    names: tuple[str, ...] | None = None
    """Labels for positions 0, 1, …, in place of numbers."""
    limits: tuple[float, float] = (-inf, inf)
    """How far zooming out and panning may go, as from 0 for a density."""
    ticked: tuple[float, float] = (-inf, inf)
    """The stretch that has ticks, where the rest holds an inset."""
    second_lane: float = 0.0
    """If not 0, that stretch comes again this far below, with the same ticks."""

    @classmethod
    def around(cls, label: str, values: Sequence[float] | Floats, margin: float = 0.06) -> "Axis":
        finite = np.asarray(values)[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
        pad = max(margin * (high - low), 16 * float(np.spacing(max(-low, high))), 1e-200)
        return cls(label, low - pad, high + pad)

    def fraction(self, values: Floats) -> Floats:
        """Where values lie, from 0 at `low` to 1 at `high`."""
        if self.log:
            decades = np.log10(np.maximum(values, 1e-300))
            return (decades - log10(self.low)) / log10(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def value(self, fraction: float) -> float:
        if self.log:
            return float(self.low * (self.high / self.low) ** fraction)
        return self.low + fraction * (self.high - self.low)

    def zoomed(self, start: float, end: float) -> "Axis":
        low, high = self.value(start), self.value(end)
        resolved = high - low > 8 * np.spacing(max(-low, high))
        return replace(self, low=low, high=high) if resolved and (start, end) != (0, 1) else self


@dataclass(frozen=True)
class Handle:
    """Where a setting can be dragged: along a line right across the plot."""

    setting: str
    """`true_mean`, `null`, or `prior` for the peak of this plot's prior."""
    value: float
    vertical: bool


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    fixed: Sequence[Mark] = ()
    """Drawn first, and the same at every moment."""
    growing: Sequence[Mark] = ()
    """Over an axis of draws, and drawn up to the playhead."""
    moving: Callable[[int], Sequence[Mark]] | None = None
    """The marks at a checkpoint, for those that change in any other way. One that is given
    again, as the same object, is not painted again."""
    note: str = ""
    """Said in the middle of the plot."""
    caption: str | None = None
    """Said under the title; by default, the case's method and verdict."""
    place: int = 0
    handles: Sequence[Handle] = ()
    redraw: Callable[[Axis], Sequence[Mark]] | None = None
    """The fixed marks for another stretch of x, so that zooming shows more of a curve."""
    takes_clicks: bool = False
    """Whether a click in the plot starts its chains there."""
    progress: Integers | None = None
    """The x that the growing marks have reached at each checkpoint, if that is not the draws."""

    def reached(self, moment: "Moment") -> int:
        if self.progress is None:
            return moment.draws
        return int(self.progress[min(moment.index, len(self.progress) - 1)])

    def without(self, layers: Collection[str]) -> "Chart":
        def kept(marks: Sequence[Mark]) -> list[Mark]:
            return [mark for mark in marks if mark.role.layer not in layers]

        moving, redraw = self.moving, self.redraw
        return replace(
            self,
            fixed=kept(self.fixed),
            growing=kept(self.growing),
            moving=moving and (lambda index: kept(moving(index))),
            redraw=redraw and (lambda x: kept(redraw(x))),
        )

    def marks(self, index: int) -> list[Mark]:
        return [*self.fixed, *self.growing, *(self.moving(index) if self.moving else ())]

    def readout(self, x: float, moment: "Moment") -> list[tuple[str, str]]:
        """The name and value of everything drawn at `x`."""
        if self.growing:
            x = min(max(round(x), 1), self.reached(moment))

        def show(value: float, axis: Axis) -> str:
            if axis.log and not axis.whole:
                return significant(value)
            return to_precision(value, 10 if axis.whole else (axis.high - axis.low) / 1000)

        rows = {self.x.label: show(x, self.x)}
        for mark in self.marks(moment.index):
            if isinstance(mark, Rule):
                rows[mark.label] = show(mark.value, self.x if mark.vertical else self.y)
            elif self.y.names or isinstance(mark, Bars | Dots | Path | Text) or not len(mark.x):
                continue
            elif mark.x[0] <= x <= mark.x[-1] and not self.y.second_lane:
                ends = [mark.y] if isinstance(mark, Line) else [mark.low, mark.high]
                values = (float(np.interp(x, mark.x, end)) for end in ends)
                rows[mark.label] = " … ".join(show(value, self.y) for value in values)
        return [(label, value) for label, value in rows.items() if label]


Zoom = tuple[tuple[float, float], tuple[float, float]]
"""The part of each axis that is in sight, as fractions of it."""


@dataclass(frozen=True, eq=False)
class Figure:
    heading: str
    charts: tuple[Chart, ...]
    columns: int | None = None
    """Set when rows and columns mean something."""
    hidden: tuple[Mark, ...] = ()
    """Legend entries of layers that are left out. The screen shows them faded, to be clicked."""

    def legend(self) -> list[Mark]:
        marks = [mark for chart in self.charts for mark in chart.marks(0)]
        return [*{mark.label: mark for mark in marks if mark.label}.values(), *self.hidden]

    def without(self, layers: Collection[str]) -> "Figure":
        if not layers:
            return self
        hidden = tuple(mark for mark in self.legend() if mark.role.layer in layers)
        return replace(self, charts=tuple(c.without(layers) for c in self.charts), hidden=hidden)

    def only(self, places: Sequence[int]) -> "Figure":
        """Just the charts at these places, unless there are none such."""
        charts = tuple(chart for chart in self.charts if chart.place in places)
        return (
            replace(self, charts=charts, columns=None)
            if 0 < len(charts) < len(self.charts)
            else self
        )

    def zoomed(self, zooms: dict[int, Zoom]) -> "Figure":
        charts = list(self.charts)
        for i, chart in enumerate(charts):
            if zoom := zooms.get(chart.place):
                x, y = chart.x.zoomed(*zoom[0]), chart.y.zoomed(*zoom[1])
                fixed = chart.redraw(x) if chart.redraw else chart.fixed
                charts[i] = replace(chart, x=x, y=y, fixed=fixed)
        return replace(self, charts=tuple(charts))


@dataclass(frozen=True)
class Caption:
    names: tuple[str, ...]
    """Of the method: the longest that fits is used."""
    verdict: str
    tone: str
    aside: str = ""
    """Said after the verdict, if there is room."""


@dataclass(frozen=True)
class Moment:
    """Where the playhead is, and what is said there."""

    index: int
    draws: int
    captions: tuple[Caption, ...]
    counter: str = ""
    widest_counter: str = ""
