import re

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QWidget,
)

from bayes_gui import Experiment, run
from bayes_gui.gui import look
from bayes_gui.gui.main_window import MainWindow
from bayes_gui.render import theme
from bayes_gui.text.language import language

CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QSlider)


def controls(parent):
    return [w for w in parent.findChildren(QWidget) if isinstance(w, CONTROLS) and w.isVisible()]


def test_an_edit_takes_effect_by_itself(qtbot, window):
    entry = window.panel.sampling.entries["draws"]
    entry.selectAll()
    with qtbot.waitSignal(window.player.computed):
        qtbot.keyClicks(entry, "2e3")
    assert window.player.results == run(Experiment(draws=2000))
    assert window.grid.sheet.figure.heading == "Monte Carlo Mean Simulation (2000 samples)"


def test_a_mistake_shows_beside_its_field_and_the_last_run_stays(window, type_into):
    data = window.panel.data
    type_into(data.entries["sigma"], "-1")
    assert data.mistakes["sigma"].text() == "Must be greater than 0."
    assert window.player.results == run(Experiment())
    type_into(data.entries["sigma"], "2")
    assert not data.mistakes["sigma"].isVisible()
    assert window.document.experiment == Experiment(sigma=2)


def test_undo_in_a_field_undoes_the_setting(qtbot, window, type_into):
    qtbot.waitUntil(window.isActiveWindow)
    type_into(window.panel.data.entries["sigma"], "25")
    qtbot.keyClick(window.panel.data.entries["sigma"], Qt.Key_Z, Qt.ControlModifier)
    assert (window.document.experiment, window.panel.data.entries["sigma"].text()) == (
        Experiment(),
        "1",
    )


def test_a_number_takes_the_locales_decimal_mark(window, type_into):
    QLocale.setDefault(QLocale("de_DE"))
    try:
        type_into(window.panel.data.entries["true_mean"], "1,234")
    finally:
        QLocale.setDefault(QLocale.system())
    assert window.document.experiment.true_mean == 1.234


def test_the_prior_is_set_by_family_interval_and_truncation(window, type_into, choose):
    form = window.panel.prior
    choose(form.family, "normal")
    form.more.click()
    type_into(form.interval[0], "-1.959964")
    type_into(form.interval[1], "5.879892")
    type_into(form.bounds[0], "0")
    assert window.document.experiment.priors == ("normal(1.959964,2)[0,inf]",)
    assert form.parameters["scale"].text() == "2"


def test_a_drag_moves_the_finished_plots_with_the_same_numbers_and_is_one_undo(qtbot, window):
    before, slider = window.player.results, window.panel.data.sliders["true_mean"]
    window.player.restart()
    slider.setSliderDown(True)
    for position in (5, 10):
        with qtbot.waitSignal(window.player.computed):
            slider.setValue(position)
    slider.setSliderDown(False)
    assert window.player.at_end
    assert [r.data_mean - 1 for r in window.player.results] == pytest.approx(
        [r.data_mean for r in before]
    )
    window.menus.named["undo"].trigger()
    assert window.document.experiment == Experiment()
    assert window.panel.data.entries["true_mean"].text() == "3"
    window.menus.named["redo"].trigger()
    assert window.document.experiment.true_mean == 4


def test_two_comparisons_make_rows_and_columns_that_can_be_edited(window, choose, settle):
    choose(window.panel.compare.choices[1], "method")
    window.panel.sampling.boxes["prior"].click()
    choose(window.panel.compare.choices[1], "method")
    settle(window)
    cells = window.grid.sheet.layout.cells
    assert (len(cells), len({cell.area.top() for cell in cells})) == (8, 2)
    assert window.grid.sheet.figure.charts[4].title == "Data size: 5 · Importance sampling (prior)"


def test_typed_values_ask_for_sigma_or_open_the_posterior(window, choose, type_into, settle):
    data = window.panel.data
    choose(data.source, "values")
    data.boxes["values"].setPlainText("3 3 3 3 3")
    data.flush()
    assert "cannot tell σ" in data.mistakes["sigma"].text()
    data.boxes["values"].setPlainText("3 4")
    data.flush()
    settle(window)
    assert (window.document.display.view, window.document.experiment.priors) == (
        "posterior",
        ("flat",),
    )
    assert "median" in window.results.remarks.text()
    type_into(data.entries["sigma"], "1")
    data.sensitivity.click()
    assert (window.document.display.view, window.document.experiment.case_count) == ("summary", 8)


def test_the_wheel_changes_no_value(window):
    for control in controls(window.panel):
        at = control.rect().center()
        wheel = QWheelEvent(
            at, at, QPoint(), QPoint(0, -120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(control, wheel)
    assert (
        window.panel.data.sliders["true_mean"].value()
        == window.panel.prior.family.currentIndex() - 1
        == 0
    )
    assert window.document.experiment == Experiment()


def test_tab_reaches_every_control_in_reading_order_and_each_has_a_name(qtbot, window):
    qtbot.waitUntil(window.isActiveWindow)
    window.panel.model.choice.setFocus()
    visited = []
    while QApplication.focusWidget() not in visited:
        visited.append(QApplication.focusWidget())
        qtbot.keyClick(visited[-1], Qt.Key_Tab)
    wanted = (
        controls(window.panel)
        + controls(window.playback)
        + [c for c in window.view_bar.choices.values() if c.isVisible()]
    )
    assert [control.accessibleName() for control in wanted if control not in visited] == []
    assert all(control.accessibleName() for control in visited)
    rows = [
        w.mapTo(window, QPoint(0, w.height() // 2)).y()
        for w in visited[:-1]
        if window.panel.isAncestorOf(w)
    ]
    assert all(b > a - 4 for a, b in zip(rows, rows[1:], strict=False))  # noqa: RUF007


def test_nothing_is_clipped_on_a_small_screen(window):
    assert (window.width(), window.height()) == (1366, 740)
    assert window.panel.widget().width() <= window.panel.viewport().width()
    for entry in window.panel.findChildren(QLineEdit):
        assert (
            not entry.isVisible()
            or entry.fontMetrics().horizontalAdvance(entry.text()) < entry.width()
        )


def test_theme_and_layout_are_remembered(qtbot, window):
    window.menus.named["dark"].trigger()
    qtbot.waitUntil(lambda: window.grid.sheet.theme is theme.DARK)
    assert window.grid.grab().toImage().pixelColor(2, 2).name() == theme.DARK.paper
    window.toggle_table()
    window.close()
    again = MainWindow()
    qtbot.addWidget(again)
    assert look.current_theme() is theme.DARK
    assert again.results.isHidden()


def test_the_window_turns_japanese_or_says_which_font_to_install(qtbot, window):
    window.menus.named["ja"].trigger()
    if language() == "en":
        assert "No Japanese font" in window.findChild(QMessageBox).text()
        return
    qtbot.waitUntil(lambda: window.grid.sheet.figure.charts[0].title.startswith("データ"))
    window.commands.export()
    shown = [w for w in window.findChildren(QWidget) if w.isVisible()]
    texts = [w.text() for w in shown if isinstance(w, QLabel | QAbstractButton)]
    texts += [w.itemText(i) for w in shown if isinstance(w, QComboBox) for i in range(w.count())]
    for menu in window.menus.findChildren(QMenu):
        menu.aboutToShow.emit()
    texts += [action.text() for action in window.menus.findChildren(QAction)]
    english = [t for t in texts if re.search("[a-z]{3}", t) and not re.search("[ぁ-ヿ一-鿿]", t)]
    assert english == ["English"]


def test_without_a_japanese_font_it_stays_in_english(window, monkeypatch):
    monkeypatch.setattr(theme.QFontDatabase, "families", lambda _: [])
    window.menus.named["ja"].trigger()
    assert "No Japanese font" in window.findChild(QMessageBox).text()
    assert language() == "en"
