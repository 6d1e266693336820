"""The posterior after each observation in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.solution import Solution
from bayes_gui.experiment.studies.study import Question
from bayes_gui.inference.arrays import Flags, Floats, Integers
from bayes_gui.inference.cancelling import Wish
from bayes_gui.inference.exact.marginal import Marginal
from bayes_gui.inference.panels import ladder
from bayes_gui.models.base.data import Data, Values
from bayes_gui.models.base.inputs import VALUES
from bayes_gui.models.base.observed import MOST_SIMULATED_VALUES, Observed
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_

_ONE_BY_ONE, _GROWTH = 100, 1.05  # After so many observations, each step has this times as many.
_SAG = 2e-4  # Of a curve's height: a fraction of a pixel.


class Curve(NamedTuple):
    x: Floats
    density: Floats

    @classmethod
    def of(cls, marginal: Marginal) -> "Curve":
        """With no more points than its bends need, since a frame paints dozens of curves."""
        low, high = marginal.link.centre + marginal.rough_quantiles(0.002, 0.998)
        x = np.unique(
            np.append(np.linspace(low, high, 120), marginal.landmarks).clip(*marginal.support)
        )
        density = marginal.density(x)
        typical = np.interp(
            marginal.link.centre + marginal.rough_quantiles(0.16, 0.5, 0.84), x, density
        )
        kept = _corners(x, np.minimum(density / typical.max(), 1e3))
        return cls(x[kept], density[kept])


def _corners(x: Floats, y: Floats) -> Flags:
    """Points whose chords stay within `_SAG` of a curve. A chord sags by y″ Δx² / 8."""
    gaps = np.diff(x)
    with np.errstate(all="ignore"):
        turns = np.abs(np.diff(np.diff(y) / gaps)) * (gaps[1:] + gaps[:-1]) / 2
    chords = np.cumsum(np.fmin(np.sqrt(turns / (8 * _SAG)), 1)).astype(int)
    return np.concatenate([[True], np.diff(chords, prepend=0) > 0, [True]])[: len(x)]


class Update(NamedTuple):
    """What is known after some observations. Without a proper posterior there is no curve."""

    n: int
    data: Data
    newest: float
    """The last of them; for a count, per unit of its exposure."""
    curve: Curve | None = None
    interval: tuple[float, float] = (nan, nan)
    median: float = nan
    log_bf10: float = nan


def has_order(experiment: Experiment) -> bool:
    """Whether it has one series of observations for each case."""
    if experiment.simulated:
        return max(experiment.case_sizes) <= MOST_SIMULATED_VALUES
    return isinstance(experiment.problem, Observed) and experiment.source == VALUES


@dataclass(frozen=True)
class Updating(Question):
    counter = N_("Observation {at:,} of {total:,}")

    def steps(self, cases: Sequence[Case]) -> Integers:
        sizes = [case.size for case in cases]
        later = ladder(_ONE_BY_ONE, max(sizes), _GROWTH).round().astype(int)
        counts = np.unique(np.concatenate([np.arange(_ONE_BY_ONE), later, sizes]))
        return np.asarray(counts[counts <= max(sizes)])

    def findings(self, case: Case, steps: Integers, cancelled: Wish) -> Iterator[Update]:
        observations = case.model.observations(case.data, case.noise)
        assert isinstance(case.model, Observed) and observations is not None
        model = case.model.copied(values=Values(observations))
        for n in steps[steps <= case.size].tolist():
            newest = model.part(n - 1, n).data(1, None).summary.mean
            update = Update(n, model.data(n, None), newest)
            try:
                model.check((n,), [case.prior])
                solution = Solution.solved(
                    model, update.data, case.prior, case.experiment.level, case.from_data, cancelled
                )
            except InputError:  # As when one value cannot tell σ.
                yield update
                continue
            exact = solution.exact
            yield update._replace(
                curve=Curve.of(solution.marginal),
                interval=exact.interval,
                median=exact.median,
                log_bf10=nan if exact.log_bf10 is None else exact.log_bf10,
            )
