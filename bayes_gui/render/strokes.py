"""Arrays of points handed to Qt whole. Each has a row of x and a row of y, and is not empty."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen
from shiboken6 import wrapInstance

from bayes_gui.inference.arrays import Floats
from bayes_gui.render.binding import pg


def dots(painter: QPainter, pen: QPen, points: Floats) -> None:
    painter.setPen(pen)
    pairs = np.ascontiguousarray(points.T)
    painter.drawPoints(wrapInstance(pairs.ctypes.data, QPointF), len(pairs))  # type: ignore[call-overload]


def segments(painter: QPainter, pen: QPen, ends: Floats) -> None:
    """`ends` has the rows x, y, x and y."""
    painter.setPen(pen)
    lines = np.ascontiguousarray(ends.T)
    painter.drawLines(wrapInstance(lines.ctypes.data, QLineF), len(lines))  # type: ignore[call-overload]


def line(painter: QPainter, pen: QPen, points: Floats) -> None:
    if points.shape[1] == 1:
        dots(painter, pen, points)
    elif _can_be_cut_up(painter, pen):
        segments(painter, _quick(pen), np.concatenate([points[:, :-1], points[:, 1:]]))
    else:
        painter.setPen(pen)
        painter.drawPolyline(pg.functions.arrayToQPolygonF(*points))


def broken_line(painter: QPainter, pen: QPen, points: Floats) -> None:
    """NaN lifts the pen."""
    lifted = np.isnan(points[0] + points[1])
    if _can_be_cut_up(painter, pen):
        ends = np.concatenate([points[:, :-1], points[:, 1:]])
        segments(painter, _quick(pen), ends[:, ~(lifted[:-1] | lifted[1:])])
        return
    lifts = np.flatnonzero(lifted)
    for start, end in zip([0, *(lifts + 1)], [*lifts, len(lifted)], strict=True):
        if end - start > 1:
            line(painter, pen, points[:, start:end])


def fill_between(painter: QPainter, colour: QColor, points: Floats) -> None:
    """`points` has the rows x, low and high."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    count = points.shape[1]
    polygon = pg.functions.create_qpolygonf(2 * count)
    corners = pg.functions.ndarray_from_qpolygonf(polygon).T
    corners[:, :count], corners[:, : count - 1 : -1] = points[:2], points[::2]
    painter.drawPolygon(polygon)


def _can_be_cut_up(painter: QPainter, pen: QPen) -> bool:
    """Qt rasterises separate segments several times faster than a joined polyline."""
    raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    return raster and pen.capStyle() == Qt.PenCapStyle.RoundCap


def _quick(pen: QPen) -> QPen:
    """On a thin line, round caps cost double and look the same."""
    if pen.widthF() >= 2:
        return pen
    square = QPen(pen)
    square.setCapStyle(Qt.PenCapStyle.SquareCap)
    return square
