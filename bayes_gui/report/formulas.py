"""The current model and estimator as typeset formulas, in Qt's rich text."""

import html

from bayes_gui.experiment.runner import Result
from bayes_gui.experiment.settings import UNKNOWN
from bayes_gui.report.table import entries
from bayes_gui.text.language import _
from bayes_gui.text.numbers import shortest, significant, to_precision

_MU, _W, _X = "<i>μ<sub>m</sub></i>", "<i>w<sub>m</sub></i>", "<i>x&#772;</i>"
_PRIOR, _LIKELIHOOD = f"<i>p</i>({_MU})", f"<i>L</i>({_MU})"
Part = str | tuple[str, str]


def formulas(result: Result, ink: str) -> str:
    def line(*parts: Part) -> str:
        """One formula. A pair is a fraction."""
        top, bottom = "", ""
        for part in parts:
            if isinstance(part, str):
                top += f"<td rowspan=2 valign=middle nowrap>{part}&nbsp;</td>"
            else:
                rule = f"border-bottom: 1px solid {ink}"
                top += f"<td align=center nowrap style='{rule}'>{part[0]}</td>"
                bottom += f"<td align=center nowrap>{part[1]}</td>"
        style = "border-collapse: collapse; font-family: serif; margin: 3px 0 3px 6px"
        return f"<table style='{style}'><tr>{top}</tr><tr>{bottom}</tr></table>"

    return "".join(
        f"<p style='margin: 10px 0 0 0'><b>{title}</b></p>" + "".join(line(*row) for row in rows)
        for title, rows in ((_("Model"), _model(result)), (_("Estimator"), _estimator(result)))
    )


def _model(result: Result) -> list[list[Part]]:
    case, sigma = result.case, result.case.experiment.sigma
    mean = to_precision(result.data_mean, case.likelihood.scale / 10)
    scale = significant(case.likelihood.scale)
    if sigma == UNKNOWN:
        spread, noise = "<i>s</i>", "<i>p</i>(<i>σ</i>) ∝ 1/<i>σ</i>"
        shape = f"<i>t</i><sub>{result.n - 1}</sub>"
    else:
        spread, noise, shape = "<i>σ</i>", f"<i>σ</i> = {shortest(sigma)}", _("Normal")
    return [
        [f"<i>x<sub>i</sub></i> ~ {_('Normal')}(<i>μ</i>, <i>σ</i>),&ensp;{noise}"],
        [f"<i>μ</i> ~ <i>p</i> = {html.escape(case.prior.label())}"],
        [f"<i>N</i> = {result.n:,},&ensp;{_X} = {mean}"],
        [f"<i>L</i> = {shape}({_X}, {spread}/√<i>N</i>)"],
        [f"&emsp;= {shape}({mean}, {scale})"],
        ["<i>p</i>(<i>μ</i> | <i>x</i>) ∝ <i>p</i>(<i>μ</i>) <i>L</i>(<i>μ</i>)"],
    ]


def _estimator(result: Result) -> list[list[Part]]:
    text = {entry.key: entry.text for entry in entries(result)}
    mean, answer = "E[<i>μ</i>] ≈", [f"&emsp;= {text['estimate']}"]
    if result.method == "variational":
        elbo = "E<sub><i>q</i></sub>[log <i>pL</i> − log <i>q</i>]"
        return [
            [f"<i>q</i> = arg max {elbo}"],
            [f"{mean} E<sub><i>q</i></sub>[<i>μ</i>]"],
            [*answer],
        ]
    draws: list[Part] = [f"<i>m</i> = 1, …, {result.draws:,}"]
    if result.method == "metropolis":
        ratio = "<i>p</i>(<i>μ</i>′) <i>L</i>(<i>μ</i>′)", f"{_PRIOR} {_LIKELIHOOD}"
        return [
            draws,
            [f"<i>μ</i>′ = {_MU} + <i>ε</i>"],
            ["<i>α</i> = min(1,", ratio, ")"],
            [mean, ("1", "<i>M</i>"), f"Σ {_MU}"],
            [*answer],
        ]
    simple = {"likelihood": ("L", _PRIOR), "prior": ("p", _LIKELIHOOD)}
    general = "q", (f"{_PRIOR} {_LIKELIHOOD}", f"<i>q</i>({_MU})")
    source, weight = simple.get(result.method, general)
    return [
        draws,
        [f"{_MU} ~ <i>{source}</i>,&ensp;{_W} =", weight],
        [mean, (f"Σ {_W} {_MU}", f"Σ {_W}")],
        [*answer],
        ["ESS =", (f"(Σ {_W})<sup>2</sup>", f"Σ {_W}<sup>2</sup>"), f"&nbsp;= {text['ess']}"],
    ]
