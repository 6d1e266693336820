"""Two unknowns, of which the first has the user's prior and the second is a nuisance."""

from abc import abstractmethod

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.density import far_enough
from bayes_gui.inference.panels import outer_mesh
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Plane, Slices, Unknown


class WithNuisance(Plane):
    """The second has a flat prior on its link."""

    def __init__(self, symbol: str, rough: Posterior, nuisance: Unknown) -> None:
        """`rough` is the first's posterior under an approximate likelihood, with the true tails."""
        self.rough = rough
        self.unknowns = Unknown(symbol, rough.link, rough.low, rough.high), nuisance

    @abstractmethod
    def log_likelihood(self, first: Floats, second: Floats) -> Floats: ...

    @abstractmethod
    def inner_edges(self, first: Floats) -> Floats: ...

    def log_density(self, u: Floats) -> Floats:
        return self.cut(u, self.log_likelihood(u[0], u[1]) + self.rough.log_prior(u[0]))

    def slices(self, fineness: float = 1) -> Slices:
        rough = self.rough
        far = rough.reach * far_enough(rough.likelihood.decay)
        return Slices(
            rough.link,
            (rough.low, rough.high),
            outer_mesh([*rough.modes, *rough.factors], rough.clip(-far), rough.clip(far)),
            self.inner_edges,
            self.log_likelihood,
            prior=rough.prior,
            decay=rough.decay,
        )
