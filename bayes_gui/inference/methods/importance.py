"""Importance sampling from a proposal of the user's own, and what its relatives share."""

from collections.abc import Callable

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.links import Link, finite
from bayes_gui.inference.method import Kind, Method, Options, Sampler, Task
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Target, Traits, Weighted, total
from bayes_gui.inference.trace import Details
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _

ADVICE = N_("These draws do not cover the posterior well. Try the adaptive method.")
ESTIMATOR = (
    "E[{x}] ≈ ⟦Σ w_m {x}_m ∕ Σ w_m⟧",
    "    = {estimate}",
    "ESS = ⟦(Σ w_m)^2 ∕ Σ w_m^2⟧ = {ess}",
)
FROM_Q = ("{x}_m ~ q,  w_m = ⟦p({x}_m) L({x}_m) ∕ q({x}_m)⟧", *ESTIMATOR)


class FromOwnProposal(Sampler):
    target: Copies

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        assert task.options.proposal is not None
        self._link, proposal = self.target.density.link, task.options.proposal
        # A Gamma, say, cannot be put on the whole line, so it keeps a link of its own.
        scale = proposal.scale_of_its_own
        shared = scale.low <= self._link.low and scale.high >= self._link.high
        self._proposal = proposal.on(self._link if shared else scale())
        low, high = self._link.bounds(proposal.low, proposal.high)
        if not max(low, self.target.density.low) < min(high, self.target.density.high):
            raise InputError(
                _("The proposal lies wholly outside the posterior's range."), "methods"
            )

    def sample(self, count: int) -> Weighted:
        drawn = self.target.draw(self._proposal, self.rng, count)
        u = (
            drawn
            if self._proposal.link is self._link
            else self._link.offset(self._proposal.link.value(drawn))
        )
        log_density = self.target.density.log_density
        return u, total(self.target.weigh(u, lambda u: log_density(u) - self._log_proposal(u)))

    def details(self) -> Details:
        return Details(
            log_proposal=lambda u: _cut(self._proposal, self._link, u, self._log_proposal(u))
        )

    def _log_proposal(self, u: Floats) -> Floats:
        own = finite(self._proposal.link.offset_from(self._link, u))
        return self._proposal.log_ratio(own) + self._link.log_slope(u)


def curve(target: Target, factor: Callable[[Posterior], Distribution]) -> Details:
    """The prior or the likelihood as the proposal, where there is one curve to show."""
    if not (isinstance(target, Copies) and isinstance(target.density, Posterior)):
        return Details()
    source, link = factor(target.density), target.density.link
    return Details(lambda u: _cut(source, link, u, source.log_ratio(u) + link.log_slope(u)))


def _cut(distribution: Distribution, link: Link, u: Floats, logs: Floats) -> Floats:
    low, high = link.bounds(distribution.low, distribution.high)
    return np.where((u < low) | (u > high), -np.inf, logs)


def _refusal(traits: Traits, options: Options) -> str:
    if traits.unknowns > 1:
        return _("A proposal of your own is for one unknown. Try the adaptive method.")
    if options.proposal is None:
        return _("Give the proposal, as in importance(normal(2,0.3)).")
    return "" if options.proposal.proper else _("The proposal must be a proper distribution.")


METHOD = Method(
    N_("Importance sampling (own proposal)"),
    N_("self-normalised importance sampling from a given proposal"),
    Kind.WEIGHTED,
    FromOwnProposal,
    FROM_Q,
    options=("proposal",),
    refusal=_refusal,
    advice=N_("These draws do not cover the posterior well. Widen the proposal's tails."),
    brief=N_("Importance sampling"),
)
