"""A lesson's few sentences, and the formulas of what is running."""

import html
from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QTextBrowser, QVBoxLayout, QWidget

from bayes_gui.experiment.lesson import Lesson
from bayes_gui.gui.controls import Choice, button, describe, tick_box
from bayes_gui.gui.look import current_theme, glyph
from bayes_gui.gui.stage.lesson_editor import LessonEditor
from bayes_gui.gui.stage.lesson_steps import LessonSteps, as_html
from bayes_gui.gui.stage.presenting import set_text_size
from bayes_gui.gui.state.document import Cause
from bayes_gui.gui.workspace import Workspace
from bayes_gui.render.delay import Delay
from bayes_gui.report.formulas import formulas
from bayes_gui.text.language import _


class LessonPane(QWidget):
    def __init__(self, workspace: Workspace, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._document, self._player, self._html = workspace.document, workspace.player, ""
        self._plots = workspace.grid
        self.formulas_wanted: bool | None = None
        """Settled when the pane first shows: they fill one that has no lesson."""
        self.edit = button(_("Edit"), _("Write this lesson's text."), self._toggle_editor)
        self.dismiss = button("", _("Close"), actions["lesson"].trigger)
        self.dismiss.setAccessibleName(_("Close"))
        self.dismiss.setIcon(glyph("close"))
        self.dismiss.setFlat(True)
        header = QHBoxLayout()
        header.addWidget(QLabel(_("Lesson")), 1)
        header.addWidget(self.edit)
        header.addWidget(self.dismiss)
        self.text = QTextBrowser()
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.text.setAccessibleName(_("Lesson"))
        self.text.document().setDocumentMargin(12)
        self.editor = LessonEditor(self._document)
        self.editor.hide()
        self.steps = LessonSteps(self._document, actions)
        self.with_formulas = tick_box(
            _("Formulas"), _("The model and the estimator, with numbers."), self._choose_formulas
        )
        self.case = Choice({})
        describe(self.case, _("Case"), _("The plot that the formulas are for."))
        for widget in (self.text, self.with_formulas):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves playback its keys.
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 6)
        layout.addLayout(header)
        for part in (self.text, self.editor, self.steps, self.with_formulas, self.case):
            layout.addWidget(part)
        self._soon = Delay(self, 200, self._refresh)
        self.case.activated.connect(self._refresh)
        self._player.moved.connect(self._follow)
        self._document.changed.connect(self._leave_editor)
        self._document.lesson_changed.connect(self._refresh)
        workspace.flushing.connect(self.editor.flush)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(21 * self.text.fontInfo().pixelSize(), 400)

    def showEvent(self, event: QShowEvent) -> None:
        if self.formulas_wanted is None:
            self.formulas_wanted = self._document.lesson is None
        self._refresh()

    def set_large(self, large: bool) -> None:
        set_text_size(self.text, round(self.fontInfo().pixelSize() * (1.7 if large else 1)))

    def _toggle_editor(self) -> None:
        self.editor.flush()
        self._set_editing(self.editor.isHidden())

    def _leave_editor(self, cause: Cause) -> None:
        if cause is Cause.OPENED:
            self.editor.abandon()
            self._set_editing(False)

    def _set_editing(self, editing: bool) -> None:
        self.editor.setVisible(editing)
        self.text.setVisible(not editing)
        if editing:
            self.editor.begin()
        else:
            self._plots.setFocus()
        self._refresh()

    def _choose_formulas(self, wanted: bool) -> None:
        self.formulas_wanted = wanted
        self._refresh()

    def _follow(self) -> None:
        if self.isVisible() and self.with_formulas.isChecked():
            self._soon.call()

    def _refresh(self) -> None:
        lesson, run, editing = self._document.lesson, self._player.run, self.text.isHidden()
        wanted = bool(self.formulas_wanted)
        self.with_formulas.setChecked(wanted)
        self.with_formulas.setVisible(not editing)
        self.steps.setVisible(lesson is not None and not editing)
        self.edit.setText(_("Done") if editing else _("Edit") if lesson else _("Write a lesson"))
        self.case.setVisible(wanted and not editing and run is not None and len(run.cases) > 1)
        page = _page(lesson, self._document.revealed) if lesson else ""
        if wanted and run and not self._player.stale:
            labels = [case.label for case in run.cases]
            if labels != [self.case.itemText(i) for i in range(self.case.count())]:
                self.case.clear()
                self.case.addItems(labels)
            result = run.results(self._player.index)[self.case.currentIndex()]
            page += formulas(result, current_theme().ink, self._document.display.conceal)
        if page != self._html:
            self._html, scrolled = page, self.text.verticalScrollBar().value()
            self.text.setHtml(page)
            self.text.verticalScrollBar().setValue(scrolled)


def _page(lesson: Lesson, revealed: bool) -> str:
    explanation = {name: getattr(lesson, name) for name in ("watch", "next") if revealed}
    return f"<h3>{html.escape(lesson.title)}</h3><p>{as_html(lesson.question)}</p>" + "".join(
        f"<p><b>{Lesson.label(name)}</b><br>{as_html(text)}</p>"
        for name, text in explanation.items()
        if text
    )
