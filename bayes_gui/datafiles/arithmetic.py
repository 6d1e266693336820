"""What a value says of itself, whatever its label: that it sums up others, or lies far off."""

import numpy as np
from numpy.typing import NDArray

from .sheet import RowNumbers, Values

_REACH_ROWS, _MOST_REPLICATES, _TRIED_BLOCKS = 10_000, 24, 20


def is_far(value: float, data: Values) -> bool:
    """Whether it is further from the latest data than they are wide."""
    latest = data[-_REACH_ROWS:]
    low, high = float(latest.min(initial=np.inf)), float(latest.max(initial=-np.inf))
    return len(data) > 2 and not 2 * low - high <= value <= 2 * high - low


def statistic_signs(tail: list[float], data: Values) -> list[int]:
    """One for each value that is a statistic of the data, and two where chance would hardly do it.

    That is so if it has more digits than they, is a sum above them all, or is followed by another.
    Short of that, one that is also among the data has none.
    """
    count, latest, signs = len(data), data[-_REACH_ROWS:], [0] * len(tail)
    if count < 2:
        return signs
    with np.errstate(all="ignore"):
        total, sd = float(data.sum()), float(latest.std(ddof=1))
    digits, below = max(map(_decimals, data[-100:].tolist())), ""
    for place, value in reversed([*enumerate(tail)]):
        rounding = 0.5001 * 10.0 ** -_decimals(value) + 1e-9 * abs(value)
        has_two_digits = abs(value) > 20 * rounding
        known = {"count": count, "sum": total, "mean": total / count}
        known |= {"SD": sd, "SE": sd / count**0.5} if has_two_digits else {}
        if name := next((name for name in known if abs(value - known[name]) <= rounding), ""):
            is_last_sum = name == "sum" and len(tail) == 1 and value > latest.max()
            is_odd = np.count_nonzero(latest) > 2 and (is_last_sum or _decimals(value) > digits)
            signs[place] = 2 if is_odd or below not in ("", name, "count") else value not in latest
        below = name if has_two_digits else ""
    return signs


def block_summaries(values: Values) -> RowNumbers:
    """The places of sums or means that head or end equal blocks of values, or head them all."""
    sizes = [*range(3, min(_MOST_REPLICATES + 1, len(values) // 2) + 1), max(len(values), 4)]
    for size in sizes if len(values) > 3 else ():
        blocks = values[: len(values) // size * size].reshape(-1, size)
        for place in (0, size - 1)[: len(blocks)]:
            if _summarise(blocks[:_TRIED_BLOCKS], place).all():
                return np.flatnonzero(_summarise(blocks, place)) * size + place
    return np.empty(0, np.intp)


def _summarise(blocks: Values, place: int) -> NDArray[np.bool_]:
    """Whether each block has its sum there, to two digits, or its mean, to more than the rest."""
    claimed, rest = blocks[:, place], np.delete(blocks, place, axis=1)
    digits, usual = (max(map(_decimals, each.flat[:20].tolist())) for each in (claimed, rest))
    rounding = 0.5001 * 10.0**-digits + 1e-9 * abs(claimed)
    with np.errstate(all="ignore"):
        is_sum = (abs(claimed - rest.sum(axis=1)) <= rounding) & (claimed > rest.max(axis=1))
        is_mean = (abs(claimed - rest.mean(axis=1)) <= rounding) & (digits > usual)
    return np.asarray((is_sum & (claimed > 20 * rounding)) | is_mean)


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value, trim="-").partition(".")[2])
