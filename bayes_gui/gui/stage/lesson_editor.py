"""The fields in which a lesson is written."""

from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QVBoxLayout, QWidget

from bayes_gui.experiment.lesson import Lesson
from bayes_gui.gui.controls import TYPING_PAUSE_MS, TextBox, describe, single_shot
from bayes_gui.gui.state.document import Document


class LessonEditor(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._pause = single_shot(self, TYPING_PAUSE_MS, self._enter)
        self.title = QLineEdit(maxLength=200)
        self.boxes = {name: TextBox(tabChangesFocus=True) for name in ("question", "watch", "next")}
        self.hide_exact = QCheckBox(Lesson.label("hide_exact"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        fields: dict[str, QLineEdit | TextBox] = {"title": self.title, **self.boxes}
        for name, field in fields.items():
            describe(field, Lesson.label(name), Lesson.help(name))
            field.setPlaceholderText(Lesson.help(name))
            field.setAcceptDrops(False)  # A dropped file is for the window to open.
            field.textChanged.connect(lambda *_text: self._pause.start())
            layout.addWidget(QLabel(Lesson.label(name)))
            layout.addWidget(field)
        describe(self.hide_exact, self.hide_exact.text(), Lesson.help("hide_exact"))
        self.hide_exact.clicked.connect(self._enter)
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
        if self._pause.isActive():
            self._enter()

    def abandon(self) -> None:
        self._pause.stop()

    def _enter(self) -> None:
        self._pause.stop()
        prose = {name: box.toPlainText() for name, box in self.boxes.items()}
        lesson = Lesson(title=self.title.text(), hide_exact=self.hide_exact.isChecked(), **prose)
        self._document.write_lesson(lesson)
