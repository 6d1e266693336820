"""Choose the values in a file or in pasted text, and see them as they were read."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import (
    QSignalBlocker,
    Qt,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.datafiles import (
    Decisions,
    Preview,
    Reading,
    Undecided,
    open_source,
    preview,
)
from bayes_gui.gui.importing.reading_view import Digest, ReadingView, plain_label
from bayes_gui.gui.job import Job, join_jobs
from bayes_gui.text.language import N_, _

_ADVICE = {
    "decimal": N_("Choose the decimal mark."),
    "skip_text": N_("Correct it, or tick “Skip cells that are not numbers”."),
    "summary_rows": N_("Choose whether to skip or keep totals and means."),
    "header": N_("Choose what the first row holds."),
}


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
        self._open = cache(partial(open_source, source))
        self._busy = self._stale = False

        self.sheet, self.column, self.minus = _choice(), _choice(), _choice()
        automatic = (_("Automatic"), None)
        self.header = _choice(automatic, (_("Names"), True), (_("Values"), False))
        self.decimal = _choice(automatic, (_("Point (1.5)"), "point"), (_("Comma (1,5)"), "comma"))
        self.summary_rows = _choice((_("Ask"), None), (_("Skip"), "skip"), (_("Keep"), "keep"))
        self.skip_text = QCheckBox(_("Skip cells that are not &numbers"))
        self.view = ReadingView()
        self.question = plain_label()
        self.question.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.question.setMargin(40)
        self.question.setFrameShape(QLabel.Shape.StyledPanel)
        self._progress = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._progress.setAccessibleName(_("Reading…"))
        self._progress.setMaximumWidth(160)
        self._buttons = QDialogButtonBox()
        self.use = self._buttons.addButton(
            _("&Use these values"), self._buttons.ButtonRole.AcceptRole
        )
        self._buttons.addButton(_("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self._lay_out()

        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.sheet.currentIndexChanged.connect(self._change_sheet)
        for choice in (self.column, self.minus, self.header, self.decimal, self.summary_rows):
            choice.currentIndexChanged.connect(self._read)
        self.skip_text.toggled.connect(self._read)
        self.question.setText(_("Reading…"))
        self._read()

    def done(self, result: int) -> None:
        self._stale = False
        join_jobs(self)
        super().done(result)

    def _lay_out(self) -> None:
        self._form = QFormLayout()
        self._form.setVerticalSpacing(8)
        self._form.addRow(plain_label(_("What to read"), bold=True))
        self._add_choice(_("&Sheet"), self.sheet)
        self._add_choice(_("&Column"), self.column)
        self._add_choice(_("&Minus"), self.minus)
        self.minus.setToolTip(_("For paired data: subtract this column, row by row."))
        how = plain_label(_("How to read it"), bold=True)
        how.setContentsMargins(0, 16, 0, 0)
        self._form.addRow(how)
        self._add_choice(_("&First row"), self.header)
        self._add_choice(_("&Decimal mark"), self.decimal)
        self._add_choice(_("&Totals and means"), self.summary_rows)
        self._form.addRow(self.skip_text)
        self._form.setRowVisible(self.sheet, False)

        self._pages = QStackedWidget()
        self._pages.addWidget(self.question)
        self._pages.addWidget(self.view)
        body = QHBoxLayout()
        body.setSpacing(24)
        body.addLayout(self._form)
        body.addWidget(self._pages, 1)
        foot = QHBoxLayout()
        foot.addWidget(self._progress)
        foot.addWidget(self._buttons, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 18, 18, 14)
        layout.setSpacing(14)
        layout.addLayout(body, 1)
        layout.addLayout(foot)
        self.use.setDefault(True)
        self.resize(960, 580)

    def _add_choice(self, label: str, choice: QComboBox) -> None:
        self._form.addRow(label, choice)
        choice.setAccessibleName(label.replace("&", ""))

    def _change_sheet(self) -> None:
        _offer(self.column, [], None)
        _offer(self.minus, [], None)
        self._read()

    def _read(self) -> None:
        """One job at a time: choices made meanwhile discard its result and start another."""
        self.use.setEnabled(False)
        self._stale = self._busy
        if self._busy:
            return
        self._busy = True
        self._progress.show()
        open_once = self._open
        chosen = self.sheet.currentData(), self.column.currentData(), self.minus.currentData()
        decisions = Decisions(
            self.decimal.currentData(),
            self.skip_text.isChecked(),
            self.summary_rows.currentData(),
            self.header.currentData(),
        )

        def work() -> tuple[Iterable[str], Preview, Digest | None]:
            result = preview(open_once(), *chosen, decisions)
            digest = Digest(result.outcome) if isinstance(result.outcome, Reading) else None
            return open_once().sheet_names, result, digest

        job = Job(work, self)
        job.succeeded.connect(self._arrive)
        job.failed.connect(self._arrive)
        job.start()

    def _arrive(self, result: tuple[Iterable[str], Preview, Digest | None] | Exception) -> None:
        self._busy = False
        self._progress.hide()
        if self._stale:
            self._read()
        elif isinstance(result, Exception):
            self._ask(result)
        else:
            self._show(*result)

    def _show(self, sheets: Iterable[str], result: Preview, digest: Digest | None) -> None:
        columns = [(label, index) for index, label in enumerate(result.columns)]
        _offer(self.sheet, [(name, name) for name in sheets], result.sheet)
        _offer(self.column, columns, result.column)
        _offer(self.minus, [(_("Nothing"), None), *columns], result.minus)
        self._form.setRowVisible(self.sheet, bool(self.sheet.itemText(0)))
        self.minus.setEnabled(len(columns) > 1)
        if digest:
            self.reading = digest.reading
            self.view.show_digest(digest)
            self._pages.setCurrentWidget(self.view)
            self.use.setEnabled(True)
        elif isinstance(result.outcome, Exception):
            self._ask(result.outcome)

    def _ask(self, error: Exception) -> None:
        message = str(error)
        if isinstance(error, Undecided):
            message = f"{error.problem}\n\n{_(_ADVICE[error.field])}"
            control: QWidget = getattr(self, error.field)
            control.setAccessibleDescription(error.problem)
            # Someone stepping through the columns by keyboard keeps their place.
            if not (self.column.hasFocus() or self.minus.hasFocus() or self.sheet.hasFocus()):
                control.setFocus()
        self.question.setText(message)
        self._pages.setCurrentWidget(self.question)


def _choice(*items: tuple[str, object]) -> QComboBox:
    choice = QComboBox()
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choice.setMinimumContentsLength(16)
    for text, value in items:
        choice.addItem(text, value)
    return choice


def _offer(choice: QComboBox, items: Sequence[tuple[str, object]], chosen: object) -> None:
    with QSignalBlocker(choice):
        choice.clear()
        for text, value in items:
            choice.addItem(text, value)
        choice.setCurrentIndex(next((i for i, item in enumerate(items) if item[1] == chosen), 0))
