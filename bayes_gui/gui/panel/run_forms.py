"""The panel's rows for the sampling, for what is compared, and for what is reported."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from bayes_gui.experiment.compare import COMPARISONS, compare_only, differences
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui.controls import Choice, NumberEntry, describe
from bayes_gui.gui.state.draft import Draft, DraftForm
from bayes_gui.inference.methods import AUTO, METHODS
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _


class SamplingForm(DraftForm):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.method = Choice({AUTO: N_("Automatic")} | {k: m.label for k, m in METHODS.items()})
        self.method.chosen.connect(lambda name: draft.edit(methods=[name]))
        self.add("method", Experiment.label("methods"), Experiment.help("methods"), self.method)
        self.boxes = {name: QCheckBox(_(method.label)) for name, method in METHODS.items()}
        for i, (name, box) in enumerate(self.boxes.items()):
            describe(box, box.text(), _(METHODS[name].description))
            box.clicked.connect(self._tick)
            self.add(f"box-{name}", " " if i else _("Methods"), "", box)
        self.mistakes["methods"] = self.mistakes.pop(f"box-{name}")
        self.add_setting("draws")
        self.add_setting("seed")

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        methods = self.draft.settings["methods"]
        self.reveal("method", len(methods) == 1)
        self.method.show_value(methods[0])
        for name, box in self.boxes.items():
            self.reveal(f"box-{name}", len(methods) > 1)
            box.setChecked(name in methods)

    def _tick(self) -> None:
        self.draft.edit(methods=[n for n, box in self.boxes.items() if box.isChecked()] or [AUTO])


class CompareForm(DraftForm):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.choices = [Choice({"": N_("Nothing")} | COMPARISONS) for _axis in range(2)]
        tip = _("What the plots differ by. Useful values are filled in, and you can edit them.")
        self.add("columns", _("Plots differ by"), tip, self.choices[0])
        self.add("compare", _("Rows differ by"), tip, self.choices[1])
        for choice in self.choices:
            choice.chosen.connect(self._compare)
        self.add_setting("repeats")

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        names = differences(self.draft.document.experiment)
        for choice, name in zip(self.choices, [*names, "", ""], strict=False):
            choice.show_value(name)
        self.reveal(
            "repeats", self.draft.settings["repeats"] != 1 or self.entries["repeats"].hasFocus()
        )

    def _compare(self) -> None:
        names = filter(None, [choice.currentData() for choice in self.choices])
        try:
            compared = compare_only(Experiment(**self.draft.settings), *names)
        except InputError as refusal:  # Nothing has changed, so nothing is left to mend.
            self.refresh()
            self.complain("compare", str(refusal))
        else:
            self.draft.derive(lambda: compared)


class ReportForm(DraftForm):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.add_setting("null")
        self.add_setting("level")
        self.shown = {name: NumberEntry() for name in ("band", "accuracy")}
        for name, entry in self.shown.items():
            entry.entered.connect(partial(self._show, name))
            self.add(name, Display.label(name), Display.help(name), entry)
        draft.document.display_changed.connect(self._refresh_display)

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        self._refresh_display(typing)

    def _refresh_display(self, typing: bool = True) -> None:
        for name, entry in self.shown.items():
            entry.show_value(getattr(self.draft.document.display, name), typing)

    def _show(self, name: str) -> None:
        value = self.shown[name].value()
        try:
            self.draft.document.show(**{name: "" if value is None and name == "band" else value})
        except InputError as mistake:
            self.mistakes[name].say(str(mistake))
        else:
            self.mistakes[name].say("")
