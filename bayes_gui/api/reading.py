"""Reading a data file with options as a script gives them."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from bayes_gui.datafiles import Decisions, Undecided, read_observations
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
_FLAG = re.compile(r"--([a-z-]+)(?: (point|comma|skip|keep|yes|none|no))?")
_CODE_FLAGS = re.compile(r"--missing=([-+.\de]+(?: --missing=[-+.\de]+)*)")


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


def in_keywords(message: str) -> str:
    """The message with the reader's flags as Python spells them."""

    def keyword(flag: re.Match[str]) -> str:
        if (name := flag[1].replace("-", "_")) not in OPTIONS:
            return flag[0]
        value = f'"{flag[2]}"' if flag[2] else "True" if OPTIONS[name] is bool else "…"
        return f"{name}={value}"

    message = _CODE_FLAGS.sub(lambda m: f"missing=[{m[1].replace(' --missing=', ', ')}]", message)
    return _FLAG.sub(keyword, message)


@contextmanager
def asking_for_keywords() -> Iterator[None]:
    try:
        yield
    except Undecided as question:
        advice = str(question).removeprefix(question.problem)
        question.args = (question.problem + in_keywords(advice),)
        raise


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
