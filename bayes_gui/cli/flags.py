"""Flags made from the settings' declarations, and the experiment that they describe."""

import re
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import click
from pydantic.fields import FieldInfo

from bayes_gui.api.gathering import gather
from bayes_gui.cli import data_flags
from bayes_gui.cli.data_flags import choice
from bayes_gui.declaration import look_of
from bayes_gui.experiment.compare import COMPARISONS
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment, every_setting
from bayes_gui.inference.methods import METHODS
from bayes_gui.limits import MOST_BYTES
from bayes_gui.models import MODELS
from bayes_gui.models.base.two_groups import SECOND
from bayes_gui.storage.lessons import EXAMPLES
from bayes_gui.storage.opening import is_saved
from bayes_gui.text.language import LANGUAGES
from bayes_gui.views.catalogue import VIEWS

Command = TypeVar("Command", bound=Callable[..., object])
STANDARD_INPUT = Path("-")
_SINGULAR = {"priors": "prior", "methods": "method"}
_NAMED = {"model": list(MODELS), "methods": list(METHODS)}


def flag_of(name: str) -> str:
    return "--" + _SINGULAR.get(name, name).replace("_", "-")


def declared(fields: Mapping[str, FieldInfo]) -> list[Any]:
    """A flag for each setting. They stay text, for the setting's own parser."""
    options = []
    for name, field in fields.items():
        flag, help = flag_of(name), field.description
        if name in _NAMED:
            help = f"{', '.join(_NAMED[name])}. {help}"
        if name in SECOND:
            help = f"As {flag_of(SECOND[name])}, for a second group to subtract."
        if field.title and field.annotation in (bool, bool | None):
            options.append(click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=help))
        elif field.title:
            options.append(
                click.option(flag, name, multiple=look_of(field).repeats, metavar="X", help=help)
            )
    return options


def with_options(*options: Any) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


with_settings = with_options(
    click.argument("file", required=False, type=click.Path(path_type=Path)),
    click.option("--example", type=choice(*EXAMPLES), help="Start from a ready-made lesson."),
    *declared(every_setting()),
    click.option(
        "--compare",
        multiple=True,
        type=choice(*COMPARISONS),
        help="Fill a list with useful values.",
    ),
    *data_flags.OPTIONS,
    click.option("--view", type=choice(*VIEWS), help="What the plots show."),
    *declared({name: field for name, field in Display.model_fields.items() if name != "view"}),
    click.option("--language", type=choice(*LANGUAGES), help="By default, the system's."),
)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


def gathered(flags: dict[str, Any]) -> tuple[Experiment, Display]:
    """The file or example, then the flags over it."""
    options = given(flags)
    file = options.pop("file", None)
    with ExitStack() as stack:
        if file == STANDARD_INPUT:
            file = _standard_input_in(Path(stack.enter_context(TemporaryDirectory())))
            options |= {} if is_saved(file) else {"data_file": ""}
        return gather(file, options, partial(click.echo, err=True))


def _standard_input_in(folder: Path) -> Path:
    """As a file, to be read as any other is. A saved experiment is known by its format number."""
    content = sys.stdin.buffer.read(MOST_BYTES + 1) if sys.stdin else b""
    is_experiment = re.search(rb"(?m)^(\xef\xbb\xbf)?format *= *\d", content[:2000])
    file = folder / ("input.toml" if is_experiment and b"[experiment]" in content else "input")
    file.write_bytes(content)
    return file
