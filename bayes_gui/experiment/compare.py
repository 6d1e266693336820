"""Useful values for whatever the plots should differ by."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import Any, NamedTuple

import numpy as np

from bayes_gui.declaration import chosen
from bayes_gui.experiment.cases import Case, plan_cases
from bayes_gui.experiment.method_choice import AUTO, MethodChoice
from bayes_gui.experiment.settings import MOST_CASES, MOST_COPIES, Experiment
from bayes_gui.experiment.suggested import FACTORS, made_by
from bayes_gui.inference.methods import METHODS
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import rounded

Changes = dict[str, Any]
_STEPPER = "metropolis"


class Comparison(NamedTuple):
    label: str
    fills: str
    """Which of the experiment's lists."""
    fill: Callable[[Experiment, int], Changes]
    applies: Callable[[Experiment], bool] = lambda experiment: True


def differences(experiment: Experiment) -> list[str]:
    """The comparisons that an experiment makes, the longest first."""
    priors, choices = experiment.parsed_priors, experiment.parsed_methods
    shapes = {prior.but(scale=1) if "scale" in prior.named else prior for prior in priors}
    scaled = any(recipe in FACTORS for _prior, recipe in experiment.suggested)
    stepped = all("step" in dict(choice.given) for choice in choices)
    finer = {
        "prior": "scale"
        if scaled or (len(shapes) == 1 and "scale" in priors[0].named)
        else "prior",
        "method": "step" if stepped and len({c.but(step=None) for c in choices}) == 1 else "method",
    }
    return [finer.get(name, name) for name in experiment.varying if name in COMPARISONS]


def compare_only(experiment: Experiment, *comparisons: str) -> Experiment:
    """The experiment with these comparisons in place of its own."""
    made, choices, prior = differences(experiment), experiment.parsed_methods, experiment.own_prior
    if "scale" in made and not experiment.suggested:
        prior = experiment.parsed_priors[(len(experiment.priors) - 1) // 2]
    method = (
        choices[0].but(step=None) if "step" in made else choices[0] if len(choices) == 1 else AUTO
    )
    single = experiment.but(
        sizes=experiment.case_sizes[:1] if experiment.simulated else None,
        priors=prior,
        methods=method,
        copies=experiment.copies[:1],
        repeats=1,
        parameters=None,
    )
    return compare(single, *comparisons)


def compare(experiment: Experiment, *comparisons: str) -> Experiment:
    """Fill the named lists, sharing out the room that the other lists leave."""
    wanted = [
        COMPARISONS[name] for name in dict.fromkeys(chosen(n, COMPARISONS) for n in comparisons)
    ]
    filled = {comparison.fills for comparison in wanted}
    if len(filled) < len(wanted):
        raise InputError(_("These two comparisons fill the same list. Choose one."))
    lengths = experiment.list_lengths | {"size": len(experiment.sizes or [0])}
    room = MOST_CASES // prod(length for name, length in lengths.items() if name not in filled)
    counts = {}
    for place, comparison in enumerate(wanted, 1):
        counts[comparison] = room // 2 ** (
            len(wanted) - place
        )  # Each later one needs room for two.
        if counts[comparison] < 2:
            raise InputError(_("There is no room to compare that too: the limit is 8 cases."))
        if comparison.fills == "parameter":  # There are no more of these than there are.
            counts[comparison] = min(counts[comparison], len(experiment.problem.quantities))
        room //= counts[comparison]
    if wanted:  # Each list starts from one entry, so that there is room at every stage.
        firsts: Changes = {"sizes": None} if "size" in filled else {}
        firsts |= {"priors": experiment.own_prior} if "prior" in filled else {}
        firsts |= {"methods": experiment.methods[0]} if "method" in filled else {}
        firsts |= {"parameters": None} if "parameter" in filled else {}
        firsts |= {"copies": 1} if "copies" in filled else {}
        experiment = experiment.but(**firsts, **{"repeats": 1} if "repeat" in filled else {})
    # Methods are chosen last, since which of them apply depends on the rest.
    for comparison in sorted(wanted, key=lambda comparison: comparison.fills == "method"):
        experiment = experiment.but(**comparison.fill(experiment, counts[comparison]))
    return experiment


def _sizes(experiment: Experiment, count: int) -> Changes:
    if experiment.simulated:
        return {"sizes": None}  # The classic sizes, which thin themselves out.
    if experiment.source != VALUES:
        raise InputError(_("A summary has only one size, n."), "sizes")
    total = min(variant.size for _label, variant in experiment.variants)
    return {"sizes": sorted({*np.geomspace(min(total, 4), total, count).round().tolist()})}


def _suggest(experiment: Experiment, recipes: list[str], count: int) -> dict[str, str]:
    """Up to so many that differ from the user's own, and that every case can take."""
    own, marks = experiment.own_prior, dict[str, str]()
    if not experiment.problem.families:
        raise InputError(_("A formula has no prior: write it into the log density."), "priors")
    for recipe in recipes:
        made = made_by(recipe, experiment.problem, own)
        if len(marks) < count and made and made.prior != own:
            with suppress(InputError):
                experiment.but(priors=made.prior)
                marks.setdefault(str(made.prior), recipe)
    return marks


def _priors(experiment: Experiment, count: int) -> Changes:
    own = experiment.own_prior
    marks = _suggest(experiment, list(experiment.problem.suggestions(own)), count - 1)
    return {"priors": [own, *marks], "suggested": marks}


def _scales(experiment: Experiment, count: int) -> Changes:
    own, marks = experiment.own_prior, _suggest(experiment, list(FACTORS), count - 1)
    factors = {text: FACTORS[recipe] for text, recipe in marks.items()}
    factors[str(own)] = 1 if own.widened(1) else np.inf
    return {"priors": sorted(factors, key=factors.__getitem__), "suggested": marks}


def _methods(experiment: Experiment, count: int) -> Changes:
    return {"methods": [n for n in METHODS if not experiment.refusal(MethodChoice(n))][:count]}


def _steps(experiment: Experiment, count: int) -> Changes:
    """From far too small to far too large, for the first case's posterior."""
    plan = next(plan_cases(experiment))
    choice = plan.choice
    if choice.name == AUTO or "step" not in METHODS[choice.name].options:
        choice = MethodChoice(_STEPPER)
    target = plan.model.target(plan.model.data(plan.size, plan.noise), plan.prior)
    width = target.peaks()[0][0].width
    largest = 2.5 if "leaps" in METHODS[choice.name].options else 100
    steps = dict.fromkeys(rounded(width * factor) for factor in np.geomspace(0.02, largest, count))
    return {"methods": [choice.but(step=step) for step in steps]}


def _copies(experiment: Experiment, count: int) -> Changes:
    usual = {2: (1, 32), 4: (1, 8, 32, 128)}
    return {"copies": usual.get(count) or np.geomspace(1, MOST_COPIES, count).round().tolist()}


def _parameters(experiment: Experiment, count: int) -> Changes:
    if not _has_several(experiment):
        raise InputError(_("This problem has one parameter."), "parameters")
    return {"parameters": list(experiment.problem.quantities)[:count]}


def _has_several(experiment: Experiment) -> bool:
    return len(experiment.problem.quantities) > 1 and experiment.copies == (1,)


def _has_prior(experiment: Experiment) -> bool:
    return bool(experiment.problem.families)


COMPARISONS = {
    "size": Comparison(
        N_("Data size"), "size", _sizes, lambda experiment: experiment.source in (SIMULATED, VALUES)
    ),
    "prior": Comparison(N_("Prior"), "prior", _priors, _has_prior),
    "scale": Comparison(N_("Prior scale"), "prior", _scales, _has_prior),
    "method": Comparison(N_("Method"), "method", _methods),
    "step": Comparison(N_("Step"), "method", _steps),
    "copies": Comparison(
        N_("Copies"),
        "copies",
        _copies,
        lambda experiment: all(t.unknowns == 1 for t in experiment.traits),
    ),
    "parameter": Comparison(N_("Parameter"), "parameter", _parameters, _has_several),
    "repeat": Comparison(N_("Repeat"), "repeat", lambda experiment, count: {"repeats": count}),
}


def remedies(cases: Sequence[Case]) -> dict[str, Mapping[str, Any]]:
    """For the first doubt that has any: those that can be applied, and have not been."""
    experiment = cases[0].experiment
    doubts = (doubt for case in cases for doubt in case.solution.doubts)
    offered = next((doubt.remedies for doubt in doubts if doubt.remedies), {})
    return {label: changes for label, changes in offered.items() if _changes(experiment, changes)}


def _changes(experiment: Experiment, changes: Mapping[str, Any]) -> bool:
    try:
        return compare_only(experiment).but(**changes).problem != experiment.problem
    except InputError:
        return False
