"""From a file or an example, and options over it, to an experiment and its display."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from bayes_gui.declaration import chosen, each
from bayes_gui.experiment.compare import compare
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment, every_setting
from bayes_gui.storage import saved
from bayes_gui.storage.lessons import EXAMPLES, example
from bayes_gui.storage.opening import is_saved, opening_view
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.views.catalogue import prepared

Options = Mapping[str, Any]


def among(options: Options, names: Iterable[str]) -> dict[str, Any]:
    return {name: options[name] for name in names if options.get(name) is not None}


def refuse_unknown(options: Options, *known: Iterable[str]) -> None:
    if unknown := set(options).difference(*known):
        raise InputError(_("There is no setting “{name}”.").format(name=min(unknown)), min(unknown))


def gather(
    file: Path | None, options: Options, tell: Callable[[str], object]
) -> tuple[Experiment, Display]:
    """`tell` is given each note on a data file, such as which cells were skipped."""
    changes, lesson = among(options, every_setting()), options.get("example")
    if file and lesson:
        raise InputError(_("Give either a file or an example, not both."))
    for_reader = options.keys() - {*every_setting(), *Display.model_fields, "example", "compare"}
    if file and not is_saved(file):
        from bayes_gui.api import reading  # Kept out of start-up.

        if "values" in changes:
            raise InputError(_("Give either a data file or values, not both."), "values")
        found = reading.settings_in(file, among(options, reading.OPTIONS), tell)
        changes = found | {"data_file": file.name} | changes
    elif stray := [name for name in sorted(for_reader) if options[name]]:
        raise InputError(_("This applies only to a data file."), stray[0])
    display: Display | None = None
    if lesson or (file and is_saved(file)):
        base, display = saved.load(file) if file else example(chosen(lesson, EXAMPLES, "example"))
        experiment = base.overridden(**changes)
    else:
        experiment = Experiment(**changes)
    if comparisons := options.get("compare"):
        experiment = compare(experiment, *each(str, comparisons))
    return displayed(experiment, options, display)


def displayed(
    experiment: Experiment, options: Options, display: Display | None = None
) -> tuple[Experiment, Display]:
    display = display or Display(view=opening_view(experiment))
    return prepared(experiment, display, among(options, Display.model_fields))
