"""The window's colours and icons, light or dark."""

from importlib.resources import files

from PySide6.QtCore import QLibraryInfo, QPointF, Qt, QTranslator
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QToolTip

from bayes_gui.render.theme import DARK, LIGHT, Theme, family
from bayes_gui.text.language import language

_Role = QPalette.ColorRole


def chosen_theme(choice: str) -> Theme:
    """For "light", "dark" or "system"."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT


def current_theme() -> Theme:
    return DARK if QGuiApplication.palette().color(_Role.Base) == QColor(DARK.paper) else LIGHT


def apply_theme(theme: Theme) -> None:
    window, button = ("#2e3642", "#39424f") if theme is DARK else ("#f3f5f8", "#fbfcfd")
    palette = QPalette(QColor(button), QColor(window))
    for colour, roles in (
        (theme.ink, (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText)),
        (theme.paper, (_Role.Base, _Role.ToolTipBase, _Role.HighlightedText)),
        (window, (_Role.AlternateBase,)),
        (theme.blue, (_Role.Highlight, _Role.Accent, _Role.Link)),
        (theme.muted, (_Role.PlaceholderText,)),
        (theme.grid, (_Role.Midlight,)),
        (theme.red, (_Role.BrightText,)),  # The colour of a mistake.
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    faded = QColor(theme.muted)
    faded.setAlphaF(0.55)
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, faded)
    if QApplication.style().name() != "fusion":  # The one style that obeys a palette everywhere.
        QApplication.setStyle("fusion")
    QApplication.setPalette(palette)
    QToolTip.setPalette(palette)
    # Fusion outlines a box in a darker shade of the window, which a dark theme does not show.
    outlined = QPalette(palette)
    outlined.setColor(_Role.Window, QColor(theme.ink if theme is DARK else window))
    for kind in ("QCheckBox", "QRadioButton"):
        QApplication.setPalette(outlined, kind)  # type: ignore[arg-type]


def apply_language(translator: QTranslator) -> None:
    """Qt's own words, such as "Cancel", and a font that can write the language."""
    QApplication.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if translator.load(f"qtbase_{language()}", folder):
        QApplication.installTranslator(translator)
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    font.setFamily(family(language()))
    if font.family() != QApplication.font().family():
        QApplication.setFont(font)


def app_icon() -> QIcon:
    pixmap = QPixmap()
    drawing = (files("bayes_gui_resources") / "icon.svg").read_bytes()
    pixmap.loadFromData(drawing.replace(b"<svg", b'<svg width="256" height="256"', 1))
    return QIcon(pixmap)


def _bar(left: float, right: float) -> list[tuple[float, float]]:
    return [(left, 3), (right, 3), (right, 13), (left, 13)]


def _arrow(base: float, tip: float, reach: float = 5) -> list[tuple[float, float]]:
    return [(base, 8 - reach), (tip, 8), (base, 8 + reach)]


_GLYPHS: dict[str, list[list[tuple[float, float]]]] = {
    "play": [_arrow(4, 14, 6)],
    "pause": [_bar(3.5, 6.5), _bar(9.5, 12.5)],
    "restart": [_bar(1, 2.5), _arrow(9, 2.5), _arrow(15, 8.5)],
    "back": [_arrow(9, 2), _bar(10.5, 13)],
    "step": [_bar(3, 5.5), _arrow(7, 14)],
    "finish": [_arrow(1, 7.5), _arrow(7, 13.5), _bar(13.5, 15)],
    "close": [
        [(3, 4.2), (4.2, 3), (13, 11.8), (11.8, 13)],
        [(3, 11.8), (11.8, 3), (13, 4.2), (4.2, 13)],
    ],
    "folded": [_arrow(6, 11, 4)],
    "unfolded": [[(4, 6), (12, 6), (8, 11)]],
}


def glyph(name: str) -> QIcon:
    """A small icon in the current text colour."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QGuiApplication.palette().windowText())
        for outline in _GLYPHS[name]:
            painter.drawPolygon([QPointF(4 * x, 4 * y) for x, y in outline])
    return QIcon(pixmap)
