import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from bayes_gui import Experiment
from bayes_gui.gui.keeper import Keeper
from bayes_gui.storage import recovery, saved

FIXTURES = Path(__file__).parents[1] / "fixtures"
OWN = Experiment(values=[4.1, 5.3, 4.8, 5.9])


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "state" / "bayes-gui" / "recovery"


@pytest.fixture
def start(window, folder):
    """Makes a keeper, as a start of the app does. Those before it keep no more."""
    keepers = []

    def make():
        for keeper in keepers:
            keeper._retired = True
            window.document.work_changed.disconnect(keeper._schedule)
        keepers[:] = [Keeper(window.workspace, folder)]
        return keepers[0]

    return make


@pytest.fixture
def restart(window, start):
    def end_and_offer(ended):
        assert ended.keep_now()
        ended.unlock()
        keeper = start()
        window.load(Experiment())
        keeper.offer(window.commands.may_discard)
        return keeper

    return end_and_offer


def kept(folder):
    return list(folder.glob("*/work.json"))


def test_a_copy_is_kept_only_while_work_is_unsaved(qtbot, window, start, folder, answers, tmp_path):
    start()
    window.draft.resume({"values": OWN.values})
    qtbot.waitUntil(lambda: bool(kept(folder)))
    assert recovery.load(*kept(folder)).experiment == OWN
    answers.append(tmp_path / "e.toml")
    window.commands.save()
    assert list(folder.iterdir()) == []


def test_restored_work_has_its_file_and_its_typo(window, start, restart, folder, answers, tmp_path):
    first = start()
    window.load(OWN)
    answers += [tmp_path / "e.toml", QMessageBox.Yes]
    window.commands.save()
    window.draft.edit(null=5)
    window.panel.data.boxes["values"].setPlainText("4.1 5.3 4.8 5.9 6.o")
    restart(first)
    assert window.panel.data.boxes["values"].toPlainText() == "4.1 5.3 4.8 5.9 6.o"
    assert len(kept(folder)) == 1
    window.panel.data.boxes["values"].setPlainText("4.1 5.3 4.8 5.9 6.0")
    assert window.commands.save()
    assert saved.load(tmp_path / "e.toml")[0] == OWN.but(values=[*OWN.values, 6], null=5)


def test_pasted_values_that_still_need_sigma_are_restored(qtbot, window, start, restart, answers):
    first = start()
    window.commands.read_data("x\n2.5\n2.5\nNA\n2.5\n")
    use = next(d for d in window.children() if hasattr(d, "use")).use
    qtbot.waitUntil(use.isEnabled)
    use.click()
    left_out = Experiment(**window.draft.settings | {"sigma": 0.1}).left_out
    answers.append(QMessageBox.Yes)
    restart(first)
    window.draft.edit(sigma=0.1)
    expected = Experiment(values=[2.5] * 3, sigma=0.1, name="x", left_out=left_out)
    assert window.document.experiment == expected


@pytest.mark.parametrize(("answer", "left"), [(QMessageBox.Discard, 0), (QMessageBox.Cancel, 1)])
def test_an_offer_can_be_refused_or_put_off(window, start, restart, folder, answers, answer, left):
    first = start()
    window.draft.resume({"values": OWN.values})
    answers.append(answer)
    restart(first)
    assert window.document.experiment == Experiment()
    assert len(kept(folder)) == len(list(folder.iterdir())) == left


def test_the_work_of_a_window_that_is_still_open_is_left_alone(window, start, folder, answers):
    first = start()
    window.draft.resume({"values": OWN.values})
    first.keep_now()
    second = start()
    second.offer(window.commands.may_discard)
    second.retire()
    assert len(kept(folder)) == 1


def test_a_copy_that_the_last_release_kept_is_restored_whole(window, start, folder, answers):
    (folder / ("a" * 16)).mkdir(parents=True)
    shutil.copy(FIXTURES / "recovery-2.json", folder / ("a" * 16) / "work.json")
    answers.append(QMessageBox.Yes)
    start().offer(window.commands.may_discard)
    assert (window.draft.settings["count"], window.draft.mistake.field) == ("6x", "count")
    window.draft.choose_model("mean")
    assert window.document.experiment == Experiment(n=12, mean=5, sd=2)
    window.draft.choose_source("values")
    assert window.document.experiment == OWN.but(null=5)


def test_a_damaged_copy_gets_a_message_and_is_not_deleted(window, start, folder, answers):
    (folder / ("a" * 16)).mkdir(parents=True)
    (folder / ("a" * 16) / "work.json").write_text("[1")
    answers.append(QMessageBox.Yes)
    start().offer(window.commands.may_discard)
    assert "could not be read" in window.findChild(QMessageBox).text()
    assert len(kept(folder)) == 1


def test_a_damaged_copy_hides_no_other(window, start, restart, folder, answers):
    first = start()
    window.draft.resume({"values": OWN.values})
    first.keep_now()
    (folder / ("a" * 16)).mkdir()
    (damaged := folder / ("a" * 16) / "work.json").write_text("[1")
    os.utime(damaged, (4e9, 4e9))
    answers += [QMessageBox.Yes, QMessageBox.Yes]
    restart(first)
    assert window.document.experiment == OWN


def test_a_dead_lock_from_another_host_hides_nothing(window, start, folder, answers):
    (folder / ("a" * 16)).mkdir(parents=True)
    shutil.copy(FIXTURES / "recovery-2.json", folder / ("a" * 16) / "work.json")
    (folder / f"{'a' * 16}.lock").write_text("1\nbayes-gui\nelsewhere\nanother machine\n\n")
    answers.append(QMessageBox.Yes)
    start().offer(window.commands.may_discard)
    assert window.document.experiment.n == 12


def test_a_failure_to_keep_a_copy_is_shown_until_it_is_over(window, start, folder):
    folder.parent.mkdir(parents=True)
    folder.write_text("A file is in the folder's way.")
    keeper = start()
    window.draft.resume({"values": OWN.values})
    assert not keeper.keep_now()
    window._hush.flush()
    assert "No recovery copy" in window._warning.text() and window._warning.isVisible()
    folder.unlink()
    assert keeper.keep_now() and not window._warning.isVisible()


_TYPE_THEN_END = """
import os, signal, sys, threading
from PySide6.QtCore import QTimer
from bayes_gui.cli import main
from bayes_gui.gui.job import Job
from bayes_gui.gui.keeper import Keeper
from bayes_gui.gui.main_window import MainWindow

def show(window, show=MainWindow.show):
    def use():
        Job(threading.Event().wait, window).start()  # A file that never arrives.
        window.draft.resume({"values": ""})
        window.panel.data.boxes["values"].setPlainText("4.1 5.3 4.8 5.9")
        if sys.argv[1] == "9":
            window.findChild(Keeper).keep_now()
        os.kill(os.getpid(), int(sys.argv[1]))
    show(window)
    QTimer.singleShot(0, window, lambda: QTimer.singleShot(0, window, use))

signal.signal(signal.SIGHUP, signal.SIG_DFL)  # In case the tests run under nohup.
MainWindow.show = show
main([])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Finds the folder by XDG_STATE_HOME")
@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 143), ("SIGHUP", 129), ("SIGKILL", -9)])
def test_work_outlasts_a_signal(window, start, folder, answers, tmp_path, name, status):
    homes = {"XDG_STATE_HOME": str(tmp_path / "state"), "XDG_CONFIG_HOME": str(tmp_path)}
    ended = subprocess.run(
        [sys.executable, "-c", _TYPE_THEN_END, str(signal.Signals[name].value)],
        env=os.environ | homes,
        capture_output=True,
        timeout=60,
    )
    assert (ended.returncode, b"Traceback" in ended.stderr) == (status, False)
    (file,) = kept(folder)
    assert (file.stat().st_mode | file.parent.stat().st_mode) & 0o077 == 0
    answers.append(QMessageBox.Yes)
    keeper = start()
    keeper.offer(window.commands.may_discard)
    assert (window.document.experiment, window.document.unsaved) == (OWN, True)
    keeper.retire()
    assert list(folder.iterdir()) == []
