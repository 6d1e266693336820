"""The target of a typed log density: a scan finds where its mass is, and that it is defined."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import product
from math import inf, sqrt

import numpy as np

from bayes_gui.inference.arrays import Flags, Floats, Interval
from bayes_gui.inference.density import Density
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.joint import Joint
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import Bump, ladder
from bayes_gui.inference.target import Unknown
from bayes_gui.text.errors import InputError
from bayes_gui.text.expression import Expression
from bayes_gui.text.language import _
from bayes_gui.text.numbers import significant

_CELLS = {1: 4000, 2: 150}
_WITHIN_CELLS = (0.4871, 0.5213)  # Off centre, and unequal, so that no point has x = 0 or x = y.
_MATTERS = 35  # A density that is further than this below the top, in logs, does not.
_LARGEST_LOG = 1e12  # A float has four decimals left there.
_MOST_ZOOMS, _MOST_PEAKS, _PANELS = 12, 12, 14


class Landscape:
    """A log density within bounds, relative to the highest point that a scan found."""

    def __init__(
        self, formula: Expression, bounds: Sequence[Interval], names: Sequence[str]
    ) -> None:
        self.names = names
        self._formula, self.bounds, self._top = formula, np.array(bounds), 0.0
        self._fineness, self.window = 1.0, self.bounds.copy()
        """The box that holds all the mass."""
        for _zoom in range(_MOST_ZOOMS):
            self._axes, self._logs = self._scan(self.window)
            self._cell = np.diff(self.window)[:, 0] / _CELLS[len(bounds)]
            self._refuse_holes()
            held = self._along_each_axis(self._logs >= self._logs.max() - _MATTERS)
            box = np.array([axis[count > 0][[0, -1]] for axis, count in held])
            box += np.outer(self._cell, [-2, 2])
            box = np.clip(box, self.bounds[:, :1], self.bounds[:, 1:])
            shrunk, self.window = np.diff(box) < np.diff(self.window) / 2, box
            if not shrunk.any() or (np.diff(box)[:, 0] < 1e-9 * np.abs(box).max(axis=1)).any():
                break
        self._top = float(self._logs.max())
        if abs(self._top) > _LARGEST_LOG:
            message = _("The log density reaches {value}, where its shape is lost in rounding.")
            raise InputError(message.format(value=significant(self._top)), "log_density")

    def log_density(self, *u: Floats) -> Floats:
        """Ignoring the bounds. Where the formula is undefined it is −inf."""
        logs = np.empty(np.broadcast(*u).shape)
        with np.errstate(all="ignore"):
            np.subtract(self._formula(u), self._top, out=logs)
        if not logs.max(initial=0) < inf:
            logs[~(logs < inf)] = -inf
        return logs

    def edges(self, axis: int, panels: int = _PANELS) -> Floats:
        count = round(panels * self._fineness) + 1
        whole, window = self.bounds[axis], self.window[axis]
        outside = np.linspace(whole[0], whole[1], count)
        outside = outside[(outside < window[0]) | (outside > window[1])]
        return np.unique([*outside, *np.linspace(window[0], window[1], count)])

    def finer(self) -> "Landscape":
        """With edges that share no nodes with this one's."""
        other = copy(self)
        other._fineness = 1.7
        return other

    def overall(self) -> tuple[Bump, ...]:
        """The mean and SD along each axis."""
        bumps = []
        for (axis, mass), cell in zip(self._along_each_axis(self._masses), self._cell, strict=True):
            mean = float(axis @ mass / mass.sum())
            bumps.append(Bump(mean, max(sqrt((axis - mean) ** 2 @ mass / mass.sum()), float(cell))))
        return tuple(bumps)

    def summits(self) -> list[Floats]:
        """The scan's highest local maxima that lie apart, the highest first."""
        logs = self._logs
        highest = logs > self._top - _MATTERS / 2
        for lower, upper in _neighbours(logs.ndim):
            highest[upper] &= logs[upper] > logs[lower]
            highest[lower] &= logs[lower] >= logs[upper]
        places, found = self._places(highest)[np.argsort(-logs[highest])], list[Floats]()
        while len(places) and len(found) < _MOST_PEAKS:
            found.append(places[0])
            places = places[(np.abs(places - places[0]) > 8 * self._cell).any(axis=1)]
        return found

    def peak_at(self, summit: Floats) -> tuple[Bump, ...]:
        """The top near a summit, and how far the log density takes to fall by ½ along each axis."""
        pattern = np.array(list(product([0, -1, 1], repeat=len(summit)))).T
        low, high = self.bounds.T[:, :, None]
        for reach in 0.5 ** np.arange(1, 9):
            tries = np.clip(summit[:, None] + reach * self._cell[:, None] * pattern, low, high)
            summit = tries[:, self.log_density(*tries).argmax()]
        top, bumps = self.log_density(*summit[:, None]), []
        for axis, (centre, cell) in enumerate(zip(summit.tolist(), self._cell, strict=True)):
            steps = ladder(cell / 100, cell * _CELLS[len(summit)] / 4, ratio=1.3)
            line = [
                centre + np.array([steps, -steps]) if i == axis else x for i, x in enumerate(summit)
            ]
            level = (self.log_density(*line) > top - 0.5).any(axis=0)
            bumps.append(Bump(centre, float(steps[min(level.cumprod().sum(), len(steps) - 1)])))
        return tuple(bumps)

    def share_cut_off(self) -> float:
        """The mass just outside the bounds, if the formula is defined there, over that inside."""
        inside = self._masses.sum() * self._cell.prod()
        outside = 0.0
        for axis, (low, high) in enumerate(self.window):
            for edge, beyond in ((low, low - (high - low) / 2), (high, high + (high - low) / 2)):
                if edge in self.bounds[axis]:
                    strip = self.window.copy()
                    strip[axis] = sorted([edge, beyond])
                    logs = np.minimum(self._scan(strip)[1], 50)
                    outside += np.exp(logs).mean() * np.diff(strip).prod()
        return float(outside / inside)

    @cached_property
    def _masses(self) -> Floats:
        masses = np.zeros_like(self._logs)
        matters = self._logs > self._top - _MATTERS
        masses[matters] = np.exp(self._logs[matters] - self._top)
        return masses

    def _scan(self, box: Floats) -> tuple[list[Floats], Floats]:
        cells = _CELLS[len(box)]
        axes = [
            low + (high - low) * (np.arange(cells) + within) / cells
            for (low, high), within in zip(box, _WITHIN_CELLS, strict=False)
        ]
        return axes, self.log_density(*np.ix_(*axes))

    def _along_each_axis(self, cells: Floats | Flags) -> Iterator[tuple[Floats, Floats]]:
        """The places along each axis, and the sum over the cells at each place."""
        for number, axis in enumerate(self._axes):
            yield axis, np.moveaxis(cells, number, 0).reshape(len(axis), -1).sum(axis=1)

    def _places(self, chosen: Flags) -> Floats:
        """A row for each chosen cell."""
        indices = np.unravel_index(np.flatnonzero(chosen), chosen.shape)
        return np.column_stack([axis[at] for axis, at in zip(self._axes, indices, strict=True)])

    def _refuse_holes(self) -> None:
        """A formula may be undefined only where the density has already died away."""
        holes = np.isinf(self._logs)
        if not holes.any():
            return
        if holes.all():
            message = _("The density is nowhere positive, or nowhere defined, within the bounds.")
            raise InputError(message, "log_density")
        matters = self._logs > self._logs.max() - _MATTERS / 2
        beside = np.zeros_like(matters)
        for lower, upper in _neighbours(holes.ndim):
            beside[lower] |= matters[upper]
            beside[upper] |= matters[lower]
        if len(places := self._places(holes & beside)):
            where = (f"{v} = {significant(x)}" for v, x in zip(self.names, places[0], strict=False))
            message = _("The formula is undefined at {place}, where it matters. Narrow the bounds.")
            raise InputError(message.format(place=", ".join(where)), "log_density")


def _neighbours(dimensions: int) -> Iterator[tuple[tuple[slice, ...], tuple[slice, ...]]]:
    """Along each axis in turn: the cells that have a next one, and those next ones."""
    for axis in range(dimensions):
        whole = (slice(None),) * axis
        yield (*whole, slice(-1)), (*whole, slice(1, None))


class TypedLine(Density):
    def __init__(self, landscape: Landscape) -> None:
        self.landscape, self.link = landscape, Link()
        self.low, self.high = landscape.bounds[0].tolist()
        self.reach = self.high - self.low
        (self._overall,) = landscape.overall()
        finest = self._overall.width / 100
        self.modes = [self.measure(float(at[0]), finest) for at in landscape.summits()]

    def log_density(self, u: Floats) -> Floats:
        return self.cut(u, self.landscape.log_density(u))

    def score(self, u: Floats) -> Floats:
        step = 1e-6 * self._overall.width
        with np.errstate(invalid="ignore"):
            rise = self.landscape.log_density(u + step) - self.landscape.log_density(u - step)
        return np.nan_to_num(rise / (2 * step), posinf=0, neginf=0)

    def cover(self) -> list[Bump]:
        return [*self.modes, self._overall]

    def edges(self) -> Floats:
        return self.landscape.edges(0, panels=60)


class TypedPlane(Joint):
    cost = 4

    def __init__(self, landscape: Landscape) -> None:
        self.landscape = landscape
        bounds = landscape.bounds.tolist()
        self.unknowns = tuple(
            Unknown(v, Link(), *b) for v, b in zip(landscape.names, bounds, strict=True)
        )
        self._overall = landscape.overall()
        self._peaks = [
            tuple(
                Bump(x, each.width / 2) for x, each in zip(at.tolist(), self._overall, strict=True)
            )
            for at in landscape.summits()
        ]

    def log_likelihood(self, *u: Floats) -> Floats:
        return self.landscape.log_density(*u)

    def peaks(self) -> list[tuple[Bump, ...]]:
        return self._peaks

    def cover(self) -> list[tuple[Bump, ...]]:
        return [*self._tops, *[self._overall] * len(self._tops)]

    @cached_property
    def _tops(self) -> list[tuple[Bump, ...]]:
        return [self.landscape.peak_at(summit) for summit in self.landscape.summits()]

    def extent(self, axis: int) -> Extent:
        _symbol, link, low, high = self.unknowns[axis]
        return Extent(link, low, high, [self._overall[axis]], cuts=self.landscape.edges(axis))
