"""The difference of two groups' proportions or rates."""

from math import hypot, inf, isclose
from typing import Annotated

from bayes_gui.inference.cancelling import Wish
from bayes_gui.inference.exact.answer import log_bayes_factor
from bayes_gui.inference.exact.marginal import Marginal
from bayes_gui.inference.target import Target, Traits
from bayes_gui.models.base.counted import Counted
from bayes_gui.models.base.data import Data
from bayes_gui.models.base.model import unsound
from bayes_gui.models.base.parts import Classical, Quantity
from bayes_gui.models.base.two_groups import AS_IT_IS, TwoGroups
from bayes_gui.models.priors.prior import Prior
from bayes_gui.models.targets.independent import Independent
from bayes_gui.text.language import _
from bayes_gui.text.numbers import significant, to_precision


class TwoCounts(TwoGroups):
    """Proportions or rates. The prior is each group's."""

    priors_are_the_groups = True
    handles = ("null",)

    first: Annotated[Counted, AS_IT_IS]

    @property
    def parameters(self) -> list[Quantity]:
        return [self.of_group(0), self.of_group(1)]

    @property
    def quantities(self) -> dict[str, Quantity]:
        return {self.difference.key: self.difference} | super().quantities

    def traits(self, prior: Prior) -> Traits:
        return Traits(unknowns=2, proper_prior=self.first.within_range(prior).proper)

    def density(self, data: Data, prior: Prior) -> Independent:
        first, second = (self.first.posterior(each, prior) for each in self.both())
        return Independent(first, second, self.first.quantity.symbol)

    def marginal(self, target: Target, cancelled: Wish) -> Marginal:
        """Checked against the groups' own, whose variances add."""
        assert isinstance(target, Independent)
        found = super().marginal(target, cancelled)
        marginals = found, *map(Marginal.of, target.parts)
        whole, *parts = (each.moment(2, each.moment(1) or 0) or 0 for each in marginals)
        if not self.follow and not isclose(whole, sum(parts), rel_tol=1e-4):
            raise unsound()
        return found

    def log_bayes_factor(self, data: Data, prior: Prior, marginal: Marginal) -> float | None:
        """Against one shared value with the same prior."""
        belief, (first, second) = self.first.within_range(prior), self.both()
        if self.follow or self.tested or not belief.proper:
            return None
        pooled = Data(
            None, None, None, first.count + second.count, first.exposure + second.exposure
        )
        posteriors = [self.first.posterior(each, prior) for each in (pooled, first, second)]
        # Each evidence is taken relative to the likelihood at one common value, which cancels.
        at = min(posteriors[0].link.centre, 1 - 1e-12 if belief.high <= 1 else inf)
        shared, *apart = (
            log_bayes_factor(Marginal.of(p), belief, p.likelihood, at) for p in posteriors
        )
        return None if shared is None or None in apart else sum(filter(None, apart)) - shared

    def in_conflict(self, data: Data, prior: Prior) -> bool:
        return any(self.first.in_conflict(each, prior) for each in self.both())

    def classical(self, data: Data, level: float) -> Classical:
        """Each group's interval, combined as Newcombe (1998) does Wilson's."""
        if self.axis is not None:
            return self.first.classical(self.both()[self.axis], level)
        (below1, above1), (below2, above2) = (
            [abs(end - (each.mean or 0)) for end in self.first.classical(each, level).interval]
            for each in self.both()
        )
        centre = data.mean or 0.0
        ends = centre - hypot(below1, above2), centre + hypot(above1, below2)
        return Classical(_("Newcombe's interval"), ends, centre)

    def unlike_the_classical(self, prior: Prior) -> list[str]:
        return self.first.unlike_the_classical(prior)

    @property
    def prior_symbol(self) -> str:
        return self.quantity.symbol if self.follow else self.first.prior_symbol

    def hypotheses(self) -> tuple[str, str]:
        return _("each group has its own value"), _("they share one")

    def sentences(self, data: Data) -> list[str]:
        seen = (
            _("{name} had {data} ({estimate})").format(
                name=name, data=self.first.described(each), estimate=_shown(each.mean or 0)
            )
            for name, each in zip(self.names, self.both(), strict=True)
        )
        return [
            self._introduction(),
            *self.first.sentences(self.both()[0]),
            _("{0}, and {1}.").format(*seen),
            _("Each group was given the same prior, independently."),
        ]

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        first, second = (self.first.formulas(each, prior) for each in self.both())
        symbol = self.first.quantity.symbol
        own = [line for line in second if line not in first]
        return [*first, *own, f"Δ = {symbol}_1 − {symbol}_2"]


def _shown(estimate: float) -> str:
    """A share next to 1 keeps the digits that tell it from 1."""
    return to_precision(estimate, 1 - estimate) if 0.99 < estimate < 1 else significant(estimate)
