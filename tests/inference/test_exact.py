import json
from math import exp, inf, log, sqrt, ulp
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import special, stats

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.cases import build_cases
from bayes_gui.models.priors.prior import Prior

REFERENCE = Path(__file__).parents[1] / "reference"
POSTERIORS, PUBLISHED = (
    json.loads((REFERENCE / name).read_text("utf-8"))
    for name in ("posteriors.json", "published.json")
)


def problem(case, **more):
    given = {name: case[name] for name in ("n", "mean", "sd", "sigma") if name in case}
    return Experiment(**given, priors=case["prior"], **more)


def exact(**settings):
    return build_cases(Experiment(**settings))[0].exact


def close(expected, **tolerance):
    return None if expected is None else pytest.approx(expected, **tolerance)


def by_name(case):
    return case["name"]


def magnitudes(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


@pytest.mark.parametrize("case", POSTERIORS, ids=by_name)
def test_matches_thirty_digit_references(case):
    found, expected = build_cases(problem(case))[0].exact, case["exact"]
    spread = expected["sd"] or case["sd"] / sqrt(case["n"])
    for name, share in (("mean", 1e-6), ("sd", 1e-6), ("interval", 1e-6), ("map", 1e-3)):
        assert getattr(found, name) == close(expected[name], abs=share * spread, rel=0)
    assert found.log_bf10 == close(expected["log_bf10"], abs=1e-6, rel=1e-6)


@pytest.mark.parametrize("case", PUBLISHED, ids=by_name)
def test_matches_published_figures(case):
    found = build_cases(problem(case))[0].exact
    figures = {"mean": found.mean, "sd": found.sd, "variance": found.sd**2}
    figures |= {
        "low": found.interval[0],
        "high": found.interval[1],
        "bf10": exp(found.log_bf10 or 0),
    }
    for name, (value, tolerance) in case["value_and_tolerance"].items():
        assert figures[name] == pytest.approx(value, abs=tolerance)


@pytest.mark.parametrize("case", [c for c in POSTERIORS if c["exact"]["sd"]], ids=by_name)
def test_auto_is_accurate_and_says_so_on_every_reference(case):
    results = [r for seed in range(4) for r in run(problem(case, repeats=8, seed=seed))]
    misses = [result.estimate.mean - case["exact"]["mean"] for result in results]
    assert sqrt(np.mean(np.square(misses))) < 0.1 * case["exact"]["sd"]
    assert all(result.reliable for result in results)


@given(st.floats(-12, 12), magnitudes(-6, 3), st.integers(1, 5000))
def test_cauchy_prior_agrees_with_the_faddeeva_function(mean, gamma, n):
    with mpmath.workdps(50):
        z = mpmath.mpc(mean, gamma) / mpmath.sqrt(mpmath.mpf(2) / n)
        w = mpmath.exp(-z * z) * mpmath.erfc(-1j * z)
        expected = float(gamma * w.imag / w.real)
    found = exact(n=n, mean=mean, sigma=1, priors=f"cauchy(0,{gamma})")
    assert found.mean == pytest.approx(expected, abs=1e-6 * found.sd)


@given(st.floats(-1e4, 1e4), magnitudes(-5, 5), st.integers(1, 10**6), st.floats(-2, 2))
def test_normal_prior_is_conjugate(mean, tau, n, z):
    sd = (n + tau**-2) ** -0.5
    posterior = stats.norm(n * mean * sd**2, sd)
    null = posterior.mean() + z * sd
    found = exact(n=n, mean=mean, sigma=1, priors=f"normal(0,{tau})", null=null, level=0.9)
    expected = [posterior.mean()] * 3 + [sd, *posterior.interval(0.9)]
    got = [found.mean, found.median, found.map, found.sd, *found.interval]
    assert got == pytest.approx(expected, abs=1e-6 * sd + 4 * ulp(mean))
    assert found.p_above_null == pytest.approx(special.ndtr(-z), abs=1e-6 + 4 * ulp(mean) / sd)


@given(st.integers(2, 10**6), st.floats(0.5, 0.9999))
def test_flat_prior_gives_the_t_interval_and_only_the_moments_that_exist(n, level):
    t = stats.t(n - 1, 7, 2 / sqrt(n))
    found = exact(n=n, mean=7, sd=2, level=level, null=6.9)
    assert found.interval == pytest.approx(t.interval(level), rel=1e-7)
    assert found.p_above_null == pytest.approx(t.sf(6.9), abs=1e-8)
    assert found.mean == (None if n == 2 else pytest.approx(7))
    assert found.sd == (None if n <= 3 else pytest.approx(t.std(), rel=1e-6))
    assert found.log_bf10 is None


@st.composite
def priors(draw):
    family = draw(st.sampled_from(["normal", "cauchy", "student", "laplace", "uniform"]))
    loc, scale = draw(st.integers(-20, 20)) / 4, 2.0 ** draw(st.integers(-10, 4))
    prior, df = Prior.around(family, loc, scale), draw(st.sampled_from([0.5, 2, 7]))
    prior = prior.but(df=df) if family == "student" else prior
    low, high = draw(
        st.sampled_from([(-inf, inf), (loc, inf), (-inf, loc + 1), (loc - 2, loc + 1)])
    )
    return Prior(family, prior.arguments, low, high)


@given(priors(), st.integers(-60, 60), st.integers(2, 40), st.booleans())
@settings(max_examples=settings().max_examples // 4)
def test_generated_problems_agree_with_mpmath(prior, quarters, n, known):
    mean, se, shape = quarters / 4, 1 / sqrt(n), prior.distribution
    found = exact(n=n, mean=mean, sd=1, sigma=1 if known else "unknown", priors=str(prior))

    loc, scale = prior.placing or (0, 1)

    def log_density(x):
        z, t, df = (x - loc) / scale, (x - mean) / se, prior.named.get("df", 1)
        heavy = -(df + 1) / 2 * mpmath.log1p(z * z / df)
        belief = {"normal": -z * z / 2, "laplace": -abs(z), "uniform": 0}.get(prior.family, heavy)
        return belief + (-t * t / 2 if known else -n / 2 * mpmath.log1p(t * t / (n - 1)))

    marks = [(loc, scale), (mean, se), (found.map, found.sd / 8)]
    cuts = {c + side * w * 4**k for c, w in marks for side in (-1, 0, 1) for k in range(5)}
    cuts = [shape.low, *sorted(c for c in cuts if shape.low < c < shape.high), shape.high]
    top = log_density(found.map)

    def integral(power, ends=cuts):
        return mpmath.fp.quad(
            lambda x: ((x - found.mean) / found.sd) ** power * exp(log_density(x) - top), ends
        )

    assume(known or n > 2 or prior.named.get("df") != 0.5)  # Too slow a tail for the oracle.
    total = integral(0)
    assert integral(1) / total == pytest.approx(0, abs=1e-6)
    assert integral(2) / total == pytest.approx(1, abs=2e-6)
    below = [c for c in cuts if c < found.median] + [found.median]
    assert integral(0, below) / total == pytest.approx(0.5, abs=1e-6)
    assert all(log_density(cut) <= top + 1e-9 for cut in cuts[1:-1])


@given(
    priors(),
    st.integers(-60, 60),
    st.integers(-100, 100),
    st.integers(-(2**24), 2**24),
    st.booleans(),
)
def test_shifting_and_rescaling_a_problem_does_the_same_to_its_answer(
    prior, quarters, power, shift, known
):
    def solved(unit, origin):
        moved = {
            name: value if name == "df" else value * unit + origin * (name != "scale")
            for name, value in prior.named.items()
        }
        bounds = (bound * unit + origin for bound in (prior.low, prior.high))
        return exact(
            **{"n": 4, "mean": quarters / 4 * unit + origin, "sd": unit, "null": origin},
            sigma=unit if known else "unknown",
            priors=str(Prior(prior.family, tuple(moved.values()), *bounds)),
        )

    unit = 2.0**power
    plain, moved = solved(1, 0), solved(unit, shift * unit)
    tolerance = 1e-6 * plain.sd + 2 * ulp(shift)
    assert moved.sd / unit == pytest.approx(plain.sd, rel=1e-6)
    assert moved.mean / unit - shift == pytest.approx(plain.mean, abs=tolerance)
    assert np.array(moved.interval) / unit - shift == pytest.approx(plain.interval, abs=tolerance)
    assert moved.log_bf10 == pytest.approx(plain.log_bf10, rel=1e-6, abs=1e-6)


def test_a_very_wide_truncated_prior_is_normalised():
    cut, even = (
        exact(n=4, mean=0.3, sigma=1, priors=p) for p in ("normal(0,1e20)[0,1]", "uniform(0,1)")
    )
    mass = special.ndtr(1.4) - special.ndtr(-0.6)
    assert [cut.log_bf10, even.log_bf10] == pytest.approx(
        [log(mass / stats.norm.pdf(0, 0.3, 0.5))] * 2
    )


@pytest.mark.parametrize(("sigma", "prior"), [(1, "normal(0,1)"), ("unknown", "cauchy(0,1)")])
def test_a_conflict_too_large_for_floats_is_refused(sigma, prior):
    with pytest.raises(InputError, match="too far apart"):
        exact(n=2, mean=1e30, sd=1, sigma=sigma, priors=prior)


def test_two_equal_modes_a_billion_apart_share_the_mass():
    found = exact(n=2, mean=1e9, sd=sqrt(2), priors="cauchy(0,1)", null=5e8)
    assert [found.mean, found.sd, found.p_above_null] == pytest.approx([5e8, 5e8, 0.5], rel=1e-6)


@pytest.mark.parametrize(("z", "conflict"), [(0, False), (2.4, False), (2.8, True), (-50, True)])
def test_conflict_is_a_prior_predictive_tail_under_one_percent(z, conflict):
    experiment = Experiment(n=4, mean=z * sqrt(4 + 1 / 4), sigma=1, priors="normal(0,2)")
    assert build_cases(experiment)[0].solution.conflict == conflict


def test_a_bound_far_out_in_a_heavy_tail():
    found = exact(values=[3], sigma=1, priors="cauchy(0,1e-8)[1,inf]")
    evidence = mpmath.quad(lambda x: mpmath.npdf(3 - x) / x**2, [1, 3, 20])  # The prior is 1/x².
    assert found.log_bf10 == pytest.approx(float(mpmath.log(evidence / mpmath.npdf(3))), abs=1e-6)
    pareto = stats.pareto(4, scale=1e8)
    found = exact(values=[1, 2, 3, 4, 5], priors="flat[1e8,inf]")
    assert [found.mean, found.sd] == pytest.approx([pareto.mean(), pareto.std()], rel=1e-6)
    (result,) = run(Experiment(values=[1, 2, 3, 4, 5], priors="flat[100,inf]"))
    assert result.reliable
    assert result.estimate.mean == pytest.approx(132.3, abs=5)


@given(
    st.sampled_from([1, 3, 8]),
    magnitudes(-9, 1),
    magnitudes(0, 7),
    st.integers(4, 9),
    st.booleans(),
)
@settings(max_examples=settings().max_examples // 2)
def test_bounds_far_from_both_peaks_agree_with_mpmath(df, scale, bound, n, mirrored):
    side, cut = (-1, f"[-inf,{-bound}]") if mirrored else (1, f"[{bound},inf]")
    found = exact(n=n, mean=side / 2, sd=sqrt(n), priors=f"student({df},0,{scale}){cut}")

    def prior(x):
        return ((df * scale**2 + x * x) / (df * scale**2 + bound**2)) ** (-(df + 1) / 2)

    def likelihood(x):
        return ((n - 1 + (x - 0.5) ** 2) / (n - 1 + (bound - 0.5) ** 2)) ** (-n / 2)

    def integral(f):  # Over t = bound / x.
        return mpmath.fp.quad(lambda t: f(bound / t) / t**2, [0, 0.01, 0.1, 0.5, 0.8, 1])

    total, first, second = (
        integral(lambda x, k=k: (x / bound) ** k * prior(x) * likelihood(x)) for k in range(3)
    )
    sd = bound * sqrt(second / total - (first / total) ** 2)
    assert [side * found.mean, found.sd] == pytest.approx(
        [bound * first / total, sd], abs=1e-6 * sd
    )
    assert found.log_bf10 == pytest.approx(log(total / integral(prior) / likelihood(0)), abs=1e-6)
