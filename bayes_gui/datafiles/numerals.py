"""Numbers as people write them.

A cell has a reading for each decimal mark with which it is a number. 12 has two that agree, 1,5 has
one and so proves its mark, and 1,234 has two that differ.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import numpy as np

from bayes_gui.text.numbers import shortest

from .decisions import DecimalMark
from .sheet import Row, Stored, Values

# Not Unicode's NFKC, which would turn 10² into 102.
_TO_ASCII = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "−–‐‑﹣"), ord("-")),
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff")),
    ord("’"): ord("'"),
}
_SYMBOL = re.compile(r"^([+-]?)([$€£¥￥]) ?|([%‰$€£¥￥])$")
_THOUSANDS: dict[DecimalMark, str] = {"point": ",", "comma": "."}
_NUMERALS = {
    mark: re.compile(
        rf"[+-]?(?=[.,]?\d)(\d*|[1-9]\d{{0,2}}(?P<group>[{sign} '])\d{{3}}((?P=group)\d{{3}})*)"
        rf"({fraction})?([eE][+-]?\d+)?"
    )
    for (mark, sign), fraction in zip(_THOUSANDS.items(), (r"\.\d*", r",\d+"), strict=True)
}


def tidy(cell: str) -> str:
    """The cell without padding, and with ASCII for full-width characters and minus signs."""
    return (cell if cell.isascii() else cell.translate(_TO_ASCII)).strip()


@lru_cache(maxsize=4096, typed=True)  # Judging a layout asks about the same cells many times.
def readings(cell: str) -> dict[DecimalMark, float]:
    if isinstance(cell, Stored):
        return dict.fromkeys(_NUMERALS, float(cell))
    numeral = _without_symbol(cell)[0]
    found = {mark: _reading(numeral, mark) for mark in _NUMERALS}
    return {mark: value for mark, value in found.items() if not math.isnan(value)}


def _reading(numeral: str, mark: DecimalMark) -> float:
    if not (match := _NUMERALS[mark].fullmatch(numeral)):
        return math.nan
    return float(numeral.replace(match["group"] or " ", "").replace(",", "."))


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def has_number(cells: Iterable[str]) -> bool:
    return any(map(readings, cells))


def counts(cells: list[str]) -> bool:
    """Whether the cells count up from 0 or 1."""
    return any(cells == [str(first + step) for step in range(len(cells))] for first in (0, 1))


def _reads_two_ways(cell: str) -> bool:
    return len({*readings(cell).values()}) > 1


def _proofs(cells: Iterable[str]) -> Counter[DecimalMark]:
    return Counter(mark for marks in map(readings, cells) if len(marks) == 1 for mark in marks)


def _without_symbol(cell: str) -> tuple[str, str]:
    """The numeral, and the percent or currency sign beside it."""
    text = tidy(cell)
    if match := _SYMBOL.search(text):
        numeral = (match[1] or "") + text[: match.start()].rstrip() + text[match.end() :]
        return numeral, match[2] or match[3]
    return text, ""


class Notation:
    """How a column writes its numbers, as its cells prove, or failing that their `neighbours`."""

    spelt = staticmethod(shortest)

    def __init__(
        self, sample: Row, neighbours: Iterable[str], mark: DecimalMark | None, separator: str = ""
    ) -> None:
        self._sample, self._nearby = [*filter(is_number, sample)], {*_proofs(neighbours)}
        self._commas_are_likely = separator == ";"
        symbols = [_without_symbol(cell)[1] for cell in self._sample]
        self.symbol = max(sorted({*symbols}), key=symbols.count, default="")
        self._mark, self._has_thousands = mark, bool(mark)
        if not mark:
            self._learn(self._sample)

    def _learn(self, cells: Row) -> None:
        if proofs := _proofs(cells):
            self._mark = mark = max(_THOUSANDS, key=proofs.__getitem__)
            sure = (tidy(cell) for cell in cells if [*readings(cell)] == [mark])
            self._has_thousands = any(_THOUSANDS[mark] in cell for cell in sure)
        elif "," in (unsure := "".join(map(tidy, filter(_reads_two_ways, cells)))):
            self._mark = "comma" if self._nearby == {"comma"} else None
        elif unsure:  # 1.234 has decimals, unless beside 987, decimal commas or semicolons.
            beside_hundreds = any(re.fullmatch(r"\D*\d{3}\D*", cell) for cell in cells)
            may_group = beside_hundreds or self._commas_are_likely
            is_sure = "point" in self._nearby or not (self._nearby or may_group)
            self._mark = "point" if is_sure else None

    def doubts(self, cell: str) -> bool:
        """Whether the cell may have thousands, in a column that is not known to."""
        is_plain = self._has_thousands or (self._mark and _THOUSANDS[self._mark] not in tidy(cell))
        return not is_plain and _reads_two_ways(cell)

    def value(self, cell: str) -> float:
        """The cell's finite value, or NaN."""
        if isinstance(cell, Stored):
            return math.nan if self.symbol else float(cell)
        numeral, symbol = _without_symbol(cell)
        value = _reading(numeral, self._mark or "point")
        is_sound = math.isfinite(value) and symbol == self.symbol and not self.doubts(cell)
        return value if is_sound else math.nan

    def values(self, cells: Row) -> Values:
        """`value` of each cell, with the plain ones left to `float`, which is far quicker."""
        text = original = "\0".join([*cells, ""])
        if not self._mark and any(sign in text for sign in ".,．，"):
            # So far there were whole numbers only, or doubt.
            self._learn([cell for cell in (*self._sample, *cells) if not isinstance(cell, Stored)])
        # What `float` would wrongly accept is spoilt.
        for sign in "_" if self._mark == "point" else "_.":
            text = text.replace(sign, "?")
        if self.symbol:
            text = text.replace("\0", "?\0").replace(f"{self.symbol}?\0", "\0")
        if self._mark == "comma":
            text = re.sub(r",(?!\d)", "?", text).replace(",", ".")
        values = _floats(cells if text == original else text.split("\0")[:-1])
        rest = np.flatnonzero(~np.isfinite(values)).tolist()
        values[rest] = [*map(lru_cache(typed=True)(self.value), (cells[index] for index in rest))]
        return values


def _floats(cells: Row) -> Values:
    """`float` of each cell, or NaN where it fails."""
    with suppress(ValueError):
        return np.fromiter(cells, np.float64, len(cells))
    values: list[float] = []
    remaining = iter(cells)
    while len(values) < len(cells):
        try:
            values.extend(map(float, remaining))
        except ValueError:
            values.append(math.nan)
    return np.array(values)
