"""Results in any of the formats that can be printed or copied."""

from collections.abc import Sequence

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.result import Result
from bayes_gui.report.layouts import as_html, as_latex, as_markdown, as_text
from bayes_gui.report.paragraph import methods_text
from bayes_gui.report.records import as_json, as_spreadsheet
from bayes_gui.report.table import full_table, hypotheses, paper_table, remarks

FOR_EXCEL = "utf-8-sig"
"""Without a byte-order mark, Excel misreads anything but ASCII."""

FORMATS = ("text", "json", "csv", "tsv", "markdown", "latex", "paragraph")


def written(
    results: Sequence[Result], form: str, display: Display | None = None, decimal_mark: str = "."
) -> str:
    """`decimal_mark` is for a spreadsheet, which reads numbers as its locale writes them."""
    display = display or Display()
    if form == "paragraph":
        return methods_text(results)
    if form == "json":
        return as_json(results, display.accuracy)
    if form in ("csv", "tsv"):
        return as_spreadsheet(results, "," if form == "csv" else "\t", decimal_mark)
    if form == "text":
        rows = as_text(full_table(results, display))
        return "\n\n".join([rows, *hypotheses(results, display), *remarks(results)])
    return (as_markdown if form == "markdown" else as_latex)(paper_table(results, display))


def as_page(results: Sequence[Result]) -> str:
    """What the text form says, in HTML."""
    display = Display()
    return as_html(full_table(results, display), [*hypotheses(results, display), *remarks(results)])
