"""The integrator finds mass that it was not told of, and gives no number where it cannot."""

import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.cases import build_cases
from bayes_gui.inference.exact.nested import Nested
from bayes_gui.inference.extent import Extent
from bayes_gui.inference.joint import Slices
from bayes_gui.inference.links import Link
from bayes_gui.inference.panels import Bump
from bayes_gui.report.formats import written


def exact(**settings):
    return build_cases(Experiment(**settings))[0].exact


@st.composite
def contaminated(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    clean, wild = draw(st.integers(7, 14)), draw(st.integers(1, 3))
    distances = 10 ** rng.uniform(0.5, draw(st.sampled_from([2, 3, 7])), wild)
    return 10 + np.append(rng.normal(0, 0.3, clean), distances * rng.choice([-1, 1], wild))


def on_a_plain_grid(values, df):
    """μ and σ with their masses, by the trapezoidal rule in asinh μ and log σ."""
    stretch = np.linspace(-1, 1, 1501) * np.arcsinh(1e5 * np.ptp(values))
    mu, sigma = 10 + np.sinh(stretch) / 20, np.geomspace(0.005, 1e4 * np.ptp(values), 300)
    logs = np.log(np.cosh(stretch))[:, None] - len(values) * np.log(sigma)
    for value in values:
        logs -= (df + 1) / 2 * np.log1p(((value - mu[:, None]) / sigma) ** 2 / df)
    masses = np.exp(logs - logs.max())
    return {"mu": (mu, masses.sum(axis=1)), "sigma": (sigma, masses.sum(axis=0))}


@given(contaminated(), st.sampled_from([2, 4, 8, 30]))
@settings(max_examples=settings().max_examples * 2 // 3)
def test_gross_outliers_agree_with_a_plain_grid(values, df):
    for follow, (x, masses) in on_a_plain_grid(values, df).items():
        mean = np.average(x, weights=masses)
        sd = np.average((x - mean) ** 2, weights=masses) ** 0.5
        found = exact(values=values, tails=df, follow=follow)
        assert [found.mean, found.sd] == pytest.approx([mean, sd], abs=1e-5 * sd, rel=0)
        below = np.interp(found.interval, x, (np.cumsum(masses) - masses / 2) / masses.sum())
        assert below == pytest.approx([0.025, 0.975], abs=0.004)  # The grid's own coarseness.


def test_a_gross_outlier_is_printed_as_json(command):
    values = "10.13 10.34 10.03 9.83 9.76 10.22 10.49 10.08 9.63 181.9"
    (case,) = json.loads(command("run", "--values", values, "--tails", 30, "--json").stdout)[
        "cases"
    ]
    assert case["exact"]["interval"] == pytest.approx([-10.72, 59.24], abs=0.005)
    assert case["reliable"]


def test_two_distant_clusters_under_very_heavy_tails_each_get_their_half():
    cluster = np.random.default_rng(0).normal(50, 0.1, 100)
    found = exact(values=np.append(cluster, -cluster), tails=0.5)
    assert found.p_above_null == pytest.approx(0.5, abs=1e-6)
    assert found.sd == pytest.approx(50, abs=0.05)


def test_a_tail_is_followed_as_far_as_the_interval_needs():
    found = exact(values=[3.5], sigma=1, tails=0.1)
    assert found.interval == pytest.approx(stats.t.interval(0.95, 0.1, 3.5), rel=1e-6)


def plane(log_density, decay=np.inf):
    """Told only of a unit bump at the origin."""
    extent = Extent(Link(), -np.inf, np.inf, [Bump(0.0, 1.0)], decay)
    return Nested(Slices(extent, extent._replace(decay=0), log_density, None, ()))


@pytest.mark.parametrize(("centre", "sd"), [(0, 1e9), (3e5, 2), (-40, 1e-4)])
def test_a_wrong_guess_at_the_mode_and_its_width_costs_no_digits(centre, sd):
    found = plane(lambda x, y: -(((x - centre) / sd) ** 2 + (y - 1e4 - (x - centre) / sd) ** 2) / 2)
    assert found.unresolved < 1e-6
    assert found.moment(1) == pytest.approx(centre, abs=1e-6 * sd)
    assert found.moment(2, centre) == pytest.approx(sd**2, rel=1e-6)


@pytest.mark.parametrize(
    "log_density",
    [
        lambda x, y: -np.log1p(x * x) / 2 - y * y,  # No integral.
        lambda x, y: -np.log1p(x * x) - y * y,  # No variance, though one was promised.
        lambda x, y: -x * x - np.log1p(y * y) / 2,
    ],
)
def test_a_tail_that_never_ends_is_noticed(log_density):
    assert plane(log_density, decay=5).unresolved > 1e-3


def test_a_variance_that_lies_beyond_the_largest_float_gets_no_number():
    with pytest.raises(InputError, match="failed its own check"):
        run(Experiment(n=3, mean=0, sd=1, sigma_prior="invchi(0.01,1)", follow="sigma"))


@pytest.mark.parametrize(
    "flags",
    [
        "--n 10 --mean 1e9 --sd 1e-9 --model effect --prior laplace(1e30,100)",
        "--n 2 --count 2 --n2 2 --count2 2 --prior normal(0.5,1e-60)",
        "--n 2 --count 2 --n2 2 --count2 2 --prior normal(0.3,1e-60)",
        "--n 2 --count 2 --prior normal(1,1e-30)",
        "--count 5 --exposure 1e-60 --prior cauchy(0,0.01)",
    ],
)
def test_what_floats_cannot_hold_gets_a_message_and_no_number(command, flags):
    ended = command("run", *flags.split())
    assert (ended.exit_code, ended.stdout) == (2, "")


places = st.sampled_from([0, 0.5, 1, -3, 1e9, -1e30, 1e-20])
scales = st.sampled_from([1, 1, 0.01, 100, 1e-9, 1e9, 1e-60, 1e30])
sizes = st.sampled_from([2, 3, 10, 10**9])
summary = {"n": sizes, "mean": places, "sd": scales}
events = {"count": st.sampled_from([0, 2, 10**6]), "exposure": scales}
trials = {"n": sizes, "count": st.sampled_from([0, 1, 2])}


def twice(group):
    return group | {f"{key}2": each for key, each in group.items()}


@given(
    st.one_of(
        map(
            st.fixed_dictionaries,
            [
                *(each | {"model": st.just("effect")} for each in (summary, twice(summary))),
                summary | {"sigma_prior": st.just("reciprocal")},
                summary | {"follow": st.just("sigma")},
                *(twice(summary), events, twice(events), trials, twice(trials)),
            ],
        )
    ),
    st.builds("{}({},{})".format, st.sampled_from(["normal", "cauchy", "laplace"]), places, scales),
)
@settings(max_examples=2 * settings().max_examples)
def test_any_model_at_any_scale_gives_an_answer_or_a_message(data, prior):
    with suppress(InputError):
        results = run(Experiment(**data, priors=prior, draws=300))
        assert "nan" not in "".join(
            written(results, form) for form in ("json", "text", "paragraph")
        )
