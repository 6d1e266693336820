"""The choice of view and of axes, above the plots."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QTabBar, QToolButton, QWidget

from bayes_gui.experiment.display import Display
from bayes_gui.gui.controls import Choice, button, describe
from bayes_gui.gui.state.document import Document
from bayes_gui.render.grid import Grid
from bayes_gui.text.language import _
from bayes_gui.views import catalogue

_CONTROLS = ("updating", "truth", "studies", "x_range", "y_range", "x_scale")


class ViewBar(QWidget):
    def __init__(self, document: Document, grid: Grid, announcement: QWidget) -> None:
        super().__init__()
        self._document = document
        self.tabs = QTabBar(drawBase=False, expanding=False, documentMode=True)
        self.tabs.setAccessibleName(Display.label("view"))
        self._names: list[str] = []
        self.more = QToolButton(
            autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup
        )
        self.more.setText(_("More") + "  ")
        self.more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self.more, _("More"), _("The other views that apply."))
        self.more.setMenu(QMenu(self.more))
        self.more.menu().triggered.connect(lambda action: document.show(view=action.data()))
        self.choices = {name: Choice({}) for name in _CONTROLS}
        self.reset = button(_("Reset zoom"), _("Show every plot, whole."), grid.reset_zoom)
        self.reset.setVisible(bool(grid.zooms) or grid.enlarged is not None)
        grid.zoomed.connect(self.reset.setVisible)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 4, 10, 0)
        layout.addWidget(self.tabs, 0, Qt.AlignmentFlag.AlignBottom)
        layout.addWidget(self.more)
        layout.addStretch()
        layout.addWidget(announcement)
        layout.addWidget(self.reset)
        for name, choice in self.choices.items():
            describe(choice, Display.label(name), Display.help(name))
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            choice.setMinimumWidth(6 * self.fontMetrics().height())  # Three fit a small window.
            choice.chosen.connect(partial(self._choose, name))
            layout.addWidget(choice)
        self.setFixedHeight(self.reset.sizeHint().height() + 10)
        self._refresh()
        self.tabs.currentChanged.connect(lambda place: document.show(view=self._names[place]))
        document.changed.connect(self._refresh)
        document.display_changed.connect(self._refresh)

    def _choose(self, name: str, value: str) -> None:
        self._document.show(**{name: value})

    def _refresh(self) -> None:
        experiment, display = self._document.experiment, self._document.display
        views, current = catalogue.offered(experiment), catalogue.shown(experiment, display)
        names = [
            name for name, view in views.items() if view.prominent(experiment) or name == current
        ]
        with QSignalBlocker(self.tabs):
            if names != self._names:
                self._names = names
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for name in names:
                    self.tabs.addTab(_(views[name].label))
            self.tabs.setCurrentIndex(names.index(current))
        menu = self.more.menu()
        if [action.data() for action in menu.actions()] != (
            rest := [n for n in views if n not in names]
        ):
            for action in menu.actions():
                menu.removeAction(action)
                action.deleteLater()  # It may be the one that is being triggered.
            for name in rest:
                menu.addAction(_(views[name].label)).setData(name)
        self.more.setVisible(bool(rest))
        controls = views[current].controls(experiment, display)
        for name, choice in self.choices.items():
            if name in controls:
                choice.offer(controls[name], str(getattr(display, name)))
            choice.setVisible(name in controls)
