"""Results as a table to read, and the remarks that go under it."""

from collections.abc import Sequence

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.result import Result
from bayes_gui.report.entries import FOR_PRINT, TO_CHECK, TableEntry, entries
from bayes_gui.report.layouts import Table
from bayes_gui.report.quantities import several_quantities
from bayes_gui.text.language import N_, _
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
_OF_A_KIND = {
    "above": N_("Above the null"),
    "rope": N_("Near the null"),
    "classical": N_("Classical interval"),
}
"""Headings for the columns whose rows may each have another."""
Column = tuple[TableEntry, ...]


def every_column(
    results: Sequence[Result], display: Display, share: float = TO_CHECK
) -> list[Column]:
    """Each under a heading that is true of all its rows."""
    rows = (_row(result, display, share) for result in results)
    return [_under_one_heading(column) for column in zip(*rows, strict=True)]


def _row(result: Result, display: Display, share: float) -> list[TableEntry]:
    case, (label, *figures) = result.case, entries(result, display.accuracy, share)
    if several_quantities(case.experiment):  # Each has a unit of its own.
        quantity, alone = case.model.quantity, len(case.experiment.varying) == 1
        text = label.text.replace(quantity.name, quantity.label, 1)
        label = TableEntry(label.key, _("Parameter") if alone else label.heading, text)
    blank = _unasked(case, display) + _of_another_quantity(case)
    return [label, *(e._replace(text=NOTHING) if e.key in blank else e for e in figures)]


def _under_one_heading(column: Column) -> Column:
    """Where the rows' own headings differ, each goes into its cell."""
    headings = {entry.heading for entry in column if entry.text != NOTHING}
    if len(headings) > 1 and (general := _OF_A_KIND.get(column[0].key)):
        return tuple(
            TableEntry(key, _(general), text if text == NOTHING else f"{heading}: {text}")
            for key, heading, text in column
        )
    return _headed(column, headings.pop()) if len(headings) == 1 else column


def columns_of(
    results: Sequence[Result], display: Display, share: float = TO_CHECK
) -> list[Column]:
    """The entries by column, without those that apply to no case or that nobody asked for."""
    every, case = every_column(results, display, share), results[0].case
    columns = [column for column in every if any(entry.text != NOTHING for entry in column)]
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


def _of_another_quantity(case: Case) -> tuple[str, ...]:
    """Figures of the data that, in a lesser quantity's row, would pass for its own."""
    if not (case.model.follow and several_quantities(case.experiment)):
        return ()
    return ("data_mean", "next", *(("n", "data_sd") if case.model.is_a_difference else ()))


def _unasked(case: Case, display: Display) -> tuple[str, ...]:
    model = case.model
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
    if (model.name or model.unit) and not several_quantities(results[0].case.experiment):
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
    weighed = [
        result.case.model.hypotheses()
        for result in results
        if result.exact.log_bf10 is not None
        and "bayes_factor" not in _unasked(result.case, display)
    ]
    return [_("BF₁₀ weighs H₁, {0}, against H₀, {1}.").format(*pair) for pair in weighed[:1]]
