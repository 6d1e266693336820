"""Flags made from the settings' declarations, and the experiment that they describe."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from bayes_gui.cli import data_flags
from bayes_gui.declaration import Settings
from bayes_gui.experiment.compare import COMPARISONS, compare
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.storage import saved
from bayes_gui.storage.opening import EXAMPLES, example, is_saved, opening_view
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import LANGUAGES, _

Command = TypeVar("Command", bound=Callable[..., object])
_SINGULAR = {"priors": "prior", "methods": "method"}


def flag_of(name: str) -> str:
    return "--" + _SINGULAR.get(name, name).replace("_", "-")


def declared(settings: type[Settings]) -> list[Any]:
    """A flag for each setting. They stay text, for the setting's own parser."""
    return [
        click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=field.description)
        if field.annotation is bool
        else click.option(
            flag, name, multiple=name in _SINGULAR, metavar="X", help=field.description
        )
        for name, field in settings.model_fields.items()
        if field.title and (flag := flag_of(name))
    ]


def with_options(*options: Any) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


with_settings = with_options(
    click.argument("file", required=False, type=click.Path(path_type=Path)),
    click.option("--example", type=choice(*EXAMPLES), help="Start from a ready-made lesson."),
    *declared(Experiment),
    click.option(
        "--compare",
        multiple=True,
        type=choice(*COMPARISONS),
        help="Fill a list with useful values.",
    ),
    *data_flags.OPTIONS,
    *declared(Display),
    click.option("--language", type=choice(*LANGUAGES), help="By default, the system's."),
)


def given(flags: dict[str, Any], settings: type[Settings]) -> dict[str, Any]:
    return {
        name: flags[name] for name in settings.model_fields if flags.get(name) not in (None, ())
    }


def gather(flags: dict[str, Any]) -> tuple[Experiment, Display]:
    """The file or example, then the flags over it."""
    file, changes = flags["file"], given(flags, Experiment)
    if file and flags["example"]:
        raise InputError(_("Give either a file or an example, not both."))
    if file and not is_saved(file):
        if "values" in changes:
            raise InputError(_("Give either a data file or values, not both."), "values")
        changes = data_flags.read(file, flags) | changes
    else:
        data_flags.refuse(flags)
    if flags["example"] or (file and is_saved(file)):
        base, display = saved.load(file) if file else example(flags["example"])
        experiment = base.overridden(**changes)
    else:
        experiment = Experiment(**changes)
        display = Display(view=opening_view(experiment))
    return compare(experiment, *flags["compare"]), display.but(**given(flags, Display))
