"""Running an experiment: a stream of snapshots, and the results at any checkpoint of one."""

import os
from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from operator import methodcaller
from time import perf_counter
from typing import Any, NamedTuple

from bayes_gui.experiment.cases import Case, build_cases, plan_cases
from bayes_gui.experiment.result import Result
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.sharing import Tracer
from bayes_gui.experiment.studies.study import Study
from bayes_gui.experiment.verdict import Verdict
from bayes_gui.inference.arrays import Integers
from bayes_gui.inference.cancelling import Told, Wish, check, never
from bayes_gui.inference.method import BLOCK, Kind
from bayes_gui.inference.trace import Trace
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _

_PATIENCE = 0.3  # Seconds for which a short run is kept back, in the hope of showing it whole.


class Timeline(NamedTuple):
    """What the playhead runs over: a run's checkpoints, or a study's steps."""

    counts: Integers
    """The draws, observations or studies at each one that has been reached."""
    total: int
    final: bool
    counter: str

    @property
    def last(self) -> int:
        return len(self.counts) - 1

    def label(self, count: int) -> str:
        return _(self.counter).format(at=count, total=self.total)


@dataclass(frozen=True, eq=False)
class Run:
    """A snapshot. It is `final` once the run has finished or been stopped."""

    experiment: Experiment
    cases: tuple[Case, ...]
    tallied: Mapping[Hashable, Mapping[str, Trace]]
    """For each sampling, the trace of each quantity. A window's has those that are not on show."""
    final: bool
    study: Study | None = None
    """Of these cases, while a view shows one. The playhead then runs over its steps."""

    @cached_property
    def traces(self) -> tuple[Trace, ...]:
        return tuple(self.tallied[case.sampling][case.model.quantity.key] for case in self.cases)

    def cases_for(self, experiment: Experiment) -> tuple[Case, ...] | None:
        """Those of an experiment that only follows something else, if these draws serve it."""
        solutions, cases = {case.sampling: case.solution for case in self.cases}, []
        if experiment == self.experiment or experiment.level != self.experiment.level:
            return None
        for plan in plan_cases(experiment):
            if (
                plan.sampling not in solutions
                or plan.model.quantity.key not in self.tallied[plan.sampling]
            ):
                return None
            try:
                cases.append(Case.of(plan, solutions[plan.sampling].of(plan.model)))
            except InputError:
                return None
        return tuple(cases)

    @cached_property
    def timeline(self) -> Timeline:
        if (study := self.study) is None:
            return Timeline(self.draws, self.length, self.final, N_("Draw {at:,} of {total:,}"))
        counts = study.steps[: study.last + 1]
        total = int(counts[-1] if study.final else study.steps[-1])
        return Timeline(counts, total, study.final, study.question.counter)

    @property
    def findings(self) -> Iterator[tuple[Case, Sequence[Any]]]:
        assert self.study
        return zip(self.cases, self.study.findings, strict=True)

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
        """At a checkpoint. By default, and during a study, at the last one computed."""
        if index is None or index == self.last or self.study:
            return self._results(self.last)
        # Some diagnostics need the whole run. What they condemn is not praised on the way there.
        return tuple(
            replace(now, verdict=now.verdict.in_view_of(end))
            for now, end in zip(self._results(index), self._last_verdicts, strict=True)
        )

    def _results(self, index: int) -> tuple[Result, ...]:
        final = self.final and index == self.last
        return tuple(Result.at(case, trace, index, final) for case, trace in self.pairs)

    @cached_property
    def _last_verdicts(self) -> list[Verdict]:
        return [result.verdict for result in self._results(self.last)]


def stream(
    experiment: Experiment,
    stopped: Wish = never,
    threads: int | None = None,
    cancelled: Wish = never,
    prepared: bool = False,
    warmed: Told = float,
) -> Iterator[Run]:
    """Snapshots every few milliseconds, ending with a final one. Threads change no digit.

    A run that is `stopped` ends with what it has; one that is `cancelled` raises. If it is to be
    `prepared`, all that a window shows of its exact answers is worked out here, off that thread.
    """
    cases = build_cases(experiment, cancelled)
    for case in cases if prepared else ():
        check(cancelled)
        case.solution.prepare()

    shared: dict[Hashable, list[Case]] = {}
    for case in cases:
        shared.setdefault(case.sampling, []).append(case)

    def start(group: list[Case]) -> Tracer:
        return Tracer(
            group, prepared, cancelled, lambda part: warmed((group[0].stream + part) / len(shared))
        )

    working = tracers = list(map(start, shared.values()))
    short, began = experiment.draws <= BLOCK, perf_counter()

    def advance(tracer: Tracer) -> bool:
        check(cancelled)
        return tracer.advance()

    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        # Chains and short runs are mostly Python, which threads would only slow.
        alone = short or all(case.method.kind is Kind.CHAINS for case in cases)
        each = map if alone else pool.map
        while working:
            more = list(each(advance, working))
            working = [] if stopped() else [t for t, go in zip(working, more, strict=True) if go]
            final = not working
            if final or not short or perf_counter() - began > _PATIENCE:
                # Only the last traces have diagnostics, which are worth sharing out.
                last = pool.map if final and not short else map
                traces = last(methodcaller("traces", final), tracers)
                yield Run(experiment, cases, dict(zip(shared, traces, strict=True)), final)


def complete(experiment: Experiment, threads: int | None = None) -> Run:
    return deque(stream(experiment, threads=threads), maxlen=1)[0]
