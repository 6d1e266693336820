"""Proportions and rates."""

import json
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.cases import build_cases
from bayes_gui.experiment.compare import compare
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import complete
from bayes_gui.models.base.data import Noise
from bayes_gui.models.priors.prior import Prior
from bayes_gui.report.formulas import formulas
from bayes_gui.views import catalogue
from bayes_gui.views.marks import Band

shapes = st.floats(-1.3, 3).map(lambda power: round(10**power, 3))


def case(**settings):
    return build_cases(Experiment(**settings))[0]


def agrees(found, oracle, null):
    sd = oracle.std()
    got, expected = [found.mean, found.sd, found.median], [oracle.mean(), sd, oracle.median()]
    assert [*got, *found.interval] == pytest.approx(
        [*expected, *oracle.interval(0.95)], abs=1e-6 * sd, rel=0
    )
    assert found.p_above_null == pytest.approx(oracle.sf(null), abs=1e-7)


@given(shapes, shapes, st.integers(0, 6), st.sampled_from([0, 0.001, 0.3, 0.9, 1]))
def test_a_beta_prior_is_conjugate(a, b, power, share):
    n = 3 * 10**power
    k = round(n * share)
    found = case(n=n, count=k, priors=f"beta({a},{b})", null=0.3).exact
    agrees(found, stats.beta(a + k, b + n - k), 0.3)
    evidence = special.betaln(a + k, b + n - k) - special.betaln(a, b)
    assert found.log_bf10 == pytest.approx(evidence - k * log(0.3) - (n - k) * log(0.7), abs=1e-6)


@given(shapes, shapes, st.sampled_from([0, 1, 7, 10**6]), st.integers(-20, 20))
def test_a_gamma_prior_is_conjugate(shape, rate, count, power):
    exposure = 10.0**power
    rate, null = rate * exposure, (count + 1) / exposure
    found = case(count=count, exposure=exposure, priors=f"gamma({shape},{rate})", null=null).exact
    prior, posterior = (
        stats.gamma(shape, scale=1 / rate),
        stats.gamma(shape + count, scale=1 / (rate + exposure)),
    )
    agrees(found, posterior, null)
    assert found.log_bf10 == pytest.approx(
        prior.logpdf(null) - posterior.logpdf(null), abs=1e-6, rel=1e-9
    )


@pytest.mark.parametrize(("k", "n"), [(0, 50), (6, 9), (9, 9)])
def test_the_classical_intervals(k, n):
    wilson = stats.binomtest(k, n).proportion_ci(method="wilson")
    assert case(n=n, count=k).solution.classical.interval == pytest.approx(tuple(wilson))
    garwood = stats.chi2.ppf(0.025, 2 * k) if k else 0, stats.chi2.ppf(0.975, 2 * k + 2)
    assert case(exposure=n, count=k).solution.classical.interval == pytest.approx(
        np.divide(garwood, 2 * n)
    )


@pytest.mark.parametrize(
    "values",
    [
        "1 0 1 1 1 0 1 0 1",
        "W L W W W L W L W",
        "WLWWWLWLW",
        "6 of 9",
        "6/9",
        [True] * 6 + [False] * 3,
        ["yes"] * 6 + ["No"] * 3,
    ],
)
def test_outcomes_are_a_proportion(values):
    (result,) = run(Experiment(values=values))
    assert (result.model, result.n, result.exact.mean) == ("proportion", 9, pytest.approx(7 / 11))


@pytest.mark.parametrize(
    "said", [{"model": "mean"}, {"sigma": "unknown"}, {"priors": "flat"}, {"paired": True}]
)
@pytest.mark.parametrize("values", ["1 0 1 1", "0 1 0 0 2 0"])
def test_what_implies_a_mean_is_heeded(values, said):
    assert Experiment(values=values, **said).model == "mean"


def test_small_counts_get_a_question_and_large_ones_do_not():
    with pytest.raises(InputError, match="may be counts") as caught:
        Experiment(values="0 1 0 0 2 0")
    assert caught.value.field == "model"
    assert run(Experiment(values="0 1 0 0 2 0", model="rate"))[0].exact.mean == pytest.approx(
        3.5 / 6
    )
    assert Experiment(values="0 12 9 14 11 10 13").model == "mean"


@pytest.mark.parametrize(
    ("settings", "field", "words"),
    [
        ({"n": 5, "count": 7}, "count", "7 successes in 5"),
        ({"n": 5, "count": -1}, "count", "between 0"),
        ({"count": 3}, "n", "needs both"),
        ({"values": "a b c"}, "values", "there are 3"),
        ({"values": "dead alive"}, "success", "which word"),
        ({"model": "proportion", "values": "0 1 2"}, "values", "0 and 1"),
        ({"n": 5, "count": 2, "priors": "uniform(2,3)"}, "priors", "no mass"),
        ({"n": 5, "count": 2, "null": 3}, "null", "between 0 and 1"),
        ({"n": 5, "count": 2, "sigma": 1}, "sigma", "does not apply"),
        ({"count": 2, "exposure": 0}, "exposure", "greater than 0"),
        ({"model": "rate", "values": "1 2.5"}, "values", "whole numbers"),
        ({"count": 0, "exposure": 1, "priors": "reciprocal"}, "priors", "improper"),
    ],
)
def test_a_mistake_names_its_field(settings, field, words):
    with pytest.raises(InputError, match=words) as caught:
        run(Experiment(**settings))
    assert caught.value.field == field


@pytest.mark.parametrize(
    ("model", "truth", "law"),
    [("proportion", 0.3, stats.binom(20, 0.3)), ("rate", 0.4, stats.poisson(8))],
)
def test_simulated_counts_are_the_noises_quantile(model, truth, law):
    problem = Experiment(model=model, true_mean=truth).problem
    for noise in (Noise.drawn(seed, 20, 0) for seed in range(50)):
        data = problem.data(20, noise)
        assert (
            data.count
            == law.ppf(stats.norm.cdf(noise.mean * 20**0.5))
            == problem.observations(data, noise).sum()
        )


@pytest.mark.parametrize(
    "data", [{"n": 50, "count": 0}, {"n": 5, "count": 5}, {"count": 0, "exposure": 3}]
)
def test_nothing_is_drawn_outside_the_range(data):
    finished, top = complete(Experiment(**data)), 1 if "n" in data else np.inf
    for view, axis in (
        ("convergence", "y"),
        ("posterior", "x"),
        ("weights", "x"),
        ("summary", "x"),
    ):
        (chart,) = catalogue.figure(finished, Display(view=view)).charts
        assert 0 <= getattr(chart, axis).low < getattr(chart, axis).high <= top
    (chart,) = catalogue.figure(finished, Display()).charts
    assert all(
        np.nanmin(m.low) >= 0 and np.nanmax(m.high) <= top
        for m in chart.growing
        if isinstance(m, Band)
    )


@pytest.mark.parametrize(
    ("settings", "update"),
    [
        ({"n": 9, "count": 6}, "Beta(1, 1) → Beta(7, 4)"),
        ({"count": 3, "exposure": 2, "priors": "gamma(2,1)"}, "Gamma(2, 1) → Gamma(5, 3)"),
        ({"n": 3, "mean": 2, "sigma": 1, "priors": "normal(0,1)"}, "→ Normal(1.500, 0.5)"),
    ],
)
def test_the_formulas_show_a_conjugate_update(settings, update):
    assert update in formulas(run(Experiment(**settings))[0], "#000").replace("&nbsp;", " ")


@pytest.mark.parametrize(
    ("family", "ends", "oracle"),
    [
        ("beta", (0.1, 0.45), stats.beta),
        ("gamma", (0.2, 30), lambda shape, rate: stats.gamma(shape, scale=1 / rate)),
        ("lognormal", (2, 5), lambda mean, sd: stats.lognorm(sd, scale=np.exp(mean))),
    ],
)
def test_a_prior_can_be_set_by_its_interval_and_moved_by_its_peak(family, ends, oracle):
    prior = Prior.around(family, 0.5, 0.1).holding_95_between(*ends)
    assert oracle(*prior.arguments).interval(0.95) == pytest.approx(ends, rel=1e-4)
    moved = oracle(*Prior.around(family, 0.5, 0.1).with_peak(0.3).arguments)
    assert moved.pdf(0.3) > max(moved.pdf(0.299), moved.pdf(0.301))


@pytest.mark.parametrize(
    ("prior", "pdf"), [("gamma(0.5,1)", stats.gamma(0.5).pdf), ("beta(2,3)", stats.beta(2, 3).pdf)]
)
def test_a_positive_prior_on_a_mean(prior, pdf):
    from scipy.integrate import quad

    def moment(k):
        return quad(lambda x: x**k * pdf(x) * stats.norm.pdf(0.4, x, 0.5), 0, 8, points=[1])[0]

    found = case(n=4, mean=0.4, sigma=1, priors=prior).exact
    assert found.mean == pytest.approx(moment(1) / moment(0), abs=1e-7)
    assert found.log_bf10 == pytest.approx(log(moment(0) / stats.norm.pdf(0.4, 0, 0.5)), abs=1e-6)


def test_data_files_give_outcomes_and_exposures(command, tmp_path):
    (tmp_path / "d.csv").write_text("fate,events,years\ndead,3,2\nalive,0,0.5\nalive,4,1.5\n")

    def first(*flags):
        return json.loads(command("run", "d.csv", "--json", *flags).stdout)["cases"][0]

    assert first("--column", "fate", "--success", "alive")["exact"]["mean"] == pytest.approx(3 / 5)
    rate = first("--column", "events", "--exposure-column", "years")
    assert (rate["model"], rate["exact"]["mean"]) == ("rate", pytest.approx(7.5 / 4))


def test_naming_the_other_word_the_success_turns_both_groups():
    alive = Experiment(values="dead alive alive", values2="dead dead alive dead", success="alive")
    dead = alive.but(success="Dead")
    assert (list(dead.values), list(dead.values2)) == ([1, 0, 0], [1, 1, 0, 1])
    assert dead.but(success="alive") == alive
    assert list(Experiment(values=[0, 1, 1], success="0").values) == [1, 0, 0]
    with pytest.raises(InputError, match="not among"):
        alive.but(success="asleep")


def test_a_difference_of_rates_is_right_when_a_firm_prior_holds_one_far_from_its_count():
    found = run(
        Experiment(count=1, exposure=1, count2=10**6, exposure2=1, priors="normal(0.5,0.01)")
    )
    moments = []
    for count, near in ((1, 0.5), (10**6, 10.25)):
        rates = np.linspace(near - 0.2, near + 0.2, 4001)
        logs = stats.poisson.logpmf(count, rates) + stats.norm.logpdf(rates, 0.5, 0.01)
        weights = np.exp(logs - logs.max())
        moments.append(
            (np.average(rates, weights=weights), np.cov(rates, aweights=weights, ddof=0))
        )
    (first, first_variance), (second, second_variance) = moments
    expected = first - second, (first_variance + second_variance) ** 0.5
    assert (found[0].exact.mean, found[0].exact.sd) == pytest.approx(expected, abs=1e-7)


def test_a_count_is_read_back_as_the_app_writes_it():
    assert Experiment(values="1,120 of 2,400") == Experiment(count=1120, n=2400)


@pytest.mark.parametrize(("count", "n"), [(120, 2400), (2280, 2400), (0, 500), (3, 10**9), (1, 6)])
def test_priors_to_compare_for_a_rare_event_do_not_contradict_it(count, n):
    cases = build_cases(compare(Experiment(count=count, n=n), "prior"))
    assert len(cases) == 8
    derived = [case for case in cases if case.from_data]
    assert len(derived) == 5 and not any(case.solution.conflict for case in derived)
