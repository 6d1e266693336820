"""What the models of counts share: one unknown with a conjugate likelihood."""

from abc import abstractmethod
from typing import Self

from pydantic import model_validator

from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.exact.conflict import Pivots, in_conflict
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Traits
from bayes_gui.models.base.data import Data
from bayes_gui.models.base.observed import Observed
from bayes_gui.models.base.parts import Classical
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.language import _
from bayes_gui.text.numbers import out_of_range, shortest


class Counted(Observed):
    true_mean: float

    @model_validator(mode="after")
    def _check_null(self) -> Self:
        low, high = self.prior_range
        if self.null is not None and not low <= self.null <= high:
            raise out_of_range(low, high, "null")
        return self

    @property
    def has_observations(self) -> bool:
        return not self.simulated

    def traits(self, prior: Prior) -> Traits:
        return Traits(proper_prior=self.within_range(prior).proper)

    def density(self, data: Data, prior: Prior) -> Copies:
        return Copies(self.posterior(data, prior), self.quantity.symbol)

    def posterior(self, data: Data, prior: Prior) -> Posterior:
        return Posterior(self.within_range(prior), self.likelihood(data))

    def within_range(self, prior: Prior) -> Distribution:
        return self.cut(prior, *self.prior_range)

    @abstractmethod
    def likelihood(self, data: Data) -> Distribution: ...

    @abstractmethod
    def pivots(self, data: Data) -> Pivots: ...

    def in_conflict(self, data: Data, prior: Prior) -> bool:
        return in_conflict(self.within_range(prior), self.likelihood(data), self.pivots(data))

    @abstractmethod
    def classical(self, data: Data, level: float) -> Classical: ...

    def unlike_the_classical(self, prior: Prior) -> list[str]:
        inexact = _("with counts a classical interval can only approximate its level")
        return [_("only the credible interval uses the prior"), inexact]

    def update(self, prior: Prior, family: str, *gains: float) -> list[str]:
        """The formulas of Bayes' rule, with the numbers if the prior is of the conjugate family."""
        symbol = self.quantity.symbol
        lines = [f"p({symbol} | k) ∝ p({symbol}) L({symbol})"]
        if prior.family != family:
            return lines
        totals = (float(f"{a + gain:.12g}") for a, gain in zip(prior.arguments, gains, strict=True))
        updated = Prior(family, (1, 1), prior.low, prior.high).label()
        numbers = ", ".join(map(shortest, totals))
        return [*lines, f"{prior.label()} → {updated.replace('1, 1', numbers, 1)}"]
