"""Lessons in the window: reading, writing and presenting them."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QMessageBox

from bayes_gui import Experiment
from bayes_gui.experiment.lesson import Lesson
from bayes_gui.gui import look
from bayes_gui.render.theme import DARK, LIGHT
from bayes_gui.storage import recovery, saved
from bayes_gui.storage.lessons import EXAMPLES, example
from bayes_gui.views import catalogue


@pytest.fixture
def press(qtbot, window):
    def key(name):
        qtbot.keyClick(window.focusWidget(), getattr(Qt.Key, f"Key_{name}"))
        qtbot.waitUntil(lambda: not window.player.computing, timeout=20_000)

    return key


def lay_out():
    for _depth in range(5):  # Each layout asks the one around it through an event.
        QApplication.processEvents()


def pane(window):
    return window.lesson.text.toPlainText().replace("\xa0", " ")


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_lesson_opens_on_its_own_view_under_its_title(name):
    experiment, display = example(name)
    assert catalogue.shown(experiment, display) == display.view
    assert display.heading == ("" if name == "classic" else display.lesson.title)


def test_a_lesson_waits_on_its_question_and_a_clicker_goes_through_it(window, press):
    window.panel.data.entries["true_mean"].setFocus()
    window.menus.named["example:cavendish"].trigger()
    lesson = window.document.lesson
    press("Shift")
    assert (window.player.playing, window.player.index) == (False, 0)
    assert lesson.question in pane(window)
    assert lesson.watch not in pane(window)
    press("PageDown")
    assert window.player.playing
    assert lesson.watch in pane(window)
    press("PageDown")
    assert (window.document.origin, window.document.revealed) == ("darwin", False)
    press("PageUp")
    assert window.document.lesson == lesson


def test_nothing_gives_a_hidden_answer_away(window, settle, press):
    window.commands.open_example("conjugate")
    window.lesson.with_formulas.click()
    window.commands.open_example("conjugate")  # Formulas stays as it was set.
    settle(window)
    window.lesson.case.activated.emit(0)
    keys = ("mean", "sd", "map", "interval", "verdict")
    assert {window.results.cell(0, key).text() for key in keys} == {"?"}
    assert (window.results.remarks.text(), "→ ?" in pane(window)) == ("", True)
    assert not window.menus.named["copy_table"].isEnabled()
    press("PageDown")
    assert window.results.cell(0, "sd").text() == "0.7071"
    assert "0.707)" in pane(window)
    assert window.results.cell(0, "estimate").text() in pane(window)
    press("PageUp")
    assert window.document.display.conceal


def test_a_lesson_being_written_is_work_to_save_and_recover(qtbot, window, answers, tmp_path):
    window.toggle_lesson()
    window.lesson.edit.click()
    qtbot.keyClicks(window.lesson.editor.title, "<b>Mine</b>")
    window.lesson.editor.boxes["question"].setPlainText("Is a < b?\n<img src=x>")
    answers.append(QMessageBox.StandardButton.Cancel)
    window.commands.new()
    written = Lesson(title="<b>Mine</b>", question="Is a < b?\n<img src=x>")
    assert written.question in pane(window)
    assert window.document.display.heading == written.title
    (tmp_path / "work.json").write_bytes(recovery.dumps(window.document.work()))
    assert recovery.load(tmp_path / "work.json").display.lesson == written
    answers += [QMessageBox.StandardButton.Save, tmp_path / "mine.toml"]
    window.commands.new()
    assert saved.load(tmp_path / "mine.toml")[1].lesson == written
    assert (window.document.lesson, window.document.modified) == (None, False)


def test_a_clicker_goes_through_a_lecturers_folder(qtbot, window, press, tmp_path):
    for name in "ab":
        text = f'format = 2\n[lesson]\ntitle = "{name}"\n[experiment]\nsizes = [5]'
        (tmp_path / f"{name}.toml").write_text(text)
    window.commands.open(tmp_path / "a.toml")
    qtbot.waitUntil(lambda: window.document.lesson is not None)
    window.present(True)
    press("PageDown")
    press("PageDown")
    qtbot.waitUntil(lambda: window.document.lesson.title == "b")
    press("PageDown")
    press("PageDown")
    assert window.strip.announcement.text() == "No more lessons"


def test_a_presentation_keeps_the_text_and_the_sliders(qtbot, window, press):
    window.commands.open_example("conjugate")
    window.present(True)
    lay_out()
    plots = window.grid.size()
    assert window.banner.isVisible()
    assert "How far" in window.banner.text()
    press("PageDown")
    lay_out()
    assert "The MAP" in window.banner.text()
    assert window.grid.size() == plots
    assert [key for key, each in window.strip.of_prior.items() if each.isVisible()] == [
        "loc",
        "scale",
    ]
    window.strip.of_data["true_mean"].slider.setValue(20)
    qtbot.waitUntil(lambda: window.document.experiment.true_mean == 5)
    assert window.strip.of_data["true_mean"].label.text() == "True mean = 5"
    window.strip.again.click()
    assert window.document.experiment.seed == 2


@pytest.mark.parametrize("already", [False, True])
def test_presenting_fills_the_screen_and_leaves_it_as_it_was(qtbot, window, already):
    if already:
        window.showFullScreen()
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.keySequence(window.grid, "Ctrl+Shift+P")
    assert window.presenting
    assert window.isFullScreen()
    window.present(False)
    assert window.isFullScreen() == already


def test_a_note_moves_no_plot(window, settle):
    window.load(Experiment(sizes=[1, 2], priors="normal(3,1)"))
    settle(window)
    lay_out()
    plots = window.grid.size()
    assert not window.results.remarks.text()
    window.draft.edit(true_mean=30)
    settle(window)
    lay_out()
    assert "conflict" in window.results.remarks.text()
    assert window.grid.size() == plots


@pytest.fixture
def japanese_font(monkeypatch):
    """Any font will do, since nothing is looked at. The machine may have no Japanese one."""
    monkeypatch.setattr(QFontDatabase, "families", lambda _system: [QApplication.font().family()])


def test_an_open_lesson_follows_the_language(window, japanese_font):
    window.commands.open_example("cavendish")
    window.draft.edit(null=5.4)
    window.choose_language("ja")
    document = window.document
    assert document.lesson == example("cavendish")[1].lesson
    assert (document.experiment.name, document.experiment.null) == ("密度", 5.4)
    assert not document.modified


def test_the_japanese_globe_can_be_typed_again(window, japanese_font):
    window.commands.open_example("globe")
    window.choose_language("ja")
    box = window.panel.data.boxes["values"]
    box.setPlainText(" ".join(sorted(box.toPlainText().split())))
    window.panel.flush()
    assert list(window.document.experiment.values) == [1] * 6 + [0] * 3


def test_homework_is_saved_from_the_menu(window, answers, tmp_path):
    answers.append(tmp_path / "homework.csv")
    window.menus.named["observations"].trigger()
    assert len((tmp_path / "homework.csv").read_text().splitlines()) == 1 + 2000


def test_an_unticked_box_shows_in_the_dark(window):
    look.apply_theme(DARK)
    lay_out()
    box = window.panel.data.ticks["unknown"].grab().toImage()
    look.apply_theme(LIGHT)
    across = [box.pixelColor(x, box.height() // 2).lightness() for x in range(15)]
    assert max(across) - min(across) > 80
