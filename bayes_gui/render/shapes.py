"""Marks as geometry on a sheet, thinned to what the device can show, and quick to paint in part."""

from math import inf

import numpy as np
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from shiboken6 import wrapInstance

from bayes_gui.inference.arrays import Floats
from bayes_gui.views.chart import Axis, Band, Bars, Dots, Line, Mark, Path, Rule, Text

_FAR = 100.0  # Plot widths. Further points are pulled in, since renderers overflow on them.
_WIDEST_BAR = 9.0


class Shape:
    def __init__(self, mark: Mark, area: QRectF, x: Axis, y: Axis, grain: float) -> None:
        """`grain` is the size of a device pixel."""
        self.mark = mark

        def across(values: Floats) -> Floats:
            return area.left() + area.width() * np.clip(x.fraction(values), -_FAR, _FAR)

        def up(values: Floats) -> Floats:
            return area.bottom() - area.height() * np.clip(y.fraction(values), -_FAR, _FAR)

        if isinstance(mark, Text):
            return
        if isinstance(mark, Rule):
            at = float((across if mark.vertical else up)(np.array([mark.value]))[0])
            self._rule = (
                QLineF(at, area.bottom(), at, area.top())
                if mark.vertical
                else QLineF(area.left(), at, area.right(), at)
            )
            return
        heights = [mark.low, mark.high] if isinstance(mark, Band | Bars) else [mark.y]
        points = np.array([across(mark.x), *map(up, heights)])
        if isinstance(mark, Path | Bars):
            self._points, self._unit = points, area.width() / (x.high - x.low)
            return
        drawn = np.isfinite(points).all(axis=0)
        self._points, self._data_x = points[:, drawn], mark.x[drawn]
        if not drawn.any():
            self._kept, self._thinned = np.arange(0), self._points
            return
        thin = _distinct if isinstance(mark, Dots) else _extremes
        self._kept = thin(self._points, grain)
        self._thinned = self._points[:, self._kept]

    def paint(
        self,
        painter: QPainter,
        pen: QPen,
        upto: float = inf,
        strip: tuple[float, float] = (-inf, inf),
    ) -> None:
        """The part with data x up to `upto`. What is outside `strip` may be left out."""
        painter.setPen(pen)
        if isinstance(self.mark, Rule):
            painter.drawLine(self._rule)
            return
        if isinstance(self.mark, Path):
            _trace(painter, self._points)
            return
        if isinstance(self.mark, Bars):
            _bars(painter, self._points, self._unit)
            return
        points = self._thinned if isinstance(self.mark, Dots) else self._part(upto, strip)
        if not points.size:  # pyqtgraph cannot make an empty polygon.
            return
        if isinstance(self.mark, Dots):
            painter.drawPoints(arrayToQPolygonF(*points))
        elif isinstance(self.mark, Line):
            _stroke(painter, points)
        else:
            x, low, high = points
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            outline = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
            painter.drawPolygon(arrayToQPolygonF(*outline))

    def start_of_change(self, since: float) -> float:
        """How far left the picture can differ once it is revealed past data x `since`."""
        if isinstance(self.mark, Rule | Path | Bars | Text) or not len(self._kept):
            return inf
        count = int(self._kept.searchsorted(self._data_x.searchsorted(since, "right")))
        return float(self._thinned[0, max(count - 2, 0)])

    def _part(self, upto: float, strip: tuple[float, float]) -> Floats:
        revealed = int(self._data_x.searchsorted(upto, "right"))
        count = int(self._kept.searchsorted(revealed))
        first, last = self._thinned[0].searchsorted(strip)
        points = self._thinned[:, max(first - 1, 0) : min(last + 1, count)]
        if count and last >= count and self._kept[count - 1] != revealed - 1:
            return np.concatenate([points, self._points[:, revealed - 1 : revealed]], axis=1)
        return points


def _extremes(points: Floats, grain: float) -> np.ndarray:
    """The highest and lowest points of each pixel column. Columns are tied to the sheet, so the
    old part of a curve does not shimmer as it grows."""
    count = points.shape[1]
    starts = np.flatnonzero(np.diff(np.floor(points[0] / grain), prepend=-inf))
    sizes = np.diff(starts, append=count)
    if sizes.max(initial=0) <= 2:
        return np.arange(count)
    lowest = np.maximum.reduceat(points[1:], starts, axis=1)
    highest = np.minimum.reduceat(points[1:], starts, axis=1)
    keep = (points[1] == lowest[0].repeat(sizes)) | (points[-1] == highest[-1].repeat(sizes))
    # Where a column is all but level, one point will do.
    level = (lowest - highest).max(axis=0) < grain / 4
    keep &= ~level.repeat(sizes)
    keep[starts[level]] = keep[0] = keep[-1] = True
    return np.flatnonzero(keep)


def _distinct(points: Floats, grain: float) -> np.ndarray:
    """One dot from each crowd that would overprint."""
    cells = np.floor(points / max(grain, 1.5))
    return np.unique(cells[0] * 1e6 + cells[1], return_index=True)[1]


def _trace(painter: QPainter, points: Floats) -> None:
    """Each unbroken stretch of a path."""
    lifts = np.flatnonzero(np.isnan(points).any(axis=0))
    for start, end in zip([0, *(lifts + 1)], [*lifts, points.shape[1]], strict=True):
        if end - start > 1:
            _stroke(painter, points[:, start:end])


def _bars(painter: QPainter, points: Floats, unit: float) -> None:
    """Each fills its own share of the width, so that a crowd of them shows its true mixture."""
    x, low, high = points
    pen = painter.pen()
    pen.setWidthF(unit if unit < 2 else min(0.7 * unit, _WIDEST_BAR))
    painter.setPen(pen)
    _segments(painter, np.column_stack([x, low, x, high]))


def _segments(painter: QPainter, ends: Floats) -> None:
    """`ends` has a row for each, which is how Qt stores a line."""
    ends = np.ascontiguousarray(ends)
    painter.drawLines(wrapInstance(ends.ctypes.data, QLineF), len(ends))  # type: ignore[call-overload]


def _stroke(painter: QPainter, points: Floats) -> None:
    raster = painter.paintEngine().type() == painter.paintEngine().Type.Raster
    if points.shape[1] == 1:
        painter.drawPoints(arrayToQPolygonF(*points))
    elif raster and painter.pen().capStyle() == Qt.PenCapStyle.RoundCap:
        # Qt rasterises separate segments several times faster than a joined polyline.
        if (pen := painter.pen()).widthF() < 2:
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # Round ones cost double, and look the same.
            painter.setPen(pen)
        _segments(painter, np.concatenate([points[:, :-1], points[:, 1:]]).T)
    else:
        painter.drawPolyline(arrayToQPolygonF(*points))
