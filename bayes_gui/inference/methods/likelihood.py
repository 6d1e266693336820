"""The classic estimator: draw from the normalised likelihood and weight by the prior."""

from bayes_gui.inference.method import Kind, Method, Options, Sampler
from bayes_gui.inference.methods.importance import ADVICE, ESTIMATOR, curve
from bayes_gui.inference.target import Traits, Weighted
from bayes_gui.inference.trace import Details
from bayes_gui.text.language import N_, _


class FromLikelihood(Sampler):
    def sample(self, count: int) -> Weighted:
        return self.target.from_likelihood(self.rng, count)

    def details(self) -> Details:
        return curve(self.target, lambda posterior: posterior.likelihood)


def _refusal(traits: Traits, options: Options) -> str:
    if traits.drawable_likelihood:
        return ""
    return _("This model's likelihood cannot be drawn from. Choose another method.")


METHOD = Method(
    N_("Importance sampling (likelihood)"),
    N_("self-normalised importance sampling from the likelihood"),
    Kind.WEIGHTED,
    FromLikelihood,
    ("{x}_m ~ L,  w_m = p({x}_m)", *ESTIMATOR),
    refusal=_refusal,
    advice=ADVICE,
    brief=N_("Importance sampling"),
)
