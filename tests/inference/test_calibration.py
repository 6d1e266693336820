"""Every model under every method that applies, and every gradient, from the registries."""

from contextlib import suppress
from itertools import product
from math import sqrt

import numpy as np
import pytest

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.cases import build_cases
from bayes_gui.inference.method import Kind, Task
from bayes_gui.inference.methods import METHODS
from bayes_gui.inference.proposals import pilot
from bayes_gui.models import DIFFERENCES, MODELS
from bayes_gui.models.priors.families import FAMILIES
from bayes_gui.models.priors.prior import Prior

SUMMARY = {"n": 8, "mean": 1, "sd": 1}
SECOND = {"n2": 9, "mean2": 0.4, "sd2": 1.5}
VALUES = [0.2, 1.9, 0.7, 1.1, -0.4, 1.4, 0.9, 3.8, 1.0, 0.5]
PROBLEMS = {
    "mean": {**SUMMARY, "priors": "student(3,0,1)"},
    "copies": {**SUMMARY, "sigma": 1, "priors": "normal(1,0.5)", "copies": 3},
    "mean and SD, by default": {**SUMMARY, "sigma_prior": "reciprocal"},
    "mean and SD": {**SUMMARY, "priors": "normal(0,2)", "sigma_prior": "invchi(4,1)"},
    "SD": {**SUMMARY, "priors": "cauchy(1,1)", "sigma_prior": "gamma(4,4)", "follow": "sigma"},
    "heavy tails": {"values": VALUES, "tails": 4},
    "heavy tails, known scale": {"values": VALUES, "tails": 4, "sigma": 1, "priors": "normal(0,2)"},
    "proportion": {"n": 9, "count": 6, "priors": "beta(2,3)"},
    "rate": {"count": 3, "exposure": 2, "priors": "lognormal(0,0.6)[0.3,inf]"},
    "effect": {**SUMMARY, "model": "effect"},
    "formula": {"log_density": "-x^4/20 - x^2/2 + x", "bounds": "[-5,5]"},
    "formula of two": {"log_density": "-x^2/2 - (y - x/2)^2", "bounds": "[-6,6] [-6,6]"},
    "two means": {**SUMMARY, **SECOND},
    "two means, one SD": {**SUMMARY, **SECOND, "equal_sigma": True, "priors": "normal(0,1)"},
    "two effects": {**SUMMARY, **SECOND, "model": "effect"},
    "two proportions": {"n": 9, "count": 6, "n2": 14, "count2": 5},
    "two rates": {"count": 9, "exposure": 3, "count2": 4, "exposure2": 2, "priors": "gamma(4,2)"},
}
SHAPES = [
    *("normal(0,1)", "cauchy(0,1)", "student(3,0,1)", "laplace(0,1)", "uniform(0,2)", "flat[0,3]")
]
OPTIONS = {"importance": "(student(3,1,0.5))"}
RUNS = 32


def valid(candidates):
    """Those that the app accepts, under their names."""
    found = {}
    for name, settings in candidates:
        with suppress(InputError):
            found[name] = Experiment(**settings)
    return found


def under_each(problems, methods):
    return valid(
        (f"{method}-{name}", {**problem, "methods": method + OPTIONS.get(method, "")})
        for (name, problem), method in product(problems.items(), methods)
    )


APPROXIMATIONS = [name for name, method in METHODS.items() if method.kind is Kind.APPROXIMATION]
SAMPLERS = [name for name in METHODS if name not in APPROXIMATIONS]
MEANS = {
    f"{prior}-{sigma}": {**SUMMARY, "sigma": sigma, "priors": prior}
    for prior, sigma in product(SHAPES, [1, "unknown"])
}
KINKED_OR_BOUNDED = "laplace(0,1)-1", "uniform(0,2)-unknown"
SAMPLED = (
    under_each(PROBLEMS, SAMPLERS)
    | under_each(MEANS, [name for name in SAMPLERS if name not in ("hmc", "gibbs")])
    | under_each(
        {name: MEANS[name] for name in ("laplace(0,1)-1", "uniform(0,2)-unknown")}, ["hmc"]
    )
)
APPROXIMATED = under_each(PROBLEMS, APPROXIMATIONS)
DIFFERENTIATED = valid(PROBLEMS.items()) | valid(
    (f"{name}-{key}-{family}", {**PROBLEMS[name], key: str(Prior.around(family, 0.6, 0.3))})
    for name, family in product(PROBLEMS, FAMILIES)
    for key in sorted({"priors", "sigma_prior"} & PROBLEMS[name].keys())
    if (key, family) != ("priors", "reciprocal")  # On a mean, it leaves the posterior improper.
)


def test_no_model_or_method_is_left_out():
    problems = [Experiment(**problem).problem for problem in PROBLEMS.values()]
    assert {type(each) for each in problems} == {*MODELS.values(), *DIFFERENCES.values()}
    assert {name.partition("-")[0] for name in SAMPLED | APPROXIMATED} == set(METHODS)


@pytest.mark.parametrize("name", SAMPLED)
def test_errors_are_calibrated_and_a_wrong_target_fails(name):
    experiment = SAMPLED[name].but(draws=1024, repeats=8)
    results = [result for seed in range(RUNS // 8) for result in run(experiment.but(seed=seed))]
    exact = results[0].exact

    def calibrated(target):  # Four standard errors of a mean and of a log SD.
        z = np.array([(r.estimate.mean - target) / r.estimate.mcse for r in results])
        return abs(z.mean()) < 4 / sqrt(RUNS) and abs(np.log(z.std())) < 4 / sqrt(2 * RUNS)

    assert calibrated(exact.mean)
    assert not calibrated(exact.mean + exact.sd / 4)
    sds = np.array([result.estimate.sd for result in results])
    assert sds.mean() == pytest.approx(exact.sd, abs=4 * sds.std() / sqrt(RUNS) + exact.sd / 200)


@pytest.mark.parametrize("name", APPROXIMATED)
def test_an_approximation_is_near_and_is_never_said_to_converge(name):
    (result,) = run(APPROXIMATED[name])
    exact, estimate = result.exact, result.estimate
    within = (0.05 if result.method == "grid" else 0.5) * exact.sd
    assert [estimate.mean, estimate.sd] == pytest.approx([exact.mean, exact.sd], abs=within)
    assert not result.reliable


@pytest.mark.parametrize("name", DIFFERENTIATED)
def test_a_gradient_is_the_slope_of_the_log_density(name):
    target = build_cases(DIFFERENTIATED[name])[0].target
    u = pilot(Task(target, np.random.default_rng(0), 1), 40)
    for row, (position, slope) in enumerate(zip(u, target.gradient(u), strict=True)):
        nudge = np.zeros_like(u)
        nudge[row] = 1e-6 * position.std()
        rise = target.log_density(u + nudge) - target.log_density(u - nudge)
        assert slope == pytest.approx(rise / (2 * nudge[row]), abs=1e-5 / position.std())
