"""One subplot: a pyqtgraph `PlotItem` in the data's coordinates, holding our own fast item."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from bayes_gui.render import zoom
from bayes_gui.render.binding import pg
from bayes_gui.render.theme import LIGHT, Theme
from bayes_gui.views.chart import Axis, Chart, Handle, Zoom

_GRIP = 6  # Pixels: how near a handle the mouse must be, and the size of its marker.
_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
_NO_CONTENTS = QGraphicsItem.GraphicsItemFlag.ItemHasNoContents


class _Painted(QGraphicsRectItem):
    """Painted by a function, in the scene's pixels. Its bounds cost no call into Python."""

    def __init__(self, paint: Callable[[QPainter], None], parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self._paint = paint
        self.setPen(Qt.PenStyle.NoPen)

    def paint(self, painter: QPainter, *_options: Any, **_named: Any) -> None:
        self._paint(painter)


class _Drag(NamedTuple):
    handle: Handle
    offset: float
    """From the mouse to the handle when it was grabbed, so that it does not jump."""


class _Mouse(pg.ViewBox):
    """pyqtgraph's zoom and pan, except on a handle, which is dragged."""

    grabbed = Signal()
    dragged = Signal(str, float)
    dropped = Signal()
    clicked = Signal(float, float)
    menu_wanted = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.chart: Chart | None = None
        self.theme: Theme = LIGHT
        self.drag: _Drag | None = None
        self.hovered: Handle | None = None
        self._grips = _Painted(self._paint_grips, self)
        self._grips.hide()

    def hoverEvent(self, event: Any) -> None:
        if self.drag or not (event.isExit() or event.acceptable):
            return
        self._grips.setRect(self.rect())
        self._grips.setVisible(not event.isExit() and bool(self.chart and self.chart.handles))
        self._hover(None if event.isExit() else self._handle_at(event.pos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        start = event.buttonDownPos()
        if event.isStart() and event.button() == _LEFT and (handle := self._handle_at(start)):
            offset = self._fraction_of(handle) - self._fraction_at(start, handle.vertical)
            self.drag = _Drag(handle, offset)
            self._hover(handle)
            self.grabbed.emit()
        if self.drag is None:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        handle, offset = self.drag
        fraction = self._fraction_at(event.pos(), handle.vertical) + offset
        value = zoom.round_value(self._axis(handle.vertical), fraction)
        self._hover(Handle(handle.setting, value, handle.vertical))
        self.dragged.emit(handle.setting, value)
        if event.isFinish():
            self.let_go()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == _RIGHT:
            event.accept()
            self.menu_wanted.emit(event.screenPos().toPoint())
        elif event.button() == _LEFT and self.chart and self.chart.takes_clicks:
            event.accept()
            across, up = (self._fraction_at(event.pos(), each) for each in (True, False))
            self.clicked.emit(self.chart.x.value(across), self.chart.y.value(up))

    def let_go(self) -> None:
        if self.drag:
            self.drag = None
            self._hover(None)
            self.dropped.emit()

    def _hover(self, handle: Handle | None) -> None:
        if handle == self.hovered:
            return
        self.hovered = handle
        self._grips.update()
        if handle is None:
            self.unsetCursor()
        else:
            shapes = Qt.CursorShape
            self.setCursor(shapes.SizeHorCursor if handle.vertical else shapes.SizeVerCursor)

    def _axis(self, vertical: bool) -> Axis:
        """The axis that a vertical or a level line moves along."""
        assert self.chart is not None
        return self.chart.x if vertical else self.chart.y

    def _fraction_at(self, position: QPointF, vertical: bool) -> float:
        return float(position.x() / self.width() if vertical else 1 - position.y() / self.height())

    def _fraction_of(self, handle: Handle) -> float:
        return float(self._axis(handle.vertical).fraction(np.array(handle.value)))

    def _in_sight(self) -> list[Handle]:
        handles = self.chart.handles if self.chart else ()
        return [handle for handle in handles if 0 <= self._fraction_of(handle) <= 1]

    def _handle_at(self, position: QPointF) -> Handle | None:
        def distance(handle: Handle) -> float:
            apart = self._fraction_of(handle) - self._fraction_at(position, handle.vertical)
            return float(abs(apart) * (self.width() if handle.vertical else self.height()))

        near = [handle for handle in self._in_sight() if distance(handle) <= _GRIP]
        return min(near, key=distance, default=None)

    def _line(self, handle: Handle) -> QLineF:
        fraction, width, height = self._fraction_of(handle), self.width(), self.height()
        if handle.vertical:
            return QLineF(fraction * width, 0, fraction * width, height)
        return QLineF(width, (1 - fraction) * height, 0, (1 - fraction) * height)

    def _paint_grips(self, painter: QPainter) -> None:
        """Under the mouse, a plot shows what can be dragged: the prior's peak has no line."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colour = QColor(self.theme.blue)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for handle in [self.hovered] if self.drag and self.hovered else self._in_sight():
            painter.drawEllipse(self._line(handle).p1(), _GRIP, _GRIP)
        if self.hovered:
            colour.setAlphaF(0.4)
            painter.setPen(QPen(colour, _GRIP))
            painter.drawLine(self._line(self.hovered))


class Plot(pg.PlotItem):
    """Stock items can be added to it. Its axes are hidden, since the backdrop has ours.

    Our marks are placed from the chart's own axes, not through the view's matrix, which would
    blur them at a mean of 1e9.
    """

    zoomed = Signal(object)

    def __init__(self, paint_marks: Callable[[QPainter], None]) -> None:
        self.mouse = _Mouse()
        super().__init__(viewBox=self.mouse, enableMenu=False)
        self.hideAxis("left")
        self.hideAxis("bottom")
        self.hideButtons()
        self.layout.setContentsMargins(0, 0, 0, 0)
        for empty in (self, self.vb, self.vb.childGroup, self.vb.background, self.vb.borderRect):
            empty.setFlag(_NO_CONTENTS)  # Each would cost a call in every frame.
        self.marks = _Painted(paint_marks, self)
        self.marks.setZValue(self.vb.zValue() - 1)
        self._whole: Chart | None = None
        self.vb.sigRangeChanged.connect(self._take_range)

    def show_chart(self, whole: Chart, shown: Chart, area: QRectF, theme: Theme) -> None:
        """`shown` is `whole` as it is zoomed."""
        self._whole = None  # The range that is set here is no news.
        self.mouse.chart, self.mouse.theme = shown, theme
        self.setGeometry(area)
        self.layout.activate()
        self.marks.setRect(area)
        self.marks.setPos(-area.topLeft())
        self.setLogMode(shown.x.log, shown.y.log)
        (left, right), (bottom, top) = (
            zoom.coordinates(axis, zoom.reach(axis)) for axis in (whole.x, whole.y)
        )
        self.vb.setLimits(xMin=left, xMax=right, yMin=bottom, yMax=top)
        self.vb.setRange(xRange=zoom.coordinates(shown.x), yRange=zoom.coordinates(shown.y))
        self.vb.updateMatrix()
        self._whole = whole

    def _take_range(self) -> None:
        if whole := self._whole:
            across, up = self.vb.viewRange()
            wanted: Zoom = zoom.span_of(whole.x, *across), zoom.span_of(whole.y, *up)
            self.zoomed.emit(wanted)
