"""Keeps a copy of unsaved work on disk, and offers back what an ended process left."""

import secrets
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject
from PySide6.QtWidgets import QMessageBox

from bayes_gui.gui import dialogs
from bayes_gui.gui.job import Job, abandon_jobs
from bayes_gui.gui.workspace import Workspace
from bayes_gui.render.delay import Delay
from bayes_gui.storage import recovery
from bayes_gui.storage.atomic import replacing, stamp
from bayes_gui.storage.recovery import Work
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

_DELAY_MS = 1000


class _Shelf:
    """One window's folder. The lock beside it is held for as long as that window lives."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / "work.json"
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # Stale only once its process has gone, however old it is.

    def claim(self) -> bool:
        """Qt cannot tell whether a process on another host lives, and so keeps its lock. But it
        removes one on request, unless the file system says that it is still held."""
        lock = self.lock
        return (
            lock.isLocked() or lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))
        )

    def put(self, content: bytes) -> None:
        self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.claim()
        self.folder.mkdir(0o700, exist_ok=True)
        with replacing(self.file, private=True) as file:
            file.write(content)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()


class Keeper(QObject):
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        super().__init__(workspace)
        self._workspace, self._document = workspace, workspace.document
        self._shelf = _Shelf(folder / secrets.token_hex(8))
        self._kept: Work | None = None
        self._retired = self._busy = False
        self._timer = Delay(self, _DELAY_MS, self._keep_in_background)
        self._document.work_changed.connect(self._schedule)
        self._schedule()

    def keep_now(self) -> bool:
        """For when the process may be about to end. False if the work could not be written."""
        if self._retired:
            return True
        self._workspace.flushing.emit()
        self._stop()
        work = self._document.work()
        kept = not self._document.at_risk or work == self._kept
        return kept or self._put((work, recovery.dumps(work)))

    def retire(self) -> None:
        """The user has saved the work or given it up."""
        self._retired = True
        self._clear()

    def unlock(self) -> None:
        """Leave what is kept to the next start."""
        self._shelf.lock.unlock()

    def offer(self, may_discard: Callable[[], bool]) -> None:
        """Ask about each ended window's work, the newest first, until one is restored."""
        shelves = map(_Shelf, self._shelf.folder.parent.glob("?" * len(self._shelf.folder.name)))
        for shelf in sorted(shelves, key=lambda shelf: stamp(shelf.file) or (0, 0), reverse=True):
            if shelf.claim():
                try:
                    if self._settle(shelf, may_discard):
                        return
                finally:
                    shelf.lock.unlock()

    def _settle(self, shelf: _Shelf, may_discard: Callable[[], bool]) -> bool:
        """Restore, discard or leave one window's work. True if no more is to be asked."""
        answer = QMessageBox.StandardButton.Discard
        if kept := stamp(shelf.file):
            kept_at = datetime.fromtimestamp(kept[0] / 1e9)
            answer = dialogs.ask_to_recover(self._workspace.widget, kept_at)
        if answer == QMessageBox.StandardButton.Discard:
            shelf.clear()
            return False
        if answer == QMessageBox.StandardButton.Yes and may_discard():
            try:
                self._restore(recovery.load(shelf.file))
            except InputError as error:
                self._workspace.report(error)
                return False
            if self.keep_now():
                shelf.clear()
        return True

    def _restore(self, work: Work) -> None:
        self._workspace.load(work.experiment, work.display, aside=work.aside)
        self._document.take_back(work)
        if work.unfinished:
            self._workspace.draft.resume(work.unfinished)

    def _schedule(self) -> None:
        if not self._document.at_risk:
            self._clear()
        elif not (self._busy or self._retired):
            self._timer.call()

    def _keep_in_background(self) -> None:
        """Only the slow part: a file that a job wrote could appear after it had been cleared."""
        work = self._document.work()
        if work != self._kept:
            self._busy = True
            job = Job(lambda: (work, recovery.dumps(work)), self)
            job.succeeded.connect(self._put)
            job.failed.connect(self._workspace.report)
            job.start()

    def _put(self, dumped: tuple[Work, bytes]) -> bool:
        work, content = dumped
        self._busy = False
        try:
            self._shelf.put(content)
        except (OSError, InputError) as error:
            said = _("No recovery copy could be kept, so save your work. ({reason})")
            self._workspace.warn(said.format(reason=getattr(error, "strerror", None) or error))
            return False
        self._workspace.warn("")
        self._kept = work
        self._schedule()  # There may have been edits meanwhile.
        return True

    def _stop(self) -> None:
        self._timer.cancel()
        self._busy = False
        abandon_jobs(self)

    def _clear(self) -> None:
        self._stop()
        self._kept = None
        self._shelf.clear()
        self._workspace.warn("")
