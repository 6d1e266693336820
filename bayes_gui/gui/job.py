"""Work done off the window's thread."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QThread, Signal

_Result = TypeVar("_Result")
_FRAME_SECONDS = 1 / 60
_abandoned: set["Job"] = set()
"""Held until they end, since Qt aborts the process if a running thread is destroyed."""


class Job(QThread):
    """Calls `work` once and reports its result or its exception.

    Before its owner is deleted, it must be joined or abandoned.
    """

    succeeded = Signal(object)
    failed = Signal(Exception)

    def __init__(self, work: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._work = work
        self._reported = False
        self._result: object = None
        self._error: Exception | None = None
        self.finished.connect(self._report)

    def run(self) -> None:
        try:
            self._result = self._work()
        except Exception as error:
            self._error = error
        finally:
            del self._work  # It may refer back to this job, and hold megabytes until a collection.

    def abandon(self) -> None:
        """Let it run on unheard and unowned. Not for work that writes a file."""
        if not self._reported:
            _abandoned.add(self)
            self.setParent(None)

    def _report(self) -> None:
        """On the owner's thread, so that no result slips past `abandon`."""
        self.wait()  # `finished` comes a moment before the thread's very end.
        result, error, self._result, self._error = self._result, self._error, None, None
        self._reported = True
        self.deleteLater()
        if self in _abandoned:
            _abandoned.remove(self)
        elif error:
            self.failed.emit(error)
        else:
            self.succeeded.emit(result)


def awaited(work: Callable[[], _Result]) -> _Result:
    """Its result. Meanwhile the window paints and plays on, and the user's input waits."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(usual / 10)  # A frame asks for the GIL back dozens of times.
    try:
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            while wait([future], _FRAME_SECONDS).not_done:
                QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return future.result()
    finally:
        sys.setswitchinterval(usual)


def join_jobs(owner: QObject) -> None:
    """Wait for the owner's jobs, which have been told to stop."""
    for job in owner.findChildren(Job):
        job.wait()


def abandon_jobs(owner: QObject) -> None:
    for job in owner.findChildren(Job):
        job.abandon()


def abandoned_jobs() -> list[Job]:
    """Those that are still running."""
    return [job for job in _abandoned if job.isRunning()]
