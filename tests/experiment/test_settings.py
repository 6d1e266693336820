from contextlib import suppress
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.cases import build_cases, natural_columns
from bayes_gui.experiment.compare import COMPARISONS, compare_only, differences
from bayes_gui.models.base.data import Noise, summarise
from bayes_gui.models.priors.prior import Prior


def test_the_defaults_are_the_classic_experiment():
    results = run(Experiment())
    assert [r.label for r in results] == [
        f"Data size: {n}" for n in (5, 10, 50, 100, 200, 500, 1000, 2000)
    ]
    assert {(r.prior, r.method, r.draws) for r in results} == {("cauchy(0,1)", "likelihood", 1000)}
    assert results == run(Experiment())
    assert results != run(Experiment(seed=2))


def test_simulated_sets_are_distributed_as_normal_samples():
    sets = [Noise.drawn(seed, 5, 0).scaled(3, 2) for seed in range(1000)]
    assert stats.kstest([s.mean for s in sets], stats.norm(3, 2 / 5**0.5).cdf).pvalue > 1e-3
    assert stats.kstest([s.sd**2 for s in sets], stats.chi2(4).cdf).pvalue > 1e-3


@pytest.mark.parametrize(
    ("settings", "field", "words"),
    [
        ({"draws": 0}, "draws", "between 1 and 1e9"),
        ({"draws": "1.5"}, "draws", "whole"),
        ({"draws": 10**400}, "draws", "between"),
        ({"sigma": -1}, "sigma", "greater than 0"),
        ({"true_mean": float("nan")}, "true_mean", "between"),
        ({"priors": "gumbel(1,2)"}, "priors", "not one of"),
        ({"priors": "normal(0)"}, "priors", "normal\\(mean,sd\\)"),
        ({"priors": "uniform(0,1)[2,3]"}, "priors", "lower bound"),
        ({"sizes": range(1, 10)}, "sizes", "9 cases"),
        ({"values": [1, float("inf")]}, "values", "Value 2"),
        ({"values": np.arange(4).astype("datetime64[D]")}, "values", "list of numbers"),
        ({"values": np.arange(4).astype("timedelta64[s]")}, "values", "list of numbers"),
        ({"values": [2.5, True, 4]}, "values", "list of numbers"),
        ({"values": [1j, 2, 4]}, "values", "list of numbers"),
        ({"values": [1, 2], "sizes": 3}, "sizes", "only 2"),
        ({"values": [2]}, "sigma", "cannot tell σ"),
        ({"values": [0.1] * 7}, "sigma", "all equal"),
        ({"values": [0.1 + 0.2, 0.3]}, "sigma", "all equal"),
        ({"n": 5}, "mean", "both"),
        ({"n": 5, "mean": 1}, "sd", "sample SD"),
        ({"drawz": 5}, "drawz", "no such"),
    ],
)
def test_a_mistake_names_its_setting_and_cause(settings, field, words):
    with pytest.raises(InputError, match=words) as caught:
        Experiment(**settings)
    assert caught.value.field == field


@pytest.mark.parametrize(("values", "mean"), [([3] * 5, 2.874325), ([2], 1.282195)])
def test_equal_values_work_once_sigma_is_given(values, mean):
    (result,) = run(Experiment(values=values, sigma=1, priors="cauchy(0,1)"))
    assert result.exact.mean == pytest.approx(mean, abs=1e-6)


def test_masked_values_are_not_counted():
    masked = np.ma.masked_equal([4.1, -999, 5.3, 4.8], -999)
    assert Experiment(values=masked) == Experiment(values=[4.1, 5.3, 4.8])


def test_a_large_offset_costs_the_summary_no_digits():
    found = summarise(np.array([10_000_000.2] + [10_000_000.1, 10_000_000.3] * 500))
    assert found == (1001, pytest.approx(10_000_000.2, rel=1e-15), pytest.approx(0.1, rel=1e-8))


def test_two_methods_give_two_rows_of_four_sizes_with_shared_data():
    experiment = Experiment(methods=["likelihood", "qmc"])
    cases = build_cases(experiment)
    assert natural_columns(experiment) == 4
    assert [case.data for case in cases[:4]] == [case.data for case in cases[4:]]
    assert cases[7].label == "Data size: 2000 · Quasi-Monte Carlo"


def test_repeats_have_fresh_data():
    assert len({case.data for case in build_cases(Experiment(sizes=[9, 9], repeats=4))}) == 8


OPEN_ENDED = [name for name in COMPARISONS if name != "parameter"]


@pytest.mark.parametrize("start", [Experiment(), Experiment(values=np.arange(30) ** 0.5)])
@pytest.mark.parametrize(
    "names",
    [(n,) for n in OPEN_ENDED]
    + [p for p in permutations(OPEN_ENDED, 2) if len({COMPARISONS[n].fills for n in p}) == 2],
)
def test_every_comparison_fills_the_grid_with_distinct_cases(start, names):
    experiment = compare_only(start, *names)
    labels = {case.label for case in build_cases(experiment)}
    assert len(differences(experiment)) == len(names)
    assert 5 <= len(labels) == experiment.case_count <= 8


@pytest.mark.parametrize(
    ("family", "oracle"),
    [
        ("normal", stats.norm),
        ("cauchy", stats.cauchy),
        ("student", stats.t),
        ("laplace", stats.laplace),
    ],
)
def test_a_prior_can_be_set_by_its_95_percent_interval(family, oracle):
    prior = Prior.around(family, 0, 1).holding_95_between(90, 130)
    assert oracle(*prior.arguments).interval(0.95) == pytest.approx((90, 130), rel=1e-5)


def test_priors_are_read_as_people_type_them():
    assert str(Prior.parse(" Normal （−１, 2.5E0) [0, ∞] ")) == "normal(-1,2.5)[0,inf]"


@given(
    st.text(max_size=30)
    | st.from_regex(
        r"(normal|student|uniform|flat)(\([-0-9.,einf]{0,12}\))?(\[[-0-9,inf]{0,9}\])?",
        fullmatch=True,
    )
)
def test_any_text_is_a_prior_that_round_trips_or_a_message(text):
    with suppress(InputError):
        prior = Prior.parse(text)
        assert Prior.parse(str(prior)) == prior
