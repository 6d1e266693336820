"""The experiment being worked on: its history, its display settings and its file."""

from enum import Enum, auto
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment

_REMEMBERED = 200


class Cause(Enum):
    OPENED = auto()
    EDITED = auto()
    DRAGGED = auto()
    RECALLED = auto()


class Document(QObject):
    changed = Signal(Cause)
    display_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.experiment, self.display = Experiment(), Display()
        self.path: Path | None = None
        self.unsaved: Experiment | None = None
        """The last experiment with typed or pasted data that are in no file."""
        self.past: list[Experiment] = []
        self.future: list[Experiment] = []
        self._dragging = False

    def open(self, experiment: Experiment, display: Display, path: Path | None = None) -> None:
        # The history goes, so that an undo and a save cannot put other data into this file.
        self.past, self.future, self.unsaved, self.path = [], [], None, path
        self.experiment, self.display, self._dragging = experiment, display, False
        self.changed.emit(Cause.OPENED)
        self.display_changed.emit()

    def edit(self, experiment: Experiment, dragging: bool = False) -> None:
        """One drag of a slider is one step to undo."""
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
        old, self.experiment = self.experiment, experiment
        retyped = any(
            getattr(old, n) != getattr(experiment, n) for n in ("values", "n", "mean", "sd")
        )
        if not experiment.simulated and (retyped or self.unsaved):
            self.unsaved = experiment
        if experiment.source != old.source:
            self.path = None  # Or Save would put a simulation in place of the measurements.
        self.changed.emit(cause)
