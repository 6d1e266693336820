"""The panel's rows for the methods, their options, and the draws."""

from functools import partial

from bayes_gui.experiment.method_choice import AUTO, OPTIONS, MethodChoice
from bayes_gui.gui.controls import Choice, tick_box
from bayes_gui.gui.entries import Entry, NumberEntry
from bayes_gui.gui.panel.draft_form import DraftForm
from bayes_gui.gui.state.draft import Draft
from bayes_gui.inference.methods import METHODS
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _


class SamplingForm(DraftForm):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._place = 0
        self.method = Choice({AUTO: N_("Automatic")} | {k: m.label for k, m in METHODS.items()})
        self.method.chosen.connect(self._choose)
        self.add("method", *self.words("methods"), self.method)
        self.boxes = {
            name: tick_box(_(method.label), _(method.description), lambda _ticked: self._tick())
            for name, method in METHODS.items()
        }
        for name, box in self.boxes.items():
            self.add(f"box-{name}", "", "", box)
        self.mistakes["methods"] = self.mistakes.pop(f"box-{name}")
        self.which = Choice({})
        self.which.activated.connect(self._select)
        self.add("which", _("Editing"), _("Which of the compared methods to set."), self.which)
        self.options = {
            key: Entry() if o.parse == Prior.parse else NumberEntry() for key, o in OPTIONS.items()
        }
        for key, entry in self.options.items():
            entry.setPlaceholderText(_("Automatic"))
            entry.entered.connect(partial(self._set_option, key))
            self.add(key, _(OPTIONS[key].label), _(OPTIONS[key].tip), entry)
        self.add_setting("copies", text=True)
        self.add_setting("draws")
        self.add_setting("seed")

    def refresh(self, typing: bool = False) -> None:
        super().refresh(typing)
        experiment, choices = self.draft.document.experiment, self._choices
        names = [choice.name for choice in choices]
        racing = len(set(names)) > 1
        self.reveal("method", not racing)
        self.method.show_value(names[0])
        for name, box in self.boxes.items():
            self.reveal(
                f"box-{name}",
                racing and (name in names or not experiment.refusal(MethodChoice(name))),
            )
            box.setChecked(name in names)
        self._place = min(self._place, len(choices) - 1)
        self.which.offer(
            {str(i): choice.label for i, choice in enumerate(choices)}, str(self._place)
        )
        self.reveal("which", len(choices) > 1 and any(choice.takes for choice in choices))
        choice, traits = choices[self._place], experiment.traits
        several = any(each.dimensions > 1 for each in traits)
        for key, entry in self.options.items():
            self.reveal(
                key,
                key in choice.takes
                and (several or not OPTIONS[key].second or key in dict(choice.given)),
            )
            entry.show_value(dict(choice.given).get(key), typing)
        copied = self.draft.settings["copies"] != (1,)
        self.reveal(
            "copies", copied or (names != [AUTO] and all(each.unknowns == 1 for each in traits))
        )

    @property
    def _choices(self) -> list[MethodChoice]:
        return [MethodChoice.parse(text) for text in self.draft.settings["methods"]]

    def _choose(self, name: str) -> None:
        choice = MethodChoice(name)
        if name == self._choices[0].name:
            return
        if "proposal" in choice.takes:  # It has no default, so start from one that is fair.
            choice = choice.but(proposal=self.draft.document.experiment.fair_proposal())
        self.draft.edit(methods=[str(choice)])

    def _tick(self) -> None:
        current = {choice.name: str(choice) for choice in self._choices}
        ticked = [current.get(name, name) for name, box in self.boxes.items() if box.isChecked()]
        self.draft.edit(methods=ticked or [AUTO])

    def _select(self, place: int) -> None:
        self._place = place
        self.refresh()

    def _set_option(self, key: str) -> None:
        """An option that does not set the compared runs of a method apart is set in them all."""
        choices, value = self._choices, self.options[key].value()
        edited = choices[self._place]
        if key not in edited.takes:
            return
        alike = [choice for choice in choices if choice.name == edited.name]
        shared = len({dict(choice.given).get(key) for choice in alike}) == 1 and len(set(alike)) > 1
        try:
            methods = [
                choice.but(**{key: None if value == "" else value})
                if i == self._place or (shared and choice in alike)
                else choice
                for i, choice in enumerate(choices)
            ]
        except InputError as mistake:
            self.draft.complain(InputError(str(mistake), key))
        else:
            self.draft.edit(methods=list(map(str, methods)))
