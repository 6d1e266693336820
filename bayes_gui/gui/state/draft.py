"""The settings as they stand in the panel, which may not make a valid experiment yet."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from PySide6.QtCore import QObject, Signal

from bayes_gui.experiment.cases import Plan, plan_cases
from bayes_gui.experiment.settings import ABOUT_THE_VALUES, Experiment, with_model
from bayes_gui.experiment.suggested import EDITED
from bayes_gui.gui.state.document import Cause, Document
from bayes_gui.models import MODELS
from bayes_gui.models.choosing import USUAL, fields_of, model_meant, with_values_read
from bayes_gui.models.model import SIMULATED, VALUES, Model
from bayes_gui.models.priors import Prior
from bayes_gui.models.two_groups import SECOND
from bayes_gui.storage.opening import opening_view
from bayes_gui.text.errors import InputError
from bayes_gui.text.numbers import rounded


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
        document.changed.connect(self._follow)

    @property
    def kind(self) -> type[Model]:
        return MODELS[self.settings["model"]]

    @property
    def source(self) -> str:
        return self.kind.source_of(self.settings)

    @property
    def has_second_group(self) -> bool:
        return any(self.settings.get(key) is not None for key in SECOND)

    def edit(self, dragging: bool = False, /, **changes: Any) -> None:
        self.settings |= changes
        self._apply(lambda: self._build(new_values=VALUES in changes), dragging)
        if self.source != SIMULATED and changes.keys() & self._data_keys():
            self.document.note_typed_data(self.source, self._unfinished_data())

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
        """The user's values, or their summary, go with them if the new model can take them."""
        self._model_is_chosen, kind = True, MODELS[name]
        if name == self.settings["model"]:
            self.edit()
        elif self.source != SIMULATED and self.source in kind.sources:
            self.settings = with_model(self.settings, name)
            self._restart()
        elif not self.resume(next(iter(kind.sources)), name):
            self.start_over(model=name, **kind.example)

    def start_over(self, **data: Any) -> None:
        """Other data, with the defaults that go with them."""
        kept = {key: self.settings[key] for key in ("model", "draws", "seed", "level")}
        self.settings = kept | data
        self._restart()

    def resume(self, source: str, model: str = "") -> bool:
        """Go back to what was last entered for a source, typos and all. False if nothing was."""
        latest, typed = self.document.latest.get(source), self.document.unfinished.get(source, {})
        if source == SIMULATED or (latest and model and latest.model != model):
            return False
        if latest and typed.get("model", latest.model) == latest.model:
            self.settings = latest.settings() | typed
            self._restart()
        elif typed:
            self.start_over(**typed)
        return bool(latest or typed)

    def derive(self, make: Callable[[], Experiment]) -> None:
        """Put another experiment in the draft's place, and show all of it afresh."""
        self._apply(make)
        self.changed.emit(False)

    def complain(self, mistake: InputError) -> None:
        self.mistake = mistake
        self.changed.emit(True)

    def _apply(self, make: Callable[[], Experiment], dragging: bool = False) -> None:
        before = self.document.experiment
        try:
            experiment = make()
        except InputError as mistake:
            self.complain(mistake)
            return
        self.settings, self.mistake = experiment.settings(), None
        self.document.edit(experiment, dragging)
        if (view := opening_view(experiment)) != opening_view(before):
            self.document.show(view=view)
        self.changed.emit(True)

    def _restart(self) -> None:
        self._fill_in_lists()
        self.derive(lambda: self._build(new_values=True))

    def _fill_in_lists(self) -> None:
        """The forms need these, even while the settings make no experiment."""
        lists = {
            key: Experiment.model_fields[key].default for key in ("methods", "copies", "repeats")
        }
        self.settings = {"priors": self._default_priors, **lists, **self.settings}

    @property
    def _default_priors(self) -> tuple[str]:
        return (self.kind.default_prior(self.source),)

    def _build(self, new_values: bool) -> Experiment:
        if new_values and (meant := self._model_meant()) != self.settings["model"]:
            self.settings = with_model(self.settings, meant)
            self._fill_in_lists()
        return Experiment(**self.settings)

    def _model_meant(self) -> str:
        """By the values, unless the user has said something that settles it."""
        settings = self.settings
        settled = (
            self._model_is_chosen
            or tuple(settings["priors"]) != self._default_priors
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

    def _data_keys(self) -> set[str]:
        source = self.kind.sources[self.source]
        first = {*source.needs, *({"sd"} & {*source.also})}
        return first | {key for key, mirrored in SECOND.items() if mirrored in first}

    def _unfinished_data(self) -> dict[str, Any]:
        """The data as typed, if there are any and the document lacks them."""
        data = {key: self.settings.get(key) for key in self._data_keys()}
        applied = self.document.experiment.settings()
        blank = all(value is None or not str(value).strip() for value in data.values())
        if blank or all(value == applied.get(key) for key, value in data.items()):
            return {}
        about = (key for key in ABOUT_THE_VALUES if key in fields_of(self.settings["model"]))
        return {"model": self.settings["model"], **data, **{k: self.settings.get(k) for k in about}}

    def _follow(self, cause: Cause) -> None:
        experiment = self.document.experiment
        if cause is Cause.OPENED:
            self._model_is_chosen = not (experiment.simulated and experiment.model == USUAL)
        if cause is Cause.OPENED or self.settings != experiment.settings():
            self.settings, self.mistake = experiment.settings(), None
            self.changed.emit(False)
