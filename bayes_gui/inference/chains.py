"""Markov chains that step together as one array, under any kernel."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import LOG_ZERO, Flags, Floats
from bayes_gui.inference.cancelling import check
from bayes_gui.inference.draws import Draws, Thinned
from bayes_gui.inference.errors import Autocorrelation
from bayes_gui.inference.method import Sampler, Task
from bayes_gui.inference.proposals import pilot
from bayes_gui.inference.target import Copies, Weighted
from bayes_gui.inference.trace import SHOWN, Details, Moves
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _

CHAIN_OPTIONS = ("chains", "start", "start2", "warmup")
ADVICE = N_("The chains explore slowly. Try more draws, another step, or the adaptive method.")
SHOWN_CHAINS = 4
_FEWEST_CHAINS, _MOST_CHAINS = 4, 512
_MANY_CHAINS, _TUNING_ROUNDS = 64, 8


class Walk(NamedTuple):
    """Some steps of every chain. Positions have the shape (steps, unknowns, chains)."""

    positions: Floats
    proposals: Floats
    accepted: Flags
    divergent: Flags | None = None
    paths: Sequence[Floats] | None = None
    """Where the first chain's way to each proposal was not straight."""


class Kernel(ABC):
    warm_up = 200
    brief_warm_up: int | None = None
    """Enough to tune it, where many chains start from pilot draws and have nowhere to go."""
    shortest = 2500
    """Of a chain, in steps. R-hat is about 1 + chains/ESS, so each needs an ESS of some 300."""
    steps_a_block = 256
    rejects = True

    def __init__(self, task: Task, sample: Floats) -> None:
        """`sample` is roughly from the target, to take scales from."""
        self.target, self.rng, self.options = task.target, task.rng, task.options
        if isinstance(self.target, Copies):
            widest = max(mode.width for mode in self.target.density.modes)
            self.widths = np.full((len(sample), 1), widest)
        else:
            low, high = np.quantile(sample, [0.16, 0.84], axis=1, keepdims=True)
            fallback = [[bump.width] for bump in self.target.peaks()[0]]
            self.widths = np.where(high > low, (high - low) / 2, fallback)

    @abstractmethod
    def walk(self, position: Floats, steps: int) -> Walk: ...

    def tune(self, walk: Walk, gain: float) -> None:  # noqa: B027  Not every kernel has a step.
        """Learn from a part of the warm-up. `gain` falls from 1 as it goes on."""

    def given_steps(self, own_choice: float) -> Floats | None:
        """The user's step for each unknown. One serves both unless their scales differ in kind;
        then the other is `own_choice` times its width."""
        first, second = self.options.step, self.options.step2
        if first is None and second is None:
            return None
        alike = len({type(unknown.link) for unknown in self.target.unknowns}) == 1
        steps = np.full_like(self.widths, first or second) if alike else own_choice * self.widths
        steps[:1], steps[1:2] = first or steps[:1], second or steps[1:2]
        return steps


class Chains(Sampler):
    """Draw i is a step of chain i mod `chains`."""

    blocks_a_turn = 1

    def __init__(self, kernel: type[Kernel], task: Task) -> None:
        super().__init__(task)
        # More chains are faster, and longer ones can be judged.
        affordable = 1 << max((task.draws // kernel.shortest).bit_length() - 1, 0)
        self.chains = task.options.chains or min(max(affordable, _FEWEST_CHAINS), _MOST_CHAINS)
        sample = pilot(task, max(self.chains, 500))
        self._kernel, self._position = kernel(task, sample), self._start(task, sample)
        steps = min(max(4 * self.block // self.chains, 8), self._kernel.steps_a_block)
        self.block = self.chains * steps
        self._unknowns = len(self.target.single.unknowns)
        self._part = np.s_[:, : max(self._unknowns, 2), :SHOWN_CHAINS]
        """Of a walk, what the views show."""
        self._warm_up = self._warm(task)
        self._thinned = Thinned(self.chains, self._unknowns)
        self._shown: list[Walk] = []
        self._moves: Moves | None = None
        self._made = self._accepted = 0
        self._divergences: int | None = None

    def sample(self, count: int) -> Weighted:
        walk = self._walk(-(-count // self.chains))
        if self._made < SHOWN * self.chains:
            self._keep(walk)
        self._made += count
        self._thinned.add(walk.positions[: count // self.chains, : self._unknowns])
        self._accepted += int(walk.accepted.ravel()[:count].sum())
        if walk.divergent is not None:
            self._divergences = (self._divergences or 0) + int(walk.divergent.ravel()[:count].sum())
        u = walk.positions.transpose(1, 0, 2).reshape(len(self._position), -1)
        return u[:, :count], np.zeros(count)

    def errors(self) -> Autocorrelation:
        return Autocorrelation(self.chains, self.draws)

    def kept(self) -> Draws:
        centres = [unknown.link.centre for unknown in self.target.single.unknowns]
        return self._thinned.draws(self.target.changes, np.array(centres))

    def details(self) -> Details:
        acceptance = self._accepted / self._made if self._kernel.rejects else None
        return Details(moves=self._moves, acceptance=acceptance, divergences=self._divergences)

    def _start(self, task: Task, sample: Floats) -> Floats:
        """Spread over every mode, so that R-hat notices chains that never meet; or where told."""
        position, options = sample[:, : self.chains].copy(), task.options
        copies = isinstance(self.target, Copies)
        starts = [options.start, *[options.start if copies else None] * (len(position) - 1)]
        if options.start2 is not None and len(starts) > 1:
            starts[1] = options.start2
        for row, unknown, start in zip(position, self.target.unknowns, starts, strict=True):
            if start is not None:
                row[:] = unknown.link.offset(np.array(start))
        with np.errstate(all="ignore"):
            possible = (
                np.isfinite(position).all() and self.target.log_density(position).min() > LOG_ZERO
            )
        if not possible:
            raise InputError(_("A chain cannot start where the posterior is zero."), "methods")
        return position

    def _warm(self, task: Task) -> Floats:
        kernel, options = self._kernel, task.options
        settled = self.chains >= _MANY_CHAINS and options.start is None and options.start2 is None
        usual = (settled and kernel.brief_warm_up) or kernel.warm_up
        steps = usual if options.warmup is None else options.warmup
        trail = [self._position[None][self._part]]
        parts = np.array_split(np.arange(steps), max(_TUNING_ROUNDS, steps // 25))
        for done, part in enumerate(filter(len, parts)):
            check(task.cancelled)
            task.warmed(part[0] / steps)
            walk = self._walk(len(part))
            self._kernel.tune(walk, (1 + done / 2) ** -0.5)
            trail.append(walk.positions[self._part].copy())
        return np.concatenate(trail)

    def _walk(self, steps: int) -> Walk:
        with np.errstate(over="ignore", invalid="ignore"):  # Such a move is rejected.
            walk = self._kernel.walk(self._position, steps)
        self._position = walk.positions[-1].copy()
        return walk

    def _keep(self, walk: Walk) -> None:
        positions, proposals = (each[self._part].copy() for each in walk[:2])
        accepted = walk.accepted[:, :SHOWN_CHAINS]
        divergent = np.zeros_like(walk.accepted) if walk.divergent is None else walk.divergent
        last = self._shown[-1].positions if self._shown else self._warm_up
        before = np.concatenate([last[-1:], positions[:-1]])
        straight = np.stack([before[:, :2, 0], proposals[:, :2, 0]], axis=1)
        paths = list(straight) if walk.paths is None else walk.paths
        self._shown.append(Walk(positions, proposals, accepted, divergent[:, :SHOWN_CHAINS], paths))
        *arrays, every_path = zip(*self._shown, strict=True)
        positions, proposals, accepted, divergent = map(np.concatenate, arrays)
        paths = [path for part in every_path for path in part]
        self._moves = Moves(
            self.chains, self._warm_up, positions, proposals, accepted, divergent, paths
        )
