"""The commands that bring work in and put it away: new, open, paste, save and export."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui import dialogs
from bayes_gui.gui.exporting.outputs import Outputs
from bayes_gui.gui.job import Job, abandon_jobs, awaited
from bayes_gui.gui.state.document import Cause
from bayes_gui.gui.workspace import Workspace
from bayes_gui.models.choosing import with_values_read
from bayes_gui.report.observations import observations_csv
from bayes_gui.storage import saved
from bayes_gui.storage.atomic import stamp
from bayes_gui.storage.lessons import Origin, example, neighbour
from bayes_gui.storage.opening import is_saved, opening_view
from bayes_gui.storage.recovery import SavedFile
from bayes_gui.text.errors import InputError, unread
from bayes_gui.text.language import _

if TYPE_CHECKING:
    from bayes_gui.datafiles import Reading

_MOST_RECENT = 8
_Button = QMessageBox.StandardButton


def recent_files() -> list[Path]:
    return [Path(line) for line in str(dialogs.preferences().value("recent", "")).splitlines()]


def _remember(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))[:_MOST_RECENT]
    dialogs.preferences().setValue("recent", "\n".join(map(str, paths)))


class Commands(QObject):
    """A file that is slow to open gives way to whatever is opened after it."""

    needs_answer = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._widget = workspace, workspace.widget
        self._document = workspace.document
        self._document.changed.connect(self._give_way)
        self.outputs = Outputs(workspace)

    def export(self) -> None:
        self.outputs.export()

    def may_discard(self) -> bool:
        """Work on the user's own data is never lost without a question."""
        self._workspace.flushing.emit()
        document, draft = self._document, self._workspace.draft
        if not document.at_risk:
            return True
        abandon_jobs(self)  # Or a file could arrive behind the question.
        if document.unsaved and (draft.is_elsewhere or not document.unfinished):
            answer = dialogs.ask_about_unsaved_work(self._widget)
        else:
            label = draft.kind.sources[draft.source].label
            answer = dialogs.ask_about_unfinished_data(self._widget, _(label))
        if answer == _Button.Save and document.unsaved:
            draft.go_back()
            return self.save()
        return answer == _Button.Discard

    def new(self) -> None:
        if self.may_discard():
            self._workspace.load(Experiment(), Display())

    def open_example(self, name: str) -> None:
        if self.may_discard():
            self._workspace.load(*example(name), lesson=name)

    def advance(self) -> None:
        """Reveal the answer, playing it if it has not begun; after that, the next lesson."""
        if self._document.revealed:
            self._seek_lesson(1)
            return
        self._document.reveal()
        if self._workspace.player.clock == 0:
            self._workspace.player.restart()

    def retreat(self) -> None:
        """Back to the question; from there, the lesson before."""
        if self._document.revealed:
            self._document.reveal(False)
            self._workspace.player.seek(0.0)
        else:
            self._seek_lesson(-1)

    def save_observations(self) -> None:
        if not self._workspace.is_applied():
            return
        try:
            text = observations_csv(self._document.experiment)
        except InputError as error:
            self._workspace.report(error)
        else:
            self._workspace.save_csv("homework.csv", text.encode())

    def pick_and_open(self) -> None:
        patterns = "*.toml *.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods *.png *.svg"
        kinds = f"{_('Experiments, data and figures')} ({patterns});;{_('All files')} (*)"
        if path := dialogs.pick_file(self._widget, _("Open"), kinds):
            self.open(path)

    def open(self, path: Path) -> None:
        if not is_saved(path):
            self.read_data(path)
            return
        abandon_jobs(self)
        job = Job(lambda: (SavedFile.now(path), saved.load_whole(path)), self)
        job.succeeded.connect(self._take_saved)
        job.failed.connect(self._workspace.report)
        job.start()

    def paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self.read_data(text)
        else:
            self._workspace.report(InputError(_("There is no text on the clipboard.")))

    def read_data(self, source: Path | str) -> None:
        from bayes_gui.gui.importing.data_dialog import DataDialog  # Kept out of start-up.

        abandon_jobs(self)
        dialog = DataDialog(source, self._widget)
        dialog.accepted.connect(lambda: self.take_reading(dialog.reading, source))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def take_reading(self, reading: "Reading", source: Path | str) -> None:
        if not self.may_discard():
            return
        workspace, data = self._workspace, reading.settings()
        data |= {"data_file": source.name} if isinstance(source, Path) else {}
        try:
            experiment = Experiment(**data)
        except InputError:  # The panel asks: for σ if the values are equal, or if they are counts.
            workspace.load(Experiment())
            workspace.draft.resume(with_values_read(data))
            self.needs_answer.emit()
        else:
            workspace.load(experiment, Display(view=opening_view(experiment)))
        self._document.mark_read(source.absolute() if isinstance(source, Path) else None)
        if isinstance(source, Path):
            _remember(source)

    def save(self) -> bool:
        if not self._workspace.is_applied():
            return False
        file = self._document.file
        if file is None:
            return self.save_as()
        if stamp(file.path) in (file.stamp, None):
            return self._save(file.path)
        answer = dialogs.ask_about_changed_file(self._widget, file.path)
        if answer == _Button.Save:
            return self.save_as()
        return answer == _Button.Yes and self._save(file.path)

    def save_as(self) -> bool:
        if not self._workspace.is_applied():
            return False
        kinds = f"{_('Experiment')} (*.toml)"
        path = dialogs.pick_file(self._widget, _("Save"), kinds, "experiment.toml")
        return path is not None and self._save(path)

    def _seek_lesson(self, step: int) -> None:
        origin = self._document.origin
        try:
            found: Origin | None = neighbour(origin, step) if origin else None
        except OSError as error:
            self._workspace.report(unread(error.filename, error))
            return
        if isinstance(found, Path):
            self.open(found)
        elif found:
            self.open_example(found)
        else:
            self._workspace.announced.emit(_("No more lessons"))

    def _give_way(self, cause: Cause) -> None:
        if cause is Cause.OPENED:
            abandon_jobs(self)

    def _take_saved(self, opened: tuple[SavedFile, saved.Saved]) -> None:
        file, (experiment, display, aside) = opened
        before = self._document.file
        if not self.may_discard():
            return
        if (after := self._document.file) and after != before and after.path == file.path:
            return  # The answer was to save into this very file, so what was read is stale.
        self._workspace.load(experiment, display, aside=aside)
        if file.path.suffix.lower() == ".toml":
            self._document.mark_saved(file)
        elif not experiment.simulated:
            self._document.mark_read(file.path, saved=True)
        _remember(file.path)

    def _save(self, path: Path) -> bool:
        content, display = self._document.content, self._document.display
        text = awaited(lambda: saved.dumps(content.experiment, display, content.aside))
        if not self._workspace.write(path, text.encode()):
            return False
        if self._document.content == content:  # A slow file may have opened meanwhile.
            self._document.mark_saved(SavedFile.now(path))
        _remember(path)
        return True
