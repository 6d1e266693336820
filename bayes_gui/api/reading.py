"""Reading a data file with options as a script gives them."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from bayes_gui.datafiles import Decisions, read_observations
from bayes_gui.datafiles.reading import excerpt
from bayes_gui.declaration import each
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

OPTIONS = {
    name: kind
    for name, kind in (get_type_hints(read_observations) | get_type_hints(Decisions)).items()
    if name not in ("path", "answers", "unticked", "return")
}
"""Whatever the reader takes by name, and its type."""
_LENIENT = ConfigDict(coerce_numbers_to_str=True)


def settings_in(
    file: Path, answers: dict[str, Any], tell: Callable[[str], object]
) -> dict[str, Any]:
    found = read_observations(file, **{name: _typed(name, answers[name]) for name in answers})
    for note in found.notes():
        tell(note)
    if pooled := found.extras.get("pooled"):
        hint = _("“{column}” seems to name groups. To keep them apart, give that column with --by.")
        tell(hint.format(column=excerpt(pooled)))
    return found.settings()


def _typed(name: str, value: object) -> Any:
    """So that column=2, header="no" and missing=-999 mean what they do as flags."""
    kind = OPTIONS[name]
    if get_origin(kind) in (Collection, Sequence, tuple):
        return each(str, value)
    try:
        return TypeAdapter(kind, config=_LENIENT).validate_python(value)
    except ValidationError:
        message = _("{name} cannot be “{text}”.").format(name=name, text=excerpt(str(value)))
        raise InputError(message, name) from None
