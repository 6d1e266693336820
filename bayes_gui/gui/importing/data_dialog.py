"""Choose the values in a file or in pasted text, on a view of the sheet itself."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.datafiles import Decisions, Reading, Undecided
from bayes_gui.datafiles.measure import BESIDE, INDEPENDENT, ROLES
from bayes_gui.datafiles.sheet import Cell
from bayes_gui.experiment.settings import MOST_CASES
from bayes_gui.gui.controls import Note
from bayes_gui.gui.importing.choices_form import ChoicesForm
from bayes_gui.gui.importing.preview import (
    WIDE_ROLES,
    Choices,
    Design,
    Preview,
    Previewer,
    cell_of,
    column_at,
)
from bayes_gui.gui.importing.questions import QuestionList, questions_of
from bayes_gui.gui.importing.reading_view import ReadingView
from bayes_gui.gui.importing.sheet_view import SheetView
from bayes_gui.gui.job import Job, abandon_jobs
from bayes_gui.text.language import _

_SIZE, _FRAME = QSize(1060, 700), QSize(20, 60)


class DataDialog(QDialog):
    """`source` is a file, or pasted text. Once the dialog is accepted, `reading` is the result."""

    reading: Reading

    def __init__(self, source: Path | str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(
            _("Data from {file}").format(file=source.name)
            if isinstance(source, Path)
            else _("Pasted data")
        )
        self._previewer = Previewer(source)
        self._choices = Choices()
        self._shown = Preview(self._choices)
        self._busy = False

        self.form, self.questions = ChoicesForm(), QuestionList()
        self.sheet, self.view = SheetView(), ReadingView()
        self._progress = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._progress.setAccessibleName(_("Reading…"))
        self._progress.setMaximumWidth(160)
        self._buttons = buttons = QDialogButtonBox()
        self.use = buttons.addButton(_("&Use these values"), buttons.ButtonRole.AcceptRole)
        buttons.addButton(_("Cancel"), buttons.ButtonRole.RejectRole)
        self._lay_out()

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.form.chosen.connect(self._choose)
        self.questions.answered.connect(self._choose)
        self.sheet.cell_chosen.connect(lambda row, column: self._choose("column", (row, column)))
        self.sheet.rows_chosen.connect(self._choose_rows)
        self.sheet.cells.toggled.connect(self._toggle)
        self.view.title.setText(_("Reading…"))
        self._read()

    def accept(self) -> None:
        self.form.rows.flush()  # What was just typed may change the values.
        self.form.missing.flush()
        if self.use.isEnabled():
            super().accept()

    def done(self, result: int) -> None:
        abandon_jobs(self)
        super().done(result)

    def _lay_out(self) -> None:
        hint = Note()
        hint.say(_("Click a column, drag over rows, or untick a value to leave it out."))
        middle = QVBoxLayout()
        middle.setSpacing(8)
        middle.addWidget(self.questions)
        middle.addWidget(self.sheet, 1)
        middle.addWidget(hint)
        middle.addSpacing(4)
        middle.addWidget(self.view)
        body = QHBoxLayout()
        body.setSpacing(24)
        body.addWidget(self.form)
        body.addLayout(middle, 1)
        bottom = QHBoxLayout()
        bottom.addWidget(self._progress)
        bottom.addWidget(self._buttons, 1)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 18, 18, 14)
        layout.setSpacing(14)
        layout.addLayout(body, 1)
        layout.addLayout(bottom)
        self.use.setDefault(True)
        self.sheet.setFocus()
        self.resize(self.screen().availableSize().boundedTo(_SIZE + _FRAME) - _FRAME)

    def _choose(self, name: str, value: Any) -> None:
        """An answer about one sheet or column is not taken for an answer about the next."""
        choices, decisions = self._choices, self._choices.decisions
        if name == "sheet":
            choices = Choices(sheet=value)
        elif name == "column":
            if not self._is_another_column(*value):
                return
            decisions = replace(decisions, missing=(), success="", unticked=frozenset())
            choices = replace(choices, column=value, decisions=decisions)
            if choices.role == BESIDE:
                choices = replace(choices, partners=(), role="")
        elif name in ROLES:
            choices = replace(choices, partners=(value,) if value else (), role=name)
        elif name == "wide":
            role = WIDE_ROLES[value or Design.ONE]
            choices = _with_columns(choices, _columns_for(role, self._shown), role)
        elif name == "beside":
            choices = _with_columns(choices, value, BESIDE) if value else choices
        elif name == "by":
            choices = _grouped(choices, value, Design.EACH if value else Design.POOLED)
        elif name == "design":
            column = self._shown.group_column
            choices = _grouped(choices, cell_of(column) if column else None, value)
        elif name in ("group", "second", "pair_by"):
            choices = replace(choices, **{name: value})
        else:
            value = getattr(Decisions(), name) if value is None else value
            choices = replace(choices, decisions=replace(decisions, **{name: value}))
        self._choices = choices
        self.sheet.cells.decisions = choices.decisions
        self.sheet.viewport().update()
        self._read()

    def _is_another_column(self, row: int, index: int) -> bool:
        column = column_at(self._shown.columns, (row, index))
        chosen = column_at(self._shown.columns, self._choices.column) or self._shown.column
        return column is not None and column is not chosen

    def _choose_rows(self, first: int, last: int) -> None:
        self.form.rows.show_value(f"{first + 1}-{last + 1}")
        self._choose("rows", self.form.rows.text())

    def _toggle(self, row: int, column: int) -> None:
        cell = self.sheet.cells.tick_of(row, column)
        self._choose("unticked", self._choices.decisions.unticked ^ {cell})

    def _read(self) -> None:
        """One job at a time: choices made meanwhile discard its result and start another."""
        self.use.setEnabled(False)
        if self._busy:
            return
        self._busy = True
        self._progress.show()
        choices = self._choices
        job = Job(partial(self._previewer.preview, choices), self)
        job.succeeded.connect(self._arrive)
        job.failed.connect(lambda error: self._arrive(Preview(choices, error=error)))
        job.start()

    def _arrive(self, shown: Preview) -> None:
        self._busy = False
        self._progress.hide()
        if shown.choices is not self._choices:
            self._read()
            return
        earlier, self._shown = self._shown, shown
        self.form.show_preview(shown)
        self.sheet.show_preview(shown)
        self.view.show_preview(shown)
        focus = self.focusWidget()
        was_answering = focus is not None and self.questions.isAncestorOf(focus)
        self.questions.ask([*questions_of(shown)])
        if shown.reading:
            self.reading = shown.reading
            self.use.setEnabled(True)
        self._point_at_what_is_new(earlier)
        if was_answering:
            self._focus_next_step()

    def _point_at_what_is_new(self, earlier: Preview) -> None:
        error, column = self._shown.error, self._shown.column
        self._layout.activate()  # The questions have just changed the room for the sheet.
        if isinstance(error, Undecided) and error.cells:
            index, rows = next(iter(error.cells.items()))
            self.sheet.reveal(rows[0], index)
        elif column and not (earlier.column and cell_of(earlier.column) == cell_of(column)):
            self.sheet.reveal(max(column.table.start, self.sheet.rowAt(0)), column.index)

    def _focus_next_step(self) -> None:
        """Someone who answers by keyboard goes on to the next question, or else to the end."""
        waiting = [card for card in self.questions.cards if not card.question.given]
        (next(iter(waiting[0].buttons.values())) if waiting else self.use).setFocus()


def _columns_for(role: str, shown: Preview) -> list[Cell]:
    """Those that are chosen already come first. Side by side, they keep the sheet's order."""
    columns = [*dict.fromkeys(c for c in (shown.column, *shown.partners, *shown.alike) if c)]
    cells = [*map(cell_of, columns)]
    return sorted(cells[:MOST_CASES]) if role == BESIDE else cells[: 2 if role else 1]


def _with_columns(choices: Choices, cells: list[Cell], role: str) -> Choices:
    return replace(choices, column=cells[0], partners=tuple(cells[1:]), role=role)


def _grouped(choices: Choices, by: Cell | None, design: Design | None) -> Choices:
    """Groups are either the labels of one column or columns themselves, so the labels take over."""
    if choices.role in INDEPENDENT and design not in (None, Design.POOLED):
        choices = replace(choices, partners=(), role="")
    return replace(choices, by=by, design=design)
