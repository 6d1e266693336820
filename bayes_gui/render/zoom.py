"""Zooms, which are fractions of an axis, and pyqtgraph's coordinates, which are the data's."""

from dataclasses import replace
from math import floor, log10, ulp

from bayes_gui.text.numbers import rounded
from bayes_gui.views.chart import Axis, Chart, Zoom

Span = tuple[float, float]
WHOLE: Span = (0.0, 1.0)
_FURTHEST, _FURTHEST_LOG = 1000, 5  # Lengths of the axis, on either side of it.
_DECADES = 150  # Either side of 1, so that the ratio of a log axis's ends is still a float.
_NARROWEST = 1e-9
_FEWEST_FLOATS = 64  # Across a plot. With fewer, pyqtgraph widens the range.
_ROUNDING = 1e-12


def coordinate(axis: Axis, value: float) -> float:
    """As pyqtgraph has it: on a log axis, the logarithm."""
    return log10(value) if axis.log else value


def coordinates(axis: Axis, span: Span = WHOLE) -> Span:
    low, high = coordinate(axis, axis.low), coordinate(axis, axis.high)
    start, end = span
    return low + start * (high - low), high + (end - 1) * (high - low)


def span_of(axis: Axis, start: float, end: float) -> Span:
    """The inverse of `coordinates`."""
    low, high = coordinates(axis)
    return (start - low) / (high - low), (end - low) / (high - low)


def reach(axis: Axis) -> Span:
    """How far zooming out and panning may go. The whole axis is always within reach."""
    if axis.names is not None:
        return WHOLE
    low, high = axis.limits
    if axis.log:
        least = 1 if axis.whole else 10.0**-_DECADES
        low, high = log10(max(low, least)), log10(min(high, 10.0**_DECADES))
    start, end = span_of(axis, low, high)
    furthest = _FURTHEST_LOG if axis.log else _FURTHEST
    # A hair inside, or rounding could carry an end past its limit.
    return (
        min(max(start + _ROUNDING * (1 - start), -furthest), 0),
        max(min(end - _ROUNDING * end, 1 + furthest), 1),
    )


def confined(chart: Chart, zoom: Zoom) -> Zoom:
    return _confined(chart.x, zoom[0]), _confined(chart.y, zoom[1])


def _confined(axis: Axis, span: Span) -> Span:
    """Slid back within reach, and cut only if it is too long."""
    (least, most), (start, end) = reach(axis), span
    low, high = coordinates(axis)
    resolved = _FEWEST_FLOATS * ulp(max(-low, high)) / (high - low)
    length = max(end - start, min(resolved, 1), _NARROWEST)
    start -= (length - (end - start)) / 2
    start = max(min(start, most - length), least)
    end = min(start + length, most)
    return WHOLE if abs(start) + abs(end - 1) < _NARROWEST else (start, end)


def scaled(chart: Chart, zoom: Zoom, factor: float) -> Zoom:
    """A zoom by key. Draws and names stay whole, and a curve's base stays on the plot's."""

    def scale(axis: Axis, span: Span) -> Span:
        if axis.whole or axis.names is not None:
            return span
        start, end = span
        anchor = start if start == reach(axis)[0] == 0 else (start + end) / 2
        return anchor + factor * (start - anchor), anchor + factor * (end - anchor)

    return scale(chart.x, zoom[0]), scale(chart.y, zoom[1])


def on_axes_of(chart: Chart, other: Chart) -> Chart:
    fixed = chart.redraw(other.x) if chart.redraw else chart.fixed
    return replace(chart, x=other.x, y=other.y, fixed=fixed)


def round_value(axis: Axis, fraction: float) -> float:
    """The value in sight nearest `fraction`, with no more digits than a mouse can mean."""
    value = axis.value(min(max(fraction, 0), 1))
    digits = 2 - floor(log10(axis.high - axis.low))
    value = rounded(value, 3) if axis.log else round(value, digits) + 0.0  # Never −0.
    return min(max(value, axis.limits[0]), axis.limits[1])
