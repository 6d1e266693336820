"""The scale on which an unknown is integrated and sampled: itself, its log, or its logit.

A density can be infinite at the edge of a proportion or a rate, and is tame on these scales.
Positions u are offsets from a link's origin, so a mean of 1e9 or a rate of 1e-20 costs no digits.
"""

from dataclasses import dataclass
from functools import cached_property
from math import inf, log
from typing import ClassVar, Self

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.panels import Bump

EDGE = 600.0  # An offset that stands for an edge of the range, and whose exponential fits a float.


@dataclass(frozen=True)
class Link:
    """The identity: x = origin + u."""

    origin: float = 0.0
    low: ClassVar[float] = -inf
    high: ClassVar[float] = inf
    """The range of x."""
    margin: ClassVar[float] = 0.0
    """How far past the factors' own peaks the change of scale can push a mode."""
    form: ClassVar[str] = "{}"

    @cached_property
    def centre(self) -> float:
        """x at the origin."""
        return float(self.value(np.zeros(1))[0])

    @classmethod
    def at(cls, x: float) -> Self:
        return cls(float(cls().offset(np.array(x))))

    def moved(self, by: float) -> Self:
        return type(self)(self.origin + by)

    def value(self, u: Floats) -> Floats:
        return self.origin + u

    def change(self, u: Floats) -> Floats:
        """x less the centre, to full precision."""
        return u

    def beyond(self, u: Floats, x: Floats | float) -> Floats:
        """The value at u, less `x`."""
        return u + (self.origin - x)

    def offset(self, x: Floats) -> Floats:
        """Infinite, at or past an edge of the range."""
        return x - self.origin

    def offset_around(self, x: float, steps: Floats) -> Floats:
        """The offsets of x + steps. `steps` may be overwritten."""
        steps += x - self.origin
        return steps

    def offset_from(self, other: "Link", u: Floats) -> Floats:
        """Another link's offsets, as this one's."""
        if type(other) is type(self):
            return u + (other.origin - self.origin)
        return self.offset(other.value(u))

    def bounds(self, low: float, high: float) -> tuple[float, float]:
        first, last = self.offset(np.array([low, high])).tolist()
        return first, last

    def bump(self, x: float, width: float) -> Bump:
        """Structure of that width at x, as it looks on this scale."""
        return Bump(x - self.origin, width)

    def slope(self, u: Floats) -> Floats | float:
        """dx/du."""
        return 1.0

    def log_slope(self, u: Floats) -> Floats | float:
        """Relative to the origin's."""
        return 0.0

    def bend(self, u: Floats) -> Floats | float:
        """The derivative of `log_slope`."""
        return 0.0

    # Only for a positive x, and the last for one below 1.

    def log_x(self, u: Floats) -> Floats:
        """log x, relative to the origin's."""
        raise NotImplementedError

    def log_x_slope(self, u: Floats) -> Floats | float:
        raise NotImplementedError

    def logs(self, u: Floats) -> tuple[Floats, Floats]:
        """log x and log(1 − x), relative to the origin's."""
        raise NotImplementedError


class _Curved(Link):
    margin = 300.0

    def beyond(self, u: Floats, x: Floats | float) -> Floats:
        return self.value(u) - x

    def offset_around(self, x: float, steps: Floats) -> Floats:
        return self.offset(x + steps)

    def bump(self, x: float, width: float) -> Bump:
        inset = min(width, self.high / 2)
        place = min(max(x, inset), self.high - max(inset, 1e-15))
        u = self.offset(np.array(place))
        return Bump(float(u), min(width / float(self.slope(u)), 1.0))


class Log(_Curved):
    low, form = 0.0, "log {}"
    _HIGHEST = log(1e75)  # Far above any setting, and squares of ratios to it still fit a float.

    def value(self, u: Floats) -> Floats:
        return np.exp(np.minimum(self.origin + u, self._HIGHEST))

    def change(self, u: Floats) -> Floats:
        return self.centre * np.expm1(np.minimum(u, self._HIGHEST - self.origin))

    def offset(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(np.maximum(x, 0)) - self.origin

    def bounds(self, low: float, high: float) -> tuple[float, float]:
        first, last = super().bounds(low, high)
        return first, min(last, self._HIGHEST - self.origin)

    def slope(self, u: Floats) -> Floats:
        return self.value(u)

    def log_slope(self, u: Floats) -> Floats:
        return u

    def bend(self, u: Floats) -> float:
        return 1.0

    def log_x(self, u: Floats) -> Floats:
        return u

    def log_x_slope(self, u: Floats) -> float:
        return 1.0


class Logit(_Curved):
    low, high, form = 0.0, 1.0, "logit {}"

    @cached_property
    def _nearer(self) -> float:
        """The centre's distance from the nearer of 0 and 1."""
        return float(_logistic(np.array(-abs(self.origin))))

    def value(self, u: Floats) -> Floats:
        return _logistic(self.origin + u)

    def rest(self, u: Floats) -> Floats:
        """1 − x, to full precision."""
        return _logistic(-self.origin - u)

    def change(self, u: Floats) -> Floats:
        log_x, log_rest = self.logs(u)
        if self.origin < 0:
            return self._nearer * np.expm1(log_x)
        return -self._nearer * np.expm1(log_rest)

    def offset(self, x: Floats) -> Floats:
        inside = np.clip(x, 0, 1)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(inside) - np.log1p(-inside) - self.origin)

    def slope(self, u: Floats) -> Floats:
        return self.value(u) * self.rest(u)

    def log_slope(self, u: Floats) -> Floats:
        return np.add(*self.logs(u))

    def bend(self, u: Floats) -> Floats:
        return -np.tanh((self.origin + u) / 2)

    def log_x(self, u: Floats) -> Floats:
        return self.logs(u)[0]

    def log_x_slope(self, u: Floats) -> Floats:
        return self.rest(u)

    def logs(self, u: Floats) -> tuple[Floats, Floats]:
        # The larger of x and 1 − x changes little, so its log is worked out and the other follows.
        inward = u if self.origin < 0 else -u
        near = np.minimum(inward, EDGE)
        larger = (near - inward) - np.log1p(self._nearer * np.expm1(near))
        return (larger + inward, larger) if self.origin < 0 else (larger, larger + inward)


def narrower(*kinds: type[Link]) -> type[Link]:
    """The link whose range lies within the others'."""
    return min(kinds, key=lambda kind: (kind.high, -kind.low))


def _logistic(u: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(np.minimum(-u, 700))))


def finite(offsets: Floats) -> Floats:
    """With an edge of the range, whose offset is infinite, brought in to where floats can cope."""
    return np.nan_to_num(offsets, posinf=EDGE, neginf=-EDGE)
