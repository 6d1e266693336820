"""Random use of the real window. Set SHAKE_STEPS=10000 to shake harder."""

import os
from random import Random

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
)

from bayes_gui import InputError
from bayes_gui.experiment.runner import complete
from bayes_gui.gui import dialogs
from bayes_gui.gui.exporting.export_dialog import ExportDialog
from bayes_gui.gui.importing.data_dialog import DataDialog
from bayes_gui.gui.job import Job
from bayes_gui.models import MODELS
from bayes_gui.render.export import FittedPage, Subject
from bayes_gui.report.entries import entries
from bayes_gui.storage import saved
from bayes_gui.storage.lessons import EXAMPLES
from bayes_gui.views import catalogue
from bayes_gui.views.catalogue import VIEWS
from bayes_gui.views.page import Page

STEPS, SEEDS = int(os.environ.get("SHAKE_STEPS", "160")), range(4)
TEXTS = [
    *["1", "2", "3", "0.5", "0.9", "-4", "0", "17", "1e3", "1e9", "1e-9", "1/3", "", "x", "5, 50"],
    *["<b>", "-x^2 - y^2", "[0,1]", "normal 4", "normal(1,2)"],
]
VALUES = [
    *["1 2", "1 2 4", "3 3 3", "4.1 5.3 4.8 5.9 6", "1e9 2e9 4e9 3e9", "1,5 2,5 x", "", "H T H"],
    *["0 1 0 0 2", "6 of 9", "dead alive", "5.1 4.9 5.3 5 52 4.8"],
]
ACTIONS = [
    *VIEWS,
    *["undo", "undo", "redo", "play", "step", "back", "restart", "finish", "new", "new_data"],
    *["advance", "retreat"],
    *["present", "leave", "table", "lesson", "zoom_in", "zoom_out", "enlarge", "reset_zoom"],
    *["copy_table", "copy_latex", "copy_methods", "save", "dark", "light"],
]


class Shaker:
    def __init__(self, window, qtbot, rng, folder):
        self.window, self.qtbot, self.rng, self.folder = window, qtbot, rng, folder

    def pick(self, kind):
        found = [w for w in self.window.panel.findChildren(kind) if w.isVisible()]
        return self.rng.choice(found) if found else None

    def edit(self):
        if entry := self.pick(QLineEdit):
            entry.setFocus()
            entry.selectAll()
            self.qtbot.keyClicks(entry, f"\b{self.rng.choice(TEXTS)}\r")

    def choose(self):
        if choice := self.pick(QComboBox):
            choice.setCurrentIndex(self.rng.randrange(choice.count()))
            choice.activated.emit(choice.currentIndex())

    def click(self):
        if (button := self.pick(QAbstractButton)) and "file" not in button.text():
            button.click()

    def drag(self):
        if slider := self.pick(QSlider):
            slider.setValue(self.rng.randint(-100, 100))

    def type_values(self):
        if (box := self.pick(QPlainTextEdit)) and not box.isReadOnly():
            box.setPlainText(self.rng.choice(VALUES))

    def there_and_back(self):
        window, draft = self.window, self.window.draft
        window.panel.flush()
        if draft.mistake:
            return
        before, (model, source, _two) = window.document.experiment, draft.position
        others = dict(window.document.aside)
        if self.rng.random() < 0.5:
            draft.choose_model(self.rng.choice(list(MODELS)))
            draft.choose_model(model)
        else:
            draft.choose_source(self.rng.choice(list(draft.kind.sources)))
            draft.choose_source(source)
        assert (window.document.experiment, draft.mistake) == (before, None)
        assert window.document.aside.keys() <= others.keys()

    def use_a_plot(self):
        """Drag one of its handles, click in it, or click in its legend."""
        grid, rng = self.window.grid, self.rng
        chart = rng.choice(grid.sheet.figure.charts)
        x, y = (axis.value(rng.random()) for axis in (chart.x, chart.y))
        if chart.takes_clicks:
            grid.clicked.emit(chart.place, x, y)
        elif chart.handles and rng.random() < 0.7:
            handle = rng.choice(chart.handles)
            grid.dragged.emit(chart.place, handle.setting, x if handle.vertical else y)
            grid.dropped.emit()
        elif legend := grid.sheet.figure.legend():
            grid.layer_clicked.emit(rng.choice(legend).role.layer)

    def take_the_remedy(self):
        if (remedy := self.rng.choice(self.window.results.remedies)).isVisible():
            remedy.click()

    def paste(self):
        QApplication.clipboard().setText(self.rng.choice(VALUES).replace(" ", "\n"))
        self.window.commands.paste()
        self.qtbot.waitUntil(lambda: not any(d.findChildren(Job) for d in self.dialogs(DataDialog)))
        for dialog in self.dialogs(DataDialog):
            dialog.use.click()

    def command(self):
        self.window.menus.named[self.rng.choice(ACTIONS)].trigger()

    def open(self):
        if self.rng.random() < 0.5:
            self.window.commands.open_example(self.rng.choice(EXAMPLES))
        else:
            self.window.commands.open(self.folder / self.rng.choice(["e.toml", "a.svg"]))

    def scrub(self):
        self.window.playback.slider.setValue(self.rng.randint(0, 2000))

    def resize(self):
        self.window.resize(self.rng.randint(500, 2000), self.rng.randint(400, 1100))

    def export(self):
        self.window.outputs.export()
        if self.window.player.computing or self.window.draft.mistake:
            return
        (dialog,) = self.dialogs(ExportDialog)
        dialog.form.choices["kind"].show_value(".svg")
        dialog.write(self.folder / "a.svg")
        if self.rng.random() < 0.7:
            self.qtbot.waitUntil(
                lambda: not any(d.findChildren(Job) for d in self.dialogs(ExportDialog))
            )

    def close(self):
        if self.window.close():
            assert not any(job.isRunning() for job in self.window.findChildren(Job))
            self.window.show()
            self.window.player.load(self.window.document.experiment)

    def dialogs(self, kind):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

    def dismiss(self):
        QApplication.processEvents()
        for dialog in reversed(self.dialogs(QDialog)):
            assert not (isinstance(dialog, QMessageBox) and dialog.detailedText()), (
                dialog.detailedText()
            )
            dialog.reject()

    def check_against_a_windowless_run(self):
        window, document = self.window, self.window.document
        window.panel.flush()

        def settled():
            if document.experiment.draws > 10**5:
                document.edit(document.experiment.but(draws=1000))
                window.draft.derive(lambda: document.experiment)
            return not (window.findChildren(Job) or window.player.computing)

        self.qtbot.waitUntil(lambda: settled() or bool(self.dismiss()), timeout=20_000)
        window.player.finish()
        if window.draft.mistake is None:
            assert window.draft.settings == document.experiment.settings()
        try:
            expected = catalogue.studied(complete(document.experiment), document.display)
        except InputError:
            assert window.draft.mistake
            return
        assert window.player.results == expected.results()
        for row, result in enumerate(expected.results()):
            texts = {entry.key: entry.text for entry in entries(result)}
            texts |= {"mean": "?", "verdict": "?"} if document.display.conceal else {}
            assert all(
                window.results.cell(row, key).text() == texts[key]
                for key in ("label", "mean", "verdict")
            )
        window.grid.reset_zoom()
        end = expected.timeline.last
        assert window.grid.moment == catalogue.moment(expected, end, window.presenting)
        shown, wanted = window.grid.sheet.figure, catalogue.figure(expected, document.display)
        assert [(c.title, c.x, c.y) for c in shown.charts] == [
            (c.title, c.x, c.y) for c in wanted.charts
        ]
        ours, theirs = (
            FittedPage(Subject(run, document.display), Page(width=900)).image()
            for run in (window.player.run, expected)
        )
        assert ours == theirs
        assert (
            saved.loads(saved.dumps(document.experiment, document.display))[0].case_sizes
            == document.experiment.case_sizes
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_raises_nothing_and_agrees_with_a_windowless_run(
    window, qtbot, monkeypatch, tmp_path, seed
):
    rng = Random(seed)
    replies = [QMessageBox.Discard, QMessageBox.Discard, QMessageBox.Cancel, QMessageBox.Save]
    for question in ("ask_about_unsaved_work", "ask_about_unfinished_data"):
        monkeypatch.setattr(dialogs, question, lambda *_: rng.choice(replies))
    monkeypatch.setattr(dialogs, "ask_about_changed_file", lambda *_: QMessageBox.Yes)
    monkeypatch.setattr(dialogs, "pick_file", lambda *_: tmp_path / "e.toml")
    shaker = Shaker(window, qtbot, rng, tmp_path)
    weights = {"edit": 9, "choose": 8, "click": 5, "drag": 2, "type_values": 3, "command": 12}
    weights |= {"paste": 1, "open": 3, "scrub": 3, "resize": 1, "export": 1, "close": 1}
    weights |= {"use_a_plot": 4, "take_the_remedy": 1, "there_and_back": 4}
    for step in range(STEPS // len(SEEDS)):
        (move,) = rng.choices(list(weights), list(weights.values()))
        with qtbot.captureExceptions() as raised:
            getattr(shaker, move)()
            shaker.dismiss()
            if rng.random() < 0.15:
                shaker.check_against_a_windowless_run()
        assert raised == [], (step, move)
    shaker.check_against_a_windowless_run()
