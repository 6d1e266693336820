import json
import re
from math import ceil, sqrt
from pathlib import Path

import numpy as np
import pytest
from scipy import signal, stats

from bayes_gui import Experiment, run
from bayes_gui.inference.draws import Draws, Thinned
from bayes_gui.inference.errors import Autocorrelation, Replicates, effective_size
from bayes_gui.inference.pareto import LargestWeights, pareto_k, tail_length

OUTSIDE = Path(__file__).parents[3] / "shared" / "data" / "diagnostics"
CHAINS = OUTSIDE.with_name("chains")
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


def streamed(steps, block=None):
    """The autocorrelation time of chains, a column each."""
    errors, x = Autocorrelation(steps.shape[1], steps.size), steps.ravel()
    for part in np.array_split(x, 1 + len(x) // (block or len(x) + 1)):
        (time,) = errors.note(part, 0 * part, np.array([len(part)]))
    return time, errors


@needs_references
def test_the_effective_size_matches_posterior():
    expected = json.loads((OUTSIDE / "blocker_ess_reference.json").read_text())["values"]
    table = np.genfromtxt(OUTSIDE / "blocker_draws.csv", delimiter=",", names=True, deletechars="")
    for name, figures in expected.items():
        steps = table[name].reshape(2, -1).T
        assert effective_size(steps) == pytest.approx(figures["ess_mean"], rel=1e-9)
        assert 2000 / streamed(steps, 300)[0] == pytest.approx(figures["ess_mean"], rel=1e-9)


@needs_references
@pytest.mark.parametrize("name", ["stan", "stan_extras", "stan_running"])
def test_every_figure_of_a_parameter_matches_posterior(name):
    expected = json.loads((CHAINS / "expected.json").read_text())[name]
    files = [(CHAINS / file).read_text().splitlines() for file in expected["files"]]
    tables = [[line.split(",") for line in lines if line[0] != "#"] for lines in files]
    columns = [re.sub(r"\.(.*)", r"[\1]", each).replace(".", ",") for each in tables[0][0]]
    steps = np.array([table[1 : 1 + expected["draws"]] for table in tables], float).T
    for parameter, figures in expected["parameters"].items():
        if not np.isfinite(column := steps[columns.index(parameter)]).all():
            continue
        draws = Draws(column[None], np.zeros(1))
        found = draws.figures(0, 0.9)._asdict() | draws.mixing[0]._asdict()
        for key, figure in figures.items():
            wanted = np.nan if figure is None else figure
            assert found[key] == pytest.approx(wanted, rel=1e-6, nan_ok=True), (parameter, key)


def ranked_r_hat(steps):
    """Vehtari and others (2021), equations 4, 14 and 15."""

    def split(x):
        z = stats.norm.ppf((stats.rankdata(x).reshape(x.shape) - 3 / 8) / (x.size + 1 / 4))
        halves = np.hstack(np.split(z, 2))
        n, within = len(halves), halves.var(axis=0, ddof=1).mean()
        return sqrt(((n - 1) / n * within + halves.mean(axis=0).var(ddof=1)) / within)

    return max(split(steps), split(abs(steps - np.median(steps))))


def test_a_run_reports_the_r_hat_and_effective_size_of_its_draws():
    (result,) = run(Experiment(sizes=5, methods="metropolis", draws=960))
    steps = result.sample().values.T
    assert steps.shape == (240, 4)
    assert result.estimate.r_hat == pytest.approx(ranked_r_hat(steps))
    assert result.estimate.ess == pytest.approx(effective_size(steps))


@pytest.mark.parametrize("steps", [100, 10**5])
def test_long_chains_are_thinned_evenly(steps):
    thinned, every = Thinned(4, 1), np.arange(steps)[:, None, None] * np.ones((1, 1, 4))
    for part in np.array_split(every, 37):
        thinned.add(part)
    kept = thinned.draws(lambda u: u, np.zeros(1)).steps[0, :, 0]
    assert min(steps, 2**14) <= len(kept) <= 2**15
    assert set(np.diff(kept)) == {-(-steps // len(kept))}


@pytest.mark.parametrize(("draws", "chains"), [(10, 4), (19_999, 4), (20_000, 8), (70_000, 16)])
def test_there_are_four_chains_and_more_only_while_each_stays_long(draws, chains):
    (result,) = run(Experiment(sizes=5, methods="metropolis", draws=draws))
    assert len(result.sample().values) == chains


def test_errors_allow_for_autocorrelation_in_flat_memory():
    noise = np.random.default_rng(0).normal(size=(4096, 256))
    steps = signal.lfilter([1], [1, -0.8], noise, axis=0)
    (error,) = Replicates(256).note(steps.ravel(), np.zeros(steps.size), np.array([steps.size]))
    assert error == pytest.approx(1 / (1 - 0.8) / sqrt(steps.size), rel=4 / sqrt(2 * 256))
    time, errors = streamed(steps, block=25_000)
    assert time == pytest.approx(1.8 / 0.2, rel=0.05)
    assert len(errors._means) < 1024


def test_chains_stuck_in_two_modes_are_not_trusted():
    (result,) = run(Experiment(n=4, mean=60, sd=2, priors="student(3,0,1)", methods="metropolis"))
    assert result.estimate.r_hat > 1.1
    assert not result.reliable
