"""The playhead. The worker streams, and this reveals what has arrived; it changes no number."""

from collections.abc import Callable
from time import monotonic

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.result import Result
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui.job import join_jobs
from bayes_gui.gui.state.worker import Worker
from bayes_gui.views.catalogue import timing, view_of

_FRAME_MS, _BUSY_FRAME_MS = 16, 30  # Painting holds the GIL, so do less of it beside the worker.


class Player(QObject):
    arrived = Signal(bool)
    """There is a new `run`. True if it continues the last one."""
    moved = Signal()
    computed = Signal()
    failed = Signal(Exception)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.run: Run | None = None
        self.index, self.playing, self.speed = 0, False, 1.0
        self.clock = 0.0
        """From 0 to 1. At 1 the playhead stays on the newest draw."""
        self._display = Display()
        self._times, self._seconds = np.ones(1), 1.0
        self._waiting: list[Callable[[], object]] = []
        self._worker: Worker | None = None
        self._awaited = False  # A run has been started, and `run` is still the one before.
        self._began = self._ticked = monotonic()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def computing(self) -> bool:
        return self._worker is not None

    @property
    def draws(self) -> int:
        return int(self.run.draws[self.index]) if self.run else 0

    @property
    def at_end(self) -> bool:
        return self.run is not None and self.run.final and self.index == self.run.last

    @property
    def results(self) -> tuple[Result, ...]:
        """At the last draw computed, wherever the playhead is."""
        return self.run.results() if self.run else ()

    def progress(self) -> tuple[float, float] | None:
        """The share computed and the seconds left, while a long run is under way."""
        if not (self._worker and self._worker.latest and self.run) or self.run.final:
            return None
        share = self.run.draws[-1] / self.run.experiment.draws
        return share, (monotonic() - self._began) * (1 - share) / share

    def load(self, experiment: Experiment, clock: float | None = None) -> None:
        """Start a run, at `clock` or where the playhead is. The old one shows until it begins."""
        self._cancel()
        self._worker = worker = Worker(experiment, self)
        worker.began.connect(self._collect)
        worker.succeeded.connect(self._collect)
        worker.failed.connect(self._fail)
        self._began, self._awaited = monotonic(), True
        if clock is not None:
            self.clock, self.playing = clock, clock < 1
        worker.start()

    def when_current(self, action: Callable[[], object]) -> None:
        """At once, or when a run that has just been started shows. Never, if that run fails."""
        if self._worker and self._awaited:
            self._waiting.append(action)
        elif not self._awaited:
            action()

    def set_display(self, display: Display) -> None:
        """Each view has its own pace; the playhead stays on its draw."""
        self._display = display
        if self.run:
            self._take_timing(self.run)
            if self.clock < 1 and not self._awaited:
                self.clock = float(self._times[self.index])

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
            times = np.unique(self._times[: self.run.last + 1])
            now = int(times.searchsorted(self._times[self.index]))
            self.seek(float(times[min(max(now + by, 0), len(times) - 1)]))

    def stop(self) -> None:
        """Compute no more, and keep what there is."""
        if self._worker:
            self._worker.stopping.set()

    def shut_down(self) -> None:
        self._cancel()
        self._worker, self.playing = None, False
        self._timer.stop()
        join_jobs(self)

    def _cancel(self) -> None:
        self._waiting = []
        if self._worker:
            self._worker.cancelling.set()

    def _go(self, clock: float, playing: bool) -> None:
        self.clock, self.playing, self._ticked = clock, playing, monotonic()
        self._update()

    def _take_timing(self, run: Run) -> None:
        self._times = timing(run, self._display)
        self._seconds = view_of(run.experiment, self._display).seconds

    def _tick(self) -> None:
        before, self._ticked = self._ticked, monotonic()
        if self.playing and self.run and self.clock < 1 and not self._awaited:
            # No further than has been computed, so that playback waits for a slow run.
            advanced = self.clock + min(self._ticked - before, 0.25) * self.speed / self._seconds
            self.clock = min(advanced, max(float(self._times[self.run.last]), self.clock))
        self._update()

    def _collect(self) -> None:
        if self.sender() is self._worker:
            self._update()

    def _fail(self, error: Exception) -> None:
        if self._worker and self.sender() is self._worker:
            self._worker, self._awaited, self._waiting = None, False, []
            self._update()
            self.failed.emit(error)

    def _adopt(self) -> bool:
        """Take the worker's snapshot, if it has anything new."""
        latest = self._worker.latest if self._worker else None
        if latest is None:
            return False
        if self._awaited:
            self._ticked = monotonic()
        elif self.run and latest.last == self.run.last and not latest.final:
            return False
        if self._awaited or latest.final:
            self._take_timing(latest)
        self.run, self._awaited = latest, False
        if latest.final:
            self._worker = None
        return True

    def _update(self) -> None:
        continues = not self._awaited
        fresh = self._adopt()
        if self.run and not self._awaited:
            reached = int(self._times.searchsorted(self.clock, "right")) - 1
            self.index = min(max(reached, 0), self.run.last)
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
