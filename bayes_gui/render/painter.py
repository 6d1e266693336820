"""A figure laid out and ready to paint. The screen and every export go through this one path."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bayes_gui.render import lettering
from bayes_gui.render.frames import PlotFrames
from bayes_gui.render.layout import MARGIN, NAME_LINE, SWATCH, Cell, Layout
from bayes_gui.render.lettering import LINE, write
from bayes_gui.render.shapes import Canvas
from bayes_gui.render.theme import Theme, font, pen_of
from bayes_gui.views.chart import Chart, Figure, Moment
from bayes_gui.views.marks import Band, Bars, Dots, Mark, Rule


class FigurePainter:
    """The backdrop stays the same while a run plays, so a screen or a movie paints it once."""

    def __init__(self, figure: Figure, layout: Layout, theme: Theme, grain: float) -> None:
        self.figure, self.layout, self.theme = figure, layout, theme
        self._plots = [
            PlotFrames(chart, Canvas(cell.area, chart.x, chart.y, theme, grain))
            for chart, cell in zip(figure.charts, layout.cells, strict=True)
        ]

    def paint(self, painter: QPainter, moment: Moment) -> None:
        self.paint_backdrop(painter)
        self.paint_front(painter, moment)

    def paint_front(self, painter: QPainter, moment: Moment) -> None:
        for i in range(len(self.figure.charts)):
            self.paint_marks(painter, i, moment)
            self.paint_caption(painter, i, moment)
        self.paint_counter(painter, moment)

    def paint_backdrop(self, painter: QPainter) -> None:
        layout, theme = self.layout, self.theme
        if QColor(theme.paper).alpha():
            painter.fillRect(QRectF(-1, -1, layout.width + 2, layout.height + 2), theme.paper)
        lines, heading_font = layout.heading
        for row, line in enumerate(lines):
            at = QPointF(MARGIN, MARGIN + (row + 0.5) * layout.heading_line)
            write(painter, line, at, heading_font, theme.ink)
        for i, (chart, cell) in enumerate(zip(self.figure.charts, layout.cells, strict=True)):
            self._paint_axes(painter, chart, cell)
            self._paint_labels(painter, chart, cell)
            with _clipped(painter, cell.area):
                self._plots[i].paint_fixed(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark, at in layout.legend:
            painter.setOpacity(0.35 if mark in self.figure.hidden else 1)
            self._paint_swatch(painter, mark, at)
            write(painter, mark.label, at + QPointF(SWATCH + 6, 0), font(), theme.ink)
        painter.setOpacity(1)

    def legend_entry_at(self, point: QPointF) -> Mark | None:
        for mark, at in self.layout.legend:
            width = SWATCH + 6 + lettering.width(mark.label, font())
            if QRectF(at.x(), at.y() - LINE / 2, width, LINE).contains(point):
                return mark
        return None

    def paint_marks(
        self, painter: QPainter, i: int, moment: Moment, stale: Sequence[QRectF] = ()
    ) -> None:
        """Given the parts that are `stale`, it may leave out whatever lies elsewhere."""
        chart, area = self.figure.charts[i], self.layout.cells[i].area
        with _clipped(painter, area):
            self._plots[i].paint(painter, moment, stale)
            if chart.note:
                self._paint_note(painter, chart.note, area)

    def paint_caption(self, painter: QPainter, i: int, moment: Moment) -> None:
        chart, box = self.figure.charts[i], self.layout.cells[i].caption
        at, room = QPointF(box.left(), box.center().y()), box.width()
        if chart.caption is not None:
            write(
                painter, lettering.elide(chart.caption, font(), room), at, font(), self.theme.muted
            )
            return
        caption = moment.captions[chart.place]
        verdict = f"{caption.verdict} · {caption.aside}"
        if not caption.aside or lettering.width(verdict, font()) > room:
            verdict = lettering.elide(caption.verdict, font(), room)
        leads = (f"{name} · " for name in caption.names)
        if lead := next((x for x in leads if lettering.width(x + verdict, font()) <= room), ""):
            write(painter, lead, at, font(), self.theme.muted)
            at += QPointF(lettering.width(lead, font()), 0)
        write(painter, verdict, at, font(), self.theme.tone(caption.tone))

    def paint_counter(self, painter: QPainter, moment: Moment) -> None:
        box = self.layout.counter
        at = QPointF(box.right(), box.center().y())
        write(painter, moment.counter, at, font(), self.theme.muted, align=1)

    def changed(self, i: int, before: Moment, after: Moment) -> list[QRectF]:
        """The parts of a plot that differ between two moments."""
        return self._plots[i].changed(before, after)

    def _paint_axes(self, painter: QPainter, chart: Chart, cell: Cell) -> None:
        area, theme = cell.area, self.theme
        xs = area.left() + area.width() * chart.x.fraction(np.array(cell.x_ticks.values))
        ys = area.bottom() - area.height() * chart.y.fraction(np.array(cell.y_ticks.values))
        # Level lines are a whole number of pixels wide, to stay crisp and even.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        pixels = painter.deviceTransform().m11()
        hairline = max(round(0.8 * pixels), 1) / pixels
        painter.setPen(QPen(QColor(theme.grid), hairline))
        if chart.y.names is None:
            painter.drawLines([QLineF(area.left(), y, area.right(), y) for y in ys])
        elif chart.y.names:
            painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in xs])
        painter.setPen(QPen(QColor(theme.muted), hairline))
        painter.drawLine(QLineF(area.bottomLeft(), area.bottomRight()))
        painter.drawLines([QLineF(x, area.bottom(), x, area.bottom() + 3) for x in xs])
        for x, label in zip(xs, cell.x_ticks.labels, strict=True):
            x = min(x, self.layout.width - 2 - lettering.width(label, font()) / 2)
            write(painter, label, QPointF(x, area.bottom() + 12), font(), theme.muted, 0.5)
        at = QPointF(area.right(), area.bottom() + 12 + LINE)
        write(painter, cell.x_ticks.note, at, font(), theme.muted, align=1)
        if cell.shows_y_ticks:
            colour = theme.ink if chart.y.names else theme.muted
            for y, label in zip(ys, cell.y_ticks.labels, strict=True):
                lines = label.splitlines()
                for row, line in enumerate(lines):
                    at = QPointF(area.left() - 6, y + (row - (len(lines) - 1) / 2) * NAME_LINE)
                    write(painter, line, at, font(), colour, align=1)
            write(painter, cell.y_ticks.note, area.topLeft() - QPointF(0, 10), font(), theme.muted)

    def _paint_labels(self, painter: QPainter, chart: Chart, cell: Cell) -> None:
        area, ink = cell.area, self.theme.ink
        for row, line in enumerate(cell.title):
            at = QPointF(cell.caption.left(), cell.title_top + (row + 0.5) * LINE)
            write(painter, line, at, font(bold=True), ink)
        for line, at in cell.x_label:
            write(painter, line, at, font(), ink, align=0.5)
        for row, line in enumerate(cell.y_label):
            painter.save()
            painter.translate(cell.y_label_left + (row + 0.35) * LINE, area.center().y())
            painter.rotate(-90)
            write(painter, line, QPointF(), font(), ink, align=0.5)
            painter.restore()

    def _paint_note(self, painter: QPainter, note: str, area: QRectF) -> None:
        lines = lettering.wrap(note, font(), area.width() - 12, most=5)
        paper = QColor(self.theme.paper)
        paper.setAlphaF(0.85 * paper.alphaF())
        box = QRectF(0, 0, area.width(), LINE * len(lines) + 4)
        box.moveCenter(area.center())
        painter.fillRect(box, paper)
        for row, line in enumerate(lines):
            at = QPointF(box.center().x(), box.top() + 2 + (row + 0.5) * LINE)
            write(painter, line, at, font(), self.theme.muted, align=0.5)

    def _paint_swatch(self, painter: QPainter, mark: Mark, at: QPointF) -> None:
        stroke, middle = pen_of(mark, self.theme), at + QPointF(SWATCH / 2, 0)
        painter.setPen(stroke)
        if isinstance(mark, Band):
            painter.fillRect(QRectF(at.x(), at.y() - 5, SWATCH, 10), stroke.color())
        elif isinstance(mark, Bars):
            painter.fillRect(QRectF(middle.x() + 6, at.y() - 7, 4, 14), stroke.color())
        elif isinstance(mark, Dots):
            painter.drawPoint(middle + QPointF(6, 0))
        elif isinstance(mark, Rule) and mark.vertical:
            painter.drawLine(middle + QPointF(8, -7), middle + QPointF(8, 7))
        else:
            painter.drawLine(at, at + QPointF(SWATCH, 0))


@contextmanager
def _clipped(painter: QPainter, area: QRectF) -> Iterator[None]:
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    try:
        yield
    finally:
        painter.restore()
