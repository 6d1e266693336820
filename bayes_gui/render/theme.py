"""Colours, line styles and the typeface. Dashes and lightness differ too, so that the marks stay
apart in greyscale and for colour-blind eyes. Sizes are in units of a twelfth of the font size."""

import sys
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPen

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import language
from bayes_gui.views.marks import Dots, Line, Mark, Path, Role, Rule

EM = 12


class Style(NamedTuple):
    colour: str
    width: float = 1.5
    dashes: tuple[float, ...] = ()
    opacity: float = 1.0
    ends_matter: bool = False
    """Then it has no cap, which would reach past them."""
    square: bool = False


STYLES = {
    Role.ESTIMATE: Style("ink"),
    Role.SPREAD: Style("blue", opacity=0.24),
    Role.INTERVAL: Style("blue", opacity=0.24),
    Role.ERROR_BAND: Style("amber", opacity=0.55),
    Role.ERROR: Style("amber", 1.9),
    Role.HISTOGRAM: Style("amber", 1.6),
    Role.TRUTH: Style("red", 1.2, (5, 4)),
    Role.EXACT: Style("green", 1.6, (1.2, 1.6)),
    Role.GUIDE: Style("muted", 1.1, (5, 4)),
    Role.NULL: Style("muted", 1.1, (5, 4)),
    Role.PRIOR: Style("violet", 1.7, (1.2, 1.6)),
    Role.LIKELIHOOD: Style("brown", 1.3, (5, 3)),
    Role.POSTERIOR: Style("blue", 2),
    Role.MAP: Style("blue", 0.9),
    Role.MAXIMUM_LIKELIHOOD: Style("brown", 1, (7, 2, 1.5, 2)),
    Role.DRAW: Style("ink", 3.2, opacity=0.65),
    Role.NEWEST: Style("amber", 9),
    Role.POINT: Style("green", 9),
    Role.TRIAL: Style("amber", 4.5),
    Role.FAILED_TRIAL: Style("red", 7),
    Role.FIT: Style("amber", 2.4),
    Role.ACTUAL: Style("ink", 1.1),
    Role.PROPOSAL: Style("teal", 1.5, (4, 2)),
    Role.DATA: Style("ink", 5, opacity=0.6),
    Role.PREDICTIVE: Style("blue", 1.8),
    Role.REPLICATE: Style("blue", 5, opacity=0.55),
    Role.CONTOUR: Style("blue", 1.2),
    Role.WARM_UP: Style("muted", 1, opacity=0.16),
    Role.CHAIN_1: Style("ink", 1.1),
    Role.CHAIN_2: Style("pink", 0.9, opacity=0.8),
    Role.CHAIN_3: Style("olive", 0.9, opacity=0.8),
    Role.CHAIN_4: Style("slate", 0.9, opacity=0.8),
    Role.MOVE: Style("amber", 2.6),
    Role.REJECTED: Style("red", 3.2, opacity=0.55),
    Role.REJECTED_MOVE: Style("red", 2.6),
    Role.DIVERGENT: Style("red", 8, square=True),
    Role.REMARK: Style("muted"),
    Role.CREDIBLE: Style("blue", 4, ends_matter=True),
    Role.CONFIDENCE: Style("muted", 1.6, ends_matter=True),
    Role.MISS: Style("red", 4, ends_matter=True),
    Role.AUTOCORRELATION: Style("muted", 1),
    Role.PREVIOUS: Style("blue", 1.5, (4, 2.5)),
    Role.EARLIER: Style("blue", 1, opacity=0.4),
    Role.LATEST: Style("ink", 11),
    Role.EVIDENCE: Style("ink", 2),
}
_SERIES = ("blue", "amber", "pink", "teal", "violet", "olive", "brown", "ink", "slate")
"""The colours of an overlay's cases, and last that of none."""


@dataclass(frozen=True, eq=False)
class Theme:
    paper: str
    ink: str
    muted: str
    grid: str
    blue: str
    amber: str
    red: str
    green: str
    violet: str
    brown: str
    teal: str
    pink: str
    olive: str
    slate: str

    def tone(self, tone: str) -> QColor:
        return QColor({"good": self.green, "alarm": self.red}.get(tone, self.muted))


LIGHT = Theme(
    *("#ffffff", "#1b2a41", "#5c6878", "#e6e9ee", "#2f7ed8", "#eb9b1c", "#c8372d", "#00806a"),
    *("#8046c8", "#94602a", "#0a8ca0", "#d6589f", "#8a9a1e", "#98a2b0"),
)
DARK = Theme(
    *("#1a1f27", "#e8edf4", "#9aa6b6", "#2c333e", "#5aa7f5", "#f0b04a", "#ff7d70", "#3fd0ad"),
    *("#bb96f5", "#d2a679", "#4fd0e0", "#f08cc4", "#b9c94f", "#778394"),
)
_GREYS = (255, 0, 85, 232, 120, 110, 48, 72, 72, 48, 80, 112, 144, 176)
THEMES = {
    "light": LIGHT,
    "dark": DARK,
    "grey": Theme(*(f"#{level:02x}{level:02x}{level:02x}" for level in _GREYS)),
    "transparent": Theme(**{**vars(LIGHT), "paper": "#00ffffff", "grid": "#33808890"}),
}


def pen_of(mark: Mark, theme: Theme) -> QPen:
    return _pen(
        theme,
        mark.role,
        mark.size if isinstance(mark, Dots | Path) else 1.0,
        mark.opacity if isinstance(mark, Line) else 1.0,
        mark.series if isinstance(mark, Line | Rule) else None,
    )


@cache
def _pen(theme: Theme, role: Role, size: float, opacity: float, series: int | None) -> QPen:
    """Never cosmetic, so that a line keeps its weight at any resolution."""
    style = STYLES[role]
    colour = QColor(getattr(theme, style.colour if series is None else _SERIES[series]))
    colour.setAlphaF(style.opacity * opacity)
    cap = Qt.PenCapStyle.FlatCap if style.dashes or style.ends_matter else Qt.PenCapStyle.RoundCap
    cap = Qt.PenCapStyle.SquareCap if style.square else cap
    size *= 1 if series is None else 1.35  # A thin line's colour is hard to tell.
    made = QPen(colour, style.width * size, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)
    if style.dashes:
        made.setDashPattern(style.dashes)
    return made


def family(code: str) -> str:
    """A real font family, since an SVG can only name one, that can write this language."""
    if code != "ja":
        return QFontInfo(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)).family()
    japanese = QFontDatabase.families(QFontDatabase.WritingSystem.Japanese)
    if not japanese:
        how = "on Debian or Ubuntu: sudo apt install fonts-noto-cjk"
        if sys.platform != "linux":
            how = "add Japanese in the system's language settings"
        raise InputError(
            f"No Japanese font is installed. Install one ({how}) and start again.", "language"
        )
    liked = ("Yu Gothic UI", "Hiragino Sans", "Noto Sans CJK JP", "Noto Sans JP", "IPAexGothic")
    return next((name for name in liked if name in japanese), japanese[0])


def font(size: int = EM, bold: bool = False) -> QFont:
    return _font(language(), size, bold)


@cache
def _font(code: str, size: int, bold: bool) -> QFont:
    made = QFont(family(code))
    made.setPixelSize(size)
    made.setBold(bold)
    # Unhinted text scales exactly, so one layout serves every device.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made
