"""Running an experiment: a stream of snapshots, and the results at any checkpoint of one."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from math import ceil, isfinite, sqrt

from bayes_gui.experiment.cases import Case, build_cases
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.verdict import Estimate, Verdict, judge
from bayes_gui.inference.arrays import Integers
from bayes_gui.inference.exact import Exact
from bayes_gui.inference.sampling import BLOCK
from bayes_gui.inference.trace import Trace


@dataclass(frozen=True)
class Result:
    """One case at one checkpoint. The fields are those of `bayes-gui run --json`."""

    label: str
    n: int
    data_mean: float
    data_sd: float | None
    prior: str
    method: str
    draws: int
    estimate: Estimate
    exact: Exact
    verdict: Verdict
    case: Case = field(compare=False, repr=False)
    trace: Trace = field(compare=False, repr=False)

    @property
    def reliable(self) -> bool:
        return self.verdict.tone == "good"

    def draws_needed(self, error: float) -> int | None:
        """For a Monte Carlo error this small, by the square-root law, which `qmc` beats."""
        mcse = self.estimate.mcse
        if not mcse or self.verdict.tone == "alarm":
            return None
        return ceil(self.draws * (mcse / error) ** 2)


@dataclass(frozen=True, eq=False)
class Run:
    """A snapshot. It is `final` once the run has finished or been stopped."""

    experiment: Experiment
    cases: tuple[Case, ...]
    traces: tuple[Trace, ...]
    final: bool

    @property
    def draws(self) -> Integers:
        """The checkpoints that every case has reached."""
        return min((trace.draws for trace in self.traces), key=len)

    @property
    def pairs(self) -> Iterator[tuple[Case, Trace]]:
        return zip(self.cases, self.traces, strict=True)

    @property
    def length(self) -> int:
        """The draws asked for or, after a stop, those made."""
        return int(self.draws[-1]) if self.final else self.experiment.draws

    @property
    def last(self) -> int:
        return len(self.draws) - 1

    def results(self, index: int | None = None) -> tuple[Result, ...]:
        """At a checkpoint; by default the last one computed."""
        index = self.last if index is None else index
        final = self.final and index == self.last
        return tuple(_result(case, trace, index, final) for case, trace in self.pairs)


def stream(
    experiment: Experiment, stopped: Callable[[], bool] = bool, threads: int | None = None
) -> Iterator[Run]:
    """Snapshots every few milliseconds, ending with a final one. Threads change no digit."""
    cases = build_cases(experiment)
    for case in cases:
        case.exact  # noqa: B018  Computed here, off the window's thread.
    working = tracers = [case.tracer() for case in cases]
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        # A short run is mostly Python, which threads would only slow.
        each = pool.map if experiment.draws > BLOCK else map
        while working:
            more = list(each(lambda tracer: tracer.advance(), working))
            working = [] if stopped() else [t for t, go in zip(working, more, strict=True) if go]
            final = not working
            yield Run(experiment, cases, tuple(tracer.trace(final) for tracer in tracers), final)


def complete(experiment: Experiment, threads: int | None = None) -> Run:
    return deque(stream(experiment, threads=threads), maxlen=1)[0]


def run(experiment: Experiment) -> tuple[Result, ...]:
    """Run an experiment to its end, and return one result a case."""
    return complete(experiment).results()


def _result(case: Case, trace: Trace, index: int, final: bool) -> Result:
    def number(value: float, exists: float | None = 0.0) -> float | None:
        return float(value) if exists is not None and isfinite(value) else None

    exact, draws = case.exact, int(trace.draws[index])
    estimate = Estimate(
        mean=number(trace.mean[index], exact.mean),
        sd=number(sqrt(trace.variance[index]), exact.sd),
        # One draw with all the weight has no scatter, which is not an error of zero.
        mcse=number(trace.error[index], exact.sd) if trace.ess[index] >= 1.5 else None,
        ess=number(trace.ess[index]),
        pareto_k=trace.pareto_k if final else None,
        r_hat=trace.r_hat if final else None,
    )
    verdict = judge(estimate, exact, case.method, draws, final)
    (n, mean, sd), prior = case.data, str(case.prior)
    return Result(
        case.label, n, mean, sd, prior, case.method, draws, estimate, exact, verdict, case, trace
    )
