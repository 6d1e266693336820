"""Each figure of a result as text, with digits that follow its uncertainty."""

from typing import NamedTuple

from bayes_gui.experiment.mixing import ess_text, r_hat_text
from bayes_gui.experiment.result import Result
from bayes_gui.inference.method import Kind
from bayes_gui.text.language import _
from bayes_gui.text.numbers import (
    NOTHING,
    brief,
    from_log,
    percent,
    probability,
    rounded,
    significant,
    to_precision,
)

TO_CHECK, FOR_PRINT, IN_WORDS = 0.01, 0.1, 1.0
"""Figures go down to the second digit of this share of the posterior's spread."""


class TableEntry(NamedTuple):
    key: str
    heading: str
    text: str


Rows = dict[str, tuple[str, str]]


def entries(
    result: Result, accuracy: float | None = None, share: float = TO_CHECK
) -> list[TableEntry]:
    """One row of the table, the exact posterior first. What does not apply is `NOTHING`."""
    unit = share * result.exact.spread
    rows = {
        "label": (_("Case"), result.label),
        **_posterior(result, unit, compared=share == TO_CHECK),
        **_questions(result),
        **_asides(result, unit),
        **_sample(result, share),
        **_estimate(result, accuracy),
        "verdict": (_("Verdict"), result.verdict.headline),
    }
    return [TableEntry(key, *row) for key, row in rows.items()]


def _posterior(result: Result, unit: float, compared: bool) -> Rows:
    exact, numerical = result.exact, result.case.model.numerical
    # An exact mean that is compared with the estimate has at least that one's digits.
    error = float(result.trace.error[-1])
    finest = min(error, unit) if compared and error > 1e-9 * exact.spread else unit

    def shown(value: float | None, unit: float) -> str:
        missing = _("undefined") if exact.mean is None else _("infinite")
        return missing if value is None else to_precision(value, unit)

    return {
        "mean": (_("Numerical mean") if numerical else _("Exact mean"), shown(exact.mean, finest)),
        "sd": (_("Numerical SD") if numerical else _("Exact SD"), shown(exact.sd, unit)),
        "median": (_("Median"), shown(exact.median, unit)),
        "map": (_("MAP"), shown(exact.map, unit)),
        "interval": (_at_level(_("{level} interval"), result), _between(exact.interval, unit)),
    }


def _questions(result: Result) -> Rows:
    exact, model, solution = result.exact, result.case.model, result.case.solution
    symbol, null, rope = model.quantity.symbol, model.tested or 0, model.given_null.rope or 0
    ahead = (
        solution.chance_above(0)
        if null and model.by_group(result.case.prior) and not model.follow
        else None
    )
    above = None if solution.side else exact.p_above_null
    low, high = solution.marginal.support
    within = exact.p_in_rope if low < null - rope < high or low < null + rope < high else None
    return {
        "ahead": (f"P({symbol} > 0)", _chance(ahead)),
        "above": (f"P({symbol} > {brief(null)})", _chance(above)),
        "bayes_factor": ("BF₁₀", from_log(exact.log_bf10)),
        "rope": (
            f"P({symbol} = {brief(null)} ± {brief(rope)})",
            _chance(within),
        ),
    }


def _asides(result: Result, unit: float) -> Rows:
    """What is worth the time only for someone's own data."""
    exact, model, solution = result.exact, result.case.model, result.case.solution
    if model.simulated:
        return {}
    next_interval, next_above = exact.next or (None, None)
    has_a_row = model.nuisance in (result.case.experiment.parameters or ())
    other, other_interval = (not has_a_row and solution.nuisance) or ("", None)
    classical_name, classical_interval, _estimate = solution.classical or ("", None, None)
    pieces = "; ".join(_between(piece, unit) for piece in exact.hdi)
    limit = brief(model.limit)
    return {
        "hdi": (_at_level(_("{level} highest density"), result), pieces),
        "next": (_at_level(_(model.next_value), result), _between(next_interval)),
        "next_above": (_("P(next > {limit})").format(limit=limit), _chance(next_above)),
        "nuisance": (_at_level(_("{symbol}, {level}"), result, other), _between(other_interval)),
        "classical": (classical_name, _between(classical_interval, unit)),
    }


def _sample(result: Result, share: float) -> Rows:
    model, spread = result.case.model, result.exact.spread
    if classical := result.case.solution.classical:  # A distant posterior can be far wider.
        spread = min(spread, (classical.interval[1] - classical.interval[0]) / 4)
    rows = {"data_mean": (_(model.statistic), to_precision(result.data_mean, share * spread))}
    if not model.simulated:
        rows["data_sd"] = _("Sample SD"), significant(result.data_sd, 4 if share == TO_CHECK else 3)
        rows["n"] = "n", f"{result.n:,}" if result.n else NOTHING
    return rows


def _estimate(result: Result, accuracy: float | None) -> Rows:
    estimate, spread, method = result.estimate, result.exact.spread, result.case.method
    mean = to_precision(estimate.mean, estimate.mcse or spread / 100)
    if estimate.mcse is not None:
        mean += f" ± {to_precision(estimate.mcse, estimate.mcse)}"
    accepted = NOTHING if estimate.acceptance is None else f"{estimate.acceptance:.0%}"
    draws = NOTHING if method.kind is Kind.APPROXIMATION else f"{result.draws:,}"
    rows = {
        "estimate": (_("Estimate ± error"), mean),
        "estimate_sd": (_("SD"), to_precision(estimate.sd, spread / 10)),
        "ess": (_("ESS"), to_precision(estimate.ess, 10)),
        "pareto_k": (_("Pareto k"), to_precision(estimate.pareto_k, 0.1)),
        "r_hat": (_("R-hat"), r_hat_text(estimate.r_hat)),
        "ess_bulk": (_("Bulk ESS"), ess_text(estimate.ess_bulk)),
        "ess_tail": (_("Tail ESS"), ess_text(estimate.ess_tail)),
        "acceptance": (_("Accepted"), accepted),
        "divergences": (_("Divergent"), significant(estimate.divergences, 9)),
        "method": (_("Method"), _(method.label)),
        "draws": (_("Draws"), draws),
    }
    if accuracy:
        heading = _("Draws for ±{error}").format(error=brief(accuracy))
        needed = result.draws_needed(accuracy)
        rows["needed"] = heading, significant(needed and rounded(needed, 2), 2)
    return rows


def _at_level(heading: str, result: Result, symbol: str = "") -> str:
    return heading.format(level=percent(result.case.experiment.level), symbol=symbol)


def _between(ends: tuple[float, float] | None, unit: float | None = None) -> str:
    """By default, to a tenth of its own width."""
    if ends is None:
        return NOTHING
    unit = unit or (ends[1] - ends[0]) / 10
    shown = (f"{end:,}" if isinstance(end, int) else to_precision(end, unit) for end in ends)
    return _("{0} to {1}").format(*shown)


def _chance(p: float | None) -> str:
    return NOTHING if p is None else probability(p)
