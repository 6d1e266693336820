"""The panel's rows for the prior, or for one of several."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf, isfinite

from bayes_gui.declaration import checked, look_of
from bayes_gui.gui.controls import Choice, ValueSlider, button, describe, tick_box
from bayes_gui.gui.entries import NumberEntry
from bayes_gui.gui.panel.draft_form import DraftForm
from bayes_gui.gui.panel.prior_preview import PriorPreview
from bayes_gui.gui.state.draft import Draft
from bayes_gui.models.priors.families import FAMILIES
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

_PARAMETERS = {p.key: p for name in ("student", *FAMILIES) for p in FAMILIES[name].parameters}
_SLIDING = ("loc", "scale", "a", "b", "shape", "rate", "meanlog", "sdlog")


class PriorForm(DraftForm):
    """For the experiment's priors. A subclass can edit another setting in the same way."""

    row = "priors"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._place = 0
        self.which = Choice({})
        self.which.activated.connect(self._select)
        self.add("which", _("Editing"), _("Which of the compared priors to edit."), self.which)
        self.family = Choice({})
        self.family.chosen.connect(self._choose_family)
        self.add(self.row, _("Family"), _("The shape of the prior."), self.family)

        self.parameters = {name: NumberEntry() for name in _PARAMETERS}
        self.sliders = {name: ValueSlider() for name in _SLIDING}
        for name, entry in self.parameters.items():
            entry.entered.connect(partial(self._enter, name))
            sliders = [self.sliders[name]] if name in self.sliders else []
            self.add(name, _(_PARAMETERS[name].label), _(_PARAMETERS[name].tip), entry, *sliders)
        for name, slider in self.sliders.items():
            slider.dragged.connect(partial(self._drag, name))
        self.preview = PriorPreview()
        self.add("preview", "", _("The prior's curve, with its central 95% shaded."), self.preview)

        tip = _("Set the prior by an interval, or truncate it.")
        self.more = tick_box(_("More options"), tip, lambda _ticked: self.refresh())
        self.add("more", "", "", self.more)
        self.interval = self._add_pair(
            "interval", _("95% between"), _("Give the prior 95% between these."), self._fit_interval
        )
        self.bounds = self._add_pair(
            "bounds", _("Truncate to"), _("Allow only values between these."), self._truncate
        )
        for entry, hint in zip(self.bounds, ("−∞", "∞"), strict=True):
            entry.setPlaceholderText(hint)
        self.add_prior = button(_("Add"), _("Compare one more prior."), self._add)
        self.remove_prior = button(_("Remove"), _("Stop comparing this prior."), self._remove)
        self.add("list", _("Priors"), "", self.add_prior, self.remove_prior)

    @property
    def texts(self) -> Sequence[str]:
        return list(self.draft.settings["priors"]) if self.draft.kind.families else []

    @property
    def families(self) -> tuple[str, ...]:
        return self.draft.kind.families

    @property
    def span(self) -> tuple[float, float]:
        """The range of the unknown that the prior is on."""
        return self.draft.kind.prior_range

    @property
    def units(self) -> tuple[float, float]:
        return self.draft.document.experiment.problem.units()

    @property
    def prior(self) -> Prior:
        return Prior.parse(self.texts[self._place])

    def store(self, prior: Prior, dragging: bool) -> None:
        self.draft.edit_prior(self._place, prior, dragging)

    def refresh(self, typing: bool = False) -> None:
        if not (priors := self.texts):
            return
        self._place = min(self._place, len(priors) - 1)
        prior = self.prior
        labels = {str(i): Prior.parse(text).label() for i, text in enumerate(priors)}
        self.which.offer(labels, str(self._place))
        self.reveal("which", len(priors) > 1)
        offered = (*self.families, prior.family)
        self.family.offer({name: FAMILIES[name].label for name in offered}, prior.family)
        for name, entry in self.parameters.items():
            self.reveal(name, name in prior.named)
            entry.show_value(prior.named.get(name), typing)
        for parameter, value in zip(
            FAMILIES[prior.family].parameters, prior.arguments, strict=True
        ):
            self.relabel(parameter.key, _(parameter.label), _(parameter.tip))
            if slider := self.sliders.get(parameter.key):
                spreads = {"loc": max(self.units[1], prior.named.get("scale", 0)), "meanlog": 0.5}
                limits = (
                    self.span
                    if parameter.key == "loc" and self.span[0] <= value <= self.span[1]
                    else (parameter.low, parameter.high)
                )
                slider.show_value(value, spreads.get(parameter.key), limits)
                slider.setEnabled(bool(value) or parameter.key in spreads)
        for entry, bound in zip(self.bounds, (prior.low, prior.high), strict=True):
            entry.show_value(bound if isfinite(bound) else None, typing)
        if not typing and (isfinite(prior.low) or isfinite(prior.high)):
            self.more.setChecked(True)
        for row in ("interval", "bounds"):
            self.reveal(row, self.more.isChecked())
        self.reveal("list", self.more.isChecked() and self.row == PriorForm.row)
        self.remove_prior.setEnabled(len(priors) > 1)
        self.preview.show_prior(prior.distribution.within(*self.span))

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
        if not self.texts:
            return
        try:
            prior = make()
        except InputError as mistake:
            self.draft.complain(
                InputError(str(mistake), row if row == self.row else f"{self.row}.{row}")
            )
        else:
            self.store(prior, dragging)

    def _select(self, place: int) -> None:
        self._place = place
        self.refresh()

    def _choose_family(self, family: str) -> None:
        old = self.prior
        centre, spread = self.units
        wide = spread if isfinite(self.span[0]) else 10 * spread
        placing = old.placing or (centre, wide)
        if family != old.family:
            self._change(
                self.row,
                lambda: replace(Prior.around(family, *placing), low=old.low, high=old.high),
            )

    def _enter(self, name: str) -> None:
        def make() -> Prior:
            # All the fields, so that two bounds can pass each other on the way to new values.
            typed = {each: self.parameters[each].value() for each in self.prior.named}
            return self.prior.but(**{k: checked("" if v is None else v) for k, v in typed.items()})

        self._change(name, make)

    def _drag(self, name: str, value: float) -> None:
        if self.texts and name in self.prior.named:
            self._change(name, lambda: self.prior.but(**{name: value}), dragging=True)

    def _fit_interval(self) -> None:
        ends = [entry.value() for entry in self.interval]
        instead = next(name for name in self.families if FAMILIES[name].parameters)
        if None not in ends:
            self._change(
                "interval",
                lambda: self.prior.holding_95_between(checked(ends[0]), checked(ends[1]), instead),
            )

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


class OtherPriorForm(PriorForm):
    """For a prior that is a setting of the model, and not one of those that are compared."""

    def __init__(self, draft: Draft, row: str) -> None:
        self.row = row
        super().__init__(draft)

    @property
    def texts(self) -> Sequence[str]:
        return [text] if (text := self.draft.settings.get(self.row)) else []

    @property
    def families(self) -> tuple[str, ...]:
        return look_of(self.field(self.row)).families

    @property
    def span(self) -> tuple[float, float]:
        quantities = self.draft.document.experiment.problem.quantities.values()
        return next(((q.low, q.high) for q in quantities if q.prior == self.row), (-inf, inf))

    @property
    def units(self) -> tuple[float, float]:
        centre, spread = super().units
        return spread if isfinite(self.span[0]) else centre, spread

    def store(self, prior: Prior, dragging: bool) -> None:
        self.draft.edit(dragging, **{self.row: str(prior)})
