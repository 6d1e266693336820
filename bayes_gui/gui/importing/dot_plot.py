"""A dot plot in which an outlier cannot hide."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QWidget

from bayes_gui.text.language import _
from bayes_gui.views.chart import Axis
from bayes_gui.views.ticks import ticks

_BINS = 60
_MARGIN = 28
_LANE = 20
_LARGEST_DOT = 11.0


@dataclass(frozen=True)
class Stacks:
    """Stacks of values between `low` and `high`: few enough to paint at once, however many."""

    low: float
    high: float
    counts: list[int]
    far_counts: list[int]
    places: list[float]
    far_indices: list[int]

    @classmethod
    def of(cls, values: NDArray[np.float64], among: NDArray[np.float64] | None = None) -> "Stacks":
        """A value is far out if it is more than three interquartile ranges beyond a quartile.

        The values of a group are placed `among` those of all groups, to share their axis.
        """
        whole = values if among is None else among
        low, high = float(whole.min()), float(whole.max())
        places = _place(values, low, high) if high / 2 > low / 2 else np.full(len(values), 0.5)
        lower, upper = np.quantile(places, [0.25, 0.75])
        reach = 3 * (upper - lower) or math.inf
        far = (places < lower - reach) | (places > upper + reach)
        bins = np.rint(places * _BINS).astype(np.intp)
        counts = np.bincount(bins)
        used = counts > 0
        return cls(
            low,
            high,
            counts[used].tolist(),
            np.bincount(bins, far)[used].astype(int).tolist(),
            (np.bincount(bins, places)[used] / counts[used]).tolist(),
            np.flatnonzero(far)[:100].tolist(),
        )

    def labels(self) -> list[tuple[float, str]]:
        """The place and the label of a few round numbers."""
        rough = self.high / 5 - self.low / 5
        size = max(abs(self.low), abs(self.high))
        if self.high / 2 == self.low / 2:
            return [(0.5, f"{self.low:.15g}")]
        if rough < max(1e-14 * size, 1e-300):
            return [(0, repr(self.low)), (1, repr(self.high))]
        values = np.array(ticks(Axis("", self.low, self.high), most=7).values)
        places = _place(values, self.low, self.high)
        return [(float(at), f"{value:.15g}") for at, value in zip(places, values, strict=True)]


def _place(values: NDArray[np.float64], low: float, high: float) -> NDArray[np.float64]:
    """From 0 at `low` to 1 at `high`. Halving keeps the widest range from overflowing."""
    return (values / 2 - low / 2) / (high / 2 - low / 2)


class DotPlot(QWidget):
    """Far-out values are ringed. A stack too tall for the plot is shortened, never to nothing."""

    def __init__(self) -> None:
        super().__init__()
        self._lanes: Sequence[Stacks] = ()
        self._names: Sequence[str] = ()
        self.setAccessibleName(_("Dot plot of the values"))
        self.setMinimumHeight(100)

    def sizeHint(self) -> QSize:
        return QSize(360, 116)

    def show_stacks(self, lanes: Sequence[Stacks], names: Sequence[str] = ()) -> None:
        """A lane for each group, from the top down."""
        self._lanes, self._names, stacks = lanes, names, lanes[0]
        self.setMinimumHeight(max(100, 50 + _LANE * len(lanes)))
        self.setAccessibleDescription(
            _("The values run from {low:g} to {high:g}.").format(low=stacks.low, high=stacks.high)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._faint(50))
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            if self._lanes:
                axis_height = self.fontMetrics().height() + 14
                area = QRectF(self.rect()).adjusted(_MARGIN, 12, -_MARGIN, -axis_height)
                self._paint_lanes(painter, area)

    def _paint_lanes(self, painter: QPainter, area: QRectF) -> None:
        metrics, height = self.fontMetrics(), area.height() / len(self._lanes)
        names = [metrics.elidedText(name, Qt.TextElideMode.ElideRight, 90) for name in self._names]
        area.adjust(max(map(metrics.horizontalAdvance, names), default=0), 0, 0, 0)
        self._paint_axis(painter, area, self._lanes[0])
        for index, stacks in enumerate(self._lanes):
            lane = QRectF(area.left(), area.top() + index * height, area.width(), height)
            if names:
                painter.setPen(self._faint(210))
                painter.drawText(QPointF(10, lane.bottom() - 4), names[index])
                painter.setPen(self._faint(40))
                painter.drawLine(lane.bottomLeft(), lane.bottomRight())
                lane.setTop(lane.top() + _LANE / 4)  # So that two lanes' stacks do not join.
            self._paint_stacks(painter, lane, stacks)

    def _paint_axis(self, painter: QPainter, area: QRectF, stacks: Stacks) -> None:
        base = area.bottom()
        painter.setPen(self._faint(110))
        painter.drawLine(QPointF(area.left() - 12, base), QPointF(area.right() + 12, base))
        free_from = 0.0
        for place, label in stacks.labels():
            x = area.left() + place * area.width()
            painter.setPen(self._faint(110))
            painter.drawLine(QPointF(x, base), QPointF(x, base + 4))
            width = self.fontMetrics().horizontalAdvance(label)
            left = min(max(x - width / 2, 4), self.width() - width - 4)
            if left >= free_from:
                painter.setPen(self._faint(210))
                painter.drawText(
                    QPointF(left, base + 6 + self.fontMetrics().ascent()), label.replace("-", "−")
                )
                free_from = left + width + 10

    def _paint_stacks(self, painter: QPainter, area: QRectF, stacks: Stacks) -> None:
        tallest = max(max(lane.counts) for lane in self._lanes)
        size = min(_LARGEST_DOT, max(area.height() / tallest, 6.0))
        shrink = min(1.0, (area.height() // size) / tallest)
        ink = self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)
        for place, count, far in zip(stacks.places, stacks.counts, stacks.far_counts, strict=True):
            x, height = area.left() + place * area.width(), math.ceil(count * shrink)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            for level in range(height):
                centre = QPointF(x, area.bottom() - 3 - (level + 0.5) * size)
                painter.drawEllipse(centre, size / 2 - 0.5, size / 2 - 0.5)
            if far:
                painter.setPen(QPen(self.palette().text(), 1.6))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                stack = QRectF(x - size / 2, area.bottom() - 3 - height * size, size, height * size)
                painter.drawRoundedRect(stack.adjusted(-3, -3, 3, 3), size / 2 + 3, size / 2 + 3)

    def _faint(self, alpha: int) -> QColor:
        colour = self.palette().color(QPalette.ColorRole.Text)
        colour.setAlpha(alpha)
        return colour
