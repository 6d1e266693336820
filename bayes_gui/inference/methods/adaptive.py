"""Importance sampling from a proposal fitted to every mode of the posterior."""

import numpy as np

from bayes_gui.inference import proposals
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.method import Kind, Method, Sampler, Task
from bayes_gui.inference.methods.importance import FROM_Q
from bayes_gui.inference.target import Copies, Weighted
from bayes_gui.inference.trace import Details
from bayes_gui.text.language import N_


class Adaptive(Sampler):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.proposal = proposals.fitted(task)

    def uniforms(self, count: int) -> Floats:
        return self.rng.random((len(self.target.unknowns), count))

    def sample(self, count: int) -> Weighted:
        return proposals.weighted(self.target, self.proposal, self.uniforms(count))

    def details(self) -> Details:
        if not isinstance(self.target, Copies):
            return Details()
        proposal, density = self.proposal, self.target.density
        return Details(lambda u: density.cut(u, np.array(proposal.log_density(u[None]))))


METHOD = Method(
    N_("Adaptive importance sampling"),
    N_("self-normalised importance sampling from a fitted Student-t mixture"),
    Kind.WEIGHTED,
    Adaptive,
    FROM_Q,
    brief=N_("Importance sampling"),
)
