import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from bayes_gui import Experiment
from bayes_gui.gui import dialogs
from bayes_gui.gui.job import Job, abandoned_jobs
from bayes_gui.gui.main_window import MainWindow


@pytest.fixture(autouse=True)
def private_preferences(tmp_path):
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "config")
    )


@pytest.fixture
def settle(qtbot):
    def wait(window):
        """Until the run on show is the document's, computed, with the playhead at its end."""
        player = window.player
        qtbot.waitUntil(lambda: not player.computing, timeout=20_000)
        player.finish()

    return wait


@pytest.fixture
def window(qtbot, settle):
    made = MainWindow()
    made.resize(1366, 740)
    made.show()
    made.activateWindow()
    made.load(Experiment())
    settle(made)
    yield made
    made.shut_down()
    assert all(job.wait(20_000) for job in abandoned_jobs())
    assert not any(job.isRunning() for job in made.findChildren(Job))
    assert not [t for t in threading.enumerate() if t.name.startswith("ThreadPool")]
    made.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def answers(monkeypatch):
    """What the user says to each question or file picker, in order."""
    queue = []
    for name in [name for name in vars(dialogs) if name.startswith(("ask_", "pick_"))]:
        monkeypatch.setattr(dialogs, name, lambda *_, **__: queue.pop(0))
    yield queue
    assert queue == []


@pytest.fixture
def type_into(qtbot):
    def type_text(entry, text):
        entry.setFocus()
        entry.selectAll()
        qtbot.keyClicks(entry, text + "\r")

    return type_text


@pytest.fixture
def choose():
    def pick(choice, key):
        choice.show_value(key)
        choice.activated.emit(choice.currentIndex())

    return pick
