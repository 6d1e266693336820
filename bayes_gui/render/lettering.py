"""Measuring, wrapping and drawing plain text. Nothing here reads it as markup."""

from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout

LINE = 16.0


@lru_cache(maxsize=4096)
def width(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


def elide(text: str, font: QFont, room: float) -> str:
    return QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room + 0.5)


def wrap(text: str, font: QFont, room: float, most: int = 3) -> list[str]:
    if width(text, font) <= room:
        return [text] if text else []
    layout, utf16 = QTextLayout(text, font), text.encode("utf-16-le")
    starts: list[int] = []
    layout.beginLayout()
    while len(starts) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(room)
        starts.append(2 * line.textStart())
    layout.endLayout()
    lines = (utf16[a:b] for a, b in zip(starts, [*starts[1:], len(utf16)], strict=True))
    return [elide(line.decode("utf-16-le").strip(" ·"), font, room) for line in lines]


def write(
    painter: QPainter, text: str, at: QPointF, font: QFont, colour: QColor | str, align: float = 0
) -> None:
    """`at` is level with the middle of a digit. `align` runs from 0 (left) to 1 (right)."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(at + QPointF(-align * width(text, font), 0.36 * font.pixelSize()), text)
