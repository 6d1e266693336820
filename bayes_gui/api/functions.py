"""The functions of `import bayes_gui`. Their options are the flags, with underscores."""

import subprocess
import sys
import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from threading import Thread
from typing import Any

from bayes_gui.api import exporting
from bayes_gui.api.gathering import displayed, gather, refuse_unknown
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.result import Result
from bayes_gui.experiment.runner import complete
from bayes_gui.experiment.settings import Experiment, every_setting
from bayes_gui.render.start import check_display
from bayes_gui.report.formats import as_page, written
from bayes_gui.report.records import flat_row
from bayes_gui.storage import saved
from bayes_gui.text.errors import InputError


class Results(tuple[Result, ...]):
    """One result a case. A notebook shows them as a table, and `print` as `bayes-gui run` does."""

    def __str__(self) -> str:
        return written(self, "text")

    def _repr_html_(self) -> str:
        return as_page(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def read(file: str | PathLike[str] | None = None, /, **options: Any) -> Experiment:
    """The experiment in a data file, a saved experiment, an exported figure or an `example`.

    `options` say how to read data, as `column` does, or are settings of `Experiment`, or `compare`.
    Cells that were skipped are told in warnings.
    """
    from bayes_gui.api import reading  # Kept out of start-up.

    refuse_unknown(options, every_setting(), reading.OPTIONS, ("example", "compare"))
    path = None if file is None else Path(file).expanduser()
    notes: list[str] = []
    with reading.asking_for_keywords():
        experiment, _display = gather(path, options, notes.append)
    for note in notes:
        warnings.warn(reading.in_keywords(note), stacklevel=2)
    return experiment


def run(experiment: Experiment) -> Results:
    """Run an experiment to its end, and return one result a case."""
    return Results(complete(experiment).results())


def table(results: Iterable[Result]) -> list[dict[str, Any]]:
    """A flat row a case, as `pandas.DataFrame` takes them. What does not apply is None."""
    return [flat_row(result) for result in results]


def export(experiment: Experiment, file: str | PathLike[str], /, **options: Any) -> None:
    """Write a .png, .svg, .pdf, .gif, .mp4, .csv (the traces) or .toml (the experiment).

    `options` are those of `bayes-gui export` for the view and the page, such as `view`, `preset`,
    `width` and `force`. It needs no display.
    """
    refuse_unknown(options, exporting.OPTIONS, Display.model_fields)
    target = exporting.Export.checked(Path(file).expanduser(), options)
    target.write(*displayed(experiment, options))


def show(experiment: Experiment | None = None, /, *, wait: bool = True, **options: Any) -> None:
    """Open the window and, unless `wait` is false, return when it is closed.

    `options` are those of the view, such as `view` and `x_scale`.
    """
    refuse_unknown(options, Display.model_fields)
    text = saved.dumps(*displayed(experiment or Experiment(), options))
    check_display()
    # In a process of its own: this one may have a notebook's event loop, or a Qt with no screen.
    command = [sys.executable, "-m", "bayes_gui", "open", "-"]
    if wait:
        ended = subprocess.run(command, input=text.encode(), stderr=subprocess.PIPE)
        if ended.returncode == 2:
            raise InputError(ended.stderr.decode(errors="replace").strip())
        return
    window = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    assert window.stdin
    with window.stdin:
        window.stdin.write(text.encode())
    Thread(target=window.wait, daemon=True).start()
