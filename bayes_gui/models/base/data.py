"""Observations, real or simulated, and the few numbers that a model needs of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import erfc, sqrt
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import SFC64, Generator, SeedSequence
from numpy.typing import ArrayLike

from bayes_gui.declaration import LARGEST, Look, parsed_by
from bayes_gui.inference.arrays import Floats, relative
from bayes_gui.limits import MOST_VALUES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.numbers import parse_values, rounded, shortest

DATA_STREAM, DRAW_STREAM, VALUE_STREAM, STUDY_STREAM = range(4)


def generator(seed: int, *key: int) -> Generator:
    """The random stream that `key` names. Streams are independent of one another."""
    return Generator(SFC64(SeedSequence(seed, spawn_key=key)))


class Summary(NamedTuple):
    n: int
    mean: float
    sd: float | None


@dataclass(frozen=True)
class Data:
    """What one case has observed. Each model uses the parts that it needs."""

    n: int | None
    mean: float | None
    sd: float | None = None
    count: int = 0
    exposure: float = 0.0
    values: "Values | None" = None

    @property
    def summary(self) -> Summary:
        assert self.n is not None and self.mean is not None
        return Summary(self.n, self.mean, self.sd)


def summarise(values: Floats) -> Summary:
    rough = float(values.mean())
    residuals = values - rough
    mean = rough + float(residuals.mean())
    if len(values) == 1:
        return Summary(1, mean, None)
    # Values that differ only by rounding, as 0.1 + 0.2 and 0.3 do, are equal.
    equal = np.ptp(values) <= np.spacing(abs(mean))
    return Summary(len(values), mean, 0.0 if equal else float(residuals.std(ddof=1)))


class Noise(NamedTuple):
    """A simulated set before it is given a mean and σ: the summary of n standard Normal values."""

    seed: int
    n: int
    repeat: int
    mean: float
    sd: float

    @classmethod
    def drawn(cls, seed: int, n: int, repeat: int) -> "Noise":
        """The mean and SD of Normal data have known, independent laws, so any size is instant."""
        rng = generator(seed, DATA_STREAM, n, repeat)
        mean = rng.standard_normal() / sqrt(n)
        return cls(seed, n, repeat, mean, sqrt(rng.chisquare(n - 1) / (n - 1)) if n > 1 else 0.0)

    @property
    def key(self) -> tuple[int, int, int]:
        """What `drawn` takes."""
        return self.seed, self.n, self.repeat

    def scaled(self, mean: float, sigma: float) -> Summary:
        return Summary(self.n, mean + sigma * self.mean, sigma * self.sd if self.n > 1 else None)

    def tally(self, mean: float, most: float, log_step: Callable[[Floats], Floats]) -> int:
        """The count as far up its distribution as this set's mean is up its own, so that it moves
        smoothly with a slider. `log_step` is log P(k + 1)/P(k), and `mean` bounds the variance."""
        reach = 10 * sqrt(min(mean, max(most - mean, 0))) + 20
        counts = np.arange(max(int(mean - reach), 0), min(int(mean + reach), most) + 1.0)
        below = np.cumsum(relative(np.append(0, np.cumsum(log_step(counts[:-1])))))
        uniform = erfc(-self.mean * sqrt(self.n / 2)) / 2
        return int(counts[min(below.searchsorted(uniform * below[-1]), len(counts) - 1)])

    def value_stream(self) -> Generator:
        """For single values that have this set's summary."""
        return generator(self.seed, VALUE_STREAM, self.n, self.repeat)


def _numbers(source: ArrayLike) -> Floats:
    """A copy without any masked values. numpy would make numbers of dates and booleans too."""
    try:
        given: np.ma.MaskedArray = np.ma.array(source, ndmin=1)
        items = given.compressed() if given.ndim == 1 else given.data
        listed = isinstance(source, list | tuple)
        kinds = {*map(type, source if listed else items)} if listed or items.dtype == object else ()  # type: ignore[arg-type]
        if items.dtype.kind in "iufUO" and not {bool, np.bool_, np.datetime64} & {*kinds}:
            return np.array(items, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(_("The values must be a list of numbers."))


class Values:
    """The user's observations: a read-only array that compares by content."""

    def __init__(self, values: ArrayLike) -> None:
        source = parse_values(values) if isinstance(values, str) else values
        self._parts: dict[tuple[int, int], Values] = {}
        self._trimmed: dict[tuple[float, ...], Values] = {}
        self.array = _numbers(source)
        self.array.flags.writeable = False
        if self.array.ndim != 1:
            raise InputError(_("The values must be a list of numbers."))
        if not len(self.array):
            raise InputError(_("Enter at least one value."))
        if len(self.array) > MOST_VALUES:
            raise InputError(_("The limit is {most:,} values.").format(most=MOST_VALUES))
        if len(wild := np.flatnonzero(~(np.abs(self.array) <= LARGEST))):
            raise InputError(
                _("Value {place} is {value}. Values must be numbers within ±1e60.").format(
                    place=wild[0] + 1, value=self.array[wild[0]]
                )
            )

    @classmethod
    def of(cls, values: "ArrayLike | Values") -> "Values":
        return values if isinstance(values, Values) else cls(values)

    @cached_property
    def summary(self) -> Summary:
        """Remembered, as are `part` and `are_counts`, so that an edit is instant on millions."""
        return summarise(self.array)

    @cached_property
    def are_counts(self) -> bool:
        return bool(self.array.min() >= 0 and (self.array == np.floor(self.array)).all())

    @cached_property
    def are_binary(self) -> bool:
        return self.are_counts and bool(self.array.max() <= 1)

    def part(self, start: int, stop: int) -> "Values":
        if (start, stop) == (0, len(self)):
            return self
        if (start, stop) not in self._parts:
            self._parts = dict([*self._parts.items()][-15:])
            self._parts[start, stop] = Values(self.array[start:stop])
        return self._parts[start, stop]

    def without(self, unwanted: tuple[float, ...]) -> "Values":
        """Each is given exactly, or to the six digits that a note shows."""
        if unwanted not in self._trimmed:
            nearest = [self.array[np.abs(self.array - each).argmin()] for each in unwanted]
            for each, found in zip(unwanted, nearest, strict=True):
                if rounded(each, 6) != rounded(found, 6):
                    raise InputError(
                        _("{value} is not among the values.").format(value=shortest(each))
                    )
            self._trimmed = {unwanted: Values(self.array[~np.isin(self.array, nearest)])}
        return self._trimmed[unwanted]

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[float]:
        yield from self.array.tolist()

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Values) and np.array_equal(self.array, other.array)
        )

    def __hash__(self) -> int:
        return hash((len(self), *self.array[:100]))

    def __repr__(self) -> str:
        return f"Values({self.array})"


Column = Annotated[Values | None, parsed_by(Values.of, optional=True), Look("values")]
"""A setting that holds one number for each observation."""


class Table(dict[str, Floats]):
    """Columns of one length, each under its role."""

    @property
    def size(self) -> int:
        return len(next(iter(self.values())))

    def head(self, rows: int | None) -> "Table":
        return Table({role: column[:rows] for role, column in self.items()})
