"""How a run is shown. Nothing here changes a number or restarts a run."""

import re
from typing import Annotated

from bayes_gui.declaration import (
    SMALLEST,
    Line,
    Settings,
    between,
    each,
    one_line,
    one_of,
    parsed_by,
    setting,
    whole_number,
)
from bayes_gui.experiment.lesson import Lesson
from bayes_gui.text.language import N_

Y_RANGES = {
    "shared": N_("Shared range"),
    "posterior": N_("Fit each posterior"),
    "error": N_("Zoom to the error"),
}
X_SCALES = {"linear": N_("Linear draws"), "log": N_("Log draws")}
X_RANGES = {
    "shared": N_("Shared axis"),
    "each": N_("Fit each plot"),
    "prior": N_("Take in the prior"),
    "overlay": N_("All in one plot"),
}
UPDATINGS = {
    "posterior": N_("The posterior"),
    "interval": N_("The interval against n"),
    "evidence": N_("The Bayes factor against n"),
}
TRUTHS = {"fixed": N_("Fixed truth"), "prior": N_("Truth from the prior")}
MOST_STUDIES = 1000


def _layers(names: object) -> tuple[str, ...]:
    words = re.findall(r"[\w-]+", names.lower()) if isinstance(names, str) else names
    return tuple(name for name in each(one_line, words or "none") if name != "none")


class Display(Settings):
    lesson: Lesson | None = None
    view: Annotated[str, parsed_by(lambda name: one_line(name).lower())] = setting(
        "convergence", N_("View"), N_("What the plots show.")
    )
    y_range: Annotated[str, one_of(Y_RANGES)] = setting(
        "shared",
        N_("Vertical range"),
        N_("shared by all plots, fitted to each posterior, or zoomed to the Monte Carlo error."),
    )
    x_scale: Annotated[str, one_of(X_SCALES)] = setting(
        "linear", N_("Axis of draws"), N_("A linear or a log axis of draws.")
    )
    x_range: Annotated[str, one_of(X_RANGES)] = setting(
        "shared",
        N_("Horizontal range"),
        N_("shared by comparable plots, fitted to each, wide enough for the prior, or an overlay."),
    )
    updating: Annotated[str, one_of(UPDATINGS)] = setting(
        "posterior",
        N_("What is updated"),
        N_("The Updating view follows the posterior, its interval, or the evidence."),
    )
    truth: Annotated[str, one_of(TRUTHS)] = setting(
        "fixed",
        N_("Truth of the studies"),
        N_("In the Coverage view the true value is fixed, or drawn from the prior for each study."),
    )
    studies: Annotated[int, whole_number(1, MOST_STUDIES)] = setting(
        100, N_("Studies"), N_("How many studies the Coverage view simulates, up to 1,000.")
    )
    band: Annotated[float, between(0.1, 10)] = setting(
        3.0, N_("Band (± SD)"), N_("Half the width of the blue band, in posterior SDs.")
    )
    accuracy: Annotated[float | None, between(SMALLEST, optional=True)] = setting(
        None,
        N_("Target error"),
        N_("The table then says how many draws this Monte Carlo error would need."),
    )
    hide: Annotated[tuple[str, ...] | None, parsed_by(_layers, optional=True)] = setting(
        None,
        N_("Hidden layers"),
        N_("Such as prior,data; or none. By default your own data hide the sampler's layers."),
    )
    diagnostics: bool = setting(
        False,
        N_("Sampler diagnostics"),
        N_("Give a table of your own data, or one for a paper, every column."),
    )
    heading: Line = ""
    """If set, it heads the figure. A lesson puts its title here."""
    conceal: bool = False
    """Leave the exact answer, and the verdicts that rest on it, out of every view."""
