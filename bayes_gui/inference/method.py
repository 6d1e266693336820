"""What a method declares about itself, and the parts that it is built from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.cancelling import Told, Wish, never
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.draws import Draws
from bayes_gui.inference.errors import Errors, Independent
from bayes_gui.inference.target import Target, Traits, Weighted
from bayes_gui.inference.trace import Details, Trace
from bayes_gui.text.language import N_

BLOCK = 32_768  # Fits the processor's cache, yet is long enough for numpy to free the GIL.


@dataclass(frozen=True)
class Options:
    """What the user has set. A method chooses for itself whatever is None."""

    step: float | None = None
    step2: float | None = None
    leaps: int | None = None
    chains: int | None = None
    start: float | None = None
    start2: float | None = None
    warmup: int | None = None
    points: int | None = None
    proposal: Distribution | None = None


@dataclass(frozen=True)
class Task:
    """All that a method is given."""

    target: Target
    rng: Generator
    draws: int
    options: Options = Options()
    cancelled: Wish = never
    warmed: Told = float

    def on(self, target: Target) -> "Task":
        return replace(self, target=target)


class Sampler(ABC):
    blocks_a_turn, chains = 12, 1

    def __init__(self, task: Task) -> None:
        self.target, self.rng, self.draws = task.target, task.rng, task.draws
        # A power of two, which quasi-random points need, and shorter where a draw costs more.
        self.block = max(BLOCK >> (self.target.cost - 1).bit_length(), 1024)

    @abstractmethod
    def sample(self, count: int) -> Weighted:
        """The next draws."""

    def errors(self) -> Errors:
        """How the Monte Carlo error of these draws is estimated."""
        return Independent()

    def details(self) -> Details:
        return Details()

    def kept(self) -> Draws | None:
        """What chains have drawn so far, to be judged."""
        return None

    def blocks(self) -> Iterator[Weighted]:
        for start in range(0, self.draws, self.block):
            with np.errstate(over="ignore"):  # A draw that far out has a weight of zero.
                block = self.sample(min(self.block, self.draws - start))
            yield block

    def followed(self, draws: int) -> Iterator[tuple[Floats, Floats]]:
        """The followed quantity and the log weights of the first so many draws, in blocks."""
        for u, log_weights in self.blocks():
            yield self.target.centre + self.target.quantity(u)[:draws], log_weights[:draws]
            if (draws := draws - len(log_weights)) <= 0:
                return


class Kind(Enum):
    WEIGHTED = auto()
    CHAINS = auto()
    APPROXIMATION = auto()
    """It makes no draws, and more of them would not close its gap."""


def always(traits: Traits, options: Options) -> str:
    return ""


@dataclass(frozen=True)
class Method:
    label: str
    description: str
    """As a paper names it."""
    kind: Kind
    start: Callable[[Task], Sampler | Trace]
    formula: tuple[str, ...]
    """Lines in the notation of `report.formulas`, with {x} for the followed quantity.
    A line with {each} and {others} is written for every unknown."""
    options: tuple[str, ...] = ()
    brief: str = ""
    """A shorter label, for where the full one does not fit."""
    refusal: Callable[[Traits, Options], str] = always
    """Why it does not apply, if it does not."""
    advice: str = N_("Try more draws.")
    """What to do when it fails."""
    stand_in: Callable[[Traits], "Method | None"] = lambda traits: None
    """Another form of it, which runs under its own name where this one cannot."""
