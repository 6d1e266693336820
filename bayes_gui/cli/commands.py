"""The commands. Qt is imported only by those that draw."""

import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

from bayes_gui.cli.flags import (
    choice,
    declared,
    flag_of,
    gather,
    given,
    with_options,
    with_settings,
)
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run, stream
from bayes_gui.experiment.settings import Experiment
from bayes_gui.report import traces
from bayes_gui.report.formats import FORMATS, written
from bayes_gui.storage import saved
from bayes_gui.storage.atomic import check_spares, check_writable, remove_drafts, terminations
from bayes_gui.storage.opening import is_saved
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _, set_language, system_language
from bayes_gui.version import VERSION
from bayes_gui.views.page import MOVIES, PRESETS, STILLS, Page


class _WindowByDefault(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # There is none under pythonw.
            sys.stdout.reconfigure(encoding="utf-8")  # A Windows code page may have no μ.
        try:
            return super().main(*args, **options)
        except OSError as error:  # Such as a full disk under the output.
            click.echo(f"bayes-gui: {error}", err=True)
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
            click.echo(f"bayes-gui: {where}{error}", err=True)
            ctx.exit(2)


@click.group(cls=_WindowByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="bayes-gui", message="%(prog)s %(version)s")
def main() -> None:
    """Watch Bayesian Monte Carlo converge. With no command, the window opens.

    FILE is a saved experiment, an exported figure or a data file; flags override it.
    "bayes-gui run --help" lists the settings.
    """


@main.command("open")
@with_settings
def open_window(language: str | None, **flags: Any) -> None:
    """Open the window."""
    from bayes_gui.render.start import start_qt

    set_language(language or system_language())
    # Given nothing but a file, the window opens it, and can ask which column is meant.
    alone = [name for name in flags if flags[name]] == ["file"] and os.access(
        flags["file"], os.R_OK
    )
    file = flags.pop("file") if alone else None
    experiment, display = gather({"file": None, **flags})
    start_qt(windowed=True)
    from bayes_gui.gui.app import launch

    launch(experiment, display, file, flags["example"], language, data_file=flags.get("file"))


@main.command("run")
@with_settings
@click.option("--json", "form", flag_value="json", help="Print JSON at full precision.")
@click.option(
    "--format",
    "form",
    type=choice(*FORMATS),
    help="Print a table in this form, or the methods paragraph for a paper.",
)
def run_command(form: str | None, language: str | None, **flags: Any) -> None:
    """Print the results."""
    set_language(language or system_language())
    experiment, display = gather(flags)
    run = _compute(experiment)
    if form == "json":
        set_language("en")
    text = written(run.results(), form or "text", display)
    click.echo(text.rstrip("\n").encode())  # As bytes, for the same line ends everywhere.


@main.command("export")
@click.argument("out", type=click.Path(path_type=Path))
@with_settings
@click.option("--preset", type=choice(*PRESETS), help="A ready-made size.")
@with_options(*declared(Page.model_fields))
@click.option("--each-draw", is_flag=True, help="In a .csv, every draw and its log weight.")
@click.option("--force", is_flag=True, help="Replace a file that may hold measurements.")
def export_command(
    out: Path, preset: str | None, each_draw: bool, force: bool, language: str | None, **flags: Any
) -> None:
    """Write OUT: a .png, .svg, .pdf, .gif, .mp4, .csv (the traces) or .toml (the experiment)."""
    set_language(language or system_language())
    suffix = out.suffix.lower()
    page = Page(**{**(PRESETS[preset].size if preset else {}), **given(flags, Page.model_fields)})
    _check_target(out, flags["file"], force, page.embed_data)
    experiment, display = gather(flags)
    with _tidy_if_terminated():
        if suffix == ".toml":
            saved.save(experiment, display, out)
        elif suffix == ".csv" and each_draw:
            traces.check_draws(experiment.draws * experiment.case_count)
            traces.write_draws(_compute(experiment), out)
        elif suffix == ".csv":
            traces.write_traces(_compute(experiment), out)
        else:
            page.check(suffix)
            _draw(experiment, display, page, out)


def _draw(experiment: Experiment, display: Display, page: Page, out: Path) -> None:
    from bayes_gui.render.start import start_qt

    start_qt(windowed=False)
    from bayes_gui.render.export import Subject, export_still
    from bayes_gui.render.movie import Movie

    subject = Subject(_compute(experiment), display)
    if out.suffix.lower() in STILLS:
        export_still(subject, page, out)
    else:
        movie = Movie(subject, page, out.suffix)
        with _progress(len(movie.indices), _("Frames")) as advance:
            movie.write(out, advance)


def _check_target(out: Path, source: Path | None, force: bool, embeds: bool) -> None:
    suffix, kinds = out.suffix.lower(), (*STILLS, *MOVIES, ".csv", ".toml")
    if suffix not in kinds:
        raise InputError(
            _("“{name}” must end in one of {kinds}.").format(name=out.name, kinds=" ".join(kinds))
        )
    check_writable(out)
    if source and not is_saved(source):
        check_spares(out, source)
    if force or not out.exists():
        return
    if suffix in (".csv", ".toml"):
        raise InputError(
            _("“{name}” exists and may hold measurements. Add --force to replace it.").format(
                name=out.name
            )
        )
    if is_saved(out) and not embeds and _holds_own_data(out):
        raise InputError(
            _(
                "“{name}” holds your data, and the new figure would not. "
                "Add --embed-data to store them in it, or --force to replace it anyway."
            ).format(name=out.name)
        )


def _holds_own_data(figure: Path) -> bool:
    try:
        return not saved.load(figure)[0].simulated
    except InputError:
        return False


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


def _compute(experiment: Experiment) -> Run:
    with _progress(experiment.draws, _("Draws"), hidden=experiment.draws < 5e6) as advance:
        done = 0
        for run in stream(experiment):
            advance(int(run.draws[-1]) - done)
            done = int(run.draws[-1])
    return run


@contextmanager
def _progress(total: int, label: str, hidden: bool = False) -> Iterator[Callable[[int], None]]:
    hidden = hidden or not (sys.stderr and sys.stderr.isatty())
    with click.progressbar(length=total, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield bar.update
