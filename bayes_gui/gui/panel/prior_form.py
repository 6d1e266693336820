"""The panel's rows for the prior, or for one of several."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf, isfinite

from PySide6.QtWidgets import QCheckBox

from bayes_gui.declaration import checked
from bayes_gui.experiment.compare import natural_units
from bayes_gui.gui.controls import Choice, NumberEntry, ValueSlider, button, describe
from bayes_gui.gui.panel.prior_preview import PriorPreview
from bayes_gui.gui.state.draft import Draft, DraftForm
from bayes_gui.models.priors import FAMILIES, PARAMETERS, Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _


class PriorForm(DraftForm):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._place = 0
        self.which = Choice({})
        self.which.activated.connect(self._select)
        self.add("which", _("Editing"), _("Which of the compared priors to edit."), self.which)
        self.family = Choice({name: family.label for name, family in FAMILIES.items()})
        self.family.chosen.connect(self._choose_family)
        self.add("priors", _("Family"), _("The shape of the prior on μ."), self.family)

        self.parameters = {name: NumberEntry() for name in PARAMETERS}
        self.sliders = {"loc": ValueSlider(), "scale": ValueSlider()}
        tips = {
            "df": _("Fewer degrees of freedom give heavier tails."),
            "loc": _("The centre of the prior, in the data's units."),
            "scale": _("The width of the prior: for a Normal, its SD."),
        }
        for name, entry in self.parameters.items():
            entry.entered.connect(partial(self._enter, name))
            sliders = [self.sliders[name]] if name in self.sliders else []
            tip = tips.get(name, _("A bound of the prior, in the data's units."))
            self.add(name, _(PARAMETERS[name].label), tip, entry, *sliders)
        for name, slider in self.sliders.items():
            slider.dragged.connect(partial(self._drag, name))
        self.preview = PriorPreview()
        self.add("preview", "", _("The prior's curve, with its central 95% shaded."), self.preview)

        self.more = QCheckBox(_("More options"))
        describe(self.more, self.more.text(), _("Set the prior by an interval, or truncate it."))
        self.more.clicked.connect(lambda: self.refresh())
        self.add("more", "", "", self.more)
        self.interval = self._add_pair(
            "interval", _("95% between"), _("Give the prior 95% between these."), self._fit_interval
        )
        self.bounds = self._add_pair(
            "bounds", _("Truncate to"), _("Allow μ only between these."), self._truncate
        )
        for entry, hint in zip(self.bounds, ("−∞", "∞"), strict=True):
            entry.setPlaceholderText(hint)
        self.add_prior = button(_("Add"), _("Compare one more prior."), self._add)
        self.remove_prior = button(_("Remove"), _("Stop comparing this prior."), self._remove)
        self.add("list", _("Priors"), "", self.add_prior, self.remove_prior)

    @property
    def prior(self) -> Prior:
        return Prior.parse(self.draft.settings["priors"][self._place])

    def refresh(self, typing: bool = False) -> None:
        priors = self.draft.settings["priors"]
        self._place = min(self._place, len(priors) - 1)
        prior = self.prior
        self.which.clear()
        self.which.addItems([Prior.parse(text).label() for text in priors])
        self.which.setCurrentIndex(self._place)
        self.reveal("which", len(priors) > 1)
        self.family.show_value(prior.family)
        for name, entry in self.parameters.items():
            self.reveal(name, name in prior.named)
            entry.show_value(prior.named.get(name), typing)
        if "loc" in prior.named:
            spread = natural_units(self.draft.document.experiment)[1]
            self.sliders["loc"].show_value(prior.named["loc"], max(spread, prior.named["scale"]))
            self.sliders["scale"].show_value(prior.named["scale"])
        for entry, bound in zip(self.bounds, (prior.low, prior.high), strict=True):
            entry.show_value(bound if isfinite(bound) else None, typing)
        if not typing and (isfinite(prior.low) or isfinite(prior.high)):
            self.more.setChecked(True)
        for row in ("interval", "bounds", "list"):
            self.reveal(row, self.more.isChecked())
        self.remove_prior.setEnabled(len(priors) > 1)
        self.preview.show_prior(prior)

    def _add_pair(
        self, key: str, label: str, tip: str, action: Callable[[], None]
    ) -> tuple[NumberEntry, NumberEntry]:
        pair = NumberEntry(), NumberEntry()
        for entry, end in zip(pair, (_("From"), _("To")), strict=True):
            describe(entry, f"{label}: {end}", tip)
            entry.entered.connect(action)
        self.add(key, label, tip, *pair)
        return pair

    def _change(self, row: str, make: Callable[[], Prior], dragging: bool = False) -> None:
        priors = list(self.draft.settings["priors"])
        try:
            priors[self._place] = str(make())
        except InputError as mistake:
            self.draft.complain(InputError(str(mistake), row))
        else:
            self.draft.edit(dragging, priors=priors)

    def _select(self, place: int) -> None:
        self._place = place
        self.refresh()

    def _choose_family(self, family: str) -> None:
        old = self.prior
        centre, spread = natural_units(self.draft.document.experiment)
        loc, scale = old.named.get("loc", centre), old.named.get("scale", 10 * spread)
        if family != old.family:
            self._change(
                "priors",
                lambda: replace(Prior.around(family, loc, scale), low=old.low, high=old.high),
            )

    def _enter(self, name: str) -> None:
        def make() -> Prior:
            # All the fields, so that two bounds can pass each other on the way to new values.
            typed = {each: self.parameters[each].value() for each in self.prior.named}
            return self.prior.but(**{k: checked("" if v is None else v) for k, v in typed.items()})

        self._change(name, make)

    def _drag(self, name: str, value: float) -> None:
        if name in self.prior.named:
            self._change(name, lambda: self.prior.but(**{name: value}), dragging=True)

    def _fit_interval(self) -> None:
        ends = [entry.value() for entry in self.interval]
        if None not in ends:
            self._change("interval", lambda: self.prior.holding_95_between(*map(checked, ends)))

    def _truncate(self) -> None:
        def make() -> Prior:
            low, high = (
                default if entry.value() is None else checked(entry.value(), -inf, inf)
                for entry, default in zip(self.bounds, (-inf, inf), strict=True)
            )
            return replace(self.prior, low=low, high=high)

        self._change("bounds", make)

    def _add(self) -> None:
        priors = self.draft.settings["priors"]
        self._place, copy = len(priors), str(self.prior)
        self.draft.edit(priors=[*priors, copy])

    def _remove(self) -> None:
        priors = self.draft.settings["priors"]
        self.draft.edit(priors=[*priors[: self._place], *priors[self._place + 1 :]])
