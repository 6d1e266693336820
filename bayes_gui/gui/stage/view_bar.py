"""The choice of view and of axes, above the plots."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QTabBar, QWidget

from bayes_gui.experiment.display import VIEWS, X_SCALES, Y_RANGES, Display
from bayes_gui.gui.controls import Choice, button, describe
from bayes_gui.gui.state.document import Document
from bayes_gui.render.grid import Grid
from bayes_gui.text.language import _

_APPLIES_TO = {"y_range": ("convergence",), "x_scale": ("convergence", "variance")}


class ViewBar(QWidget):
    def __init__(self, document: Document, grid: Grid, announcement: QWidget) -> None:
        super().__init__()
        self._document = document
        self.tabs = QTabBar(drawBase=False, expanding=False, documentMode=True)
        self.tabs.setAccessibleName(Display.label("view"))
        for label in VIEWS.values():
            self.tabs.addTab(_(label))
        self.choices = {"y_range": Choice(Y_RANGES), "x_scale": Choice(X_SCALES)}
        self.reset = button(_("Reset zoom"), _("Show every plot, whole."), grid.reset_zoom)
        self.reset.setVisible(bool(grid.zooms) or grid.enlarged is not None)
        grid.zoomed.connect(self.reset.setVisible)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 4, 10, 0)
        layout.addWidget(self.tabs, 1, Qt.AlignmentFlag.AlignBottom)
        layout.addWidget(announcement)
        layout.addWidget(self.reset)
        for name, choice in self.choices.items():
            describe(choice, Display.label(name), Display.help(name))
            choice.chosen.connect(partial(self._choose, name))
            layout.addWidget(choice)
        self.setFixedHeight(self.reset.sizeHint().height() + 10)
        self._refresh()
        self.tabs.currentChanged.connect(lambda place: document.show(view=list(VIEWS)[place]))
        document.display_changed.connect(self._refresh)

    def _choose(self, name: str, value: str) -> None:
        self._document.show(**{name: value})

    def _refresh(self) -> None:
        display = self._document.display
        self.tabs.setCurrentIndex(list(VIEWS).index(display.view))
        for name, choice in self.choices.items():
            choice.show_value(getattr(display, name))
            choice.setVisible(display.view in _APPLIES_TO[name])
