"""Samplers that are tuned, or broken on purpose, and the approximations."""

import numpy as np
import pytest
from scipy import stats

from bayes_gui import Experiment, run
from bayes_gui.experiment.compare import compare, differences

STANDARD = {"n": 1, "mean": 0, "sigma": 1}
RIDGE = {"log_density": "-(x^2 - 1.8*x*y + y^2)/(2*0.19)", "bounds": "[-9,9] [-9,9]"}


def one(**settings):
    return run(Experiment(**settings))[0]


@pytest.mark.parametrize("step", [0.5, 2.4, 10])
def test_a_given_step_is_a_normal_proposals_sd(step):
    found = one(**STANDARD, methods=f"metropolis(step={step})", draws=40_000).estimate.acceptance
    assert found == pytest.approx(2 / np.pi * np.arctan(2 / step), abs=0.01)


def test_one_untuned_chain_starts_where_it_is_told():
    result = one(**STANDARD, methods="metropolis(step=0.05,chains=1,start=30,warmup=0)")
    (chain,) = result.sample().values
    assert chain[0] == pytest.approx(30, abs=0.2)
    assert result.verdict.headline.startswith("Mean off")


@pytest.mark.parametrize(
    "method",
    [
        "metropolis(step=0.002)",
        "metropolis(step=500)",
        "hmc(step=2.5,leaps=20)",
        "hmc(step=0.001,leaps=2)",
        "importance(normal(2,0.3))",
    ],
)
def test_a_broken_sampler_is_never_praised(method):
    assert not any(r.reliable for r in run(Experiment(**STANDARD, methods=method, repeats=8)))


def test_leapfrog_diverges_only_past_its_limit():
    stable, unstable = (one(**STANDARD, methods=f"hmc(step={s},leaps=20)") for s in (1.5, 2.2))
    assert stable.estimate.divergences == 0
    assert unstable.estimate.divergences > 900


def test_gibbs_on_a_ridge_has_the_autocorrelation_of_exact_conditionals():
    result = one(**RIDGE, methods="gibbs", draws=16_000)
    x = result.sample().values
    assert np.corrcoef(x[:, 1:].ravel(), x[:, :-1].ravel())[0, 1] == pytest.approx(0.81, abs=0.03)
    assert result.case.method.label == "Slice-within-Gibbs"
    assert one(values=[1, 2, 4, 3, 6], methods="gibbs").case.method.label == "Gibbs"


def test_copies_starve_importance_sampling_and_not_hmc():
    classic = {"n": 5, "mean": 3, "sigma": 1, "priors": "cauchy(0,1)", "copies": [1, 8, 32, 128]}
    runs = [run(Experiment(**classic, methods="likelihood", seed=seed)) for seed in range(10)]
    kept = np.mean([[result.estimate.ess for result in each] for each in runs], axis=0)
    assert kept == pytest.approx([920, 535, 117, 11], rel=0.3)
    assert all(
        r.reliable and r.estimate.ess > 300 for r in run(Experiment(**classic, methods="hmc"))
    )


def test_rejection_keeps_a_share_that_is_a_power_of_the_copies():
    single, eight = run(Experiment(**STANDARD, methods="rejection", copies=[1, 8], draws=50_000))
    assert eight.estimate.acceptance == pytest.approx(single.estimate.acceptance**8, rel=0.08)


def test_mean_field_shrinks_the_variance_and_laplace_does_not():
    fitted, laplace = run(Experiment(**RIDGE, methods=["variational", "laplace"]))
    assert fitted.estimate.sd == pytest.approx(0.19**0.5, rel=1e-4)
    assert laplace.estimate.sd == pytest.approx(1, rel=1e-4)
    assert abs(fitted.trace.mean[0]) > 0.5 > 1e-3 > abs(fitted.estimate.mean)
    assert (np.diff(fitted.trace.details.elbo) > 0).all()


def test_laplace_is_on_the_sampled_scale_and_needs_curvature():
    found = one(count=4, exposure=2, priors="gamma(1,0)", methods="laplace").estimate
    oracle = stats.lognorm(5**-0.5, scale=2.5)
    assert [found.mean, found.sd] == pytest.approx([oracle.mean(), oracle.std()], rel=1e-4)
    assert (
        one(log_density="0*x", bounds="[0,1]", methods="laplace").verdict.headline == "No estimate"
    )


def test_a_finer_grid_is_closer():
    methods = ["grid(points=3)", "grid(points=100)"]
    coarse, fine = (abs(r.estimate.sd - 1) for r in run(Experiment(**RIDGE, methods=methods)))
    assert fine < 1e-3 < 0.1 < coarse


def test_steps_run_from_far_too_small_to_far_too_large():
    experiment = compare(Experiment(**STANDARD), "step")
    results = run(experiment)
    assert differences(experiment) == ["step"]
    assert results[0].estimate.acceptance > 0.95 > 0.05 > results[-1].estimate.acceptance
    assert not (results[0].reliable or results[-1].reliable) and results[4].reliable
