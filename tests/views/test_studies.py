"""What the three studies draw, against closed forms and scipy's quadrature."""

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from bayes_gui import Experiment, InputError
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import complete
from bayes_gui.experiment.solution import Solution
from bayes_gui.experiment.studies.batch import Batch
from bayes_gui.inference.cancelling import never
from bayes_gui.models.base.data import Noise
from bayes_gui.views import catalogue
from bayes_gui.views.marks import Role

GLOBE = {"values": "W L W W W L W L W", "success": "W"}
SLEEP = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]


def study(view, display=(), **given):
    display = Display(view=view, **dict(display))
    run = catalogue.studied(complete(Experiment(**given, draws=10)), display)
    return run, catalogue.figure(run, display).charts[0]


def drawn(chart, step, role):
    return [mark for mark in chart.marks(step) if mark.role is role]


def test_each_toss_of_the_globe_updates_a_beta():
    _, chart = study("updating", **GLOBE)
    (now,), (before,) = (drawn(chart, 3, role) for role in (Role.POSTERIOR, Role.PREVIOUS))
    peak = stats.beta.pdf(2 / 3, 3, 2)
    assert now.y == pytest.approx(stats.beta.pdf(now.x, 3, 2) / peak, abs=1e-3)
    assert before.y == pytest.approx(stats.beta.pdf(before.x, 2, 2) / peak, abs=1e-3)
    assert drawn(chart, 3, Role.INTERVAL)[0].x[[0, -1]] == pytest.approx(
        stats.beta.interval(0.95, 3, 2)
    )
    assert [round(drawn(chart, n, Role.LATEST)[0].x[0]) for n in (1, 2, 3)] == [1, 0, 1]


def test_the_newest_toss_is_named_by_its_word():
    _, chart = study("updating", **GLOBE)
    texts = [[getattr(mark, "text", "") for mark in chart.marks(n)] for n in (1, 2)]
    assert "1 of 1 · newest: W" in texts[0] and "1 of 2 · newest: L" in texts[1]


def test_the_bayes_factor_against_n_is_the_ratio_of_the_evidences():
    _, chart = study("updating", {"updating": "evidence"}, **GLOBE)
    n, waters = np.arange(1, 10), np.cumsum([toss == "W" for toss in GLOBE["values"].split()])
    expected = 1 / (n + 1) / stats.binom.pmf(waters, n, 0.5)
    assert drawn(chart, 9, Role.EVIDENCE)[0].y == pytest.approx(expected)


def test_the_interval_against_n_is_students_once_the_posterior_is_proper():
    _, chart = study("updating", {"updating": "interval"}, values=SLEEP)
    (band,) = drawn(chart, 10, Role.INTERVAL)
    expected = [stats.ttest_1samp(SLEEP[:n], 0).confidence_interval().high for n in range(2, 11)]
    assert band.high == pytest.approx([np.nan, *expected], nan_ok=True)
    _, chart = study("updating", values=SLEEP)
    assert [bool(drawn(chart, n, Role.REMARK)) for n in range(3)] == [True, True, False]


def test_counts_are_updated_with_their_exposures():
    run, _ = study("updating", values=[3, 0, 8], exposures=[2, 1, 4])
    ((_, updates),) = run.findings
    assert [update.newest for update in updates] == [1.5, 0, 2]
    assert updates[1].interval == pytest.approx(stats.gamma.interval(0.95, 3.5, scale=1 / 3))


@pytest.mark.parametrize("model", ["mean", "proportion", "rate"])
def test_simulated_observations_end_at_each_cases_own_answer(model):
    run, _ = study("updating", model=model, sizes=[3, 12])
    for case, updates in run.findings:
        assert updates[-1].n == case.size
        assert updates[-1].interval == pytest.approx(case.exact.interval)


def test_a_fixed_truth_far_from_the_prior_is_mostly_missed():
    run, chart = study("coverage", {"studies": 1000}, sizes=4, priors="normal(0,1)", level=0.8)
    ((_, trials),) = run.findings
    z = stats.norm.ppf(0.9)
    means = np.mean([trial.confidence for trial in trials], axis=1)
    assert stats.kstest(means, stats.norm(3, 0.5).cdf).pvalue > 0.01
    assert [t.confidence[1] for t in trials] == pytest.approx(means + z / 2)
    assert [t.credible[0] for t in trials] == pytest.approx(0.8 * means - z / 5**0.5)
    missed = abs(0.8 * means - 3) > z / 5**0.5, abs(means - 3) > z / 2
    for bars, expected in zip(drawn(chart, 1000, Role.MISS), missed, strict=True):
        assert bars.x.tolist() == (np.flatnonzero(expected) + 1).tolist()
    words = drawn(chart, 50, Role.CREDIBLE)[-1].text
    assert words == f"Credible: {1 - missed[0][:50].mean():.0%} cover"


@pytest.mark.parametrize(
    "given",
    [
        {"priors": "cauchy(0,0.3)"},
        {"model": "proportion", "priors": "beta(2,8)"},
        {"model": "rate", "priors": "gamma(2,1)"},
    ],
)
def test_a_truth_from_the_prior_calibrates_the_credible_interval(given):
    _, chart = study("coverage", {"studies": 1000, "truth": "prior"}, sizes=4, level=0.8, **given)
    assert stats.binomtest(len(drawn(chart, 1000, Role.MISS)[0].x), 1000, 0.2).pvalue > 0.01


@pytest.mark.parametrize("given", [{"priors": "flat"}, {"sigma": "unknown"}, {"model": "effect"}])
def test_a_truth_cannot_be_drawn_without_a_whole_proper_prior(given):
    assert "must be proper" in study("coverage", {"truth": "prior"}, sizes=4, **given)[1].note


@settings(max_examples=40)
@given(
    prior=st.sampled_from(
        [
            *("flat", "flat[0,inf]", "uniform(2,3)", "normal(0,0.01)", "normal(0,1)[0,inf]"),
            *("cauchy(0,0.0001)", "laplace(3,0.1)", "student(3,-5,1e4)"),
        ]
    ),
    sigma=st.sampled_from([1, 1e-3, "unknown"]),
    n=st.sampled_from([2, 5, 2000]),
    mean=st.sampled_from([-4, 0, 3, 50, 1e9]),
    level=st.sampled_from([0.5, 0.95, 0.999]),
)
def test_a_batch_agrees_with_one_exact_answer_at_a_time(prior, sigma, n, mean, level):
    experiment = Experiment(priors=prior, sigma=sigma, true_mean=mean, sizes=n)
    model, prior = experiment.problem, experiment.own_prior
    sets = [model.data(n, Noise.drawn(1, n, repeat)) for repeat in range(3)]
    try:
        singly = {data: Solution.solved(model, data, prior, level) for data in sets}
    except InputError:
        reject()
    batch = Batch.of(model, prior, sets)
    for data, found in (batch.intervals(level, never) if batch else {}).items():
        one = singly[data]
        for ends, expected in zip(found, (one.exact.interval, one.classical.interval), strict=True):
            slack = 1e-5 * np.ptp(expected) + 1e3 * np.spacing(abs(expected[1]))
            assert ends == pytest.approx(expected, abs=slack, rel=0)


def test_the_evidence_of_the_sleep_data_against_the_cauchys_scale():
    run, chart = study("evidence", model="effect", values=SLEEP)
    t = stats.ttest_1samp(SLEEP, 0).statistic

    def factor(scale):
        """As a mixture of Normal priors, whose variance g is inverse-gamma."""

        def weighed(g):
            spread = np.sqrt(1 + 10 * g)
            return stats.t.pdf(t / spread, 9) / spread * stats.invgamma.pdf(g, 0.5, 0, scale**2 / 2)

        return integrate.quad(weighed, 0, np.inf)[0] / stats.t.pdf(t, 9)

    line, own = drawn(chart, run.timeline.last, Role.EVIDENCE)
    assert line.y[12::8] == pytest.approx([factor(scale) for scale in line.x[12::8]], rel=1e-5)
    assert (own.x[0], own.y[0]) == pytest.approx((0.707, 17.26), abs=0.005)
    assert [text.text for text in drawn(chart, 0, Role.REMARK)] == [
        "↑ H₁: δ follows the prior",
        "↓ H₀: δ = 0",
    ]


def test_a_factor_too_large_for_a_float_is_plotted_as_its_logarithm():
    run, chart = study("evidence", n=2000, mean=3, sigma=1, priors="normal(0,1)")
    line, error = drawn(chart, run.timeline.last, Role.EVIDENCE)[0], 2000**-0.5
    logs = stats.norm.logpdf(3, 0, np.hypot(line.x, error)) - stats.norm.logpdf(3, 0, error)
    assert line.y == pytest.approx(logs / np.log(10))


@pytest.mark.parametrize(
    ("given", "views"),
    [
        ({}, {"updating", "coverage", "evidence"}),
        ({"values": SLEEP}, {"updating"}),
        ({"count": 6, "n": 9}, {"evidence"}),
        ({"values": SLEEP, "values2": SLEEP, "model": "effect"}, {"evidence"}),
        ({"log_density": "-x^2", "bounds": ["[-5,5]"]}, set()),
    ],
)
def test_a_study_is_offered_where_it_applies(given, views):
    offered = catalogue.offered(Experiment(**given))
    assert {name for name, view in offered.items() if view.question} == views
