"""Draw from the prior and weight by the likelihood."""

from bayes_gui.inference.method import Kind, Method, Options, Sampler
from bayes_gui.inference.methods.importance import ADVICE, ESTIMATOR, curve
from bayes_gui.inference.target import Traits, Weighted
from bayes_gui.inference.trace import Details
from bayes_gui.text.language import N_, _


class FromPrior(Sampler):
    def sample(self, count: int) -> Weighted:
        return self.target.from_prior(self.rng, count)

    def details(self) -> Details:
        return curve(self.target, lambda posterior: posterior.prior)


def _refusal(traits: Traits, options: Options) -> str:
    if not traits.has_prior:
        return _("This model has no prior to draw from. Choose another method.")
    if not traits.proper_prior:
        return _(
            "A flat prior, or any improper one, cannot be drawn from. "
            "Choose another prior or method."
        )
    return ""


METHOD = Method(
    N_("Importance sampling (prior)"),
    N_("self-normalised importance sampling from the prior"),
    Kind.WEIGHTED,
    FromPrior,
    ("{x}_m ~ p,  w_m = L({x}_m)", *ESTIMATOR),
    refusal=_refusal,
    advice=ADVICE,
    brief=N_("Importance sampling"),
)
