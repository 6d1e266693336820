"""Hamiltonian Monte Carlo, as in Neal, "MCMC using Hamiltonian dynamics" (2011)."""

from functools import partial
from math import ceil, exp, isfinite

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.chains import ADVICE, CHAIN_OPTIONS, Chains, Kernel, Walk
from bayes_gui.inference.method import Kind, Method, Task
from bayes_gui.inference.methods.metropolis import AVERAGE
from bayes_gui.text.language import N_

_PATH = 1.7  # In widths: a quarter turn on a Normal, which leaves no trace of the start.
_MOST_LEAPS = 24
_WANTED_ACCEPTANCE = 0.88
_DIVERGENT = 1000  # An error in the energy this large means that the leapfrog has blown up.


class Hamiltonian(Kernel):
    """The number of leaps is jittered, so that no path keeps returning to its start."""

    warm_up, brief_warm_up, shortest, steps_a_block = 80, 24, 500, 64

    def __init__(self, task: Task, sample: Floats) -> None:
        super().__init__(task, sample)
        own = 0.8 / len(sample) ** 0.25
        given = self.given_steps(own)
        self._tunes, self._steps = given is None, own * self.widths if given is None else given
        low, high = self.target.bounds
        # A bound that is too far to reach is not worth a check at each leap.
        near = 100 * np.maximum(self.widths, self._steps)
        low, high = (
            np.where(low > sample.min() - near, low, -np.inf),
            np.where(high < sample.max() + near, high, np.inf),
        )
        self._walls = (low, high) if isfinite(low.max()) or isfinite(high.min()) else None

    def walk(self, position: Floats, steps: int) -> Walk:
        target, rng, chains = self.target, self.rng, position.shape[1]
        usual = self.options.leaps or min(
            ceil(_PATH * (self.widths / self._steps).max()), _MOST_LEAPS
        )
        counts = rng.integers(usual - usual // 2, usual + usual // 2 + 1, steps)
        momenta = rng.standard_normal((steps, *position.shape))
        allowed = rng.standard_exponential((steps, chains))
        positions, proposals = np.empty_like(momenta), np.empty_like(momenta)
        losses, paths = np.empty((steps, chains)), []
        # Whole arrays, since numpy is twice as slow to spread a column over rows.
        sizes = np.broadcast_to(self._steps, position.shape).copy()
        height, slope = target.log_density(position), target.gradient(position)
        for step, momentum in enumerate(momenta):
            energy = _kinetic(momentum) - height
            proposal = proposals[step]
            proposal[:] = position
            path, end_slope = self._leapfrog(proposal, momentum, slope, sizes, counts[step])
            proposed = target.log_density(proposal)
            losses[step] = _kinetic(momentum) - proposed - energy
            stay = ~(losses[step] < allowed[step])
            positions[step] = proposal
            for new, old in ((positions[step], position), (proposed, height), (end_slope, slope)):
                np.copyto(new, old, where=stay)
            position, height, slope = positions[step], proposed, end_slope
            paths.append(path)
        return Walk(positions, proposals, losses < allowed, ~(losses < _DIVERGENT), paths)

    def tune(self, walk: Walk, gain: float) -> None:
        if self._tunes:
            assert walk.divergent is not None
            surplus = walk.accepted.mean() - _WANTED_ACCEPTANCE - 4 * walk.divergent.mean()
            self._steps *= exp(1.5 * gain * max(surplus, -0.6))

    def _leapfrog(
        self, position: Floats, momentum: Floats, slope: Floats, sizes: Floats, leaps: int
    ) -> tuple[Floats, Floats]:
        """Moves `position` and `momentum` in place. Gives the first chain's path, and the last
        gradient."""
        first_chain, squares = position[:2, 0], sizes * sizes
        path = np.empty((leaps + 1, len(first_chain)))
        stride = sizes * momentum + squares / 2 * slope
        for leap in range(leaps):
            path[leap] = first_chain
            position += stride
            if self._walls:
                self._bounce(position, stride, *self._walls)
            slope = self.target.gradient(position)
            if leap < leaps - 1:
                stride += squares * slope
        path[-1] = first_chain
        np.divide(stride + squares / 2 * slope, sizes, out=momentum)
        return path, slope

    @staticmethod
    def _bounce(position: Floats, momentum: Floats, low: Floats, high: Floats) -> None:
        """Off a bound, once. A leap that would cross the whole range is spoilt, and rejected."""
        inside = np.minimum(np.maximum(position, low), high)
        if (outside := inside != position).any():
            np.negative(momentum, out=momentum, where=outside)
            position[:] = 2 * inside - position
            position[(position < low) | (position > high)] = np.nan


def _kinetic(momentum: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", momentum, momentum) / 2)


METHOD = Method(
    N_("Hamiltonian Monte Carlo"),
    N_("Hamiltonian Monte Carlo"),
    Kind.CHAINS,
    partial(Chains, Hamiltonian),
    (
        "r ~ N(0, 1),  H = ⟦r^2 ∕ 2⟧ − log pL",
        "r ← r + ε ∇ log pL,  {x} ← {x} + ε r",
        "α = min(1, exp(H − H′))",
        *AVERAGE,
    ),
    options=("step", "step2", "leaps", *CHAIN_OPTIONS),
    advice=ADVICE,
    brief="HMC",
)
