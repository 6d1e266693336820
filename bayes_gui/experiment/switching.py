"""A switch of model, of source or to two groups. What does not apply is set aside, and switching
back restores it. The settings here are flat, and may be as typed, with mistakes."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from bayes_gui.declaration import Given, chosen, is_blank, parsed_as
from bayes_gui.experiment.settings import ABOUT_THE_VALUES, WITHOUT_UNITS, Experiment, every_setting
from bayes_gui.models import DIFFERENCES, MODELS
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.models.base.two_groups import SECOND
from bayes_gui.models.choosing import fields_of
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

Key = TypeVar("Key")
_EVERYWHERE = (*WITHOUT_UNITS, "noise")
_LISTS = ("methods", "copies", "repeats")
_ONE_GROUP_ONLY = ("sizes", "tails", "sigma_prior", "paired")
_OF_THE_QUANTITIES = ("null", "rope", "nulls", "follow", "parameters")
_TWO_GROUPS_ONLY = (*SECOND, "group1", "group2", "equal_sigma")
_NOT_OF_A_SUMMARY = (VALUES, "values2", "sizes", "tails", "success", *ABOUT_THE_VALUES)


class Position(NamedTuple):
    """Of the panel's three switches."""

    model: str
    source: str
    two_groups: bool

    @classmethod
    def of(cls, settings: Given) -> "Position":
        two_groups = any(settings.get(key) is not None for key in SECOND)
        return cls(settings["model"], MODELS[settings["model"]].source_of(settings), two_groups)

    @property
    def label(self) -> str:
        kind = MODELS[self.model]
        return f"{_(kind.title)} · {_(kind.sources[self.source].label)}"

    @property
    def needs(self) -> list[str]:
        first = MODELS[self.model].sources[self.source].needs
        return [*first, *(f"{key}2" for key in first if self.two_groups)]

    @property
    def data(self) -> list[str]:
        """The settings that are typed observations, or figures of them."""
        return [*self.needs, "sd", "sd2", "exposures", "exposures2"] if self.needs else []

    def shares(self, other: "Position") -> list[str]:
        """The data that go with the user from one to the other: what both declare alike."""
        if self.source != other.source or self.source == SIMULATED:
            return []
        own, theirs = fields_of(self.model), fields_of(other.model)
        data = {*self.data, "name", "unit", "success", "group1", "group2", *ABOUT_THE_VALUES}
        barred = {key for each in (self, other) for key in each.barred}
        if self.two_groups != other.two_groups:  # These speak of both groups, if there are two.
            barred |= {"data_file", "left_out"}
        return [
            key
            for key in (own.keys() & theirs.keys() & data) - barred
            if own[key].description == theirs[key].description
        ]

    @property
    def barred(self) -> tuple[str, ...]:
        return _ONE_GROUP_ONLY if self.two_groups else _TWO_GROUPS_ONLY


Aside = Mapping[Position, Given]
"""The settings that each position was left with, the newest last."""


def switch(settings: Given, aside: Aside, to: Position) -> tuple[dict[str, Any], Aside]:
    """The settings to go on with, and what is then set aside."""
    here = Position.of(settings)
    kept = _without(aside, [here]) | {here: filled(settings)}
    arrived = _arrive(to, settings, kept)
    for position in _without(kept, [to]):
        others = _without(kept, [position])
        restored, anew = (filled(_arrive(position, arrived, each)) for each in (kept, others))
        if restored == anew:  # It has nothing of its own to keep.
            kept = others
        else:
            kept[position] = _without(kept[position], [*_EVERYWHERE, "model", *position.shares(to)])
    return arrived, kept


def retyped(settings: Given, applied: Given, key: str) -> Given:
    """What a file said of its values holds for as long as they are the file's."""
    of_the_other = "without2" if key == VALUES else "without"
    said = (settings.keys() & ABOUT_THE_VALUES) - {
        "paired",
        "exposures",
        "exposures2",
        of_the_other,
    }
    return {each: applied.get(each) if settings[key] == applied.get(key) else None for each in said}


def completed(settings: Given) -> dict[str, Any]:
    """With the lists that the panel needs, even while the settings make no experiment."""
    position = Position.of(settings)
    lists = {key: Experiment.model_fields[key].default for key in _LISTS}
    return {"priors": (MODELS[position.model].default_prior(position.source),), **lists, **settings}


def from_table(table: Given) -> tuple[Position, Given]:
    """What the user could have typed is checked when they come back to it, and the rest here."""
    model = chosen(table["model"], MODELS, "model")
    source = chosen(table["source"], MODELS[model].sources, "source")
    two_groups = bool(table["two_groups"]) and source != SIMULATED and MODELS[model] in DIFFERENCES
    settings, fields = {}, every_setting() | fields_of(model)
    for key in table.keys() - {*Position._fields}:
        if key not in fields:
            raise InputError(_("There is no such setting."), key)
        typed = isinstance(table[key], str | int | float) and key not in ("priors", "methods")
        as_typed = typed and fields[key].title
        settings[key] = table[key] if as_typed else parsed_as(fields[key], table[key])
    return Position(model, source, two_groups), settings


def _arrive(to: Position, settings: Given, aside: Aside) -> dict[str, Any]:
    arrived = dict(aside[to] if to in aside else _fresh(to, settings))
    for position, left in (*aside.items(), (Position.of(settings), settings)):
        arrived |= {key: left.get(key) for key in to.shares(position)}
    arrived |= {key: settings.get(key) for key in _EVERYWHERE}
    given = {key: value for key, value in arrived.items() if value is not None}
    return completed({**dict.fromkeys(to.needs, ""), **given, "model": to.model})


def _fresh(to: Position, settings: Given) -> Given:
    """The same model keeps what still applies: with or without a second group, or to a summary."""
    here = Position.of(settings)
    if here._replace(two_groups=to.two_groups) == to:
        same_priors = DIFFERENCES[MODELS[to.model]].priors_keep_their_meaning
        priors = () if same_priors else ("priors", "suggested")
        return _without(settings, (*_OF_THE_QUANTITIES, *priors, *to.barred))
    summarises = here.source == VALUES and to.source != SIMULATED and not settings.get("groups")
    if summarises and here._replace(source=to.source) == to:
        with suppress(InputError):
            summary = Experiment(**settings).problem.summarised()
            return _without(settings, _NOT_OF_A_SUMMARY) | summary
    return MODELS[to.model].example


def _without(items: Mapping[Key, Any], keys: Collection[Key]) -> dict[Key, Any]:
    return {key: value for key, value in items.items() if key not in keys}


def filled(settings: Given) -> dict[str, Any]:
    """Whole if they make an experiment, and without the blanks."""
    with suppress(InputError):
        settings = Experiment(**settings).settings()
    return {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in settings.items()
        if not is_blank(value)
    }
