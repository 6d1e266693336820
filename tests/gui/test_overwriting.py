"""No file of the user's is replaced unawares, and no slow file replaces their work."""

from threading import Event

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox

from bayes_gui import Experiment
from bayes_gui.experiment.display import Display
from bayes_gui.gui import dialogs
from bayes_gui.gui.exporting.export_dialog import ExportDialog
from bayes_gui.gui.importing.data_dialog import DataDialog
from bayes_gui.gui.job import Job, abandoned_jobs
from bayes_gui.gui.main_window import MainWindow
from bayes_gui.storage import saved

OWN, CSV = Experiment(values=[4.1, 5.3, 4.8, 5.9]), "4.1\n5.3\n4.8\n5.9\n"


@pytest.fixture
def open_file(qtbot, window):
    def open_and_wait(path):
        window.commands.open(path)
        if dialog := window.findChild(DataDialog):
            qtbot.waitUntil(dialog.use.isEnabled)
            dialog.use.click()
        qtbot.waitUntil(lambda: not window.commands.findChildren(Job))
        return path

    return open_and_wait


@pytest.fixture
def own_file(tmp_path):
    saved.save(OWN, Display(), tmp_path / "own.toml")
    return tmp_path / "own.toml"


@pytest.fixture
def imported(open_file, tmp_path):
    (tmp_path / "d.csv").write_text(CSV)
    return open_file(tmp_path / "d.csv")


@pytest.fixture
def slow_file(window, monkeypatch, own_file):
    """Starts opening `own_file`, which arrives when the event is set."""
    arrive, load = Event(), saved.load_whole
    monkeypatch.setattr(
        saved, "load_whole", lambda path: (path != own_file or arrive.wait()) and load(path)
    )
    window.commands.open(own_file)
    yield arrive
    arrive.set()


def title(window):
    return window.windowHandle().title()


def test_an_import_is_unsaved_work(window, imported, answers):
    assert (window.windowTitle(), window.isWindowModified()) == ("d.csv[*] — bayes-gui", True)
    answers.append(QMessageBox.Cancel)
    assert not window.close()


def test_the_mark_follows_edits_to_a_saved_file(window, open_file, own_file):
    open_file(own_file)
    assert (title(window), window.isWindowModified()) == ("own.toml — bayes-gui", False)
    for change, modified in [
        (lambda: window.draft.edit(null=5), True),
        (window.document.undo, False),
        (window.document.redo, True),
        (window.commands.save, False),
    ]:
        change()
        assert window.isWindowModified() == modified
    assert saved.load(own_file)[0] == OWN.but(null=5)


def test_playing_with_a_simulation_asks_nothing(window, answers):
    window.draft.edit(seed=5)
    assert title(window) == "bayes-gui"
    assert window.close()


def test_the_table_cannot_replace_the_data_file(window, imported, answers, settle):
    settle(window)
    answers.append(imported)
    window.outputs.save_table()
    assert "is the data file" in window.findChild(QMessageBox).text()
    assert imported.read_text() == CSV


def test_traces_cannot_replace_the_data_file_under_another_name(window, imported, settle, tmp_path):
    settle(window)
    (tmp_path / "traces.csv").hardlink_to(imported)
    window.outputs.export()
    dialog = window.findChild(ExportDialog)
    dialog.form.choices["kind"].show_value("traces.csv")
    dialog.write(tmp_path / "traces.csv")
    assert "is the data file" in dialog.findChild(QMessageBox).text()


def test_the_open_figure_is_replaced_only_by_one_with_the_data(
    qtbot, window, open_file, command, settle, tmp_path
):
    command("export", "own.png", "--values", "1 2 4 8", "--embed-data")
    figure = open_file(tmp_path / "own.png")
    settle(window)
    window.outputs.export()
    dialog = window.findChild(ExportDialog)
    dialog.write(figure)
    assert "is the data file" in dialog.findChild(QMessageBox).text()
    dialog.form.boxes["embed_data"].setChecked(True)
    with qtbot.waitSignal(dialog.accepted):
        dialog.write(figure)
    assert list(saved.load(figure)[0].values) == [1, 2, 4, 8]


@pytest.mark.parametrize("answer", [QMessageBox.Cancel, QMessageBox.Save, QMessageBox.Yes])
def test_saving_asks_about_another_programs_edits(
    window, open_file, own_file, answers, tmp_path, answer
):
    open_file(own_file)
    window.draft.edit(null=5)
    saved.save(theirs := OWN.but(name="Theirs"), Display(), own_file)
    answers += [answer, tmp_path / "mine.toml"] if answer == QMessageBox.Save else [answer]
    assert window.commands.save() == (answer != QMessageBox.Cancel)
    assert saved.load(own_file)[0] == (OWN.but(null=5) if answer == QMessageBox.Yes else theirs)


def test_reopening_a_file_and_saving_on_the_way_keeps_what_was_saved(
    window, open_file, own_file, answers
):
    open_file(own_file)
    window.draft.edit(null=5)
    answers.append(QMessageBox.Save)
    open_file(own_file)
    assert window.document.experiment == saved.load(own_file)[0] == OWN.but(null=5)


@pytest.mark.parametrize("answer", [QMessageBox.Cancel, QMessageBox.Yes])
def test_a_name_without_its_suffix_replaces_nothing_unasked(window, own_file, monkeypatch, answer):
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(own_file.with_suffix(""))])
    monkeypatch.setattr(dialogs, "ask_to_replace", lambda *_: answer)
    picked = dialogs.pick_file(window, "", "*.toml", "experiment.toml")
    assert picked == (own_file if answer == QMessageBox.Yes else None)


@pytest.mark.parametrize("later", ["file", "lesson"])
def test_a_slow_file_gives_way_to_what_is_opened_after_it(
    qtbot, window, slow_file, open_file, tmp_path, later
):
    if later == "file":
        saved.save(Experiment(seed=9), Display(), tmp_path / "later.toml")
        open_file(tmp_path / "later.toml")
    else:
        window.commands.open_example("darwin")
    expected, (job,) = window.document.experiment, abandoned_jobs()
    with qtbot.waitSignal(job.destroyed):
        slow_file.set()
    assert window.document.experiment == expected != OWN


def test_closing_does_not_wait_for_a_slow_file(window, slow_file):
    assert window.close()
    assert len(abandoned_jobs()) == 1


@pytest.mark.parametrize("suffix", [".toml", ".png"])
def test_too_long_a_name_gets_a_message(window, open_file, tmp_path, suffix):
    path = tmp_path / ("x" * 300 + suffix)
    open_file(path)
    assert not window.workspace.write(path, b"")
    assert [box.detailedText() for box in window.findChildren(QMessageBox)] == ["", ""]


def test_the_first_window_leaves_room_for_its_title_bar(qtbot):
    qtbot.addWidget(first := MainWindow())
    assert first.height() <= first.screen().availableSize().height() - 40


def test_a_slow_save_lets_the_window_go_on_and_vouches_only_for_what_it_wrote(
    window, open_file, own_file, monkeypatch
):
    open_file(own_file)
    window.draft.edit(null=5)
    went_on, dumps = Event(), saved.dumps
    monkeypatch.setattr(saved, "dumps", lambda *both: went_on.wait(5) and dumps(*both))
    QTimer.singleShot(0, lambda: (window.draft.edit(null=6), went_on.set()))

    assert window.commands.save()

    assert saved.load(own_file)[0] == OWN.but(null=5)
    assert window.isWindowModified()
