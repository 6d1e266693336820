"""The chains by iteration, the walker on the density beside them, and the autocorrelation below."""

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.mixing import r_hat_text
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.errors import autocorrelation
from bayes_gui.inference.method import Kind
from bayes_gui.inference.trace import SHOWN, Moves, Trace
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import to_precision, unbroken
from bayes_gui.views import timeline
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import (
    blank,
    bulk,
    ceiling,
    curve_points,
    joined,
    quantity_axis,
    subject,
)
from bayes_gui.views.marks import Band, Dots, Line, Mark, Path, Role, Text
from bayes_gui.views.view import View

CHAIN_ROLES = (Role.CHAIN_1, Role.CHAIN_2, Role.CHAIN_3, Role.CHAIN_4)
_DENSITY_SHARE, _LAGS_SHARE, _HEADROOM = 0.36, 0.3, 0.12  # Of the trace's own width and height.
_LAGS = 30


def charts(run: Run, display: Display) -> list[Chart]:
    return [chart(run, case, trace) for case, trace in run.pairs]


def chart(run: Run, case: Case, trace: Trace) -> Chart:
    moves = trace.details.moves
    if moves is None:
        x = Axis(_("Iteration"), 0, 1, names=())
        return blank(case, x, case.model.quantity.label, _("This method has no chains."))
    warm_up, counted, proposals = (
        _followed(case, p) for p in (moves.warm_up, moves.positions, moves.proposals)
    )
    steps = np.concatenate([warm_up, counted])
    last = min(-(-run.length // moves.chains), SHOWN)
    first = 1 - len(warm_up)
    iterations = np.arange(first, first + len(steps), dtype=float)
    inner = quantity_axis(
        case.model, [*bulk(case), *warm_up[0], *np.quantile(steps, [0.002, 0.998])]
    )
    width, height = last - first, inner.high - inner.low
    x = Axis(_("Iteration"), first, last + _DENSITY_SHARE * width, whole=True, ticked=(first, last))
    low, high = inner.low - _LAGS_SHARE * height, inner.high + _HEADROOM * height
    y = Axis(inner.label, low, high, ticked=(inner.low, inner.high))
    marginal = case.solution.marginal
    top = ceiling(marginal, inner)

    def on_the_density(values: Floats) -> Floats:
        share = np.minimum(marginal.density(values) / top, 1.05)
        return last + width * _DENSITY_SHARE * (0.12 + 0.75 * share)

    values = curve_points(inner, marginal)
    fixed: list[Mark] = [
        Path(Role.CONTOUR, _("Exact posterior"), on_the_density(values), values, size=1.5)
    ]
    if first:
        ends = np.array([first, 0.0])
        fixed.insert(
            0, Band(Role.WARM_UP, _("Warm-up"), ends, np.full(2, inner.low), np.full(2, inner.high))
        )
    lines = [
        Line(
            role,
            "" if i else _("First chain"),
            iterations[: len(warm_up) + last],
            steps[: len(warm_up) + last, i],
        )
        for i, role in enumerate(CHAIN_ROLES[: steps.shape[1]])
    ]
    progress = np.minimum(-(-trace.draws // moves.chains), min(last, len(counted)))
    baseline, bar = low + 0.05 * height, 0.6 * _LAGS_SHARE * height
    lag_places = first + width * (np.arange(_LAGS) + 0.5) / _LAGS

    lags = Text(Role.AUTOCORRELATION, _("lags 0–{last}").format(last=_LAGS - 1), across=1, up=0)

    def at(index: int) -> list[Mark]:
        done = int(progress[index])
        move = np.nan_to_num([steps[len(warm_up) + done - 2, 0], proposals[done - 1, 0]])
        move = move.clip(inner.low, inner.high)
        rho = autocorrelation(counted[:done])[:_LAGS] if done >= 2 * _LAGS else np.empty(0)
        bars = [
            np.array([[at, baseline], [at, baseline + bar * r]])
            for at, r in zip(lag_places, rho, strict=False)
        ]
        wild = np.nonzero(moves.divergent[:done])
        return [
            Path(Role.AUTOCORRELATION, _("Autocorrelation"), *joined(bars), size=2),
            *([lags] if bars else []),
            *divergences(moves, (wild[0] + 1).astype(float), counted[wild]),
            *move_marks(moves, done, on_the_density(move), move),
            Text(Role.REMARK, statistics(run, trace, index, done)),
        ]

    return Chart(case.title, x, y, fixed, lines[::-1], at, progress=progress)


def move_marks(moves: Moves, done: int, x: Floats, y: Floats) -> list[Mark]:
    """The first chain's newest move, along a path from where it was to its proposal."""
    accepted, none = moves.accepted[done - 1, 0], np.empty(0)
    here = slice(-1, None) if accepted else slice(1)
    taken, refused = ((x, y), (none, none)) if accepted else ((none, none), (x, y))
    marks: list[Mark] = [Path(Role.MOVE, _("Accepted move"), *taken)]
    if not moves.accepted.all():
        marks.append(Path(Role.REJECTED_MOVE, _("Rejected move"), *refused))
        marks.append(Dots(Role.REJECTED_MOVE, "", refused[0][-1:], refused[1][-1:], size=3))
    return [*marks, Dots(Role.NEWEST, "", x[here], y[here], size=1.3)]


def divergences(moves: Moves, x: Floats, y: Floats) -> list[Mark]:
    return [Dots(Role.DIVERGENT, _("Divergence"), x, y)] if moves.divergent.any() else []


def statistics(run: Run, trace: Trace, index: int, done: int, symbol: str = "") -> str:
    """`symbol` says whose ESS and R-hat they are, in a plot of more than one quantity."""
    details, final = trace.details, run.final and index == run.last
    assert details.moves
    whose = f"{symbol}: " if symbol else ""
    parts = [f"{whose}{_('ESS')} {to_precision(trace.ess[index], 10)}"]
    if details.acceptance is not None:
        accepted = details.acceptance if final else details.moves.accepted[:done].mean()
        parts.insert(0, f"{_('Accepted')} {accepted:.0%}")
    if final and trace.mixing and np.isfinite(trace.mixing.r_hat):
        parts.append(f"{_('R-hat')} {r_hat_text(trace.mixing.r_hat)}")
    if final and details.divergences:
        parts.append(f"{_('Divergent')} {details.divergences:,}")
    return " · ".join(map(unbroken, parts))


def _followed(case: Case, positions: Floats) -> Floats:
    """A row a step, and a column a chain."""
    with np.errstate(all="ignore"):  # A divergent proposal can be anywhere.
        return case.target.centre + case.target.quantity(positions.transpose(1, 0, 2))


VIEW = View(
    N_("Chain"),
    charts,
    applies=lambda experiment: Kind.CHAINS in experiment.kinds,
    needs=N_("This view needs a method with chains, such as metropolis."),
    pace=timeline.by_moves,
    seconds=timeline.MOVES_SECONDS,
    heading=lambda run, display: _("Sampling {quantity}, move by move").format(
        quantity=subject(run)
    ),
)
