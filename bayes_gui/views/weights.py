"""Where the draws fall and what each weighs; darts under their envelope; a fit's ELBO."""

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.inference.arrays import LOG_ZERO, Floats, capped_exp, relative
from bayes_gui.inference.links import finite
from bayes_gui.inference.method import Kind
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import to_precision
from bayes_gui.views import chain
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import blank, bulk, ceiling, curve_points, quantity_axis, work_axis
from bayes_gui.views.marks import Band, Dots, Line, Mark, Role, Text
from bayes_gui.views.view import View


def charts(run: Run, display: Display) -> list[Chart]:
    return [_chart(run, case, trace) for case, trace in run.pairs]


def _chart(run: Run, case: Case, trace: Trace) -> Chart:
    details = trace.details
    if details.moves:
        return chain.chart(run, case, trace)
    if details.elbo is not None:
        return _elbo(run, case, trace, details.elbo)
    if not len(trace.first):
        axis = quantity_axis(case.model, bulk(case))
        return blank(case, axis, _("Relative weight"), _("This approximation makes no draws."))
    # A heavy-tailed proposal throws a few draws very far, so frame most of them.
    most = case.target.centre + np.quantile(trace.first[:1000], [0.1, 0.9])
    axis = quantity_axis(case.model, [*bulk(case), *most], margin=0.03)
    if details.darts is not None and len(case.target.unknowns) == 1:
        return _darts(case, trace, axis, details.darts)
    drawn = details.steps is None
    values = trace.newest if drawn else case.target.centre + trace.first
    weights = relative(trace.newest_weight if drawn else trace.first_weights)

    def at(index: int) -> list[Mark]:
        count = index + 1 if drawn else trace.work[index]
        newest = slice(count - 1, count)
        return [
            Dots(Role.DRAW, _("Earlier draws"), values[:count], weights[:count]),
            Dots(Role.NEWEST, _("Newest draw"), values[newest], weights[newest]),
            Text(Role.REMARK, _diagnostics(run, trace, index)),
        ]

    def curves(x_axis: Axis) -> list[Mark]:
        marginal = case.solution.marginal
        x = curve_points(x_axis, marginal)
        posterior = marginal.density(x) / ceiling(marginal, axis)
        marks: list[Mark] = [Band(Role.INTERVAL, _("Posterior (scaled)"), x, 0 * x, posterior)]
        if details.log_proposal:
            logs = _log_proposal(case, trace, x)
            shape = capped_exp(logs - max(logs[1:-1].max(), LOG_ZERO))
            marks.append(Line(Role.PROPOSAL, _("Proposal (scaled)"), x, shape))
        return marks

    y = Axis(_("Relative weight"), -0.04, 1.2, limits=(-0.04, np.inf), ticked=(0, 1))
    return Chart(case.title, axis, y, curves(axis), moving=at, redraw=curves)


def _diagnostics(run: Run, trace: Trace, index: int) -> str:
    parts = (
        [f"{_('ESS')} {to_precision(trace.ess[index], 10)}"] if trace.details.steps is None else []
    )
    if trace.pareto_k is not None and index == run.last:
        parts.append(f"{_('Pareto k')} {to_precision(trace.pareto_k, 0.1)}")
    return " · ".join(parts)


def _log_proposal(case: Case, trace: Trace, x: Floats) -> Floats:
    """In natural units."""
    assert trace.details.log_proposal
    link = case.target.unknowns[0].link
    u = finite(link.offset(x))
    with np.errstate(over="ignore"):
        return trace.details.log_proposal(u) - link.log_slope(u)


def _darts(case: Case, trace: Trace, axis: Axis, darts: Floats) -> Chart:
    marginal, link = case.solution.marginal, case.target.unknowns[0].link
    unit = -marginal.log_total - np.log(link.slope(np.zeros(1)))  # To the normalised density.
    u = trace.points[0, : len(darts)]
    values, heights = link.value(u), capped_exp(darts - link.log_slope(u) + unit)
    kept = np.isfinite(trace.first_weights[: len(darts)])

    def curves(x_axis: Axis) -> list[Mark]:
        x = curve_points(x_axis, marginal)
        envelope = capped_exp(_log_proposal(case, trace, x) + unit)
        return [
            Band(Role.INTERVAL, _("Exact posterior"), x, 0 * x, marginal.density(x)),
            Line(Role.PROPOSAL, _("Envelope"), x, envelope),
        ]

    def at(index: int) -> list[Mark]:
        count = min(trace.draws[index], len(darts))
        x, y, hit = values[:count], heights[:count], kept[:count]
        return [
            Dots(Role.REJECTED, _("Rejected"), x[~hit], y[~hit]),
            Dots(Role.DRAW, _("Earlier draws"), x[hit], y[hit]),
            Dots(Role.NEWEST, _("Newest draw"), x[-1:], y[-1:]),
            Text(Role.REMARK, f"{_('Accepted')} {hit.mean():.0%}"),
        ]

    y = Axis(_("Density"), 0, 1.6 * ceiling(marginal, axis), limits=(0, np.inf))
    return Chart(case.title, axis, y, curves(axis), moving=at, redraw=curves)


def _elbo(run: Run, case: Case, trace: Trace, elbo: Floats) -> Chart:
    x, progress = work_axis(run, trace, log=False)
    short = np.where(np.isfinite(elbo), elbo, np.nan) - np.nan_to_num(elbo[-1])
    line = Line(Role.FIT, _("ELBO"), np.arange(1.0, len(elbo) + 1), short)
    y = Axis.around(_("ELBO gap"), [*short, -1e-3])
    return Chart(case.title, x, y, growing=[line], progress=progress)


def _prominent(experiment: Experiment) -> bool:
    return experiment.about_sampling and experiment.kinds != {Kind.CHAINS}


VIEW = View(N_("Weights"), charts, prominent=_prominent)
