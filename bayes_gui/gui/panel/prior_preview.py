"""A small picture of a prior's curve."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.gui.look import current_theme
from bayes_gui.inference.arrays import relative
from bayes_gui.inference.quadrature import central_interval, log_density
from bayes_gui.models.priors import Prior
from bayes_gui.render.lettering import write
from bayes_gui.render.shapes import Shape
from bayes_gui.render.theme import font, pen
from bayes_gui.text.language import _
from bayes_gui.text.numbers import to_precision
from bayes_gui.views.chart import Axis, Band, Line, Mark, Role


class PriorPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(62)
        self._prior = Prior("flat")

    def show_prior(self, prior: Prior) -> None:
        self._prior = prior
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, distribution = current_theme(), self._prior.distribution
        area = QRectF(0, 2, self.width(), self.height() - 20)
        marks: list[Mark] = []
        if distribution.proper:
            ends = central_interval(distribution, 0.95)
            axis = Axis.around("", ends, margin=0.2)
            x = np.linspace(axis.low, axis.high, 301)
            curve = relative(log_density(distribution, x))
            inside = (x >= ends[0]) & (x <= ends[1])
            marks = [Band(Role.SPREAD, "", x[inside], 0 * x[inside], curve[inside])]
            spread = (ends[1] - ends[0]) / 10
            labels = [(end, to_precision(end, spread)) for end in ends]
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
            for mark in marks:
                Shape(mark, area, axis, Axis("", 0, 1.05), 1).paint(painter, pen(theme, mark.role))
            for value, label in labels:
                at = QPointF(
                    area.width() * float(axis.fraction(np.array(value))), area.bottom() + 10
                )
                write(painter, label, at, font(11), theme.muted, align=0.5)
