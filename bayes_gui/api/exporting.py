"""Writing an experiment, its traces, a figure or a movie, by the ending of the file's name."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bayes_gui.api.apart import call_apart, qt_can_run_here
from bayes_gui.api.gathering import Options, among
from bayes_gui.declaration import chosen
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run, stream
from bayes_gui.experiment.settings import Experiment
from bayes_gui.render.start import start_qt
from bayes_gui.report import traces
from bayes_gui.report.observations import observations_csv
from bayes_gui.storage import saved
from bayes_gui.storage.atomic import check_spares, check_writable, replacing
from bayes_gui.storage.opening import is_saved
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.views.page import MOVIES, PRESETS, STILLS, Page

OPTIONS = ("preset", "each_draw", "observations", "force", *Page.model_fields)
_KINDS = (*STILLS, *MOVIES, ".csv", ".toml")
_MAY_HOLD_MEASUREMENTS = (".csv", ".toml", ".tsv", ".dat", ".xlsx", ".xls", ".ods")
_DRAWS_WORTH_A_BAR = 5e6

Progress = Callable[[int, str], AbstractContextManager[Callable[[int], object]]]
"""Given a total and a label, it yields what to tell of each few steps done."""


def unwatched(_total: int, _label: str) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda _steps: None)


def compute(experiment: Experiment, progress: Progress) -> Run:
    watch = progress if experiment.draws >= _DRAWS_WORTH_A_BAR else unwatched
    with watch(experiment.draws, _("Draws")) as advance:
        done = 0
        for run in stream(experiment):
            advance(int(run.draws[-1]) - done)
            done = int(run.draws[-1])
    return run


@dataclass(frozen=True)
class Export:
    path: Path
    page: Page
    each_draw: bool
    observations: bool

    @classmethod
    def checked(cls, path: Path, options: Options, source: Path | None = None) -> "Export":
        """Refuse at once what would fail, or lose someone's data, after a long run."""
        preset = options.get("preset")
        size = PRESETS[chosen(preset, PRESETS, "preset")].size if preset else {}
        page = Page(**size | among(options, Page.model_fields))
        if path.suffix.lower() not in _KINDS:
            message = _("“{name}” must end in one of {kinds}.")
            raise InputError(message.format(name=path.name, kinds=" ".join(_KINDS)))
        if options.get("observations") and path.suffix.lower() != ".csv":
            message = _("“{name}” must end in one of {kinds}.")
            raise InputError(message.format(name=path.name, kinds=".csv"), "observations")
        data_file = source if source and not is_saved(source) else None
        check_replaceable(path, data_file, bool(options.get("force")), bool(page.embed_data))
        return cls(path, page, bool(options.get("each_draw")), bool(options.get("observations")))

    def write(
        self, experiment: Experiment, display: Display, progress: Progress = unwatched
    ) -> None:
        suffix = self.path.suffix.lower()
        if suffix == ".toml":
            saved.save(experiment, display, self.path)
        elif self.observations:
            with replacing(self.path) as file:
                file.write(observations_csv(experiment).encode())
        elif suffix == ".csv" and self.each_draw:
            traces.check_draws(experiment.draws * experiment.case_count)
            traces.write_draws(compute(experiment, progress), self.path)
        elif suffix == ".csv":
            traces.write_traces(compute(experiment, progress), self.path)
        else:
            self.page.check(suffix)
            if qt_can_run_here():
                self._draw(experiment, display, progress)
            else:
                call_apart(partial(self._draw, experiment, display, unwatched))

    def _draw(self, experiment: Experiment, display: Display, progress: Progress) -> None:
        start_qt(windowed=False)
        from bayes_gui.render.export import Subject, export_still
        from bayes_gui.render.movie import Movie

        subject = Subject(compute(experiment, progress), display)
        if self.path.suffix.lower() in STILLS:
            export_still(subject, self.page, self.path)
        else:
            movie = Movie(subject, self.page, self.path.suffix)
            with progress(len(movie.indices), _("Frames")) as advance:
                movie.write(self.path, advance)


def check_replaceable(path: Path, spared: Path | None, force: bool, embeds: bool = False) -> None:
    """`embeds` says that the new file will hold the user's data."""
    check_writable(path)
    check_spares(path, spared)
    if force or not path.exists():
        return
    if path.suffix.lower() in _MAY_HOLD_MEASUREMENTS:
        message = _("“{name}” exists and may hold measurements. Add --force to replace it.")
        raise InputError(message.format(name=path.name))
    if is_saved(path) and not embeds and _holds_own_data(path):
        message = _(
            "“{name}” holds your data, and the new figure would not. "
            "Add --embed-data to store them in it, or --force to replace it anyway."
        )
        raise InputError(message.format(name=path.name))


def _holds_own_data(figure: Path) -> bool:
    try:
        return not saved.load(figure)[0].simulated
    except InputError:
        return False
