"""The menu bar, and with it every keyboard shortcut."""

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from bayes_gui.gui import dialogs
from bayes_gui.gui.commands import Commands, recent_files
from bayes_gui.gui.exporting.outputs import Outputs
from bayes_gui.gui.workspace import Workspace
from bayes_gui.render.grid import Grid
from bayes_gui.storage.lessons import CHAPTERS, title_of
from bayes_gui.text.language import LANGUAGES, N_, _, language
from bayes_gui.views.catalogue import VIEWS

_Key = QKeySequence.StandardKey
_BARE_KEYS = ("Space", "Left", "Right", "Home", "End", "PgDown", "PgUp", "Esc")
# A menu shows the first. On a Mac's keyboard, F5 and F11 belong to the system.
_PRESENT_KEYS = (
    ("Ctrl+Shift+P", "F5") if sys.platform == "darwin" else ("F5", "F11", "Ctrl+Shift+P")
)
_GIVE_THE_ANSWER = ("save_table", "copy_table", "copy_markdown", "copy_latex", "copy_methods")
_THEMES = {"system": N_("Follow the system"), "light": N_("Light"), "dark": N_("Dark")}


class Window(Protocol):
    """What the menus ask of the window."""

    workspace: Workspace
    commands: Commands
    outputs: Outputs
    theme_choice: str
    presenting: bool

    def present(self, presenting: bool) -> None: ...
    def toggle_table(self) -> None: ...
    def toggle_lesson(self) -> None: ...
    def choose_theme(self, choice: str) -> None: ...
    def choose_language(self, code: str) -> None: ...
    def reseed(self) -> None: ...
    def change_speed(self, steps: int) -> None: ...


class Menus(QMenuBar):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._widget = window, window.workspace.widget
        self._document = window.workspace.document
        self.named: dict[str, QAction] = {}
        self._file(self.addMenu(_("&File")))
        self._edit(self.addMenu(_("&Edit")))
        self._view(self.addMenu(_("&View")))
        self._playback(self.addMenu(_("&Playback")))
        self._lessons(self.addMenu(_("&Lessons")))
        about = self.addMenu(_("&Help"))
        listing = partial(dialogs.show_shortcuts, self._widget, self.named.values())
        self._add(about, "shortcuts", _("Keyboard shortcuts"), listing, "F1")
        self._add(about, "about", _("About bayes-gui"), partial(dialogs.show_about, self._widget))
        self._document.changed.connect(self._refresh)
        self._document.lesson_changed.connect(self._refresh)
        self._refresh()

    def bare_key_action(self, keys: QKeySequence) -> QAction | None:
        return next((a for a in self.named.values() if _is_bare(a) and keys in a.shortcuts()), None)

    def _add(
        self, menu: QMenu, name: str, text: str, do: Callable[[], object], *keys: str | _Key
    ) -> QAction:
        action = self.named[name] = menu.addAction(text)
        action.triggered.connect(lambda: do())
        sequences = (QKeySequence(key) for key in keys)
        action.setShortcuts(list({each.toString(): each for each in sequences if each}.values()))
        if keys and keys[0] in _BARE_KEYS:
            # A focused control needs these first, so the window passes on those that it leaves.
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        else:
            self._widget.addAction(action)  # So that it works while the menu bar is hidden.
        return action

    def _choices(
        self, menu: QMenu, labels: Mapping[str, str], current: str, choose: Callable[[str], None]
    ) -> None:
        for key, label in labels.items():
            action = self._add(menu, key, _(label), partial(choose, key))
            action.setCheckable(True)
            action.setChecked(key == current)

    def _file(self, menu: QMenu) -> None:
        commands, add = self._window.commands, partial(self._add, menu)
        add("new", _("New experiment"), commands.new, _Key.New)
        add("open", _("Open…"), commands.pick_and_open, _Key.Open)
        self.recent = menu.addMenu(_("Open recent"))
        menu.aboutToShow.connect(self.list_recent)
        add("save", _("Save"), commands.save, _Key.Save)
        add("save_as", _("Save as…"), commands.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        add("export", _("Export figure or movie…"), commands.export, "Ctrl+E")
        add("save_table", _("Save table as CSV…"), self._window.outputs.save_table)
        add("observations", _("Save simulated observations…"), commands.save_observations)
        menu.addSeparator()
        add("quit", _("Quit"), self._widget.close, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        copy = window.outputs.copy_results
        add("undo", _("Undo"), self._document.undo, _Key.Undo)
        add("redo", _("Redo"), self._document.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        add("copy_figure", _("Copy figure"), window.outputs.copy_figure, "Ctrl+Shift+C")
        add("copy_table", _("Copy table"), partial(copy, "tsv"), _Key.Copy)
        add("copy_markdown", _("Copy table as Markdown"), partial(copy, "markdown"))
        add("copy_latex", _("Copy table as LaTeX"), partial(copy, "latex"))
        add("copy_methods", _("Copy methods text"), partial(copy, "paragraph"), "Ctrl+Shift+M")
        menu.addSeparator()
        add("paste", _("Paste data…"), window.commands.paste, _Key.Paste)
        add("new_data", _("New data"), window.reseed, "Ctrl+R")

    def _view(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        grid = window.workspace.grid
        for number, (name, view) in enumerate(VIEWS.items(), 1):
            keys = [f"Ctrl+{number}"] * (number < 10)
            add(name, _(view.label), partial(self._document.show, view=name), *keys)
        menu.addSeparator()
        add("zoom_in", _("Zoom in"), partial(grid.zoom, 0.7), "Ctrl++", "Ctrl+=")
        add("zoom_out", _("Zoom out"), partial(grid.zoom, 1 / 0.7), "Ctrl+-")
        add("enlarge", _("Enlarge the next plot"), grid.enlarge_next, "Ctrl+]")
        add("reset_zoom", _("Reset zoom"), grid.reset_zoom, "Ctrl+0")
        menu.addSeparator()
        add("table", _("Results table"), window.toggle_table, "Ctrl+T")
        add("lesson", _("Lesson and formulas"), window.toggle_lesson, "Ctrl+L")
        add("present", _("Present"), lambda: window.present(not window.presenting), *_PRESENT_KEYS)
        add("leave", _("Stop presenting"), partial(window.present, False), "Esc")
        menu.addSeparator()
        self._choices(menu.addMenu(_("Theme")), _THEMES, window.theme_choice, window.choose_theme)
        self._choices(menu.addMenu(_("Language")), LANGUAGES, language(), window.choose_language)

    def _playback(self, menu: QMenu) -> None:
        player, add = self._window.workspace.player, partial(self._add, menu)
        add("play", _("Play or pause"), player.toggle, "Space")
        add("step", _("Step forward"), partial(player.step, 1), "Right")
        add("back", _("Step back"), partial(player.step, -1), "Left")
        add("restart", _("Restart"), player.restart, "Home")
        add("finish", _("Jump to the end"), player.finish, "End")
        menu.addSeparator()
        add("faster", _("Faster"), partial(self._window.change_speed, 1), "Ctrl+Up")
        add("slower", _("Slower"), partial(self._window.change_speed, -1), "Ctrl+Down")
        add("stop", _("Stop computing"), player.stop, "Ctrl+.")

    def _lessons(self, menu: QMenu) -> None:
        commands, add = self._window.commands, partial(self._add, menu)
        for chapter, names in CHAPTERS.items():
            lessons = menu.addMenu(_(chapter))
            lessons.aboutToShow.connect(partial(self._entitle, names))
            for name in names:
                self._add(lessons, f"example:{name}", name, partial(commands.open_example, name))
        menu.addSeparator()
        add("advance", _("Reveal, then the next lesson"), commands.advance, "PgDown")
        add("retreat", _("The question, then the lesson before"), commands.retreat, "PgUp")

    def _entitle(self, lessons: Iterable[str]) -> None:
        """Only when they are wanted: reading every lesson would slow start-up."""
        for name in lessons:
            self.named[f"example:{name}"].setText(title_of(name))

    def list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            action = self.recent.addAction(path.name.replace("&", "&&"))
            action.triggered.connect(lambda _checked, path=path: self._window.commands.open(path))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _refresh(self) -> None:
        self.named["undo"].setEnabled(bool(self._document.past))
        self.named["redo"].setEnabled(bool(self._document.future))
        lesson, concealed = self._document.lesson is not None, self._document.display.conceal
        self.named["advance"].setEnabled(lesson or concealed)
        self.named["retreat"].setEnabled(lesson)
        self.named["observations"].setEnabled(self._document.experiment.simulated)
        for name in _GIVE_THE_ANSWER:
            self.named[name].setEnabled(not concealed)
        for name, view in VIEWS.items():
            self.named[name].setVisible(view.applies(self._document.experiment))


def plot_menu(grid: Grid, outputs: Outputs, place: int) -> QMenu:
    """What a right click offers for one plot."""
    menu = QMenu(grid)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add(text: str, do: Callable[[int], None]) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: do(place))
        return action

    add(_("Enlarge this plot") if grid.enlarged is None else _("Show every plot"), grid.enlarge)
    add(_("Reset this plot's zoom"), grid.reset_plot).setEnabled(place in grid.zooms)
    menu.addSeparator()
    add(_("Copy this plot"), outputs.copy_figure)
    add(_("Export this plot…"), outputs.export)
    return menu


def _is_bare(action: QAction) -> bool:
    return action.shortcutContext() == Qt.ShortcutContext.WidgetShortcut
