"""The commands. Qt is imported only by those that draw."""

import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

from bayes_gui.api.exporting import OPTIONS, Export, check_replaceable, compute
from bayes_gui.cli.data_flags import choice
from bayes_gui.cli.flags import (
    STANDARD_INPUT,
    declared,
    flag_of,
    gathered,
    given,
    with_options,
    with_settings,
)
from bayes_gui.render.start import complain, start_qt
from bayes_gui.report.formats import FORMATS, written
from bayes_gui.storage.atomic import remove_drafts, replacing, terminations
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import set_language, system_language
from bayes_gui.version import VERSION
from bayes_gui.views.page import PRESETS, Page

_FORMAT_OF = {".json": "json", ".csv": "csv", ".tsv": "tsv", ".md": "markdown", ".tex": "latex"}
_force = click.option("--force", is_flag=True, help="Replace a file that may hold measurements.")


class _WindowByDefault(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # There is none under pythonw.
                # A Windows code page may have no μ.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        if sys.stderr is None:
            sys.excepthook = lambda *error: complain("".join(traceback.format_exception(*error)))
        try:
            # On Windows, click would take data[1].csv for a pattern, and find data1.csv.
            return super().main(*args, **options, windows_expand_args=False)
        except OSError as error:  # Such as a full disk under the output.
            complain(f"bayes-gui: {error}")
            sys.stdout = None  # Or Python would flush it on leaving, and fail again.
            sys.exit(2)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "--help", "-h", "--version"):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            where = f"{flag_of(error.field)}: " if error.field else ""
            complain(f"bayes-gui: {where}{error}")
            ctx.exit(2)
        except click.ClickException as error:
            if sys.stderr is None:  # click has nowhere to say it.
                complain(f"bayes-gui: {error.format_message()}")
            raise


@click.group(cls=_WindowByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="bayes-gui", message="%(prog)s %(version)s")
def main() -> None:
    """Watch Bayesian Monte Carlo converge. With no command, the window opens.

    FILE is a saved experiment, an exported figure or a data file, or - for standard input;
    flags override it. "bayes-gui run --help" lists the settings.
    """


@main.command("open")
@with_settings
def open_window(language: str | None, **flags: Any) -> None:
    """Open the window."""
    set_language(language or system_language())
    # Given nothing but a file, the window opens it, and can ask which column is meant.
    named = None if flags["file"] == STANDARD_INPUT else flags["file"]
    alone = named and sum(map(bool, flags.values())) == 1 and os.access(named, os.R_OK)
    file, data_file = (named, None) if alone else (None, named)
    experiment, display = gathered(flags | {"file": None} if alone else flags)
    with _uncollected():
        start_qt(windowed=True)
        from bayes_gui.gui.app import launch

    launch(experiment, display, file, flags["example"], language, data_file)


@main.command("run")
@with_settings
@click.option("--json", "form", flag_value="json", help="Print JSON at full precision.")
@click.option(
    "--format",
    "form",
    type=choice(*FORMATS),
    help="Print a table in this form, or the methods paragraph for a paper.",
)
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write to this file, in UTF-8. An ending such as .json or .csv implies the format.",
)
@_force
def run_command(
    form: str | None, output: Path | None, force: bool, language: str | None, **flags: Any
) -> None:
    """Print the results."""
    set_language(language or system_language())
    if output:
        check_replaceable(output, flags["file"], force)
        form = form or _FORMAT_OF.get(output.suffix.lower())
    experiment, display = gathered(flags)
    run = compute(experiment, _progress)
    if form == "json":
        set_language("en")
    text = written(run.results(), form or "text", display).rstrip("\n")
    content = f"{text}\n".encode()  # As bytes, for the same line ends everywhere.
    if output:
        with _tidy_if_terminated(), replacing(output) as file:
            file.write(content)
    else:
        click.echo(content, nl=False)


@main.command("export")
@click.argument("out", type=click.Path(path_type=Path))
@with_settings
@click.option("--preset", type=choice(*PRESETS), help="A ready-made size.")
@with_options(*declared(Page.model_fields))
@click.option("--each-draw", is_flag=True, help="In a .csv, every draw, its weight and its chain.")
@click.option("--observations", is_flag=True, help="In a .csv, the simulated data, for homework.")
@_force
def export_command(out: Path, language: str | None, **flags: Any) -> None:
    """Write OUT: a .png, .svg, .pdf, .gif, .mp4, .csv (the traces) or .toml (the experiment)."""
    set_language(language or system_language())
    target = Export.checked(out, given(flags), source=flags["file"])
    experiment, display = gathered(flags | dict.fromkeys(OPTIONS))
    with _tidy_if_terminated():
        target.write(experiment, display, _progress)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Loading Qt makes many objects and no garbage. Going through them would slow start-up, and
    later stall a frame."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _tidy_if_terminated() -> Iterator[None]:
    """The handler ends the process itself, since an encoder could swallow an exception."""

    def leave(number: int, _frame: object) -> NoReturn:
        remove_drafts()
        os._exit(128 + number)

    previous = {number: signal.signal(number, leave) for number in terminations()}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def _progress(total: int, label: str) -> Iterator[Callable[[int], None]]:
    terminal = sys.stderr if sys.stderr and sys.stderr.isatty() else None
    with click.progressbar(
        length=total, label=label, file=terminal or io.StringIO(), hidden=not terminal
    ) as bar:
        yield bar.update
