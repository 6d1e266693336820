"""Launching the window."""

import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import NoReturn

from PySide6.QtCore import QLocale, QSocketNotifier, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui.dialogs import preferences
from bayes_gui.gui.job import abandoned_jobs
from bayes_gui.gui.keeper import Keeper
from bayes_gui.gui.main_window import MainWindow
from bayes_gui.render.start import start_qt
from bayes_gui.render.theme import family
from bayes_gui.storage.atomic import terminations
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import LANGUAGES, set_language


def launch(
    experiment: Experiment,
    display: Display,
    file: Path | None,
    lesson: str | None,
    language: str | None,
    data_file: Path | None = None,
) -> NoReturn:
    """`file` is for the window to open; `data_file` has been read already, into `experiment`."""
    application = start_qt(windowed=True)
    application.setApplicationName("bayes-gui")
    code = language or str(preferences().value("language", QLocale().uiLanguages()[0][:2]))
    missing_font = None
    try:
        family(code)
    except InputError as error:
        code, missing_font = "en", error
    set_language(code if code in LANGUAGES else "en")
    window = MainWindow()

    def show_error(
        kind: type[BaseException], error: BaseException, tb: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, tb)
        if not window.findChildren(QMessageBox):  # An error in painting would repeat for ever.
            window.report(error)

    sys.excepthook = show_error
    window.load(experiment, display, lesson=lesson)
    window.show()
    if missing_font:
        window.report(missing_font)
    if not (experiment.simulated or lesson):
        window.document.mark_read(data_file)
    state = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.StateLocation)
    keeper = Keeper(window.workspace, Path(state) / "recovery")
    window.closed.connect(keeper.retire)
    application.commitDataRequest.connect(keeper.keep_now)  # At a logout.

    def begin() -> None:
        keeper.offer(window.commands.may_discard)
        if file:
            window.commands.open(file)

    QTimer.singleShot(0, window, begin)
    with _interruptible():
        status = QApplication.exec()
        keeper.keep_now()
        window.shut_down()
    keeper.unlock()
    if abandoned_jobs():
        os._exit(status)  # Python's own exit would destroy their threads, and Qt would abort.
    sys.exit(status)


@contextmanager
def _interruptible() -> Iterator[None]:
    """A signal ends the event loop. A socket wakes Python for it, since a timer would cost CPU."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        signal.set_wakeup_fd(writer.fileno())
        for number in (signal.SIGINT, *terminations()):
            signal.signal(number, lambda number, _frame: QApplication.exit(128 + number))
        yield
        signal.set_wakeup_fd(-1)
        notifier.setEnabled(False)
