import statistics
import threading

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QTableView

from bayes_gui.gui.importing import data_dialog
from bayes_gui.gui.importing.data_dialog import DataDialog
from bayes_gui.gui.importing.dot_plot import DotPlot, Stacks
from bayes_gui.gui.job import Job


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
    gate, preview = threading.Event(), data_dialog.preview

    def held(*arguments):
        assert gate.wait(5)
        return preview(*arguments)

    monkeypatch.setattr(data_dialog, "preview", held)
    return gate


def cells(table):
    model = table.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def test_a_paste_is_shown_as_read_and_accepted_with_return(qtbot, opened):
    dialog = opened("id\tMass (g)\r\na\t1,5\r\nb\tNA\r\nc\t4\r\n")

    assert cells(dialog.view.values) == [["2", "1.5"], ["4", "4"]]
    assert cells(dialog.view.skipped) == [["B3", "NA", "Blank or missing"]]
    for figure in ("Count 2", "Mean 2.75", f"SD {statistics.stdev([1.5, 4]):.6g}"):
        assert figure in dialog.view.summary.text()
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert (dialog.reading.name, dialog.reading.unit) == ("Mass", "g")
    assert dialog.reading.values.tolist() == [1.5, 4]


@pytest.mark.parametrize(
    ("text", "cell", "control", "answer", "values"),
    [
        ("x\n1,234\n2,345\n", "A2", "decimal", "Comma (1,5)", [1.234, 2.345]),
        ("id\tx\na\t1\nb\t5\nTotal\t6\n", "B4", "summary_rows", "Skip", [1, 5]),
        ("2023\n1.5\n2.5\n", "A1", "header", "Names", [1.5, 2.5]),
        ("x\n1\n<0.5\n5\n", "A3", "skip_text", None, [1, 5]),
    ],
)
def test_a_doubt_blocks_the_dialog_until_its_control_answers(
    opened, settle, text, cell, control, answer, values
):
    dialog = opened(text)
    assert not dialog.use.isEnabled()
    assert cell in dialog.question.text()
    assert "--" not in dialog.question.text()

    widget = getattr(dialog, control)
    widget.setCurrentText(answer) if answer else widget.click()
    settle(dialog)

    assert dialog.use.isEnabled()
    assert dialog.reading.values.tolist() == values


def test_sheets_columns_and_a_difference_can_be_chosen(tmp_path, opened, settle):
    book = openpyxl.Workbook()
    for name, rows in {"one": [["x"], [1], [5]], "two": [["a", "b"], [5, 3], [7, 8]]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "data.xlsx")
    dialog = opened(tmp_path / "data.xlsx")
    assert dialog.sheet.currentText() == "one"

    for control, choice in (
        (dialog.sheet, "two"),
        (dialog.column, "b (B)"),
        (dialog.minus, "a (A)"),
    ):
        control.setCurrentText(choice)
        settle(dialog)

    assert (dialog.reading.name, dialog.reading.values.tolist()) == ("b − a", [-2, 1])


def test_a_choice_made_while_reading_is_the_one_shown(qtbot, gate, settle):
    dialog = DataDialog("x\n1,234\n2,345\n", None)
    qtbot.addWidget(dialog)
    dialog.decimal.setCurrentText("Comma (1,5)")
    dialog.decimal.setCurrentText("Point (1.5)")
    assert not dialog.use.isEnabled()

    gate.set()
    settle(dialog)

    assert dialog.reading.values.tolist() == [1234, 2345]


def test_closing_while_reading_leaves_no_thread_running(qtbot, gate, settle):
    dialog = DataDialog("x\n" + "1.5\n" * 200_000, None)
    qtbot.addWidget(dialog)
    dialog.skip_text.click()
    gate.set()
    dialog.reject()
    assert not any(job.isRunning() for job in dialog.findChildren(Job))
    settle(dialog)


def test_a_missing_file_is_explained(tmp_path, opened):
    dialog = opened(tmp_path / "absent.csv")
    assert "absent.csv" in dialog.question.text()
    assert not dialog.use.isEnabled()


def test_users_text_is_plain_and_every_control_has_a_name(opened):
    dialog = opened("<b>x</b>\n1\n")
    assert dialog.view.title.text() == "<b>x</b>"
    assert {label.textFormat() for label in dialog.findChildren(QLabel) if not label.buddy()} == {
        Qt.TextFormat.PlainText
    }
    for kind in (QComboBox, QTableView, DotPlot):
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
    plot.show_stacks(Stacks.of(np.append(np.linspace(0, 1, 10**6), 100)))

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
    assert stacks.ticks()
    assert all(-1e-9 <= place <= 1 + 1e-9 for place, label in stacks.ticks())
