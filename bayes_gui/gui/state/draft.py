"""The settings as they stand in the panel, which may not make a valid experiment yet."""

from collections.abc import Callable
from math import prod
from typing import Any

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.settings import UNKNOWN, Experiment
from bayes_gui.gui.controls import Entry, Form, NumberEntry
from bayes_gui.gui.state.document import Cause, Document
from bayes_gui.storage.opening import opening_view
from bayes_gui.text.errors import InputError

_DATA = ("values", "n", "mean", "sd")


def _prior_index(experiment: Experiment, place: int) -> int:
    """Which of the priors the case at `place` has. The longest list varies fastest."""
    lengths, varying = experiment.list_lengths, experiment.varying
    faster = varying[: varying.index("prior")] if "prior" in varying else ()
    return place // prod(lengths[name] for name in faster) % lengths["prior"]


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

    def edit(self, dragging: bool = False, **changes: Any) -> None:
        self._apply(changes, dragging)
        if self.source != "simulated" and changes.keys() & _DATA:
            self.document.note_typed_data(self.source, self._unfinished_data())

    def drag(self, place: int, setting: str, value: float) -> None:
        """Move a chart's `Handle`. The prior's is the peak of the prior of the case at `place`."""
        if setting != "prior":
            self.edit(True, **{setting: value})
            return
        experiment = self.document.experiment
        priors, index = experiment.parsed_priors, _prior_index(experiment, place)
        prior = priors[index]
        priors[index] = prior.but(loc=min(max(value, prior.low), prior.high))
        self.edit(True, priors=tuple(map(str, priors)))

    def start_over(self, **data: Any) -> None:
        """Other data, with the defaults that go with them."""
        own = {"sigma": UNKNOWN, "priors": ("flat",)} if data else {}
        self._apply({**dict(self.document.experiment.with_data()), **own, **data})
        self.changed.emit(False)

    def resume(self, source: str) -> bool:
        """Go back to what was last entered for a source, typos and all. False if nothing was."""
        latest, typed = self.document.latest.get(source), self.document.unfinished.get(source, {})
        if latest:
            self._apply({**dict(latest), **typed})
            self.changed.emit(False)
        elif typed:
            self.start_over(**typed)
        return bool(latest or typed)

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

    def _apply(self, changes: dict[str, Any], dragging: bool = False) -> None:
        self.settings |= changes
        self.derive(lambda: Experiment(**self.settings), dragging)

    def _unfinished_data(self) -> dict[str, Any]:
        """The data as typed, if there are any and the document lacks them."""
        data = {name: self.settings[name] for name in _DATA}
        applied = all(value == getattr(self.document.experiment, n) for n, value in data.items())
        blank = all(value is None or not str(value).strip() for value in data.values())
        return {} if applied or blank else data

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
