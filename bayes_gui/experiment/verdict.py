"""Whether an estimate can be trusted, judged against the exact answer, in plain words."""

from dataclasses import dataclass
from math import ulp
from typing import Literal

from bayes_gui.inference import pareto
from bayes_gui.inference.exact.answer import Exact
from bayes_gui.inference.method import Kind, Method
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import significant

_FEWEST_TO_PRAISE, _FEWEST_TO_ALARM = 200, 1000
_FEWEST_EFFECTIVE = 50
_LARGEST_R_HAT = 1.1
_MOST_DIVERGENT = 0.02
_NEGLIGIBLE = 0.01  # In posterior SDs. A smaller miss changes no conclusion.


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

    @property
    def headline(self) -> str:
        return _(self._headline).format(x=significant(self._figure, 2))

    @property
    def advice(self) -> str:
        return _(self._advice)

    @property
    def text(self) -> str:
        return f"{self.headline}: {self.advice}" if self._advice else self.headline


_TOO_FEW = Verdict("neutral", N_("Too few to judge"))


def judge(estimate: Estimate, exact: Exact, method: Method, draws: int, final: bool) -> Verdict:
    if exact.sd is None or exact.mean is None:
        return Verdict(
            "neutral",
            N_("No mean exists") if exact.mean is None else N_("No SD exists"),
            N_(
                "With so few values and σ unknown, the posterior's tails are too heavy for an SD "
                "(or, with two, a mean). Report the median and the interval, or give σ or a prior."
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
    fault = _fault(estimate, exact.mean, exact.sd, draws)
    if fault is None:
        return Verdict("good", N_("Converged")) if draws >= _FEWEST_TO_PRAISE else _TOO_FEW
    if not final and draws < _FEWEST_TO_ALARM:
        return _TOO_FEW
    advice = method.advice if draws >= _FEWEST_TO_PRAISE else N_("Try more draws.")
    return Verdict("alarm", fault[0], advice, fault[1])


def _fault(
    estimate: Estimate, mean: float, sd: float, draws: int
) -> tuple[str, float | None] | None:
    if estimate.mean is None or estimate.sd is None:
        return N_("All weights are zero"), None
    miss = abs(estimate.mean - mean) - 1e-6 * sd - 2 * ulp(mean)
    if miss > sd / 2:
        return N_("Mean off by {x} SD"), miss / sd
    if abs(estimate.sd / sd - 1) > 0.25:
        return N_("SD off by {x}%"), 100 * abs(estimate.sd / sd - 1)
    if miss > max(5 * (estimate.mcse or 0), _NEGLIGIBLE * sd):
        return N_("Error understated"), None
    if estimate.r_hat is not None and estimate.r_hat > _LARGEST_R_HAT:
        return N_("Chains disagree"), None
    if (estimate.divergences or 0) > _MOST_DIVERGENT * draws:
        return N_("Divergent moves: {x}"), estimate.divergences
    if draws >= _FEWEST_TO_PRAISE and (estimate.ess or 0) < _FEWEST_EFFECTIVE:
        return N_("Effective draws: only {x}"), round(estimate.ess or 0)
    # The fit is blind to scale, so it can call a tail heavy where all weights are nearly equal.
    uneven = (estimate.ess or 0) < draws / 2
    if uneven and estimate.pareto_k is not None and estimate.pareto_k > pareto.threshold(draws):
        return N_("Uneven weights, k = {x}"), estimate.pareto_k
    return None
