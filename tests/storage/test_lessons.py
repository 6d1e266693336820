"""Each lesson's claims, and what it tells the reader to try."""

import numpy as np
import pytest

from bayes_gui import run
from bayes_gui.experiment.compare import compare_only
from bayes_gui.storage.opening import example


def lesson(name, **changes):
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
    def misses(seed):
        return sum(
            not r.exact.interval[0] < 3 < r.exact.interval[1]
            for r in lesson("coverage", seed=seed, draws=1)
        )

    assert misses(example("coverage")[0].seed) in (1, 2)
    assert np.mean([misses(seed) for seed in range(100)]) == pytest.approx(
        1.6, abs=4 * (8 * 0.16 / 100) ** 0.5
    )
    for result in lesson("coverage"):
        assert result.exact.interval == pytest.approx(
            result.case.solution.classical.interval, abs=result.exact.sd / 20
        )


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
        late = result.trace.draws > 300
        slope = np.polyfit(np.log(result.trace.draws[late]), np.log(result.trace.error[late]), 1)[0]
        assert slope < -0.85 if method == "qmc" else slope == pytest.approx(-0.5, abs=0.15)
    assert (
        abs(variational.estimate.mean - variational.exact.mean)
        > 3 * results["adaptive"].estimate.mcse
    )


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
