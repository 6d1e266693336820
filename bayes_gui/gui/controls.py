"""Small controls. Each signals only what the user does, so showing a value never echoes back."""

import html
import re
from collections.abc import Callable, Collection, Mapping
from math import floor, inf, log10

from PySide6.QtCore import QEvent, QLocale, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.gui.look import glyph
from bayes_gui.render.delay import Delay
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.numbers import parse_number, rounded, shortest

TYPING_PAUSE_MS = 300
_EXPORT_KEY = "Ctrl+E"  # On X11 a text field would take it to mean "end of line".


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


def decimal_mark() -> str:
    return "," if QLocale().decimalPoint() == "," else "."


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


class Entry(QLineEdit):
    """Text that takes effect after a pause in typing, or on leaving the field."""

    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._pause = Delay(self, TYPING_PAUSE_MS, self.entered.emit)
        self.textEdited.connect(self._pause.postpone)
        self.editingFinished.connect(self.flush)

    def event(self, event: QEvent) -> bool:
        """Once the text has taken effect, undo is the window's, which undoes the setting."""
        if _claims(event, "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y") and not self._pause.isActive():
            return False
        return not _claims(event, _EXPORT_KEY) and super().event(event)

    def flush(self) -> None:
        self._pause.flush()

    def value(self) -> object:
        return self.text()

    def show_value(self, value: object, keep_typing: bool = False) -> None:
        if not (keep_typing and (self.hasFocus() or self._pause.isActive())):
            self._pause.cancel()
            self.setText(self._text(value))
            self.setCursorPosition(0)

    def _text(self, value: object) -> str:
        if isinstance(value, tuple | list):
            words = (shortest(v) if isinstance(v, float) else str(v) for v in value)
            return ", ".join(words).replace("inf", "normal")
        return "" if value is None else str(value)


class TextBox(QPlainTextEdit):
    def event(self, event: QEvent) -> bool:
        return not _claims(event, _EXPORT_KEY) and super().event(event)


class PausingBox(TextBox):
    """As an `Entry`, for text that needs a few lines."""

    entered = Signal()

    def __init__(self, lines: int) -> None:
        super().__init__(tabChangesFocus=True)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
        self._words: list[list[str]] = []
        self._pause = Delay(self, TYPING_PAUSE_MS, self._enter)
        self.textChanged.connect(self._pause.postpone)

    def flush(self) -> None:
        self._pause.flush()

    def text(self) -> str:
        return self.toPlainText()

    def value(self) -> object:
        return self.text()

    def show_value(self, value: object, keep_typing: bool = False) -> None:
        if not (keep_typing and (self.hasFocus() or self._pause.isActive())):
            self.setPlainText("" if value is None else str(value))
            self._pause.cancel()
            self._words = self._layout()

    def _enter(self) -> None:
        before, self._words = self._words, self._layout()
        if self._words != before:
            self.entered.emit()

    def _layout(self) -> list[list[str]]:
        """The text, less spacing that means nothing."""
        lines = self.toPlainText().splitlines()
        return [re.findall(r"\S+|\t", line.strip()) for line in lines if line.strip()]


def _claims(event: QEvent, *shortcuts: str) -> bool:
    """Whether a field is being offered one of these shortcuts ahead of the menus."""
    return (
        event.type() == QEvent.Type.ShortcutOverride
        and isinstance(event, QKeyEvent)
        and QKeySequence(event.keyCombination()).toString() in shortcuts
    )


class NumberEntry(Entry):
    def value(self) -> float | str | None:
        """The number, read in the user's locale; or the text, for the setting to complain of."""
        try:
            return parse_number(self.text(), decimal_mark()) if self.text().strip() else None
        except InputError:
            return self.text()

    def _text(self, value: object) -> str:
        if isinstance(value, int | float):
            return shortest(value).replace(".", decimal_mark())
        return super()._text(value)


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


class Form(QWidget):
    """Labelled rows, each with room under it for a mistake."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        self._grid.setColumnMinimumWidth(0, 7 * self.fontInfo().pixelSize())
        self._grid.setColumnStretch(1, 1)
        self._grid.setColumnStretch(2, 1)
        self._rows: dict[str, list[QWidget]] = {}
        self._shared: dict[str, bool] = {}
        self.mistakes: dict[str, Note] = {}

    def add(self, key: str, label: str, tip: str, *widgets: QWidget, wide: bool = False) -> None:
        """One or two controls beside a label; with none, or if `wide`, across the whole row."""
        row, first = 3 * len(self._rows) + 1, int(bool(label) and not wide)
        self._rows[key] = [*widgets]
        if label:
            caption = QLabel(label)
            caption.setBuddy(widgets[0])
            self._grid.addWidget(caption, row - wide, 0, 1, 3 if wide else 1)
            self._rows[key].append(caption)
        for i, widget in enumerate(widgets):
            if not widget.accessibleName():
                describe(widget, label or tip, tip)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
            columns = (first, 3 - first) if len(widgets) == 1 else (1 + i, 1)
            self._grid.addWidget(widget, row, columns[0], 1, columns[1])
        self.mistakes[key] = Note(mistake=True)
        self._grid.addWidget(self.mistakes[key], row + 1, 0, 1, 3)

    def reveal(self, key: str, visible: bool) -> None:
        for widget in self._rows[key]:
            widget.setVisible(visible)

    def focus(self, key: str) -> None:
        for widget in self._rows.get(key, [])[:1]:
            widget.setFocus()

    def reveal_only(self, keys: Collection[str]) -> None:
        for key in self._rows:
            self.reveal(key, key in keys)

    def relabel(self, key: str, label: str, tip: str) -> None:
        *widgets, caption = self._rows[key]
        if isinstance(caption, QLabel) and caption.text() != label:
            caption.setText(label)
            for widget in widgets:
                describe(widget, label, tip)

    def share_row(self, key: str, shared: bool) -> None:
        """Give the second of a row's two controls its half, or hide it and give the first all."""
        first, second = self._rows[key][:2]
        if self._shared.get(key) != shared:
            self._shared[key] = shared
            self._grid.removeWidget(first)
            self._grid.addWidget(first, 3 * list(self._rows).index(key) + 1, 1, 1, 2 - shared)
        second.setVisible(shared and not first.isHidden())

    def complain(self, key: str | None, message: str = "") -> None:
        """Show one mistake, or with no key none."""
        for name, note in self.mistakes.items():
            note.say(message if name == key else "")


class Section(QWidget):
    """A titled group that folds away."""

    def __init__(self, title: str, body: QWidget, unfolded: bool = True) -> None:
        super().__init__()
        self.body = body
        self.header = QToolButton(autoRaise=True)
        self.header.setText(title)
        self.header.setAccessibleName(title)
        self.header.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bold = self.header.font()
        bold.setBold(True)
        self.header.setFont(bold)
        self.header.clicked.connect(lambda: self.unfold(self.body.isHidden()))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.header)
        layout.addWidget(body)
        body.setContentsMargins(6, 0, 0, 0)
        self.unfold(unfolded)

    def unfold(self, unfolded: bool = True) -> None:
        self.body.setVisible(unfolded)
        self.header.setIcon(glyph("unfolded" if unfolded else "folded"))
