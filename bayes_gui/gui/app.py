"""Launching the window."""

import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QLocale, QSocketNotifier
from PySide6.QtWidgets import QApplication, QMessageBox

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui.dialogs import preferences
from bayes_gui.gui.main_window import MainWindow
from bayes_gui.render.theme import family
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import LANGUAGES, set_language


def launch(
    experiment: Experiment,
    display: Display,
    file: Path | None,
    lesson: str | None,
    language: str | None,
) -> int:
    QApplication.setApplicationName("bayes-gui")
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
    if file:
        window.commands.open(file)
    with _interruptible():
        status = QApplication.exec()
    window.shut_down()
    return status


@contextmanager
def _interruptible() -> Iterator[None]:
    """Ctrl+C ends the event loop. A socket wakes Python for it, since a timer would cost CPU."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        signal.set_wakeup_fd(writer.fileno())
        signal.signal(signal.SIGINT, lambda _number, _frame: QApplication.exit(130))
        yield
        signal.set_wakeup_fd(-1)
        notifier.setEnabled(False)
