"""μ and σ together, heavy tails, and typed formulas."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.cases import build_cases
from bayes_gui.experiment.method_choice import MethodChoice
from bayes_gui.inference.cancelling import Cancelled
from bayes_gui.models.base.data import Values
from bayes_gui.models.targets.heavy_tails import HeavyScatter
from bayes_gui.text.expression import calculate, parse_expression

NEWCOMB = (
    "28 26 33 24 34 -44 27 16 40 -2 29 22 24 21 25 30 23 29 31 19 24 20 36 32 36 28 25 21 28 29 "
    "37 25 28 26 30 32 36 26 30 22 36 23 27 27 28 27 31 27 26 33 26 32 32 24 39 28 24 25 32 25 29 "
    "27 28 29 16 23"
)  # Stigler (1977).


def exact(**given):
    return build_cases(Experiment(**given))[0].exact


@given(st.integers(2, 10**6), st.integers(-30, 30), st.floats(-1e3, 1e3))
@settings(max_examples=settings().max_examples // 3)
def test_under_the_reference_prior_mu_is_student_and_sigma_inverse_chi(n, power, centre):
    sd = 10.0**power
    data = {"n": n, "mean": centre * sd, "sd": sd, "sigma_prior": "reciprocal"}
    mu, sigma, error = exact(**data), exact(**data, follow="sigma"), sd / n**0.5
    assert mu.interval == pytest.approx(
        stats.t.interval(0.95, n - 1, centre * sd, error), abs=1e-5 * error, rel=0
    )
    assert (mu.mean is None, mu.sd is None, sigma.sd is None) == (n < 3, n < 4, n < 4)
    ends = sd * np.sqrt((n - 1) / stats.chi2.ppf([0.975, 0.025], n - 1))
    assert sigma.interval == pytest.approx(ends, abs=1e-6 * np.ptp(ends), rel=0)
    assert (sigma.p_above_null, sigma.log_bf10) == (None, None)


def test_outliers_are_noted_and_the_remedy_compares_heavy_tails():
    experiment = Experiment(values=NEWCOMB)
    (doubt,) = build_cases(experiment)[0].solution.doubts
    assert "−44, −2" in doubt.sentence
    normal, heavy = run(experiment.but(**doubt.remedies["Compare with heavy tails"]))
    assert [normal.exact.mean, *normal.exact.interval] == pytest.approx(
        [26.21, 23.57, 28.85], abs=0.005
    )
    assert [heavy.exact.mean, *heavy.exact.interval] == pytest.approx(
        [27.49, 26.19, 28.80], abs=0.005
    )
    assert heavy.notes == []


@pytest.mark.parametrize(
    ("settings", "field", "words"),
    [
        ({"values": [3] * 7 + [4], "tails": 4}, "tails", "7 of 8 values tied"),
        ({"n": 5, "mean": 1, "sd": 1, "tails": 4}, "tails", "values themselves"),
        ({"values": np.arange(2001.5), "tails": 4}, "tails", "at most 2,000"),
        ({"values": [1.5, 2], "sigma_prior": "flat"}, "priors", "improper"),
        ({"sigma": 1, "sigma_prior": "reciprocal"}, "sigma", "is known"),
        ({"sigma_prior": "uniform(-2,-1)"}, "sigma_prior", "no mass"),
        ({"sigma_prior": "reciprocal", "copies": 2}, "copies", "one unknown"),
        ({"methods": "gibbs"}, "methods", "has one"),
        ({"methods": "grid", "copies": 8}, "methods", "2.6 × 10¹⁰"),
        ({"methods": "metropolis(leaps=3)"}, "methods", "takes these options"),
        ({"methods": "metropolis(start=-1)", "priors": "flat[0,inf]"}, "methods", "cannot start"),
        ({"log_density": "-x^2", "bounds": "[0,inf]"}, "bounds", "finite"),
        ({"log_density": "-x^2 - y^2", "bounds": "[0,1]"}, "bounds", "for y too"),
        ({"log_density": "-x^2", "bounds": "[0,1]", "methods": "prior"}, "methods", "no prior"),
        ({"log_density": "log(x)", "bounds": "[-2,-1]"}, "log_density", "nowhere"),
        ({"log_density": "sqrt(x)", "bounds": "[-1,1]"}, "log_density", "undefined at x"),
        ({"log_density": "-log(x)", "bounds": "[0,1]"}, "log_density", "disagree"),
        ({"log_density": "9*sin(1e6*x)", "bounds": "[0,1]"}, "log_density", "disagree"),
        ({"log_density": "__import__('os')", "bounds": "[0,1]"}, "log_density", "no meaning"),
        ({"log_density": "1e300*x", "bounds": "[0,1]"}, "log_density", "lost in rounding"),
        ({"log_density": "-1e20 - x - y", "bounds": "[0,1] [0,1]"}, "log_density", "rounding"),
        ({"log_density": "2x", "bounds": "[0,1]"}, "log_density", "cannot be read"),
        ({"log_density": "-" * 200 + "x", "bounds": "[0,1]"}, "log_density", "levels deep"),
        ({"log_density": "x+" * 1000 + "x", "bounds": "[0,1]"}, "log_density", "characters"),
    ],
)
def test_a_mistake_names_its_field(settings, field, words):
    with pytest.raises(InputError, match=words) as caught:
        run(Experiment(**settings))
    assert caught.value.field == field


@pytest.mark.parametrize(
    ("formula", "bounds", "oracle"),
    [
        ("-0.5*log(x) + 3*log(1 - x)", "[0,1]", stats.beta(0.5, 4)),
        ("-abs(x - 1/3)", "[-50,50]", stats.laplace(1 / 3)),
        ("-(x - 7)^2/2e-6", "[-1000,1000]", stats.norm(7, 1e-3)),
        ("x - 2*log(1 + exp(x))", "[-2000,2000]", stats.logistic()),
        ("-(x - y)^2/2 - y^2/2e-4", "[-900,900] [-900,900]", stats.norm(0, 1.0001**0.5)),
    ],
)
def test_a_formula_with_an_edge_a_kink_or_wide_bounds(formula, bounds, oracle):
    (result,) = run(Experiment(log_density=formula, bounds=bounds))
    found, expected = result.exact, [oracle.mean(), oracle.std(), *oracle.interval(0.95)]
    assert [found.mean, found.sd, *found.interval] == pytest.approx(
        expected, abs=1e-5 * oracle.std()
    )
    assert (result.notes, result.prior, found.log_bf10) == ([], None, None)


def test_bounds_that_cut_off_mass_are_noted():
    assert "cut off" in run(Experiment(log_density="-x^2/2", bounds="[-1,9]"))[0].notes[0]


def test_an_exact_answer_can_be_cancelled():
    asked = []
    with pytest.raises(Cancelled):
        experiment = Experiment(values=np.arange(2000) ** 0.5, tails=3)
        build_cases(experiment, lambda: asked.append(1) or len(asked) > 3)
    assert len(asked) == 4


@pytest.mark.parametrize(
    ("text", "value"),
    [("1/3", 1 / 3), ("sqrt(2)", 2**0.5), ("-2^2", -4), ("1,5*2", 3), ("2×π", 2 * np.pi)],
)
def test_numbers_can_be_sums(text, value):
    assert calculate(text) == Experiment(null=text).null == pytest.approx(value)


words = st.lists(
    st.sampled_from([*"xy+-*/^()., =1", "exp", "log", "9e999", "pi", "lgamma", "**", "if"]),
    max_size=12,
)


@given(words.map("".join) | st.text(max_size=20))
def test_any_text_is_a_formula_or_a_message(text):
    with suppress(InputError), np.errstate(all="ignore"):
        assert (
            np.asarray(parse_expression(text, ("x", "y"))([np.ones(2), np.ones(2)])).dtype == float
        )


@given(
    st.from_regex(
        r"(metropolis|hmc|grid|importance|auto)"
        r"(\([a-z=,()0-9./-]{0,9}(step=|points=|normal\()?[0-9,.)]{0,6}\))?",
        fullmatch=True,
    )
    | st.text(max_size=20)
)
def test_any_text_is_a_method_that_round_trips_or_a_message(text):
    with suppress(InputError):
        choice = MethodChoice.parse(text)
        assert MethodChoice.parse(str(choice)) == choice


@given(
    st.integers(0, 10**6), st.integers(1, 80), st.integers(-60, 3), st.sampled_from([0.5, 4, 1e5])
)
def test_heavy_tails_have_students_likelihood_with_ties_and_at_any_scale(seed, n, power, df):
    rng, sigma = np.random.default_rng(seed), 10.0**power
    values = rng.normal(0, 3, n).round(seed % 3)
    scatter, mu = HeavyScatter.of_values(Values(values), df), rng.normal(0, 3, 5)
    expected = stats.t.logpdf(0, df) - stats.t.logpdf((values[:, None] - mu) / sigma, df)
    found = scatter.misfit(mu - scatter.centre, np.array(sigma**-2))
    assert found == pytest.approx(expected.sum(axis=0), rel=1e-9, abs=1e-8)


@pytest.mark.parametrize("power", [3, 4, 5, 6, 8, -4, 0.5])
def test_whole_powers_are_numpys(power):
    x = np.array([0.3, 1.0, 2.5, 1e10])
    assert parse_expression(f"x^({power})", ("x",))([x]) == pytest.approx(x**power, rel=1e-14)
