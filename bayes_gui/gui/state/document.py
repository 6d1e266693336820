"""The experiment being worked on: what it has set aside, its history, its display and its file."""

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from bayes_gui.declaration import Given
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.lesson import Lesson
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.switching import Aside, Position, filled
from bayes_gui.models.base.inputs import SIMULATED
from bayes_gui.models.base.two_groups import TwoGroups
from bayes_gui.storage.lessons import Origin
from bayes_gui.storage.recovery import SavedFile, Work

_REMEMBERED = 200


class Cause(Enum):
    OPENED = auto()
    EDITED = auto()
    DRAGGED = auto()
    RECALLED = auto()


class Content(NamedTuple):
    """What Save writes, but for the display."""

    experiment: Experiment
    aside: Aside


class Document(QObject):
    changed = Signal(Cause)
    display_changed = Signal()
    lesson_changed = Signal()
    """Its text, or whether it is revealed."""
    work_changed = Signal()
    """What is saved, or where, may be different."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.experiment, self.display = Experiment(), Display()
        self.aside: Aside = {}
        self.past: list[Content] = []
        self.future: list[Content] = []
        self.unfinished: Given = {}
        """The panel's settings, while a mistake is keeping typed data out of the experiment."""
        self.file: SavedFile | None = None
        self.data_file: Path | None = None
        """The file or figure that the user's data were read from."""
        self.origin: Origin | None = None
        """Where the lesson stands among others."""
        self.revealed = True
        self._stored: Content | None = self.content
        self._stored_display = self.display
        self._lesson_data = self._dragging = False

    @property
    def lesson(self) -> Lesson | None:
        return self.display.lesson

    @property
    def position(self) -> Position:
        experiment = self.experiment
        return Position(
            experiment.model, experiment.source, isinstance(experiment.problem, TwoGroups)
        )

    @property
    def content(self) -> Content:
        """While the panel is elsewhere, and has a mistake, the experiment itself is set aside."""
        own = self.position
        return Content(self.experiment, {at: left for at, left in self.aside.items() if at != own})

    @property
    def unsaved(self) -> bool:
        """Whether a lesson's text, the user's own data or a file's settings have changed."""
        own_data = any(position.source != SIMULATED for position in (self.position, *self.aside))
        matters = self.file is not None or (own_data and not self._lesson_data)
        rewritten = self.lesson != self._stored_display.lesson
        return rewritten or (matters and self.content != self._stored)

    @property
    def at_risk(self) -> bool:
        """Whether closing would lose something that is worth a question."""
        return bool(self.unfinished) or self.unsaved

    @property
    def modified(self) -> bool:
        """A change of view would change the file too. How far a lesson has got would not."""
        before, now = (each.copied(conceal=False) for each in (self._stored_display, self.display))
        return self.at_risk or (self.file is not None and before != now)

    def open(
        self,
        experiment: Experiment,
        display: Display,
        example: str | None = None,
        aside: Aside | None = None,
    ) -> None:
        """A lesson opens on its question. `example` names a built-in one."""
        if display.lesson and display.lesson.hide_exact:
            display = display.but(conceal=True)
        self.origin, self.file, self.data_file = example, None, None
        self.revealed = not (display.lesson or display.conceal)
        # The history goes, so that an undo and a save cannot put other data into this file.
        self.past, self.future = [], []
        self.experiment, self.aside, self.display = experiment, aside or {}, display
        self._stored, self._stored_display = self.content, display
        self._lesson_data, self._dragging = bool(example), False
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

    def translate(self, old: tuple[Experiment, Display], new: tuple[Experiment, Display]) -> None:
        """A built-in lesson in another language, but for the words that the user has changed."""
        if self.lesson == old[1].lesson:
            self._stored_display = new[1]
            self.show(lesson=new[1].lesson, heading=new[1].heading)
            self.lesson_changed.emit()
        was, now, will_be = (each.settings() for each in (old[0], self.experiment, new[0]))
        names = {key: word for key, word in will_be.items() if word != was[key] == now.get(key)}
        if names and self._lesson_data:
            self._become(self.experiment.but(**names), Cause.EDITED)

    def mark_saved(self, file: SavedFile) -> None:
        self._stored, self._stored_display = self.content, self.display
        self.file, self.origin, self._lesson_data = file, file.path, False
        self.work_changed.emit()

    def mark_read(self, data_file: Path | None, saved: bool = False) -> None:
        """Say where the data just opened came from. Only a figure holds the settings too."""
        self.data_file = data_file
        if not saved:
            self._stored, self._stored_display = None, Display()
        self.work_changed.emit()

    def work(self) -> Work:
        """What would be lost if the process ended now."""
        parts = self.experiment, self.display, self.aside, self.unfinished
        return Work(*parts, self.file, self.data_file)

    def take_back(self, work: Work) -> None:
        """Put recovered work around its experiment, which has just been opened."""
        self.aside, self.file = work.aside, work.file
        self.mark_read(work.data_file)

    def note_typed_data(self) -> None:
        self._lesson_data = False
        self.work_changed.emit()

    def hold(self, unfinished: Given) -> None:
        self.unfinished = unfinished
        self.work_changed.emit()

    def forget_aside(self) -> None:
        self.past, self.future, self.aside = [*self.past, self.content], [], {}
        self._become(self.experiment, Cause.RECALLED)

    def edit(self, experiment: Experiment, dragging: bool = False) -> None:
        """One drag, of a slider or in a plot, is one step to undo."""
        if experiment == self.experiment:
            self.aside = self.content.aside
            self.hold({})
            return
        if not (dragging and self._dragging):
            self.past = [*self.past[-_REMEMBERED:], self.content]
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
            self.work_changed.emit()

    def _recall(self, source: list[Content], other: list[Content]) -> None:
        if source:
            other.append(self.content)
            experiment, aside = source.pop()
            typed = (
                {Position.of(self.unfinished): filled(self.unfinished)} if self.unfinished else {}
            )
            self.aside = {**aside, **typed}
            self._dragging = False
            self._become(experiment, Cause.RECALLED)

    def _become(self, experiment: Experiment, cause: Cause) -> None:
        self.experiment, self.unfinished = experiment, {}
        self.aside = self.content.aside
        self.changed.emit(cause)
        self.work_changed.emit()
