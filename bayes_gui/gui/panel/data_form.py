"""The panel's rows for the data, made from what the models declare."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from bayes_gui.declaration import checked, look_of
from bayes_gui.experiment.compare import compare_only
from bayes_gui.experiment.settings import Experiment, every_setting
from bayes_gui.gui.controls import Choice, Note, ValueSlider, button, describe, tick_box
from bayes_gui.gui.entries import Entry, NumberEntry, PausingBox
from bayes_gui.gui.panel.draft_form import DraftForm
from bayes_gui.gui.panel.values_box import ValuesBox
from bayes_gui.gui.state.draft import Draft
from bayes_gui.models import DIFFERENCES, MODELS
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.models.base.parts import MOST_DIALS, Dial, Reading
from bayes_gui.models.base.two_groups import SECOND
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

_NAMES, _LINES = ("name", "unit"), 8
_SPARE = tuple(f"dial{place}" for place in range(MOST_DIALS))
"""Rows for the dials that are no setting by themselves."""


def _merged(orders: Iterable[Sequence[str]]) -> list[str]:
    """One order that agrees with each of these."""
    merged: list[str] = []
    for order in orders:
        place = len(merged)
        for name in reversed(order):
            if name not in merged:
                merged.insert(place, name)
            place = merged.index(name)
    return merged


class DataForm(DraftForm):
    """It has a row for everything that any model declares, and shows those that apply."""

    def __init__(self, draft: Draft, open_file: Callable[[], object]) -> None:
        super().__init__(draft)
        self.boxes: dict[str, ValuesBox] = {}
        self.ticks: dict[str, QCheckBox] = {}
        self.sliders: dict[str, ValueSlider] = {}
        self.dial_entries: dict[str, Entry] = {}
        self._declared: list[str] = []
        self._notes: dict[str, Note] = {}
        self._dials: dict[str, str] = {}
        """The dial that each row has now."""
        self._switches = {k: v for kind in MODELS.values() for k, v in kind.switches.items()}
        sources = [source for kind in MODELS.values() for source in kind.sources.values()]
        names = [n for n in _merged(s.needs + s.also for s in sources) if n not in _NAMES]
        data = {*SECOND.values(), *(name for source in sources for name in source.needs)}
        columns = [name for name in names if self._kind_of(name) == "values"]

        self.source = Choice({})
        self.source.chosen.connect(self._choose_source)
        self.add("source", _("Source"), _("Where the observations come from."), self.source)
        for name in (*columns, *(key for key, first in SECOND.items() if first in columns)):
            self._add_column(name)
        opener = button(_("Open a data file…"), _("Read a CSV, text or workbook file."), open_file)
        self.add("open", "", "", opener)
        groups = (self.make_entry(f"group{i}", text=True) for i in (1, 2))
        self.add("groups", _("Groups"), _("What the two groups are called."), *groups)
        for name in (name for name in names if name in data and name not in columns):
            self._add_declared(name)
        self.second_group = tick_box(
            _("Subtract a second group"),
            _("The difference between two independent groups."),
            lambda wanted: self._choose_source(draft.source, wanted),
        )
        self.add("second", "", "", self.second_group)
        for name in (name for name in names if name not in data and name not in columns):
            self._add_declared(name)
        for row in _SPARE:
            entry = NumberEntry()
            entry.entered.connect(partial(self._type_dial, row))
            self.add(row, row, "", entry, self._slider(row, entry))
        self.follow = Choice({})
        self.follow.chosen.connect(draft.follow)
        self.add("follow", *self.words("follow"), self.follow)
        for name in _NAMES:
            self._add_declared(name)
        self._add_buttons()

    def flush(self) -> None:
        for field in (*self.boxes.values(), *self.entries.values()):
            field.flush()

    def reseed(self) -> None:
        self.draft.edit(seed=self.draft.document.experiment.seed + 1, noise=())

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        draft, experiment = self.draft, self.draft.document.experiment
        settings, two = draft.settings, draft.position.two_groups
        sources = {name: each.label for name, each in draft.kind.sources.items()}
        self.source.offer(sources, draft.source)
        dials = draft.dials
        self._dials = {key: key for key in dials if key in self.sliders}
        self._dials |= zip(_SPARE, (key for key in dials if key not in self.sliders), strict=False)
        self.reveal_only(self._rows_that_apply())
        for name in self._declared:
            self._show_entry(name, two)
        for name, usual in (("group1", "A"), ("group2", "B")):
            self.entries[name].setPlaceholderText(usual)
        if settings.get("sizes") is None:
            self.entries["sizes"].show_value(experiment.case_sizes, typing)
        for name, box in self.boxes.items():
            reading = draft.kind.reading(settings, name) if box.isVisibleTo(self) else Reading()
            box.show_values(settings.get(name), typing, reading)
            self._notes[name].say(reading.note)
        for name, tick in self.ticks.items():
            switch = self._switches.get(name)
            tick.setChecked(switch.is_on(settings) if switch else bool(settings.get(name)))
        self.second_group.setChecked(two)
        self._show_dials(dials, typing)
        problem = experiment.problem
        symbols = {key: quantity.symbol for key, quantity in problem.quantities.items()}
        self.follow.offer(symbols, problem.quantity.key)

    def _kind_of(self, name: str) -> str:
        return "tick" if name in self._switches else look_of(every_setting()[name]).kind

    def _add_column(self, name: str) -> None:
        hint = _("The second group's values") if SECOND.get(name) == VALUES else ""
        box = self.boxes[name] = ValuesBox(lines=4 if name == VALUES else 3 if hint else 2)
        label, tip = self.words(name)
        box.setPlaceholderText(hint or _(look_of(self.field(name)).hint or label))
        describe(box, label, tip)
        box.entered.connect(partial(self._enter_column, name))
        self._notes[name] = Note()
        self.add(
            name, "" if SECOND.get(name, name) in SECOND.values() else label, tip, box, wide=True
        )
        self.add(f"read-{name}", "", _("The values as they were read."), self._notes[name])

    def _add_declared(self, name: str) -> None:
        kind = self._kind_of(name)
        if switch := self._switches.get(name):
            turn = partial(self._turn, name)
            self.ticks[name] = tick_box(_(switch.label), _(switch.help), turn)
            self.add(name, " ", "", self.ticks[name])
        elif kind == "tick":
            self.ticks[name] = tick_box(*self.words(name), partial(self.draft.enter, name))
            self.add(name, "", "", self.ticks[name])
        elif kind == "lines":
            self.add(name, *self.words(name), self.keep(name, PausingBox(_LINES)), wide=True)
        else:
            entry = self.make_entry(name, text := kind == "text")
            beside: list[QWidget] = [self.make_entry(k, text) for k in SECOND if SECOND[k] == name]
            beside += [] if beside or text else [self._slider(name, entry)]
            self.add(name, *self.words(name), entry, *beside, wide=name == "sizes")
            self._declared.append(name)

    def _slider(self, row: str, entry: Entry) -> ValueSlider:
        slider = self.sliders[row] = ValueSlider()
        slider.dragged.connect(lambda value: self.draft.move(self._dials.get(row, ""), value))
        self.dial_entries[row] = entry
        return slider

    def _add_buttons(self) -> None:
        self.new_data = button(
            _("New data"), _("Simulate fresh data, with the next seed."), self.reseed
        )
        self.add("new", " ", "", self.new_data)
        self.sensitivity = button(
            _("Compare eight priors"),
            _("See how much the answer depends on the prior."),
            self._vary,
        )
        self.add("sensitivity", "", "", self.sensitivity)

    def _rows_that_apply(self) -> set[str]:
        draft, settings, position = self.draft, self.draft.settings, self.draft.position
        source, simulated = draft.kind.sources[draft.source], draft.source == SIMULATED
        rows = {
            name
            for name in {*source.needs, *source.also} - {*position.barred}
            if (self._switches.get(name) or look_of(self.field(name))).when(settings)
        }
        rows |= {key for key, first in SECOND.items() if first in rows and position.two_groups}
        rules = {
            "source": len(draft.kind.sources) > 1,
            "new": simulated,
            "sizes": settings.get("sizes"),
            "open": VALUES in rows,
            "groups": position.two_groups,
            "second": not simulated and draft.kind in DIFFERENCES and not settings.get("groups"),
            "follow": not draft.is_elsewhere
            and len(draft.document.experiment.variants[0][1].parameters) > 1,
            "sensitivity": not simulated and draft.kind.families,
        }
        spare = self._dials.keys() & _SPARE
        return {*rows, *spare, *(f"read-{row}" for row in rows), *filter(rules.get, rules)}

    def _show_entry(self, name: str, two_groups: bool) -> None:
        self.relabel(name, *self.words(name))
        entry, hint = self.entries[name], look_of(self.field(name)).hint
        entry.setPlaceholderText(hint and _(hint))
        if hint and entry.text() == hint:  # The placeholder says so, and is easier to type over.
            entry.show_value(None)
        if name in SECOND.values():
            self.share_row(name, two_groups)

    def _show_dials(self, dials: Mapping[str, Dial], typing: bool) -> None:
        for row, slider in self.sliders.items():
            self.share_row(row, row in self._dials)
            if dial := dials.get(self._dials.get(row, "")):
                slider.show_value(dial.value, dial.spread, dial.limits)
                if row in _SPARE:
                    self.relabel(row, dial.label, _("Drag it, and the answer follows."))
                    self.dial_entries[row].show_value(dial.value, typing)

    def _enter_column(self, name: str) -> None:
        box = self.boxes[name]
        if box.isVisibleTo(self):
            typed = box.value()
            needed = name in self.draft.position.needs
            self.draft.enter(name, typed if needed or str(typed).strip() else None)

    def _type_dial(self, row: str) -> None:
        dial, typed = self.draft.dials.get(self._dials.get(row, "")), self.dial_entries[row].value()
        if dial and typed is not None:
            try:
                self.draft.edit(**dial.moved(checked(typed)))
            except InputError as mistake:
                self.complain(row, str(mistake))

    def _turn(self, name: str, on: bool) -> None:
        self.draft.turn(name, on)
        self._focus_on_a_blank([self.draft.mistake.field] if self.draft.mistake else [])

    def _choose_source(self, source: str, two_groups: bool | None = None) -> None:
        self.flush()
        self.draft.choose_source(source, two_groups)
        self._focus_on_a_blank(self.draft.position.needs)

    def _focus_on_a_blank(self, names: Iterable[str]) -> None:
        for name in names:
            if self.draft.settings.get(name) == "":
                (self.boxes.get(name) or self.entries[name]).setFocus()
                return

    def _vary(self) -> None:
        self.draft.derive(lambda: compare_only(Experiment(**self.draft.settings), "prior"))
        if not self.draft.mistake:
            self.draft.document.show(view="summary")
