"""The current model and estimator as typeset formulas, in Qt's rich text.

Models and methods write theirs in a small notation: x_i and x_{12} are subscripts, x^2 and x^{12}
superscripts, and ⟦a ∕ b⟧ a fraction. A letter by itself is set in italics.
An exact posterior comes after an arrow, →.
"""

import html
import re

from bayes_gui.experiment.result import Result
from bayes_gui.report.entries import entries
from bayes_gui.text.language import _

_LETTER = re.compile(r"(?<![A-Za-z&#])([a-zA-Zα-ω]\u0304?|pL)(?![A-Za-z;]|-[a-z])")
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|([0-9]+|[a-z]))")


def formulas(result: Result, ink: str, conceal: bool = False) -> str:
    case = result.case
    symbols = [unknown.symbol for unknown in case.target.unknowns]
    words = {entry.key: entry.text for entry in entries(result)}
    words["x"] = case.model.quantity.symbol
    estimator = [
        line.format(**words, each=each, others=", ".join(s for s in symbols if s != each))
        for line in case.method.formula
        for each in (symbols if "{each}" in line else [""])
    ]
    if words["draws"][0].isdigit():
        estimator.insert(0, f"m = 1, …, {words['draws']}")
    model = case.model.formulas(case.data, case.prior)
    if conceal:
        model = [re.sub("→.*", "→ ?", line) for line in model]
    parts = {_("Model"): model, _("Estimator"): estimator}
    return "".join(
        f"<p style='margin: 10px 0 0 0'><b>{title}</b></p>"
        + "".join(_line(row, ink) for row in rows)
        for title, rows in parts.items()
    )


def _line(formula: str, ink: str) -> str:
    top, bottom = "", ""
    for part in re.split("[⟦⟧]", formula):
        above, _bar, below = map(_typeset, part.partition(" ∕ "))
        if below:
            top += f"<td align=center nowrap style='border-bottom: 1px solid {ink}'>{above}</td>"
            bottom += f"<td align=center nowrap>{below}</td>"
        elif above:
            top += f"<td rowspan=2 valign=middle nowrap>{above}</td>"
    style = "border-collapse: collapse; font-family: serif; margin: 3px 0 3px 6px"
    return f"<table style='{style}'><tr>{top}</tr><tr>{bottom}</tr></table>"


def _typeset(text: str) -> str:
    def script(found: re.Match[str]) -> str:
        tag = "sub" if found[1] == "_" else "sup"
        return f"<{tag}>{found[2] or found[3]}</{tag}>"

    marked = _SCRIPT.sub(script, html.escape(text, quote=False))
    return _LETTER.sub(r"<i>\1</i>", marked).replace(" ", "&nbsp;")
