"""What can be opened: saved experiments, the examples, and the user's own data."""

from importlib.resources import files
from pathlib import Path

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.storage import saved
from bayes_gui.storage.lessons import LESSONS

EXAMPLES = tuple(LESSONS)


def is_saved(path: Path) -> bool:
    return path.suffix.lower() in saved.SUFFIXES


def example(name: str) -> tuple[Experiment, Display]:
    return saved.loads((files("bayes_gui_resources.examples") / f"{name}.toml").read_text("utf-8"))


def opening_view(experiment: Experiment) -> str:
    """The answer for someone's data, and the sampling for a simulation or a race of methods."""
    racing = len(experiment.methods) > 1 or len(experiment.copies) > 1
    return "convergence" if experiment.simulated or racing else "posterior"
