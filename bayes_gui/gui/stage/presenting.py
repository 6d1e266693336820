"""What stays under the plots in a presentation: the lesson's text, and a strip of controls."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QPalette, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QSlider, QVBoxLayout, QWidget

from bayes_gui.experiment.lesson import Lesson
from bayes_gui.gui.controls import ValueSlider, button, describe
from bayes_gui.gui.entries import Entry, PausingBox
from bayes_gui.gui.panel.parameter_panel import ParameterPanel
from bayes_gui.gui.stage.lesson_steps import LessonSteps, as_html
from bayes_gui.gui.state.document import Document
from bayes_gui.gui.state.draft import Draft
from bayes_gui.text.language import _

# Of the window's height: the size of the text, and the most that it may take from the plots.
_TEXT_SHARE, _MOST_SHARE = 1 / 30, 0.3
_SMALLEST_TEXT, _STRIP_TEXT = 12, 15  # Pixels.


def set_text_size(widget: QWidget, pixels: int) -> None:
    font = widget.font()
    font.setPixelSize(pixels)
    widget.setFont(font)


class LessonBanner(QLabel):
    """The question, and then the explanation. It has room for either, so the plots hold still."""

    def __init__(self, document: Document) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self._document = document
        self.setAccessibleName(_("Lesson"))
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setMargin(8)
        self.setIndent(12)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        document.lesson_changed.connect(self.fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.fit()

    def fit(self) -> None:
        lesson, room = self._document.lesson or Lesson(), self.window().height()
        question = as_html(lesson.question)
        then = lesson.next and f"<b>{Lesson.label('next')}:</b> {as_html(lesson.next)}"
        explanation = "<br>".join(filter(None, [as_html(lesson.watch), then])) or question
        self.setMinimumHeight(0)  # Or it would be the least that `heightForWidth` says.
        for size in range(max(round(room * _TEXT_SHARE), _SMALLEST_TEXT), _SMALLEST_TEXT - 1, -1):
            set_text_size(self, size)
            needed = max(map(self._height_of, (question, explanation)))
            if needed <= room * _MOST_SHARE:
                break
        self.setFixedHeight(min(needed, room // 2))
        self.setText(explanation if self._document.revealed else question)

    def _height_of(self, text: str) -> int:
        self.setText(text)
        return self.heightForWidth(self.width()) if text else 0


class _Remote(QWidget):
    """Works one of the panel's sliders, which knows its range and its setting, from afar."""

    def __init__(
        self, form: QWidget, original: ValueSlider, entry: Entry | PausingBox, caption: str
    ) -> None:
        super().__init__()
        self._form, self._original, self._entry, self._caption = form, original, entry, caption
        self.label = QLabel()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(original.minimum(), original.maximum())
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.valueChanged.connect(original.setValue)
        self.slider.sliderPressed.connect(lambda: original.setSliderDown(True))
        self.slider.sliderReleased.connect(lambda: original.setSliderDown(False))
        # Its width is not its text's, or the slider would move under the mouse.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMaximumWidth(18 * _STRIP_TEXT)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 12, 0)
        layout.setSpacing(0)
        layout.addWidget(self.label)
        layout.addWidget(self.slider)

    def refresh(self, applies: bool) -> None:
        original = self._original
        self.setVisible(applies and original.isVisibleTo(self._form) and original.isEnabled())
        name = self._caption.format(name=original.accessibleName())
        self.label.setText(f"{name} = {self._entry.text()}")
        describe(self.slider, name, original.accessibleDescription())
        with QSignalBlocker(self.slider):
            self.slider.setValue(original.value())


class ControlStrip(QWidget):
    def __init__(self, draft: Draft, panel: ParameterPanel, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._draft, self._prior = draft, panel.prior
        set_text_size(self, _STRIP_TEXT)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        data, prior = panel.data, panel.prior
        self.of_data = {
            key: _Remote(data, slider, data.dial_entries[key], "{name}")
            for key, slider in data.sliders.items()
        }
        self.of_prior = {
            name: _Remote(prior, slider, prior.parameters[name], _("Prior: {name}"))
            for name, slider in prior.sliders.items()
        }
        self.again = button(
            _("New data"), data.new_data.accessibleDescription(), actions["new_data"].trigger
        )
        self.steps = LessonSteps(draft.document, actions)
        leave = button("Esc", actions["leave"].text(), actions["leave"].trigger)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 2, 8, 2)
        for remote in (*self.of_data.values(), *self.of_prior.values()):
            layout.addWidget(remote, 100)
        layout.addWidget(self.again)
        layout.addStretch(1)
        self.announcement = QLabel(textFormat=Qt.TextFormat.PlainText)
        for widget in (self.announcement, self.steps, leave):
            layout.addWidget(widget)
        self.setFixedHeight(3 * _STRIP_TEXT)  # With sliders or without, so the plots hold still.
        draft.changed.connect(self._refresh)  # After the panel, which was connected first.
        draft.document.lesson_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        document = self._draft.document
        for remote in self.of_data.values():
            remote.refresh(applies=True)
        for remote in self.of_prior.values():
            remote.refresh(applies=bool(self._prior.texts))
        self.again.setText(_("New data") if document.experiment.simulated else _("New draws"))
        self.again.setVisible(document.experiment.about_sampling)
        self.steps.setVisible(document.lesson is not None)
