"""Fresh simulated studies, and whether each one's intervals hold the truth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import nan
from typing import NamedTuple

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import MOST_STUDIES
from bayes_gui.experiment.studies.batch import Batch
from bayes_gui.experiment.studies.study import Question
from bayes_gui.inference.arrays import Floats, Integers, Interval
from bayes_gui.inference.cancelling import Wish
from bayes_gui.models.base.data import STUDY_STREAM, Data, Noise, generator
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_

_AT_ONCE = 100
_NONE: Interval = nan, nan


class Trial(NamedTuple):
    """An interval that does not exist is NaN."""

    truth: float
    credible: Interval
    confidence: Interval


def can_draw_truth(case: Case) -> bool:
    """Whether one proper prior covers all that is unknown, so that the whole can be simulated."""
    model = case.model
    alone = "true_mean" in model.draggable and not model.nuisance
    return alone and case.solution.prior_marginal is not None


@dataclass(frozen=True)
class Coverage(Question):
    counter = N_("Study {at:,} of {total:,}")

    studies: int
    from_prior: bool

    def steps(self, cases: Sequence[Case]) -> Integers:
        return np.arange(self.studies + 1)

    def findings(self, case: Case, steps: Integers, cancelled: Wish) -> Iterator[Trial]:
        if self.from_prior and not can_draw_truth(case):
            return
        model, level = case.model, case.experiment.level

        @cache  # Counts come up again and again.
        def solve(data: Data) -> tuple[Interval, Interval]:
            classical = model.classical(data, level)
            confidence = classical.interval if classical else _NONE
            try:
                marginal = model.marginal(model.target(data, case.prior), cancelled)
            except InputError:
                return _NONE, confidence
            return marginal.interval(level), confidence

        truths = self._truths(case).tolist()
        for start in range(0, self.studies, _AT_ONCE):
            some = truths[start : start + _AT_ONCE]
            sets = [self._data(case, start + i, truth) for i, truth in enumerate(some)]
            batch = Batch.of(model, case.prior, [data for data in sets if data])
            known = batch.intervals(level, cancelled) if batch else {}
            for truth, data in zip(some, sets, strict=True):
                yield Trial(truth, *((known.get(data) or solve(data)) if data else (_NONE, _NONE)))

    def _truths(self, case: Case) -> Floats:
        if not self.from_prior:
            return np.full(self.studies, case.model.truth)
        assert case.noise and case.solution.prior_marginal
        seed, n, repeat = case.noise.key
        uniforms = generator(seed, STUDY_STREAM, n, repeat).random(self.studies)
        return case.solution.prior_marginal.quantiles(*uniforms)

    def _data(self, case: Case, number: int, truth: float) -> Data | None:
        """The same noise under every prior. None for a truth too large to simulate."""
        assert case.noise
        seed, n, repeat = case.noise.key
        model = case.model
        if self.from_prior:
            model = model.copied(true_mean=truth)
            try:
                model.check((n,), [])
            except InputError:
                return None
        return model.data(n, Noise.drawn(seed, n, (repeat + 1) * MOST_STUDIES + number))
