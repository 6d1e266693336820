"""The thread that solves and runs one experiment."""

from contextlib import suppress
from threading import Event

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.runner import Run, stream
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui.job import Job
from bayes_gui.inference.cancelling import Cancelled


class Worker(Job):
    """Leaves its newest snapshot in `latest`. A signal for each would flood the event loop."""

    began = Signal()

    def __init__(self, experiment: Experiment, parent: QObject) -> None:
        super().__init__(self._stream, parent)
        self._experiment = experiment
        self.stopping = Event()
        """It is to end with the draws that it has."""
        self.cancelling = Event()
        """Nothing more is wanted of it, not even an exact answer."""
        self.latest: Run | None = None

    def _stream(self) -> None:
        stopped, cancelled = self.stopping.is_set, self.cancelling.is_set
        with suppress(Cancelled):
            for run in stream(self._experiment, stopped, cancelled=cancelled, prepared=True):
                first, self.latest = self.latest is None, run
                if first:
                    self.began.emit()
