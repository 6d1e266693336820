"""The numbers under the plots, at the playhead."""

import html
from collections.abc import Mapping
from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QScrollArea,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.experiment.compare import compare_only, remedies
from bayes_gui.gui.controls import Note, button
from bayes_gui.gui.look import current_theme
from bayes_gui.gui.stage.column_table import ColumnTable
from bayes_gui.gui.state.document import Cause
from bayes_gui.gui.state.draft import Draft
from bayes_gui.gui.state.player import Player
from bayes_gui.render.delay import Delay
from bayes_gui.report.table import (
    DIAGNOSTICS,
    columns_of,
    every_column,
    hypotheses,
    remarks,
)
from bayes_gui.text.language import _

# A simulation is about the estimate; a user's own data are about the answer.
_ESTIMATE_FIRST = (
    *("label", "data_mean", "estimate", "estimate_sd", "ess", "pareto_k"),
    *("r_hat", "ess_bulk", "ess_tail", "verdict", "needed", "acceptance"),
    *("mean", "sd", "map", "interval"),
)
_MOST_REMARKS, _FEWEST_LINES = 4, 2
_KNOWN_WITHOUT_THE_ANSWER = ("label", "n", "data_mean", "data_sd", *DIAGNOSTICS)
_ALIGNED = {
    "label": Qt.AlignmentFlag.AlignLeft,
    "verdict": Qt.AlignmentFlag.AlignHCenter,
    "method": Qt.AlignmentFlag.AlignHCenter,
}
_ANSWER_FIRST = (
    *("label", "n", "mean", "sd", "interval", "ahead", "above", "bayes_factor", "rope"),
    *("next_above", "classical", "nuisance", "next", "median"),
)


class _Notes(QScrollArea):
    """Keeps its height whatever it says, so that a note that comes or goes moves no plot."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.note = Note()
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setForegroundRole(QPalette.ColorRole.WindowText)
        self.note.setContentsMargins(10, 0, 10, 0)
        self.setWidget(self.note)
        self._expected = ""

    def make_room(self, text: str) -> None:
        self._expected, metrics = text, self.fontMetrics()
        width = self.width() - 20 - self.verticalScrollBar().sizeHint().width()
        needed = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()
        self.setFixedHeight(max(needed, _FEWEST_LINES * metrics.lineSpacing()) + 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.make_room(self._expected)


class ResultsTable(QWidget):
    def __init__(self, player: Player, draft: Draft) -> None:
        super().__init__()
        document = draft.document
        self._player, self._document, self._draft = player, document, draft
        self._keys: list[str] = []
        self._filled: object = None
        self.table = table = ColumnTable()
        self._notes = _Notes()
        self.remarks = self._notes.note
        self._rearranged = True  # The plots are laid out anew, so the notes may take other room.
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(table)
        layout.addWidget(table.scroller)
        self._remedies: Mapping[str, Mapping[str, Any]] = {}
        tip = _("Look into this note.")
        self.remedies = [button(tip, tip, partial(self._apply_remedy, i)) for i in range(2)]
        notes = QHBoxLayout()
        notes.setContentsMargins(0, 0, 10, 0)
        notes.setSpacing(6)
        notes.addWidget(self._notes, 1)
        for remedy in self.remedies:
            remedy.hide()
            notes.addWidget(remedy)
        layout.addLayout(notes)
        # Digits that change more often than this cannot be read.
        self._soon = Delay(self, 120, self._fill)
        player.moved.connect(self._follow)
        player.arrived.connect(self._arrive)
        document.changed.connect(self._expect)
        player.redisplayed.connect(self.rebuild)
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
        experiment, display = run.experiment, self._player.display
        order = list(_ESTIMATE_FIRST if experiment.about_sampling else _ANSWER_FIRST)
        if experiment.about_sampling and not experiment.simulated:
            order.remove("data_mean")  # The user knows it, and the verdict needs the room.
        unwanted: tuple[str, ...] = (
            () if experiment.about_sampling or display.diagnostics else DIAGNOSTICS
        )
        every = columns_of(run.results(), display)
        columns = sorted(
            (column for column in every if column[0].key not in unwanted),
            key=lambda column: order.index(column[0].key) if column[0].key in order else len(order),
        )
        self._keys, self._remedies = [column[0].key for column in columns], remedies(run.cases)
        if self._rearranged and experiment == self._document.experiment:
            self._notes.make_room("\n".join(remarks(run.results())[:_MOST_REMARKS]))
            self._rearranged = not run.final
        table.setRowCount(len(run.cases))
        table.setColumnCount(len(columns))
        table.setHorizontalHeaderLabels([column[0].heading for column in columns])
        table.widths = [0] * len(columns)
        for place, column in enumerate(columns):
            key, texts = column[0].key, [column[0].heading, *(entry.text for entry in column)]
            texts += [_("Too few to judge")] if key == "verdict" else []
            for text in texts:
                table.make_room(place, text)
            align = _ALIGNED.get(key, Qt.AlignmentFlag.AlignRight)
            items = [QTableWidgetItem() for _entry in column]
            for row, item in enumerate(items):
                table.setItem(row, place, item)
            for each in filter(None, [*items, table.horizontalHeaderItem(place)]):
                each.setTextAlignment(align | Qt.AlignmentFlag.AlignVCenter)
        if "bayes_factor" in self._keys and (
            heading := table.horizontalHeaderItem(self._keys.index("bayes_factor"))
        ):
            weighed = " ".join(hypotheses(run.results(), display))
            heading.setToolTip(f"<p>{html.escape(weighed)}</p>")
        table.setFixedHeight(
            table.horizontalHeader().sizeHint().height() + table.verticalHeader().length()
        )
        self._fill()

    def _expect(self, cause: Cause) -> None:
        cases = self._document.experiment.case_count
        self._rearranged |= cause is Cause.OPENED or cases != self.table.rowCount()

    def _arrive(self, continues: bool) -> None:
        if not continues or not self._player.computing:
            self.rebuild()

    def _follow(self) -> None:
        if self._filled == (self._player.run, self._player.index):
            return
        if not (self._player.playing or self._player.computing):
            self._fill()
        else:
            self._soon.call()

    def _fill(self) -> None:
        run, theme = self._player.run, current_theme()
        if run is None:
            return
        self._filled = run, self._player.index
        results, display = run.results(self._player.index), self._player.display
        rows = zip(*every_column(results, display), strict=True)
        for row, (result, entries) in enumerate(zip(results, rows, strict=True)):
            for entry in entries:
                if entry.key in self._keys:
                    hidden = display.conceal and entry.key not in _KNOWN_WITHOUT_THE_ANSWER
                    self.cell(row, entry.key).setText("?" if hidden else entry.text)
                    self.table.make_room(self._keys.index(entry.key), entry.text)
            verdict = self.cell(row, "verdict")
            verdict.setForeground(theme.tone("neutral" if display.conceal else result.verdict.tone))
            verdict.setToolTip(
                "" if display.conceal else f"<p>{html.escape(result.verdict.text)}</p>"
            )
        self.table.fit()
        # Advice waits for the end, or it would come and go and jog the plots.
        said = [] if display.conceal else remarks(results, alarms=self._player.at_end)
        self.remarks.say("\n".join(said[:_MOST_REMARKS]))
        self._offer(self._remedies if said else {})

    def _offer(self, offers: Mapping[str, Mapping[str, Any]]) -> None:
        for remedy, label in zip_longest(self.remedies, list(offers)[: len(self.remedies)]):
            remedy.setText(label or "")
            remedy.setVisible(label is not None)

    def _apply_remedy(self, place: int) -> None:
        changes = list(self._remedies.values())[place]
        self._draft.derive(lambda: compare_only(self._document.experiment).but(**changes))
