"""Fields for text and numbers, which take effect after a pause in typing."""

import re

from PySide6.QtCore import QEvent, QLocale, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QLineEdit,
    QPlainTextEdit,
)

from bayes_gui.render.delay import Delay
from bayes_gui.text.errors import InputError
from bayes_gui.text.numbers import parse_number, shortest

TYPING_PAUSE_MS = 300
_EXPORT_KEY = "Ctrl+E"  # On X11 a text field would take it to mean "end of line".


def decimal_mark() -> str:
    return "," if QLocale().decimalPoint() == "," else "."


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
