"""The box in which values are typed: numbers, or two words."""

import re

from PySide6.QtCore import QSignalBlocker, Signal

from bayes_gui.gui.controls import TYPING_PAUSE_MS, TextBox, decimal_mark
from bayes_gui.models.data import Values
from bayes_gui.render.delay import Delay
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.numbers import parse_values, shortest, significant, to_precision

_MOST_EDITABLE = 2000


class ValuesBox(TextBox):
    entered = Signal()

    def __init__(self, lines: int) -> None:
        super().__init__(tabChangesFocus=True)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
        self._words: list[list[str]] = []
        self._pause = Delay(self, TYPING_PAUSE_MS, self._enter)
        self.textChanged.connect(self._pause.postpone)

    def flush(self) -> None:
        self._pause.flush()

    def value(self) -> Values | str:
        """The numbers, read in the user's locale; or the text, for the model to read or refuse."""
        text = self.toPlainText()
        try:
            return Values(parse_values(text, decimal_mark()))
        except InputError:
            return text

    def show_value(self, values: object, typing: bool, words: tuple[str, str] = ("", "")) -> None:
        """`words` stand for 0 and 1, if they are single words."""
        long = isinstance(values, Values) and len(values) > _MOST_EDITABLE
        self.setReadOnly(long)
        if typing:
            return
        text = values if isinstance(values, str) else ""
        if isinstance(values, Values):
            first = values.array[:_MOST_EDITABLE]
            if values.are_binary and all(words[int(k)].isalnum() for k in set(first)):
                text = "  ".join(words[int(value)] for value in first)
            else:
                text = "  ".join(map(shortest, first)).replace(".", decimal_mark())
        self._pause.cancel()
        with QSignalBlocker(self):
            self.setPlainText(text + " …" * long)
        self._words = self._layout()

    def _enter(self) -> None:
        before, self._words = self._words, self._layout()
        if self._words != before:
            self.entered.emit()

    def _layout(self) -> list[list[str]]:
        """The text, less spacing that means nothing."""
        lines = self.toPlainText().splitlines()
        return [re.findall(r"\S+|\t", line.strip()) for line in lines if line.strip()]


def as_read(values: object) -> str:
    if not isinstance(values, Values):
        return ""
    n, mean, sd = values.summary
    return _("n = {n:,}, mean {mean}, SD {sd}").format(
        n=n, mean=to_precision(mean, sd and sd / 100), sd=significant(sd, 4)
    )
