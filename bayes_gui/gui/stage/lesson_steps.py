"""The buttons that go through a lesson, in its pane or under a presentation."""

import html
from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bayes_gui.gui.controls import button
from bayes_gui.gui.state.document import Document
from bayes_gui.text.language import _


def as_html(text: str) -> str:
    """An author's text stays text."""
    return html.escape(text).replace("\n", "<br>")


class LessonSteps(QWidget):
    def __init__(self, document: Document, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._document = document
        self.back, self.onward = (
            button(text, f"{action.text()} ({action.shortcut().toString()})", action.trigger)
            for text, action in ((_("Back"), actions["retreat"]), ("", actions["advance"]))
        )
        self.onward.setAccessibleName(actions["advance"].text())
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.back)
        layout.addWidget(self.onward, 1)
        document.lesson_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.onward.setText(_("Next lesson") if self._document.revealed else _("Reveal"))
