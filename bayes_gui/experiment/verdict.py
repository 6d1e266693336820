"""Whether an estimate can be trusted, in plain words: by the exact answer and the diagnostics."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt, ulp
from typing import Literal, NamedTuple

from bayes_gui.experiment.mixing import ENOUGH_EFFECTIVE, Finding, disagreement, shortfall
from bayes_gui.inference import pareto
from bayes_gui.inference.draws import Mixing
from bayes_gui.inference.exact.answer import Exact
from bayes_gui.inference.method import Kind, Method
from bayes_gui.text.language import N_, _

_FEWEST_TO_JUDGE = 200
_FEWEST_EFFECTIVE = 50
_MOST_DIVERGENT = 0.02
_NEGLIGIBLE = 0.01  # In posterior SDs. A smaller miss changes no conclusion.
_LEAST_MISPLACED = 0.03
_KOLMOGOROV = 3.0  # Independent draws pass 2 once in 1,500 runs. Uneven weights need more room.


@dataclass(frozen=True)
class Estimate:
    """What does not exist or apply is None."""

    mean: float | None
    sd: float | None
    mcse: float | None
    ess: float | None
    pareto_k: float | None
    r_hat: float | None
    acceptance: float | None
    divergences: int | None
    ess_bulk: float | None
    ess_tail: float | None


class Whole(NamedTuple):
    """What only the whole of a run shows."""

    misplaced: float = 0.0
    """The greatest gap between the draws' distribution function and the exact one."""
    mixing: Mapping[str, Mixing] = {}
    """Of each parameter, under its symbol."""
    chains: int = 1


@dataclass(frozen=True)
class Verdict:
    tone: Literal["good", "neutral", "alarm"]
    finding: Finding
    reliable: bool = False
    """Whether it was judged and raised no alarm. Chains may still fall short of converged."""
    unnoticed: bool = False
    """Whether only the exact answer shows the fault, which real work would then miss."""

    @property
    def headline(self) -> str:
        return self.finding.words(self.finding.headline)

    @property
    def advice(self) -> str:
        advice = self.finding.words(self.finding.advice)
        blind = _("Only the exact answer shows this; the diagnostics see nothing wrong.")
        return f"{advice} {blind}" if self.unnoticed else advice

    @property
    def text(self) -> str:
        return f"{self.headline}: {self.advice}" if self.advice else self.headline

    def in_view_of(self, end: "Verdict") -> "Verdict":
        """On the way to a run's end. What is condemned there is not praised here."""
        if self is _PENDING and end.tone == "good":
            return end
        return end if self.reliable and end.finding.of_the_whole else self


_CONVERGED = Verdict("good", Finding(N_("Converged")), reliable=True)
_TOO_FEW = Verdict("neutral", Finding(N_("Too few to judge")))
_SHORT = Verdict("neutral", Finding(N_("Needs more draws")), reliable=True)
_PENDING = Verdict("neutral", Finding(N_("No alarm so far")), reliable=True)


def judge(
    estimate: Estimate, exact: Exact, method: Method, draws: int, whole: Whole | None
) -> Verdict:
    """`whole` is given at a run's end."""
    apart = whole and disagreement(whole.mixing, whole.chains)
    if exact.sd is None or exact.mean is None:
        if apart:
            return Verdict("alarm", apart._replace(advice=method.advice))
        return _without_an_sd(exact)
    if method.kind is Kind.APPROXIMATION:
        return _of_an_approximation(estimate, exact.mean, exact.sd)
    miss, warning = _miss(estimate, exact.mean, exact.sd), apart or _warning(estimate, draws)
    misshape = whole and _misshape(whole.misplaced, min(estimate.ess or 0, draws))
    enough, chains = draws >= _FEWEST_TO_JUDGE, method.kind is Kind.CHAINS
    missing = (
        shortfall(whole.mixing, draws, estimate.divergences or 0) if whole and chains else None
    )
    if (fault := miss or warning or misshape) and (enough or whole):
        finding = fault._replace(advice=method.advice if enough else N_("Try more draws."))
        # Before the end, Pareto k and R-hat have not had their say.
        unnoticed = bool(whole) and not (warning or missing) and enough
        return Verdict("alarm", finding, unnoticed=unnoticed)
    if not enough:
        return _TOO_FEW
    if not chains:
        return _CONVERGED
    if not whole:
        return _PENDING if (estimate.ess or 0) >= ENOUGH_EFFECTIVE else _SHORT
    return Verdict("neutral", missing, reliable=True) if missing else _CONVERGED


def _without_an_sd(exact: Exact) -> Verdict:
    advice = N_(
        "The posterior's tails are too heavy for a finite SD. Report the median and the "
        "interval, or use more values or a prior with lighter tails."
    )
    headline = N_("No mean exists") if exact.mean is None else N_("The SD is infinite")
    return Verdict("neutral", Finding(headline, advice=advice))


def _of_an_approximation(estimate: Estimate, mean: float, sd: float) -> Verdict:
    if estimate.mean is None or estimate.sd is None:
        advice = N_("This approximation does not exist here.")
        return Verdict("neutral", Finding(N_("No estimate"), advice=advice))
    gap = max(abs(estimate.mean - mean), abs(estimate.sd - sd)) / sd
    advice = N_("An approximation: more draws do not close its gap in the mean or the SD.")
    return Verdict("neutral", Finding(N_("Approximate: gap {x} SD"), round(gap, 6), advice=advice))


def _miss(estimate: Estimate, mean: float, sd: float) -> Finding | None:
    """What the exact answer shows."""
    if estimate.mean is None or estimate.sd is None:
        return None
    miss = abs(estimate.mean - mean) - 1e-6 * sd - 2 * ulp(mean)
    if miss > sd / 2:
        return Finding(N_("Mean off by {x} SD"), miss / sd)
    if abs(estimate.sd / sd - 1) > 0.25:
        return Finding(N_("SD off by {x}%"), 100 * abs(estimate.sd / sd - 1))
    if miss > max(5 * (estimate.mcse or 0), _NEGLIGIBLE * sd):
        return Finding(N_("Error understated"))
    return None


def _misshape(misplaced: float, effective: float) -> Finding | None:
    """A missed spike can leave the mean and the SD nearly right."""
    if misplaced > _LEAST_MISPLACED and misplaced * sqrt(effective) > _KOLMOGOROV:
        return Finding(N_("{x}% of the mass misplaced"), 100 * misplaced, of_the_whole=True)
    return None


def _warning(estimate: Estimate, draws: int) -> Finding | None:
    """What the diagnostics see, from the draws alone."""
    if estimate.mean is None or estimate.sd is None:
        return Finding(N_("All weights are zero"))
    if (estimate.divergences or 0) > _MOST_DIVERGENT * draws:
        return Finding(N_("Divergent moves: {x}"), estimate.divergences, of_the_whole=True)
    if draws >= _FEWEST_TO_JUDGE and (estimate.ess or 0) < _FEWEST_EFFECTIVE:
        return Finding(N_("Effective draws: only {x}"), round(estimate.ess or 0))
    # The fit is blind to scale, so it can call a tail heavy where all weights are nearly equal.
    uneven = (estimate.ess or 0) < draws / 2
    if uneven and estimate.pareto_k is not None and estimate.pareto_k > pareto.threshold(draws):
        return Finding(N_("Uneven weights, k = {x}"), estimate.pareto_k, of_the_whole=True)
    return None
