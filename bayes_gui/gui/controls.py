"""Small controls. Each signals only what the user does, so showing a value never echoes back."""

import html
from collections.abc import Callable, Mapping
from math import floor, inf, log10

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QPushButton,
    QSlider,
    QWidget,
)

from bayes_gui.render.delay import Delay
from bayes_gui.text.language import _
from bayes_gui.text.numbers import rounded


def describe(widget: QWidget, name: str, tip: str) -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(f"<p>{html.escape(tip)}</p>")  # As a paragraph, so that it wraps.


def button(text: str, tip: str, action: Callable[[], object]) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    describe(made, text, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves Space to the playback.
    made.clicked.connect(lambda: action())
    return made


def tick_box(text: str, tip: str, action: Callable[[bool], object]) -> QCheckBox:
    box = QCheckBox(text)
    describe(box, text, tip)
    box.clicked.connect(lambda ticked: action(ticked))
    return box


class Note(QLabel):
    """Wrapped plain text that takes no room when there is nothing to say."""

    def __init__(self, mistake: bool = False) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.hide()
        roles = QPalette.ColorRole
        self.setForegroundRole(roles.BrightText if mistake else roles.PlaceholderText)
        self.setMinimumWidth(1)

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


class Choice(QComboBox):
    chosen = Signal(str)

    def __init__(self, labels: Mapping[str, str]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._labels: Mapping[str, str] = {}
        self.offer(labels, next(iter(labels), ""))
        self.activated.connect(lambda: self.chosen.emit(self.currentData()))

    def offer(self, labels: Mapping[str, str], current: str) -> None:
        if labels != self._labels:
            self._labels = labels
            self.clear()
            for key, label in labels.items():
                self.addItem(_(label), key)
            # The list may be wider than the box, whose own text the panel can cut short.
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        self.show_value(current)

    def show_value(self, key: str) -> None:
        self.setCurrentIndex(self.findData(key))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the panel.


class ValueSlider(QSlider):
    """A slider around a value: over ±10 `spread`, or else over a factor of 30 each way."""

    dragged = Signal(float)
    _STEPS = 100

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(-self._STEPS, self._STEPS)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A drag leaves the playback its keys.
        self._centre, self._limits = 0.0, (-inf, inf)
        self._spread: float | None = None
        # At most one run a frame, however fast the mouse reports.
        self._frame = Delay(self, 30, lambda: self.dragged.emit(self._number()))
        self.valueChanged.connect(lambda: self._frame.call())

    def show_value(
        self, value: float, spread: float | None = None, limits: tuple[float, float] | None = None
    ) -> None:
        """`limits` are the most and least that it may give."""
        self._limits = limits or (-inf, inf)
        low, high = self._limits
        spread = spread and min(spread, (high - low) / 10)
        if not (self.isSliderDown() or self._frame.isActive()) and (
            value != self._number() or (self.value() == 0 and spread != self._spread)
        ):
            self._centre, self._spread = value, spread
            with QSignalBlocker(self):
                self.setValue(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _number(self) -> float:
        share = self.value() / self._STEPS
        if not share:
            return self._centre
        if self._spread is None:
            number = rounded(self._centre * 30**share, 3)
        else:
            number = round(self._centre + 10 * self._spread * share, 2 - floor(log10(self._spread)))
        return min(max(number, self._limits[0]), self._limits[1])
