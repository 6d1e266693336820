"""The classic estimator: draw from the normalised likelihood and weight by the prior."""

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.quadrature import Quadrature, log_density
from bayes_gui.inference.sampling import Sampler

_NOISIEST = 8  # A Normal's own draws have 3. This keeps the SD within 4% at 1,000 draws.


class FromLikelihood(Sampler):
    def sample(self, count: int) -> tuple[Floats, Floats]:
        prior = self.posterior.prior
        x = self.posterior.likelihood.draw(self.rng, count)
        return x, prior.cut(x, prior.log_ratio(x))

    def log_proposal(self, x: Floats) -> Floats:
        return self.posterior.likelihood.log_ratio(x)


def is_efficient(quadrature: Quadrature) -> bool:
    """Whether this method costs under twice as many draws as the posterior's own would.

    It is judged from the densities, because draws that miss a spike look healthy. The cost is
    E[w], and also E[w] over the parts of the posterior that carry its mean and its variance.
    Heavy tails fail it too: even the posterior's own draws would give a poor SD.
    """
    x, masses = quadrature.nodes, quadrature.masses
    posterior = quadrature.posterior
    log_weights = posterior.log_density(x) - log_density(posterior.likelihood, x)
    weights = np.exp(np.minimum(log_weights - quadrature.log_total, 600))
    distance = np.abs(x - np.average(x, weights=masses))
    distance /= distance.max()
    if posterior.decay > 3 and _noise_of_the_variance(distance, masses, weights) > _NOISIEST:
        return False
    orders = [order for order in (0, 2, 4) if posterior.decay > order + 1]
    return all(np.average(weights, weights=masses * distance**order) < 2 for order in orders)


def _noise_of_the_variance(distance: Floats, masses: Floats, weights: Floats) -> float:
    """The weighted kurtosis."""
    return float((masses * weights * distance**4).sum() / (masses * distance**2).sum() ** 2)
