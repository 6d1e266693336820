"""The one to eight problems of an experiment, each with its exact answer."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from math import sqrt

import numpy as np

from bayes_gui.experiment.settings import UNKNOWN, Experiment
from bayes_gui.inference.distributions import Distribution, Normal, Student
from bayes_gui.inference.exact import Exact, in_conflict, solve
from bayes_gui.inference.methods import METHODS, resolve
from bayes_gui.inference.methods.variational import Variational
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.quadrature import Quadrature, central_interval
from bayes_gui.inference.sampling import Sampler, Tally
from bayes_gui.inference.trace import Bins, Tracer
from bayes_gui.models.data import DRAW_STREAM, Summary, generator
from bayes_gui.models.priors import Prior
from bayes_gui.text.language import _


@dataclass(frozen=True, eq=False)
class Case:
    experiment: Experiment
    place: int
    differs_by: tuple[str, ...]
    data_set: tuple[int, int]
    """The size, and which of the simulated sets of that size."""
    data: Summary
    repeat: int
    prior: Prior
    asked_method: str

    @cached_property
    def likelihood(self) -> Distribution:
        """The likelihood of μ, normalised."""
        n, mean, sd = self.data
        if self.experiment.sigma == UNKNOWN:
            assert sd is not None
            return Student(mean, sd / sqrt(n), df=n - 1)
        return Normal(mean, self.experiment.sigma / sqrt(n))

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.prior.distribution, self.likelihood)

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature(self.posterior)

    @cached_property
    def exact(self) -> Exact:
        experiment = self.experiment
        return solve(self.quadrature, self.prior.distribution, experiment.level, experiment.null)

    @cached_property
    def confidence_interval(self) -> tuple[float, float]:
        """The classical z or t interval."""
        return central_interval(self.likelihood, self.experiment.level)

    @cached_property
    def conflict(self) -> bool:
        return in_conflict(self.prior.distribution, self.likelihood)

    @cached_property
    def method(self) -> str:
        return resolve(self.asked_method, self.quadrature)

    @cached_property
    def bins(self) -> Bins:
        """The stretch worth plotting, as offsets from the origin: the posterior's bulk, and the
        likelihood's too if that leaves the posterior large enough to see."""
        first, lower, upper, last = self.quadrature.quantiles(0.0005, 0.025, 0.975, 0.9995)
        core = upper - lower
        low, high = max(first, lower - core / 2), min(last, upper + core / 2)
        likelihood = self.posterior.likelihood
        reach = 2.5 * min(likelihood.scale, core)
        wider = min(low, likelihood.loc - reach), max(high, likelihood.loc + reach)
        if wider[1] - wider[0] < 12 * core:
            low, high = wider
        finest = min(core / 16, *(mode.width / 2 for mode in self.posterior.modes))
        return Bins(float(low), float(high), int(np.clip((high - low) / finest, 24, 96)))

    def sampler(self) -> Sampler | None:
        """A fresh one, which repeats this case's draws."""
        kind, experiment = METHODS[self.method].sampler, self.experiment
        rng = generator(experiment.seed, DRAW_STREAM, self.place)
        return kind(self.posterior, rng, experiment.draws) if kind else None

    def tracer(self) -> Tracer:
        sampler = self.sampler()
        if sampler is None:
            return Variational(self.posterior, self.experiment.draws)
        return Tally(sampler, self.bins)

    @property
    def label(self) -> str:
        """Just what sets this case apart."""
        if self.differs_by in ((), ("size",)):
            return _("Data size: {n}").format(n=self.data.n)
        return " · ".join(self._describe(name) for name in self.differs_by)

    @property
    def title(self) -> str:
        """The label, except that the user's one data set is better told by its prior."""
        if self.differs_by or self.experiment.simulated:
            return self.label
        return _("Prior: {prior}").format(prior=self.prior.label())

    def _describe(self, difference: str) -> str:
        if difference == "size":
            return f"N = {self.data.n}"
        if difference == "repeat":
            return _("Repeat {number}").format(number=self.repeat + 1)
        if difference == "method":
            asked = METHODS.get(self.asked_method)
            return _(asked.label) if asked else _("Automatic")
        return self.prior.label()


def build_cases(experiment: Experiment) -> tuple[Case, ...]:
    """In reading order: the longest list runs along each row."""
    sizes = experiment.case_sizes
    lengths, differs_by = experiment.list_lengths, experiment.varying
    order = [*(name for name in lengths if name not in differs_by), *reversed(differs_by)]
    priors, summary = experiment.parsed_priors, cache(experiment.summary)
    cases = []
    for place, indices in enumerate(product(*(range(lengths[name]) for name in order))):
        at = dict(zip(order, indices, strict=True))
        size = sizes[at["size"]]
        # A size that is listed twice gets fresh data the second time.
        data_set = size, at["repeat"] + experiment.repeats * sizes[: at["size"]].count(size)
        data = data_set, summary(*data_set), at["repeat"]
        prior, method = priors[at["prior"]], experiment.methods[at["method"]]
        cases.append(Case(experiment, place, differs_by, *data, prior, method))
    return tuple(cases)


def natural_columns(experiment: Experiment) -> int | None:
    """With two comparisons, the length of the one that runs along the rows."""
    return max(experiment.list_lengths.values()) if len(experiment.varying) == 2 else None
