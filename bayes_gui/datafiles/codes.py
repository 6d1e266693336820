"""Numbers that stand for a missing value, such as -999, or 98 and 99 among ratings."""

import re
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from bayes_gui.text.numbers import shortest

from .sheet import Values

_CODE = re.compile(
    r"-?(9{2,}[78]?(\.9+|\.25)?|8{3,}|7{3,}|9\.9\d*e\+?\d\d)|-(1|9|88|77|66|\d9{3}|9\.9+|32768)"
)
_SURVEY_CODE = re.compile(r"-[2-8]|[89]|9[678]|88|77")  # In a short list these are just values.
_FEWEST_ANSWERS, _MOST_CODES = 8, 5


def likely_codes(values: Values) -> list[float]:
    """Those at either end of the values that look like codes and lie well clear of the others."""

    def may_be_code(value: float) -> bool:
        text, is_long = shortest(value), len(values) >= _FEWEST_ANSWERS
        return bool(_CODE.fullmatch(text) or (is_long and _SURVEY_CODE.fullmatch(text)))

    if not (values.size and (may_be_code(values.min()) or may_be_code(values.max()))):
        return []
    distinct, counts = np.unique(values, return_counts=True)
    low = len([*takewhile(may_be_code, distinct[:_MOST_CODES])])
    high = len([*takewhile(may_be_code, distinct[low:][::-1][:_MOST_CODES])])
    top = len(distinct) - high
    if low == top:
        return [value for value in distinct.tolist() if value <= -99]
    below = _clear_end(distinct[:top], counts, low)
    above = _clear_end(distinct[low:][::-1], counts[::-1], high)
    return sorted(below + above)


def _clear_end(distinct: Values, counts: NDArray[np.intp], most: int) -> list[float]:
    """The longest run of first values, up to `most`, that a gap parts from the rest."""
    for length in range(most, 0, -1):
        inner, rest = float(distinct[length - 1]), distinct[length:]
        with np.errstate(over="ignore"):
            gap, *steps = np.abs(np.diff(distinct[length - 1 :])).tolist()
        codes: list[float] = distinct[:length].tolist()
        recurs, is_negative = counts[:length].sum() > 1, inner < 0 <= rest[0]
        if abs(inner) > 9 or inner == -9:
            is_clear = is_negative or gap > sum(steps) or (recurs and gap > 3 * max(steps))
        else:  # One digit is a code only beside ratings, or beside much larger numbers.
            are_ratings = len(steps) > 2 and {*steps} == {1} and min(rest[0], rest[-1]) == 1
            is_clear = are_ratings and gap >= (3 - is_negative if recurs else len(steps))
            is_clear |= is_negative and gap > 20
            is_clear |= codes == [-1] and gap > sum(steps) > 0
        if is_clear:
            return codes
    return []
