"""The Bayes factor under narrower and wider priors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.studies.study import Question
from bayes_gui.inference.arrays import Integers
from bayes_gui.inference.cancelling import Wish
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_

WIDENINGS = 2.0 ** np.linspace(-5, 5, 41)


class Weighing(NamedTuple):
    widening: float
    log_bf10: float
    """NaN where the prior cannot be made so wide or narrow."""


def scalable(prior: Prior) -> bool:
    return prior.widened(1) is not None and prior.distribution.proper


def has_evidence(experiment: Experiment) -> bool:
    model = experiment.problem
    tests = bool(model.families) and not model.follow
    return tests and any(map(scalable, experiment.parsed_priors))


@dataclass(frozen=True)
class Evidence(Question):
    counter = N_("Prior {at:,} of {total:,}")

    def steps(self, cases: Sequence[Case]) -> Integers:
        return np.arange(len(WIDENINGS) + 1)

    def findings(self, case: Case, steps: Integers, cancelled: Wish) -> Iterator[Weighing]:
        if case.exact.log_bf10 is not None and scalable(case.prior):
            for widening in WIDENINGS.tolist():
                log_bf10 = _weigh(case, case.prior.widened(widening), cancelled)
                yield Weighing(widening, nan if log_bf10 is None else log_bf10)


def _weigh(case: Case, prior: Prior | None, cancelled: Wish) -> float | None:
    if prior is None:
        return None
    model, data = case.model, case.data
    try:
        marginal = model.marginal(model.target(data, prior), cancelled)
        return model.log_bayes_factor(data, prior, marginal)
    except InputError:
        return None
