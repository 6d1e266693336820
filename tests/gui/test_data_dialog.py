import statistics
import threading
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QLineEdit, QTableView

from bayes_gui.datafiles import text
from bayes_gui.gui.importing.data_dialog import DataDialog
from bayes_gui.gui.importing.dot_plot import DotPlot, Stacks
from bayes_gui.gui.importing.preview import Previewer
from bayes_gui.gui.job import Job, abandoned_jobs
from bayes_gui.gui.look import current_theme

HARD = Path(__file__).parents[1] / "fixtures" / "hard"
LEFT = Qt.MouseButton.LeftButton
PAIRS = "id\tx\ty\na\t1\t10\nb\t5\t30\nc\t2\t70\nd\t4\t20\n"


@pytest.fixture
def settle(qtbot):
    return lambda dialog: qtbot.waitUntil(lambda: not dialog.findChildren(Job))


@pytest.fixture
def opened(qtbot, settle):
    def opened(source):
        dialog = DataDialog(source, None)
        qtbot.addWidget(dialog)
        dialog.show()
        settle(dialog)
        return dialog

    return opened


@pytest.fixture
def gate(monkeypatch):
    """Holds every reading back until it is set."""
    gate, preview = threading.Event(), Previewer.preview

    def held(*arguments):
        assert gate.wait(5)
        return preview(*arguments)

    monkeypatch.setattr(Previewer, "preview", held)
    return gate


@pytest.fixture
def pick(settle):
    def pick(dialog, name, item):
        box = dialog.form.lists[name]
        box.activated.emit(box.findText(item))
        settle(dialog)

    return pick


@pytest.fixture
def answer(settle):
    def answer(dialog, button, card=0):
        dialog.questions.cards[card].buttons[button].click()
        settle(dialog)

    return answer


def cells(dialog):
    model = dialog.sheet.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def tinted(dialog, colour):
    """The addresses of the cells that have this colour of the theme's behind them."""
    model, wanted = dialog.sheet.model(), getattr(current_theme(), colour)
    return [
        f"{'ABCDEF'[column]}{row + 1}"
        for row in range(model.rowCount())
        for column in range(model.columnCount())
        if (tint := model.index(row, column).data(Qt.ItemDataRole.BackgroundRole))
        and tint.name() == wanted
    ]


def area(dialog, row, column):
    return dialog.sheet.visualRect(dialog.sheet.model().index(row, column))


def test_a_paste_is_shown_as_a_sheet_and_accepted_with_return(qtbot, opened):
    dialog = opened("id\tMass (g)\r\na\t1,5\r\nb\tNA\r\nc\t4\r\n")

    assert cells(dialog) == [["id", "Mass (g)"], ["a", "1,5"], ["b", "NA"], ["c", "4"]]
    assert tinted(dialog, "blue") == ["B2", "B4"]
    assert dialog.sheet.model().index(2, 1).data(Qt.ItemDataRole.ToolTipRole) == "Blank or missing"
    for figure in ("Count 2", "Mean 2.75", f"SD {statistics.stdev([1.5, 4]):.6g}"):
        assert figure in dialog.view.summary.text()
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert (dialog.reading.name, dialog.reading.unit) == ("Mass", "g")
    assert dialog.reading.values.tolist() == [1.5, 4]


@pytest.mark.parametrize(
    ("source", "marked", "button", "values"),
    [
        ("x\n1,234\n2,345\n", ["A2", "A3"], "Comma (1,5)", [1.234, 2.345]),
        ("Length, mm\n12,5\n13,1\n", ["A2", "A3"], "Comma (1,5)", [12.5, 13.1]),
        ("id\tx\na\t1\nb\t5\nTotal\t6\n", ["B4"], "Leave out", [1, 5]),
        ("id\tx\na\t1\nb\t5\nTotal\t6\n", ["B4"], "Keep", [1, 5, 6]),
        ("2023\n1.5\n2.5\n", ["A1"], "Names", [1.5, 2.5]),
        ("x\n1\n<0.5\n5\nlost\n2\n", ["A3", "A5"], "Leave out", [1, 5, 2]),
        ("x\n1\n-999\n5\n", ["A3"], "Leave out", [1, 5]),
        ("x\n1\n-999\n5\n", ["A3"], "Keep", [1, -999, 5]),
        ("id\tx\na\t1\t7\nb\t5\t8\n", ["A2", "C2"], "Last column", [1, 5]),
        (HARD / "filtered-rows.xlsx", ["B2", "B4", "B6"], "Leave out", [20.2, 20.9, 21.3]),
        ("seed\ngrew\ndied\ngrew\n", [], "died", [0, 1, 0]),
    ],
)
def test_a_doubt_is_marked_in_place_until_a_button_answers_it(
    opened, answer, source, marked, button, values
):
    dialog = opened(source)
    assert not dialog.use.isEnabled()
    assert tinted(dialog, "amber") == marked
    assert "--" not in dialog.questions.cards[0].label.text()

    answer(dialog, button)

    assert dialog.use.isEnabled()
    assert dialog.reading.values.tolist() == values
    assert tinted(dialog, "amber") == []


def test_all_questions_show_at_once_and_an_answer_can_be_taken_back(opened, answer):
    dialog = opened("id\tx\na\t1\nb\t<2\nc\t5\nTotal\t6\n")
    answer(dialog, "Leave out", card=1)
    assert not dialog.use.isEnabled()
    answer(dialog, "Leave out", card=0)
    assert dialog.reading.settings()["left_out"] == {"text": 1, "summary": 1}
    answer(dialog, "Leave out", card=0)
    assert not dialog.use.isEnabled()


def test_a_known_success_is_chosen_and_can_be_swapped(opened, answer):
    dialog = opened("toss\tside\n1\tH\n2\tT\n3\tH\n")
    assert dialog.reading.values.tolist() == [1, 0, 1]
    answer(dialog, "T")
    assert dialog.reading.values.tolist() == [0, 1, 0]


def test_clicking_a_cell_or_a_heading_chooses_its_column(qtbot, opened, settle):
    dialog = opened(PAIRS)
    qtbot.mouseClick(dialog.sheet.viewport(), LEFT, pos=area(dialog, 2, 2).center())
    settle(dialog)
    assert dialog.reading.values.tolist() == [10, 30, 70, 20]
    assert dialog.form.lists["column"].currentText() == "y (C)"

    heading = dialog.sheet.horizontalHeader().viewport()
    qtbot.mouseClick(heading, LEFT, pos=QPoint(area(dialog, 0, 1).center().x(), 5))
    settle(dialog)
    assert tinted(dialog, "blue") == ["B2", "B3", "B4", "B5"]


def test_a_click_reaches_a_second_table(qtbot, opened, settle):
    dialog = opened("id\tmass\na\t1\nb\t5\n\nsite\tdepth\nx\t70\ny\t90\n")
    qtbot.mouseClick(dialog.sheet.viewport(), LEFT, pos=area(dialog, 5, 1).center())
    settle(dialog)
    assert dialog.reading.values.tolist() == [70, 90]


@pytest.mark.parametrize(("on_cells", "values"), [(True, [30, 70]), (False, [5, 2])])
def test_dragging_over_cells_or_row_numbers_chooses_rows(qtbot, opened, settle, on_cells, values):
    dialog = opened(PAIRS)
    widget = dialog.sheet.viewport() if on_cells else dialog.sheet.verticalHeader().viewport()
    start, end = (area(dialog, row, 2).center() for row in (3, 2))
    if not on_cells:
        start, end = QPoint(5, start.y()), QPoint(5, end.y())
    qtbot.mousePress(widget, LEFT, pos=start)
    qtbot.mouseRelease(widget, LEFT, pos=end)
    settle(dialog)
    assert (dialog.form.rows.text(), dialog.reading.values.tolist()) == ("3-4", values)
    assert dialog.reading.settings()["left_out"] == {"rows": 2}


def test_a_value_is_unticked_by_mouse_and_ticked_again_by_keyboard(qtbot, opened, settle):
    dialog = opened(PAIRS)
    cell = area(dialog, 2, 1)
    qtbot.mouseClick(dialog.sheet.viewport(), LEFT, pos=QPoint(cell.left() + 9, cell.center().y()))
    settle(dialog)
    assert dialog.reading.values.tolist() == [1, 2, 4]
    assert dialog.reading.settings()["left_out"] == {"unticked": 1}

    qtbot.keyClick(dialog.sheet, Qt.Key.Key_Space)
    settle(dialog)
    assert dialog.reading.values.tolist() == [1, 5, 2, 4]


def test_what_was_decided_for_one_column_is_asked_again_for_the_next(opened, answer, pick):
    dialog = opened("x\ty\n1\t9999\n-999\t3\n5\t4\n")
    answer(dialog, "Leave out")
    pick(dialog, "column", "y (B)")
    assert (tinted(dialog, "amber"), dialog.use.isEnabled()) == (["B2"], False)


def test_typed_rows_take_effect_before_return_accepts(qtbot, opened, settle):
    dialog = opened(PAIRS)
    qtbot.keyClicks(dialog.form.rows, "9-2")
    dialog.accept()
    settle(dialog)
    assert dialog.isVisible()
    assert "6-17" in dialog.view.mistake.text()
    assert len(cells(dialog)) == 5


def test_the_separator_and_the_encoding_can_be_set(tmp_path, opened, pick):
    (tmp_path / "d.csv").write_text("Вес|1;2\na|3;4\n", "cp1251")
    dialog = opened(tmp_path / "d.csv")
    pick(dialog, "separator", "Bar")
    pick(dialog, "encoding", "Cyrillic (1251)")
    assert cells(dialog) == [["Вес", "1;2"], ["a", "3;4"]]


def test_sheets_columns_and_partners_can_be_chosen(tmp_path, opened, pick):
    book = openpyxl.Workbook()
    sheets = {"old": [["x"], [9]], "one": [["x"], [1], [5]], "two": [["a", "b"], [5, 3], [7, 8]]}
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["old"].sheet_state = "hidden"
    book.save(tmp_path / "data.xlsx")
    dialog = opened(tmp_path / "data.xlsx")
    assert dialog.form.lists["sheet"].currentText() == "one"

    for name, item in (("sheet", "two"), ("column", "b (B)"), ("minus", "a (A)")):
        pick(dialog, name, item)
    assert (dialog.reading.name, dialog.reading.values.tolist()) == ("b − a", [-2, 1])
    pick(dialog, "exposure_column", "a (A)")
    settings = dialog.reading.settings()
    assert (settings["values"].tolist(), settings["exposures"].tolist()) == ([3, 8], [5, 7])


def test_a_doubt_deep_in_a_long_file_is_shown_by_splitting_few_lines(opened, answer, monkeypatch):
    dialog = opened("id\tx\n" + "a\t1.5\n" * 200_000 + "b\t<2\n" + "c\t2.5\n" * 1000)
    assert dialog.sheet.viewport().rect().contains(area(dialog, 200_001, 1))

    spans, lines_in = [], text._Lines._text
    monkeypatch.setattr(
        text._Lines, "_text", lambda sheet, span: spans.append(span) or lines_in(sheet, span)
    )
    dialog.sheet.reveal(100_000, 1)
    dialog.sheet.grab()
    assert 1 <= sum(map(len, spans)) < 100
    answer(dialog, "Leave out")
    assert len(dialog.reading.values) == 201_000
    assert sum(map(len, spans)) < 10_000


def test_a_choice_made_while_reading_is_the_one_shown(qtbot, gate, settle):
    dialog = DataDialog("x\n1,234\n2,345\n", None)
    qtbot.addWidget(dialog)
    dialog.form.chosen.emit("decimal", "comma")
    dialog.form.chosen.emit("decimal", "point")
    assert not dialog.use.isEnabled()

    gate.set()
    settle(dialog)

    assert dialog.reading.values.tolist() == [1234, 2345]


def test_closing_does_not_wait_for_the_reading(qtbot, gate):
    dialog = DataDialog("x\n1.5\n", None)
    qtbot.addWidget(dialog)
    dialog.reject()
    assert abandoned_jobs()
    gate.set()
    qtbot.waitUntil(lambda: not abandoned_jobs())


def test_a_missing_file_is_explained(tmp_path, opened):
    dialog = opened(tmp_path / "absent.csv")
    assert "absent.csv" in dialog.view.mistake.text()
    assert not dialog.use.isEnabled()


def test_users_text_is_plain_and_every_control_has_a_name(opened):
    dialog = opened("<b>x</b>\n1\n")
    assert dialog.view.title.text() == "<b>x</b>"
    assert {label.textFormat() for label in dialog.findChildren(QLabel) if not label.buddy()} == {
        Qt.TextFormat.PlainText
    }
    for kind in (QComboBox, QLineEdit, QTableView, DotPlot):
        assert all(widget.accessibleName() for widget in dialog.findChildren(kind))


def test_an_outlier_is_pointed_out_by_row(opened):
    dialog = opened("x\n28\n-44\n29\n30\n24\n27\n")
    assert "-44 in row 3" in dialog.view.remarks.text()


def test_one_outlier_in_a_million_is_painted_in_the_palettes_colours(qtbot):
    plot = DotPlot()
    qtbot.addWidget(plot)
    palette = plot.palette()
    palette.setColor(QPalette.ColorRole.Base, QColor("black"))
    palette.setColor(QPalette.ColorRole.Text, QColor("white"))
    plot.setPalette(palette)
    plot.resize(400, 160)
    plot.show_stacks([Stacks.of(np.append(np.linspace(0, 1, 10**6), 100))])

    image = plot.grab().toImage()

    def brightest(left, right):
        return max(
            image.pixelColor(x, y).value() for x in range(left, right) for y in range(20, 124)
        )

    assert brightest(360, 385) > 200
    assert brightest(150, 175) == 0


@pytest.mark.parametrize(
    "values", [[3.0], [0.1, 0.1], [-1.7e308, 1.7e308], [0, 5e-324], [1, 1 + 2e-16], [0, 1e-310]]
)
def test_any_range_of_values_has_an_axis(values):
    stacks = Stacks.of(np.array(values, np.float64))
    assert sum(stacks.counts) == len(values)
    assert stacks.labels()
    assert all(-1e-9 <= place <= 1 + 1e-9 for place, label in stacks.labels())


VISITS = "id\tgroup\tx\na\tpre\t1.5\nb\tpre\t2\nc\tpre\t4\nc\tpost\t7\na\tpost\t2\nb\tpost\t6\n"


@pytest.mark.parametrize(
    ("button", "title", "settings"),
    [
        ("Pool them", "x", {"values": [1.5, 2, 4, 7, 2, 6], "pooled": "group"}),
        ("Side by side", "x", {"groups": [("pre", 3), ("post", 3)]}),
        ("One group", "x in group pre", {"values": [1.5, 2, 4]}),
        ("Independent difference", "pre − post, independent groups", {"values2": [7, 2, 6]}),
        ("Paired differences", "Paired differences: x, pre − post", {"values": [-0.5, -4, -3]}),
    ],
)
def test_a_likely_group_column_is_offered(opened, answer, button, title, settings):
    dialog = opened(VISITS)
    assert "pooled" in dialog.view.remarks.text()
    answer(dialog, button)
    assert dialog.view.title.text() == title
    read = dialog.reading.settings()
    assert {key: type(value)(read[key]) for key, value in settings.items()} == settings


def test_groups_that_cannot_be_paired_say_why(opened, answer):
    dialog = opened("group\tx\npre\t1.5\npre\t2\npost\t7\npost\t4\n")
    answer(dialog, "Paired differences")
    assert "cannot be paired" in dialog.view.mistake.text()
    assert not dialog.use.isEnabled()


def test_unticking_a_value_leaves_its_independent_neighbour(opened, pick, settle):
    dialog = opened(PAIRS)
    pick(dialog, "versus", "y (C)")
    dialog.sheet.cells.toggled.emit(2, 2)
    settle(dialog)
    settings = dialog.reading.settings()
    assert (settings["values"].tolist(), settings["values2"].tolist()) == (
        [1, 5, 2, 4],
        [10, 70, 20],
    )


def test_an_ab_test_goes_from_a_paste_to_the_window(qtbot, window, answer, pick, settle):
    rows = "507,A,no\n212,B,yes\n930,A,no\n441,B,no\n118,A,no\n675,B,yes\n"
    window.commands.read_data(f"user_id,variant,bought\n{rows}")
    dialog = window.findChild(DataDialog)
    settle(dialog)
    answer(dialog, "Independent difference", card=1)
    pick(dialog, "group", "B")
    dialog.accept()
    experiment = window.document.experiment
    assert (experiment.model, experiment.group1, experiment.group2) == ("proportion", "B", "A")
    assert ([*experiment.values], [*experiment.values2]) == ([1, 0, 1], [0, 0, 0])


WIDE = "id\tctrl\tlow\thigh\n7\t4.5\t3\t6\n3\t5\t4.5\t8\n9\t7\t\t5.5\n"


@pytest.mark.parametrize(
    ("button", "settings"),
    [
        ("Side by side", {"groups": [("ctrl", 3), ("low", 2), ("high", 3)]}),
        ("One group", {"values": [4.5, 5, 7]}),
        ("Independent difference", {"values": [4.5, 5, 7], "values2": [3, 4.5]}),
        ("Paired differences", {"values": [1.5, 0.5]}),
    ],
)
def test_a_wide_table_has_the_same_offers(opened, answer, button, settings):
    dialog = opened(WIDE)
    answer(dialog, button)
    read = dialog.reading.settings()
    assert {key: [*read[key]] for key in settings} == settings


def test_columns_side_by_side_and_their_values_are_unticked_singly(opened, answer, settle):
    dialog = opened(WIDE)
    answer(dialog, "Side by side")
    dialog.sheet.cells.toggled.emit(1, 3)
    dialog.form.beside.item(0).setCheckState(Qt.CheckState.Unchecked)
    settle(dialog)
    assert dialog.reading.groups == [("low", 2), ("high", 2)]
    assert dialog.reading.values.tolist() == [3, 4.5, 8, 5.5]


def test_columns_in_different_units_are_not_offered_as_groups(opened):
    assert not opened("mass (g)\tlength (cm)\n4.5\t3\n5\t4.5\n7\t9\n").questions.cards


def test_a_footer_under_two_groups_is_asked_about_once(opened, answer):
    dialog = opened("id\tpre\tpost\na\t1\t2\nb\t5\t7\nc\t3\t9\nTotal\t9\t18\n")
    answer(dialog, "Independent difference", card=-1)

    assert sum("Keep" in card.buttons for card in dialog.questions.cards) == 1
    answer(dialog, "Leave out")
    assert dialog.reading.values.tolist() == [1, 5, 3, 2, 7, 9]


def test_zeros_and_ones_are_summed_up_as_a_share(opened):
    assert "3 (75.0%)" in opened("won\n1\n0\n1\n1\n").view.summary.text()
