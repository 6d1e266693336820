"""What can be opened: saved experiments, the examples, and the user's own data."""

from importlib.resources import files
from pathlib import Path

from bayes_gui.experiment.cases import build_cases
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.inference.posterior import tail_decay
from bayes_gui.storage import saved
from bayes_gui.storage.lessons import LESSONS

EXAMPLES = tuple(LESSONS)


def is_saved(path: Path) -> bool:
    return path.suffix.lower() in saved.SUFFIXES


def example(name: str) -> tuple[Experiment, Display]:
    return saved.loads((files("bayes_gui_resources.examples") / f"{name}.toml").read_text("utf-8"))


def opening_view(experiment: Experiment) -> str:
    """Two or three values can leave no mean or SD to converge on: then show the posterior."""
    if experiment.simulated:
        return "convergence"
    decays = (tail_decay(c.prior.distribution, c.likelihood) for c in build_cases(experiment))
    return "convergence" if max(decays) > 3 else "posterior"
