"""The thread that runs one experiment."""

from threading import Event

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.stream import Run, stream
from bayes_gui.gui.job import Job


class Worker(Job):
    """Leaves its newest snapshot in `latest`. A signal for each would flood the event loop."""

    began = Signal()

    def __init__(self, experiment: Experiment, parent: QObject) -> None:
        super().__init__(self._stream, parent)
        self._experiment = experiment
        self.stopping = Event()
        self.latest: Run | None = None

    def _stream(self) -> None:
        for run in stream(self._experiment, self.stopping.is_set):
            first, self.latest = self.latest is None, run
            if first:
                self.began.emit()
