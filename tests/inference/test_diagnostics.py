import json
from math import ceil, sqrt
from pathlib import Path

import numpy as np
import pytest
from scipy import signal, stats

from bayes_gui import Experiment, run
from bayes_gui.inference.pareto import LargestWeights, pareto_k, tail_length
from bayes_gui.inference.replicates import Replicates, r_hat

OUTSIDE = Path(__file__).parents[3] / "shared" / "data" / "diagnostics"
needs_references = pytest.mark.skipif(not OUTSIDE.is_dir(), reason="R's results are not at hand")


@pytest.mark.parametrize("k", [-0.3, 0.3, 0.9])
def test_pareto_k_recovers_a_known_tail(k):
    weights = stats.genpareto(k).rvs(10**6, random_state=1)
    length = tail_length(len(weights))
    assert pareto_k(np.log(weights), length) == pytest.approx(k, abs=4 * (1 + k) / sqrt(length))


def test_streaming_keeps_the_same_tail():
    log_weights, kept = np.random.default_rng(0).normal(size=200_000), LargestWeights(10**6)
    for block in np.array_split(log_weights, 37):
        kept.add(block)
    assert kept.pareto_k() == pareto_k(log_weights, tail_length(200_000))


@pytest.mark.parametrize("settings", [{"priors": "flat"}, {"draws": 20}, {"methods": "metropolis"}])
def test_pareto_k_does_not_apply_to_constant_weights_or_few_draws(settings):
    assert run(Experiment(**settings))[0].estimate.pareto_k is None


@needs_references
def test_pareto_k_matches_loo():
    expected = json.loads((OUTSIDE / "loo_psis_reference.json").read_text())
    columns = np.loadtxt(OUTSIDE / "loo_log_ratios.csv", delimiter=",", skiprows=1).T
    lengths = [ceil(3 * sqrt(1000 / r_eff)) for r_eff in expected["r_eff"]]
    assert list(map(pareto_k, columns, lengths)) == pytest.approx(expected["pareto_k"], abs=1e-12)


@needs_references
def test_r_hat_matches_posterior():
    expected = json.loads((OUTSIDE / "blocker_ess_reference.json").read_text())["values"]
    table = np.genfromtxt(OUTSIDE / "blocker_draws.csv", delimiter=",", names=True, deletechars="")
    for name, figures in expected.items():
        chains = table[name].reshape(2, -1)
        found = r_hat(chains.var(), chains.mean(axis=1).var(ddof=1), 1000, 2)
        assert found == pytest.approx(figures["rhat_raw"], abs=1e-9)


def test_r_hat_is_gelman_and_rubins():
    (result,) = run(Experiment(sizes=5, methods="metropolis", draws=960))
    chains = result.trace.first.reshape(60, 16)
    within, between = chains.var(axis=0, ddof=1).mean(), chains.mean(axis=0).var(ddof=1)
    assert result.estimate.r_hat == pytest.approx(sqrt((59 / 60 * within + between) / within))


def test_the_error_allows_for_autocorrelation():
    noise = np.random.default_rng(0).normal(size=(4000, 256))
    x = signal.lfilter([1], [1, -0.8], noise, axis=0).ravel()
    (error,) = Replicates(256).add(x, np.zeros(len(x)), np.array([len(x)]))
    assert error == pytest.approx(1 / (1 - 0.8) / sqrt(len(x)), rel=4 / sqrt(2 * 256))


def test_chains_stuck_in_two_modes_are_not_trusted():
    (result,) = run(Experiment(n=4, mean=60, sd=2, priors="student(3,0,1)", methods="metropolis"))
    assert result.estimate.r_hat > 1.1
    assert not result.reliable
