"""The figure on the screen: pyqtgraph plots to zoom, pan, drag in, hover over and enlarge."""

import html
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QRegion,
    QTransform,
)
from PySide6.QtWidgets import QApplication, QToolTip

from bayes_gui.experiment.settings import MOST_CASES
from bayes_gui.render import zoom
from bayes_gui.render.binding import pg
from bayes_gui.render.delay import Delay
from bayes_gui.render.layout import Layout, hall_size
from bayes_gui.render.painter import FigurePainter
from bayes_gui.render.plot import Plot
from bayes_gui.render.theme import EM, LIGHT, Theme
from bayes_gui.views.chart import Figure, Moment, Zoom

_WHOLE: Zoom = zoom.WHOLE, zoom.WHOLE
_DRAG_MS = 30  # At most one run in this time, however fast the mouse reports.


class _Cell(NamedTuple):
    """Where a plot is on the sheet, and in pixels: worked out once, since every frame asks."""

    number: int
    area: QRect
    caption: QRect


class Grid(pg.GraphicsView):
    """Repaints only what the playhead has changed: usually a thin strip of each plot."""

    zoomed = Signal(bool)
    grabbed = Signal()
    dragged = Signal(int, str, float)
    """A plot's place, and the setting and new value of one of its handles."""
    dropped = Signal()
    clicked = Signal(int, float, float)
    """The place of a chart that takes clicks, and x and y in its units."""
    menu_wanted = Signal(int, QPoint)
    layer_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(420, 260)
        self.zooms: dict[int, Zoom] = {}
        self.enlarged: int | None = None
        self.sheet: FigurePainter | None = None
        self.moment = Moment(0, 0, ())
        self._figure: Figure | None = None
        self._unheld: Figure | None = None  # The same, on its own axes.
        self._held: Figure | None = None  # Whose axes stay still during a drag.
        self._theme, self._presenting, self._on_legend = LIGHT, False, False
        self._scale, self._backdrop, self._stale = 1.0, QPixmap(), QRegion()
        self._to_pixels = self._to_sheet = QTransform()
        self._cells: dict[int, _Cell] = {}  # By place.
        self._drag = Delay(self, _DRAG_MS, self.dragged.emit)
        # A click is plain only once it is too late for it to be half of a double one.
        self._click = Delay(self, QApplication.doubleClickInterval(), self.clicked.emit)
        self.plots = [self._add_plot(place) for place in range(MOST_CASES)]

    def sizeHint(self) -> QSize:
        return QSize(1000, 560)

    def set_look(self, theme: Theme, presenting: bool) -> None:
        self._theme, self._presenting = theme, presenting
        self._lay_out()

    def show_figure(self, figure: Figure, moment: Moment, continues: bool = False) -> None:
        """`continues` says that this is the last figure again, with more draws computed."""
        if self._held and len(self._held.charts) == len(figure.charts):
            charts = tuple(map(zoom.on_axes_of, figure.charts, self._held.charts))
            self._figure, self._unheld = replace(figure, charts=charts), figure
        else:
            self._figure = self._unheld = figure
        old = self.sheet
        if self.enlarged not in [chart.place for chart in figure.charts]:
            self.enlarged = None
        if continues and old and _frame(old.figure) == _frame(shown := self._shown(self._figure)):
            self.sheet = FigurePainter(shown, old.layout, self._theme, self._grain())
            self.show_moment(moment)
        else:
            self.moment = moment
            self._lay_out()

    def show_moment(self, moment: Moment) -> None:
        before, self.moment = self.moment, moment
        if self.sheet is None:
            return
        layout = self.sheet.layout
        stale = [layout.counter] if before.counter != moment.counter else []
        for i, chart in enumerate(self.sheet.figure.charts):
            stale += self.sheet.changed(i, before, moment)
            if before.captions[chart.place] != moment.captions[chart.place]:
                stale.append(layout.cells[i].caption)
        viewport = self.viewport()
        for rect in stale:
            viewport.update(self._pixels(rect))

    def zoom(self, factor: float) -> None:
        for chart in self._figure.charts if self._figure else ():
            self.zooms[chart.place] = zoom.scaled(
                chart, self.zooms.get(chart.place, _WHOLE), factor
            )
        self._lay_out()

    def reset_zoom(self, keep_enlarged: bool = False) -> None:
        self._drag.cancel()
        for plot in self.plots:
            plot.mouse.let_go()
        if self.zooms or self.enlarged is not None:
            self.zooms, self.enlarged = {}, self.enlarged if keep_enlarged else None
            self._lay_out()

    def reset_plot(self, place: int) -> None:
        self._zoom_plot(place, _WHOLE)

    def enlarge_next(self) -> None:
        places = [chart.place for chart in self._figure.charts] if self._figure else []
        now = -1 if self.enlarged is None else self.enlarged
        self.enlarged = next((place for place in places if place > now), None)
        self._lay_out()

    def enlarge(self, place: int) -> None:
        """Fill the grid with one plot, or go back to all of them."""
        self.enlarged = place if self.enlarged is None else None
        self._lay_out()

    def readout(self, position: QPointF) -> list[tuple[str, str]]:
        if self.sheet is None or (i := self._cell_at(position)) is None:
            return []
        chart, area = self.sheet.figure.charts[i], self.sheet.layout.cells[i].area
        x = chart.x.value((position.x() / self._scale - area.left()) / area.width())
        return chart.readout(x, self.moment)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        on_legend = bool(self._layer_at(event))
        if on_legend != self._on_legend:
            self._on_legend = on_legend
            shapes = Qt.CursorShape
            self.viewport().setCursor(
                shapes.PointingHandCursor if on_legend else shapes.ArrowCursor
            )
        rows = [] if event.buttons() else self.readout(event.position())
        cells = "".join(
            f"<tr><td nowrap>{html.escape(name)}&ensp;<td nowrap align=right>{html.escape(value)}"
            for name, value in rows
        )
        QToolTip.showText(event.globalPosition().toPoint(), cells and f"<table>{cells}", self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and (layer := self._layer_at(event)):
            self.layer_clicked.emit(layer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._click.cancel()
        if self.sheet and (i := self._cell_at(event.position())) is not None:
            self.enlarge(self.sheet.figure.charts[i].place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # They are the window's playback keys.

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if getattr(self, "_figure", None):  # pyqtgraph resizes while it is being built.
            self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._stale = event.region()  # An item is told only of one rectangle around it all.
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, _exposed: QRectF) -> None:
        sheet = self.sheet
        if sheet is None:
            painter.fillRect(self.rect(), self._theme.paper)
            return
        if self._backdrop.isNull() or self._backdrop.devicePixelRatio() != self.devicePixelRatio():
            self._paint_backdrop(sheet)
        painter.drawPixmap(0, 0, self._backdrop)
        painter.save()
        painter.scale(self._scale, self._scale)
        for cell in self._cells.values():
            if self._stale.intersects(cell.caption):
                sheet.paint_caption(painter, cell.number, self.moment)
        if self.moment.counter:
            sheet.paint_counter(painter, self.moment)
        painter.restore()

    def _add_plot(self, place: int) -> Plot:
        plot = Plot(partial(self._paint_marks, place))
        plot.hide()
        self.scene().addItem(plot)
        plot.zoomed.connect(partial(self._zoom_plot, place))
        plot.mouse.grabbed.connect(self._grab)
        plot.mouse.dragged.connect(partial(self._drag.call, place))
        plot.mouse.dropped.connect(self._drop)
        plot.mouse.clicked.connect(partial(self._click.call, place))
        plot.mouse.menu_wanted.connect(partial(self.menu_wanted.emit, place))
        return plot

    def _zoom_plot(self, place: int, wanted: Zoom) -> None:
        self.zooms[place] = wanted
        self._lay_out()

    def _grab(self) -> None:
        self._held = self._figure
        self.grabbed.emit()

    def _drop(self) -> None:
        self._drag.flush()
        self._held, self._figure = None, self._unheld
        self._lay_out()
        self.dropped.emit()

    def _paint_marks(self, place: int, painter: QPainter) -> None:
        assert self.sheet is not None
        cell, scale = self._cells[place], self._scale
        parts: Iterable[QRect] = self._stale & cell.area  # type: ignore[assignment]
        if stale := [self._to_sheet.mapRect(QRectF(part)) for part in parts]:
            painter.scale(scale, scale)
            self.sheet.paint_marks(painter, cell.number, self.moment, stale)

    def _paint_backdrop(self, sheet: FigurePainter) -> None:
        self._backdrop = QPixmap(self.viewport().size() * self.devicePixelRatio())
        self._backdrop.setDevicePixelRatio(self.devicePixelRatio())
        self._backdrop.fill(self._theme.paper)
        with QPainter(self._backdrop) as painter:
            painter.scale(self._scale, self._scale)
            sheet.paint_backdrop(painter)

    def _shown(self, figure: Figure) -> Figure:
        return figure.zoomed(self.zooms).only([] if self.enlarged is None else [self.enlarged])

    def _lay_out(self) -> None:
        if self._figure is None:
            return
        wholes = {chart.place: chart for chart in self._figure.charts}
        zooms = {p: zoom.confined(wholes[p], z) for p, z in self.zooms.items() if p in wholes}
        self.zooms = {place: each for place, each in zooms.items() if each != _WHOLE}
        figure, width, height = self._shown(self._figure), self.width(), self.height()
        natural = max(self.fontInfo().pixelSize() / EM, 1.0)
        across, up = hall_size(figure)
        self._scale = (
            max(natural, min(width / across, height / up)) if self._presenting else natural
        )
        counter = self.moment.widest_counter
        for _attempt in range(5):
            layout = Layout(figure, width / self._scale, height / self._scale, counter)
            if layout.fits:
                break
            self._scale *= 0.85
        else:
            self._scale /= 0.85
        self.sheet = FigurePainter(figure, layout, self._theme, self._grain())
        self._backdrop = QPixmap()
        self._cells, self._to_pixels = {}, QTransform.fromScale(self._scale, self._scale)
        self._to_sheet = self._to_pixels.inverted()[0]
        for i, (chart, cell) in enumerate(zip(figure.charts, layout.cells, strict=True)):
            self._cells[chart.place] = _Cell(i, self._pixels(cell.area), self._pixels(cell.caption))
            area = self._to_pixels.mapRect(cell.area)
            self.plots[chart.place].show_chart(wholes[chart.place], chart, area, self._theme)
        for place, plot in enumerate(self.plots):
            plot.setVisible(place in self._cells)
        self.viewport().update()
        self.zoomed.emit(bool(self.zooms) or self.enlarged is not None)

    def _grain(self) -> float:
        return 1 / self._scale

    def _pixels(self, rect: QRectF) -> QRect:
        return self._to_pixels.mapRect(rect).toAlignedRect()

    def _layer_at(self, event: QMouseEvent) -> str:
        mark = self.sheet and self.sheet.legend_entry_at(event.position() / self._scale)
        return mark.role.layer if mark else ""

    def _cell_at(self, position: QPointF) -> int | None:
        cells = self.sheet.layout.cells if self.sheet else []
        return next(
            (i for i, c in enumerate(cells) if c.area.contains(position / self._scale)), None
        )


def _frame(figure: Figure) -> object:
    """What a backdrop depends on, within one run."""
    return figure.heading, [(chart.x, chart.y, chart.note) for chart in figure.charts]
