"""The numbers under the plots, at the playhead."""

import html
from bisect import bisect
from itertools import accumulate

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from bayes_gui.gui.controls import Note, single_shot
from bayes_gui.gui.look import current_theme
from bayes_gui.gui.state.document import Document
from bayes_gui.gui.state.player import Player
from bayes_gui.report.table import applicable_columns, entries, remarks
from bayes_gui.text.language import _

# A simulation is about the estimate; a user's own data are about the answer.
_ESTIMATE_FIRST = (
    *("label", "data_mean", "estimate", "estimate_sd", "ess", "pareto_k", "verdict", "needed"),
    *("mean", "sd", "map", "interval"),
)
_ALIGNED = {
    "label": Qt.AlignmentFlag.AlignLeft,
    "verdict": Qt.AlignmentFlag.AlignHCenter,
    "method": Qt.AlignmentFlag.AlignHCenter,
}
_ANSWER_FIRST = (
    *("label", "mean", "sd", "median", "interval", "above", "bayes_factor"),
    *("estimate", "verdict", "needed"),
)


class _Table(QTableWidget):
    """Stretches the columns that fit to fill the width, so that none is cut by the edge."""

    def __init__(self) -> None:
        super().__init__()
        self.widths: list[int] = []

    def make_room(self, column: int, text: str) -> None:
        needed = self.fontMetrics().horizontalAdvance(text) + 16
        self.widths[column] = max(self.widths[column], needed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def fit(self) -> None:
        room = self.viewport().width()
        fitting = max(bisect(list(accumulate(self.widths)), room), 1)
        spare = max(room - sum(self.widths[:fitting]), 0) // fitting
        for column, width in enumerate(self.widths):
            self.setColumnWidth(column, width + spare * (column < fitting))


class ResultsTable(QWidget):
    def __init__(self, player: Player, document: Document) -> None:
        super().__init__()
        self._player, self._document = player, document
        self._keys: list[str] = []
        self._filled: object = None
        self.table = table = _Table()
        table.setShowGrid(False)
        table.setAlternatingRowColors(True)
        table.setWordWrap(False)
        table.setAccessibleName(_("Results"))
        table.setFrameShape(QTableWidget.Shape.NoFrame)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        table.verticalHeader().setMinimumSectionSize(1)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.horizontalHeader().setHighlightSections(False)
        self.remarks = Note()
        self.remarks.setForegroundRole(QPalette.ColorRole.WindowText)
        self.remarks.setContentsMargins(10, 4, 10, 6)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(table)
        layout.addWidget(self.remarks)
        # Digits that change more often than this cannot be read.
        self._soon = single_shot(self, 120, self._fill)
        player.moved.connect(self._follow)
        player.arrived.connect(self._arrive)
        document.display_changed.connect(self.rebuild)
        self.rebuild()

    def cell(self, row: int, key: str) -> QTableWidgetItem:
        item = self.table.item(row, self._keys.index(key))
        assert item is not None
        return item

    def rebuild(self) -> None:
        """Choose and size the columns by the newest draw, so that they hold still in playback."""
        if self._player.run is None:
            return
        run, table = self._player.run, self.table
        about_sampling = run.experiment.simulated or len(run.experiment.methods) > 1
        order = _ESTIMATE_FIRST if about_sampling else _ANSWER_FIRST
        columns = sorted(
            applicable_columns(run.results(), self._document.display.accuracy),
            key=lambda column: order.index(column[0].key) if column[0].key in order else len(order),
        )
        self._keys = [column[0].key for column in columns]
        table.setRowCount(len(run.cases))
        table.setColumnCount(len(columns))
        table.setHorizontalHeaderLabels([column[0].heading for column in columns])
        table.widths = [0] * len(columns)
        for place, column in enumerate(columns):
            key, texts = column[0].key, [column[0].heading, *(entry.text for entry in column)]
            texts += [_("Too few to judge")] if key == "verdict" else []
            table.make_room(place, max(texts, key=len))
            align = _ALIGNED.get(key, Qt.AlignmentFlag.AlignRight)
            items = [QTableWidgetItem() for _entry in column]
            for row, item in enumerate(items):
                table.setItem(row, place, item)
            for each in filter(None, [*items, table.horizontalHeaderItem(place)]):
                each.setTextAlignment(align | Qt.AlignmentFlag.AlignVCenter)
        table.setFixedHeight(
            table.horizontalHeader().sizeHint().height()
            + table.verticalHeader().length()
            + table.horizontalScrollBar().sizeHint().height()
        )
        self._fill()

    def _arrive(self, continues: bool) -> None:
        if not continues or not self._player.computing:
            self.rebuild()

    def _follow(self) -> None:
        if self._filled == (self._player.run, self._player.index):
            return
        if not (self._player.playing or self._player.computing):
            self._fill()
        elif not self._soon.isActive():
            self._soon.start()

    def _fill(self) -> None:
        run, theme = self._player.run, current_theme()
        if run is None:
            return
        self._filled = run, self._player.index
        results = run.results(self._player.index)
        for row, result in enumerate(results):
            for entry in entries(result, self._document.display.accuracy):
                if entry.key in self._keys:
                    self.cell(row, entry.key).setText(entry.text)
                    self.table.make_room(self._keys.index(entry.key), entry.text)
            verdict = self.cell(row, "verdict")
            verdict.setForeground(theme.tone(result.verdict.tone))
            verdict.setToolTip(f"<p>{html.escape(result.verdict.text)}</p>")
        self.table.fit()
        # Advice waits for the end, or it would come and go and jog the plots.
        self.remarks.say("\n".join(remarks(results, alarms=self._player.at_end)))
