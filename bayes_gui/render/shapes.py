"""Marks as geometry on a sheet, thinned to what the device can show, and quick to paint in part."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from functools import cached_property
from math import inf, log10

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from bayes_gui.inference.arrays import Flags, Floats, Integers, Interval
from bayes_gui.render import lettering, strokes
from bayes_gui.render.lettering import LINE
from bayes_gui.render.theme import Theme, font, pen_of
from bayes_gui.views.chart import Axis
from bayes_gui.views.marks import Band, Bars, Dots, Line, Mark, Path, Role, Rule, Text

EVERYWHERE: Interval = -inf, inf

_FAR = 100.0  # Plot widths. Further points are pulled in, since renderers overflow on them.
_WIDEST_BAR = 9.0
_FEW_DOTS = 50  # Thinning so few would take longer than painting them.
_ROOMY = 400  # The width of a plot that can carry larger words.


class Canvas:
    """One plot's place on the sheet, its axes and its colours."""

    def __init__(self, area: QRectF, x: Axis, y: Axis, theme: Theme, grain: float) -> None:
        """`grain` is the size of a device pixel."""
        self.area, self.x, self.y, self.theme, self.grain = area, x, y, theme, grain
        lows, highs = np.array(
            [(log10(a.low), log10(a.high)) if a.log else (a.low, a.high) for a in (x, y, y)]
        ).T[:, :, None]
        sizes = np.array([[area.width()], [-area.height()], [-area.height()]])
        corner = np.array([[area.left()], [area.bottom()], [area.bottom()]])
        self._mapping = np.array([lows, sizes / (highs - lows), corner])
        self._across = self._mapping[:, 0, 0].tolist()
        self._far = _FAR * max(area.width(), area.height())

    def place(self, *rows: Floats) -> Floats:
        """A row of x and one or two of y, on the sheet."""
        points = np.array(rows, dtype=float)
        for axis, part in ((self.x, points[:1]), (self.y, points[1:])):
            if axis.log:
                np.log10(np.maximum(part, 1e-300), out=part)
        lows, scales, corner = self._mapping[:, : len(rows)]
        points -= lows
        points *= scales
        points += corner
        return points.clip(-self._far, self._far, out=points)

    def across(self, x: float) -> float:
        """One x on the sheet. Every frame asks, and an array would take ten times as long."""
        low, scale, left = self._across
        return float(left + scale * ((log10(max(x, 1e-300)) if self.x.log else x) - low))

    def shape(self, mark: Mark) -> "Shape":
        return _SHAPES[type(mark)](mark, self)


class Shape(ABC):
    def __init__(self, mark: Mark, canvas: Canvas) -> None:
        self.mark, self._canvas, self._pen = mark, canvas, pen_of(mark, canvas.theme)
        self._points = np.empty((2, 0))

    @abstractmethod
    def paint(self, painter: QPainter, upto: float = inf, strip: Interval = EVERYWHERE) -> None:
        """The part with data x up to `upto`. What is outside `strip` may be left out."""

    @cached_property
    def bounds(self) -> QRectF:
        """Of all that it could paint."""
        if not self._points.size:
            return QRectF()
        left, *tops = np.fmin.reduce(self._points, axis=1, initial=inf).tolist()
        right, *bottoms = np.fmax.reduce(self._points, axis=1, initial=-inf).tolist()
        if left > right or min(tops) > max(bottoms):
            return QRectF()
        reach = self._pen.widthF() + 1
        corner = QPointF(left - reach, min(tops) - reach)
        return QRectF(corner, QPointF(right + reach, max(bottoms) + reach))

    def start_of_change(self, since: float) -> float:
        """How far left the picture can differ once it is revealed past data x `since`."""
        return inf


class _Curve(Shape):
    def __init__(self, mark: Line | Band, canvas: Canvas) -> None:
        super().__init__(mark, canvas)
        heights = (mark.low, mark.high) if isinstance(mark, Band) else (mark.y,)
        placed = canvas.place(mark.x, *heights)
        drawn = _defined(placed)
        self._whole, data_x = placed[:, drawn], mark.x[drawn]
        self._points, kept = self._whole, np.arange(len(data_x))
        if len(kept) > 2 * canvas.area.width() / canvas.grain:
            kept = _extremes(self._whole, canvas.grain)
            self._points = self._whole[:, kept]
        # Every frame looks up single values, which `bisect` finds faster than numpy does.
        self._data_x, self._sheet_x, self._kept = data_x.data, self._points[0].data, kept.data

    def paint(self, painter: QPainter, upto: float = inf, strip: Interval = EVERYWHERE) -> None:
        points = self._points if (upto, strip) == (inf, EVERYWHERE) else self._part(upto, strip)
        if not points.size:
            return
        if isinstance(self.mark, Band):
            strokes.fill_between(painter, self._pen.color(), points)
        else:
            strokes.line(painter, self._pen, points)

    def start_of_change(self, since: float) -> float:
        count = bisect_left(self._kept, bisect_right(self._data_x, since))
        return self._sheet_x[max(count - 2, 0)] if self._kept else inf

    def _part(self, upto: float, strip: Interval) -> Floats:
        revealed = bisect_right(self._data_x, upto)
        count = bisect_left(self._kept, revealed)
        first, last = bisect_left(self._sheet_x, strip[0]), bisect_left(self._sheet_x, strip[1])
        points = self._points[:, max(first - 1, 0) : min(last + 1, count)]
        if count and last >= count and self._kept[count - 1] != revealed - 1:
            return np.concatenate([points, self._whole[:, revealed - 1 : revealed]], axis=1)
        return points


class _Dots(Shape):
    def __init__(self, mark: Dots, canvas: Canvas) -> None:
        super().__init__(mark, canvas)
        if len(mark.x):
            points = canvas.place(mark.x, mark.y)
            points = points[:, _defined(points)]
            if mark.role in (Role.DATA, Role.LATEST):  # A drawing holds no more than it shows.
                points = np.round(points / canvas.grain) * canvas.grain
            many = points.shape[1] > _FEW_DOTS
            self._points = points[:, _distinct(points, canvas.grain)] if many else points

    def paint(self, painter: QPainter, upto: float = inf, strip: Interval = EVERYWHERE) -> None:
        if self._points.size:
            strokes.dots(painter, self._pen, self._points)


class _Path(Shape):
    def __init__(self, mark: Path, canvas: Canvas) -> None:
        super().__init__(mark, canvas)
        if len(mark.x):
            self._points = canvas.place(mark.x, mark.y)

    def paint(self, painter: QPainter, upto: float = inf, strip: Interval = EVERYWHERE) -> None:
        if self._points.size:
            strokes.broken_line(painter, self._pen, self._points)


class _Bars(Shape):
    """Each fills its own share of the width, so that a crowd of them shows its true mixture."""

    def __init__(self, mark: Bars, canvas: Canvas) -> None:
        super().__init__(mark, canvas)
        unit = canvas.area.width() / (canvas.x.high - canvas.x.low)
        self._points = canvas.place(mark.x, mark.low, mark.high)
        self._pen = QPen(self._pen)
        self._pen.setWidthF(unit if unit < 2 else min(0.7 * unit, _WIDEST_BAR))

    def paint(self, painter: QPainter, upto: float = inf, strip: Interval = EVERYWHERE) -> None:
        strokes.segments(painter, self._pen, self._points[[0, 1, 0, 2]])


class _Rule(Shape):
    def __init__(self, mark: Rule, canvas: Canvas) -> None:
        super().__init__(mark, canvas)
        area, at = canvas.area, np.full(2, mark.value)
        if mark.vertical:
            self._points = canvas.place(at, np.full(2, canvas.y.low))
            self._points[1] = area.bottom(), area.top()
        else:
            self._points = canvas.place(np.full(2, canvas.x.low), at)
            self._points[0] = area.left(), area.right()
        self._line = QLineF(*self._points.T.ravel().tolist())

    def paint(self, painter: QPainter, upto: float = inf, strip: Interval = EVERYWHERE) -> None:
        painter.setPen(self._pen)
        painter.drawLine(self._line)


class _Words(Shape):
    """On a veil of the paper, so that they can be read over a curve."""

    def __init__(self, mark: Text, canvas: Canvas) -> None:
        super().__init__(mark, canvas)
        inner = canvas.area.adjusted(3, 0, -3, 0)
        self._font = font(11 if canvas.area.width() < _ROOMY else 13)
        lines = lettering.wrap(mark.text, self._font, inner.width(), most=2)
        top = inner.bottom() - mark.up * inner.height() - (1 - mark.up) * LINE * len(lines)
        self._lines, self.bounds = [], QRectF()
        for row, line in enumerate(lines):
            width = lettering.width(line, self._font)
            left = inner.left() + mark.across * (inner.width() - width)
            self._lines.append((line, box := QRectF(left, top + row * LINE, width, LINE)))
            self.bounds |= box.adjusted(-2, -1, 2, 1)

    def paint(self, painter: QPainter, upto: float = inf, strip: Interval = EVERYWHERE) -> None:
        veil, colour = QColor(self._canvas.theme.paper), self._pen.color().name()
        veil.setAlphaF(0.75 * veil.alphaF())
        for line, box in self._lines:
            painter.fillRect(box, veil)
            lettering.write(
                painter, line, QPointF(box.left(), box.center().y()), self._font, colour
            )


_SHAPES: dict[type[Mark], type[Shape]] = {
    Line: _Curve,
    Band: _Curve,
    Dots: _Dots,
    Path: _Path,
    Bars: _Bars,
    Rule: _Rule,
    Text: _Words,
}


def _defined(points: Floats) -> Flags | slice:
    """The points with no NaN. Usually that is all of them, and a slice spares a copy."""
    return np.asarray(~np.isnan(points).any(axis=0)) if np.isnan(points.sum()) else slice(None)


def _extremes(points: Floats, grain: float) -> Integers:
    """The highest and lowest points of each pixel column. Columns are tied to the sheet, so the
    old part of a curve does not shimmer as it grows."""
    columns = np.floor(points[0] / grain)
    cuts = np.concatenate([[0], np.flatnonzero(columns[1:] != columns[:-1]) + 1, [len(columns)]])
    starts, sizes = cuts[:-1], cuts[1:] - cuts[:-1]
    lowest = np.maximum.reduceat(points[1:], starts, axis=1)
    highest = np.minimum.reduceat(points[1:], starts, axis=1)
    keep = (points[1] == lowest[0].repeat(sizes)) | (points[-1] == highest[-1].repeat(sizes))
    # Where a column is all but level, one point will do.
    level = (lowest - highest).max(axis=0) < grain / 4
    keep &= ~level.repeat(sizes)
    keep[starts[level]] = keep[0] = keep[-1] = True
    return np.flatnonzero(keep)


def _distinct(points: Floats, grain: float) -> Integers:
    """One dot from each crowd that would overprint."""
    cells = np.floor(points / max(grain, 1.5))
    return np.unique(cells[0] * 1e6 + cells[1], return_index=True)[1]
