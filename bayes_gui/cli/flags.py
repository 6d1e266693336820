"""Flags made from the settings' declarations, and the experiment that they describe."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click
from pydantic.fields import FieldInfo

from bayes_gui.cli import data_flags
from bayes_gui.experiment.compare import COMPARISONS, compare
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment, every_setting
from bayes_gui.models.two_groups import SECOND
from bayes_gui.storage import saved
from bayes_gui.storage.opening import EXAMPLES, example, is_saved, opening_view
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import LANGUAGES, _
from bayes_gui.views.catalogue import VIEWS, prepared

Command = TypeVar("Command", bound=Callable[..., object])
_SINGULAR = {"priors": "prior", "methods": "method"}
_REPEATED = (*_SINGULAR, "bounds", "tails")


def flag_of(name: str) -> str:
    return "--" + _SINGULAR.get(name, name).replace("_", "-")


def declared(fields: Mapping[str, FieldInfo]) -> list[Any]:
    """A flag for each setting. They stay text, for the setting's own parser."""
    options = []
    for name, field in fields.items():
        flag, help = flag_of(name), field.description
        if name in SECOND:
            help = f"As {flag_of(SECOND[name])}, for a second group to subtract."
        if field.title and field.annotation is bool:
            options.append(click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=help))
        elif field.title:
            options.append(
                click.option(flag, name, multiple=name in _REPEATED, metavar="X", help=help)
            )
    return options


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


def given(flags: dict[str, Any], fields: Mapping[str, FieldInfo]) -> dict[str, Any]:
    return {name: flags[name] for name in fields if flags.get(name) not in (None, ())}


def gather(flags: dict[str, Any]) -> tuple[Experiment, Display]:
    """The file or example, then the flags over it."""
    file, changes = flags["file"], given(flags, every_setting())
    if file and flags["example"]:
        raise InputError(_("Give either a file or an example, not both."))
    if file and not is_saved(file):
        if "values" in changes:
            raise InputError(_("Give either a data file or values, not both."), "values")
        paired = {"paired": True} if flags["minus"] else {}
        changes = data_flags.read(file, flags) | {"data_file": file.name} | paired | changes
    else:
        data_flags.refuse(flags)
    display: Display | None
    if flags["example"] or (file and is_saved(file)):
        base, display = saved.load(file) if file else example(flags["example"])
        experiment = base.overridden(**changes)
    else:
        experiment = Experiment(**changes)
        display = None
    experiment = compare(experiment, *flags["compare"])
    display = display or Display(view=opening_view(experiment))
    return prepared(experiment, display, given(flags, Display.model_fields))
