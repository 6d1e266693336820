import tracemalloc
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.runner import complete
from bayes_gui.inference.moments import Moments
from bayes_gui.models.priors.prior import Prior

SAMPLERS = [
    *("likelihood", "prior", "adaptive", "qmc", "metropolis", "hmc", "rejection"),
    "importance(student(3,1,0.5))",
]
CLASSIC = {"n": 5, "mean": 3, "sigma": 1, "priors": "cauchy(0,1)"}


def many(count, /, **settings):
    return [
        r for seed in range(count // 8) for r in run(Experiment(**settings, repeats=8, seed=seed))
    ]


def every_draw(result):
    return [rows.T.ravel() for rows in result.sample()]


@pytest.mark.parametrize("draws", [1, 2, 1000, 100_001])
def test_the_classic_estimator_is_the_textbook_sum_at_every_checkpoint(draws):
    (result,) = run(Experiment(**CLASSIC, draws=draws))
    mu, trace = every_draw(result)[0], result.trace
    assert (result.method, trace.draws[0], trace.draws[-1]) == ("likelihood", 1, draws)
    for i in {0, len(trace.draws) // 2, len(trace.draws) - 1}:
        x = mu[: trace.draws[i]]
        w = 1 / (1 + x**2)
        mean = np.average(x, weights=w)
        assert trace.mean[i] == pytest.approx(mean, rel=1e-12)
        assert trace.variance[i] == pytest.approx(np.average((x - mean) ** 2, weights=w))
        assert trace.ess[i] == pytest.approx(w.sum() ** 2 / (w**2).sum())
        if len(x) > 1:
            assert trace.error[i] == pytest.approx(np.linalg.norm(w * (x - mean)) / w.sum())


@given(
    st.lists(
        st.tuples(st.floats(-100, 100), st.floats(-1e5, 1e5) | st.floats(-2, 2) | st.just(-np.inf)),
        min_size=1,
        max_size=40,
    ),
    st.integers(1, 7),
)
def test_running_moments_survive_any_spread_of_weights(pairs, length):
    x, log_weights = np.array(pairs).T.copy()
    starts = np.arange(0, len(x), length)
    running = Moments.of_runs(x, log_weights, starts).running()
    for i, end in enumerate(starts + length):
        if np.isneginf(log_weights[:end]).all():
            assert running.w[i] == 0
            continue
        w = special.softmax(log_weights[:end])
        d = x[:end] - w @ x[:end]
        assert running.mean[i] == pytest.approx(w @ x[:end], abs=1e-9)
        assert running.wdd[i] / running.w[i] == pytest.approx(w @ d**2, abs=1e-8)
        assert running.wwdd[i] / running.w[i] ** 2 == pytest.approx(w**2 @ d**2, abs=1e-8)


@pytest.mark.parametrize("method", ["auto", "adaptive", "qmc", "metropolis", "variational"])
def test_a_mean_of_a_billion_costs_no_variance(method):
    (result,) = run(Experiment(true_mean=1e9, sizes=5, methods=method, draws=100_000))
    assert result.estimate.sd**2 == pytest.approx(0.2, rel=0.04)


@pytest.mark.parametrize("method", [*SAMPLERS, "variational", "laplace", "grid"])
def test_threads_change_no_digit(method):
    experiment = Experiment(methods=method, draws=70_000, sizes=[5, 50, 500])
    assert complete(experiment, threads=1).results() == complete(experiment, threads=3).results()


def test_memory_does_not_grow_with_the_draws():
    def peak(draws):
        tracemalloc.start()
        run(Experiment(**CLASSIC, draws=draws))
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    assert peak(2 * 10**7)[0] < peak(10**6)[0] + 2e6


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("normal(1,2)[81,inf]", stats.truncnorm(40, np.inf, 1, 2)),
        ("normal(0,1)[-1,2]", stats.truncnorm(-1, 2)),
        ("cauchy(0,2)[0,inf]", stats.halfcauchy(0, 2)),
        ("cauchy(1,2)", stats.cauchy(1, 2)),
        ("laplace(0,2)[3,inf]", stats.expon(3, 2)),
        ("laplace(1,2)[-900,900]", stats.laplace(1, 2)),
        ("student(4,1,2)[-1e9,1e9]", stats.t(4, 1, 2)),
        ("uniform(1,5)[2,9]", stats.uniform(2, 3)),
    ],
)
def test_priors_are_drawn_from_correctly(text, oracle):
    x = Prior.parse(text).distribution.draw(np.random.default_rng(0), 20_000)
    assert stats.kstest(x, oracle.cdf).pvalue > 1e-3


def test_qmc_is_a_hundred_times_more_accurate_than_the_classic_estimator():
    classic, quasi = (
        np.linalg.norm(
            [r.estimate.mean - 2.8743249120 for r in many(24, **CLASSIC, methods=m, draws=65_536)]
        )
        for m in ("likelihood", "qmc")
    )
    assert quasi < classic / 100


@pytest.mark.parametrize(
    ("n", "mean", "prior", "answer"),
    [(5, 3, "normal(0,0.1)", 0.142857), (1, 4, "cauchy(0,0.01)", 2.187573)],
)
def test_auto_avoids_the_likelihood_where_it_fails(n, mean, prior, answer):
    chosen, classic = run(
        Experiment(n=n, mean=mean, sigma=1, priors=prior, methods=["auto", "likelihood"])
    )
    assert (chosen.method, chosen.reliable, classic.reliable) == ("adaptive", True, False)
    assert chosen.exact.mean == pytest.approx(answer, abs=1e-6)
    assert abs(chosen.estimate.mean - answer) < 4 * chosen.estimate.mcse


def test_the_adaptive_proposal_covers_the_tails_of_a_spike():
    results = many(40, n=1, mean=1, sigma=1, priors="cauchy(0,1e-6)")
    assert all(result.reliable and result.estimate.pareto_k < 2 / 3 for result in results)


def test_a_flat_prior_cannot_be_drawn_from():
    with pytest.raises(InputError, match="flat prior"):
        Experiment(priors="flat[0,inf]", methods="prior")


def test_variational_finds_the_normal_that_an_optimiser_finds():
    z, w = special.roots_hermitenorm(120)

    def loss(p):
        x = p[0] + np.exp(p[1]) * z
        return -p[1] - np.average(stats.norm.logpdf(x, 2) + stats.cauchy.logpdf(x), weights=w)

    mean, log_sd = optimize.minimize(loss, [1, 0], tol=1e-10).x
    (result,) = run(Experiment(values=[2], sigma=1, priors="cauchy(0,1)", methods="variational"))
    assert [result.estimate.mean, result.estimate.sd] == pytest.approx(
        [mean, np.exp(log_sd)], rel=1e-5
    )
    assert not result.reliable
    assert "Approximate" in result.verdict.headline


def test_variational_respects_a_bounded_support():
    (result,) = run(Experiment(n=4, mean=-1, sigma=1, priors="flat[0,inf]", methods="variational"))
    cut = stats.truncnorm(2, np.inf, -1, 0.5)
    assert [result.estimate.mean, result.estimate.sd] == pytest.approx(
        [cut.mean(), cut.std()], rel=1e-5
    )


@pytest.mark.parametrize("draws", [1000, 3_000_000])
def test_the_histogram_fills_in_the_posterior(draws):
    (result,) = run(
        Experiment(**CLASSIC | {"priors": "normal(0,9)"}, methods="likelihood", draws=draws)
    )
    bins, sd = result.case.solution.bins, (5 + 1 / 81) ** -0.5
    edges = result.case.target.centre + np.linspace(bins.low, bins.high, bins.number + 1)
    expected = np.diff(stats.norm.cdf(edges, 15 * sd**2, sd))
    noise = sqrt(expected.max() / min(draws, 3e5))
    assert result.trace.histogram(-1, bins)[1:-1] == pytest.approx(expected, abs=4 * noise)
