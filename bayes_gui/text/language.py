"""Translation. English is the source language, and the default until `set_language` is called."""

import locale
import os
from functools import cache
from importlib.resources import files

LANGUAGES = {"en": "English", "ja": "日本語"}

_current = "en"


def _(message: str) -> str:
    """The message in the current language."""
    return _catalogue(_current).get(message, message)


def N_(message: str) -> str:
    """Mark a message for the catalogue; `_` translates it when it is shown."""
    return message


def language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


def system_language() -> str:
    """The language that the environment asks for, if it is one of ours."""
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    code = next(filter(None, variables), locale.getlocale()[0] or "")[:2].lower()
    return code if code in LANGUAGES else "en"


@cache
def _catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    messages: dict[str, str] = {}
    for part in (files("bayes_gui_resources.translations") / code).iterdir():
        with part.open("rb") as file:
            messages |= {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id}
    return messages
