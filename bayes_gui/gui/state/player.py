"""The playhead. The worker streams, and this reveals what has arrived; it changes no number."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from time import perf_counter

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.result import Result
from bayes_gui.experiment.runner import Run, stream
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.studies.study import Study
from bayes_gui.gui.job import join_jobs
from bayes_gui.gui.state.studies import Studies
from bayes_gui.gui.state.worker import Worker
from bayes_gui.render.delay import Delay
from bayes_gui.views.catalogue import question_of, timing, view_of

_FRAME_MS, _BUSY_FRAME_MS = 16, 30  # Painting holds the GIL, so do less of it beside the worker.
_PATIENCE_MS = 250  # For a new run, before the old one is laid out again in its place.
_STALE_MS = 400  # For a new run, before the old one is marked as no longer the answer.


class Stale(Enum):
    """Why the run on show belongs to earlier settings."""

    PREPARING = auto()
    STOPPED = auto()
    FAILED = auto()


class Player(QObject):
    arrived = Signal(bool)
    """There is a new `run`. True if it continues the last one."""
    redisplayed = Signal()
    """The same `run` has another `display`."""
    moved = Signal()
    computed = Signal()
    failed = Signal(Exception)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.run: Run | None = None
        self.index, self.playing, self.speed = 0, False, 1.0
        self.clock = 0.0
        """From 0 to 1. At 1 the playhead stays on the newest draw."""
        self.display = self._wanted = Display()
        """The one that `run` is ready to be shown in. It can lag behind the one that is wanted."""
        self._overdue = Delay(self, _PATIENCE_MS, self._redisplay)
        self._times, self._seconds = np.ones(1), 1.0
        self._waiting: list[Callable[[], object]] = []
        self._worker: Worker[Run] | None = None
        self._studies = Studies(self)
        self._studies.advanced.connect(self._update)
        self._studies.failed.connect(self.failed)
        self._awaited = False  # A run has been started, and `run` is still the one before.
        self.stale: Stale | None = None
        self._slow = Delay(self, _STALE_MS, partial(self._mark, Stale.PREPARING))
        self._experiment, self._warmed = Experiment(), [0.0]
        self._recast: tuple[Case, ...] | None = None
        """The experiment's cases, while it is shown from draws that were begun for another."""
        self._ticked = perf_counter()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def computing(self) -> bool:
        return self._worker is not None or self._studies.worker is not None

    @property
    def draws(self) -> int:
        """At the playhead. In a study, its observations or whatever else it counts."""
        return int(self.run.timeline.counts[self.index]) if self.run else 0

    @property
    def at_end(self) -> bool:
        timeline = self.run and self.run.timeline
        return timeline is not None and timeline.final and self.index == timeline.last

    @property
    def results(self) -> tuple[Result, ...]:
        """At the last draw computed, wherever the playhead is."""
        return self.run.results() if self.run else ()

    def progress(self) -> tuple[float, float | None] | None:
        """The share computed and the seconds left, while a long run or study is under way.
        Before its first draw, that is of its warm-up, and the time is not known."""
        run, studying = self.run, self._studies.worker
        if self.stale is Stale.PREPARING:
            return self._warmed[-1], None
        if run is None or self._awaited:
            return None
        if studying and run.study and run.study.last:
            share = run.study.last / (len(run.study.steps) - 1)
            return share, studying.seconds_left(share)
        if self._worker is None:
            return None
        share = run.draws[-1] / run.experiment.draws
        return share, self._worker.seconds_left(share)

    def load(self, experiment: Experiment, clock: float | None = None) -> None:
        """Start a run, at `clock` or where the playhead is. The old one shows until it begins."""
        shown = None if self._awaited or self.stale else self.run
        self._experiment = experiment
        self._recast = shown.cases_for(experiment) if shown else None
        if not self._recast:
            self._start(experiment)
        self._awaited = True
        if clock is not None:
            self.clock, self.playing = clock, clock < 1
        self.stale = self.stale and Stale.PREPARING
        self._slow.call()
        if self._recast:
            self._update()

    def _start(self, experiment: Experiment) -> None:
        self._cancel()
        self._warmed = [0.0]
        work = partial(stream, experiment, prepared=True, warmed=self._warmed.append)
        self._worker = worker = Worker(work, self)
        worker.began.connect(self._collect)
        worker.succeeded.connect(self._collect)
        worker.failed.connect(self._fail)
        worker.start()

    def when_current(self, action: Callable[[], object]) -> None:
        """At once, or when a run that has just been started shows. Never, if that run fails."""
        if self._awaited:
            self._waiting.append(action)
        elif not self.stale:
            action()

    def set_display(self, display: Display) -> None:
        self._wanted = display
        self._overdue.call()
        if not self._awaited:
            self._overdue.flush()

    def toggle(self) -> None:
        if self.at_end:
            self.clock = 0.0
        self._go(self.clock, playing=not self.playing)

    def restart(self) -> None:
        self._go(0.0, playing=True)

    def finish(self) -> None:
        self._go(1.0, playing=False)

    def seek(self, clock: float) -> None:
        self._go(clock, playing=False)

    def step(self, by: int) -> None:
        if self.run:
            times = np.unique(self._times[: self.run.timeline.last + 1])
            now = int(times.searchsorted(self._times[self.index]))
            self.seek(float(times[min(max(now + by, 0), len(times) - 1)]))

    def stop(self) -> None:
        """Compute no more, and keep what there is. A warm-up leaves nothing to keep."""
        if self._worker and self._worker.latest is None:
            self._give_up(Stale.STOPPED)
        for worker in (self._worker, self._studies.worker):
            if worker:
                worker.stopping.set()

    def shut_down(self) -> None:
        self._cancel()
        self._worker, self.playing = None, False
        self._timer.stop()
        self._overdue.cancel()
        self._slow.cancel()
        join_jobs(self)

    def _redisplay(self) -> None:
        """Each view has its own pace. The playhead stays on its draw or, if the view counts
        something else, at its place on the slider."""
        self.display = self._wanted
        if (run := self.run) is None:
            return
        question = question_of(run.experiment, self.display)
        if question == (run.study and run.study.question):
            self._take_timing(run)
            if self.clock < 1 and not self._awaited:
                self.clock = float(self._times[self.index])
        elif self._awaited:  # This run is about to go, so it is not worth a study.
            study = Study.begun(question, run.cases) if question else None
            self.run, self.index = replace(run, study=study), 0
            self._take_timing(self.run)
        else:
            self._update()
        self.redisplayed.emit()

    def _cancel(self) -> None:
        self._waiting = []
        self._studies.cancel()
        if self._worker:
            self._worker.cancelling.set()

    def _go(self, clock: float, playing: bool) -> None:
        self.clock, self.playing, self._ticked = clock, playing, perf_counter()
        if playing and self.stale is Stale.STOPPED:
            self.load(self._experiment, 0.0)
        self._update()

    def _take_timing(self, run: Run) -> None:
        self._times = timing(run, self.display)
        self._seconds = view_of(run.experiment, self.display).seconds

    def _tick(self) -> None:
        before, self._ticked = self._ticked, perf_counter()
        if self.playing and self.run and self.clock < 1 and not self._awaited:
            # No further than has been computed, so that playback waits for a slow run.
            advanced = self.clock + min(self._ticked - before, 0.25) * self.speed / self._seconds
            self.clock = min(advanced, max(float(self._times[self.run.timeline.last]), self.clock))
        self._update()

    def _collect(self) -> None:
        if self.sender() is self._worker:
            self._update()

    def _fail(self, error: Exception) -> None:
        if self._worker and self.sender() is self._worker:
            self._give_up(Stale.FAILED)
            self.failed.emit(error)

    def _give_up(self, why: Stale) -> None:
        self._overdue.flush()
        self._cancel()
        self._worker, self._awaited, self.playing = None, False, False
        self._mark(why)

    def _mark(self, stale: Stale) -> None:
        self._slow.cancel()
        self.stale = stale
        self._update()

    def _adopt(self) -> bool:
        """Take the snapshots of the run and of its study, if they have anything new."""
        shown = None if self._awaited else self.run
        latest = (self._worker and self._worker.latest) or (self.run if self._recast else shown)
        if latest is None:
            return False
        if self._recast:
            latest = replace(latest, experiment=self._experiment, cases=self._recast)
        study = self._studies.latest(latest.cases, question_of(latest.experiment, self._wanted))
        if shown is None:
            if self._studies.beginning and self.run:  # Or the plots would blink at each edit.
                return False
            self._ticked = perf_counter()
        elif (latest.last, latest.final) == (shown.last, shown.final) and study is shown.study:
            return False
        self.run, self.display, self._awaited = replace(latest, study=study), self._wanted, False
        self._overdue.cancel()
        if shown is None:
            self._slow.cancel()
            self.stale = None
        if shown is None or latest.final or study is not shown.study:
            self._take_timing(self.run)
        if latest.final:
            self._worker = None
        return True

    def _update(self) -> None:
        continues = not self._awaited
        fresh = self._adopt()
        if self.run and not self._awaited:
            reached = int(self._times.searchsorted(self.clock, "right")) - 1
            self.index = min(max(reached, 0), self.run.timeline.last)
        if self.at_end and not self.computing:
            self.clock, self.playing = 1.0, False
        if self.playing or self.computing:
            interval = _BUSY_FRAME_MS if self.computing else _FRAME_MS
            if not self._timer.isActive() or self._timer.interval() != interval:
                self._timer.start(interval)
        else:
            self._timer.stop()
        if fresh:
            self.arrived.emit(continues)
        self.moved.emit()
        if fresh and not self.computing:
            self.computed.emit()
        while self._waiting and not self._awaited:
            self._waiting.pop(0)()
