"""Random-walk Metropolis (Metropolis, Rosenbluth, Rosenbluth, Teller and Teller, 1953)."""

from functools import partial
from math import exp, sqrt

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.chains import ADVICE, CHAIN_OPTIONS, Chains, Kernel, Walk
from bayes_gui.inference.joint import Joint
from bayes_gui.inference.method import Kind, Method, Task
from bayes_gui.text.language import N_

AVERAGE = ("E[{x}] ≈ ⟦1 ∕ M⟧ Σ {x}_m", "    = {estimate}")


class Metropolis(Kernel):
    """A step that the user gives is Normal. Left alone, it tunes one that is seldom short, since
    a short step is accepted and gets nowhere (Yang and Rodríguez's Bactrian kernel)."""

    def __init__(self, task: Task, sample: Floats) -> None:
        super().__init__(task, sample)
        unknowns = len(sample)
        given = self.given_steps(2.4 / sqrt(unknowns))
        self._tunes = given is None
        self._steps = 2.2 / sqrt(unknowns) * self.widths if given is None else given
        self._wanted = 0.23 + 0.1 / unknowns
        self._shear: Floats | None = None
        joint = self.target if self._tunes and isinstance(self.target, Joint) else None
        self._stretch = (
            joint.log_stretch if joint and np.any(joint.log_stretch(np.ones(1))) else None
        )
        """In a funnel, a step is as wide as the funnel is there."""
        if self._tunes and len(self.target.single.unknowns) > 1:
            ranks = sample.argsort().argsort()  # Heavy tails would swamp the plain correlation.
            correlation = 0.999 * np.corrcoef(ranks) + 0.001 * np.eye(unknowns)
            self._shear = np.asarray(np.linalg.cholesky(correlation))

    def walk(self, position: Floats, steps: int) -> Walk:
        log_density = self.target.log_density
        proposals = self._strides((steps, *position.shape))
        allowed_falls = self.rng.standard_exponential((steps, position.shape[1]))
        positions, accepted = np.empty_like(proposals), np.empty(allowed_falls.shape, bool)
        position, height = position.copy(), log_density(position)
        for step, proposal in enumerate(proposals):
            if self._stretch:  # Taken halfway, so that the way back is as likely.
                proposal[0] *= np.exp(self._stretch(position[1] + proposal[1] / 2))
            proposal += position
            proposed = log_density(proposal)
            moves = np.greater(proposed + allowed_falls[step], height, out=accepted[step])
            np.copyto(position, proposal, where=moves)
            np.copyto(height, proposed, where=moves)
            positions[step] = position
        return Walk(positions, proposals, accepted)

    def tune(self, walk: Walk, gain: float) -> None:
        if self._tunes:
            self._steps *= exp(2 * gain * (walk.accepted.mean() - self._wanted))

    def _strides(self, shape: tuple[int, ...]) -> Floats:
        strides = self.rng.standard_normal(shape)
        if self._tunes:
            lengths = np.sqrt((strides**2).mean(axis=1, keepdims=True))
            strides *= self.rng.uniform(0.45, 1.45, lengths.shape) / lengths
        if self._shear is not None:
            strides = np.einsum("ij,sjc->sic", self._shear, strides)
        strides *= self._steps
        return strides


METHOD = Method(
    N_("Metropolis"),
    N_("random-walk Metropolis sampling"),
    Kind.CHAINS,
    partial(Chains, Metropolis),
    ("{x}′ = {x}_m + ε", "α = min(1, ⟦p({x}′) L({x}′) ∕ p({x}_m) L({x}_m)⟧)", *AVERAGE),
    options=("step", "step2", *CHAIN_OPTIONS),
    advice=ADVICE,
)
