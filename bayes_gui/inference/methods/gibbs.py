"""Gibbs sampling (Geman and Geman, 1984): each unknown in turn, given the others."""

from dataclasses import replace
from functools import partial

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.chains import CHAIN_OPTIONS, Chains, Kernel, Walk
from bayes_gui.inference.method import Kind, Method, Options
from bayes_gui.inference.methods.metropolis import AVERAGE
from bayes_gui.inference.target import Traits
from bayes_gui.text.language import N_, _

_WINDOW = 10  # In widths.
_TRIES_AT_ONCE, _MOST_ROUNDS = 6, 30


class Gibbs(Kernel):
    warm_up, shortest, steps_a_block, rejects = 40, 600, 128, False

    def walk(self, position: Floats, steps: int) -> Walk:
        closed = [self.target.conditional(axis) for axis in range(len(position))]
        position, positions, paths = position.copy(), np.empty((steps, *position.shape)), []
        for step in range(steps):
            corners = [position[:2, 0].copy()]
            for axis, draw in enumerate(closed):
                position[axis] = draw(self.rng, position) if draw else self._slice(position, axis)
                corners.append(position[:2, 0].copy())
            positions[step] = position
            paths.append(np.array(corners))
        return Walk(positions, positions, np.ones((steps, position.shape[1]), bool), paths=paths)

    def _slice(self, position: Floats, axis: int) -> Floats:
        """Neal's slice sampler (2003), shrinking a window that is placed at random. Several tries
        are made at once and the first hit is taken, which is as good as making them in turn."""
        rng, here = self.rng, position[axis]
        chains = np.arange(len(here))
        level = self.target.log_density(position) - rng.standard_exponential(len(here))
        window = _WINDOW * self.widths[axis, 0]
        low = here - window * rng.random(len(here))
        high, chosen, waiting = low + window, here.copy(), np.ones(len(here), bool)
        trials = position[:, None].repeat(_TRIES_AT_ONCE, axis=1)
        for _round in range(_MOST_ROUNDS):
            tries = trials[axis] = low + (high - low) * rng.random(trials.shape[1:])
            hits = self.target.log_density(trials) > level
            found = waiting & hits.any(axis=0)
            np.copyto(chosen, tries[hits.argmax(axis=0), chains], where=found)
            waiting &= ~found
            if not waiting.any():
                break
            low = np.where(tries < here, tries, low).max(axis=0)
            high = np.where(tries > here, tries, high).min(axis=0)
        return np.asarray(chosen)


def _refusal(traits: Traits, options: Options) -> str:
    if traits.unknowns > 1:
        return ""
    return _("Gibbs sampling takes several unknowns in turn, and this problem has one.")


METHOD = Method(
    N_("Gibbs"),
    N_("Gibbs sampling from closed-form conditionals"),
    Kind.CHAINS,
    partial(Chains, Gibbs),
    ("{each}_m ~ p({each} | {others}, x)", *AVERAGE),
    options=CHAIN_OPTIONS,
    refusal=_refusal,
    advice=N_("The chains explore slowly. Try more draws, or the adaptive method."),
    stand_in=lambda traits: None if traits.closed_conditionals else _SLICED,
)
_SLICED: Method = replace(
    METHOD,
    label=N_("Slice-within-Gibbs"),
    description=N_("Gibbs sampling with slice steps for conditionals that have no closed form"),
)
