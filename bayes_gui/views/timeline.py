"""When each checkpoint is shown, from 0 to 1. Checkpoints with one time are one step."""

import numpy as np

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats, Integers
from bayes_gui.inference.trace import SHOWN, checkpoints

MOVES_SECONDS = 20.0
STEPS_SECONDS = 12.0
_FIRST_MOVES_A_SECOND, _FIRST_STEPS_A_SECOND = 2, 1.2


def logarithmic(run: Run, display: Display) -> Floats:
    """Slowly enough at first to see single draws."""
    return _log_share(checkpoints(run.experiment.draws)) ** 1.4


def along_the_axis(run: Run, display: Display) -> Floats:
    """On a linear axis of draws, a logarithmic pace would hardly leave the origin until the end."""
    reached = checkpoints(run.experiment.draws)
    if display.x_scale == "log" or len(reached) == 1:
        return logarithmic(run, display)
    return np.asarray(
        0.15 * _log_share(reached) + 0.85 * ((reached - 1) / (reached[-1] - 1)) ** 0.45
    )


def by_moves(run: Run, display: Display) -> Floats:
    """A step is one move of every chain. They come two a second at first, then ever faster."""
    moves = checkpoints(run.experiment.draws)
    details = [trace.details for trace in run.traces]
    if chains := [each.moves.chains for each in details if each.moves]:
        moves = -(-moves // min(chains))
    elif all(each.steps is not None for each in details):
        moves = np.max([trace.work for trace in run.traces], axis=0)
    if moves[-1] == 1:
        return np.ones(len(moves))
    later, in_all = np.minimum(moves, SHOWN + 1) - 1, min(moves[-1] - 1, SHOWN)
    return _quickening(later, in_all, _FIRST_MOVES_A_SECOND * MOVES_SECONDS)


def by_steps(run: Run, display: Display) -> Floats:
    """A study's steps come about one a second at first, then ever faster."""
    assert run.study
    count = len(run.study.steps)
    return _quickening(np.arange(count), count - 1, _FIRST_STEPS_A_SECOND * STEPS_SECONDS)


def evenly(run: Run, display: Display) -> Floats:
    assert run.study
    return np.linspace(0, 1, len(run.study.steps))


def _quickening(later: Integers, in_all: int, easy: float) -> Floats:
    """At a rate that would show `easy` in all, but grows by whatever factor fits `in_all` in."""
    growth = 1.0
    for _round in range(30):
        growth = float(np.log1p(growth * in_all / easy)) + 1e-9
    return np.asarray(np.log1p(later * growth / easy) / np.log1p(in_all * growth / easy))


def _log_share(reached: Integers) -> Floats:
    return np.log(reached) / np.log(reached[-1]) if len(reached) > 1 else np.ones(1)
