"""Two unknowns: the exact contours, with each method's draws and moves on them as they come."""

from collections.abc import Callable

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.solution import Surface
from bayes_gui.inference.arrays import Floats, relative
from bayes_gui.inference.trace import SHOWN, Moves, Trace
from bayes_gui.models.base.model import PRIORS
from bayes_gui.text.language import N_, _
from bayes_gui.views import timeline
from bayes_gui.views.chain import CHAIN_ROLES, divergences, move_marks, statistics
from bayes_gui.views.chart import Axis, Chart
from bayes_gui.views.common import blank, joined
from bayes_gui.views.marks import Dots, Mark, Path, Role, Text
from bayes_gui.views.view import View

Moving = Callable[[int], list[Mark]]
_ENCLOSED = (0.25, 0.5, 0.8, 0.95)
_EDGE_SHARE = 0.11  # Of each axis, for the other unknown's marginal.
_TRAIL = 15  # Moves.
_WEIGHT_CLASSES = ((0.0, 0.02, 0.45), (0.02, 0.25, 0.7), (0.25, 0.6, 1.0), (0.6, 1.0, 1.3))
"""From and to a share of the largest weight, and the size of such dots."""


def charts(run: Run, display: Display) -> list[Chart]:
    return [_chart(run, case, trace) for case, trace in run.pairs]


def _chart(run: Run, case: Case, trace: Trace) -> Chart:
    if len(case.target.unknowns) < 2:
        return blank(case, Axis("", 0, 1, names=()), "", _("This case has one unknown."))
    surface, moves = case.solution.surface, trace.details.moves
    starts = (
        _natural(case, moves.warm_up[0, :2]) if moves and case.choice.given else np.empty((2, 0))
    )
    x, y = (
        _axis(unknown.symbol, [grid[0], grid[-1], *start])
        for unknown, grid, start in zip(case.target.unknowns, surface[:2], starts, strict=False)
    )
    size = 1.3 if len(run.cases) <= 2 else 0.65  # Of a dot. Small plots soon crowd.
    if moves:
        moving = _chains(run, case, trace, moves, size)
    else:
        moving = _fits(case, trace) if trace.details.fits else _dots(case, trace, size)
    fixed = [*_marginals(surface, x, y), _contours(surface)]
    return Chart(case.title, x, y, fixed, moving=moving, takes_clicks=bool(moves))


def _axis(label: str, values: list[float]) -> Axis:
    inner = Axis.around(label, values, margin=0.03)
    low = inner.low - _EDGE_SHARE * (inner.high - inner.low)
    return Axis(label, low, inner.high, ticked=(inner.low, np.inf))


def _natural(case: Case, u: Floats) -> Floats:
    """Positions with a row an unknown."""
    with np.errstate(all="ignore"):  # A divergent path can go anywhere.
        return np.array(
            [each.link.value(row) for each, row in zip(case.target.unknowns, u, strict=False)]
        )


def _contours(surface: Surface) -> Path:
    from contourpy import contour_generator

    heights = np.sort(surface.density.ravel())[::-1]
    levels = heights[np.cumsum(heights).searchsorted(np.array(_ENCLOSED) * heights.sum())]
    generator = contour_generator(*surface, line_type="Separate")
    rings = [np.asarray(ring) for level in levels for ring in generator.lines(level)]
    return Path(Role.CONTOUR, _("Exact contours: 25, 50, 80, 95%"), *joined(rings))


def _marginals(surface: Surface, x: Axis, y: Axis) -> list[Mark]:
    def raised(sums: Floats, along: Axis) -> Floats:
        return np.asarray(along.low + 0.85 * (along.ticked[0] - along.low) * sums / sums.max())

    across, up = raised(surface.density.sum(axis=0), y), raised(surface.density.sum(axis=1), x)
    return [
        Path(Role.CONTOUR, "", surface.x, across),
        Path(Role.CONTOUR, "", up, surface.y),
    ]


def _chains(run: Run, case: Case, trace: Trace, moves: Moves, size: float) -> Moving:
    positions, proposals, warm_up = (
        _natural(case, each.transpose(1, 0, 2)[:2])
        for each in (moves.positions, moves.proposals, moves.warm_up)
    )
    symbol = case.model.quantity.symbol if case.copies == 1 else ""
    told_where = case.choice.options.start is not None
    approach: list[Mark] = []
    if told_where and warm_up.shape[1] > 1:
        # Only until it arrives: the rest of the warm-up would scribble over the contours.
        heights = case.solution.plane.log_density(moves.warm_up[:, :2, 0].T)
        arrival = int(np.argmax(heights >= np.quantile(heights, 0.25, method="lower")))
        start = warm_up[:, :1, 0]
        approach = [
            Path(Role.GUIDE, _("Warm-up"), *warm_up[:, : arrival + 1, 0]),
            Dots(Role.GUIDE, "", *start, size=7),
        ]

    def at(index: int) -> list[Mark]:
        done = int(min(-(-trace.draws[index] // moves.chains), len(moves.paths), SHOWN))
        recent = range(max(done - _TRAIL, 0), done - 1)
        trail = joined([moves.paths[step] for step in recent if moves.accepted[step, 0]])
        refused = [step for step in recent if not moves.accepted[step, 0]]
        newest = _natural(case, moves.paths[done - 1].T)
        dots: list[Mark] = [
            Dots(role, "" if i else _("First chain"), *positions[:, :done, i], size=3.7 * size)
            for i, role in enumerate(CHAIN_ROLES[: positions.shape[2]])
        ]
        return [
            *approach,
            *dots[::-1],
            Path(Role.CHAIN_1, "", *_natural(case, trail)),
            Dots(Role.REJECTED, "", *proposals[:, refused, 0], size=1.4),
            *divergences(moves, *positions[:, :done][:, moves.divergent[:done]]),
            *move_marks(moves, done, *newest),
            Dots(Role.MOVE, "", *newest[:, 1:-1], size=2),
            Text(Role.REMARK, statistics(run, trace, index, done, symbol), across=1),
        ]

    return at


def _dots(case: Case, trace: Trace, scale: float) -> Moving:
    """The heavier the draw, the larger its dot. One of no weight is a rejected dart."""
    points = _natural(case, trace.points)
    logs = trace.first_weights[: points.shape[1]]
    weights, wasted = relative(logs) if len(logs) else logs, np.isneginf(logs)
    label = _("Draws, by weight") if trace.details.steps is None else _("Grid points, by weight")

    def at(index: int) -> list[Mark]:
        count = trace.work[index]
        seen, weight, zero = points[:, :count], weights[:count], wasted[:count]
        marks: list[Mark] = [Dots(Role.REJECTED, _("Rejected"), *seen[:, zero])] * bool(
            wasted.any()
        )
        for low, high, size in _WEIGHT_CLASSES:
            within = ~zero & (weight >= low) & (weight <= high)
            marks.append(Dots(Role.DRAW, label, *seen[:, within], size=scale * size))
        return [*marks, Dots(Role.NEWEST, "", *seen[:, -1:])]

    return at


def _fits(case: Case, trace: Trace) -> Moving:
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.array([np.cos(angles), np.sin(angles)])
    radii = np.sqrt(-2 * np.log1p(-np.array([0.5, 0.95])))

    def at(index: int) -> list[Mark]:
        centre, covariance = trace.details.fits[trace.work[index] - 1]
        if len(centre) == 1:  # Each copy has the single problem's fit.
            centre, covariance = centre.repeat(2), covariance * np.eye(2)
        shape = np.linalg.cholesky(covariance[:2, :2]) @ circle
        rings = joined([(centre[:2, None] + radius * shape).T for radius in radii])
        return [Path(Role.FIT, _("Approximation: 50, 95%"), *_natural(case, rings))]

    return at


def _heading(run: Run, display: Display) -> str:
    case = max(run.cases, key=lambda case: len(case.target.unknowns))
    heading = (
        _("Joint density of {0} and {1}")
        if case.model.numerical
        else _("Joint posterior of {0} and {1}")
    )
    return heading.format(*(unknown.symbol for unknown in case.target.unknowns[:2]))


def _samples_several(experiment: Experiment) -> bool:
    """Whether the user has set a second parameter's prior, or shows it."""
    model = experiment.problem
    return bool(model.follow or experiment.parameters) or any(
        each.prior not in ("", PRIORS) for each in model.parameters
    )


def _applies(experiment: Experiment) -> bool:
    return any(traits.dimensions > 1 for traits in experiment.traits)


VIEW = View(
    N_("Joint"),
    charts,
    applies=_applies,
    needs=N_("This view needs two unknowns, or copies of one."),
    prominent=lambda experiment: experiment.about_sampling or _samples_several(experiment),
    pace=timeline.by_moves,
    seconds=timeline.MOVES_SECONDS,
    of_a_quantity=False,
    heading=_heading,
)
