"""The studies of one run: the one that is under way, and those that are complete."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.studies.study import Question, Study, conduct
from bayes_gui.gui.state.worker import Worker


class Studies(QObject):
    advanced = Signal()
    failed = Signal(Exception)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker: Worker[Study] | None = None
        self._cases: tuple[Case, ...] = ()
        self._current: Study | None = None
        self._complete: dict[Question, Study] = {}

    @property
    def beginning(self) -> bool:
        """Whether one is under way that has nothing to show yet."""
        return self.worker is not None and self.worker.latest is None

    def latest(self, cases: tuple[Case, ...], question: Question | None) -> Study | None:
        """What there is of this study. It is started if need be, and any other is given up."""
        if cases is not self._cases:
            self.cancel()
            self._cases, self._complete = cases, {}
        if question != (self._current and self._current.question):
            self.cancel()
            if question:
                self._current = self._complete.get(question) or self._start(question)
        if self.worker and (study := self.worker.latest):
            self._current = study
            if study.complete:
                self._complete[study.question] = study
            if study.final:
                self.worker = None
        return self._current

    def cancel(self) -> None:
        if self.worker:
            self.worker.cancelling.set()
        self.worker = self._current = None

    def _start(self, question: Question) -> Study:
        self.worker = worker = Worker(partial(conduct, question, self._cases), self)
        worker.began.connect(self._advance)
        worker.succeeded.connect(self._advance)
        worker.failed.connect(self._fail)
        worker.start()
        return Study.begun(question, self._cases)

    def _advance(self) -> None:
        if self.worker and self.sender() is self.worker:
            self.advanced.emit()

    def _fail(self, error: Exception) -> None:
        if self._current and self.sender() is self.worker:
            self.worker, self._current = None, replace(self._current, final=True)
            self.advanced.emit()
            self.failed.emit(error)
