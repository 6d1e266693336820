import re
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bayes_gui import Experiment
from bayes_gui.experiment.display import X_SCALES, Display
from bayes_gui.experiment.runner import complete, stream
from bayes_gui.views import catalogue
from bayes_gui.views.catalogue import VIEWS
from bayes_gui.views.chart import Axis
from bayes_gui.views.ticks import ticks


def first_chart(experiment, **display):
    finished = complete(experiment)
    chart = catalogue.figure(finished, Display(**display, hide="none")).charts[0]
    return chart, {mark.label: mark for mark in chart.marks(finished.last)}, finished.results()[0]


def test_the_classic_figure():
    figure = catalogue.figure(complete(Experiment()), Display())
    assert figure.heading == "Monte Carlo Mean Simulation (1000 samples)"
    assert {(chart.y.low, chart.y.high) for chart in figure.charts} == {(0, 5)}
    _, marks, result = first_chart(Experiment())
    mean, sd, mcse = result.estimate.mean, result.estimate.sd, result.estimate.mcse
    assert marks["±3 posterior SD"].high[-1] == pytest.approx(mean + 3 * sd)
    assert marks["±2 Monte Carlo errors"].low[-1] == pytest.approx(mean - 2 * mcse)
    assert (marks["True mean"].value, marks["Exact posterior mean"].value) == (3, result.exact.mean)


def test_each_range_is_closer_than_the_last_and_follows_the_data():
    axes = [
        first_chart(Experiment(true_mean=1e9), y_range=name)[0].y
        for name in ("shared", "posterior", "error")
    ]
    spans = [axis.high - axis.low for axis in axes]
    assert 10 > spans[0] > spans[1] > 5 * spans[2]


def test_real_data_have_their_own_labels_and_no_true_mean():
    chart, marks, _ = first_chart(Experiment(values=[1, 2, 4, 3], name="Mass", unit="g"))
    assert chart.y.label == "Mean of Mass (g)"
    assert "True mean" not in marks


def test_the_posterior_view_draws_the_three_densities():
    _, marks, _ = first_chart(
        Experiment(n=4, mean=2, sigma=1, priors="normal(0,1)"), view="posterior"
    )
    oracles = {"Prior": (0, 1), "Likelihood": (2, 0.5), "Exact posterior": (1.6, 5**-0.5)}
    for label, parameters in oracles.items():
        assert marks[label].y == pytest.approx(stats.norm.pdf(marks[label].x, *parameters))
    assert marks["95% credible interval"].x[[0, -1]] == pytest.approx(
        stats.norm.interval(0.95, 1.6, 5**-0.5)
    )
    assert [marks["MAP"].value, marks["Maximum likelihood"].value] == pytest.approx([1.6, 2])


def test_the_weights_view_weighs_each_draw_by_the_prior():
    _, marks, _ = first_chart(Experiment(), view="weights")
    prior = stats.cauchy.pdf(marks["Earlier draws"].x)
    assert marks["Earlier draws"].y == pytest.approx(prior / prior.max())
    assert marks["Newest draw"].x == marks["Earlier draws"].x[-1]


def test_a_view_that_does_not_apply_says_so():
    assert "no draws" in first_chart(Experiment(methods="laplace"), view="weights")[0].note
    assert "not finite" in first_chart(Experiment(values=[1, 2]), view="variance")[0].note


def test_the_summary_has_the_classical_interval():
    values = [4.1, 5.3, 4.8, 5.9]
    _, marks, _ = first_chart(Experiment(values=values, priors="normal(0,2)"), view="summary")
    assert marks["95% confidence interval"].x == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


def test_the_summary_centres_on_the_exact_mean_and_marks_a_failed_estimate():
    failing = Experiment(values=[5], sigma=1, priors="cauchy(0,0.0001)", methods="likelihood")
    _, marks, _ = first_chart(failing, view="summary")
    assert marks["Exact mean"].x == pytest.approx([2.25], abs=0.005)
    assert marks["Estimate that did not converge"].x == pytest.approx([4.5], abs=0.1)


def pace(draws, **display):
    begun = next(stream(Experiment(sizes=5, draws=draws)))
    return catalogue.timing(begun, Display(**display))


@given(st.integers(2, 10**9), st.sampled_from(list(VIEWS)[:6]), st.sampled_from(list(X_SCALES)))
def test_playback_shows_every_checkpoint_in_order(draws, view, x_scale):
    times = pace(draws, view=view, x_scale=x_scale)
    assert (times[0], times[-1]) == (0, 1)
    assert (np.diff(times) > 0).all()


def test_playback_is_slow_at_first():
    assert 3 <= pace(1000).searchsorted(1 / 8) <= 15


@given(st.floats(-10, 10), st.integers(-20, 20), st.floats(-11, 1), st.integers(2, 8))
def test_tick_labels_are_short_distinct_and_true(centre, power, closeness, most):
    low, span = centre * 10.0**power, 10.0 ** (power + closeness)
    values, labels, note = ticks(Axis("", low, low + span), most)
    assert len(set(labels)) == len(labels) > 0
    assert max(map(len, labels)) <= 9

    def read(text):
        text = re.sub("^10(?=[⁻⁰¹²³⁴-⁹])", "1×10", text).replace("×10", "e")
        return Decimal(text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")))

    words = note.split()
    factor = read("1" + words.pop(0)) if note.startswith("×") else 1
    offset = read(words[1]) * (-1 if words[0] == "−" else 1) if words else 0
    assert [float(read(label) * factor + offset) for label in labels] == values


def test_a_concealed_figure_has_its_own_heading_and_no_exact_answer():
    finished = complete(Experiment(values=[4.1, 5.3, 4.8, 5.9], priors="normal(0,9)", draws=50))
    for view in catalogue.offered(finished.experiment):
        figure = catalogue.figure(finished, Display(view=view, conceal=True, heading="Guess"))
        labels = [mark.label for mark in figure.legend()]
        assert figure.heading == "Guess"
        assert not [label for label in labels if "Exact" in label or "credible" in label]


def test_comparable_posteriors_share_an_axis_unless_each_is_to_be_fitted():
    finished = complete(Experiment(priors="normal(0,1)", draws=10))

    def axes(**display):
        figure = catalogue.figure(finished, Display(view="posterior", **display))
        return {(chart.x.low, chart.x.high) for chart in figure.charts}

    assert (len(axes()), len(axes(x_range="each"))) == (1, 8)
    assert all(low < -2.4 for low, _high in axes(x_range="prior"))
    apart = complete(Experiment(sizes=[5, 10**8], draws=10))
    assert len({c.x for c in catalogue.figure(apart, Display(view="posterior")).charts}) == 2


def test_an_overlay_draws_each_posterior_and_prior_in_its_cases_colour():
    two = Experiment(values=[5], sigma=1, priors=["normal(0,1)", "normal(3,1)"])
    figure = catalogue.figure(complete(two), Display(view="posterior", x_range="overlay"))
    (chart,) = figure.charts
    assert "about" not in figure.heading
    for series, centre in enumerate([0, 3]):
        prior, posterior = (mark for mark in chart.fixed if mark.series == series)
        assert posterior.label == f"Normal({centre}, 1)"
        assert prior.y == pytest.approx(stats.norm.pdf(prior.x, centre))
        assert posterior.y == pytest.approx(stats.norm.pdf(posterior.x, (centre + 5) / 2, 0.5**0.5))


def test_the_race_smooths_each_error_over_the_later_half_of_the_draws():
    finished = complete(Experiment(sizes=5, methods=["likelihood", "qmc", "laplace"], draws=200))
    (chart,) = catalogue.figure(finished, Display(view="error", x_range="overlay")).charts
    errors = [trace.mean - case.exact.mean for case, trace in finished.pairs]
    expected = [np.sqrt(np.mean(each[100:] ** 2)) for each in errors]
    assert [line.y[-1] for line in chart.growing] == pytest.approx(expected)


def test_a_given_start_is_marked_and_its_warm_up_drawn_until_it_arrives():
    bowl = {"log_density": "-(x^2+y^2)/2", "bounds": ["[-9,9]", "[-9,9]"]}
    _, marks, _ = first_chart(
        Experiment(**bowl, methods="metropolis(start=8,start2=8)"), view="joint"
    )
    distances = np.hypot(marks["Warm-up"].x, marks["Warm-up"].y)
    assert distances[0] == pytest.approx(np.hypot(8, 8))
    assert distances[-1] == distances.min() < 4
