"""Yesterday's posterior is today's prior: the playhead runs over the observations."""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import UPDATINGS, Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.studies.updating import Curve, Update, Updating, has_order
from bayes_gui.inference.arrays import Floats
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import percent
from bayes_gui.views import timeline
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import (
    blank,
    counting_axis,
    no_factor,
    null,
    quantity_axis,
    scattered,
    subject,
    truth,
)
from bayes_gui.views.factors import FactorAxis
from bayes_gui.views.marks import Band, Dots, Line, Mark, Role, Rule, Text
from bayes_gui.views.view import View

_FADING = 6  # Earlier posteriors that still show.
_FLOOR, _TOP = -0.1, 1.3  # The observations lie below 0, and the words above 1.
_LONGEST_LINEAR_AXIS = 200


def charts(run: Run, display: Display) -> list[Chart]:
    chart = {"posterior": _posteriors, "interval": _intervals, "evidence": _factors}
    return [chart[display.updating](case, updates) for case, updates in run.findings]


def _posteriors(case: Case, updates: Sequence[Update]) -> Chart:
    model, belief, axis = case.model, case.solution.prior_marginal, _axis(case, with_data=True)
    prior = Curve.of(belief) if belief else None
    curves = [prior, *(update.curve for update in updates)]
    level = _("{level} credible interval").format(level=percent(case.experiment.level))
    seen = np.array([update.newest for update in updates] if _on_scale(case) else [])
    heights = _FLOOR * (0.5 + 0.5 * scattered(len(seen)))
    seen = _inside_the_ends(seen, axis)

    @lru_cache(maxsize=1)  # A case that has run out of observations is then not painted again.
    def after(step: int) -> list[Mark]:
        now, before = curves[step], curves[step - 1] if step else None
        # A posterior grows without bound, so the heights are relative to the newest two.
        peak = max((_peak(curve, axis) for curve in (now, before) if curve), default=1)

        def drawn(curve: Curve | None) -> tuple[Floats, Floats]:
            return (curve.x, curve.density / peak) if curve else (np.empty(0), np.empty(0))

        x, y = drawn(now if step else None)
        inside = np.unique(np.clip(x, *updates[step - 1].interval)) if len(x) else x
        earlier = curves[max(step - 1 - _FADING, 1) : max(step - 1, 1)][::-1]
        newest = slice(max(step - 1, 0), step)
        marks: list[Mark] = [
            Band(
                Role.INTERVAL, level, inside, 0 * inside, np.interp(inside, x, y) if len(x) else x
            ),
            *(
                Line(Role.EARLIER, "", *drawn(curve), opacity=1 - age / _FADING)
                for age, curve in enumerate(earlier)
            ),
            *[Line(Role.PRIOR, _("Prior"), *drawn(prior))] * bool(prior),
            Line(Role.PREVIOUS, _("The step before"), *drawn(before if step > 1 else None)),
            Line(Role.POSTERIOR, _("Posterior"), x, y),
        ]
        if _on_scale(case):
            marks += [
                Dots(Role.DATA, _("Data"), seen[:step], heights[:step], size=0.8),
                Dots(Role.LATEST, _("New observation"), seen[newest], heights[newest]),
            ]
        words = _progress(case, updates[step - 1]) if step else _("No data yet")
        improper = [Text(Role.REMARK, _("Not a proper distribution yet"), 0.5, 0.5)] * (not now)
        return [*marks, Text(Role.DATA, words), *improper]

    y = Axis(_("Relative density"), _FLOOR if _on_scale(case) else 0, _TOP, names=())
    fixed = [*null(model, axis), *truth(model, vertical=True)]
    return Chart(
        case.title, axis, y, fixed, moving=lambda index: after(min(index, len(updates))), caption=""
    )


def _inside_the_ends(seen: Floats, axis: Axis) -> Floats:
    """Outcomes of 0 and 1 line up from their ends of the axis, so that they can be counted."""
    (low, high), step = axis.limits, 0.02 * (axis.high - axis.low)
    if np.isfinite(axis.limits).all():
        queued = np.where(seen == low, np.cumsum(seen == low), -np.cumsum(seen == high))
        seen = seen + queued * step * min(20 / max(len(seen), 1), 1)
    return np.clip(seen, low + 0.75 * step, high - 0.75 * step)


def _intervals(case: Case, updates: Sequence[Update]) -> Chart:
    counts = np.array([update.n for update in updates], dtype=float)
    ends = np.reshape([update.interval for update in updates], (-1, 2))
    medians = np.array([update.median for update in updates])
    level = _("{level} credible interval").format(level=percent(case.experiment.level))

    def at(index: int) -> list[Mark]:
        n = counts[:index]
        return [
            Band(Role.INTERVAL, level, n, *ends[:index].T),
            Line(Role.POSTERIOR, _("Posterior median"), n, medians[:index]),
            Dots(Role.POSTERIOR, "", n[-1:], medians[:index][-1:], size=4),
        ]

    y = _axis(case, with_data=False)
    limits = [Rule(rule.role, rule.label, rule.value) for rule in null(case.model, y)]
    fixed = [*limits, *truth(case.model)]
    return Chart(case.title, _counts(case), y, fixed, moving=at, caption="")


def _factors(case: Case, updates: Sequence[Update]) -> Chart:
    if (last := case.exact.log_bf10) is None:
        note = _("There is no Bayes factor here. It needs a proper prior and a null.")
        return blank(case, _counts(case), "", no_factor(case, note), caption="")
    counts = np.array([update.n for update in updates], dtype=float)
    logs = np.array([update.log_bf10 for update in updates])
    y = FactorAxis.around(np.append(logs, last))

    def at(index: int) -> list[Mark]:
        n, heights = counts[:index], y.heights(logs[:index])
        return [
            Line(Role.EVIDENCE, _("Bayes factor BF₁₀"), n, heights),
            Dots(Role.EVIDENCE, "", n[-1:], heights[-1:], size=4),
        ]

    return Chart(case.title, _counts(case), y.axis, y.guides(case.model), moving=at, caption="")


def _counts(case: Case) -> Axis:
    axis = counting_axis(_("Observations"), case.size, log=case.size > _LONGEST_LINEAR_AXIS)
    return Axis(axis.label, axis.low, axis.value(1.02), log=axis.log, whole=True)


def _axis(case: Case, with_data: bool) -> Axis:
    """Known before any step, so it holds still: where two observations would leave the
    posterior, with the prior if that is near, and perhaps most of the data."""
    exact, belief = case.exact, case.solution.prior_marginal
    low, high = exact.interval
    reach = (high - low) / 2 * max(sqrt(case.size / 2), 1.6)
    values = [exact.median - reach, exact.median + reach, low, high]
    values += [rule.value for rule in truth(case.model)]
    if belief:
        middle = belief.link.centre + belief.rough_quantiles(0.05, 0.95)
        values += np.clip(middle, low - 3 * reach, high + 3 * reach).tolist()
    observed = case.model.observations(case.data, case.noise)
    per_unit = case.data.exposure in (0, case.size)
    if with_data and observed is not None and per_unit and _on_scale(case):
        values += np.quantile(observed, [0.005, 0.995], method="nearest").tolist()
    return quantity_axis(case.model, values)


def _on_scale(case: Case) -> bool:
    """Whether one observation is itself an estimate of the quantity."""
    return "true_mean" in case.model.draggable


def _peak(curve: Curve, axis: Axis) -> float:
    """In sight, and not at an edge where the density is infinite."""
    inset = 0.005 * (axis.high - axis.low)
    low, high = axis.limits[0] + inset, axis.limits[1] - inset
    clear = (curve.x >= max(low, axis.low)) & (curve.x <= min(high, axis.high))
    return float(curve.density[clear].max(initial=0)) or float(curve.density.max())


def _progress(case: Case, update: Update) -> str:
    return _("{data} · newest: {value}").format(
        data=case.model.described(update.data), value=case.model.spelled(update.newest)
    )


def _heading(run: Run, display: Display) -> str:
    heading = _("Learning {quantity}, one observation at a time")
    return heading.format(quantity=subject(run))


VIEW = View(
    N_("Updating"),
    charts,
    applies=has_order,
    needs=N_("This view needs one group's values in their order, or up to 100,000 simulated ones."),
    prominent=lambda experiment: not experiment.about_sampling,
    controls=lambda experiment, display: {"updating": UPDATINGS},
    pace=timeline.by_steps,
    seconds=timeline.STEPS_SECONDS,
    question=lambda display: Updating(),
    heading=_heading,
)
