"""Useful values for whatever the plots should differ by."""

from collections.abc import Callable
from math import floor, log10
from typing import Any

from bayes_gui.declaration import chosen
from bayes_gui.experiment.settings import MOST_CASES, UNKNOWN, Experiment
from bayes_gui.inference.methods import AUTO, METHODS
from bayes_gui.models.priors import FAMILIES, Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import rounded

COMPARISONS = {
    "size": N_("Data size"),
    "prior": N_("Prior"),
    "scale": N_("Prior scale"),
    "method": N_("Method"),
    "repeat": N_("Repeat"),
}


def differences(experiment: Experiment) -> list[str]:
    """`experiment.varying`, with priors that differ only in scale told apart."""
    priors = experiment.parsed_priors
    one_shape = all("scale" in prior.named for prior in priors) and (
        len({prior.but(scale=1) for prior in priors}) == 1
    )
    return ["scale" if name == "prior" and one_shape else name for name in experiment.varying]


def compare_only(experiment: Experiment, *comparisons: str) -> Experiment:
    """The experiment with these comparisons in place of its own."""
    priors = experiment.priors
    if "scale" in differences(experiment):
        priors = priors[(len(priors) - 1) // 2 :]  # Where the scales were spread from.
    single = experiment.but(
        sizes=experiment.case_sizes[:1] if experiment.simulated else None,
        priors=priors[:1],
        methods=experiment.methods if len(experiment.methods) == 1 else AUTO,
        repeats=1,
    )
    return compare(single, *comparisons)


def compare(experiment: Experiment, *comparisons: str) -> Experiment:
    """Fill the named lists, sharing out the room that the other lists leave."""
    names = list(dict.fromkeys(chosen(name, COMPARISONS) for name in comparisons))
    if {"prior", "scale"} <= {*names}:
        raise InputError(_("Compare either priors or prior scales, not both."))
    fields = {"size": "sizes", "prior": "priors", "scale": "priors", "method": "methods"}
    lengths = {
        "sizes": len(experiment.sizes or [0]),
        "priors": len(experiment.priors),
        "methods": len(experiment.methods),
        "repeats": experiment.repeats,
    }
    filled = [fields.get(name, "repeats") for name in names]
    room = MOST_CASES
    for field in lengths.keys() - filled:
        room //= lengths[field]
    changes: dict[str, Any] = {}
    for place, (name, field) in enumerate(zip(names, filled, strict=True)):
        count = room >> (len(names) - 1 - place)
        if count < 2:
            raise InputError(_("There is no room to compare that too: the limit is 8 cases."))
        room //= count
        changes[field] = _FILLERS[name](experiment, count)
    return experiment.but(**changes)


def natural_units(experiment: Experiment) -> tuple[float, float]:
    """A round centre and spread for a prior, in the data's own units."""
    if experiment.simulated:
        return 0.0, experiment.true_sigma if experiment.sigma == UNKNOWN else experiment.sigma
    data = experiment.summary(max(experiment.case_sizes))
    spread = rounded((data.sd or 1.0) if experiment.sigma == UNKNOWN else experiment.sigma)
    return round(data.mean, -floor(log10(spread))), spread


def _sizes(experiment: Experiment, count: int) -> list[int] | None:
    if experiment.simulated:
        return None  # The classic sizes, which thin themselves out.
    if experiment.values is None:
        raise InputError(_("A summary has only one size, n."), "sizes")
    total = len(experiment.values)
    least = min(total, 4)
    return sorted({round(least * (total / least) ** (i / (count - 1))) for i in range(count)})


def _priors(experiment: Experiment, count: int) -> list[Prior]:
    first = experiment.parsed_priors[0]
    centre, spread = natural_units(experiment)
    centre, spread = first.named.get("loc", centre), first.named.get("scale", spread)
    wide, tight = rounded(10 * spread, 3), rounded(spread / 10, 3)
    if experiment.simulated:
        others = [
            ("normal", centre, spread),
            ("normal", centre, wide),
            ("normal", centre, tight),
            ("student", centre, spread),
            ("laplace", centre, spread),
            ("uniform", centre, wide),
        ]
    else:
        null = experiment.null
        sceptic = rounded(max(abs(centre - null), 2 * spread))
        others = [
            ("normal", centre, spread),
            ("cauchy", null, sceptic),
            ("normal", centre, wide),
            ("normal", null, sceptic),
            ("normal", rounded(centre - spread, 15), spread),
            ("normal", rounded(centre + spread, 15), spread),
        ]
    if "prior" not in experiment.methods:
        others.append(("flat", centre, spread))
    others += [("cauchy", centre, spread), ("cauchy", centre, wide)]
    first, *rest = list(dict.fromkeys([first, *(Prior.around(*o) for o in others)]))[:count]
    return [first, *sorted(rest, key=lambda p: (list(FAMILIES).index(p.family), p.arguments))]


def _scales(experiment: Experiment, count: int) -> list[Prior]:
    prior = experiment.parsed_priors[0]
    if "scale" not in prior.named:
        prior = Prior.around("normal", *natural_units(experiment))
    factors = sorted([1, 10, 0.1, 100, 0.3, 3, 0.03, 30][:count])
    return [prior.but(scale=rounded(prior.named["scale"] * factor, 12)) for factor in factors]


def _methods(experiment: Experiment, count: int) -> list[str]:
    methods = list(METHODS)
    if not all(prior.distribution.proper for prior in experiment.parsed_priors):
        methods.remove("prior")
    return methods[:count]


_FILLERS: dict[str, Callable[[Experiment, int], object]] = {
    "size": _sizes,
    "prior": _priors,
    "scale": _scales,
    "method": _methods,
    "repeat": lambda experiment, count: count,
}
