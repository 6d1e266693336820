"""What the File and Edit menus do: open, save, export, copy and paste."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from bayes_gui.experiment.data import Values
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui import dialogs
from bayes_gui.gui.job import Job
from bayes_gui.report.formats import written
from bayes_gui.storage import saved
from bayes_gui.storage.atomic import replacing
from bayes_gui.storage.opening import example, is_saved, opening_view
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.views.page import PRESETS, Page

if TYPE_CHECKING:
    from bayes_gui.datafiles import Reading
    from bayes_gui.gui.main_window import MainWindow
    from bayes_gui.render.export import Subject

_MOST_RECENT = 8


def recent_files() -> list[Path]:
    return [Path(line) for line in str(dialogs.preferences().value("recent", "")).splitlines()]


class Commands(QObject):
    """Dialogs are imported when they are first used, to keep them out of start-up."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._document, self._player = window, window.document, window.player

    def may_discard(self) -> bool:
        """Work on the user's own data is never lost without a question."""
        self._window.panel.flush()
        document = self._document
        if not document.modified:
            return True
        answer = dialogs.ask_about_unsaved_data(self._window, can_save=not document.unfinished)
        if answer == QMessageBox.StandardButton.Save:
            document.edit(document.unsaved[0])
            return self.save() and self.may_discard()
        return answer == QMessageBox.StandardButton.Discard

    def new(self) -> None:
        if self.may_discard():
            self._window.load(Experiment(), Display())

    def open_example(self, name: str) -> None:
        if self.may_discard():
            self._window.load(*example(name), lesson=name)

    def pick_and_open(self) -> None:
        patterns = "*.toml *.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods *.png *.svg"
        kinds = f"{_('Experiments, data and figures')} ({patterns});;{_('All files')} (*)"
        if path := dialogs.pick_file(self._window, _("Open"), kinds):
            self.open(path)

    def open(self, path: Path) -> None:
        if is_saved(path):
            job = Job(lambda: (path, *saved.load(path)), self)
            job.succeeded.connect(self._take_saved)
            job.failed.connect(self._window.report)
            job.start()
        else:
            self.read_data(path)

    def paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self.read_data(text)
        else:
            self._window.report(InputError(_("There is no text on the clipboard.")))

    def read_data(self, source: Path | str) -> None:
        from bayes_gui.gui.importing.data_dialog import DataDialog

        dialog = DataDialog(source, self._window)
        dialog.accepted.connect(lambda: self.take_reading(dialog.reading, source))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def take_reading(self, reading: "Reading", source: Path | str) -> None:
        if not self.may_discard():
            return
        data = reading.settings()
        try:
            experiment = Experiment(**data)
        except InputError:  # Such as equal values: the panel asks for σ.
            self._window.load(self._document.experiment.with_data())
            self._document.note_typed_data("values", data | {"values": Values(reading.values)})
            self._window.draft.resume("values")
            self._window.panel.data.sigma.setFocus()
            return
        self._window.load(experiment, Display(view=opening_view(experiment)))
        self._document.mark_unsaved()
        if isinstance(source, Path):
            self._remember(source)

    def save(self) -> bool:
        return self._save(self._document.path) if self._document.path else self.save_as()

    def save_as(self) -> bool:
        if not self._panel_is_applied():
            return False
        kinds = f"{_('Experiment')} (*.toml)"
        path = dialogs.pick_file(self._window, _("Save"), kinds, "experiment.toml")
        return path is not None and self._save(path)

    def export(self) -> None:
        from bayes_gui.gui.exporting.export_dialog import ExportDialog

        player = self._player
        if self._panel_is_applied() and player.run:
            draws = int(player.run.draws[-1]) if player.playing else player.draws
            dialog = ExportDialog(self._subject(), draws, self._window.grid.enlarged, self._window)
            dialog.exported.connect(self._announce_written)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def save_table(self) -> None:
        if not self._panel_is_applied():
            return
        path = dialogs.pick_file(self._window, _("Save"), "CSV (*.csv)", "results.csv")
        if path and self._player.run:
            text = written(self._player.results, "csv")
            # With a byte-order mark, or Excel would misread anything but ASCII.
            self._write(path, text.encode("utf-8-sig"))

    def copy_figure(self) -> None:
        from bayes_gui.render.export import FittedPage

        if self._panel_is_applied() and self._player.run:
            enlarged = self._window.grid.enlarged
            plots = () if enlarged is None else (enlarged + 1,)
            page = Page(**PRESETS["slide"].size, at=self._player.draws, plots=plots)
            QGuiApplication.clipboard().setImage(FittedPage(self._subject(), page).image())
            self._window.announce(_("Copied"))

    def copy_results(self, form: str) -> None:
        if self._panel_is_applied() and (found := self._player.results):
            QGuiApplication.clipboard().setText(
                written(found, form, self._document.display.accuracy)
            )
            self._window.announce(_("Copied"))

    def _panel_is_applied(self) -> bool:
        """After a mistake, or just after an edit, the run on show belongs to older settings."""
        self._window.panel.flush()
        if mistake := self._window.draft.mistake:
            self._window.report(mistake)
        return mistake is None and self._player.catch_up()

    def _subject(self) -> "Subject":
        from bayes_gui.render.export import Subject

        assert self._player.run is not None
        return Subject(self._player.run, self._document.display, self._window.grid.zooms)

    def _take_saved(self, opened: tuple[Path, Experiment, Display]) -> None:
        path, experiment, display = opened
        if self._window.isVisible() and self.may_discard():
            self._window.load(experiment, display, path if path.suffix.lower() == ".toml" else None)
            self._remember(path)

    def _save(self, path: Path) -> bool:
        document = self._document
        if not self._panel_is_applied():
            return False
        text = saved.dumps(document.experiment, document.display)
        if not self._write(path, text.encode()):
            return False
        document.mark_saved(path)
        self._window.refresh_title()
        self._remember(path)
        return True

    def _write(self, path: Path, content: bytes) -> bool:
        try:
            with replacing(path) as file:
                file.write(content)
        except InputError as error:
            self._window.report(error)
            return False
        self._announce_written(path)
        return True

    def _announce_written(self, path: Path) -> None:
        self._window.announce(_("Wrote “{name}”").format(name=path.name))

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *recent_files()]))[:_MOST_RECENT]
        dialogs.preferences().setValue("recent", "\n".join(map(str, paths)))
