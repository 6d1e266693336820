"""What the window's commands act on."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.switching import Aside
from bayes_gui.gui import dialogs
from bayes_gui.gui.state.document import Document
from bayes_gui.gui.state.draft import Draft
from bayes_gui.gui.state.player import Player
from bayes_gui.render.grid import Grid
from bayes_gui.storage.atomic import check_spares, replacing
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _


class Workspace(QObject):
    """The parts that outlast a change of language or theme. Signals reach those that do not."""

    flushing = Signal()
    """What has been typed, and is waiting for a pause, must take effect now."""
    announced = Signal(str)
    warned = Signal()

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.widget = widget
        """The parent for dialogs."""
        self.document, self.player, self.grid = Document(self), Player(self), Grid()
        self.draft = Draft(self.document)
        self.warning = ""

    def load(
        self,
        experiment: Experiment,
        display: Display | None = None,
        lesson: str | None = None,
        aside: Aside | None = None,
    ) -> None:
        """Open an experiment at its first draw. `lesson` names a built-in one."""
        display = display or self.document.display.but(lesson=None, heading="", conceal=False)
        self.document.open(experiment, display, lesson, aside)

    def report(self, error: BaseException) -> None:
        dialogs.report(self.widget, error)

    def warn(self, text: str) -> None:
        """Unlike an announcement, it stands until it is taken back with an empty text."""
        self.warning = text
        self.warned.emit()

    def is_applied(self) -> bool:
        """Whether the document has what the panel shows. If not, the user is told why."""
        self.flushing.emit()
        if mistake := self.draft.mistake:
            self.report(mistake)
        return mistake is None

    def write(self, path: Path, content: bytes, spared: Path | None = None) -> bool:
        try:
            check_spares(path, spared)
            with replacing(path) as file:
                file.write(content)
        except InputError as error:
            self.report(error)
            return False
        self.announce_written(path)
        return True

    def save_csv(self, name: str, content: bytes) -> None:
        """Under a name that the user picks, which cannot be the data file's."""
        if path := dialogs.pick_file(self.widget, _("Save"), "CSV (*.csv)", name):
            self.write(path, content, spared=self.document.data_file)

    def announce_written(self, path: Path) -> None:
        self.announced.emit(_("Wrote “{name}”").format(name=path.name))
