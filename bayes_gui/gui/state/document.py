"""The experiment being worked on: its history, its display settings and its file."""

from enum import Enum, auto
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.lesson import Lesson
from bayes_gui.experiment.settings import Experiment
from bayes_gui.storage.lessons import Origin
from bayes_gui.storage.recovery import SavedFile, Work

_REMEMBERED = 200


class Cause(Enum):
    OPENED = auto()
    EDITED = auto()
    DRAGGED = auto()
    RECALLED = auto()


class Document(QObject):
    """Each source of data keeps its own work and its own file, so switching loses neither."""

    changed = Signal(Cause)
    display_changed = Signal()
    lesson_changed = Signal()
    """Its text, or whether it is revealed."""
    work_changed = Signal()
    """What is saved, or where, may be different."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.experiment, self.display = Experiment(), Display()
        self.past: list[Experiment] = []
        self.future: list[Experiment] = []
        self.latest: dict[str, Experiment] = {}
        """The last experiment with each source."""
        self.unfinished: dict[str, dict[str, Any]] = {}
        """For each source, typed data that a mistake is keeping out of the experiment."""
        self.data_file: Path | None = None
        """The file or figure that the user's data were read from."""
        self.origin: Origin | None = None
        """Where the lesson stands among others."""
        self.revealed = True
        self._stored_lesson: Lesson | None = None
        self._stored: dict[str, Experiment] = {}
        self._files: dict[str, SavedFile] = {}
        self._lesson_data = self._dragging = False

    @property
    def file(self) -> SavedFile | None:
        """Where Save writes: never a simulation in place of the measurements."""
        return self._files.get(self.experiment.source)

    @property
    def lesson(self) -> Lesson | None:
        return self.display.lesson

    @property
    def unsaved(self) -> list[Experiment]:
        """Work on the user's own data, or on a lesson's text, that is in no file; newest first."""
        rewritten = self.lesson != self._stored_lesson
        return [
            experiment
            for source, experiment in reversed(self.latest.items())
            if (rewritten and experiment is self.experiment)
            or not (
                experiment.simulated or self._lesson_data or experiment == self._stored.get(source)
            )
        ]

    @property
    def modified(self) -> bool:
        return bool(self.unfinished or self.unsaved)

    def open(self, experiment: Experiment, display: Display, example: str | None = None) -> None:
        """A lesson opens on its question. `example` names a built-in one."""
        if display.lesson and display.lesson.hide_exact:
            display = display.but(conceal=True)
        self.origin, self._stored_lesson = example, display.lesson
        self.revealed = not (display.lesson or display.conceal)
        # The history goes, so that an undo and a save cannot put other data into this file.
        self.past, self.future, self.latest, self.unfinished = [], [], {}, {}
        self._stored, self._files, self.data_file = {experiment.source: experiment}, {}, None
        self.display, self._lesson_data, self._dragging = display, bool(example), False
        self._become(experiment, Cause.OPENED)
        self.display_changed.emit()
        self.lesson_changed.emit()

    def reveal(self, revealed: bool = True) -> None:
        self.revealed = revealed
        self.show(conceal=not revealed and self.lesson is not None and self.lesson.hide_exact)
        self.lesson_changed.emit()

    def write_lesson(self, lesson: Lesson) -> None:
        """Its author sees all of it. With nothing in it, it is no lesson."""
        titled = self.display.heading == (self.lesson or Lesson()).title
        heading = lesson.title if titled else self.display.heading
        self.show(lesson=None if lesson == Lesson() else lesson, heading=heading)
        self.reveal()
        self.work_changed.emit()

    def translate(self, old: tuple[Experiment, Display], new: tuple[Experiment, Display]) -> None:
        """A built-in lesson in another language, but for the words that the user has changed."""
        if self.lesson == old[1].lesson:
            self._stored_lesson = new[1].lesson
            self.show(lesson=new[1].lesson, heading=new[1].heading)
            self.lesson_changed.emit()
        was, now, will_be = (each.settings() for each in (old[0], self.experiment, new[0]))
        names = {key: word for key, word in will_be.items() if word != was[key] == now.get(key)}
        if names and self._lesson_data:
            self._become(self.experiment.but(**names), Cause.EDITED)

    def mark_saved(self, file: SavedFile) -> None:
        for source in [s for s, other in self._files.items() if other.path == file.path]:
            del self._files[source]  # That source's work has just been written over.
            self._stored.pop(source, None)
        source = self.experiment.source
        self._stored[source], self._files[source] = self.experiment, file
        self.origin, self._stored_lesson, self._lesson_data = file.path, self.lesson, False
        self.work_changed.emit()

    def mark_read(self, data_file: Path | None, saved: bool = False) -> None:
        """Say where the data just opened came from. Only a figure holds the settings too."""
        self.data_file = data_file
        if not saved:
            self._stored, self._stored_lesson = {}, None
        self.work_changed.emit()

    def work(self) -> Work:
        """What would be lost if the process ended now."""
        unsaved, unfinished = tuple(self.unsaved), dict(self.unfinished)
        return Work(unsaved, self.display, unfinished, dict(self._files), self.data_file)

    def take_back(self, work: Work) -> None:
        """Put recovered work around its newest experiment, which has just been opened."""
        self.latest = {experiment.source: experiment for experiment in reversed(work.experiments)}
        self.unfinished, self._files = dict(work.unfinished), dict(work.files)
        self.mark_read(work.data_file)

    def note_typed_data(self, source: str, unfinished: dict[str, Any]) -> None:
        """The user has entered data; `unfinished` is whatever of them could not take effect."""
        self._lesson_data = False
        self.unfinished.pop(source, None)
        if unfinished:
            self.unfinished[source] = unfinished
        self.work_changed.emit()

    def edit(self, experiment: Experiment, dragging: bool = False) -> None:
        """One drag, of a slider or in a plot, is one step to undo."""
        if experiment != self.experiment:
            if not (dragging and self._dragging):
                self.past = [*self.past[-_REMEMBERED:], self.experiment]
            self.future, self._dragging = [], dragging
            self._become(experiment, Cause.DRAGGED if dragging else Cause.EDITED)

    def end_drag(self) -> None:
        self._dragging = False

    def undo(self) -> None:
        self._recall(self.past, self.future)

    def redo(self) -> None:
        self._recall(self.future, self.past)

    def show(self, **changes: object) -> None:
        if (display := self.display.but(**changes)) != self.display:
            self.display = display
            self.display_changed.emit()

    def _recall(self, source: list[Experiment], other: list[Experiment]) -> None:
        if source:
            other.append(self.experiment)
            self._dragging = False
            self._become(source.pop(), Cause.RECALLED)

    def _become(self, experiment: Experiment, cause: Cause) -> None:
        self.latest.pop(experiment.source, None)  # So that the newest comes last.
        self.experiment = self.latest[experiment.source] = experiment
        self.unfinished.pop(experiment.source, None)
        self.changed.emit(cause)
        self.work_changed.emit()
