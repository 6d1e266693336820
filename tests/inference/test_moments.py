import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_gui.inference.moments import Moments


def by_definition(x, log_weights):
    with mpmath.workdps(60):
        pairs = [(mpmath.mpf(a), mpmath.exp(b)) for a, b in zip(x, log_weights, strict=True)]
        total = sum(w for _, w in pairs)
        mean = sum(w * a for a, w in pairs) / total
        variance = sum(w * (a - mean) ** 2 for a, w in pairs) / total
        error = mpmath.sqrt(sum((w * (a - mean)) ** 2 for a, w in pairs)) / total
        return [float(v) for v in (mean, variance, error, total**2 / sum(w * w for _, w in pairs))]


@given(st.integers(0, 10**6), st.sampled_from([0.1, 3, 60, 1000]), st.integers(1, 4))
def test_running_moments_hold_however_far_apart_the_weights_are(seed, spread, run_length):
    rng = np.random.default_rng(seed)
    x, log_weights = rng.normal(size=12), rng.normal(0, spread, 12)
    log_weights[rng.integers(1, 12)] = -np.inf
    starts = np.arange(0, 12, run_length)
    sums = Moments.of_runs(x, log_weights, starts).running()
    found = [sums.mean, sums.wdd / sums.w, np.sqrt(np.abs(sums.wwdd)) / sums.w, sums.effective]
    for row, end in zip(np.transpose(found), starts + run_length, strict=True):
        assert row == pytest.approx(by_definition(x[:end], log_weights[:end]), rel=1e-9, abs=1e-14)


def test_draws_of_no_weight_leave_no_trace():
    logs = np.array([-np.inf, -np.inf, 0.0, 0.0])
    sums = Moments.of_runs(np.array([1e9, -1e9, 1.0, 3.0]), logs, np.arange(4)).running()
    assert sums.w.tolist() == [0, 0, 1, 2]
    assert (sums.mean[-1], sums.wdd[-1]) == (2, 2)
