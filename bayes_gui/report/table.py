"""Results as a table to read, and the remarks that go under it."""

from collections.abc import Sequence

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.result import Result
from bayes_gui.experiment.settings import Experiment
from bayes_gui.report.entries import FOR_PRINT, TO_CHECK, TableEntry, entries
from bayes_gui.report.layouts import Table
from bayes_gui.text.language import _
from bayes_gui.text.numbers import NOTHING, with_unit

FOR_A_PAPER = (
    "label",
    "n",
    "data_mean",
    "data_sd",
    "mean",
    "sd",
    "interval",
    "ahead",
    "above",
    "bayes_factor",
    "rope",
)
DIAGNOSTICS = (
    *("estimate", "estimate_sd", "ess", "pareto_k", "r_hat", "ess_bulk", "ess_tail"),
    *("acceptance", "divergences", "method", "draws"),
)


_OF_THE_POSTERIOR = ("median", "map", "interval", "hdi", "ahead", "above", "bayes_factor", "rope")
Column = tuple[TableEntry, ...]


def columns_of(
    results: Sequence[Result], display: Display, share: float = TO_CHECK
) -> list[Column]:
    """The entries by column, without those that apply to no case or that nobody asked for."""
    rows = (entries(result, display.accuracy, share) for result in results)
    columns = [c for c in zip(*rows, strict=True) if any(entry.text != NOTHING for entry in c)]
    case = results[0].case
    columns = [c for c in columns if c[0].key not in _unasked(case.experiment, display)]
    if "method" not in case.experiment.varying:
        return columns
    # Beside a method's name, these would pass for that method's own.
    form = _("{figure} (numerical)") if case.model.numerical else _("{figure} (exact)")
    return [
        _headed(column, form.format(figure=column[0].heading))
        if column[0].key in _OF_THE_POSTERIOR
        else column
        for column in columns
    ]


def _unasked(experiment: Experiment, display: Display) -> tuple[str, ...]:
    model = experiment.problem
    if model.asks_about_null or display.lesson:
        return ()
    return ("bayes_factor",) if model.minds_the_null else ("bayes_factor", "above", "next_above")


def _headed(column: Column, heading: str) -> Column:
    return tuple(entry._replace(heading=heading) for entry in column)


def full_table(results: Sequence[Result], display: Display) -> Table:
    return _table(results, columns_of(results, display))


def paper_table(results: Sequence[Result], display: Display) -> Table:
    """What a paper needs, and no more than fits a page."""
    if display.diagnostics:
        return full_table(results, display)
    experiment = results[0].case.experiment
    keys = list(FOR_A_PAPER)
    if any(result.exact.mean is None for result in results):
        keys.insert(keys.index("interval"), "median")
    keys += ["estimate", "verdict"] * experiment.about_sampling + ["needed"]
    columns = {column[0].key: column for column in columns_of(results, display, FOR_PRINT)}
    if "method" not in experiment.varying:
        for key, heading in (("mean", _("Posterior mean")), ("sd", _("Posterior SD"))):
            columns[key] = _headed(columns[key], heading)
    return _table(results, [columns[key] for key in keys if key in columns])


def _table(results: Sequence[Result], columns: list[Column]) -> Table:
    if all(result.case.solution.tests_one_side for result in results):
        columns = sorted(columns, key=lambda column: column[0].key not in ("label", "bayes_factor"))
    texts = [[column[0].heading, *(entry.text for entry in column)] for column in columns]
    model = results[0].case.model
    if model.name or model.unit:
        texts[0][0] = with_unit(model.name, model.unit)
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
        remark if len(labels) == len(results) else f"{_some(labels)} — {remark}"
        for remark, labels in concerned.items()
    ]


def _some(labels: list[str]) -> str:
    return (
        "; ".join(labels)
        if len("".join(labels)) < 70
        else _("{count} cases").format(count=len(labels))
    )


def hypotheses(results: Sequence[Result], display: Display) -> list[str]:
    """What a Bayes factor in the table weighs, if there is one."""
    unasked = "bayes_factor" in _unasked(results[0].case.experiment, display)
    if unasked or all(result.exact.log_bf10 is None for result in results):
        return []
    return [_("BF₁₀ weighs H₁, {0}, against H₀, {1}.").format(*results[0].case.model.hypotheses())]
