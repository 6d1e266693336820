"""Work done off the window's thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QThread, Signal


class Job(QThread):
    """Calls `work` once and reports its result or its exception. `wait` before deleting it."""

    succeeded = Signal(object)
    failed = Signal(Exception)

    def __init__(self, work: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._work = work
        self.finished.connect(self.deleteLater)

    def run(self) -> None:
        try:
            self.succeeded.emit(self._work())
        except Exception as error:
            self.failed.emit(error)
        finally:
            del self._work  # It may refer back to this job, and hold megabytes until a collection.


def join_jobs(owner: QObject) -> None:
    """Wait for the owner's jobs: Qt aborts the process if a running thread is destroyed."""
    for job in owner.findChildren(Job):
        job.wait()
