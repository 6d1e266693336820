import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from bayes_gui import Experiment, run
from bayes_gui.experiment.display import Display
from bayes_gui.gui import dialogs
from bayes_gui.gui.commands import recent_files
from bayes_gui.gui.exporting.export_dialog import ExportDialog
from bayes_gui.gui.importing.data_dialog import DataDialog
from bayes_gui.storage import saved


def accept_data(qtbot, window):
    qtbot.waitUntil(lambda: window.findChild(DataDialog).use.isEnabled())
    window.findChild(DataDialog).use.click()


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))


def export_dialog(window):
    window.menus.named["export"].trigger()
    return next(dialog for dialog in window.findChildren(ExportDialog) if dialog.isVisible())


@pytest.fixture
def typed(window, choose, settle):
    choose(window.panel.data.source, "values")
    window.panel.data.boxes["values"].setPlainText("4.1 5.3 4.8 5.9")  # Still waiting for a pause.
    return window


def test_a_dropped_file_is_read_saved_and_reopened(qtbot, window, settle, answers, tmp_path):
    (tmp_path / "d.csv").write_text("Mass (g)\n4.1\n5.3\n4.8\n5.9\n")
    drop(window, tmp_path / "d.csv")
    accept_data(qtbot, window)
    expected = Experiment(values=[4.1, 5.3, 4.8, 5.9], name="Mass", unit="g", data_file="d.csv")
    assert window.document.experiment == expected
    answers.append(tmp_path / "e.toml")
    window.menus.named["save"].trigger()
    window.menus.named["new"].trigger()
    assert [path.name for path in recent_files()] == ["e.toml", "d.csv"]
    window.menus.list_recent()
    window.menus.recent.actions()[0].trigger()
    qtbot.waitUntil(lambda: window.document.experiment == expected)


def test_a_column_of_sample_numbers_is_not_offered_first(qtbot, window):
    window.commands.read_data("Sample\tLead\n1\t10.2\n2\t11.4\n3\t9.8\n4\t10.9\n")
    accept_data(qtbot, window)
    assert window.document.experiment.name == "Lead"


def test_pasted_equal_values_ask_for_sigma(qtbot, window, type_into):
    QApplication.clipboard().setText("2.5\n2.5\n2.5\n")
    window.menus.named["paste"].trigger()
    accept_data(qtbot, window)
    assert window.panel.data.mistakes["sigma"].isVisible()
    type_into(window.panel.data.entries["sigma"], "0.1")
    assert window.document.experiment == Experiment(values=[2.5] * 3, sigma=0.1)


@pytest.mark.parametrize("action", ["quit", "new", "example:darwin"])
def test_typed_data_are_not_lost_without_a_question(typed, answers, action):
    answers.append(QMessageBox.Cancel)
    typed.menus.named[action].trigger()
    assert typed.isVisible()
    assert list(typed.document.experiment.values) == [4.1, 5.3, 4.8, 5.9]


def test_typed_data_can_be_saved_even_after_going_back_to_a_simulation(
    typed, answers, choose, tmp_path
):
    typed.panel.flush()
    choose(typed.panel.data.source, "simulated")
    answers += [QMessageBox.Save, tmp_path / "e.toml"]
    assert typed.close()
    (left,) = saved.load_whole(tmp_path / "e.toml").aside.values()
    assert list(left["values"]) == [4.1, 5.3, 4.8, 5.9]


def test_a_damaged_file_gets_a_message_and_changes_nothing(qtbot, window, tmp_path):
    (tmp_path / "e.toml").write_text("format = 1\n[experiment")
    drop(window, tmp_path / "e.toml")
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None)
    assert "damaged" in window.findChild(QMessageBox).text()
    assert window.document.experiment == Experiment()


def test_copies_give_the_last_draw_wherever_the_playhead_is(window):
    window.player.seek(0.1)
    window.menus.named["copy_table"].trigger()
    assert repr(run(Experiment())[0].estimate.mean) in QApplication.clipboard().text()
    window.menus.named["copy_methods"].trigger()
    assert "With 1,000 draws" in QApplication.clipboard().text()
    window.menus.named["copy_figure"].trigger()
    assert QApplication.clipboard().image().width() == 1920
    QApplication.clipboard().clear()


@pytest.mark.parametrize("action", ["copy_methods", "copy_figure", "save_table", "save", "export"])
def test_old_results_are_not_handed_out_while_the_panel_has_a_mistake(typed, answers, action):
    typed.panel.data.boxes["values"].setPlainText("2")
    typed.menus.named[action].trigger()
    assert "cannot tell σ" in typed.findChild(QMessageBox).text()
    assert typed.findChild(ExportDialog) is None


def test_a_copy_straight_after_typing_has_the_new_data(qtbot, typed):
    QApplication.clipboard().clear()
    typed.menus.named["copy_methods"].trigger()
    qtbot.waitUntil(lambda: bool(QApplication.clipboard().text()))
    assert "With n = 4 " in QApplication.clipboard().text()


def test_the_dialog_previews_exports_and_remembers(qtbot, window, choose, answers, tmp_path):
    dialog = export_dialog(window)
    choose(dialog.form.choices["preset"], "column")
    qtbot.waitUntil(lambda: dialog.size_note.text().startswith("2008"))
    assert dialog.preview.pixmap().height() > dialog.preview.pixmap().width()
    answers.append(tmp_path / "a.png")
    with qtbot.waitSignal(dialog.accepted):
        dialog.export.click()
    with Image.open(tmp_path / "a.png") as image:
        assert image.width == 2008
    assert export_dialog(window).form.entries["width"].text() == "85mm"


def test_an_exports_words_stay_with_its_data_and_off_the_disk(qtbot, window, settle, tmp_path):
    def dialog_for(values):
        window.load(Experiment(values=values), Display(view="posterior"))
        settle(window)
        return export_dialog(window)

    dialog = dialog_for([4.1, 5.3, 4.8])
    dialog.form.entries["heading"].setText("Patient 17")
    qtbot.waitUntil(lambda: "dots show your values" in dialog.form.dots.text())
    with qtbot.waitSignal(dialog.accepted):
        dialog.write(tmp_path / "a.png")
    assert "Patient" not in dialogs.preferences().value("export")
    for values, heading in (([4.1, 5.3, 4.8], "Patient 17"), ([6.2, 5.3, 4.8], "")):
        dialog = dialog_for(values)
        assert dialog.form.entries["heading"].text() == heading
        dialog.reject()


def test_an_export_is_the_same_as_the_command_lines(qtbot, window, command, tmp_path):
    dialog = export_dialog(window)
    with qtbot.waitSignal(dialog.accepted):
        dialog.write(tmp_path / "window.png")
    command("export", "terminal.png", "--preset", "slide")
    assert (tmp_path / "window.png").read_bytes() == (tmp_path / "terminal.png").read_bytes()


def test_a_movie_shows_progress_and_cancelling_leaves_nothing(qtbot, window, choose, tmp_path):
    dialog, folder = export_dialog(window), tmp_path / "out"
    folder.mkdir()
    choose(dialog.form.choices["kind"], ".mp4")
    dialog.form.entries["seconds"].setText("600")
    dialog.write(folder / "a.mp4")
    qtbot.waitUntil(lambda: dialog.progress.value() > 0)
    dialog.cancel.click()
    assert list(folder.iterdir()) == []
