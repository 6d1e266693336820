"""Telling apart the quantities of cases that do not all follow the same one."""

from collections.abc import Iterable

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.settings import Experiment
from bayes_gui.text.language import _


def several_quantities(experiment: Experiment) -> bool:
    return "parameter" in experiment.varying


def symbols_of(cases: Iterable[Case]) -> str:
    return listed(case.model.quantity.symbol for case in cases)


def listed(words: Iterable[str]) -> str:
    """Each once, as in "a, b and c"."""
    *others, last = dict.fromkeys(words)
    return _(" and ").join([_(", ").join(others), last]) if others else last
