"""Round positions along an axis, with labels that stay short and distinct at any magnitude."""

from dataclasses import replace
from decimal import Decimal
from math import ceil, floor, log10
from typing import NamedTuple

from bayes_gui.text.numbers import power_of_ten
from bayes_gui.views.chart import Axis


class Ticks(NamedTuple):
    values: list[float]
    labels: list[str]
    note: str = ""
    """What to do to a label to get its value, such as "×10⁻³ + 1000"."""


def ticks(axis: Axis, most: int) -> Ticks:
    """At most about `most` ticks."""
    if axis.names is not None:
        places = [i for i in range(len(axis.names)) if min(axis.low, axis.high) <= i <= axis.high]
        return Ticks([float(i) for i in places], [axis.names[i] for i in places])
    if axis.second_lane:
        whole = replace(axis, low=axis.ticked[0], high=axis.ticked[1], second_lane=0)
        values, labels, note = ticks(whole, max(most // 2, 2))
        both = zip([*values, *(v - axis.second_lane for v in values)], labels * 2, strict=True)
        seen = {value: label for value, label in both if axis.low <= value <= axis.high}
        return Ticks(list(seen), list(seen.values()), note)
    low, high = max(axis.low, axis.ticked[0]), min(axis.high, axis.ticked[1])
    if (low, high) != (axis.low, axis.high):
        share = (high - low) / (axis.high - axis.low)
        return (
            ticks(replace(axis, low=low, high=high), max(round(most * share), 2))
            if share > 0
            else Ticks([], [])
        )
    if axis.log:
        decades = range(ceil(log10(axis.low) - 1e-9), floor(log10(axis.high) + 1e-9) + 1)
        if not axis.whole and 1 < log10(axis.high / axis.low) < min(most / 2, 3):
            threes = (k * 10.0**p for p in range(decades[0] - 1, decades[-1] + 1) for k in (1, 3))
            values = [value for value in threes if axis.low <= value <= axis.high]
            return Ticks(values, [_short(Decimal(f"{value:g}")) for value in values])
        if len(decades) > 1:
            shown = decades[:: ceil(len(decades) / most)]
            plain = shown[0] >= -3 and shown[-1] <= 3
            labels = [f"{10.0**power:g}" if plain else power_of_ten(power) for power in shown]
            return Ticks([10.0**power for power in shown], labels)
    return _linear(axis, most)


def _linear(axis: Axis, most: int) -> Ticks:
    low, high = Decimal(repr(axis.low)), Decimal(repr(axis.high))
    span = high - low
    decade = max((span / most).adjusted(), 0 if axis.whole else -999)
    values: list[Decimal] = []
    for factor in (1, 2, 5, 10, 20):
        step = Decimal(factor).scaleb(decade)
        coarser = [i * step for i in range(ceil(low / step), floor(high / step) + 1)]
        if values and len(coarser) < 2:
            break
        values = coarser
        if len(values) <= most:
            break
    if not values:
        return Ticks([], [])
    offset = Decimal(0)
    if max(-low, high) > 3000 * span:
        offset = min(values, key=lambda value: len(value.normalize().as_tuple().digits))
    shown = [value - offset for value in values]
    power = max(map(abs, shown)).adjusted() if any(shown) else 0
    notes = [f"{'−' if offset < 0 else '+'} {_short(abs(offset))}"] if offset else []
    if -3 <= power < 5:
        labels = _aligned(shown)
    elif axis.whole and not offset:
        labels = [_short(value) for value in shown]
    else:
        labels = _aligned([value.scaleb(-power) for value in shown])
        notes.insert(0, f"×{power_of_ten(power)}")
    return Ticks([float(value) for value in values], labels, " ".join(notes))


def _aligned(values: list[Decimal]) -> list[str]:
    decimals = max(0, *(-int(value.normalize().as_tuple().exponent) for value in values))
    return [f"{value + 0:.{decimals}f}".replace("-", "−") for value in values]


def _short(value: Decimal) -> str:
    power, plain = value.adjusted(), f"{value.normalize():f}"
    mantissa = f"{value.scaleb(-power).normalize():f}"
    scientific = f"{mantissa}×{power_of_ten(power)}".removeprefix("1×")
    return min(plain, scientific, key=len).replace("-", "−")
