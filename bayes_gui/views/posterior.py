"""Prior, likelihood and exact posterior, with the weighted histogram filling in."""

from collections.abc import Callable

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.quadrature import log_density
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import _
from bayes_gui.text.numbers import percent
from bayes_gui.views.chart import Axis, Band, Chart, Handle, Line, Mark, Role, Rule
from bayes_gui.views.common import curve_offsets, mean_label, null, offsets, span


def charts(run: Run, display: Display) -> list[Chart]:
    return [_chart(case, trace) for case, trace in run.pairs]


def _chart(case: Case, trace: Trace) -> Chart:
    experiment, posterior, origin = case.experiment, case.posterior, case.posterior.origin
    axis = span(case, mean_label(experiment), case.bins.low, case.bins.high)
    x = curve_offsets(case, *offsets(case, axis))
    density = case.quadrature.density(x)
    likelihood = np.exp(log_density(posterior.likelihood, x))
    top = 1.25 * max(density.max(), min(likelihood.max(), 2 * density.max()))
    if len(posterior.modes) > 1:  # Let a spike run off the top rather than flatten the rest.
        peaks = case.quadrature.density(np.array([mode.centre for mode in posterior.modes]))
        top = min(top, max(5 * peaks.min(), 4 / (case.bins.high - case.bins.low)))
    if case.prior.distribution.proper:
        prior = np.exp(log_density(posterior.prior, x))
    else:
        prior = np.where((x >= posterior.low) & (x <= posterior.high), top / 12, 0)
    ends = np.array(case.exact.interval) - origin
    inside = np.concatenate([ends[:1], x[(x > ends[0]) & (x < ends[1])], ends[1:]])
    interval = _("{level} credible interval").format(level=percent(experiment.level))
    fixed: list[Mark] = [
        Band(Role.SPREAD, interval, origin + inside, 0 * inside, case.quadrature.density(inside)),
        Line(Role.POSTERIOR, _("Exact posterior"), origin + x, density),
        Line(Role.PRIOR, _("Prior"), origin + x, prior),
        Line(Role.LIKELIHOOD, _("Likelihood"), origin + x, likelihood),
        Rule(Role.MAP, _("MAP"), case.exact.map, vertical=True),
        Rule(Role.MAXIMUM_LIKELIHOOD, _("Maximum likelihood"), case.data.mean, vertical=True),
        *null(experiment, axis),
    ]
    moving = _fit(case, trace, x) if trace.normals is not None else _histogram(case, trace)
    missing = len(trace.first) and trace.histogram(-1, case.bins)[1:-1].sum() < 0.5
    return Chart(
        case.title,
        axis,
        Axis(_("Density"), 0, float(top), limits=(0, np.inf)),
        fixed=fixed,
        moving=moving,
        handles=[Handle("prior", peak, True)]
        if (peak := case.prior.named.get("loc")) is not None
        else [],
        note=_("Most of the draws' weight lies off this plot.") if missing else "",
    )


def _histogram(case: Case, trace: Trace) -> Callable[[int], list[Mark]]:
    low, high, number = case.bins
    steps = case.posterior.origin + np.linspace(low, high, number + 1).repeat(2)[1:-1]

    def at(index: int) -> list[Mark]:
        heights = trace.histogram(index, case.bins)[1:-1].repeat(2) * number / (high - low)
        # Each of the first draws adds a brick. As a density, one draw would be an endless spike.
        heights *= min(trace.draws[index] / min(trace.draws[-1], 100), 1)
        return [Line(Role.HISTOGRAM, _("Weighted draws"), steps, heights)]

    return at


def _fit(case: Case, trace: Trace, x: Floats) -> Callable[[int], list[Mark]]:
    def at(index: int) -> list[Mark]:
        assert trace.normals is not None
        density = np.exp(log_density(trace.normals[index], x))
        return [Line(Role.FIT, _("Variational Normal"), case.posterior.origin + x, density)]

    return at
