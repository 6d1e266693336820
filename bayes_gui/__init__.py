"""Watch Bayesian Monte Carlo converge on the exact answer."""

from bayes_gui.experiment.result import Result
from bayes_gui.experiment.runner import run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.text.errors import InputError
from bayes_gui.version import VERSION as __version__

__all__ = ["Experiment", "InputError", "Result", "__version__", "run"]
