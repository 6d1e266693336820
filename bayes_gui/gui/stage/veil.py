"""What covers the plots and the table while they show the answer to earlier settings."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from bayes_gui.gui.look import current_theme
from bayes_gui.gui.state.draft import Draft
from bayes_gui.gui.state.player import Player, Stale
from bayes_gui.text.language import N_, _

_WORDS = {
    Stale.PREPARING: N_("Computing…"),
    Stale.STOPPED: N_("Stopped before the first draw. Press Play to start again."),
    Stale.FAILED: N_("There is no answer for these settings."),
}


class Veil(QLabel):
    def __init__(self, player: Player, draft: Draft, over: QWidget, speaks: bool) -> None:
        super().__init__(over, alignment=Qt.AlignmentFlag.AlignCenter, wordWrap=True)
        self._draft = draft
        self._player, self._over, self._speaks = player, over, speaks
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # A drag goes on.
        self.setAutoFillBackground(True)
        palette, font, paper = self.palette(), self.font(), QColor(current_theme().paper)
        paper.setAlphaF(0.93)
        palette.setColor(QPalette.ColorRole.Window, paper)
        font.setPixelSize(round(1.4 * self.fontInfo().pixelSize()))
        self.setPalette(palette)
        self.setFont(font)
        over.installEventFilter(self)
        player.moved.connect(self._refresh)
        draft.changed.connect(self._refresh)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._over.rect())
        return False

    def _refresh(self) -> None:
        stale, waits = self._player.stale, self._draft.is_elsewhere
        words = N_("The answer will appear here.") if waits else stale and _WORDS[stale]
        if words:
            self.setText(_(words) if self._speaks else "")
            self.setGeometry(self._over.rect())
        self.setVisible(bool(words))
