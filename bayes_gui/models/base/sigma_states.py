"""What a mean's σ can be: known, integrated out, or sampled. And how the panel moves among them."""

from typing import Literal

from bayes_gui.declaration import SMALLEST, Given, Look, checked
from bayes_gui.models.base.parts import Switch
from bayes_gui.text.language import N_

UNKNOWN: Literal["unknown"] = "unknown"
_FAMILIES = ("reciprocal", "invchi", "cauchy", "normal", "lognormal", "gamma", "uniform", "flat")
ITS_PRIOR = Look("prior", families=_FAMILIES)
NOT_SAMPLED = dict.fromkeys(("sigma_prior", "follow", "parameters"))


def parse(sigma: object) -> float | str:
    return UNKNOWN if str(sigma).strip().lower() == UNKNOWN else checked(sigma, SMALLEST)


def is_simulated(given: Given) -> bool:
    return all(given.get(key) is None for key in ("values", "n", "mean"))


def is_unknown(given: Given) -> bool:
    return bool(given.get("sigma", 1.0 if is_simulated(given) else UNKNOWN) == UNKNOWN)


def is_hidden(given: Given) -> bool:
    """Whether the simulation has a true σ, which the analysis does not know."""
    return is_simulated(given) and is_unknown(given)


def _sampling(on: bool, before: Given) -> Given:
    return {key: before.get(key) if on else None for key in NOT_SAMPLED}


def _turn_unknown(given: Given, unknown: bool, before: Given) -> Given:
    if not is_simulated(given):
        own = {"sigma": UNKNOWN if unknown else before.get("sigma", "")}
    elif unknown:  # The data stay as they are.
        own = {"sigma": UNKNOWN, "true_sigma": given.get("sigma", 1.0)}
    else:
        own = {"sigma": given.get("true_sigma", 1.0), "true_sigma": 1.0}
    return {**own, **_sampling(unknown, before)}


def _turn_sampled(given: Given, sampled: bool, before: Given) -> Given:
    return _sampling(sampled, before or {**given, "sigma_prior": "reciprocal"})


SWITCHES = {
    "unknown": Switch(
        N_("σ is unknown"), N_("Estimate σ too, under the prior 1/σ."), is_unknown, _turn_unknown
    ),
    "sampled": Switch(
        N_("Sample σ too"),
        N_("Make σ a second unknown, with a prior of its own."),
        lambda given: bool(given.get("sigma_prior")),
        _turn_sampled,
        lambda given: (
            is_unknown(given) and given.get("values2") is None and given.get("n2") is None
        ),
    ),
}
