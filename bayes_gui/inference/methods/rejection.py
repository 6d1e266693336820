"""Von Neumann's rejection sampling: darts under an envelope, kept if under the density too."""

from dataclasses import replace
from math import log

import numpy as np

from bayes_gui.inference import proposals
from bayes_gui.inference.method import Kind, Method, Task
from bayes_gui.inference.methods.adaptive import Adaptive
from bayes_gui.inference.target import Weighted
from bayes_gui.inference.trace import SHOWN, Details
from bayes_gui.text.language import N_

_PROBES, _HEADROOM = 4096, 1.05


class Rejection(Adaptive):
    """The envelope is the adaptive proposal, raised just clear of the density at many probes.

    Where the density still pokes through, a dart is weighted by the excess, which keeps the
    estimate right: Liu, Chen and Wong's rejection control.
    """

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        one = self.target.single
        probes = self.rng.random((len(one.unknowns), _PROBES))
        ratios = proposals.weighted(one, self.proposal, probes)[1]
        self._log_lift = np.sort(ratios)[-4] + log(_HEADROOM)
        self._copies = len(self.target.unknowns) // len(one.unknowns)
        self._darts, self._thrown, self._kept = np.empty(0), 0, 0

    def sample(self, count: int) -> Weighted:
        u, log_ratios = super().sample(count)
        log_ratios -= self._copies * self._log_lift
        log_heights = -self.rng.standard_exponential(count)
        kept = log_heights < log_ratios
        if not self._thrown:
            envelope = self.proposal.log_density(u[:, :SHOWN]) + self._copies * self._log_lift
            self._darts = envelope + log_heights[:SHOWN]
        self._thrown, self._kept = self._thrown + count, self._kept + int(kept.sum())
        return u, np.where(kept, np.maximum(log_ratios, 0), -np.inf)

    def details(self) -> Details:
        details, lift = super().details(), self._log_lift
        if (proposal := details.log_proposal) is not None:
            details = replace(details, log_proposal=lambda u: proposal(u) + lift)
        return replace(details, darts=self._darts, acceptance=self._kept / self._thrown)


METHOD = Method(
    N_("Rejection sampling"),
    N_("rejection sampling under a fitted Student-t envelope"),
    Kind.WEIGHTED,
    Rejection,
    (
        "{x}_m ~ q,  U_m ~ U(0, 1)",
        "w_m = [U_m < ⟦p({x}_m) L({x}_m) ∕ c q({x}_m)⟧]",
        "E[{x}] ≈ ⟦Σ w_m {x}_m ∕ Σ w_m⟧",
        "    = {estimate}",
    ),
    advice=N_("Too few darts fall under the density. Try more draws, or a chain."),
)
