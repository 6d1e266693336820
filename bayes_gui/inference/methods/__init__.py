"""The methods. A new sampler is a file here and a line in `METHODS`."""

from typing import NamedTuple

from bayes_gui.inference.methods.adaptive import Adaptive
from bayes_gui.inference.methods.likelihood import FromLikelihood, is_efficient
from bayes_gui.inference.methods.metropolis import Metropolis
from bayes_gui.inference.methods.prior import FromPrior
from bayes_gui.inference.methods.qmc import QuasiMonteCarlo
from bayes_gui.inference.quadrature import Quadrature
from bayes_gui.inference.sampling import Sampler
from bayes_gui.text.language import N_


class Method(NamedTuple):
    label: str
    description: str
    sampler: type[Sampler] | None
    """None for the variational fit, which makes no draws."""


METHODS = {
    "likelihood": Method(
        N_("Likelihood"),
        N_("self-normalised importance sampling from the likelihood"),
        FromLikelihood,
    ),
    "prior": Method(
        N_("From prior"), N_("self-normalised importance sampling from the prior"), FromPrior
    ),
    "adaptive": Method(
        N_("Adaptive"),
        N_("self-normalised importance sampling from a Student-t mixture fitted to the modes"),
        Adaptive,
    ),
    "qmc": Method(
        N_("Quasi-Monte Carlo"),
        N_("importance sampling from a Student-t mixture on scrambled Sobol points"),
        QuasiMonteCarlo,
    ),
    "metropolis": Method(N_("Metropolis"), N_("random-walk Metropolis sampling"), Metropolis),
    "variational": Method(
        N_("Variational"), N_("a Normal approximation that maximises the ELBO"), None
    ),
}
AUTO = "auto"


def resolve(name: str, quadrature: Quadrature) -> str:
    """The method that runs when `name` is asked for."""
    if name != AUTO:
        return name
    return "likelihood" if is_efficient(quadrature) else "adaptive"
