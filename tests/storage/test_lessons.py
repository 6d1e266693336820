"""Each lesson's claims, and what it tells the reader to try."""

import numpy as np
import pytest
from scipy import stats

from bayes_gui import run
from bayes_gui.experiment.compare import compare_only
from bayes_gui.experiment.runner import complete
from bayes_gui.storage.lessons import example
from bayes_gui.views import catalogue
from bayes_gui.views.marks import Role


def lesson(name, /, **changes):
    return run(example(name)[0].but(**changes))


def test_classic():
    results = lesson("classic")
    assert (np.diff([result.estimate.sd for result in results]) < 0).all()
    for result in results:
        assert abs(result.estimate.mean - result.exact.mean) < 4 * result.estimate.mcse
        assert result.estimate.sd == pytest.approx(result.exact.sd, rel=4 / (2 * 900) ** 0.5)


def test_conjugate():
    for result in lesson("conjugate"):
        assert result.exact.map == pytest.approx(result.data_mean * result.n / (result.n + 1))


def test_likelihood_or_prior():
    kept = [lesson("likelihood-or-prior", seed=seed)[7].estimate.ess for seed in range(1, 21)]
    assert 1.5 < np.mean(kept) < 3.5
    assert 1.5 < lesson("likelihood-or-prior")[7].estimate.ess < 2.5
    assert lesson("likelihood-or-prior")[3].estimate.ess > 990
    ess = [result.estimate.ess for result in lesson("likelihood-or-prior", priors="normal(3,0.01)")]
    assert all(np.greater(ess[4:], ess[:4]))


def test_robust_prior():
    results = lesson("robust-prior")
    normal, cauchy = results[0], results[4]
    assert min(normal.exact.mean, normal.data_mean - normal.exact.mean) > 3
    assert cauchy.data_mean - cauchy.exact.mean < 0.4
    near = lesson("robust-prior", true_mean=1)
    assert all(
        abs(a.exact.mean - b.exact.mean) < a.exact.sd / 3
        for a, b in zip(near[:4], near[4:], strict=True)
    )


def test_coverage():
    experiment, display = example("coverage")

    def covered(**changes):
        """By the credible and the confidence interval, at each size."""
        shown = display.but(**changes)
        charts = catalogue.figure(catalogue.studied(complete(experiment), shown), shown).charts
        marks = [mark for chart in charts for mark in chart.marks(shown.studies)]
        return [1 - len(mark.x) / shown.studies for mark in marks if mark.role is Role.MISS]

    def in_the_long_run(n):
        centres, reach = stats.norm(3 * n / (n + 1), n**0.5 / (n + 1)), stats.norm.ppf(0.9)
        return np.diff(centres.cdf(3 + np.array([-reach, reach]) / (n + 1) ** 0.5))[0]

    assert [in_the_long_run(3), in_the_long_run(1000)] == pytest.approx([0.4, 0.8], abs=0.005)
    assert covered() == pytest.approx([0.4, 0.8, 0.8, 0.8], abs=0.05)
    assert covered(truth="prior", studies=1000) == pytest.approx([0.8] * 4, abs=0.05)


def test_hidden_spike():
    fooled, adaptive = lesson("hidden-spike")
    assert fooled.estimate.mean == pytest.approx(4.5, abs=0.1)
    assert fooled.exact.mean == pytest.approx(2.25, abs=0.005)
    assert fooled.estimate.ess > 500
    assert fooled.estimate.pareto_k < 2 / 3
    assert (fooled.reliable, adaptive.reliable) == (False, True)
    assert lesson("hidden-spike", null=0.5)[0].exact.p_above_null == pytest.approx(0.5, abs=0.02)


def test_race():
    results = {result.method: result for result in lesson("race")}
    variational = results.pop("variational")
    for method, result in results.items():
        assert result.converged
        late = result.trace.draws > 300
        slope = np.polyfit(np.log(result.trace.draws[late]), np.log(result.trace.error[late]), 1)[0]
        assert slope < -0.85 if method == "qmc" else slope == pytest.approx(-0.5, abs=0.15)
    assert (
        abs(variational.estimate.mean - variational.exact.mean)
        > 3 * results["adaptive"].estimate.mcse
    )
    random, quasi = lesson("race", methods=["adaptive", "qmc"], draws="2^20")
    lead = results["adaptive"].estimate.mcse / results["qmc"].estimate.mcse
    assert random.estimate.mcse / quasi.estimate.mcse > 2 * lead


def test_two_modes():
    sampled, fitted = lesson("two-modes")
    assert len(sampled.exact.marginal.peaks) == 2
    assert sampled.reliable
    assert fitted.estimate.sd < fitted.exact.sd / 4
    merged = lesson("two-modes", mean=2)[1]
    assert merged.estimate.sd > 0.9 * merged.exact.sd


def test_cavendish():
    (result,) = lesson("cavendish")
    assert (result.n, result.data_mean) == (29, pytest.approx(5.448, abs=5e-4))
    assert result.exact.interval == pytest.approx((5.36, 5.53), abs=0.005)
    means = [each.exact.mean for each in run(compare_only(example("cavendish")[0], "prior"))]
    assert len(means) == 8
    assert np.ptp(means) < result.exact.sd / 2


def test_darwin():
    (result,) = lesson("darwin")
    assert result.exact.p_above_null == pytest.approx(1 - 0.0497 / 2, abs=1e-4)  # Fisher's t test.
    assert 0 < result.exact.interval[0] < 0.01
    positive = [value for value in example("darwin")[0].values if value > 0]
    assert lesson("darwin", values=positive)[0].exact.interval[0] > 2


def with_formula(name, old, new):
    return lesson(name, log_density=example(name)[0].log_density.replace(old, new))


def with_options(name, old, new, place):
    return lesson(name, methods=example(name)[0].methods[place].replace(old, new))[0]


def half_width(interval):
    return (interval[1] - interval[0]) / 2


def test_globe():
    (result,) = lesson("globe")
    assert result.exact.map == pytest.approx(6 / 9)
    assert result.exact.interval == pytest.approx(stats.beta(7, 4).interval(0.95))
    assert result.exact.interval == pytest.approx((0.35, 0.88), abs=0.005)
    assert lesson("globe", values=[0] * 3 + [1] * 6)[0].exact.interval == result.exact.interval


def test_counts():
    (result,) = lesson("counts")
    posterior = stats.gamma(2 + 20 * result.data_mean, scale=1 / 22)
    assert result.exact.interval == pytest.approx(posterior.interval(0.95))
    assert abs(result.exact.mean - 3) < result.exact.sd
    (firm,) = lesson("counts", priors="gamma(20,20)")
    assert firm.exact.mean == pytest.approx((1 + firm.data_mean) / 2)


def test_prediction():
    results = lesson("prediction")
    following = [half_width(result.exact.next.interval) for result in results]
    assert following == pytest.approx([2.2, 2.0], abs=0.05)
    assert [half_width(r.exact.interval) for r in results] == pytest.approx([1, 0.2], abs=0.05)


def test_grid_and_laplace():
    grid, laplace = lesson("grid-and-laplace")
    mean = stats.invgamma(7 / 2, scale=7 * grid.data_sd**2 / 2).expect(np.sqrt)
    assert [mean, grid.estimate.mean] == pytest.approx([1.02, 1.02], abs=0.005)
    assert laplace.estimate.mean == pytest.approx(0.88, abs=0.005)
    coarse = with_options("grid-and-laplace", "20", "8", 0)
    assert coarse.estimate.mean == pytest.approx(mean, abs=grid.exact.sd / 10)


def test_rejection():
    (result,) = lesson("rejection")
    assert result.estimate.acceptance == pytest.approx(0.6, abs=0.05)
    assert result.reliable
    assert lesson("rejection", copies=8)[0].estimate.acceptance == pytest.approx(0.02, abs=0.01)


def test_dimension():
    kept = np.sqrt(3) / 2 * np.exp(-1 / 6)  # E[L]² / E[L²] under the prior.
    assert kept == pytest.approx(0.73, abs=0.005)
    one, four, _sixteen, many = (result.estimate.ess for result in lesson("dimension"))
    assert [one, four] == pytest.approx([2000 * kept, 2000 * kept**4], rel=0.1)
    assert many < 6
    assert [r.reliable for r in lesson("dimension", methods="adaptive")[2:]] == [True, False]


def test_light_tails():
    narrow, heavy = lesson("light-tails")
    assert narrow.estimate.sd < 0.8
    assert heavy.estimate.ess > 0.9 * heavy.draws
    assert lesson("light-tails", draws=100_000)[0].verdict.tone == "alarm"
    assert with_options("light-tails", "0.4", "1.5", 0).reliable


def test_step_size():
    small, middle, huge = (result.estimate for result in lesson("step-size"))
    rates = 2 / np.pi * np.arctan(2 / np.array([0.1, 2.4, 50]))  # For a standard Normal.
    assert rates[1] == pytest.approx(0.44, abs=0.005)
    assert [each.acceptance for each in (small, middle, huge)] == pytest.approx(rates, abs=0.04)
    assert middle.ess > 5 * max(small.ess, huge.ess)
    assert [result.converged for result in lesson("step-size")] == [False, True, False]
    assert [result.converged for result in lesson("step-size", sigma=20)] == [False, False, True]


def test_burn_in():
    counted, dropped = lesson("burn-in")
    assert counted.estimate.mean > 3
    assert counted.estimate.r_hat > 1.02
    assert not counted.reliable
    assert dropped.converged
    assert with_options("burn-in", "start=100", "start=0", 0).converged


def test_gibbs():
    (result,) = lesson("gibbs")
    assert result.estimate.ess < 25
    assert not result.reliable
    free = example("gibbs")[0].log_density.replace("0.95", "0")
    assert np.mean([r.estimate.ess for r in lesson("gibbs", log_density=free, repeats=8)]) > 100


def test_banana():
    results = lesson("banana")
    assert [result.converged for result in results] == [False, True]
    walk, hamiltonian = (result.estimate for result in results)
    assert walk.acceptance < 0.5 < 0.9 < hamiltonian.acceptance
    assert hamiltonian.ess > 3 * walk.ess
    assert with_options("banana", "leaps=25", "leaps=1", 1).estimate.ess < hamiltonian.ess / 3


def test_funnel():
    long, short = lesson("funnel")
    assert long.verdict.headline.startswith("Divergent moves")
    assert short.converged
    lowest = [result.trace.details.moves.positions[:, 1].min() for result in (long, short)]
    assert lowest[1] < lowest[0] - 0.5
    (rescaled,) = lesson(
        "funnel", log_density="-y^2/4.5 - x^2/2", methods=example("funnel")[0].methods[0]
    )
    assert rescaled.estimate.divergences == 0
    assert rescaled.converged
    assert rescaled.exact.interval == pytest.approx(long.exact.interval, abs=0.01)


@pytest.mark.parametrize(
    ("name", "place"), [("race", 4), ("step-size", 1), ("burn-in", 1), ("banana", 1), ("funnel", 1)]
)
def test_good_chains_converge_at_most_seeds(name, place):
    method = example(name)[0].methods[place]
    assert sum(lesson(name, methods=method, seed=seed)[0].converged for seed in range(2, 7)) >= 3


def test_mean_field():
    fitted, sampled = lesson("mean-field")
    assert fitted.estimate.mean == pytest.approx(0, abs=1e-3)
    assert fitted.estimate.sd == pytest.approx(np.sqrt(1 - 0.95**2), abs=1e-3)
    assert sampled.reliable
    weaker = with_formula("mean-field", "0.95", "0.5")[0]
    assert weaker.estimate.sd == pytest.approx(0.87, abs=0.005)


def test_newcomb():
    normal, heavy = lesson("newcomb")
    assert (normal.n, normal.data_sd) == (66, pytest.approx(10.745, abs=5e-4))
    assert [normal.exact.mean, heavy.exact.mean] == pytest.approx([26.2, 27.5], abs=0.05)
    assert heavy.exact.sd / normal.exact.sd == pytest.approx(0.5, abs=0.02)
    assert 66 * stats.t(65, normal.data_mean, normal.data_sd).cdf(-44) < 1e-6
    bulk = [value for value in example("newcomb")[0].values if value > 0]
    normal, heavy = lesson("newcomb", values=bulk)
    assert abs(normal.exact.mean - heavy.exact.mean) < normal.exact.sd / 3


def test_sleep():
    (result,), (vague,) = lesson("sleep"), lesson("sleep", priors="cauchy(0,10)")
    assert np.exp(result.exact.log_bf10) == pytest.approx(17.259, abs=0.005)  # R's BayesFactor.
    assert np.exp(vague.exact.log_bf10) == pytest.approx(4.5, abs=0.05)
    assert abs(vague.exact.mean - result.exact.mean) < 0.6 * result.exact.sd


def test_bioassay():
    fitted, sampled = lesson("bioassay")
    assert fitted.estimate.mean == pytest.approx(7.75, abs=0.005)
    assert fitted.exact.mean == pytest.approx(11.6, abs=0.05)
    assert sampled.reliable
    assert stats.norm(fitted.estimate.mean, fitted.estimate.sd).cdf(0) > 0.05
    assert fitted.exact.p_above_null > 0.9999
