"""What each view draws, against values worked out here from the draws and from scipy."""

import re

import numpy as np
import pytest
from scipy import stats

from bayes_gui import Experiment
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import complete
from bayes_gui.report.formulas import formulas
from bayes_gui.views import catalogue

# Conjugate, so the posterior is Normal(1.6, 1/√5).
CONJUGATE = {"n": 4, "mean": 2, "sigma": 1, "priors": "normal(0,1)"}
POSTERIOR = stats.norm(1.6, 5**-0.5)


@pytest.fixture(scope="module")
def finished():
    return complete(Experiment(**CONJUGATE, methods="likelihood", draws=500))


def marks_of(finished, view):
    chart = catalogue.figure(finished, Display(view=view)).charts[0]
    return {mark.label: mark for mark in chart.marks(finished.last)}


@pytest.fixture(scope="module")
def by_hand(finished):
    """The draws, their weights, and the running mean, variance and error."""
    x = marks_of(finished, "weights")["Earlier draws"].x
    w = stats.norm.pdf(x)
    rows = []
    for m in range(1, len(x) + 1):
        mean = np.average(x[:m], weights=w[:m])
        variance = np.average((x[:m] - mean) ** 2, weights=w[:m])
        rows.append([mean, variance, np.linalg.norm(w[:m] * (x[:m] - mean)) / w[:m].sum()])
    return x, w, *np.array(rows).T


def test_convergence(finished, by_hand):
    marks, (_, _, mean, variance, error) = marks_of(finished, "convergence"), by_hand
    assert marks["Running mean"].x == pytest.approx(np.arange(1, 501))
    assert marks["Running mean"].y == pytest.approx(mean)
    assert marks["±3 posterior SD"].low == pytest.approx(mean - 3 * np.sqrt(variance))
    assert marks["±2 Monte Carlo errors"].high[1:] == pytest.approx((mean + 2 * error)[1:])
    assert marks["Exact posterior mean"].value == pytest.approx(1.6)


def test_variance(finished, by_hand):
    marks = marks_of(finished, "variance")
    assert marks["Running variance"].y == pytest.approx(by_hand[3], abs=1e-12)
    assert marks["Exact posterior variance"].value == pytest.approx(1 / 5)


def test_error(finished, by_hand):
    marks, (_, _, mean, _, error) = marks_of(finished, "error"), by_hand
    assert marks["Actual error"].y == pytest.approx(abs(mean - 1.6))
    assert marks["Estimated error"].y[1:] == pytest.approx(error[1:])
    guide = marks["Posterior SD / √draws"]
    assert guide.y == pytest.approx(POSTERIOR.std() / np.sqrt(guide.x))


def test_histogram(finished, by_hand):
    steps, (x, w, *_) = marks_of(finished, "posterior")["Weighted draws"], by_hand
    edges = np.unique(steps.x)
    expected = np.histogram(x, edges, weights=w)[0] / w.sum() / np.diff(edges)
    assert steps.y[::2] == pytest.approx(expected)


def test_weights(finished):
    marks = marks_of(finished, "weights")
    posterior, proposal = marks["Posterior (scaled)"], marks["Proposal (scaled)"]
    assert posterior.high == pytest.approx(POSTERIOR.pdf(posterior.x) / POSTERIOR.pdf(1.6))
    assert proposal.y == pytest.approx(np.exp(-2 * (proposal.x - 2) ** 2))


@pytest.mark.parametrize("seed", range(4))
def test_summary_counts_misses(seed):
    finished = complete(Experiment(sizes=4, repeats=8, priors="normal(0,1)", level=0.8, seed=seed))
    means = np.array([result.data_mean for result in finished.results()])
    z = stats.norm.ppf(0.9)
    misses = (abs(0.8 * means - 3) > z / 5**0.5).sum(), (abs(means - 3) > z / 2).sum()
    (chart,) = catalogue.figure(finished, Display(view="summary")).charts
    assert chart.caption == "Misses: {} credible, {} confidence, of 8 each".format(*misses)
    red = [mark for mark in chart.fixed if mark.label == "Misses the truth"]
    assert sum(np.isfinite(mark.x).sum() for mark in red) == 2 * sum(misses)


@pytest.mark.parametrize(
    ("method", "rule"), [("likelihood", "μm~L,wm=p(μm)"), ("prior", "μm~p,wm=L(μm)")]
)
def test_formulas_weigh_by_the_factor_that_is_not_drawn_from(method, rule):
    (result,) = complete(Experiment(**CONJUGATE, methods=method)).results()
    assert rule in re.sub(r"<[^>]*>|&\w+;|\s", "", formulas(result, "#000"))
