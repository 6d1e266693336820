"""Labelled rows of controls, and sections that fold away."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.gui.controls import Note, describe
from bayes_gui.gui.look import glyph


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
