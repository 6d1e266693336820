"""Observations that are one of two words, such as "yes" and "no"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.numbers import plain

# The success first. "T" is tails beside "H", and true beside "F".
PAIRS = (
    *[("1", "0"), ("w", "l"), ("h", "t"), ("t", "f"), ("y", "n"), ("s", "f"), ("+", "-")],
    *[("yes", "no"), ("true", "false"), ("heads", "tails"), ("head", "tail"), ("water", "land")],
    *[("success", "failure"), ("pass", "fail"), ("win", "loss"), ("win", "lose"), ("won", "lost")],
    *[("hit", "miss"), ("positive", "negative"), ("present", "absent"), ("ja", "nein")],
    *[("はい", "いいえ"), ("表", "裏"), ("成功", "失敗"), ("あり", "なし"), ("○", "×")],
)


class Outcomes(NamedTuple):
    values: NDArray[np.float64]
    """1 for a success and 0 for a failure."""
    success: str
    failure: str


def read_outcomes(words: Sequence[str], success: str = "") -> Outcomes:
    """Letter case and spacing do not matter. `success` is needed unless the pair is well known."""
    keys = {word: plain(word) for word in dict.fromkeys(words)}
    spellings = {key: word.strip() for word, key in reversed(keys.items())}
    seen = list(dict.fromkeys(keys.values()))
    listed = ", ".join(f"“{spellings[key][:20]}”" for key in seen[:4])
    if len(seen) > 2:
        message = _("Outcomes are one of two words, but there are {count}: {words}.")
        raise InputError(message.format(count=len(seen), words=listed), "values")
    known = [pair for pair in PAIRS if {*seen} <= {*pair}]
    if success.strip():
        winner = plain(success)
        # With no success at all, only a known pair shows that the word is not a slip.
        if winner not in seen and not any(winner in pair for pair in known) and len(seen) == 2:
            message = _("“{word}” is not among the outcomes, which are {words}.")
            raise InputError(message.format(word=success[:20], words=listed), "success")
    elif len({pair[0] in seen for pair in known}) == 1:
        winner = known[0][0]
    else:
        raise InputError(_("Say which word is a success: {words}.").format(words=listed), "success")
    loser = next((spellings[key] for key in seen if key != winner), "")
    values = np.fromiter((keys[word] == winner for word in words), np.float64, len(words))
    return Outcomes(values, spellings.get(winner, success.strip() or winner), loser)
