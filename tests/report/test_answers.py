"""What is reported of someone's own data."""

import json
import re

import numpy as np
import pytest
from scipy import stats

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.cases import build_cases
from bayes_gui.experiment.compare import compare, remedies
from bayes_gui.experiment.display import Display
from bayes_gui.report.formats import written
from bayes_gui.report.paragraph import methods_text, plain_answer
from bayes_gui.storage import saved

MASSES = [5.1, 4.7, 5.6, 5.0, 4.4, 5.9, 5.2, 4.9, 5.5, 4.6, 5.3, 5.8]
A, B = [12.1, 14.0, 9.8, 13.3, 11.9], [8.2, 10.9, 7.1, 9.4, 12.0, 6.6]


@pytest.mark.parametrize("what", ["scale", "size", "prior"])
def test_the_paragraph_reports_the_users_prior_and_all_their_data(what):
    alone = Experiment(values=MASSES)
    opening = re.search(r"With n = 12 and a flat prior on μ.*?\d\. ", methods_text(run(alone)))[0]
    text = methods_text(run(compare(alone, what)))
    assert text.index(opening) < text.index("other cases had")


@pytest.mark.parametrize("what", ["scale", "prior"])
def test_a_prior_from_the_data_says_so_and_has_no_bayes_factor(what):
    experiment = saved.loads(saved.dumps(compare(Experiment(values=MASSES), what), Display()))[0]
    derived = [result for result in run(experiment) if result.prior != "flat"]
    assert len(derived) == 7
    assert all(r.exact.log_bf10 is None and "from the data" in r.label for r in derived)
    own = run(compare(Experiment(values=MASSES, priors="normal(5,1)"), what))
    assert sum(result.exact.log_bf10 is not None for result in own) >= 7


@pytest.mark.parametrize("prior", ["flat", "normal(4,1)"])
@pytest.mark.parametrize("change", [{"null": 5}, {"values": A}])
def test_suggested_priors_follow_the_null_and_the_data(prior, change):
    start = Experiment(values=MASSES, priors=prior)
    assert compare(start, "prior").but(**change) == compare(start.but(**change), "prior")


def test_the_paragraph_has_one_mean_and_only_the_probability_that_was_asked_for():
    text = methods_text(run(Experiment(values=MASSES, data_file="m.csv")))
    assert re.findall(r"mean (?:of )?([0-9.]+)", text) == [f"{np.mean(MASSES):.3f}"]
    assert "P(" not in text and "“m.csv”" in text
    assert "P(μ > 5) = " in methods_text(run(Experiment(values=MASSES, null=5)))


def test_the_table_for_a_paper_is_short_unless_diagnostics_are_wanted():
    def headings(display=None, **more):
        table = written(run(Experiment(values=MASSES, **more)), "markdown", display)
        return table.splitlines()[0].strip("| ").split(" | ")

    usual = [
        "Case",
        "n",
        "Sample mean",
        "Sample SD",
        "Posterior mean",
        "Posterior SD",
        "95% interval",
    ]
    assert headings() == usual
    assert headings(null=5, priors="normal(5,1)") == [*usual, r"P(μ \> 5)", "BF₁₀"]
    assert "ESS" in headings(Display(diagnostics=True))


@pytest.mark.parametrize("more", [{}, {"sigma_prior": "reciprocal"}])
def test_the_next_observation_sigma_and_equivalence(more):
    (case,) = json.loads(written(run(Experiment(values=MASSES, null=5, rope=0.1, **more)), "json"))[
        "cases"
    ]
    mean, sd, exact = np.mean(MASSES), np.std(MASSES, ddof=1), case["exact"]
    following, posterior = stats.t(11, mean, sd * (13 / 12) ** 0.5), stats.t(11, mean, sd / 12**0.5)
    assert exact["next"]["interval"] == pytest.approx(following.interval(0.95), abs=1e-6)
    assert exact["next"]["p_above_null"] == pytest.approx(following.sf(5), abs=1e-7)
    assert exact["p_in_rope"] == pytest.approx(posterior.cdf(5.1) - posterior.cdf(4.9), abs=1e-7)
    assert exact["sigma_interval"] == pytest.approx(
        sd * np.sqrt(11 / stats.chi2.ppf([0.975, 0.025], 11))
    )


def test_the_next_count():
    found, oracle = (
        run(Experiment(count=30, exposure=4, null=9))[0].exact.next,
        stats.nbinom(30.5, 4 / 5),
    )
    assert found == (oracle.interval(0.95), pytest.approx(oracle.sf(9)))


def test_two_modes_give_two_pieces_and_a_note():
    (result,) = run(Experiment(n=2, mean=100, sd=2**0.5, priors="cauchy(0,1)", level=0.5))
    (a, b), (c, d) = result.exact.hdi
    assert a < 0 < b < c < 100 < d
    assert (a, b) == pytest.approx((100 - d, 100 - c), abs=1e-6)
    assert "more than one mode" in methods_text([result])


def test_a_region_reaches_an_edge_that_the_density_rises_to():
    assert run(Experiment(n=50, count=0))[0].exact.hdi == (
        (0, pytest.approx(1 - 0.05 ** (1 / 51))),
    )


@pytest.mark.parametrize("equal", [False, True])
def test_independent_groups_stand_beside_the_t_tests_interval(equal):
    (result,) = run(Experiment(values=A, values2=B, equal_sigma=equal))
    expected = stats.ttest_ind(A, B, equal_var=equal).confidence_interval()
    assert result.case.solution.classical.interval == pytest.approx(tuple(expected))
    assert "independent groups" in methods_text([result])
    assert (result.exact.interval == pytest.approx(tuple(expected))) == equal


def test_newcombes_example():
    found = build_cases(Experiment(count=56, n=70, count2=48, n2=80))[0].solution.classical
    assert found.interval == pytest.approx((0.0524, 0.3339), abs=5e-5)


def test_the_sleep_data_give_the_default_bayes_factor():
    gains = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]  # Cushny and Peebles (1905).
    text = methods_text(run(Experiment(model="effect", values=gains, paired=True)))
    assert "BF₁₀ = 17.26" in text and "paired" in text and "H₀, δ = 0" in text


def test_a_mistake_names_its_group():
    with pytest.raises(InputError, match=r"^fed: One value"):
        Experiment(values=[3.5, 3.5, 1, 2], groups={"fed": 2, "starved": 2})


def test_groups_side_by_side_are_each_reported():
    results = run(Experiment(values=A + B, groups={"fed": 5, "starved": 6}))
    assert [(r.label, r.data_mean) for r in results] == [
        ("fed", pytest.approx(np.mean(A))),
        ("starved", pytest.approx(np.mean(B))),
    ]
    fed, starved = (f"The sample SD was {np.std(x, ddof=1):.3g}. With n = {len(x)}" for x in (A, B))
    assert re.search(f"fed: {fed}.*starved: {starved}", methods_text(results))


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"tails": 4}, "tails"),
        ({"sigma_prior": "reciprocal"}, "sigma_prior"),
        ({"values2": [1.5]}, "sigma"),
        ({"values2": "1 x"}, "values2"),
    ],
)
def test_what_a_difference_refuses(settings, field):
    with pytest.raises(InputError) as caught:
        Experiment(**{"values": A, "values2": B, **settings})
    assert caught.value.field == field


@pytest.mark.parametrize(
    "settings",
    [
        {"values": "W L W", "name": "toss"},
        {"model": "rate", "values": [3, 0, 4], "exposures": [2, 0.5, 1], "left_out": {"blank": 2}},
        {"values": A, "values2": B, "group1": "fed", "equal_sigma": True, "rope": 1},
        {"values": A + B, "groups": {"fed": 5, "starved": 6}, "tails": "normal 4"},
        {
            "log_density": "-x^2 - y^2",
            "bounds": "[-3,3] [0,1]",
            "follow": "y",
            "methods": "hmc(step=0.1,start2=0.5)",
        },
        {"model": "proportion", "copies": [1, 8], "methods": "importance(beta(2,2))"},
    ],
)
def test_every_model_reopens_unchanged(settings):
    original = Experiment(**settings), Display(view="posterior", hide="prior")
    assert saved.loads(saved.dumps(*original)) == original


def test_a_setting_after_the_end_is_refused():
    with pytest.raises(InputError, match="“null” comes after"):
        saved.loads(saved.dumps(Experiment(), Display()) + "null = 5\n")


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_beside_a_methods_name_the_exact_figures_say_that_they_are_exact(form):
    alone, race = (
        Experiment(values=MASSES, null=5, methods=m) for m in ("laplace", ["laplace", "qmc"])
    )
    assert "(exact)" not in written(run(alone), form)
    assert "95% interval (exact)" in written(run(race), form)


def test_an_a_b_test_names_the_group_that_is_ahead_whichever_is_first():
    a, b = stats.beta(121, 2281), stats.beta(152, 2230)
    ahead = f"higher in B than in A with probability {b.expect(a.cdf, lb=0.02, ub=0.12):.4f}"
    first = Experiment(count=120, n=2400, count2=151, n2=2380)
    swapped = Experiment(count=151, n=2380, count2=120, n2=2400, group1="B", group2="A")
    for results in map(run, (first, swapped)):
        assert ahead in plain_answer(results[0]) and ahead in methods_text(results)
        assert "B had 151 of 2,380 (0.0634)" in methods_text(results)


def test_another_method_is_reported_as_a_sampler_and_not_as_a_sensitivity_check():
    text = methods_text(run(Experiment(values=MASSES, methods=["laplace", "metropolis(step=0.3)"])))
    assert "sensitivity" not in text
    assert text.index("Laplace's approximation") < text.index("Metropolis sampling (Step 0.3) gave")


def test_two_models_of_the_same_values_are_each_told_under_their_own_name():
    text = methods_text(run(Experiment(values=MASSES, tails="normal 4", unit="mg")))
    normal, heavy = text.split("Heavy tails, 4 df: ")
    assert normal.startswith("Normal: Observations of Value (mg)") and "Student-t" not in normal
    assert "Student-t with 4" in heavy and "Normal with mean" not in heavy


@pytest.mark.parametrize("model", ["mean", "effect"])
def test_an_outlier_is_left_out_of_its_own_group_alone(model):
    first, second = [*MASSES, 71.3], [71.3, 64.0, 78.2, 69.9, 75.1]
    experiment = Experiment(model=model, values=first, values2=second)
    changes = remedies(build_cases(experiment))["Compare without them"]
    both = saved.loads(saved.dumps(experiment.but(**changes), Display()))[0]
    whole, trimmed = results = run(both)
    assert (whole.label, trimmed.label) == ("All values", "Without 71.3")
    assert whole.exact == run(experiment)[0].exact
    assert trimmed.exact == run(experiment.but(values=MASSES))[0].exact
    assert trimmed.data_mean == pytest.approx(np.mean(MASSES) - np.mean(second))
    assert "Without 71.3: A averaged" in methods_text(results)
    assert "Compare without them" not in remedies(build_cases(both))


def test_a_value_to_leave_out_can_be_given_as_the_note_shows_it():
    values = [*MASSES, 100 / 3]
    assert "33.3333" in run(Experiment(values=values))[0].notes[0]
    trimmed = run(Experiment(values=values, without="33.3333"))[1]
    assert trimmed.exact.interval == pytest.approx(
        stats.ttest_1samp(MASSES, 0).confidence_interval()
    )


@pytest.mark.parametrize(
    ("settings", "field", "words"),
    [
        ({"values": A, "without": 14.1}, "without", "14.1 is not among"),
        ({"values": A, "values2": B, "without2": 14}, "without2", "14 is not among"),
        ({"values": [1.5, 2], "without": 2}, "sigma", "Without 2: One value"),
        ({"n": 5, "mean": 1, "sd": 1, "without": 2}, "without", "needs the values"),
    ],
)
def test_what_cannot_be_left_out_is_refused(settings, field, words):
    with pytest.raises(InputError, match=words) as caught:
        Experiment(**settings)
    assert caught.value.field == field
