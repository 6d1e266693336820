"""Starting Qt, with advice in place of an abort when the machine lacks something."""

import ctypes
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_PACKAGES = (
    "libegl1 libgl1 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)
_ERROR_ICON = 0x10


def start_qt(windowed: bool) -> "QApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_missing_library(error)) from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    arguments, said = ["bayes-gui"], []
    if windowed:
        check_display()
    elif sys.platform == "linux":
        arguments += ["-platform", "offscreen"]

    def intercept(kind: QtMsgType, _context: object, message: str) -> None:
        said.append(message.strip())
        if kind == QtMsgType.QtFatalMsg:
            complain(_explained("\n".join(said)))
            os._exit(2)  # Qt aborts if its handler returns.

    previous = qInstallMessageHandler(intercept)
    application = QApplication(arguments)
    qInstallMessageHandler(previous)
    return application


def check_display() -> None:
    names = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    if sys.platform == "linux" and not any(map(os.environ.get, names)):
        raise InputError(_no_display())


def complain(message: str) -> None:
    """On standard error or, for a Windows program with no console, in a box that needs no Qt."""
    if sys.stderr:
        print(message, file=sys.stderr, flush=True)
    elif sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "bayes-gui", _ERROR_ICON)


def _explained(said: str) -> str:
    """Qt's own words come last, since on Linux they often blame the wrong library."""
    from PySide6.QtCore import QLibraryInfo

    report = _("Qt could not start. It said:\n{messages}").format(messages=said)
    if sys.platform == "linux":
        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            return f"{_missing_library(error)}\n\n{report}"
    return f"{_no_display()}\n\n{report}" if re.search("[ _]display", said) else report


def _no_display() -> str:
    return _(
        "There is no display to open a window on. Without one, use “bayes-gui run” for the "
        "numbers or “bayes-gui export figure.png” for the figure."
    )


def _missing_library(error: Exception) -> str:
    if sys.platform == "linux":
        return _(
            "Qt needs a system library: {error}\n"
            "On Debian or Ubuntu: sudo apt install {packages}\n“bayes-gui run” works without it."
        ).format(error=error, packages=_PACKAGES)
    return _(
        "Qt could not be loaded: {error}\n"
        "Install bayes-gui again in a new environment. “bayes-gui run” works without Qt."
    ).format(error=error)
