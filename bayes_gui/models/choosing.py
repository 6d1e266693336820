"""From flat settings to a model: which one they mean, and which of them are its own."""

from contextlib import suppress
from functools import cache
from math import sqrt
from typing import Any

from pydantic.fields import FieldInfo

from bayes_gui.declaration import Given, chosen
from bayes_gui.inference.distributions import Student
from bayes_gui.inference.exact.marginal import central_interval
from bayes_gui.models import DIFFERENCES, MODELS
from bayes_gui.models.base.data import Values
from bayes_gui.models.base.model import Model
from bayes_gui.models.base.observed import Observed
from bayes_gui.models.base.parts import Null
from bayes_gui.models.base.two_groups import SECOND
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

USUAL = next(iter(MODELS))
_NOT_SETTINGS = ("first", "second")


@cache
def fields_of(name: str) -> dict[str, FieldInfo]:
    """Every setting of a model, those of its second group included."""
    kind = MODELS[name]
    fields = dict(kind.model_fields)
    if difference := DIFFERENCES.get(kind):
        fields |= {key: fields[first] for key, first in SECOND.items() if first in fields}
        fields |= {
            k: v for k, v in difference.model_fields.items() if k not in (*fields, *_NOT_SETTINGS)
        }
    return fields


@cache
def all_fields() -> dict[str, FieldInfo]:
    """Where models share a setting, the first one's words describe it."""
    fields: dict[str, FieldInfo] = {}
    for name in MODELS:
        fields |= {key: field for key, field in fields_of(name).items() if key not in fields}
    return fields


def with_values_read(given: Given) -> dict[str, Any]:
    """Numbers are read once, here. What is not numbers is left for the model to read or refuse."""
    read = dict(given)
    for key in read.keys() & {"values", "values2"}:
        with suppress(InputError):
            read[key] = Values.of(read[key])
    return read


def model_meant(given: Given) -> str:
    """A model is meant if it claims the settings and has every one of them."""
    if "model" in given:
        return chosen(given["model"], MODELS, "model")
    keys = given.keys() & all_fields().keys()
    claimed = [name for name, kind in reversed(MODELS.items()) if kind.claims(given)]
    name = next((name for name in claimed if keys <= fields_of(name).keys()), claimed[0])
    if name == USUAL and _may_be_counts(given, keys):
        raise InputError(
            _(
                "These may be counts, and a Normal model would give them a mean that could be "
                "below zero. Choose the model: rate if they are counts, and mean if not."
            ),
            "model",
        )
    return name


def build_model(name: str, given: Given) -> Model:
    kind, fields = MODELS[name], fields_of(name)
    if stray := [key for key in given if key not in fields]:
        known = stray[0] in all_fields()
        message = (
            _("This does not apply to the model “{model}”.")
            if known
            else _("There is no such setting.")
        )
        raise InputError(message.format(model=name), stray[0])
    if given.keys() & SECOND.keys():
        assert issubclass(kind, Observed)
        return DIFFERENCES[kind].of(kind, given)
    if alone := [key for key in given if key not in kind.model_fields and given[key]]:
        raise InputError(_("This applies only to a difference between two groups."), alone[0])
    return kind(**{key: value for key, value in given.items() if key in kind.model_fields})


def _may_be_counts(given: Given, keys: set[str]) -> bool:
    """Whole numbers, a zero among them, and nothing said that implies a mean."""
    groups = [given[key] for key in ("values", "values2") if key in given]
    priors = given.get("priors") or ()
    if priors or not groups or not all(isinstance(v, Values) and v.are_counts for v in groups):
        return False
    if any(keys <= fields_of(name).keys() for name in MODELS if "exposures" in fields_of(name)):
        for values in groups:
            n, mean, sd = values.summary
            if sd and not values.array.min():
                interval = central_interval(Student(mean, sd / sqrt(n), df=n - 1), 0.95)
                if interval[0] < 0:
                    return True
    return False


def from_flat(model: Model) -> Model:
    """Users give the followed quantity's null as `null`, where a model has the main one's."""
    followed = model.following(model.follow)
    return _with_the_null_of(followed, followed.follow, "")


def as_flat(model: Model) -> dict[str, Any]:
    return _with_the_null_of(model, "", model.follow).settings()


def exchanged(settings: Given, now: str, wanted: str) -> Given:
    """The changes that put one quantity's null among the others, and take another's from there."""
    nulls = dict(settings["nulls"]) | {now: Null(settings["null"], settings["rope"])}
    value, rope = nulls.pop(wanted, Null())
    others = tuple(sorted(pair for pair in nulls.items() if pair[1] != Null()))
    return {"null": value, "rope": rope, "nulls": others}


def _with_the_null_of(model: Model, now: str, wanted: str) -> Model:
    if now == wanted or model.always_tests:  # That null is part of the model, whatever is followed.
        return model
    main = next(iter(model.quantities))
    return model.copied(**exchanged(vars(model), now or main, wanted or main))
