"""The settings as they stand in the panel, which may not make a valid experiment yet."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.settings import UNKNOWN, Experiment
from bayes_gui.gui.controls import Entry, Form, NumberEntry
from bayes_gui.gui.state.document import Cause, Document
from bayes_gui.storage.opening import opening_view
from bayes_gui.text.errors import InputError


class Draft(QObject):
    """A valid draft goes straight to the document. A mistake waits here for the next edit."""

    changed = Signal(bool)
    """True if the change is the user's own, so that a field being typed in is left alone."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.settings: dict[str, Any] = dict(document.experiment)
        self.mistake: InputError | None = None
        document.changed.connect(self._follow)

    @property
    def source(self) -> str:
        if self.settings["values"] is not None:
            return "values"
        return "simulated" if self.settings["n"] is None else "summary"

    @property
    def holds_typed_values(self) -> bool:
        """Values that a mistake is keeping out of the document."""
        values = self.settings["values"]
        return bool(values) and values is not self.document.experiment.values

    def edit(self, dragging: bool = False, **changes: Any) -> None:
        self.settings |= changes
        self.derive(lambda: Experiment(**self.settings), dragging)

    def start_over(self, **data: Any) -> None:
        """Other data, with the defaults that go with them."""
        own = {"sigma": UNKNOWN, "priors": ("flat",)} if data else {}
        self.edit(**{**dict(self.document.experiment.with_data()), **own, **data})
        self.changed.emit(False)

    def derive(self, make: Callable[[], Experiment], dragging: bool = False) -> None:
        before = self.document.experiment
        try:
            experiment = make()
        except InputError as mistake:
            self.complain(mistake)
            return
        self.settings, self.mistake = dict(experiment), None
        self.document.edit(experiment, dragging)
        if (view := opening_view(experiment)) != opening_view(before):
            self.document.show(view=view)
        self.changed.emit(True)

    def complain(self, mistake: InputError) -> None:
        self.mistake = mistake
        self.changed.emit(True)

    def _follow(self, cause: Cause) -> None:
        if cause is Cause.OPENED or self.settings != dict(self.document.experiment):
            self.settings, self.mistake = dict(self.document.experiment), None
            self.changed.emit(False)


class DraftForm(Form):
    """Rows that edit the draft and show it."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self.entries: dict[str, Entry] = {}
        draft.changed.connect(self.refresh)

    def add_setting(self, name: str, *beside: Any, text: bool = False) -> None:
        entry = self.entries[name] = Entry() if text else NumberEntry()
        entry.entered.connect(lambda: self.draft.edit(False, **{name: self._typed(name)}))
        self.add(
            name,
            Experiment.label(name),
            Experiment.help(name),
            entry,
            *beside,
            wide=name == "sizes",
        )

    def refresh(self, typing: bool = False) -> None:
        for name, entry in self.entries.items():
            entry.show_value(self.draft.settings[name], typing)

    def _typed(self, name: str) -> object:
        """Empty means "the default" only where a setting can do without a value."""
        value = self.entries[name].value()
        if value is None or value == "":
            return None if name in ("sizes", "sd") else ""
        return value
