"""Interleaved timing, and a real window to time."""

import subprocess
import sys
from contextlib import contextmanager
from statistics import median
from time import perf_counter


def seconds(work):
    start = perf_counter()
    work()
    return perf_counter() - start


def interleaved(*works, rounds=7):
    """The median time of each, after one round to warm up."""
    times = [[seconds(work) for work in works] for _ in range(rounds + 1)][1:]
    return [median(column) for column in zip(*times, strict=True)]


def compare(work, ours, peer, theirs, target, unit="ms"):
    scale = {"s": 1, "ms": 1e3, "µs": 1e6, "ns": 1e9}[unit]
    ratio = theirs / ours
    print(
        f"{work:<42}{ours * scale:>9.3g} {unit:<3}{peer:<24}{theirs * scale:>9.4g} {unit:<3}"
        f"{ratio:>9.2f}×  target {target}×{'' if ratio >= target else '  MISSED'}",
        flush=True,
    )


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def spin(signal=None, milliseconds=600_000):
    """Run the event loop until a signal, or for a time."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, timer = QEventLoop(), QTimer(singleShot=True, timerType=Qt.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(milliseconds)
    if signal:
        signal.connect(loop.quit)
    loop.exec()


@contextmanager
def open_window(experiment, display=None):
    from PySide6.QtCore import qInstallMessageHandler

    from bayes_gui.render.start import start_qt

    start_qt(windowed=True)
    qInstallMessageHandler(lambda *_: None)  # The offscreen platform is chatty.
    from bayes_gui.gui.main_window import MainWindow

    window = MainWindow()
    window.resize(1440, 900)
    window.show()
    window.load(experiment, display)
    spin(window.player.computed)
    window.player.finish()
    spin(milliseconds=200)
    yield window
    window.shut_down()
    window.hide()
    window.deleteLater()
