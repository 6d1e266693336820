"""A question that is put to every case step by step, and the stream of what it finds."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, ClassVar

from bayes_gui.experiment.cases import Case
from bayes_gui.inference.arrays import Integers
from bayes_gui.inference.cancelling import Wish, check, never

_SNAPSHOT_SECONDS = 0.2  # Each snapshot has the plots made again.


class Question(ABC):
    """Subclasses are frozen dataclasses, so that an equal question need not be asked again."""

    counter: ClassVar[str]
    """Says where the playhead is, from `at` and `total`."""

    @abstractmethod
    def steps(self, cases: Sequence[Case]) -> Integers:
        """What is counted at each step. The first is 0, and has no finding."""

    @abstractmethod
    def findings(self, case: Case, steps: Integers, cancelled: Wish) -> Iterator[Any]:
        """One for each of `steps`, unless the case runs out sooner."""


@dataclass(frozen=True, eq=False)
class Study:
    """A snapshot. It is `final` once the study has finished or been stopped."""

    question: Question
    steps: Integers
    findings: tuple[Sequence[Any], ...]
    """Of each case."""
    last: int = 0
    """The step that has been reached."""
    final: bool = False

    @classmethod
    def begun(cls, question: Question, cases: Sequence[Case]) -> "Study":
        return cls(question, question.steps(cases), ((),) * len(cases))

    @property
    def complete(self) -> bool:
        return self.last == len(self.steps) - 1


def conduct(
    question: Question, cases: Sequence[Case], stopped: Wish = never, cancelled: Wish = never
) -> Iterator[Study]:
    """Snapshots a few times a second, ending with a final one."""
    begun = Study.begun(question, cases)
    # Cases that differ only in how they are sampled share a solution, and so their findings.
    distinct = {case.solution: case for case in cases}
    sources = {
        key: question.findings(case, begun.steps[1:], cancelled) for key, case in distinct.items()
    }
    found: dict[object, list[Any]] = {key: [] for key in distinct}
    due = perf_counter() + _SNAPSHOT_SECONDS / 3  # The window is waiting for the first.
    for step in range(1, len(begun.steps)):
        for key, source in sources.items():
            check(cancelled)
            if (finding := next(source, None)) is not None:
                found[key].append(finding)
        final = step == len(begun.steps) - 1 or stopped()
        if final or perf_counter() > due:
            findings = tuple(tuple(found[case.solution]) for case in cases)
            yield replace(begun, findings=findings, last=step, final=final)
            due = perf_counter() + _SNAPSHOT_SECONDS
        if final:
            return
