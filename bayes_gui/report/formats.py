"""Results in any of the forms that can be printed or copied."""

from collections.abc import Sequence

from bayes_gui.experiment.runner import Result
from bayes_gui.report.paragraph import methods_text
from bayes_gui.report.table import (
    as_json,
    as_latex,
    as_markdown,
    as_spreadsheet,
    as_text,
    remarks,
    table,
)

FORMATS = ("text", "json", "csv", "tsv", "markdown", "latex", "paragraph")


def written(results: Sequence[Result], form: str, accuracy: float | None = None) -> str:
    if form == "paragraph":
        return methods_text(results)
    if form == "json":
        return as_json(results, accuracy)
    if form in ("csv", "tsv"):
        return as_spreadsheet(results, "," if form == "csv" else "\t")
    rows = table(results, accuracy)
    if form == "text":
        return "\n\n".join([as_text(rows), *remarks(results)])
    return as_markdown(rows) if form == "markdown" else as_latex(rows)
