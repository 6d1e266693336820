"""Export with a live preview. Files are written off the window's thread."""

from collections.abc import Callable
from pathlib import Path
from threading import Event

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPalette, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.gui import dialogs
from bayes_gui.gui.controls import Note, button
from bayes_gui.gui.exporting.export_form import KINDS, ExportForm, Words
from bayes_gui.gui.job import Job, join_jobs
from bayes_gui.inference.cancelling import Cancelled, check
from bayes_gui.render.delay import Delay
from bayes_gui.render.export import FittedPage, Subject, export_still
from bayes_gui.render.movie import Movie
from bayes_gui.report import traces
from bayes_gui.report.formats import FOR_EXCEL
from bayes_gui.storage.atomic import check_spares
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.views.marks import Dots, Role
from bayes_gui.views.page import MOVIES, STILLS


class ExportDialog(QDialog):
    exported = Signal(Path)
    _advanced = Signal(int)

    def __init__(
        self,
        subject: Subject,
        draws: int,
        enlarged: int | None,
        data_file: Path | None,
        words: Words,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._data_file = data_file
        self.setWindowTitle(_("Export"))
        self._cancelling, self._busy = Event(), False
        self.form = ExportForm(subject, draws, enlarged, words)
        self.form.setFixedWidth(30 * self.fontInfo().pixelSize())
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAutoFillBackground(True)
        self.preview.setAccessibleName(_("Preview"))
        self.preview.setBackgroundRole(QPalette.ColorRole.Midlight)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.preview.setMinimumSize(360, 240)
        self.size_note = Note()
        self.progress = QProgressBar()
        self.progress.hide()
        self.progress.setAccessibleName(_("Export"))
        self.cancel = button(_("Cancel"), _("Write nothing."), self.reject)
        self.export = button(_("Export…"), _("Choose a file, and write it."), self._pick)
        self.export.setDefault(True)

        choices, footer, body = QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        choices.addWidget(self.form)
        choices.addStretch()
        body.addLayout(choices)
        body.addSpacing(10)
        body.addWidget(self.preview, 1)
        footer.addWidget(self.size_note, 1)
        footer.addWidget(self.progress, 1)
        footer.addStretch()
        footer.addWidget(self.cancel)
        footer.addWidget(self.export)
        layout = QVBoxLayout(self)
        layout.addLayout(body, 1)
        layout.addLayout(footer)

        self._soon = Delay(self, 0, self._refresh)
        self.form.changed.connect(self._soon.postpone)
        self._advanced.connect(self._advance)
        self.resize(1120, 620)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._soon.postpone()

    def write(self, path: Path) -> None:
        def advance(steps: int) -> None:
            check(self._cancelling.is_set)
            self._advanced.emit(steps)

        try:
            steps, work = self._task(path, advance)
        except InputError as error:
            dialogs.report(self, error)
            return
        self.form.remember()
        self.progress.setRange(0, steps)
        self.progress.setValue(0)
        self._set_busy(True)
        job = Job(lambda: (work(), path)[1], self)
        job.succeeded.connect(self._succeed)
        job.failed.connect(self._fail)
        job.start()

    def done(self, result: int) -> None:
        self._cancelling.set()
        join_jobs(self)
        super().done(result)

    def _task(self, path: Path, advance: Callable[[int], None]) -> tuple[int, Callable[[], None]]:
        kind, subject = self.form.kind, self.form.subject()
        run = subject.run
        keeps_data = kind in STILLS and self.form.page().embed_data and not run.experiment.simulated
        if not keeps_data:
            check_spares(path, self._data_file)
        if kind in STILLS:
            page = self.form.page()
            return 0, lambda: export_still(subject, page, path, advance)
        if kind in MOVIES:
            movie = Movie(subject, self.form.page(), kind)
            return len(movie.indices), lambda: movie.write(path, advance)
        if kind == "traces.csv":
            return 0, lambda: traces.write_traces(run, path, FOR_EXCEL)
        total = int(run.draws[-1]) * len(run.cases)
        return total, lambda: traces.write_draws(run, path, advance, FOR_EXCEL)

    def _refresh(self) -> None:
        kind, subject = self.form.kind, self.form.subject()
        self.form.complain(None)
        try:
            if kind in STILLS + MOVIES:
                self._show_preview(subject, kind)
            else:
                self.preview.setText(_(KINDS[kind]))
                self.size_note.say("")
                self.form.dots.say("")
                if kind == "draws.csv":
                    traces.check_draws(int(subject.run.draws[-1]) * len(subject.run.cases))
        except InputError as error:
            self.form.complain(
                error.field if error.field in self.form.mistakes else "kind", str(error)
            )
            self.export.setEnabled(False)
        else:
            self.export.setEnabled(not self._busy)

    def _show_preview(self, subject: Subject, kind: str) -> None:
        page = self.form.page()
        page.check(kind)
        fitted = FittedPage(subject, page, counter=kind in MOVIES)
        page.check(kind, fitted.inches.height())
        dotted = not subject.run.experiment.simulated and any(
            isinstance(mark, Dots) and mark.role is Role.DATA
            for chart in fitted.sheet.figure.charts
            for mark in chart.marks(fitted.index)
        )
        said = _("The dots show your values. To leave them out, click Data in the legend.")
        self.form.dots.say(said if dotted else "")
        ratio, room = self.devicePixelRatio(), self.preview.size() - QSize(24, 24)
        size = fitted.inches.scaled(room.toSizeF() * ratio, Qt.AspectRatioMode.KeepAspectRatio)
        pixmap = QPixmap.fromImage(fitted.image(size.toSize().expandedTo(QSize(1, 1))))
        pixmap.setDevicePixelRatio(ratio)
        self.preview.setPixmap(pixmap)
        millimetres, pixels = fitted.inches * 25.4, fitted.pixels
        self.size_note.say(
            f"{pixels.width()} × {pixels.height()} px · "
            f"{millimetres.width():.0f} × {millimetres.height():.0f} mm"
        )

    def _pick(self) -> None:
        self._refresh()
        kind = self.form.kind
        name = self.form.subject().display.view + kind if kind.startswith(".") else kind
        kinds = f"{_(KINDS[kind])} (*{Path(name).suffix})"
        if self.export.isEnabled() and (
            path := dialogs.pick_file(self, _("Export to"), kinds, name)
        ):
            self.write(path)

    def _set_busy(self, busy: bool) -> None:
        self._busy = busy
        self.progress.setVisible(busy)
        self.form.setEnabled(not busy)
        self.export.setEnabled(not busy)

    def _advance(self, steps: int) -> None:
        self.progress.setValue(self.progress.value() + steps)

    def _succeed(self, path: Path) -> None:
        self.exported.emit(path)
        self.accept()

    def _fail(self, error: Exception) -> None:
        self._set_busy(False)
        if not isinstance(error, Cancelled):
            dialogs.report(self, error)
