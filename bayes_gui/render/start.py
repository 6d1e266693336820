"""Starting Qt, with advice in place of an abort when the machine lacks something."""

import ctypes
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_PACKAGES = (
    "libegl1 libgl1 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)


def start_qt(windowed: bool) -> "QApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_missing_library(error)) from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    arguments = ["bayes-gui"]
    if sys.platform == "linux":
        if not windowed:
            arguments += ["-platform", "offscreen"]
        elif not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
            raise InputError(_no_display())

    def intercept(kind: QtMsgType, _context: object, _message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            _explain_and_exit()

    previous = qInstallMessageHandler(intercept)
    application = QApplication(arguments)
    qInstallMessageHandler(previous)
    return application


def _explain_and_exit() -> NoReturn:
    """Qt aborts if its handler returns, and often blames the wrong library."""
    from PySide6.QtCore import QLibraryInfo

    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        if sys.platform == "linux":
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        message = _no_display()
    except OSError as error:
        message = _missing_library(error)
    print(message, file=sys.stderr, flush=True)
    os._exit(2)


def _no_display() -> str:
    return _(
        "There is no display to open a window on. Without one, use “bayes-gui run” for the "
        "numbers or “bayes-gui export figure.png” for the figure."
    )


def _missing_library(error: Exception) -> str:
    return _(
        "Qt needs a system library: {error}\nOn Debian or Ubuntu: sudo apt install {packages}\n"
        "“bayes-gui run” works without it."
    ).format(error=error, packages=_PACKAGES)
