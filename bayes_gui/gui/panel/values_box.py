"""The box in which values are typed: numbers, or two words."""

from bayes_gui.gui.entries import PausingBox, decimal_mark
from bayes_gui.models.base.data import Values
from bayes_gui.models.base.parts import Reading
from bayes_gui.text.errors import InputError
from bayes_gui.text.numbers import parse_values, shortest

_MOST_EDITABLE = 2000


class ValuesBox(PausingBox):
    def value(self) -> Values | str:
        """The numbers, read in the user's locale; or the text, for the model to read or refuse."""
        text = self.toPlainText()
        try:
            return Values(parse_values(text, decimal_mark()))
        except InputError:
            return text

    def show_values(self, values: object, typing: bool, reading: Reading) -> None:
        long, words = isinstance(values, Values) and len(values) > _MOST_EDITABLE, reading.words
        self.setReadOnly(long or reading.locked)
        if typing:
            return
        text = values if isinstance(values, str) else ""
        if isinstance(values, Values):
            first = values.array[:_MOST_EDITABLE]
            if values.are_binary and all(words[int(k)].isalnum() for k in set(first)):
                text = "  ".join(words[int(value)] for value in first)
            else:
                text = "  ".join(map(shortest, first)).replace(".", decimal_mark())
        self.show_value(text + " …" * long)
