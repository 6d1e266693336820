"""Watch Bayesian Monte Carlo converge on the exact answer."""

from bayes_gui.api.functions import Results, export, read, run, show, table
from bayes_gui.experiment.result import Result
from bayes_gui.experiment.settings import Experiment
from bayes_gui.text.errors import InputError
from bayes_gui.version import VERSION as __version__

__all__ = ["Experiment", "InputError", "Result", "Results", "__version__"]
__all__ += ["export", "read", "run", "show", "table"]
