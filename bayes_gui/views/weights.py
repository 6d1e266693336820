"""Where the draws fall and what each weighs; for Metropolis, the paths of the chains."""

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import relative
from bayes_gui.inference.trace import Trace
from bayes_gui.text.language import _
from bayes_gui.views.chart import Axis, Band, Chart, Dots, Line, Mark, Role
from bayes_gui.views.common import blank, curve_offsets, draws_axis, mean_label, offsets, span

_CHAINS_SHOWN, _STEPS_SHOWN = 4, 250


def charts(run: Run, display: Display) -> list[Chart]:
    return [_chart(case, trace) for case, trace in run.pairs]


def _chart(case: Case, trace: Trace) -> Chart:
    sampler, label = case.sampler(), mean_label(case.experiment)
    if sampler is None:
        axis = span(case, label, case.bins.low, case.bins.high)
        return blank(case, axis, _("Relative weight"), _("A variational fit makes no draws."))
    if sampler.chains:
        return _chains(case, trace, sampler.chains)
    origin = case.posterior.origin
    # A heavy-tailed proposal throws a few draws very far, so frame the bulk of them.
    bulk = np.quantile(trace.first[:1000], [0.1, 0.9])
    axis = span(case, label, min(case.bins.low, bulk[0]), max(case.bins.high, bulk[1]))
    x = curve_offsets(case, *offsets(case, axis))
    proposal = sampler.log_proposal(x)
    assert proposal is not None
    posterior, weights = relative(case.posterior.log_density(x)), relative(trace.newest_weight)

    def at(index: int) -> list[Mark]:
        newest = slice(index, index + 1)
        return [
            Dots(Role.DRAW, _("Draws"), trace.newest[: index + 1], weights[: index + 1]),
            Dots(Role.NEWEST, _("Newest draw"), trace.newest[newest], weights[newest]),
        ]

    fixed: list[Mark] = [
        Band(Role.SPREAD, _("Posterior (scaled)"), origin + x, 0 * x, posterior),
        Line(Role.LIKELIHOOD, _("Proposal (scaled)"), origin + x, relative(proposal)),
    ]
    return Chart(case.title, axis, Axis(_("Relative weight"), -0.04, 1.08), fixed, moving=at)


def _chains(case: Case, trace: Trace, chains: int) -> Chart:
    """The first steps of a few chains. The axis ends where they do."""
    kept = case.posterior.origin + trace.first[: chains * _STEPS_SHOWN]
    draws = np.arange(1.0, len(kept) + 1)
    paths = [
        Line(Role.CHAIN, _("Other chains"), draws[chain::chains], kept[chain::chains])
        for chain in range(1, _CHAINS_SHOWN)
    ]
    paths.append(Line(Role.ESTIMATE, _("First chain"), draws[::chains], kept[::chains]))
    return Chart(
        case.title,
        draws_axis(len(kept), log=False),
        span(case, mean_label(case.experiment), case.bins.low, case.bins.high),
        growing=paths,
    )
