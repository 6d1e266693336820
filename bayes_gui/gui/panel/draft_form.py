"""Rows that edit the draft and show it."""

from typing import TypeVar

from pydantic.fields import FieldInfo
from PySide6.QtWidgets import QWidget

from bayes_gui.experiment.settings import every_setting
from bayes_gui.gui.entries import Entry, NumberEntry, PausingBox
from bayes_gui.gui.form import Form
from bayes_gui.gui.state.draft import Draft
from bayes_gui.models.base.two_groups import SECOND
from bayes_gui.models.choosing import fields_of
from bayes_gui.text.language import _

Field = TypeVar("Field", bound=Entry | PausingBox)


class DraftForm(Form):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self.entries: dict[str, Entry | PausingBox] = {}
        draft.changed.connect(self.refresh)

    def make_entry(self, name: str, text: bool = False) -> Entry:
        return self.keep(name, Entry() if text else NumberEntry())

    def keep(self, name: str, entry: Field) -> Field:
        """Tie a field to the setting of this name."""
        self.entries[name] = entry
        entry.entered.connect(lambda: self.draft.enter(name, self._typed(name)))
        return entry

    def add_setting(
        self, name: str, *beside: QWidget, text: bool = False, wide: bool = False
    ) -> None:
        self.add(name, *self.words(name), self.make_entry(name, text), *beside, wide=wide)

    def field(self, name: str) -> FieldInfo:
        return fields_of(self.draft.settings["model"]).get(name) or every_setting()[name]

    def words(self, name: str) -> tuple[str, str]:
        """A setting's label and help, as the current model has them."""
        field = self.field(name)
        return _(field.title or name), _(field.description or "")

    def refresh(self, typing: bool = False) -> None:
        for name, entry in self.entries.items():
            entry.show_value(self.draft.settings.get(name), typing)

    def _typed(self, name: str) -> object:
        """Empty means "the default" only where a setting can do without a value."""
        value = self.entries[name].value()
        if value is not None and not (isinstance(value, str) and not value.strip()):
            return value
        needed = SECOND.get(name, name) in self.draft.kind.sources[self.draft.source].needs
        return None if every_setting()[name].default is None and not needed else ""
