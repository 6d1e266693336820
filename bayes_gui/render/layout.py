"""Where everything goes on a sheet, in units of a twelfth of the font size."""

import re
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, log

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from bayes_gui.render import lettering
from bayes_gui.render.lettering import LINE
from bayes_gui.render.theme import font
from bayes_gui.views.chart import Axis, Chart, Figure
from bayes_gui.views.marks import Mark
from bayes_gui.views.ticks import Ticks, ticks

MARGIN, GAP, SWATCH, HEADING = 10.0, 16.0, 24.0, 15
NAME_LINE = 13.5  # Closer than `LINE`, so that the two lines of a row's name read as one.
_NARROWEST_CELL, _SMALLEST_PLOT = 160.0, 40.0


@dataclass
class Cell:
    area: QRectF
    title: list[str]
    title_top: float
    caption: QRectF
    x_ticks: Ticks
    y_ticks: Ticks
    x_label: list[tuple[str, QPointF]]
    """Its lines, each with its centre."""
    shows_y_ticks: bool
    y_label: list[str]
    y_label_left: float


class Layout:
    def __init__(self, figure: Figure, width: float, height: float | None, counter: str) -> None:
        """`counter` is the widest draw counter to leave room for. No height means "what suits"."""
        self._charts = charts = figure.charts
        self.width, inner = width, max(width - 2 * MARGIN, 1)
        counter_width = lettering.width(counter, font()) + GAP if counter else 0
        heading_font = font(HEADING if width > 500 else 12, bold=True)
        beside = lettering.width(figure.heading, heading_font) + counter_width <= inner
        self.heading = lettering.wrap(figure.heading, heading_font, inner), heading_font
        self.heading_line = 1.4 * heading_font.pixelSize()
        top = MARGIN + len(self.heading[0]) * self.heading_line
        self.counter = QRectF()
        if counter:
            y = MARGIN + 2 if beside else top
            self.counter = QRectF(width - MARGIN - counter_width, y, counter_width, LINE)
            top = max(top, self.counter.bottom())
        legend = _flow(figure.legend(), inner)
        bottom = MARGIN + len(legend) * (LINE + 2)
        self._columns = _columns(figure, inner, height and height - top - bottom)
        self._rows = ceil(len(charts) / self._columns)
        if height is None:
            wanted = min(0.6 * inner / self._columns, 0.45 * inner)
            wanted = max(wanted, 32 * len(charts[0].y.names or ()))
            # Try a generous height, see what the words take, and give each plot what it wants.
            trial = self._rows * (wanted + 100)
            got = self._arrange(QRectF(MARGIN, top, inner, trial))[0].area.height()
            height = top + bottom + trial + self._rows * (wanted - got)
        self.height = height
        self.legend = [
            (mark, QPointF(MARGIN + x, height - bottom + (row + 0.8) * (LINE + 2) - 2))
            for row, entries in enumerate(legend)
            for mark, x in entries
        ]
        self.cells = self._arrange(QRectF(MARGIN, top, inner, height - top - bottom))
        self.fits = width >= 1.5 * _NARROWEST_CELL and all(
            cell.area.width() >= _SMALLEST_PLOT * 1.5
            and cell.area.height() >= max(_SMALLEST_PLOT, LINE * len(chart.y.names or ()))
            for cell, chart in zip(self.cells, charts, strict=True)
        )

    def _arrange(self, body: QRectF) -> list[Cell]:
        """Tick labels take room from the plots, whose size decides the ticks: so go round twice."""
        return self._place(body, self._place(body, []))

    def _place(self, body: QRectF, earlier: list[Cell]) -> list[Cell]:
        charts, columns, rows = self._charts, self._columns, self._rows
        # What a whole row shares is said at its left, and what a column shares at its foot.
        firsts = [(chart, charts[i - i % columns]) for i, chart in enumerate(charts)]
        same_y = all(chart.y.label == first.y.label for chart, first in firsts)
        one_y = all(chart.y == first.y for chart, first in firsts)
        x_labels = [chart.x.label for chart in charts]
        same_x = len(set(x_labels)) == 1 or x_labels == x_labels[:columns] * rows

        title_lines = max((len(cell.title) for cell in earlier), default=1)
        captioned = any(chart.caption != "" for chart in charts)
        y_noted = any(cell.y_ticks.note for cell in earlier)
        above = 10 + LINE * (title_lines + captioned + y_noted) + 3
        x_noted = any(cell.x_ticks.note for cell in earlier)
        x_lines = max((len(cell.x_label) for cell in earlier), default=1) or 1
        below = 4 + LINE * (1 + x_noted + x_lines * (not same_x))
        pitch_y = (body.height() - LINE * x_lines * same_x) / rows
        height = max(pitch_y - above - below, 1)

        y_ticks = [_y_ticks(chart.y, height, body.width() / 2) for chart in charts]
        labels = [lettering.wrap(chart.y.label, font(), height + LINE / 2, 2) for chart in charts]
        lefts = []
        for column in range(columns):
            texts = [line for each in y_ticks[column::columns] for line in _lines(each)]
            numbers = max((lettering.width(text, font()) + 6 for text in texts), default=0)
            label = LINE * max(map(len, labels)) + 2
            lefts.append(
                (numbers if column == 0 or not one_y else GAP * 0.7)
                + (label if column == 0 or not same_y else 0)
            )
        width = max((body.width() - sum(lefts) - GAP * (columns - 0.4)) / columns, 1)

        longest_title = max(lettering.width(chart.title, font(bold=True)) for chart in charts) + 1
        cells = []
        for i, chart in enumerate(charts):
            row, column = divmod(i, columns)
            left = body.left() + sum(lefts[: column + 1]) + column * (width + GAP)
            top = body.top() + row * pitch_y
            area = QRectF(left, top + above, width, height)
            # Long titles may start left of the plot, over its tick labels.
            hang = min(max(longest_title - width - GAP / 2, 0), lefts[column])
            room = hang + width + GAP / 2
            caption = QRectF(left - hang, top + 10 + LINE * title_lines, room, LINE)
            if chart.caption and not chart.title:
                caption.setLeft(MARGIN)
            span = body if columns == 1 else area.adjusted(-GAP / 2, 0, GAP / 2, 0)
            x_label = _x_label(chart.x, area, span, area.bottom() + 12 + LINE * (1 + x_noted))
            cells.append(
                Cell(
                    area,
                    lettering.wrap(chart.title, font(bold=True), room),
                    top + 10,
                    caption,
                    _x_ticks(chart, width),
                    y_ticks[i],
                    x_label=x_label if not same_x or row == rows - 1 else [],
                    shows_y_ticks=column == 0 or not one_y,
                    y_label=labels[i] if column == 0 or not same_y else [],
                    y_label_left=left - lefts[column],
                )
            )
        return cells


def hall_size(figure: Figure) -> tuple[float, float]:
    """The sheet that fills a projector's screen: small, so that its text is read from the back."""
    return (660, 370) if len(figure.charts) <= 2 else (800, 450)


def _columns(figure: Figure, width: float, height: float | None) -> int:
    count = len(figure.charts)
    widest = max(int(width // _NARROWEST_CELL), 1)
    if figure.columns and figure.columns <= widest:
        return figure.columns
    choices = [c for c in (1, 2, 3, 4) if c <= min(count, widest) and -count % c <= 1] or [1]
    if height is None:
        return min(choices, key=lambda c: (ceil(count / c), c))
    shapes = {c: (width / c) / max(height / ceil(count / c), 1) for c in choices}
    # Slightly wide cells look best, and a full grid better than a ragged one.
    return min(choices, key=lambda c: abs(log(shapes[c] / 1.1)) + 0.5 * (-count % c))


def _y_ticks(axis: Axis, height: float, room: float) -> Ticks:
    values, labels, note = ticks(axis, int(min(max(height // (1.7 * LINE) + 1, 2), 7)))
    two_lines = bool(axis.names) and height / (axis.high - axis.low) >= 2 * NAME_LINE
    if two_lines and any(lettering.width(label, font()) > room for label in labels):
        return Ticks(values, ["\n".join(_broken(label, room)) for label in labels], note)
    return Ticks(values, [lettering.elide(label, font(), room) for label in labels], note)


def _broken(name: str, room: float) -> list[str]:
    """Between its parts, if it has any, such as a prior and where that is from."""
    parts = re.split(r"(?<=[)\]],) | · ", name, maxsplit=1)
    if len(parts) == 1:
        return lettering.wrap(name, font(), room, most=2)
    return [lettering.elide(part, font(), room) for part in parts]


def _lines(found: Ticks) -> list[str]:
    return [line for label in found.labels for line in label.splitlines()]


def _x_label(axis: Axis, area: QRectF, span: QRectF, top: float) -> list[tuple[str, QPointF]]:
    """Centred under the plot, as far as `span` allows."""
    placed = []
    for row, line in enumerate(lettering.wrap(axis.label, font(), span.width(), most=2)):
        centre = min(area.center().x(), span.right() - lettering.width(line, font()) / 2)
        placed.append((line, QPointF(centre, top + row * LINE)))
    return placed


def _x_ticks(chart: Chart, width: float) -> Ticks:
    """As many as fit without their labels touching."""
    for most in range(int(min(width // 45 + 1, 10)), 1, -1):
        found = ticks(chart.x, most)
        centres = chart.x.fraction(np.array(found.values)) * width
        halves = [lettering.width(label, font()) / 2 + 5 for label in found.labels]
        spans = zip(centres, halves, strict=True)
        if all(a + half_a <= b - half_b for (a, half_a), (b, half_b) in pairwise(spans)):
            return found
    values, labels, note = ticks(chart.x, 2)
    return Ticks(values[::2][:1], labels[::2][:1], note)


def _flow(marks: list[Mark], room: float) -> list[list[tuple[Mark, float]]]:
    """The legend's entries in centred rows, each with its distance from the left."""
    rows: list[list[tuple[Mark, float]]] = []
    used: list[float] = []
    for mark in marks:
        size = SWATCH + 6 + lettering.width(mark.label, font())
        if not rows or used[-1] + size > room:
            rows.append([])
            used.append(0)
        rows[-1].append((mark, used[-1]))
        used[-1] += size + GAP
    return [
        [(mark, x + max(room - width + GAP, 0) / 2) for mark, x in row]
        for row, width in zip(rows, used, strict=True)
    ]
