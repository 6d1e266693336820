"""Each note is raised where it is due, and seldom on data from its own model."""

import numpy as np
import pytest
from scipy import stats

from bayes_gui import Experiment, run
from bayes_gui.models.base import checks
from bayes_gui.models.base.data import Data
from bayes_gui.models.priors.prior import Prior
from bayes_gui.report.paragraph import methods_text


def seldom(alarms, rate):
    """No more often than that, but for the luck of one simulation in a thousand."""
    return sum(map(bool, alarms)) <= stats.binom.ppf(0.999, len(alarms), rate)


@pytest.mark.parametrize("n", [5, 12, 40, 300])
@pytest.mark.parametrize("decimals", [1, 9])
def test_normal_values_are_seldom_called_wild_or_correlated(n, decimals):
    sets = np.random.default_rng(n).normal(20, 1, (600, n)).round(decimals)
    assert seldom([checks.outliers(x) or checks.order_note(x) for x in sets], 0.005)


@pytest.mark.parametrize("n", [5, 12, 40, 300])
@pytest.mark.parametrize("spread", [0, 1.5])
def test_poisson_counts_are_seldom_called_too_spread(n, spread):
    rng = np.random.default_rng(n)
    exposures = rng.lognormal(0, spread, n)
    sets = [rng.poisson(rate * exposures) for rate in rng.choice([0.2, 2, 50], 600)]
    assert seldom([checks.dispersion_note(counts, exposures) for counts in sets], 0.01)


@pytest.mark.parametrize(("n", "p"), [(25, 0.5), (200, 0.06), (200, 0.5)])
def test_independent_trials_are_seldom_called_correlated(n, p):
    sets = np.random.default_rng(n).random((400, n)) < p
    models = [Experiment(model="proportion", values=1.0 * each).problem for each in sets]
    assert seldom([model.doubts(model.data(n, None), None) for model in models], 0.01)


def counted(model, n, draw):
    return lambda rng, truth: ({"model": model}, Data(n, None, None, int(draw(rng, truth)), n))


def measured(n, sigma):
    def simulate(rng, truth):
        values = rng.normal(truth, 1, n)
        return {"sigma": sigma}, Data(n, values.mean(), values.std(ddof=1))

    return simulate


def trials(n):
    return counted("proportion", n, lambda rng, p: rng.binomial(n, p))


def events(exposure):
    return counted("rate", exposure, lambda rng, rate: rng.poisson(rate * exposure))


@pytest.mark.parametrize(
    ("prior", "truths", "simulate"),
    [
        ("beta(1,1000)", stats.beta(1, 1000), trials(5)),
        ("beta(1,1)[0.5,1]", stats.uniform(0.5, 0.5), trials(20)),
        ("beta(0.5,0.5)", stats.beta(0.5, 0.5), trials(1000)),
        ("beta(300,100)", stats.beta(300, 100), trials(30)),
        ("normal(0.3,0.001)", stats.norm(0.3, 0.001), trials(10**6)),
        ("gamma(1,500)", stats.gamma(1, scale=1 / 500), events(3)),
        ("uniform(2,3)", stats.uniform(2, 1), events(4)),
        ("lognormal(0,2)", stats.lognorm(2), events(50)),
        ("normal(0,0.001)", stats.norm(0, 0.001), measured(5, 1)),
        ("normal(0,0.5)", stats.norm(0, 0.5), measured(3, "unknown")),
        ("cauchy(0,1)[0,inf]", stats.halfcauchy(), measured(10, "unknown")),
        ("gamma(2,1)", stats.gamma(2), measured(4, 1)),
    ],
)
def test_data_from_the_prior_seldom_conflict_with_it(prior, truths, simulate):
    rng = np.random.default_rng(0)
    sets = [simulate(rng, truth) for truth in truths.rvs(400, rng)]
    model, belief = Experiment(**sets[0][0]).problem, Prior.parse(prior)
    assert seldom([model.in_conflict(data, belief) for _settings, data in sets], 0.01)


@pytest.mark.parametrize(
    ("settings", "scale"),
    [
        (lambda x, y: {"model": "effect", "values": x}, 0.3),
        (lambda x, y: {"model": "effect", "values": x, "values2": y}, 2),
        (lambda x, y: {"values": x, "values2": 3 * y}, 0.3),
        (lambda x, y: {"values": x + y**3 / 3, "tails": 4}, 0.3),
    ],
)
def test_with_a_second_unknown_too_such_data_seldom_conflict(settings, scale):
    rng, prior = np.random.default_rng(0), Prior("normal", (0, scale))
    sets = [settings(rng.normal(t, 1, 6), rng.normal(0, 1, 6)) for t in rng.normal(0, scale, 300)]
    models = [Experiment(**each).problem for each in sets]
    assert seldom([model.in_conflict(model.data(6, None), prior) for model in models], 0.01)


@pytest.mark.parametrize(("a", "b", "n"), [(1, 1000, 5), (8, 2, 20), (40, 60, 300), (3, 90, 40)])
def test_a_count_conflicts_as_its_beta_binomial_tail_says(a, b, n):
    model, predicted = Experiment(model="proportion").problem, stats.betabinom(n, a, b)
    for k in range(0, n + 1, 1 + n // 40):
        tail = min(predicted.cdf(k), predicted.sf(k - 1))
        conflict = model.in_conflict(Data(n, None, None, k, n), Prior("beta", (a, b)))
        assert tail < 0.006 if conflict else tail > 0.002


@pytest.mark.parametrize(
    "settings",
    [
        {"n": 5, "count": 0, "priors": "beta(1,1000)"},
        {"n": 20, "count": 15, "priors": "beta(1,1)[0.5,1]"},
        {"n": 10_000, "count": 0},
        {"n": 9, "mean": 5, "sd": 1, "priors": "uniform(0,1e6)"},
    ],
)
def test_data_that_were_as_likely_as_any_are_no_conflict(settings):
    assert run(Experiment(**settings))[0].notes == []


def test_data_that_contradict_the_model_get_a_note():
    rng = np.random.default_rng(0)
    assert "correlated" in run(Experiment(values=rng.normal(size=80).cumsum()))[0].notes[0]
    spread = rng.negative_binomial(1, 0.1, 30)
    assert "Poisson" in run(Experiment(model="rate", values=spread))[0].notes[0]
    assert "52" in methods_text(run(Experiment(values=[5.1, 4.9, 5.3, 5.0, 52, 4.8, 5.2])))
    assert run(Experiment(values=np.sort(rng.normal(size=80))))[0].notes == []
    assert "conflict" in run(Experiment(count=40, exposure=2, priors="gamma(20,10)"))[0].notes[0]
