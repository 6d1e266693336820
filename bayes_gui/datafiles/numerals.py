"""Numbers as people write them."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bayes_gui.text.numbers import shortest

from .decisions import DecimalMark
from .sheet import Stored

MARKS: tuple[DecimalMark, ...] = ("point", "comma")

# Not Unicode's NFKC, which would turn 10² into 102.
_TO_ASCII = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "−–‐‑﹣"), ord("-")),
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff")),
    ord("’"): ord("'"),
}
_SYMBOL = re.compile(r"^([+-]?)([$€£¥￥]) ?| ?([%‰$€£¥￥])$")
_TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def _numeral(fraction: str, grouping: str) -> re.Pattern[str]:
    whole = rf"\d*|[1-9]\d{{0,2}}(?P<group>[{grouping} '])\d{{3}}(?:(?P=group)\d{{3}})*"
    return re.compile(rf"[+-]?(?=[.,]?\d)(?:{whole})(?:{fraction})?(?:[eE][+-]?\d+)?")


_NUMERAL = {"point": _numeral(r"\.\d*", ","), "comma": _numeral(r",\d+", ".")}


def tidy(cell: str) -> str:
    """The cell without padding, and with ASCII for full-width characters and minus signs."""
    return (cell if cell.isascii() else cell.translate(_TO_ASCII)).strip()


@lru_cache(maxsize=4096)  # Judging a layout asks about the same cells many times.
def is_number(cell: str, marks: tuple[DecimalMark, ...] = MARKS) -> bool:
    numeral = _without_symbol(cell)[0]
    return any(_NUMERAL[mark].fullmatch(numeral) for mark in marks)


def has_number(cells: Iterable[str]) -> bool:
    return any(map(is_number, cells))


def reads_two_ways(cell: str) -> bool:
    """Whether the cell is like 1,234, whose separator may mark decimals or thousands."""
    return not isinstance(cell, Stored) and bool(_TWO_WAYS.fullmatch(_without_symbol(cell)[0]))


def _without_symbol(cell: str) -> tuple[str, str]:
    """The numeral, and the percent or currency sign beside it."""
    text = tidy(cell)
    if match := _SYMBOL.search(text):
        return (match[1] or "") + text[: match.start()] + text[match.end() :], match[2] or match[3]
    return text, ""


@dataclass(frozen=True)
class Notation:
    """How a column writes its numbers.

    With no `mark`, only whole numbers are read. `grouped` lets a lone separator mark thousands.
    """

    mark: DecimalMark | None = None
    grouped: bool = False
    symbol: str = ""

    @classmethod
    def of(cls, cells: Iterable[str], neighbours: Iterable[str], mark: DecimalMark | None) -> Self:
        """The notation that the cells prove, or failing that the table's other cells."""
        numbers = [cell for cell in cells if not isinstance(cell, Stored) and is_number(cell)]
        symbols = [_without_symbol(cell)[1] for cell in numbers]
        symbol = max(sorted(set(symbols)), key=symbols.count, default="")
        if mark:
            return cls(mark, True, symbol)
        proofs = _proofs(numbers)
        if any(proofs.values()):
            mark = max(MARKS, key=lambda mark: len(proofs[mark]))
            other = "," if mark == "point" else "."
            return cls(mark, any(other in tidy(cell) for cell in proofs[mark]), symbol)
        if any(map(reads_two_ways, numbers)):
            mark = _likely_mark(numbers, _proofs(neighbours))
        return cls(mark, False, symbol)

    spelt = staticmethod(shortest)

    def value(self, cell: str) -> float:
        """The cell's finite value, or NaN."""
        if isinstance(cell, Stored):
            return float(cell) if not self.symbol else math.nan
        numeral, symbol = _without_symbol(cell)
        match = _NUMERAL[self.mark or "point"].fullmatch(numeral)
        if not match or symbol != self.symbol or (not self.mark and "." in numeral):
            return math.nan
        if match["group"]:
            if not self.grouped and _TWO_WAYS.fullmatch(numeral):
                return math.nan
            numeral = numeral.replace(match["group"], "")
        value = float(numeral.replace(",", "."))
        return value if math.isfinite(value) else math.nan

    def values(self, cells: list[str]) -> NDArray[np.float64]:
        """`value` of each cell, with the plain ones left to `float`, which is far quicker."""
        values = np.full(len(cells), np.nan) if self.symbol else _floats(self._for_float(cells))
        if (rest := np.flatnonzero(~np.isfinite(values))).size:
            value = lru_cache(typed=True)(self.value)
            values[rest] = [value(cells[index]) for index in rest.tolist()]
        return values

    def _for_float(self, cells: list[str]) -> list[str]:
        """The cells with decimal points, and spoilt where `float` would accept too much."""
        original = "\0".join(cells)
        text = original.replace("_", "?")
        if self.mark != "point":
            text = text.replace(".", "?")
        if self.mark == "comma":
            text = f"{text}\0".replace(",\0", "?\0").replace(",", ".")[:-1]
        return cells if text == original else text.split("\0")


def _floats(cells: list[str]) -> NDArray[np.float64]:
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
    return np.fromiter(values, np.float64, len(values))


def _proofs(cells: Iterable[str]) -> dict[DecimalMark, list[str]]:
    """For each mark, the cells that are numbers with it alone."""
    proofs: dict[DecimalMark, list[str]] = {"point": [], "comma": []}
    for cell in cells:
        marks = [mark for mark in MARKS if is_number(cell, (mark,))]
        if len(marks) == 1 and not isinstance(cell, Stored):
            proofs[marks[0]].append(cell)
    return proofs


def _likely_mark(numbers: list[str], nearby: dict[DecimalMark, list[str]]) -> DecimalMark | None:
    """The mark of a column whose separators could all mark thousands, unless there is doubt."""
    numerals = [_without_symbol(cell)[0].lstrip("+-") for cell in numbers]
    if any("," in numeral for numeral in numerals):
        return "comma" if nearby["comma"] and not nearby["point"] else None
    beside_hundreds = any(len(numeral) == 3 for numeral in numerals)
    return "point" if nearby["point"] or not (nearby["comma"] or beside_hundreds) else None
