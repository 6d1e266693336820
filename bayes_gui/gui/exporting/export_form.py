"""The choices of the export dialog."""

import json
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from bayes_gui.experiment.display import Display
from bayes_gui.gui.controls import Choice, Note, describe
from bayes_gui.gui.dialogs import preferences
from bayes_gui.gui.entries import Entry, NumberEntry
from bayes_gui.gui.form import Form
from bayes_gui.render.export import Subject
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.views import catalogue
from bayes_gui.views.catalogue import VIEWS, offered
from bayes_gui.views.page import MOVIES, PRESETS, STILLS, THEMES, Page

KINDS = {
    ".png": N_("PNG image"),
    ".svg": N_("SVG drawing"),
    ".pdf": N_("PDF drawing"),
    ".gif": N_("GIF movie"),
    ".mp4": N_("MP4 movie"),
    "traces.csv": N_("CSV of the running estimates"),
    "draws.csv": N_("CSV of every draw and log weight"),
}
_SIZE, _WORDS = ("width", "height", "dpi", "font_size"), ("heading", "x_label", "y_label")
_NUMBERS, _LENGTH = ("dpi", "font_size", "seconds", "fps"), ("seconds", "fps")

Words = dict[object, dict[str, str]]
"""The last export's heading and labels, under what they were about. They never reach the disk."""


class ExportForm(Form):
    changed = Signal()

    def __init__(self, subject: Subject, draws: int, enlarged: int | None, words: Words) -> None:
        """`draws` is the playhead's draw, offered as the moment if it is not the end."""
        super().__init__()
        self._subject, self._draws, self._words = subject, draws, words
        run, experiment = subject.run, subject.run.experiment
        moments = {"end": N_("The end"), "now": run.timeline.label(draws)}
        self._shown = catalogue.shown(experiment, subject.display)
        # A study that is not on show would have to be conducted before it could be previewed.
        views = {
            name: view.label
            for name, view in offered(experiment).items()
            if name == self._shown or not view.question
        }
        presets = {name: preset.label for name, preset in PRESETS.items()} | {"": N_("Custom")}
        self.choices = {
            "kind": Choice(KINDS),
            "view": Choice(views),
            "at": Choice(moments),
            "preset": Choice(presets),
            "theme": Choice(THEMES),
        }
        self.entries = {
            n: NumberEntry() if n in _NUMBERS else Entry() for n in _SIZE + _WORDS + _LENGTH
        }
        self.boxes = {n: QCheckBox(Page.label(n)) for n in ("letters", "verdicts", "embed_data")}
        self.boxes["headed"] = QCheckBox(_("Show the heading"))
        self.plots = [QCheckBox() for _case in run.cases]
        picker = QWidget()
        places = QGridLayout(picker)
        places.setContentsMargins(0, 0, 0, 0)
        for case, box in zip(run.cases, self.plots, strict=True):
            describe(box, case.label, case.label)
            box.setChecked(enlarged in (None, case.place))
            places.addWidget(box, *divmod(case.place, 4))

        self.add("kind", _("Format"), _("The kind of file to write."), self.choices["kind"])
        self.add("view", Display.label("view"), Display.help("view"), self.choices["view"])
        self.add("plots", Page.label("plots"), _("The plots to include."), picker)
        self.add("at", Page.label("at"), Page.help("at"), self.choices["at"])
        self.add("preset", _("Size"), _("A ready-made size."), self.choices["preset"])
        widgets: dict[str, QWidget] = {**self.entries, **self.choices}
        for name in (*_SIZE, *_LENGTH, "theme", *_WORDS):
            self.add(name, Page.label(name), Page.help(name), widgets[name])
        for name in ("headed", "letters", "verdicts", "embed_data"):
            tip = Page.help(name) if name in Page.model_fields else self.boxes[name].text()
            describe(self.boxes[name], self.boxes[name].text(), tip)
            self.add(name, " ", tip, self.boxes[name])
        if experiment.simulated:
            self.boxes["embed_data"].setText(_("Store the settings in the figure"))
        self.dots = Note()
        self.add("dots", "", _("What the picture gives away."), self.dots)
        for name in _SIZE + _WORDS:
            self.entries[name].setPlaceholderText(_("Automatic"))

        self._recall()
        self.choices["at"].show_value("now" if self._midway else "end")
        self.choices["preset"].chosen.connect(self._apply_preset)
        for name in _SIZE:
            self.entries[name].textEdited.connect(lambda: self.choices["preset"].show_value(""))
        for signal in (
            *(choice.chosen for choice in self.choices.values()),
            *(entry.entered for entry in self.entries.values()),
            *(box.clicked for box in (*self.boxes.values(), *self.plots)),
        ):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def kind(self) -> str:
        return str(self.choices["kind"].currentData())

    @property
    def _one_plot(self) -> bool:
        view, shown = VIEWS[self.choices["view"].currentData()], self._subject
        return view.one_plot(shown.run.experiment, shown.display)

    @property
    def _plot_boxes(self) -> list[QCheckBox]:
        """Of the cases that have a plot in the chosen view."""
        subject = self.subject()
        return [self.plots[place] for place in catalogue.places(subject.run, subject.display)]

    @property
    def _midway(self) -> bool:
        """Whether the playhead is short of the end, and counts what the chosen view counts."""
        run = self._subject.run
        counts_alike = not run.study or self.choices["view"].currentData() == self._shown
        return counts_alike and self._draws < int(run.timeline.counts[-1])

    def subject(self) -> Subject:
        shown, view = self._subject, self.choices["view"].currentData()
        return (
            shown
            if view == shown.display.view
            else Subject(shown.run, shown.display.but(view=view))
        )

    def page(self) -> Page:
        chosen: dict[str, Any] = {n: e.value() for n, e in self.entries.items() if e.text().strip()}
        chosen |= {name: box.isChecked() for name, box in self.boxes.items()}
        if not chosen.pop("headed"):
            chosen["heading"] = ""
        if len(self._plot_boxes) > 1 and not self._one_plot:
            chosen["plots"] = [i + 1 for i, box in enumerate(self._plot_boxes) if box.isChecked()]
            if not chosen["plots"]:
                raise InputError(_("Choose at least one plot."), "plots")
        if self.kind in STILLS and self._midway and self.choices["at"].currentData() == "now":
            chosen["at"] = self._draws
        return Page(theme=self.choices["theme"].currentData(), **chosen)

    def remember(self) -> None:
        """Everything but the leave to store data, which must be given each time."""
        state = {name: entry.text() for name, entry in self.entries.items()}
        self._words.clear()
        self._words[self._about()] = {name: state.pop(name) for name in _WORDS}
        state |= {name: self.choices[name].currentData() for name in ("kind", "preset", "theme")}
        ticks = {name: self.boxes[name].isChecked() for name in ("headed", "letters", "verdicts")}
        preferences().setValue("export", json.dumps({**state, **ticks}))

    def _about(self) -> object:
        """Remembered words would be wrong on another view or quantity, or on other data."""
        cases, view = self._subject.run.cases, self.choices["view"].currentData()
        return view, frozenset((case.model.quantity.label, case.data) for case in cases)

    def _recall(self) -> None:
        self.choices["view"].show_value(self._shown)
        defaults = {**dict(Page()), **PRESETS["slide"].size, "kind": ".png", "preset": "slide"}
        state = {**defaults, "headed": True, **json.loads(str(preferences().value("export", "{}")))}
        state |= dict.fromkeys(_WORDS) | self._words.get(self._about(), {})
        state["embed_data"] = self._subject.run.experiment.simulated
        for name, entry in self.entries.items():
            entry.show_value(state[name])
        for name in ("kind", "preset", "theme"):
            self.choices[name].show_value(state[name])
        for name, box in self.boxes.items():
            box.setChecked(state[name])

    def _apply_preset(self, name: str) -> None:
        for field, value in PRESETS[name].size.items() if name else ():
            self.entries[field].show_value(value)

    def _refresh(self) -> None:
        kind = self.kind
        shown = dict.fromkeys(self.mistakes, kind in STILLS + MOVIES) | {"kind": True}
        shown |= dict.fromkeys(_LENGTH, kind in MOVIES)
        shown["at"] = kind in STILLS and self._midway
        boxes = self._plot_boxes
        for box in self.plots:
            box.setHidden(box not in boxes)
        for number, box in enumerate(boxes, 1):
            box.setText(str(number))
        shown["plots"] &= len(boxes) > 1 and not self._one_plot
        shown["embed_data"] = kind in STILLS
        del shown["dots"]
        for row, visible in shown.items():
            self.reveal(row, bool(visible))
        self.changed.emit()
