"""The settings as they stand in the panel, which may not make a valid experiment yet."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from PySide6.QtCore import QObject, Signal

from bayes_gui.declaration import Given
from bayes_gui.experiment.cases import Plan, plan_cases
from bayes_gui.experiment.settings import WITHOUT_UNITS, Experiment, with_model
from bayes_gui.experiment.suggested import EDITED
from bayes_gui.experiment.switching import Position, completed, retyped, switch
from bayes_gui.gui.state.document import Cause, Document
from bayes_gui.models import DIFFERENCES, MODELS
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.models.base.model import Model
from bayes_gui.models.base.parts import Dial
from bayes_gui.models.base.two_groups import SECOND
from bayes_gui.models.choosing import USUAL, model_meant, with_values_read
from bayes_gui.models.priors.prior import Prior
from bayes_gui.storage.opening import opening_view
from bayes_gui.text.errors import InputError
from bayes_gui.text.numbers import rounded

_OF_ANY_MODEL = ("null", "rope", "methods")


class Draft(QObject):
    """A valid draft goes straight to the document. A mistake waits here for the next edit."""

    changed = Signal(bool)
    """True if the change is the user's own, so that a field being typed in is left alone."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.settings: dict[str, Any] = document.experiment.settings()
        """Flat. While they make no experiment, those that the user has not given may be missing."""
        self.mistake: InputError | None = None
        self._model_is_chosen = False  # Until it is, the values decide it.
        self._sources: dict[str, bool] = {}
        """Whether each had two groups when it was last chosen, the newest last."""
        self._views: dict[Position, str] = {}
        self._left: dict[tuple[Position, str, bool], Given] = {}
        """The settings as they last were with each of the model's switches on, and off."""
        document.changed.connect(self._follow)

    @property
    def kind(self) -> type[Model]:
        return MODELS[self.settings["model"]]

    @property
    def position(self) -> Position:
        return Position.of(self.settings)

    @property
    def source(self) -> str:
        return self.position.source

    @property
    def is_elsewhere(self) -> bool:
        """Whether a mistake has left the experiment behind, at another position."""
        return self.position != self.document.position

    def edit(self, dragging: bool = False, /, **changes: Any) -> None:
        for name, each in self.kind.switches.items():
            self._left[self.position, name, each.is_on(self.settings)] = dict(self.settings)
        self.settings |= changes
        if changes.keys() & self.position.data:
            self.document.note_typed_data()
        self._apply(lambda: self._build(new_values=VALUES in changes), dragging)

    def enter(self, key: str, value: object) -> None:
        changes = self.kind.typing(self.settings, key, value)
        if SECOND.get(key, key) == VALUES:
            applied = self.document.experiment.settings()
            changes = {**retyped(self.settings | {key: value}, applied, key), **changes}
        for name, each in self.kind.switches.items():
            if each.is_on({**self.settings, **changes}) and not each.is_on(self.settings):
                changes = {**self._turned(name, True), **changes}
        self.edit(**changes)

    def turn(self, name: str, on: bool) -> None:
        """One of the model's own switches."""
        self.edit(**self._turned(name, on))

    def follow(self, key: str) -> None:
        self.derive(lambda: Experiment(**self.settings).following(key))

    @property
    def dials(self) -> dict[str, Dial]:
        return {} if self.is_elsewhere else self.document.experiment.problem.dials()

    def move(self, key: str, value: float) -> None:
        if dial := self.dials.get(key):
            self.edit(True, **dial.moved(value))

    def edit_prior(self, index: int, prior: Prior, dragging: bool = False) -> None:
        priors, marks = list(self.settings["priors"]), dict(self.settings.get("suggested", ()))
        if priors[index] in marks and str(prior) not in priors:
            marks[str(prior)] = EDITED
        priors[index] = str(prior)
        self.edit(dragging, priors=priors, suggested=tuple(marks.items()))

    def drag(self, place: int, setting: str, value: float) -> None:
        """Move a chart's `Handle`. The prior's is the peak of the prior of the case at `place`."""
        if self.mistake and self.settings.get("model") != self.document.experiment.model:
            return
        if setting != "prior":
            self.edit(True, **{setting: value})
        elif plan := self._plan(place):
            self.edit_prior(plan.at["prior"], plan.prior.with_peak(value), dragging=True)

    def start_chains(self, place: int, x: float, y: float) -> None:
        """At a point of the joint plot, with the way in from there on show."""
        if (plan := self._plan(place)) and "start" in plan.choice.takes:
            methods, warm_up = list(self.settings["methods"]), plan.choice.options.warmup or 0
            choice = plan.choice.but(start=rounded(x, 6), start2=rounded(y, 6), warmup=warm_up)
            methods[plan.at["method"]] = str(choice)
            self.edit(methods=methods)

    def choose_model(self, name: str) -> None:
        """With the source that the user chose last, of those that it has."""
        self._model_is_chosen, sources = True, MODELS[name].sources
        if name == self.settings["model"]:
            self.edit()
            return
        source = next((s for s in reversed(self._sources) if s in sources), next(iter(sources)))
        two_groups = self._sources.get(source, False) and MODELS[name] in DIFFERENCES
        self._switch(Position(name, source, two_groups))

    def choose_source(self, source: str, two_groups: bool | None = None) -> None:
        """By default with as many groups as it last had, or else as there are now."""
        if two_groups is None:
            two_groups = self._sources.get(source, self.position.two_groups and source != SIMULATED)
        to = Position(self.settings["model"], source, two_groups)
        self._note_source(to)
        if to != self.position:
            self._switch(to)

    def go_back(self) -> None:
        """To where the experiment is, if a mistake has left it behind."""
        if (position := self.document.position) != self.position:
            self._note_source(position)
            self._switch(position)

    def resume(self, typed: Given) -> None:
        """Take up settings that may make no experiment yet."""
        kept = {key: self.settings[key] for key in WITHOUT_UNITS}
        self.settings = completed({"model": USUAL, **kept, **typed})
        self._note_source(self.position)
        self.derive(lambda: self._build(new_values=True))

    def derive(self, make: Callable[[], Experiment]) -> None:
        """Put another experiment in the draft's place, and show all of it afresh."""
        self._apply(make)
        self.changed.emit(False)

    def complain(self, mistake: InputError) -> None:
        self.mistake = mistake
        self.changed.emit(True)

    def _turned(self, name: str, on: bool) -> Given:
        before = self._left.get((self.position, name, on), {})
        return self.kind.switches[name].turned(self.settings, on, before)

    def _switch(self, to: Position) -> None:
        self._views[self.position] = self.document.display.view
        self.settings, self.document.aside = switch(self.settings, self.document.aside, to)
        self.derive(lambda: Experiment(**self.settings))
        if not self.mistake and to in self._views:
            self.document.show(view=self._views[to])

    def _note_source(self, position: Position) -> None:
        self._sources.pop(position.source, None)
        self._sources[position.source] = position.two_groups

    def _apply(self, make: Callable[[], Experiment], dragging: bool = False) -> None:
        before, asked = self.document.experiment, self.position
        try:
            experiment = make()
        except InputError as mistake:
            self.document.hold(dict(self.settings) if self._has_unapplied_data() else {})
            self.complain(mistake)
            return
        self.settings, self.mistake = experiment.settings(), None
        if self.position != asked:  # As when “6 of 9” is typed among the values.
            self._note_source(self.position)
        self.document.edit(experiment, dragging)
        if (view := opening_view(experiment)) != opening_view(before):
            self.document.show(view=view)
        self.changed.emit(True)

    def _build(self, new_values: bool) -> Experiment:
        if new_values and (meant := self._model_meant()) != self.settings["model"]:
            kept = {key: self.settings.get(key) for key in _OF_ANY_MODEL}
            self.settings = completed(with_model(self.settings, meant) | kept)
        settings = self.settings
        try:
            made = Experiment(**settings)
        except InputError as mistake:
            if mistake.field not in ("follow", "parameters"):
                raise
            shown = settings.get("parameters") and "*"  # An unknown has been renamed.
            made = Experiment(**settings | {"follow": None, "parameters": shown})
        return made if self.is_elsewhere else made.with_nulls_as_in(self.document.experiment, {})

    def _model_meant(self) -> str:
        """By the values, unless the user has said something that settles it."""
        settings = self.settings
        settled = (
            self._model_is_chosen
            or tuple(settings["priors"]) != (self.kind.default_prior(self.source),)
            or isinstance(settings.get("sigma"), float)
        )
        if settled or self.source != VALUES:
            return str(settings["model"])
        telling = (VALUES, "values2", "exposures", "paired", "tails", "sigma_prior")
        return model_meant(with_values_read({k: settings[k] for k in telling if settings.get(k)}))

    def _plan(self, place: int) -> Plan | None:
        """Of a plot on show, unless the draft has moved on from what it shows."""
        experiment = self.document.experiment
        current = self.settings == experiment.settings()
        return next(islice(plan_cases(experiment), place, None), None) if current else None

    def _has_unapplied_data(self) -> bool:
        data = {key: self.settings.get(key) for key in self.position.data}
        applied = self.document.experiment.settings()
        blank = all(value is None or not str(value).strip() for value in data.values())
        return not blank and any(value != applied.get(key) for key, value in data.items())

    def _follow(self, cause: Cause) -> None:
        document, settings = self.document, self.document.experiment.settings()
        if cause is Cause.OPENED:
            usual = document.experiment.simulated and document.experiment.model == USUAL
            self._model_is_chosen = not usual or bool(document.aside)
            self._views, self._left = {}, {}
            self._sources = {position.source: position.two_groups for position in document.aside}
        if cause in (Cause.OPENED, Cause.RECALLED) or self.settings != settings:
            self.settings, self.mistake = settings, None
            self._note_source(self.position)
            self.changed.emit(False)
