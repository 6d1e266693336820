"""How a setting is declared: once, for the panel, the flags, the saved file and the API."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError
from pydantic.fields import FieldInfo

from bayes_gui.text.errors import InputError
from bayes_gui.text.expression import calculate
from bayes_gui.text.language import _
from bayes_gui.text.numbers import out_of_range

# Squares of ratios of such numbers still fit a float.
LARGEST, SMALLEST = 1e60, 1e-60
T = TypeVar("T")
Given = Mapping[str, Any]
"""Settings as the user gave them, before any check."""


@dataclass(frozen=True)
class Look:
    """How a setting is entered. It stands among the annotations of the setting's type."""

    kind: Literal["number", "text", "lines", "values", "tick", "prior"] = "number"
    when: Callable[[Given], object] = lambda given: True
    """Whether the panel shows it."""
    hint: str = ""
    """What its field says while it is empty."""
    repeats: bool = False
    """Whether its flag may be given several times."""
    families: tuple[str, ...] = ()
    """Of a prior, those that the panel offers."""


def look_of(field: FieldInfo) -> Look:
    return next((each for each in reversed(field.metadata) if isinstance(each, Look)), Look())


def setting(default: Any, label: str, help: str) -> Any:
    return Field(default, title=label, description=help)


def checked(value: object, low: float = -LARGEST, high: float = LARGEST) -> float:
    """A number within bounds, from a number or from typed text."""
    number = calculate(value) if isinstance(value, str) else value
    if isinstance(number, bool) or not isinstance(number, Real):
        raise InputError(_("“{text}” is not a number.").format(text=str(value)[:40]))
    if not low <= number <= high:  # type: ignore[operator]
        if low == SMALLEST and number <= 0:
            raise InputError(_("Must be greater than 0."))
        raise out_of_range(low, high)
    return float(number)


def checked_whole(value: object, low: int, high: int) -> int:
    number = checked(value, low, high)
    if not number.is_integer():
        raise InputError(_("Must be a whole number."))
    return int(number)


def chosen(value: object, names: Iterable[str], field: str = "") -> str:
    name = str(value).strip().lower()
    if name not in names:
        raise InputError(
            _("“{text}” is not one of {names}.").format(text=name[:40], names=", ".join(names)),
            field,
        )
    return name


def is_blank(value: object) -> bool:
    """Whether a setting says nothing. A zero says something."""
    return value is None or value is False or value in ("", ())


def one_line(text: object) -> str:
    """Without the control characters that would break a table or an XML file."""
    return " ".join(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", str(text)).split())[:200]


def each(parse: Callable[[Any], T], items: Any) -> tuple[T, ...]:
    """A list of settings, or one by itself."""
    many = isinstance(items, Iterable) and not isinstance(items, str)
    parsed = tuple(map(parse, items if many else [items]))
    if not parsed:
        raise InputError(_("Enter at least one value."))
    return parsed


def parsed_by(parse: Callable[[Any], object], optional: bool = False) -> PlainValidator:
    return PlainValidator(lambda value: None if optional and value is None else parse(value))


def between(low: float = -LARGEST, high: float = LARGEST, optional: bool = False) -> PlainValidator:
    return parsed_by(lambda value: checked(value, low, high), optional)


def whole_number(low: int, high: int, optional: bool = False) -> PlainValidator:
    return parsed_by(lambda value: checked_whole(value, low, high), optional)


def one_of(names: Iterable[str]) -> PlainValidator:
    return parsed_by(lambda value: chosen(value, names))


Line = Annotated[str, parsed_by(one_line), Look("text")]


def parsed_as(field: FieldInfo, value: Any) -> Any:
    """As one setting would take it, apart from the others."""
    parsers = [each.func for each in field.metadata if isinstance(each, PlainValidator)]
    return parsers[0](value) if parsers else value  # type: ignore[call-arg]


class Settings(BaseModel):
    """Frozen and validated. A mistake raises `InputError`, with the setting in its `field`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as failure:
            mistake = failure.errors()[0]
            field = str(mistake["loc"][0]) if mistake["loc"] else ""
            cause = mistake.get("ctx", {}).get("error")
            if isinstance(cause, InputError):
                raise InputError(str(cause), field or cause.field) from None
            if mistake["type"] == "extra_forbidden":
                raise InputError(_("There is no such setting."), field) from None
            raise InputError(_("This is the wrong kind of value."), field) from None

    def settings(self) -> dict[str, Any]:
        """What would make it again."""
        return {name: getattr(self, name) for name in type(self).model_fields}

    def but(self, **changes: Any) -> Self:
        """A validated copy with some settings changed."""
        return type(self)(**{**self.settings(), **changes})

    def copied(self, **changes: Any) -> Self:
        """Without checks, for a part of settings that have passed them."""
        return self.model_copy(update=changes)

    @classmethod
    def label(cls, name: str) -> str:
        return _(cls.model_fields[name].title or name)

    @classmethod
    def help(cls, name: str) -> str:
        return _(cls.model_fields[name].description or "")
