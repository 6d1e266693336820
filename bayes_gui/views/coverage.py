"""Simulated studies one by one: how often do their intervals hold the truth?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import TRUTHS, Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.studies.coverage import Coverage, Trial, can_draw_truth
from bayes_gui.inference.arrays import Floats
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import percent
from bayes_gui.views import timeline
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import blank, misses
from bayes_gui.views.marks import Bars, Line, Mark, Role, Text
from bayes_gui.views.view import Controls, View

_HEADROOM = 0.3  # Above each lane, for its percentage; as a share of the lane's height.
_SECOND_WORDS = 0.525  # How far down the plot the lower lane is named.
_FRAMING = 100  # The first so many studies frame the plot, so that it holds still after them.
_COUNTS = (20, 50, 100, 200, 500, 1000)


def charts(run: Run, display: Display) -> list[Chart]:
    return [_chart(case, trials, display) for case, trials in run.findings]


def _chart(case: Case, trials: Sequence[Trial], display: Display) -> Chart:
    """The credible intervals in one lane, and the same studies' confidence intervals below."""
    quantity, from_prior = case.model.quantity, display.truth == "prior"
    x = Axis(_("Study"), 0.4, display.studies + 0.6, whole=True, limits=(0, display.studies + 1))
    label = _("{symbol} − truth").format(symbol=quantity.symbol) if from_prior else quantity.label
    if from_prior and not can_draw_truth(case):
        note = _("To draw the truth, the prior must be proper and σ known.")
        return blank(case, x, label, note, caption="")
    truths = np.array([trial.truth for trial in trials])
    origins, line = (truths[:, None], 0.0) if from_prior else (0.0, case.model.truth or 0.0)
    kinds = [(Role.CREDIBLE, _("{level} credible interval"), [t.credible for t in trials])]
    if case.solution.classical:
        ends = [trial.confidence for trial in trials]
        kinds.append((Role.CONFIDENCE, _("{level} confidence interval"), ends))
    intervals = [np.reshape(ends, (-1, 2)) for _role, _label, ends in kinds]
    lane = _lane(label, case, line, [each - origins for each in intervals])
    pitch = (1 + _HEADROOM) * (lane.high - lane.low)
    y = replace(
        lane,
        low=lane.low - pitch * (len(kinds) - 1),
        high=lane.low + pitch,
        ticked=(lane.low, lane.high),
        second_lane=pitch * (len(kinds) - 1),
    )
    level, numbers = percent(case.experiment.level), np.arange(1.0, len(trials) + 1)

    def at(index: int) -> list[Mark]:
        marks: list[Mark] = []
        for row, ((role, name, _ends), ends) in enumerate(zip(kinds, intervals, strict=True)):
            ends, drop = ends[:index], row * pitch
            missed, solved = misses(ends, truths[:index]), np.isfinite(ends).all(axis=1)
            shifted = ends - (truths[:index, None] if from_prior else 0)
            drawn = np.clip(shifted, lane.low, lane.high) - drop
            name, held = name.format(level=level), solved & ~missed
            marks += [
                Bars(role, name, numbers[:index][held], *drawn[held].T),
                Bars(Role.MISS, _("Misses the truth"), numbers[:index][missed], *drawn[missed].T),
                Line(
                    Role.TRUTH, quantity.truth, np.array([x.low, x.high]), np.full(2, line - drop)
                ),
                Text(role, _share(role, held.sum(), solved.sum()), up=1 - row * _SECOND_WORDS),
            ]
        return marks

    return Chart(case.title, x, y, moving=at, caption="")


def _lane(label: str, case: Case, line: float, intervals: list[Floats]) -> Axis:
    """All but the wildest ends. Before any study, the case's own interval gives the size."""
    ends = np.concatenate([each[:_FRAMING].ravel() for each in intervals])
    ends = ends[np.isfinite(ends)]
    if len(ends):
        return Axis.around(label, [*np.quantile(ends, [0.005, 0.995]), line], margin=0.08)
    return Axis.around(label, line + 4 * case.exact.spread * np.array([-1, 1]))


def _share(role: Role, held: int, count: int) -> str:
    name = _("Credible") if role is Role.CREDIBLE else _("Confidence")
    if not count:
        return name
    share = f"{held / count:.{int(count > 100)}%}"
    return _("{kind}: {share} cover").format(kind=name, share=share)


def _heading(run: Run, display: Display) -> str:
    heading = (
        _("How often {level} intervals cover a truth that is drawn from the prior")
        if display.truth == "prior"
        else _("How often {level} intervals cover a fixed truth")
    )
    return heading.format(level=percent(run.experiment.level))


def _controls(experiment: Experiment, display: Display) -> Controls:
    counts = sorted({*_COUNTS, display.studies})
    studies = {str(count): _("Studies: {count:,}").format(count=count) for count in counts}
    return {"truth": TRUTHS, "studies": studies}


VIEW = View(
    N_("Coverage"),
    charts,
    applies=lambda experiment: experiment.simulated,
    needs=N_("This view needs simulated data, whose truth is known."),
    prominent=lambda experiment: experiment.repeats > 1,
    controls=_controls,
    pace=timeline.by_steps,
    seconds=timeline.STEPS_SECONDS,
    question=lambda display: Coverage(display.studies, display.truth == "prior"),
    heading=_heading,
)
