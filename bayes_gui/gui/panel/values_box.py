"""The box in which values are typed: numbers, or two words."""

from bayes_gui.gui.entries import PausingBox, decimal_mark
from bayes_gui.models.data import Values
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.numbers import parse_values, shortest, significant, to_precision

_MOST_EDITABLE = 2000


class ValuesBox(PausingBox):
    def value(self) -> Values | str:
        """The numbers, read in the user's locale; or the text, for the model to read or refuse."""
        text = self.toPlainText()
        try:
            return Values(parse_values(text, decimal_mark()))
        except InputError:
            return text

    def show_values(self, values: object, typing: bool, words: tuple[str, str] = ("", "")) -> None:
        """`words` stand for 0 and 1, if they are single words."""
        long = isinstance(values, Values) and len(values) > _MOST_EDITABLE
        self.setReadOnly(long)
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


def as_read(values: object) -> str:
    if not isinstance(values, Values):
        return ""
    n, mean, sd = values.summary
    return _("n = {n:,}, mean {mean}, SD {sd}").format(
        n=n, mean=to_precision(mean, sd and sd / 100), sd=significant(sd, 4)
    )
