"""Every part of the app, with a model that none of them knows."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QSettings
from scipy import stats
from straight_line import StraightLine

from bayes_gui.models import MODELS

MODELS["line"] = StraightLine

from bayes_gui import Experiment, InputError, run  # noqa: E402
from bayes_gui.experiment.display import Display  # noqa: E402
from bayes_gui.gui.main_window import MainWindow  # noqa: E402
from bayes_gui.storage import saved  # noqa: E402
from bayes_gui.views.catalogue import offered  # noqa: E402

DOSE = [0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6]
RESPONSE = [2.9, 3.1, 4.4, 4.6, 6.1, 5.9, 7.2, 8.4, 8.1, 9.6, 10.4, 10.5]
LINE = Experiment(dose=DOSE, response=RESPONSE)
FIT = stats.linregress(DOSE, RESPONSE)
SQUARES = ((np.array(RESPONSE) - FIT.intercept - FIT.slope * np.array(DOSE)) ** 2).sum()
INTERVALS = {
    "slope": stats.t(10, FIT.slope, FIT.stderr).interval(0.95),
    "scatter": np.sqrt(SQUARES / stats.chi2(10).ppf([0.975, 0.025])),
    "level": stats.t(10, FIT.intercept, FIT.intercept_stderr).interval(0.95),
}


@pytest.mark.parametrize("key", INTERVALS)
def test_each_exact_answer_is_that_of_least_squares(key):
    (result,) = run(LINE.following(key))
    assert result.exact.interval == pytest.approx(INTERVALS[key], rel=1e-5)


def test_a_prior_on_the_third_parameter_counts():
    b, a = np.linspace(0.8, 2, 1201)[:, None], np.linspace(0, 4, 1601)
    squares = sum((y - a - b * x) ** 2 for x, y in zip(DOSE, RESPONSE, strict=True))
    density = squares**-6 * stats.norm(1, 0.3).pdf(a)  # With σ integrated out.
    for key, values in (("slope", b), ("level", a)):
        (result,) = run(LINE.but(level_prior="normal(1,0.3)", follow=key))
        assert result.exact.mean == pytest.approx((density * values).sum() / density.sum(), 1e-5)


@pytest.mark.parametrize("method", ["auto", "metropolis", "gibbs", "hmc", "qmc"])
def test_samplers_find_all_three(method):
    results = run(LINE.but(methods=method, parameters="*", draws=20_000))
    assert len(results) == 3
    for result in results:
        assert result.reliable
        assert abs(result.estimate.mean - result.exact.mean) < 0.12 * result.exact.sd


@pytest.mark.parametrize("method", ["grid", "laplace", "variational", "prior", "likelihood"])
def test_any_other_method_works_or_says_why_not(method):
    try:
        results = run(LINE.but(methods=method, parameters="*"))
    except InputError as refusal:
        assert refusal.field == "methods"
    else:
        assert all(abs(r.estimate.mean - r.exact.mean) < 0.6 * r.exact.sd for r in results)


def test_columns_of_unequal_length_are_refused():
    with pytest.raises(InputError, match="has 3 values, and the first column has 12"):
        LINE.but(response=[1, 2, 3])


def test_it_has_flags_and_is_saved(command, tmp_path):
    words = ["--dose", " ".join(map(str, DOSE)), "--response", " ".join(map(str, RESPONSE))]
    printed = json.loads(command("run", *words, "--method", "hmc", "--json").stdout)
    assert [each["name"] for each in printed["cases"][0]["parameters"]] == list(INTERVALS)
    assert f"{FIT.slope:.5f}" in command("run", *words).stdout
    experiment = LINE.but(level_prior="normal(1,2)", follow="level", null=2)
    saved.save(experiment, Display(), tmp_path / "line.toml")
    assert saved.load(tmp_path / "line.toml")[0] == experiment


def test_it_is_typed_into_the_window_and_shown_in_every_view(qtbot, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    window = MainWindow()
    window.show()
    window.draft.choose_model("line")
    for name, column in (("dose", DOSE), ("response", RESPONSE)):
        window.panel.data.boxes[name].setPlainText(" ".join(map(str, column)))
    window.panel.flush()
    assert window.document.experiment == LINE
    shown = [name for name, form in window.panel.other_priors.items() if form.isVisible()]
    assert shown == ["scatter_prior", "level_prior"]
    for method, key in (("auto", "slope"), ("hmc", "level"), ("gibbs", "scatter")):
        window.draft.edit(methods=[method])
        window.draft.follow(key)
        views = offered(window.document.experiment)
        assert {"posterior", "joint", "convergence"} <= views.keys()
        for view in views:
            window.document.show(view=view)
            qtbot.waitUntil(lambda: not window.player.computing, timeout=30_000)
            window.player.finish()
            window.grab()
            assert not window.draft.mistake
            assert window.player.results[0].exact.interval == pytest.approx(INTERVALS[key], 1e-5)
    window.shut_down()
