"""One plot's marks through a playback, and the parts of it that each frame must paint again."""

from collections.abc import Sequence
from math import inf

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bayes_gui.render.shapes import Canvas, Shape
from bayes_gui.views.chart import Chart, Moment


class PlotFrames:
    """A moving mark that a view gives again, as the same object, is known not to have moved."""

    def __init__(self, chart: Chart, canvas: Canvas) -> None:
        self._chart, self._canvas = chart, canvas
        self._growing = [canvas.shape(mark) for mark in chart.growing]
        self._moving: list[Shape] = []
        self._index: int | None = None  # The checkpoint that those are at.

    def paint_fixed(self, painter: QPainter) -> None:
        for mark in self._chart.fixed:
            self._canvas.shape(mark).paint(painter)

    def paint(self, painter: QPainter, moment: Moment, stale: Sequence[QRectF]) -> None:
        reached = self._chart.reached(moment)
        for shape in self._growing:
            if not stale:
                shape.paint(painter, reached)
            elif parts := stale if len(stale) == 1 else [*filter(shape.bounds.intersects, stale)]:
                strip = min(map(QRectF.left, parts)) - 3, max(map(QRectF.right, parts)) + 3
                shape.paint(painter, reached, strip)
        for shape in self._move_to(moment.index):
            shape.paint(painter)

    def changed(self, before: Moment, after: Moment) -> list[QRectF]:
        area = self._canvas.area
        if self._chart.moving and self._index != before.index:
            return [area]
        moved = {*self._moving} ^ {*self._move_to(after.index)}
        parts = [shape.bounds for shape in moved]
        if self._growing:
            first, last = sorted([self._chart.reached(before), self._chart.reached(after)])
            left = min(shape.start_of_change(first) for shape in self._growing)
            right = min(self._canvas.across(last), area.right())
            if left < inf:
                parts.append(QRectF(left - 2, area.top(), max(right - left + 4, 0), area.height()))
        return [part & area for part in parts]

    def _move_to(self, index: int) -> list[Shape]:
        if self._chart.moving and index != self._index:
            known = {shape.mark: shape for shape in self._moving}
            marks = self._chart.moving(index)
            self._moving = [known.get(mark) or self._canvas.shape(mark) for mark in marks]
            self._index = index
        return self._moving
