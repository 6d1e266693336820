"""What can be opened: saved experiments, and the user's own data."""

from pathlib import Path

from bayes_gui.experiment.settings import Experiment
from bayes_gui.storage import saved


def is_saved(path: Path) -> bool:
    return path.suffix.lower() in saved.SUFFIXES


def opening_view(experiment: Experiment) -> str:
    """The answer for someone's data, and the sampling for a simulation or a race of methods."""
    racing = len(experiment.methods) > 1 or len(experiment.copies) > 1
    return "convergence" if experiment.simulated or racing else "posterior"
