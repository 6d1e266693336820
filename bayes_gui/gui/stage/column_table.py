"""A table that never shows part of a number."""

from bisect import bisect
from itertools import accumulate

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QScrollBar, QTableWidget

from bayes_gui.gui.controls import describe
from bayes_gui.text.language import _


class ColumnTable(QTableWidget):
    """Shows its first column, and as many whole ones as fit from where `scroller` points."""

    def __init__(self) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.widths: list[int] = []
        self.setAccessibleName(_("Results"))
        self.setFrameShape(QTableWidget.Shape.NoFrame)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 4)
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns.setMinimumSectionSize(1)  # Or `fit` would be overruled.
        columns.setHighlightSections(False)
        self.scroller = QScrollBar(Qt.Orientation.Horizontal)
        describe(self.scroller, _("Results"), _("Show the other columns."))
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        policy = self.scroller.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.scroller.setSizePolicy(policy)
        self.scroller.valueChanged.connect(self.fit)

    def make_room(self, column: int, text: str) -> None:
        needed = self.fontMetrics().horizontalAdvance(text) + 16
        self.widths[column] = max(self.widths[column], needed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroller, event)

    def fit(self) -> None:
        if not self.widths:
            return
        first = min(self.widths[0], self.viewport().width() // 2)
        room, others = self.viewport().width() - first, range(1, len(self.widths))
        self.scroller.setRange(1, min(self._fitting(others[::-1], room), default=1))
        self.scroller.setVisible(self.scroller.maximum() > 1)
        shown = self._fitting(others[self.scroller.value() - 1 :], room)
        self.scroller.setPageStep(len(shown))
        spare = max(room - sum(self.widths[i] for i in shown), 0) // (len(shown) + 1)
        self.setColumnWidth(0, first + spare)
        for column in others:
            self.setColumnHidden(column, column not in shown)
            self.setColumnWidth(column, self.widths[column] + spare)

    def _fitting(self, columns: range, room: int) -> range:
        """The first so many, and at least one."""
        ends = list(accumulate(self.widths[column] for column in columns))
        return columns[: max(bisect(ends, room), 1)]
