"""The thread that runs one experiment."""

from threading import Event

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.runner import Run, stream
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui.job import Job


class Worker(Job):
    """Leaves its newest snapshot in `latest`. A signal for each would flood the event loop."""

    began = Signal()

    def __init__(self, experiment: Experiment, parent: QObject) -> None:
        super().__init__(self._stream, parent)
        self._experiment = experiment
        self.stopping = Event()
        self.answered = Event()
        """Set at the first snapshot, or at a failure before it."""
        self.latest: Run | None = None

    def _stream(self) -> None:
        try:
            for run in stream(self._experiment, self.stopping.is_set):
                self.latest = run
                if not self.answered.is_set():
                    self.answered.set()
                    self.began.emit()
        finally:
            self.answered.set()
