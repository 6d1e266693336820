"""The thread that streams one run, or one study."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Event
from time import perf_counter
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.studies.study import Study
from bayes_gui.gui.job import Job
from bayes_gui.inference.cancelling import Cancelled

Snapshot = TypeVar("Snapshot", Run, Study)
_LAYOUT_SECONDS = 0.1


class Worker(Job, Generic[Snapshot]):
    """Leaves its newest snapshot in `latest`. A signal for each would flood the event loop."""

    began = Signal()

    def __init__(self, stream: Callable[..., Iterator[Snapshot]], parent: QObject) -> None:
        """`stream` takes the wishes `stopped` and `cancelled`."""
        super().__init__(lambda: self._follow(stream), parent)
        self.stopping = Event()
        """It is to end with what it has."""
        self.cancelling = Event()
        """Nothing more is wanted of it, not even an exact answer."""
        self.latest: Snapshot | None = None
        self._since, self._shown = perf_counter(), Event()
        self.began.connect(self._release_when_painted)

    def seconds_left(self, share_done: float) -> float:
        return (perf_counter() - self._since) * (1 - share_done) / share_done

    def _follow(self, stream: Callable[..., Iterator[Snapshot]]) -> None:
        with suppress(Cancelled):
            for snapshot in stream(stopped=self.stopping.is_set, cancelled=self.cancelling.is_set):
                first, self.latest = self.latest is None, snapshot
                if first:
                    self.began.emit()
                    if not snapshot.final:  # Sharing the GIL would double the window's pause.
                        self._shown.wait(_LAYOUT_SECONDS)

    def _release_when_painted(self) -> None:
        QTimer.singleShot(1, self._shown.set)
