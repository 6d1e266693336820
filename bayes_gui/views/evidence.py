"""The Bayes factor against the prior's scale: does the conclusion hang on that choice?"""

from collections.abc import Sequence

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.studies.evidence import (
    WIDENINGS,
    Evidence,
    Weighing,
    has_evidence,
    scalable,
)
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import from_log
from bayes_gui.views import timeline
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import blank, no_factor
from bayes_gui.views.factors import FactorAxis
from bayes_gui.views.marks import Dots, Line, Mark, Role, Rule
from bayes_gui.views.view import View

_NEEDS = N_("This view needs a Bayes factor, and a proper prior that has a scale.")


def charts(run: Run, display: Display) -> list[Chart]:
    return [_chart(case, weighings) for case, weighings in run.findings]


def _chart(case: Case, weighings: Sequence[Weighing]) -> Chart:
    own, scale = case.exact.log_bf10, case.prior.named.get("scale")
    label = _("Scale of the prior") if scale else _("Widening of the prior (1 is yours)")
    scales = (scale or 1) * WIDENINGS
    x = Axis(label, scales[0], scales[-1], log=True)
    if own is None or not scalable(case.prior):
        return blank(case, x, "", no_factor(case, _(_NEEDS)), caption="")
    logs = np.array([weighing.log_bf10 for weighing in weighings])
    y = FactorAxis.around(np.append(logs, own))
    here = np.array([scale or 1.0])

    def at(index: int) -> list[Mark]:
        seen = logs[:index]
        return [
            Line(Role.EVIDENCE, _("Bayes factor BF₁₀"), scales[: len(seen)], y.heights(seen)),
            Dots(Role.EVIDENCE, "", here, y.heights(np.array([own])), size=4.5),
        ]

    fixed = [Rule(Role.PRIOR, _("Your prior"), here[0], vertical=True), *y.guides(case.model)]
    caption = _("BF₁₀ = {factor} at your prior").format(factor=from_log(own))
    return Chart(case.title, x, y.axis, fixed, moving=at, caption=caption)


VIEW = View(
    N_("Evidence"),
    charts,
    applies=has_evidence,
    needs=_NEEDS,
    prominent=lambda experiment: (
        experiment.problem.asks_about_null and not experiment.about_sampling
    ),
    pace=timeline.evenly,
    seconds=2.0,
    question=lambda display: Evidence(),
    heading=lambda run, display: _("How the Bayes factor depends on the prior"),
)
