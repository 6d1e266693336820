import json
import re
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_gui import Experiment, InputError, run
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import complete, stream
from bayes_gui.experiment.verdict import Whole, judge
from bayes_gui.inference.draws import Mixing
from bayes_gui.inference.methods import METHODS
from bayes_gui.models.priors.families import FAMILIES
from bayes_gui.models.priors.prior import Prior
from bayes_gui.report.formats import written
from bayes_gui.report.paragraph import methods_text
from bayes_gui.views import catalogue

scales = st.integers(-4, 4).map(lambda power: 10.0**power) | st.sampled_from([1e-30, 1e30])
places = st.floats(-20, 20) | st.sampled_from([1e9, -1e15, 1e-19, 1e50])


@given(
    family=st.sampled_from(list(FAMILIES)),
    loc=places,
    scale=scales,
    df=st.sampled_from([0.01, 1, 3, 1e6]),
    cut=st.sampled_from(["", "[0,inf]", "[-1,1]"]),
    data=st.fixed_dictionaries(
        {"n": st.sampled_from([2, 3, 5, 2000]), "mean": places, "sd": scales}
    ),
    known=st.booleans(),
    method=st.sampled_from(["auto", *METHODS]),
    draws=st.sampled_from([1, 2, 3, 17, 300, 1000]),
)
def test_any_problem_gives_an_honest_verdict_or_a_message(
    family, loc, scale, df, cut, data, known, method, draws
):
    try:
        prior = Prior.around(family, loc, scale)
        prior = f"{prior.but(df=df) if 'df' in prior.named else prior}{cut}"
        sigma = data["sd"] if known else "unknown"
        finished = complete(
            Experiment(**data, sigma=sigma, priors=prior, methods=method, draws=draws)
        )
    except InputError as error:
        assert str(error)
        return
    (result,) = finished.results()
    estimate, exact = result.estimate, result.exact
    assert exact.interval[0] <= exact.median <= exact.interval[1]
    if result.reliable:
        miss = abs(estimate.mean - exact.mean) - 1e-6 * exact.sd - 5e-16 * abs(exact.mean)
        assert miss <= min(exact.sd / 2, max(5 * estimate.mcse, exact.sd / 100))
        assert abs(estimate.sd / exact.sd - 1) <= 0.25
    assert json.loads(written([result], "json"))["cases"][0]["draws"] == draws
    assert "nan" not in written([result], "text") + methods_text([result])
    for view in catalogue.offered(finished.experiment):
        if catalogue.VIEWS[view].question:
            continue
        (chart,) = catalogue.figure(finished, Display(view=view)).charts
        assert chart.x.low < chart.x.high
        assert chart.y.low < chart.y.high
        assert chart.marks(finished.last) or chart.note


def test_classic_runs_raise_no_alarm():
    assert all(result.reliable for seed in range(60) for result in run(Experiment(seed=seed)))


def test_early_draws_are_too_few_to_judge_and_pareto_k_waits_for_the_end():
    finished = complete(Experiment(sizes=5, priors="normal(0,0.1)", methods="likelihood"))
    early, late, last = (finished.results(index)[0] for index in (9, 900, 999))
    assert early.verdict.headline == "Too few to judge"
    assert late.verdict.tone == last.verdict.tone == "alarm"
    assert late.estimate.pareto_k is None
    assert last.estimate.pareto_k > 0.7
    assert "Try the adaptive method" in last.verdict.text


def test_stopping_keeps_the_draws_made_and_judges_them():
    *_, stopped = stream(Experiment(draws=10**9), stopped=lambda: True)
    result = stopped.results()[0]
    assert 1 < result.draws < 10**6
    assert result.reliable
    assert result.estimate.pareto_k is not None


def test_zero_weights_are_explained():
    (result,) = run(Experiment(sizes=2000, priors="uniform(0,1)", methods="likelihood"))
    assert (result.estimate.mean, result.estimate.ess) == (None, 0)
    assert result.verdict.headline == "All weights are zero"


def test_a_mean_that_does_not_exist_is_never_a_number():
    (two,), (three,) = (run(Experiment(values=values)) for values in ([1, 2], [1, 2, 4]))
    assert (two.exact.mean, two.estimate.mean, two.verdict.headline) == (
        None,
        None,
        "No mean exists",
    )
    assert (three.exact.sd, three.estimate.sd, three.estimate.mcse) == (None, None, None)


def test_the_draws_said_to_be_needed_reach_that_accuracy():
    needed = run(Experiment(sizes=5, draws=10_000))[0].draws_needed(0.001)
    assert run(Experiment(sizes=5, draws=needed))[0].estimate.mcse == pytest.approx(0.001, rel=0.1)


@pytest.mark.parametrize("n", [2, 3, 4, 5])
@pytest.mark.parametrize("prior", ["normal(0,100)", "cauchy(0,100)"])
def test_a_handful_of_values_raises_no_alarm(n, prior):
    experiment = Experiment(values=[4.1, 5.3, 4.8, 5.9, 5][:n], priors=prior, repeats=8)
    assert all(r.reliable for seed in range(5) for r in run(experiment.but(seed=seed)))


@pytest.mark.parametrize(("miss", "tone"), [(9e-5, "good"), (0.05, "alarm")])
def test_an_understated_error_is_an_alarm_only_if_the_miss_matters(miss, tone):
    (result,) = run(Experiment(sizes=5, methods="qmc"))
    exact = result.exact
    estimate = replace(result.estimate, mean=exact.mean + miss * exact.sd, mcse=1e-6)
    assert judge(estimate, exact, METHODS["qmc"], 1000, Whole()).tone == tone


def test_stepping_back_one_draw_does_not_turn_an_alarm_into_praise():
    stuck = "metropolis(step=0.15)"
    finished = complete(Experiment(sizes=5, repeats=4, methods=[stuck, "prior"]))
    before, after = finished.results(finished.last - 1), finished.results()
    assert {result.verdict.tone for result in after} == {"alarm", "good"}
    assert [each.verdict.tone for each in before] == [each.verdict.tone for each in after]


def test_a_fault_that_only_the_exact_answer_shows_is_told_apart():
    (result,) = run(Experiment(sizes=5))
    off = replace(result.estimate, mean=result.exact.mean + result.exact.sd)
    blind, warned = (
        judge(estimate, result.exact, METHODS["likelihood"], 1000, Whole())
        for estimate in (off, replace(off, ess=10))
    )
    assert blind.headline == warned.headline == "Mean off by 1 SD"
    assert "the diagnostics see nothing" in blind.text
    assert "diagnostics" not in warned.text


MIXED = Whole(mixing={"μ": Mixing(1.0, 900, 900)}, chains=4)


@pytest.mark.parametrize(
    ("figure", "within", "beyond", "headline"),
    [
        ("divergences", 20, 21, "Divergent moves: 21"),
        ("ess", 50, 49, "Effective draws: only 49"),
    ],
)
def test_each_diagnostic_raises_its_alarm_at_the_documented_limit(figure, within, beyond, headline):
    (result,) = run(Experiment(sizes=5, methods="hmc"))
    calm, alarmed = (
        judge(
            replace(result.estimate, **{figure: value}), result.exact, METHODS["hmc"], 1000, MIXED
        )
        for value in (within, beyond)
    )
    assert (calm.reliable, alarmed.tone, alarmed.headline) == (True, "alarm", headline)


@pytest.mark.parametrize(
    ("worst", "chains", "divergences", "tone", "headline"),
    [
        ((1.01, 400, 400), 4, 0, "good", "Converged"),
        ((1.011, 400, 400), 4, 0, "neutral", "σ needs about 2,000 draws"),
        ((1.0, 399, 900), 4, 0, "neutral", "σ needs about 2,000 draws"),
        ((1.0, 900, 100), 4, 0, "neutral", "σ needs about 6,000 draws"),
        ((1.0, 900, 900), 4, 1, "neutral", "Stray divergences: 1"),
        ((1.149, 900, 900), 4, 0, "neutral", "σ needs about 30,000 draws"),
        ((1.151, 900, 900), 4, 0, "alarm", "Chains disagree on σ"),
        ((1.151, 900, 900), 1, 0, "alarm", "The chain's halves disagree on σ"),
    ],
)
def test_chains_are_judged_by_their_worst_parameter(worst, chains, divergences, tone, headline):
    (result,) = run(Experiment(sizes=5, methods="hmc"))
    whole = Whole(mixing={**MIXED.mixing, "σ": Mixing(*worst)}, chains=chains)
    estimate = replace(result.estimate, divergences=divergences)
    verdict = judge(estimate, result.exact, METHODS["hmc"], 1000, whole)
    assert (verdict.tone, verdict.headline, verdict.reliable) == (tone, headline, tone != "alarm")


def test_an_unknown_that_is_not_followed_can_raise_the_alarm():
    split = "-x^2/2+log(exp(-2*(y-10)^2)+exp(-2*(y+10)^2))"
    (result,) = run(
        Experiment(log_density=split, bounds="[-6,6] [-14,14]", methods="hmc", draws=4000)
    )
    assert result.verdict.headline == "Chains disagree on y"
    assert result.estimate.r_hat < 1.01
    assert not result.reliable and not result.converged


@pytest.mark.parametrize("method", ["metropolis", "gibbs", "hmc"])
def test_sound_chains_turn_green_and_are_not_red_on_the_way(method):
    both = Experiment(n=12, mean=1, sd=1, sigma_prior="reciprocal", methods=method, repeats=8)
    assert all(result.reliable for result in run(both))
    assert sum(result.converged for result in run(both.but(draws=10_000))) >= 7


def test_the_draws_that_a_verdict_asks_for_are_enough():
    short = Experiment(
        n=12, mean=1, sd=1, sigma_prior="reciprocal", methods="metropolis", repeats=8
    )
    asked = [result.verdict.finding.figure for result in run(short)]
    again = [run(short.but(draws=draws, repeats=1, seed=k))[0] for k, draws in enumerate(asked)]
    assert sum(result.converged for result in again) >= 6


SPIKE = {
    "log_density": "log(exp(-(x^2+y^2)/2)+400*exp(-((x-0.5)^2+y^2)/0.002))",
    "bounds": "[-5,5] [-5,5]",
}


def test_auto_finds_a_spike_that_the_model_found():
    share = 0.4 / 1.4  # The two Normals' masses are 2π and 400 × 2π × 0.001.
    for result in run(Experiment(**SPIKE, repeats=8, seed=2)):
        x, log_weights = (rows[0] for rows in result.sample())
        within = np.average(abs(x - 0.5) < 0.1, weights=np.exp(log_weights - log_weights.max()))
        assert within == pytest.approx(share + (1 - share) * 0.0703, abs=0.06)
        assert result.reliable


def test_draws_that_miss_a_spike_are_not_praised_although_their_mean_and_sd_are_near():
    spike = "log(exp(-(x^2+y^2)/2)+4e4*exp(-(x^2+y^2)/2e-5))"  # It has 29% of the mass.
    chains = {"methods": "gibbs(start=1,start2=1)", "draws": 2000}
    (result,) = run(Experiment(log_density=spike, bounds="[-5,5] [-5,5]", **chains))
    assert re.fullmatch("1[0-9]% of the mass misplaced", result.verdict.headline)
    assert result.verdict.unnoticed and not result.reliable


@pytest.mark.parametrize(
    ("method", "tone"), [("metropolis(step=0.001)", "alarm"), ("gibbs", "good")]
)
def test_a_long_run_that_is_stopped_early_is_still_judged(method, tone):
    endless = Experiment(n=12, mean=1, sd=1, sigma_prior="reciprocal", methods=method, draws=10**9)
    turns = count()
    *_, stopped = stream(endless, stopped=lambda: next(turns) > 8)
    (result,) = stopped.results()
    assert (result.verdict.tone, result.estimate.r_hat > 1.15) == (tone, tone == "alarm")


def test_diagnostics_that_fall_short_are_not_said_to_see_nothing():
    (result,) = run(Experiment(sizes=5, methods="hmc"))
    off = replace(result.estimate, mean=result.exact.mean + result.exact.sd)
    short = Whole(mixing={"μ": Mixing(1.02, 200, 300)}, chains=4)
    verdicts = [judge(off, result.exact, METHODS["hmc"], 1000, each) for each in (MIXED, short)]
    assert [verdict.unnoticed for verdict in verdicts] == [True, False]


def test_chains_that_never_move_have_no_r_hat():
    (result,) = run(Experiment(values=[4.1, 5.3, 4.8, 5.9, 5.1], methods="hmc(step=50)"))
    assert (result.estimate.r_hat, result.verdict.tone) == (None, "alarm")
