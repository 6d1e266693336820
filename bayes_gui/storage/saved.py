"""Saved experiments: a TOML file, or the same text inside an exported PNG or SVG."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import tomli_w

from bayes_gui.declaration import Given, checked, checked_whole, is_blank
from bayes_gui.experiment.cases import plan_cases
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.lesson import Lesson
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.switching import Aside, from_table
from bayes_gui.limits import MOST_BYTES
from bayes_gui.models.base.data import Noise, Values
from bayes_gui.models.base.parts import Null
from bayes_gui.storage.atomic import replacing
from bayes_gui.text.errors import InputError, unread
from bayes_gui.text.language import _
from bayes_gui.version import VERSION

FORMAT = 2
_TABLES = ("left_out", "groups", "suggested")
_PARTS = {"format", "versions", "lesson", "display", "noise", "experiment", "aside", "end"}
SUFFIXES = (".toml", ".png", ".svg")
METADATA_KEY, XML_NAMESPACE = "bayes-gui", "urn:bayes-gui:experiment"


class Saved(NamedTuple):
    experiment: Experiment
    display: Display
    aside: Aside
    """Only the window writes this, and never into a figure."""


def dumps(experiment: Experiment, display: Display, aside: Aside | None = None) -> str:
    settings = _as_table(experiment.settings())
    document: dict[str, Any] = {
        "format": FORMAT,
        "versions": {"bayes-gui": VERSION, "numpy": np.__version__},
        **_display_tables(display),
    }
    if experiment.simulated:
        settings["sizes"] = experiment.case_sizes
        sets = dict.fromkeys(plan.noise for plan in plan_cases(experiment))
        document["noise"] = [noise._asdict() for noise in sets if noise]
    document["experiment"] = settings
    if aside:
        document["aside"] = {
            str(number): position._asdict() | _as_table(left)
            for number, (position, left) in enumerate(aside.items(), 1)
        }
    # The closing table is how a file that was cut short is told from a whole one.
    return tomli_w.dumps({**document, "end": {}})


def _as_table(settings: Given) -> dict[str, Any]:
    table = {
        name: dict(value) if name in _TABLES else value
        for name, value in settings.items()
        if not is_blank(value) and name != "noise"
    }
    for name, value in list(table.items()):
        if name == "nulls":
            table[name] = {key: _as_table(Null(*null)._asdict()) for key, null in value}
        elif isinstance(value, Values):
            table[name] = list(table.pop(name))  # Last, since it can be long.
    return table


def loads(text: str) -> tuple[Experiment, Display]:
    return loads_whole(text)[:2]


def loads_whole(text: str) -> Saved:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _damaged(error) from None
    return from_document(document)


def from_document(document: dict[str, Any]) -> Saved:
    version = document.get("format")
    if type(version) is not int or version < 1:
        raise InputError(_("This is not a bayes-gui experiment: it has no format number."))
    if version > FORMAT:
        raise InputError(
            _("This file has format {version}, from a newer bayes-gui. Update to open it.").format(
                version=version
            )
        )
    if "versions" in document and "end" not in document:
        raise _damaged(_("its last line, [end], is missing"))
    if unknown := document.keys() - _PARTS:
        raise _damaged(f"{min(unknown)}: {_('There is no such setting.')}")
    if isinstance(late := document.get("end"), dict) and late:
        raise _damaged(_("“{name}” comes after the last line, [end]").format(name=min(late)))
    try:
        for older in range(version, FORMAT):
            document = _MIGRATIONS[older](document)
        stored = [_noise(**entry) for entry in document.get("noise", ())]
        differing = tuple(noise for noise in stored if noise != Noise.drawn(*noise.key))
        experiment = Experiment(**{**document["experiment"], "noise": differing})
        aside = dict(map(from_table, document.get("aside", {}).values()))
        return Saved(experiment.with_default_sizes_implied(), _display(document), aside)
    except InputError as error:
        raise _damaged(f"{error.field}: {error}".removeprefix(": ")) from None
    except (TypeError, KeyError, AttributeError, ValueError):
        raise _damaged(_("a table is missing or has the wrong form")) from None


def save(experiment: Experiment, display: Display, path: Path) -> None:
    with replacing(path) as file:
        file.write(dumps(experiment, display).encode())


def load(path: Path) -> tuple[Experiment, Display]:
    return load_whole(path)[:2]


def load_whole(path: Path) -> Saved:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(_("The file is larger than the limit of 200 MB."))
        text = _READERS[path.suffix.lower()](path)
    except InputError:
        raise
    except OSError as error:
        raise unread(path.name, error) from None
    except (ValueError, SyntaxError) as error:
        raise _damaged(error) from None
    if text is None:
        raise InputError(
            _("This figure holds no experiment. One of your own data does only if you ask.")
        )
    return loads_whole(text)


def _display_tables(display: Display) -> dict[str, Any]:
    shown = {name: value for name, value in display if value is not None}
    if (lesson := shown.pop("lesson", None)) is None:
        return {"display": shown}
    del shown["conceal"]  # That is only how far the lesson has got.
    if display.heading == lesson.title:
        del shown["heading"]
    return {"lesson": dict(lesson), "display": shown}


def _display(document: dict[str, Any]) -> Display:
    """A lesson's title heads its plots, unless the file gives them a heading of their own."""
    lesson = Lesson(**document.get("lesson", {}))
    taught = {"lesson": lesson, "heading": lesson.title} if lesson != Lesson() else {}
    return Display(**{**taught, **document.get("display", {})})


def _from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """It knew only the mean, whatever the values, left out only text, and drew every layer."""
    settings = {**document["experiment"], "model": "mean"}
    return document | {
        "experiment": settings | {"left_out": {"text": settings.get("left_out", 0)}},
        "display": {**document.get("display", {}), "hide": []},
    }


_MIGRATIONS = {1: _from_format_1}


def _noise(seed: object, n: object, repeat: object, mean: object, sd: object) -> Noise:
    key = checked_whole(seed, 0, 2**53), checked_whole(n, 1, 10**9), checked_whole(repeat, 0, 64)
    return Noise(*key, checked(mean, -100, 100), checked(sd, 0, 100))


def _damaged(cause: object) -> InputError:
    return InputError(_("The saved experiment is damaged: {cause}").format(cause=cause))


def _from_png(path: Path) -> str | None:
    from PIL import PngImagePlugin

    PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY = MOST_BYTES
    with PngImagePlugin.PngImageFile(path) as image:
        return image.info.get(METADATA_KEY)


_READERS: dict[str, Callable[[Path], str | None]] = {
    ".toml": lambda path: path.read_text("utf-8-sig"),
    ".png": _from_png,
    ".svg": lambda path: ElementTree.parse(path).findtext(f".//{{{XML_NAMESPACE}}}experiment"),
}
