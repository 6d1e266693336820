"""Results as a table to read, copy or save, and as JSON."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from bayes_gui.experiment.runner import Result
from bayes_gui.inference.methods import METHODS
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

Table = list[list[str]]


class TableEntry(NamedTuple):
    key: str
    heading: str
    text: str


def entries(result: Result, accuracy: float | None = None) -> list[TableEntry]:
    """One row, the exact posterior first. Digits follow the uncertainty."""
    experiment, exact, estimate = result.case.experiment, result.exact, result.estimate
    spread = exact.sd or (exact.interval[1] - exact.interval[0]) / 4

    def exactly(value: float | None, within: float = spread / 100) -> str:
        return _("none") if value is None else to_precision(value, within)

    # The exact mean has at least the digits of the estimate that it will be compared with.
    final_error = float(result.trace.error[-1])
    finest = min(final_error, spread / 100) if final_error > 1e-9 * spread else spread / 100

    mean = to_precision(estimate.mean, estimate.mcse or spread / 100)
    if estimate.mcse is not None:
        mean += f" ± {to_precision(estimate.mcse, estimate.mcse)}"
    samples = METHODS[result.method].sampler is not None
    row = [
        TableEntry("label", _("Case"), result.label),
        TableEntry("mean", _("Exact mean"), exactly(exact.mean, finest)),
        TableEntry("sd", _("Exact SD"), exactly(exact.sd)),
        TableEntry("median", _("Median"), exactly(exact.median)),
        TableEntry("map", _("MAP"), exactly(exact.map)),
        TableEntry(
            "interval",
            _("{level} interval").format(level=percent(experiment.level)),
            _("{0} to {1}").format(*map(exactly, exact.interval)),
        ),
        TableEntry("above", f"P(μ > {shortest(experiment.null)})", probability(exact.p_above_null)),
        TableEntry("bayes_factor", _("Bayes factor"), from_log(exact.log_bf10)),
        TableEntry(
            "data_mean",
            _("Sample mean"),
            exactly(result.data_mean, min(spread, result.case.likelihood.scale) / 100),
        ),
        TableEntry("estimate", _("Estimate ± error"), mean),
        TableEntry("estimate_sd", _("SD"), to_precision(estimate.sd, spread / 10)),
        TableEntry("ess", _("ESS"), to_precision(estimate.ess, 10)),
        TableEntry("pareto_k", _("Pareto k"), to_precision(estimate.pareto_k, 0.1)),
        TableEntry("r_hat", _("R-hat"), to_precision(estimate.r_hat, 0.01)),
        TableEntry("method", _("Method"), _(METHODS[result.method].label)),
        TableEntry("draws", _("Draws"), f"{result.draws:,}" if samples else NOTHING),
        TableEntry("verdict", _("Verdict"), result.verdict.headline),
    ]
    if accuracy:
        heading = _("Draws for ±{error}").format(error=shortest(accuracy))
        row.insert(-1, TableEntry("needed", heading, significant(result.draws_needed(accuracy), 2)))
    return row


def quantity(result: Result) -> str:
    name, unit = result.case.experiment.name, result.case.experiment.unit
    return f"{name} ({unit})".strip() if unit else name


def applicable_columns(
    results: Sequence[Result], accuracy: float | None
) -> list[tuple[TableEntry, ...]]:
    """The entries by column, without the diagnostics that apply to no case."""
    columns = zip(*(entries(result, accuracy) for result in results), strict=True)
    return [column for column in columns if any(entry.text != NOTHING for entry in column)]


def table(results: Sequence[Result], accuracy: float | None = None) -> Table:
    """Rounded for reading."""
    columns = [
        [column[0].heading, *(entry.text for entry in column)]
        for column in applicable_columns(results, accuracy)
    ]
    columns[0][0] = quantity(results[0]) or columns[0][0]
    return [list(row) for row in zip(*columns, strict=True)]


def remarks(results: Sequence[Result], alarms: bool = True) -> list[str]:
    """What the user should know, each said once with the cases it concerns."""
    concerned: dict[str, list[str]] = {}
    for result in results:
        verdict = result.verdict
        said = [verdict.advice] if verdict.advice and (alarms or verdict.tone != "alarm") else []
        if result.case.conflict:
            said.append(_("The prior and the data conflict: the prior made such data unlikely."))
        for remark in said:
            concerned.setdefault(remark, []).append(result.label)
    return [
        remark if len(labels) == len(results) else f"{'; '.join(labels)} — {remark}"
        for remark, labels in concerned.items()
    ]


def as_text(rows: Table) -> str:
    """For a terminal: one case as a list, and several in blocks that fit 100 columns."""
    if len(rows) == 2:
        return _aligned([list(pair) for pair in zip(*rows, strict=True)], right=False)
    labels, *columns = zip(*rows, strict=True)
    blocks = [[labels]]
    for column in columns:
        if sum(max(map(_width, each)) + 2 for each in [*blocks[-1], column]) > 100:
            blocks.append([labels])
        blocks[-1].append(column)
    return "\n\n".join(_aligned([list(r) for r in zip(*b, strict=True)], True) for b in blocks)


def _aligned(rows: Table, right: bool) -> str:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(i: int, cell: str) -> str:
        space = " " * (widths[i] - _width(cell))
        return space + cell if right and i else cell + space

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def as_markdown(rows: Table) -> str:
    head, *body = ([re.sub(r"([\\`*_\[\]<>|&~$#!])", r"\\\1", c) for c in row] for row in rows)
    rule = [":--", *["--:"] * (len(head) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))


_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"${sign}$" for sign in "<>|"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"−": "$-$", "±": r"$\pm$", "×": r"$\times$", "·": r"$\cdot$", "∞": r"$\infty$"},
        **{"μ": r"$\mu$", "σ": r"$\sigma$", "–": "--", "[": "{[}", "]": "{]}", "*": "{*}"},
    }
)


def as_latex(rows: Table) -> str:
    def escaped(cell: str) -> str:
        return re.sub(
            "[⁻⁰¹²³⁴-⁹]+",
            lambda power: f"$^{{{unicodedata.normalize('NFKC', power[0]).replace('−', '-')}}}$",
            cell.translate(_LATEX),
        )

    head, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    begin = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def record(result: Result) -> dict[str, object]:
    """One case at full precision."""
    names = ("label", "n", "data_mean", "data_sd", "prior", "method", "draws")
    return {
        **{name: getattr(result, name) for name in names},
        "exact": asdict(result.exact),
        "estimate": asdict(result.estimate),
        "reliable": result.reliable,
        "verdict": result.verdict.text,
        "prior_conflict": result.case.conflict,
    }


def as_json(results: Sequence[Result], accuracy: float | None = None) -> str:
    cases = [
        {**record(result), **({"draws_needed": result.draws_needed(accuracy)} if accuracy else {})}
        for result in results
    ]
    return json.dumps({"cases": cases}, indent=2, allow_nan=False)


def as_spreadsheet(results: Sequence[Result], separator: str) -> str:
    """At full precision, one number a cell."""
    rows = []
    for result in results:
        experiment, exact = result.case.experiment, asdict(result.exact)
        exact["low"], exact["high"] = exact.pop("interval")
        rows.append(
            {
                "case": result.label,
                **{"name": experiment.name, "unit": experiment.unit, "prior": result.prior},
                **{f"exact_{name}": value for name, value in exact.items()},
                **{"level": experiment.level, "null": experiment.null},
                **{"n": result.n, "data_mean": result.data_mean, "data_sd": result.data_sd},
                **{f"estimate_{name}": value for name, value in asdict(result.estimate).items()},
                **{"method": result.method, "draws": result.draws, "verdict": result.verdict.text},
            }
        )
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([rows[0], *(map(_inert, row.values()) for row in rows)])
    return text.getvalue()


def _inert(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from taking text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell
