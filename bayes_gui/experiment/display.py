"""How a run is shown. Nothing here changes a number or restarts a run."""

from typing import Annotated

from bayes_gui.declaration import SMALLEST, Settings, between, one_of, setting
from bayes_gui.text.language import N_

VIEWS = {
    "convergence": N_("Convergence"),
    "variance": N_("Variance"),
    "error": N_("Error"),
    "posterior": N_("Posterior"),
    "weights": N_("Weights"),
    "summary": N_("Summary"),
}
Y_RANGES = {
    "shared": N_("Shared range"),
    "posterior": N_("Fit each posterior"),
    "error": N_("Zoom to the error"),
}
X_SCALES = {"linear": N_("Linear draws"), "log": N_("Log draws")}


class Display(Settings):
    view: Annotated[str, one_of(VIEWS)] = setting(
        "convergence",
        N_("View"),
        N_("convergence, variance, error, posterior, weights or summary."),
    )
    y_range: Annotated[str, one_of(Y_RANGES)] = setting(
        "shared",
        N_("Vertical range"),
        N_("shared by all plots, fitted to each posterior, or zoomed to the Monte Carlo error."),
    )
    x_scale: Annotated[str, one_of(X_SCALES)] = setting(
        "linear", N_("Axis of draws"), N_("A linear or a log axis of draws.")
    )
    band: Annotated[float, between(0.1, 10)] = setting(
        3.0, N_("Band (± SD)"), N_("Half the width of the blue band, in posterior SDs.")
    )
    accuracy: Annotated[float | None, between(SMALLEST, optional=True)] = setting(
        None,
        N_("Target error"),
        N_("The table then says how many draws this Monte Carlo error would need."),
    )
