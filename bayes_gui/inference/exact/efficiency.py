"""Whether sampling the likelihood will do, judged from the densities and not from any draws."""

import numpy as np

from bayes_gui.inference.arrays import capped_exp
from bayes_gui.inference.exact.marginal import Marginal, integrate
from bayes_gui.inference.posterior import Posterior

_NOISIEST = 8  # A Normal's own draws have 3. This keeps the SD within 4% at 1,000 draws.


def likelihood_is_efficient(posterior: Posterior, marginal: Marginal) -> bool:
    """Whether it costs under twice as many draws as the posterior's own would.

    Draws that miss a spike look healthy, so they cannot tell. The cost is E[w], and also E[w] over
    the parts of the posterior that carry its mean and its variance. Heavy tails fail too: there
    even the posterior's own draws would give a poor SD.
    """
    held = marginal.masses > 0
    offsets, x, masses = marginal.offsets[held], marginal.changes[held], marginal.masses[held]
    data = integrate(posterior.likelihood)
    proposal = data.log_density_at(data.link.offset_from(marginal.link, offsets))
    weights = capped_exp(marginal.log_density_at(offsets) - proposal)
    distance = np.abs(x - np.average(x, weights=masses))
    distance /= distance.max()
    kurtosis = (masses * weights * distance**4).sum(), (masses * distance**2).sum() ** 2
    if posterior.decay > 3 and kurtosis[0] > _NOISIEST * kurtosis[1]:
        return False
    orders = [order for order in (0, 2, 4) if posterior.decay > order + 1]
    return all(np.average(weights, weights=masses * distance**order) < 2 for order in orders)
