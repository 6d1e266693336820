"""A small picture of a prior's curve."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.gui.look import current_theme
from bayes_gui.inference.distributions import Distribution, Flat
from bayes_gui.inference.exact.marginal import central_interval, log_density
from bayes_gui.render.lettering import width, write
from bayes_gui.render.shapes import Canvas
from bayes_gui.render.theme import font
from bayes_gui.text.language import _
from bayes_gui.text.numbers import to_precision
from bayes_gui.views.chart import Axis
from bayes_gui.views.common import within_range
from bayes_gui.views.marks import Band, Line, Mark, Role


class PriorPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(62)
        self._distribution: Distribution = Flat()

    def show_prior(self, distribution: Distribution) -> None:
        self._distribution = distribution
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, distribution = current_theme(), self._distribution
        area = QRectF(0, 2, self.width(), self.height() - 20)
        marks: list[Mark] = []
        if not distribution.low < distribution.high:
            return
        if distribution.proper:
            ends = central_interval(distribution, 0.95)
            own = distribution.scale_of_its_own
            axis = within_range(Axis.around("", ends, margin=0.2), own.low, own.high)
            x = np.linspace(axis.low, axis.high, 301)
            logs = log_density(distribution, x)
            curve = np.exp(
                np.minimum(logs - max(logs[4:-4].max(), -1e300), 1)
            )  # An edge can be infinite.
            inside = (x >= ends[0]) & (x <= ends[1])
            marks = [Band(Role.SPREAD, "", x[inside], 0 * x[inside], curve[inside])]
            spread = (ends[1] - ends[0]) / 10
            labels = [(end, to_precision(end, spread)) for end in ends]
        elif distribution.decay:
            axis, x = Axis("", 0, 1), np.linspace(0.002, 1, 301)
            curve = np.minimum(0.2 * (x / 0.5) ** -np.clip(distribution.decay, -2, 2), 2)
            labels = [(0.5, _("Improper: it has no scale"))]
        else:
            axis, x = Axis("", 0, 1), np.linspace(0, 1, 301)
            allowed = (
                (x > 0.2) | np.isinf(distribution.low),
                (x < 0.8) | np.isinf(distribution.high),
            )
            curve = 0.4 * (allowed[0] & allowed[1])
            labels = [(0.5, _("Every value equally likely"))]
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.grid).darker(115))
            painter.drawLine(QLineF(area.bottomLeft(), area.bottomRight()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            marks.append(Line(Role.ESTIMATE, "", x, curve))
            canvas = Canvas(area, axis, Axis("", 0, 1.05), theme, grain=1)
            for mark in marks:
                canvas.shape(mark).paint(painter)
            for value, label in labels:
                half = width(label, font(11)) / 2
                across = area.width() * float(axis.fraction(np.array(value)))
                at = QPointF(min(max(across, half), area.width() - half), area.bottom() + 10)
                write(painter, label, at, font(11), theme.muted, align=0.5)
