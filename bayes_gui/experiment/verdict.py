"""Whether an estimate can be trusted, judged against the exact answer, in plain words."""

from dataclasses import dataclass
from math import sqrt, ulp
from typing import Literal, NamedTuple

from bayes_gui.inference import pareto
from bayes_gui.inference.exact.answer import Exact
from bayes_gui.inference.method import Kind, Method
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import significant

_FEWEST_TO_JUDGE = 200
_FEWEST_EFFECTIVE = 50
_LARGEST_R_HAT = 1.1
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


@dataclass(frozen=True)
class Verdict:
    tone: Literal["good", "neutral", "alarm"]
    _headline: str
    _advice: str = ""
    _figure: float | None = None
    unnoticed: bool = False
    """Whether only the exact answer shows the fault, which real work would then miss."""
    of_the_whole: bool = False
    """Whether it rests on a diagnostic that needs the whole run."""

    @property
    def headline(self) -> str:
        return _(self._headline).format(x=significant(self._figure, 2))

    @property
    def advice(self) -> str:
        blind = _("Only the exact answer shows this; the diagnostics see nothing wrong.")
        return f"{_(self._advice)} {blind}" if self.unnoticed else _(self._advice)

    @property
    def text(self) -> str:
        return f"{self.headline}: {self.advice}" if self._advice else self.headline


class _Fault(NamedTuple):
    headline: str
    figure: float | None = None
    of_the_whole: bool = False


_TOO_FEW = Verdict("neutral", N_("Too few to judge"))


def judge(
    estimate: Estimate, exact: Exact, method: Method, draws: int, final: bool, misplaced: float = 0
) -> Verdict:
    """`misplaced` is the greatest gap between the draws' and the exact distribution function."""
    if exact.sd is None or exact.mean is None:
        return Verdict(
            "neutral",
            N_("No mean exists") if exact.mean is None else N_("The SD is infinite"),
            N_(
                "The posterior's tails are too heavy for a finite SD. Report the median and the "
                "interval, or use more values or a prior with lighter tails."
            ),
        )
    if method.kind is Kind.APPROXIMATION:
        if estimate.mean is None or estimate.sd is None:
            return Verdict(
                "neutral", N_("No estimate"), N_("This approximation does not exist here.")
            )
        gap = max(abs(estimate.mean - exact.mean), abs(estimate.sd - exact.sd)) / exact.sd
        return Verdict(
            "neutral",
            N_("Approximate: gap {x} SD"),
            N_("An approximation: more draws do not close its gap in the mean or the SD."),
            round(gap, 6),
        )
    miss, warning = _miss(estimate, exact.mean, exact.sd), _warning(estimate, draws)
    fault = miss or warning or _misshape(misplaced, min(estimate.ess or 0, draws))
    if fault is None:
        return Verdict("good", N_("Converged")) if draws >= _FEWEST_TO_JUDGE else _TOO_FEW
    if not final and draws < _FEWEST_TO_JUDGE:
        return _TOO_FEW
    advice = method.advice if draws >= _FEWEST_TO_JUDGE else N_("Try more draws.")
    # Before the end, Pareto k and R-hat have not had their say.
    unnoticed = final and not warning and draws >= _FEWEST_TO_JUDGE
    whole = not miss and fault.of_the_whole
    return Verdict("alarm", fault.headline, advice, fault.figure, unnoticed, whole)


def _miss(estimate: Estimate, mean: float, sd: float) -> _Fault | None:
    """What the exact answer shows."""
    if estimate.mean is None or estimate.sd is None:
        return None
    miss = abs(estimate.mean - mean) - 1e-6 * sd - 2 * ulp(mean)
    if miss > sd / 2:
        return _Fault(N_("Mean off by {x} SD"), miss / sd)
    if abs(estimate.sd / sd - 1) > 0.25:
        return _Fault(N_("SD off by {x}%"), 100 * abs(estimate.sd / sd - 1))
    if miss > max(5 * (estimate.mcse or 0), _NEGLIGIBLE * sd):
        return _Fault(N_("Error understated"))
    return None


def _misshape(misplaced: float, effective: float) -> _Fault | None:
    """A missed spike can leave the mean and the SD nearly right."""
    if misplaced > _LEAST_MISPLACED and misplaced * sqrt(effective) > _KOLMOGOROV:
        return _Fault(N_("{x}% of the mass misplaced"), 100 * misplaced, of_the_whole=True)
    return None


def _warning(estimate: Estimate, draws: int) -> _Fault | None:
    """What the diagnostics see, from the draws alone."""
    if estimate.mean is None or estimate.sd is None:
        return _Fault(N_("All weights are zero"))
    if estimate.r_hat is not None and estimate.r_hat > _LARGEST_R_HAT:
        return _Fault(N_("Chains disagree"), of_the_whole=True)
    if (estimate.divergences or 0) > _MOST_DIVERGENT * draws:
        return _Fault(N_("Divergent moves: {x}"), estimate.divergences, of_the_whole=True)
    if draws >= _FEWEST_TO_JUDGE and (estimate.ess or 0) < _FEWEST_EFFECTIVE:
        return _Fault(N_("Effective draws: only {x}"), round(estimate.ess or 0))
    # The fit is blind to scale, so it can call a tail heavy where all weights are nearly equal.
    uneven = (estimate.ess or 0) < draws / 2
    if uneven and estimate.pareto_k is not None and estimate.pareto_k > pareto.threshold(draws):
        return _Fault(N_("Uneven weights, k = {x}"), estimate.pareto_k, of_the_whole=True)
    return None
