"""The window: it connects the document, the player and the plots, and arranges the controls."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt, QTimer, QTranslator, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import QDialog, QDockWidget, QMainWindow, QVBoxLayout, QWidget

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui import dialogs, look
from bayes_gui.gui.commands import Commands
from bayes_gui.gui.controls import Note
from bayes_gui.gui.job import abandon_jobs
from bayes_gui.gui.menus import Menus, plot_menu
from bayes_gui.gui.panel.parameter_panel import ParameterPanel
from bayes_gui.gui.stage.lesson_pane import LessonPane
from bayes_gui.gui.stage.playback_bar import PlaybackBar
from bayes_gui.gui.stage.presenting import ControlStrip, LessonBanner
from bayes_gui.gui.stage.results_table import ResultsTable
from bayes_gui.gui.stage.veil import Veil
from bayes_gui.gui.stage.view_bar import ViewBar
from bayes_gui.gui.state.document import Cause
from bayes_gui.gui.state.player import Stale
from bayes_gui.gui.workspace import Workspace
from bayes_gui.render.delay import Delay
from bayes_gui.render.theme import family
from bayes_gui.storage.lessons import example
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _, set_language
from bayes_gui.views import catalogue

_FRAME = QSize(16, 56)  # Room for a title bar and borders, which have no size until they show.
_APART_FROM_THE_AXES = {"hide": None, "diagnostics": False, "lesson": None, "heading": ""}


class MainWindow(QMainWindow):
    closed = Signal()
    """The user has closed it, having saved or given up their work."""

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(look.app_icon())
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        preferences = dialogs.preferences()
        self.theme_choice = str(preferences.value("theme", "system"))
        self._table_wanted = preferences.value("table", "true") == "true"
        self._lesson_wanted = self._had_lesson = self._was_full_screen = self.presenting = False
        self._axes = Display()  # The display, as far as a zoom depends on it.
        self._translator = QTranslator(self)
        self.workspace = workspace = Workspace(self)
        self.document, self.draft = workspace.document, workspace.draft
        self.player, self.grid = workspace.player, workspace.grid
        self.commands = Commands(workspace)
        self.outputs = self.commands.outputs
        self.grid.setAcceptDrops(False)
        self._panel_dock = self._dock("panel", Qt.DockWidgetArea.LeftDockWidgetArea)
        self.lesson_dock = self._dock("lesson", Qt.DockWidgetArea.RightDockWidgetArea)
        self._hush = Delay(self, 3000, lambda: self._say(""))

        workspace.flushing.connect(self._flush)
        workspace.announced.connect(self._announce)
        workspace.warned.connect(self._warn)
        self.draft.changed.connect(self._retry)
        self.document.lesson_changed.connect(self._place_lesson)
        self.document.work_changed.connect(self._refresh_title)
        self.document.changed.connect(self._start_run)
        self.document.display_changed.connect(self._change_display)
        self.grid.grabbed.connect(self.document.end_drag)
        self.grid.dragged.connect(self.draft.drag)
        self.grid.clicked.connect(self.draft.start_chains)
        self.grid.layer_clicked.connect(self._toggle_layer)
        self.grid.dropped.connect(self.document.end_drag)
        self.grid.menu_wanted.connect(self._show_plot_menu)
        self.player.arrived.connect(self._show_run)
        self.player.redisplayed.connect(self._show_run)
        self.player.moved.connect(self._show_moment)
        self.player.failed.connect(self._fail)
        self.commands.needs_answer.connect(lambda: self.panel.focus_on_mistake())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._build)
        self._build()
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1440, 900)))
        self.restoreGeometry(preferences.value("geometry", QByteArray()))  # type: ignore[arg-type]
        self.restoreState(preferences.value("docks", QByteArray()))  # type: ignore[arg-type]
        self._panel_dock.show()
        self.lesson_dock.hide()

    def load(
        self, experiment: Experiment, display: Display | None = None, lesson: str | None = None
    ) -> None:
        self.workspace.load(experiment, display, lesson)

    def report(self, error: BaseException) -> None:
        self.workspace.report(error)

    def present(self, presenting: bool) -> None:
        self.grid.setFocus()  # So Esc also takes the playback keys back from a field.
        if presenting == self.presenting:
            return
        if presenting:
            self._lesson_wanted = not self.lesson_dock.isHidden()
            self._was_full_screen = self.isFullScreen()
            self.workspace.flushing.emit()
        self.presenting = presenting
        self.lesson_dock.setVisible(self._lesson_wanted and not presenting)
        if self.isFullScreen() != (presenting or self._was_full_screen):
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._reveal()
        self._fit_lesson()

    def toggle_table(self) -> None:
        self._table_wanted = not self._table_wanted
        self._reveal()

    def toggle_lesson(self) -> None:
        self.lesson_dock.setVisible(self.lesson_dock.isHidden())
        self._place_lesson()
        if self.presenting:
            self._fit_lesson()

    def choose_theme(self, choice: str) -> None:
        self.theme_choice = choice
        dialogs.preferences().setValue("theme", choice)
        QTimer.singleShot(0, self, self._build)  # Not from inside the menu that it replaces.

    def choose_language(self, code: str) -> None:
        try:
            family(code)
        except InputError as error:
            self.report(error)
        else:
            self._set_language(code)
            dialogs.preferences().setValue("language", code)
        QTimer.singleShot(0, self, self._build)

    def reseed(self) -> None:
        self.panel.data.reseed()

    def change_speed(self, steps: int) -> None:
        self.playback.change_speed(steps)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := self.menus.bare_key_action(QKeySequence(event.key())):
            action.trigger()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.presenting:
            self.banner.fit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = event.mimeData()
        if files := [url.toLocalFile() for url in dropped.urls() if url.isLocalFile()]:
            self.commands.open(Path(files[0]))
        else:
            self.commands.read_data(dropped.text())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.commands.may_discard():
            event.ignore()
            return
        self.present(False)
        preferences = dialogs.preferences()
        preferences.setValue("geometry", self.saveGeometry())
        preferences.setValue("docks", self.saveState())
        preferences.setValue("table", "true" if self._table_wanted else "false")
        self.shut_down()
        self.closed.emit()

    def shut_down(self) -> None:
        """Runs and exports are stopped. The reading of a file cannot be, and is not awaited."""
        self.player.shut_down()
        self.outputs.cancel()
        abandon_jobs(self)
        for dialog in self.findChildren(QDialog):
            dialog.reject()

    def _set_language(self, code: str) -> None:
        self.workspace.flushing.emit()
        if isinstance(name := self.document.origin, str):
            before = example(name)
            set_language(code)
            self.document.translate(before, example(name))
        else:
            set_language(code)

    def _dock(self, name: str, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(self)
        dock.setObjectName(name)
        dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        dock.setTitleBarWidget(QWidget())
        self.addDockWidget(area, dock)
        return dock

    def _build(self) -> None:
        """Make the controls, anew after a change of language or theme. They hold no state."""
        look.apply_theme(look.chosen_theme(self.theme_choice))
        look.apply_language(self._translator)
        old = self.lesson_dock.widget()
        if old:
            self.workspace.flushing.emit()
            self._panel_dock.widget().deleteLater()
            old.deleteLater()
        for action in self.actions():
            self.removeAction(action)
        self.menus = Menus(self)
        self.setMenuBar(self.menus)
        self._announcement = Note()
        self._announcement.setWordWrap(False)
        self.panel: ParameterPanel = ParameterPanel(self.draft, self.commands.pick_and_open)
        self._panel_dock.setWidget(self.panel)
        self.view_bar = ViewBar(self.document, self.grid, self._announcement)
        self.playback = PlaybackBar(self.player, self.menus.named)
        self.results = ResultsTable(self.player, self.draft)
        for old_veil in self.grid.findChildren(Veil):
            old_veil.deleteLater()
        self.veil = Veil(self.player, self.draft, self.grid, speaks=True)
        Veil(self.player, self.draft, self.results, speaks=False)
        self._warning = Note(mistake=True)
        self._warning.setMargin(6)
        self._warn()
        self.banner = LessonBanner(self.document)
        self.strip = ControlStrip(self.draft, self.panel, self.menus.named)
        stage = QWidget()
        layout = QVBoxLayout(stage)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for widget in (
            self._warning,
            self.view_bar,
            self.grid,
            self.playback,
            self.results,
            self.banner,
            self.strip,
        ):
            layout.addWidget(widget, stretch=widget is self.grid)
        self.setCentralWidget(stage)
        self.lesson: LessonPane = LessonPane(self.workspace, self.menus.named)
        self.lesson.formulas_wanted = old.formulas_wanted if isinstance(old, LessonPane) else None
        self.lesson_dock.setWidget(self.lesson)
        self.lesson_dock.setWindowTitle(_("Lesson"))
        self._refresh_title()
        self.grid.setAccessibleName(_("Plots"))
        self.grid.setFocus()
        self._reveal()

    def _reveal(self) -> None:
        for widget in (self.menus, self._panel_dock, self.view_bar, self.playback):
            widget.setVisible(not self.presenting)
        self.results.setVisible(self._table_wanted and not self.presenting)
        self.strip.setVisible(self.presenting)
        self.lesson.set_large(self.presenting)
        self._place_lesson()
        self.grid.set_look(look.current_theme(), self.presenting)
        self._show_run()

    def _flush(self) -> None:
        self.panel.flush()

    def _announce(self, text: str) -> None:
        self._say(text)
        self._hush.postpone()

    def _warn(self) -> None:
        self._warning.say(self.workspace.warning)

    def _say(self, text: str) -> None:
        self._announcement.say(text)
        self.strip.announcement.setText(text)

    def _fit_lesson(self) -> None:
        width = self.lesson.sizeHint().width()
        self.resizeDocks([self.lesson_dock], [width], Qt.Orientation.Horizontal)

    def _place_lesson(self) -> None:
        self._had_lesson = self.document.lesson is not None
        self.banner.setVisible(self._had_lesson and self.presenting and self.lesson_dock.isHidden())

    def _refresh_title(self) -> None:
        document = self.document
        path = document.file.path if document.file else document.data_file
        name = path.name if path else _("Untitled") if document.modified else ""
        # Qt puts the modified mark at [*], and reads a doubled one as plain text.
        self.setWindowTitle(
            f"{name.replace('[*]', '[*][*]')}[*] — bayes-gui" if name else "bayes-gui"
        )
        self.setWindowModified(document.modified)

    def _toggle_layer(self, layer: str) -> None:
        hidden = catalogue.hidden_layers(self.document.experiment, self.document.display)
        self.document.show(hide=sorted({*hidden} ^ {layer}))

    def _show_plot_menu(self, place: int, at: QPoint) -> None:
        plot_menu(self.grid, self.outputs, place).popup(at)

    def _start_run(self, cause: Cause) -> None:
        # A drag moves the finished plots. An edit replays, unless the playhead is at rest.
        clocks = {Cause.OPENED: 0.0, Cause.DRAGGED: 1.0}
        self.player.load(
            self.document.experiment, clocks.get(cause, 0.0 if self.player.playing else None)
        )
        if cause is Cause.OPENED:
            self._greet()

    def _retry(self) -> None:
        """An edit that changed nothing has cleared the failure's message, but not its cause."""
        if self.player.stale is Stale.FAILED and not self.draft.mistake:
            self.player.load(self.document.experiment)

    def _greet(self) -> None:
        """A lesson waits on its question. Its pane comes and goes with it."""
        self.grid.reset_zoom()
        self.grid.setFocus()
        has_lesson = self.document.lesson is not None
        if has_lesson:
            self.player.seek(0.0)
        if has_lesson or self._had_lesson:
            self._lesson_wanted = has_lesson
            self.lesson_dock.setVisible(has_lesson and not self.presenting)

    def _change_display(self) -> None:
        before, self._axes = self._axes, self.document.display.but(**_APART_FROM_THE_AXES)
        if before != self._axes:
            self.grid.reset_zoom(keep_enlarged=True)
        self.player.set_display(self.document.display)

    def _show_run(self, continues: bool = False) -> None:
        if run := self.player.run:
            moment = catalogue.moment(run, self.player.index, self.presenting)
            self.grid.show_figure(catalogue.figure(run, self.player.display), moment, continues)

    def _show_moment(self) -> None:
        run, index = self.player.run, self.player.index
        if run and index != self.grid.moment.index:
            self.grid.show_moment(catalogue.moment(run, index, self.presenting))

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.draft.complain(error)
        else:
            self.report(error)
