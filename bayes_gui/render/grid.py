"""The figure on the screen: pyqtgraph plots to zoom, pan, hover over and enlarge."""

import html
from typing import Any

import PySide6.QtWidgets  # noqa: F401  First, so that pyqtgraph takes this binding.

# isort: split
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QRegion,
    QTransform,
)
from PySide6.QtWidgets import QToolTip

from bayes_gui.experiment.settings import MOST_CASES
from bayes_gui.render.layout import Layout
from bayes_gui.render.painter import FigurePainter
from bayes_gui.render.theme import EM, LIGHT, Theme
from bayes_gui.views.chart import Figure, Moment, Zoom

_WHOLE: Zoom = ((0, 1), (0, 1))


class Plot(pg.ViewBox):
    """Its range is in fractions of the chart's axes, so a mean of 1e9 zooms like any other."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.setLimits(minXRange=1e-6, minYRange=1e-9, xMin=0, xMax=1, yMin=-5, yMax=6)
        self.reset()

    def reset(self) -> None:
        self.setRange(xRange=_WHOLE[0], yRange=_WHOLE[1], padding=0)


class Grid(pg.GraphicsView):
    """Repaints only what the playhead has changed: usually a thin strip of each plot."""

    zoomed = Signal(bool)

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
        self._theme, self._presenting = LIGHT, False
        self._scale, self._backdrop = 1.0, QPixmap()
        self.plots = [Plot() for _plot in range(MOST_CASES)]
        for plot in self.plots:
            self.scene().addItem(plot)
            plot.sigRangeChangedManually.connect(self._take_zooms)

    def sizeHint(self) -> QSize:
        return QSize(1000, 560)

    def set_look(self, theme: Theme, presenting: bool) -> None:
        self._theme, self._presenting = theme, presenting
        self._lay_out()

    def show_figure(self, figure: Figure, moment: Moment, continues: bool = False) -> None:
        """`continues` says that this is the last figure again, with more draws computed."""
        self._figure, old = figure, self.sheet
        if self.enlarged is not None and self.enlarged >= len(figure.charts):
            self.enlarged = None
        if continues and old and _frame(old.figure) == _frame(shown := self._shown(figure)):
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
            stale.append(self.sheet.changed(i, before, moment))
            if before.captions[chart.place] != moment.captions[chart.place]:
                stale.append(layout.cells[i].caption)
        viewport = self.viewport()
        for rect in stale:
            viewport.update(self._pixels(rect))

    def zoom(self, factor: float) -> None:
        for plot in self.plots:
            plot.scaleBy(y=factor)
        self._take_zooms()

    def reset_zoom(self, keep_enlarged: bool = False) -> None:
        if self.zooms or self.enlarged is not None:
            for plot in self.plots:
                plot.reset()
            self.enlarged = self.enlarged if keep_enlarged else None
            self._take_zooms()

    def enlarge_next(self) -> None:
        following = 0 if self.enlarged is None else self.enlarged + 1
        self.enlarged = following if self._figure and following < len(self._figure.charts) else None
        self._take_zooms()

    def enlarge(self, place: int) -> None:
        """Fill the grid with one plot, or go back to all of them."""
        self.enlarged = place if self.enlarged is None else None
        self._take_zooms()

    def readout(self, position: QPointF) -> list[tuple[str, str]]:
        if self.sheet is None or (i := self._cell_at(position)) is None:
            return []
        chart, area = self.sheet.figure.charts[i], self.sheet.layout.cells[i].area
        x = chart.x.value((position.x() / self._scale - area.left()) / area.width())
        return chart.readout(x, self.moment)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        rows = [] if event.buttons() else self.readout(event.position())
        cells = "".join(
            f"<tr><td nowrap>{html.escape(name)}&ensp;<td nowrap align=right>{html.escape(value)}"
            for name, value in rows
        )
        QToolTip.showText(event.globalPosition().toPoint(), cells and f"<table>{cells}", self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.sheet and (i := self._cell_at(event.position())) is not None:
            self.enlarge(self.sheet.figure.charts[i].place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # They are the window's playback keys.

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if getattr(self, "_figure", None):  # pyqtgraph resizes while it is being built.
            self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self._paint(painter, event.region())

    def _paint(self, painter: QPainter, region: QRegion) -> None:
        sheet = self.sheet
        if sheet is None:
            painter.fillRect(self.rect(), self._theme.paper)
            return
        if self._backdrop.isNull() or self._backdrop.devicePixelRatio() != self.devicePixelRatio():
            self._paint_backdrop(sheet)
        painter.drawPixmap(0, 0, self._backdrop)
        painter.scale(self._scale, self._scale)
        for i, cell in enumerate(sheet.layout.cells):
            stale = region.intersected(self._pixels(cell.area)).boundingRect()
            if not stale.isEmpty():
                strip = stale.left() / self._scale - 3, stale.right() / self._scale + 4
                sheet.paint_marks(painter, i, self.moment, strip)
            if region.intersects(self._pixels(cell.caption)):
                sheet.paint_caption(painter, i, self.moment)
        if self.moment.counter:
            sheet.paint_counter(painter, self.moment)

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
        figure, width, height = self._shown(self._figure), self.width(), self.height()
        natural = max(self.fontInfo().pixelSize() / EM, 1.0)
        self._scale = max(natural, min(width / 1100, height / 620)) if self._presenting else natural
        counter = self.moment.widest_counter
        for _attempt in range(5):
            layout = Layout(figure, width / self._scale, height / self._scale, counter)
            if layout.fits:
                break
            self._scale *= 0.85
        else:
            self._scale /= 0.85
        self.sheet, self._backdrop = (
            FigurePainter(figure, layout, self._theme, self._grain()),
            QPixmap(),
        )
        areas = {
            chart.place: cell.area for chart, cell in zip(figure.charts, layout.cells, strict=True)
        }
        for place, plot in enumerate(self.plots):
            plot.setVisible(place in areas)
            if place in areas:
                plot.setGeometry(QRectF(self._pixels(areas[place])))
                plot.updateMatrix()  # pyqtgraph would leave it to a paint that we replace.
        self.viewport().update()

    def _take_zooms(self) -> None:
        ranges = (tuple(map(tuple, plot.viewRange())) for plot in self.plots)
        self.zooms = {place: zoom for place, zoom in enumerate(ranges) if zoom != _WHOLE}  # type: ignore[misc]
        self._lay_out()
        self.zoomed.emit(bool(self.zooms) or self.enlarged is not None)

    def _grain(self) -> float:
        return 1 / self._scale

    def _pixels(self, rect: QRectF) -> QRect:
        return QTransform.fromScale(self._scale, self._scale).mapRect(rect).toAlignedRect()

    def _cell_at(self, position: QPointF) -> int | None:
        cells = self.sheet.layout.cells if self.sheet else []
        return next(
            (i for i, c in enumerate(cells) if c.area.contains(position / self._scale)), None
        )


def _frame(figure: Figure) -> object:
    """What a backdrop depends on, within one run."""
    return figure.heading, [(chart.x, chart.y, chart.note) for chart in figure.charts]
