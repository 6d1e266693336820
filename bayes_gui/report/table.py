"""Results as a table to read, and the remarks that go under it."""

from collections.abc import Sequence
from typing import NamedTuple

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.result import Result
from bayes_gui.inference.method import Kind
from bayes_gui.report.layouts import Table
from bayes_gui.text.language import _
from bayes_gui.text.numbers import (
    NOTHING,
    from_log,
    percent,
    probability,
    shortest,
    significant,
    to_precision,
)

ABOUT_THE_NULL = ("above", "bayes_factor", "next_above")
FOR_A_PAPER = (
    "label",
    "n",
    "data_mean",
    "data_sd",
    "mean",
    "sd",
    "interval",
    "above",
    "bayes_factor",
    "rope",
)
DIAGNOSTICS = (
    *("estimate", "estimate_sd", "ess", "pareto_k", "r_hat", "acceptance", "divergences"),
    *("method", "draws"),
)


class TableEntry(NamedTuple):
    key: str
    heading: str
    text: str


Column = tuple[TableEntry, ...]


def entries(result: Result, accuracy: float | None = None) -> list[TableEntry]:
    """One row, the exact posterior first."""
    return [*answer_entries(result, 100), *_estimate_entries(result, accuracy)]


def answer_entries(result: Result, fineness: int) -> list[TableEntry]:
    """Digits go down to the second of the posterior's spread over `fineness`."""
    case, exact = result.case, result.exact
    model, solution, spread = case.model, case.solution, exact.spread
    level, symbol = percent(case.experiment.level), model.quantity.symbol
    own = not model.simulated

    def exactly(value: float | None, within: float = spread / fineness) -> str:
        return _("none") if value is None else to_precision(value, within)

    def between(ends: Sequence[float] | None, share: float = 0) -> str:
        """With the posterior's digits, or else down to a share of its own width."""
        if not ends:
            return NOTHING
        within = (ends[1] - ends[0]) * share if share else spread / fineness
        shown = (f"{end:,}" if isinstance(end, int) else exactly(end, within) for end in ends)
        return _("{0} to {1}").format(*shown)

    def chance(p: float | None) -> str:
        return NOTHING if p is None else probability(p)

    # In the full table, the exact mean has the digits of the estimate that it is compared with.
    error = float(result.trace.error[-1]) if fineness > 10 else 0
    finest = min(error, spread / fineness) if error > 1e-9 * spread else spread / fineness
    classical, other, following = (
        solution.classical,
        solution.companion if own else None,
        exact.next if own else None,
    )
    data_spread = (
        min(spread, (classical.interval[1] - classical.interval[0]) / 4) if classical else spread
    )
    null, limit = (shortest(value or 0) for value in (model.tested, model.limit))
    numerical, difference = model.numerical, bool(model.lanes(case.prior))
    rows = [
        ("label", _("Case"), result.label),
        ("n", "n", f"{result.n:,}" if own and result.n else NOTHING),
        (
            "mean",
            _("Numerical mean") if numerical else _("Exact mean"),
            exactly(exact.mean, finest),
        ),
        ("sd", _("Numerical SD") if numerical else _("Exact SD"), exactly(exact.sd)),
        ("median", _("Median"), exactly(exact.median)),
        ("map", _("MAP"), exactly(exact.map)),
        ("interval", _("{level} interval").format(level=level), between(exact.interval)),
        (
            "hdi",
            _("{level} highest density").format(level=level),
            "; ".join(map(between, exact.hdi)) if own else NOTHING,
        ),
        ("above", f"P({symbol} > {null})", chance(exact.p_above_null)),
        ("bayes_factor", "BF₁₀", from_log(exact.log_bf10)),
        ("rope", f"P({symbol} = {null} ± {shortest(model.rope or 0)})", chance(exact.p_in_rope)),
        (
            "next",
            _("Next value, {level}").format(level=level),
            between(following and following.interval, 0.1),
        ),
        (
            "next_above",
            _("P(next > {limit})").format(limit=limit),
            chance(following and following.p_above_null),
        ),
        (
            "companion",
            _("{symbol}, {level}").format(symbol=other and other[0], level=level),
            between(other and other[1], 0.1),
        ),
        (
            "classical",
            classical.name if classical else "",
            between(classical and classical.interval) if own else NOTHING,
        ),
        (
            "data_mean",
            _("Sample difference") if difference else _("Sample mean"),
            to_precision(result.data_mean, data_spread / fineness),
        ),
        (
            "data_sd",
            _("Sample SD"),
            significant(result.data_sd, 3 + (fineness > 10)) if own else NOTHING,
        ),
    ]
    return [TableEntry(*row) for row in rows]


def _estimate_entries(result: Result, accuracy: float | None) -> list[TableEntry]:
    estimate, spread, method = result.estimate, result.exact.spread, result.case.method
    mean = to_precision(estimate.mean, estimate.mcse or spread / 100)
    if estimate.mcse is not None:
        mean += f" ± {to_precision(estimate.mcse, estimate.mcse)}"
    rows = [
        ("estimate", _("Estimate ± error"), mean),
        ("estimate_sd", _("SD"), to_precision(estimate.sd, spread / 10)),
        ("ess", _("ESS"), to_precision(estimate.ess, 10)),
        ("pareto_k", _("Pareto k"), to_precision(estimate.pareto_k, 0.1)),
        ("r_hat", _("R-hat"), to_precision(estimate.r_hat, 0.01)),
        (
            "acceptance",
            _("Accepted"),
            NOTHING if estimate.acceptance is None else f"{estimate.acceptance:.0%}",
        ),
        ("divergences", _("Divergent"), significant(estimate.divergences, 9)),
        ("method", _("Method"), _(method.label)),
        (
            "draws",
            _("Draws"),
            NOTHING if method.kind is Kind.APPROXIMATION else f"{result.draws:,}",
        ),
    ]
    if accuracy:
        heading = _("Draws for ±{error}").format(error=shortest(accuracy))
        rows.append(("needed", heading, significant(result.draws_needed(accuracy), 2)))
    return [TableEntry(*row) for row in (*rows, ("verdict", _("Verdict"), result.verdict.headline))]


def applicable_columns(rows: Sequence[Sequence[TableEntry]]) -> list[Column]:
    """The entries by column, without those that apply to no case."""
    return [c for c in zip(*rows, strict=True) if any(entry.text != NOTHING for entry in c)]


def full_table(results: Sequence[Result], display: Display) -> Table:
    return _table(results, applicable_columns([entries(r, display.accuracy) for r in results]))


def paper_table(results: Sequence[Result], display: Display) -> Table:
    """What a paper needs, and no more than fits a page."""
    if display.diagnostics:
        return full_table(results, display)
    experiment = results[0].case.experiment
    keys = [k for k in FOR_A_PAPER if k not in ABOUT_THE_NULL or experiment.problem.asks_about_null]
    if any(result.exact.mean is None for result in results):
        keys.insert(keys.index("interval"), "median")
    keys += ["estimate", "verdict"] * experiment.about_sampling + ["needed"]
    rows = [[*answer_entries(r, 10), *_estimate_entries(r, display.accuracy)] for r in results]
    named = {"mean": _("Posterior mean"), "sd": _("Posterior SD")}
    columns = {
        column[0].key: tuple(e._replace(heading=named.get(e.key, e.heading)) for e in column)
        for column in applicable_columns(rows)
    }
    return _table(results, [columns[key] for key in keys if key in columns])


def _table(results: Sequence[Result], columns: list[Column]) -> Table:
    texts = [[column[0].heading, *(entry.text for entry in column)] for column in columns]
    model = results[0].case.model
    if model.name or model.unit:
        texts[0][0] = f"{model.name} ({model.unit})".strip() if model.unit else model.name
    return [list(row) for row in zip(*texts, strict=True)]


def remarks(results: Sequence[Result], alarms: bool = True) -> list[str]:
    """What the user should know, each said once with the cases it concerns."""
    concerned: dict[str, list[str]] = {}
    for result in results:
        verdict = result.verdict
        said = [verdict.advice] if verdict.advice and (alarms or verdict.tone != "alarm") else []
        for remark in said + result.notes:
            concerned.setdefault(remark, []).append(result.label)
    return [
        remark if len(labels) == len(results) else f"{'; '.join(labels)} — {remark}"
        for remark, labels in concerned.items()
    ]


def hypotheses(results: Sequence[Result]) -> list[str]:
    """What a Bayes factor in the table weighs, if there is one."""
    if all(result.exact.log_bf10 is None for result in results):
        return []
    return [_("BF₁₀ weighs H₁, {0}, against H₀, {1}.").format(*results[0].case.model.hypotheses())]
