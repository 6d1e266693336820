"""A lesson's few sentences, and the formulas of what is running."""

import html

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QTextBrowser, QVBoxLayout, QWidget

from bayes_gui.gui.controls import Choice, describe, single_shot
from bayes_gui.gui.look import current_theme
from bayes_gui.gui.state.player import Player
from bayes_gui.report.formulas import formulas
from bayes_gui.storage.lessons import LESSONS
from bayes_gui.text.language import _


class LessonPane(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player, self._html = player, ""
        self.lesson: str | None = None
        self.text = QTextBrowser()
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.text.setAccessibleName(_("Lesson"))
        self.text.document().setDocumentMargin(12)
        self.with_formulas = QCheckBox(_("Formulas"))
        describe(self.with_formulas, _("Formulas"), _("The model and the estimator, with numbers."))
        self.case = Choice({})
        describe(self.case, _("Case"), _("The plot that the formulas are for."))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 0, 6, 6)
        for widget in (self.text, self.with_formulas, self.case):
            layout.addWidget(widget)
        self._soon = single_shot(self, 200, self._refresh)
        self.with_formulas.toggled.connect(self._refresh)
        self.case.activated.connect(self._refresh)
        player.moved.connect(self._follow)

    def sizeHint(self) -> QSize:
        return QSize(21 * self.fontInfo().pixelSize(), 400)

    def show_lesson(self, name: str | None) -> None:
        self.lesson = name
        self.with_formulas.setChecked(name is None)
        self._refresh()

    def _follow(self) -> None:
        if self.isVisible() and self.with_formulas.isChecked() and not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        page, run = "", self._player.run
        if self.lesson:
            title, question, watch, then = (html.escape(_(words)) for words in LESSONS[self.lesson])
            page = (
                f"<h3>{title}</h3><p>{question}</p><p><b>{_('Watch')}</b><br>{watch}</p>"
                f"<p><b>{_('Try next')}</b><br>{then}</p>"
            )
        wanted = self.with_formulas.isChecked()
        self.case.setVisible(wanted and run is not None and len(run.cases) > 1)
        if wanted and run:
            labels = [case.label for case in run.cases]
            if labels != [self.case.itemText(i) for i in range(self.case.count())]:
                self.case.clear()
                self.case.addItems(labels)
            result = run.results(self._player.index)[self.case.currentIndex()]
            page += formulas(result, current_theme().ink)
        if page != self._html:
            self._html, scrolled = page, self.text.verticalScrollBar().value()
            self.text.setHtml(page)
            self.text.verticalScrollBar().setValue(scrolled)
