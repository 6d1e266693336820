"""Importance sampling from a proposal fitted to every mode of the posterior."""

from functools import cached_property

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.methods.mixture import Mixture
from bayes_gui.inference.sampling import Sampler


class Adaptive(Sampler):
    @cached_property
    def proposal(self) -> Mixture:
        return Mixture.fitted(self.posterior)

    def uniforms(self, count: int) -> Floats:
        return self.rng.random(count)

    def sample(self, count: int) -> tuple[Floats, Floats]:
        x = self.proposal.draw(self.uniforms(count))
        return x, self.posterior.log_density(x) - self.proposal.log_density(x)

    def log_proposal(self, x: Floats) -> Floats:
        return self.posterior.prior.cut(x, self.proposal.log_density(x))
