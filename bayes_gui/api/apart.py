"""Drawing in a process of its own, where Qt cannot run in the caller's."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import language, set_language

_OTHER_BINDINGS = ("PyQt5", "PyQt6", "PySide2")


def qt_can_run_here() -> bool:
    """Two bindings' libraries clash, and Qt crashes at exit if another thread started it."""
    alone = sys.modules.keys().isdisjoint(_OTHER_BINDINGS)
    return alone and threading.current_thread() is threading.main_thread()


def call_apart(work: Callable[[], object]) -> None:
    command = [sys.executable, "-c", f"from {__name__} import serve; serve()"]
    ended = subprocess.run(command, input=pickle.dumps((work, language())), capture_output=True)
    if ended.returncode:
        raise RuntimeError(ended.stderr.decode(errors="replace"))
    if mistake := pickle.loads(ended.stdout):
        raise InputError(*mistake)


def serve() -> None:
    work, code = pickle.load(sys.stdin.buffer)
    set_language(code)
    mistake = None
    try:
        work()
    except InputError as error:
        mistake = str(error), error.field
    pickle.dump(mistake, sys.stdout.buffer)
