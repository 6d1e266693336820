"""The panel's rows for the model, for what is compared, and for what is reported."""

from collections.abc import Callable
from functools import partial

from bayes_gui.experiment.compare import COMPARISONS, compare_only, differences
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.gui.controls import Choice, Note, button, tick_box
from bayes_gui.gui.entries import NumberEntry
from bayes_gui.gui.panel.draft_form import DraftForm
from bayes_gui.gui.state.draft import Draft
from bayes_gui.models import MODELS
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import shortest


class ModelForm(DraftForm):
    def __init__(self, draft: Draft, flush: Callable[[], None]) -> None:
        super().__init__(draft)
        self.choice = Choice({name: kind.title for name, kind in MODELS.items()})
        self.choice.chosen.connect(lambda _name: flush())
        self.choice.chosen.connect(draft.choose_model)
        self.add("model", *self.words("model"), self.choice)
        self.aside, tip = Note(), _("Switch back to work on it. Save keeps it in the file.")
        self.add("aside", "", tip, self.aside)
        self.forget = button(
            _("Forget it"), _("Keep only what is on show."), draft.document.forget_aside
        )
        self.add("forget", " ", "", self.forget)

    def refresh(self, typing: bool = False) -> None:
        """Data that are out of sight are named, so that nobody hands them on unawares."""
        draft = self.draft
        self.choice.show_value(draft.settings["model"])
        labels = [
            position.label
            for position, left in draft.document.content.aside.items()
            if position != draft.position and left.keys() & position.data
        ]
        said = _("Set aside, and saved too: {data}").format(data="; ".join(dict.fromkeys(labels)))
        self.aside.say(said if labels else "")
        self.reveal("forget", bool(labels) and not draft.is_elsewhere)


class CompareForm(DraftForm):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.choices = [Choice({}) for _axis in range(2)]
        tip = _("What the plots differ by. Useful values are filled in, and you can edit them.")
        self.add("columns", _("Plots differ by"), tip, self.choices[0])
        self.add("compare", _("Rows differ by"), tip, self.choices[1])
        for choice in self.choices:
            choice.chosen.connect(self._compare)
        self.add_setting("repeats")

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        experiment = self.draft.document.experiment
        labels = {name: c.label for name, c in COMPARISONS.items() if c.applies(experiment)}
        for choice, name in zip(self.choices, [*differences(experiment), "", ""], strict=False):
            choice.offer({"": N_("Nothing")} | labels, name)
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
        for name in ("null", "rope", "level"):
            self.add_setting(name)
        self.shown = {name: NumberEntry() for name in ("band", "accuracy")}
        for name, entry in self.shown.items():
            entry.entered.connect(partial(self._show, name))
            self.add(name, Display.label(name), Display.help(name), entry)
        words = Display.label("diagnostics"), Display.help("diagnostics")
        self.diagnostics = tick_box(*words, lambda on: draft.document.show(diagnostics=on))
        self.add("diagnostics", "", "", self.diagnostics)
        draft.document.display_changed.connect(self._refresh_display)

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        unset = self.draft.document.experiment.problem.copied(null=None, nulls=())
        usual = "" if unset.tested is None else shortest(unset.tested)
        if usual and not unset.minds_the_null:  # It is not reported yet.
            usual = _("such as {value}").format(value=usual)
        self.entries["null"].setPlaceholderText(usual)
        self._refresh_display(typing)

    def _refresh_display(self, typing: bool = True) -> None:
        display = self.draft.document.display
        for name, entry in self.shown.items():
            entry.show_value(getattr(display, name), typing)
        self.diagnostics.setChecked(display.diagnostics)

    def _show(self, name: str) -> None:
        value = self.shown[name].value()
        try:
            self.draft.document.show(**{name: "" if value is None and name == "band" else value})
        except InputError as mistake:
            self.mistakes[name].say(str(mistake))
        else:
            self.mistakes[name].say("")
