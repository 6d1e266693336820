"""What a view declares about itself."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.studies.study import Question
from bayes_gui.inference.arrays import Floats
from bayes_gui.views import timeline
from bayes_gui.views.chart import Chart

Controls = Mapping[str, Mapping[str, str]]
"""Display settings, each with its choices and their labels."""


def always(experiment: Experiment) -> bool:
    return True


def about_sampling(experiment: Experiment) -> bool:
    return experiment.about_sampling


@dataclass(frozen=True)
class View:
    label: str
    charts: Callable[[Run, Display], list[Chart]]
    applies: Callable[[Experiment], bool] = always
    needs: str = ""
    """What to say where it does not apply."""
    prominent: Callable[[Experiment], bool] = always
    """Whether it has a tab. The rest wait in a menu, to keep the bar calm."""
    controls: Callable[[Experiment, Display], Controls] = lambda experiment, display: {}
    """The display settings that it obeys, and that the bar offers."""
    pace: Callable[[Run, Display], Floats] = timeline.logarithmic
    seconds: float = 8.0
    one_plot: Callable[[Experiment, Display], bool] = lambda experiment, display: False
    """Whether all the cases share one plot."""
    of_a_quantity: bool = True
    """If not, cases that differ only in what they follow have one plot between them."""
    quiet_layers: Collection[str] = ()
    """Left out by default for someone's own data, where the answer is the point."""
    gives_the_answer: bool = False
    """Whether that answer heads the figure."""
    heading: Callable[[Run, Display], str] | None = None
    """If the experiment's own would not fit what it shows."""
    question: Callable[[Display], Question] | None = None
    """What it asks of each case, if it shows a study and not the sampling."""
