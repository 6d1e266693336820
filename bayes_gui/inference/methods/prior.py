"""Draw from the prior and weight by the likelihood."""

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.sampling import Sampler


class FromPrior(Sampler):
    def sample(self, count: int) -> tuple[Floats, Floats]:
        x = self.posterior.prior.draw(self.rng, count)
        return x, self.posterior.likelihood.log_ratio(x)

    def log_proposal(self, x: Floats) -> Floats:
        prior = self.posterior.prior
        return prior.cut(x, prior.log_ratio(x))
