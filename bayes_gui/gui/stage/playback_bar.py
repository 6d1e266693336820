"""Play, step, scrub and speed; and the progress of a long run."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QSlider, QToolButton, QWidget

from bayes_gui.gui.controls import Choice, button, describe
from bayes_gui.gui.look import glyph
from bayes_gui.gui.state.player import Player
from bayes_gui.text.language import _

_SPEEDS = ("0.1", "0.25", "0.5", "1", "2", "4")
_POSITIONS = 2000


class PlaybackBar(QWidget):
    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._player = player
        self._icons = {playing: glyph("pause" if playing else "play") for playing in (True, False)}
        self._shows_playing = False
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 10, 3)
        layout.setSpacing(2)
        self.buttons = {}
        for name in ("restart", "back", "play", "step", "finish"):
            action = actions[name]
            tool = self.buttons[name] = QToolButton(autoRaise=True)
            tool.setIcon(glyph(name))
            label = action.iconText()
            describe(tool, label, f"{label} ({action.shortcut().toString()})")
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tool.setFixedSize(30, 28)
            tool.clicked.connect(action.trigger)
            layout.addWidget(tool)

        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_POSITIONS)
        self.slider.setPageStep(200)
        self.slider.setSingleStep(10)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self.slider, _("Playhead"), _("Drag to any draw, forwards or back."))
        self.slider.valueChanged.connect(lambda position: player.seek(position / _POSITIONS))
        self.counter = QLabel(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = Choice({speed: f"{speed}×" for speed in _SPEEDS})
        describe(self.speed, _("Speed"), _("How fast the draws are shown. It changes no number."))
        self.speed.show_value(f"{player.speed:g}")
        self.speed.chosen.connect(lambda: self.change_speed(0))
        self.progress = QProgressBar(maximum=100)
        self.progress.setFixedWidth(11 * self.fontMetrics().height())
        self.progress.setAccessibleName(_("Draws computed"))
        self.stop = button(_("Stop"), _("Compute no more, and keep what there is."), player.stop)
        for widget in (self.slider, self.counter, self.speed, self.progress, self.stop):
            layout.addSpacing(6)
            layout.addWidget(widget, stretch=widget is self.slider)
        player.moved.connect(self.refresh)
        self.refresh()

    def change_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(min(max(self.speed.currentIndex() + steps, 0), len(_SPEEDS) - 1))
        self._player.speed = float(self.speed.currentData())

    def refresh(self) -> None:
        player = self._player
        if self._shows_playing != player.playing:
            self._shows_playing = player.playing
            self.buttons["play"].setIcon(self._icons[player.playing])
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(player.clock * _POSITIONS))
        if player.run:
            timeline = player.run.timeline
            # A fixed size, or each new text would lay the whole window out again.
            self.counter.setFixedSize(
                self.fontMetrics().horizontalAdvance(timeline.label(timeline.total)) + 4, 24
            )
            self.counter.setText("" if player.stale else timeline.label(player.draws))
        progress = player.progress()
        for widget in (self.progress, self.stop):
            widget.setVisible(progress is not None)
        if progress:
            share, seconds = progress
            self.progress.setUpdatesEnabled(False)  # Or it would paint the window here and now.
            self.progress.setValue(int(100 * share))
            self.progress.setUpdatesEnabled(True)
            words = _("{done}%, {time} left") if seconds is not None else _("Preparing: {done}%")
            left = "{}:{:02}".format(*divmod(round(seconds or 0), 60))
            self.progress.setFormat(words.format(done=int(100 * share), time=left))
