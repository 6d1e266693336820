"""The commands that hand out results: export, the table, and copies."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from PySide6.QtCore import QLocale, QObject, Signal
from PySide6.QtGui import QGuiApplication

from bayes_gui.gui.workspace import Workspace
from bayes_gui.report.formats import FOR_EXCEL, written
from bayes_gui.text.language import _
from bayes_gui.views.catalogue import places
from bayes_gui.views.page import PRESETS, Page

if TYPE_CHECKING:
    from bayes_gui.gui.exporting.export_form import Words
    from bayes_gui.render.export import Subject


Arguments = ParamSpec("Arguments")


def _on_the_current_run(
    command: Callable[Concatenate["Outputs", Arguments], None],
) -> Callable[Concatenate["Outputs", Arguments], None]:
    """After a mistake, or just after an edit, the run on show belongs to older settings."""

    def deferred(self: "Outputs", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        if self._workspace.is_applied():
            self._player.when_current(lambda: command(self, *args, **kwargs))

    return deferred


class Outputs(QObject):
    """The exporters are imported when they are first used, to keep them out of start-up."""

    _cancelled = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._document, self._player = workspace.document, workspace.player
        self._words: Words = {}

    @_on_the_current_run
    def export(self, place: int | None = None) -> None:
        """The plots on show, or just the one at `place`."""
        from bayes_gui.gui.exporting.export_dialog import ExportDialog

        player, workspace = self._player, self._workspace
        if player.run:
            draws = int(player.run.timeline.counts[-1]) if player.playing else player.draws
            dialog = ExportDialog(
                self._subject(),
                draws,
                self._only(place),
                self._document.data_file,
                self._words,
                workspace.widget,
            )
            self._cancelled.connect(dialog.reject)
            dialog.exported.connect(workspace.announce_written)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def cancel(self) -> None:
        """Stop any export, and wait until it has removed its unfinished file."""
        self._cancelled.emit()

    @_on_the_current_run
    def save_table(self) -> None:
        if found := self._player.results:
            self._workspace.save_csv("results.csv", written(found, "csv").encode(FOR_EXCEL))

    @_on_the_current_run
    def copy_figure(self, place: int | None = None) -> None:
        from bayes_gui.render.export import FittedPage

        if self._player.run:
            only = self._only(place)
            plots = (
                ()
                if only is None
                else (places(self._player.run, self._player.display).index(only) + 1,)
            )
            page = Page(**PRESETS["slide"].size, at=self._player.draws, plots=plots)
            QGuiApplication.clipboard().setImage(FittedPage(self._subject(), page).image())
            self._workspace.announced.emit(_("Copied"))

    @_on_the_current_run
    def copy_results(self, form: str) -> None:
        if found := self._player.results:
            text = written(found, form, self._document.display, QLocale().decimalPoint())
            QGuiApplication.clipboard().setText(text)
            self._workspace.announced.emit(_("Copied"))

    def _only(self, place: int | None) -> int | None:
        return self._workspace.grid.enlarged if place is None else place

    def _subject(self) -> "Subject":
        from bayes_gui.render.export import Subject

        assert self._player.run is not None
        return Subject(self._player.run, self._document.display, dict(self._workspace.grid.zooms))
