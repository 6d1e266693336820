"""The fields in which a lesson is written."""

from PySide6.QtWidgets import QLabel, QLineEdit, QVBoxLayout, QWidget

from bayes_gui.experiment.lesson import Lesson
from bayes_gui.gui.controls import describe, tick_box
from bayes_gui.gui.entries import TYPING_PAUSE_MS, TextBox
from bayes_gui.gui.state.document import Document
from bayes_gui.render.delay import Delay


class LessonEditor(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._pause = Delay(self, TYPING_PAUSE_MS, self._enter)
        self.title = QLineEdit(maxLength=200)
        self.boxes = {name: TextBox(tabChangesFocus=True) for name in ("question", "watch", "next")}
        self.hide_exact = tick_box(
            Lesson.label("hide_exact"), Lesson.help("hide_exact"), lambda _ticked: self._enter()
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        fields: dict[str, QLineEdit | TextBox] = {"title": self.title, **self.boxes}
        for name, field in fields.items():
            describe(field, Lesson.label(name), Lesson.help(name))
            field.setPlaceholderText(Lesson.help(name))
            field.setAcceptDrops(False)  # A dropped file is for the window to open.
            field.textChanged.connect(self._pause.postpone)
            layout.addWidget(QLabel(Lesson.label(name)))
            layout.addWidget(field)
        layout.addWidget(self.hide_exact)

    def begin(self) -> None:
        lesson = self._document.lesson or Lesson()
        self.title.setText(lesson.title)
        for name, box in self.boxes.items():
            box.setPlainText(getattr(lesson, name))
        self.hide_exact.setChecked(lesson.hide_exact)
        self.abandon()  # Filling the fields was not typing.
        self.title.setFocus()

    def flush(self) -> None:
        self._pause.flush()

    def abandon(self) -> None:
        self._pause.cancel()

    def _enter(self) -> None:
        self._pause.cancel()
        prose = {name: box.toPlainText() for name, box in self.boxes.items()}
        lesson = Lesson(title=self.title.text(), hide_exact=self.hide_exact.isChecked(), **prose)
        self._document.write_lesson(lesson)
