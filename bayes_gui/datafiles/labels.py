"""Columns of words: labels such as the names of groups, and outcomes such as yes and no."""

import math
import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from bayes_gui.text.outcomes import PAIRS

from .numerals import is_number
from .sheet import Row, Values, cell_at
from .words import folded, is_missing

_MISSING_OR_WORD = ("-", "none", "missing", "null")
_GENOTYPE = re.compile(r"(?i)(([a-z])/?\2)+")  # AA, Aa and aa are three.


class Labels:
    """Reads words as `Notation` reads numbers: each word is its place in order of appearance."""

    def __init__(self) -> None:
        self.has_missing = False
        """Whether a cell has said, as NA does, that its label is not known."""
        self._places: dict[str, int] = {}
        self._spellings: dict[float, dict[str, None]] = {}

    @staticmethod
    def key(label: str) -> str:
        """Labels that differ only in case, spacing or an idle point (ctrl. and 1.0) are one."""
        if _GENOTYPE.fullmatch(label.strip()):
            return label.strip()
        return re.sub(r"\.0*$", "", folded(label).replace(" ", ""))

    def values(self, cells: Row) -> Values:
        places = {cell: self.place(cell) for cell in dict.fromkeys(cells)}
        return np.fromiter(map(places.get, cells), np.float64, len(cells))

    def place(self, cell: str) -> float:
        if is_missing(cell) and folded(cell) not in _MISSING_OR_WORD:  # A group may be called None.
            self.has_missing |= bool(cell.strip())
            return math.nan
        place = self._places.setdefault(self.key(cell), len(self._places))
        self._spellings.setdefault(place, {})[cell.strip()] = None
        return place

    def spellings(self, place: float) -> list[str]:
        return [*self._spellings[place]]

    def spelt(self, place: float) -> str:
        return self.spellings(place)[0]


class Vocabulary(Labels):
    """The outcomes in a column, among which a number is a stray."""

    def __init__(self, sample: Iterable[str]) -> None:
        super().__init__()
        cells = [cell for cell in sample if not is_number(cell)]
        self._counts = Counter(folded(cell) for cell in cells if not is_missing(cell))
        # Beside only one word, a dash may well be the other.
        self._others = _MISSING_OR_WORD if len(self._counts) == 1 else ()
        self._counts.update(key for key in map(folded, cells) if key in self._others)

    @property
    def is_pair(self) -> bool:
        """Whether the sample is of two words but for a few strays, or of one from a known pair."""
        counts, pair = self._counts, dict(self._counts.most_common(2))
        is_known, total = _is_known({*pair}), counts.total()
        if len(counts) < 2:
            return is_known and total > 1
        strays = total - sum(pair.values())
        return strays * 3 <= total if is_known else strays * 10 <= total and total > 2

    def place(self, cell: str) -> float:
        is_stray = is_number(cell) or (is_missing(cell) and folded(cell) not in self._others)
        return math.nan if is_stray else super().place(cell)


def rows_of_outcomes(head: dict[int, Row]) -> tuple[int, list[int]]:
    """In a table without numbers, a column of outcomes and the rows that hold them."""
    best: tuple[int, list[int]] = 0, []
    for column in range(max(map(len, head.values()), default=0)):
        cells = {index: folded(cell_at(row, column)) for index, row in head.items()}
        cells = {index: key for index, key in cells.items() if key}
        rows, uses = [*cells], Counter(cells.values())
        common = max(reversed(uses), key=uses.__getitem__, default="")
        # A title or a name comes once, before the outcomes.
        while rows and uses[word := cells[rows[0]]] == 1 and not _is_known({word, cells[rows[-1]]}):
            may_be_other_word = len(uses) == 2 and len(rows) < len(cells)
            if _is_known({word, common}) or (may_be_other_word and not _is_known({common})):
                break
            del uses[word], rows[0]
        if len(rows) > len(best[1]) and Vocabulary(cell_at(head[i], column) for i in rows).is_pair:
            best = column, rows
    return best


def _is_known(words: set[str]) -> bool:
    return any(words <= {*pair} for pair in PAIRS)
