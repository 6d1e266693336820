"""The reader's questions, each with its answers as buttons beside it."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from bayes_gui.datafiles import Undecided
from bayes_gui.datafiles.decisions import NO_CODES
from bayes_gui.datafiles.measure import EXPOSURE
from bayes_gui.datafiles.reading import excerpt, listing
from bayes_gui.datafiles.words import folded
from bayes_gui.gui.importing.preview import WIDE_ROLES, Design, Preview
from bayes_gui.gui.importing.reading_view import plain_label
from bayes_gui.gui.importing.sheet_view import faded
from bayes_gui.gui.look import current_theme
from bayes_gui.text.language import N_, _
from bayes_gui.text.outcomes import PAIRS

_MOST_BUTTONS_BESIDE = 3
_SKIP_OR_KEEP = {N_("Leave out"): "skip", N_("Keep"): "keep"}
ANSWERS: dict[str, dict[str, object]] = {
    "decimal": {N_("Point (1.5)"): "point", N_("Comma (1,5)"): "comma"},
    "header": {N_("Names"): True, N_("Values"): False},
    "row_names": {N_("First column"): True, N_("Last column"): False},
    "skip_text": {N_("Leave out"): True},
    "summary_rows": {**_SKIP_OR_KEEP},
    "hidden_rows": {**_SKIP_OR_KEEP},
}


@dataclass(frozen=True)
class Question:
    """`answers` gives, for each button's text, a value for the decision called `field`."""

    text: str
    field: str
    answers: dict[str, object]
    given: object


def questions_of(preview: Preview) -> Iterator[Question]:
    for doubt in _first_of_each_kind(preview.doubts):
        given = preview.choices.decisions.answer(doubt)
        prompt = _("Which column has no name?") if doubt.field == "row_names" else ""
        yield Question(f"{doubt.problem} {prompt}".strip(), doubt.field, _answers(doubt), given)
    if words := [*{folded(word): word for word in preview.words}.values()]:
        if len(words) == 1:  # It may be the failure, with no success in the file.
            words = [*words, *(win for win, loss in PAIRS if loss == folded(words[0]))][:2]
        success = preview.reading.extras["success"] if preview.reading else None
        answers: dict[str, object] = {excerpt(word, 20): word for word in words}
        given = success or preview.choices.decisions.success
        yield Question(_("Which word is a success?"), "success", answers, given)
    if column := preview.group_column:
        text = _(
            "{column} divides the rows into groups. Two groups are independent if they are of "
            "different subjects, and paired if each subject is in both."
        )
        name = f"“{excerpt(column.heading)}”" if column.heading else column.label
        design = preview.choices.design
        given = design if preview.by or design is Design.POOLED else None
        answers = {_(each.value): each for each in Design}
        yield Question(text.format(column=name), "design", answers, given)
    is_ungrouped = not preview.group_column or preview.choices.design is Design.POOLED
    if len(preview.alike) > 1 and is_ungrouped and preview.role != EXPOSURE:
        yield _wide_question(preview)


def _first_of_each_kind(doubts: list[Undecided]) -> list[Undecided]:
    """One answer serves every column that raises the same doubt."""
    firsts: dict[object, Undecided] = {}
    for doubt in doubts:
        firsts.setdefault((doubt.field, doubt.options), doubt)
    return list(firsts.values())


def _wide_question(preview: Preview) -> Question:
    """It starts out answered, since one column is what is read until more are asked for."""
    text = _(
        "Is each of {columns} a group? Two groups are independent if they are of different "
        "subjects, and paired if each row is one subject."
    )
    columns = listing([column.label for column in preview.alike], 4)
    are_words = preview.alike[0].is_worded
    answers: dict[str, object] = {
        _(each.value): each for each in WIDE_ROLES if not (are_words and each is Design.PAIRED)
    }
    given = next(each for each, role in WIDE_ROLES.items() if role == preview.role)
    return Question(text.format(columns=columns), "wide", answers, given)


def _answers(doubt: Undecided) -> dict[str, object]:
    if doubt.field == "missing":
        return {_("Leave out"): doubt.options, _("Keep"): (NO_CODES,)}
    return {_(text): value for text, value in ANSWERS[doubt.field].items()}


class QuestionList(QWidget):
    """An answered question stays, so that its answer can be seen and changed."""

    answered = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[QuestionCard] = []
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(6)
        self.hide()

    def ask(self, questions: list[Question]) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.cards = [QuestionCard(question) for question in questions]
        for card in self.cards:
            card.answered.connect(self.answered)
            self._layout.addWidget(card)
            card.show()
        self.setVisible(bool(questions))


class QuestionCard(QWidget):
    answered = Signal(str, object)

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question = question
        self.label = plain_label(question.text)
        self.buttons = {text: self._button(text, value) for text, value in question.answers.items()}
        buttons = QHBoxLayout()
        for button in self.buttons.values():
            buttons.addWidget(button)
        fit_beside, direction = len(self.buttons) <= _MOST_BUTTONS_BESIDE, QBoxLayout.Direction
        layout = QBoxLayout(direction.LeftToRight if fit_beside else direction.TopToBottom, self)
        layout.setContentsMargins(16, 8, 8, 8)
        layout.addWidget(self.label, 1)
        layout.addLayout(buttons)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        colour = theme.muted if self.question.given else theme.amber
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour, 0.1 if self.question.given else 0.2))
            painter.drawRoundedRect(self.rect(), 4, 4)
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(QRectF(0, 0, 4, self.height()), 2, 2)

    def _button(self, text: str, value: object) -> QPushButton:
        is_given = bool(self.question.given) and value == self.question.given
        button = QPushButton("✓ " * is_given + text.replace("&", "&&"), autoDefault=False)
        button.setCheckable(True)
        button.setChecked(is_given)
        button.setAccessibleDescription(self.question.text)
        # A second click takes the answer back.
        button.clicked.connect(
            lambda: self.answered.emit(self.question.field, None if is_given else value)
        )
        return button
