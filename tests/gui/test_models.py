"""Each model through the panel, as a user would reach it."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from bayes_gui import Experiment
from bayes_gui.experiment.compare import compare


@pytest.fixture
def panel(window):
    return window.panel


@pytest.fixture
def type_values(panel):
    def enter(text, box=None):
        (box or panel.data.boxes["values"]).setPlainText(text)
        panel.flush()

    return enter


def shown(form):
    return {name for name, entry in form.entries.items() if entry.isVisible()}


def tabs(window):
    bar = window.view_bar.tabs
    return [bar.tabText(i) for i in range(bar.count())]


def test_a_proportion_is_watched_and_then_typed(window, panel, choose, type_values, type_into):
    choose(panel.model.choice, "proportion")
    assert window.document.experiment == Experiment(model="proportion")
    assert (shown(panel.data), panel.data.entries["sigma"].isVisible()) == (
        {"sizes", "true_mean"},
        False,
    )
    choose(panel.data.source, "values")
    type_values("6 of 9")
    assert window.document.experiment == Experiment(n=9, count=6)
    assert (panel.data.entries["count"].text(), panel.data.entries["n"].text()) == ("6", "9")
    type_into(panel.data.entries["count"], "12")
    assert "12 successes in 9" in panel.data.mistakes["count"].text()


def test_typed_values_decide_the_model_until_it_is_chosen(window, panel, choose, type_values):
    choose(panel.data.source, "values")
    for text, model in [
        ("1 0", "proportion"),
        ("1 0.5 3", "mean"),
        ("W L W", "proportion"),
        ("H T", "proportion"),
    ]:
        type_values(text)
        assert (window.document.experiment.model, window.draft.mistake) == (model, None)
        assert panel.data.boxes["values"].toPlainText() == text
    type_values("0 1 0 0 2 0")
    assert "may be counts" in panel.model.mistakes["model"].text()
    choose(panel.model.choice, "rate")
    assert window.document.experiment == Experiment(model="rate", values="0 1 0 0 2 0")
    choose(panel.model.choice, "mean")
    type_values("1 0 1")
    assert window.document.experiment == Experiment(model="mean", values="1 0 1")


def test_unknown_words_ask_which_is_the_success(window, panel, choose, type_values, type_into):
    choose(panel.data.source, "values")
    type_values("dead alive alive")
    assert panel.data.mistakes["success"].isVisible()
    type_into(panel.data.entries["success"], "dead")
    assert list(window.document.experiment.values) == [1, 0, 0]
    type_into(panel.data.entries["success"], "alive")
    assert list(window.document.experiment.values) == [0, 1, 1]
    assert panel.data.boxes["values"].toPlainText().split() == ["dead", "alive", "alive"]


def test_an_a_b_test_is_four_numbers(window, panel, choose, type_into, settle):
    choose(panel.model.choice, "proportion")
    choose(panel.data.source, "count")
    panel.data.second_group.click()
    for name, text in {"count": "120", "n": "1000", "count2": "95", "n2": "1000"}.items():
        type_into(panel.data.entries[name], text)
    settle(window)
    assert "higher in A than in B with probability 0.9642" in window.grid.sheet.figure.heading
    panel.data.second_group.click()
    assert window.document.experiment == Experiment(count=120, n=1000)


def test_two_groups_of_values_become_two_summaries(window, panel, choose, type_values):
    choose(panel.data.source, "values")
    type_values("1 2 6")
    panel.data.second_group.click()
    type_values("3 5", panel.data.boxes["values2"])
    assert window.document.experiment == Experiment(values=[1, 2, 6], values2=[3, 5])
    choose(panel.data.source, "summary")
    assert (window.document.experiment.mean, window.document.experiment.mean2) == (3, 4)


def test_sigma_gets_a_prior_and_the_joint_view_and_a_click_starts_the_chain(
    window, panel, choose, settle
):
    assert "Joint" not in tabs(window)
    panel.data.ticks["unknown"].click()
    panel.data.ticks["sampled"].click()
    choose(panel.other_priors["sigma_prior"].family, "invchi")
    choose(panel.sampling.method, "gibbs")
    assert window.document.experiment.sigma_prior == "invchi(1,1)"
    assert {"Joint", "Chain"} <= {*tabs(window)}
    window.grid.clicked.emit(0, 5.0, 2.0)
    assert window.document.experiment.methods == ("gibbs(start=5,start2=2,warmup=0)",)
    settle(window)
    assert window.player.run.traces[0].details.moves.warm_up.shape[0] == 1


def test_one_step_of_playback_is_one_move(window, settle):
    window.load(Experiment(sizes=5, methods="metropolis"))
    settle(window)
    window.document.show(view="chain")
    window.player.seek(0)
    reached = []
    for _press in range(3):
        window.player.step(1)
        reached.append(window.grid.sheet.figure.charts[0].reached(window.grid.moment))
    assert reached == [2, 3, 4]


def test_method_options_are_set_in_every_compared_step(window, panel, type_into):
    window.load(compare(Experiment(sizes=5), "step"))
    type_into(panel.sampling.options["chains"], "1")
    type_into(panel.sampling.options["step"], "1/1000")
    methods = window.document.experiment.methods
    assert methods[0] == "metropolis(step=0.001,chains=1)"
    assert len(set(methods)) == 8 and all("chains=1" in method for method in methods)


@pytest.mark.parametrize("model", ["mean", "proportion", "rate"])
def test_a_proposal_of_ones_own_starts_from_one_that_works(window, panel, choose, settle, model):
    window.load(Experiment(model=model, sizes=10))
    choose(panel.sampling.method, "importance")
    settle(window)
    assert [(r.method, r.reliable) for r in window.player.results] == [("importance", True)]


def test_a_formula_that_fails_says_so_by_its_field(window, panel, choose, type_into, settle):
    choose(panel.model.choice, "formula")
    settle(window)
    assert not panel.prior.isVisible() and "Joint" in tabs(window)
    panel.data.entries["log_density"].setPlainText("sqrt(x)\n- y")
    panel.flush()
    settle(window)
    assert "undefined" in panel.data.mistakes["log_density"].text()
    choose(panel.model.choice, "mean")
    assert window.document.experiment == Experiment()


def test_one_click_compares_heavy_tails(window, settle):
    window.load(Experiment(values=[5.1, 4.9, 5.3, 5.0, 52, 4.8, 5.2]))
    settle(window)
    window.results.remedies[0].click()
    settle(window)
    assert [result.label for result in window.player.results] == ["Normal", "Heavy tails, 4 df"]


def test_a_click_on_the_legend_shows_a_layer(qtbot, window, settle):
    window.load(Experiment(values=[4.1, 5.3, 4.8, 5.9]))
    window.document.show(view="posterior")
    settle(window)

    def drawn():
        return {mark.label for mark in window.grid.sheet.figure.charts[0].marks(0)}

    assert drawn() == {"95% credible interval", "Exact posterior", "Prior", "Data"}
    at = next(at for mark, at in window.grid.sheet.layout.legend if mark.label == "Likelihood")
    qtbot.mouseClick(
        window.grid.viewport(),
        Qt.LeftButton,
        pos=((at + QPointF(9, 0)) * window.grid._scale).toPoint(),
    )
    QApplication.processEvents()
    assert "Likelihood" in drawn()


def test_the_null_recentres_the_compared_priors(window, panel, type_into):
    own = Experiment(values=[4.1, 5.3, 4.8, 5.9])
    window.load(own)
    panel.data.sensitivity.click()
    type_into(panel.report.entries["null"], "5")
    assert window.document.experiment == compare(own.but(null=5), "prior")


def test_the_peak_of_a_beta_prior_can_be_dragged(window):
    window.load(Experiment(n=9, count=6, priors="beta(3,3)"))
    window.draft.drag(0, "prior", 0.25)
    assert window.document.experiment.priors == ("beta(2,4)",)


def test_values_cannot_be_parted_from_their_groups(window, panel):
    window.load(Experiment(model="rate", values=[1, 4, 2, 7], groups={"a": 2, "b": 2}))
    assert panel.data.boxes["values"].isReadOnly()


def test_an_outlier_in_a_difference_is_left_out_or_each_group_is_shown(window, panel, settle):
    window.load(Experiment(values=[5.1, 4.9, 5.3, 5.0, 52, 4.8, 5.2], values2=[4, 4.5, 4.2]))
    settle(window)
    without, apart = window.results.remedies
    without.click()
    settle(window)
    assert [result.label for result in window.player.results] == ["All values", "Without 52"]
    assert (panel.data.entries["without"].text(), apart.isVisible()) == ("52", False)
    window.results.remedies[0].click()
    assert window.document.experiment.groups == (("A", 7), ("B", 3))
    assert len(panel.data.boxes["values"].toPlainText().split()) == 10


@pytest.mark.parametrize("width", [900, 1366])
def test_the_table_shows_only_whole_columns_and_can_reach_each(window, settle, width):
    window.resize(width, 740)
    window.load(Experiment(values=[1, 2, 4, 3, 7], null=1, methods=["adaptive", "metropolis"]))
    settle(window)
    table, reached = window.results.table, set()
    for place in range(table.scroller.minimum(), table.scroller.maximum() + 1):
        table.scroller.setValue(place)
        shown = [i for i in range(table.columnCount()) if not table.isColumnHidden(i)]
        assert shown[0] == 0 == table.columnViewportPosition(0)
        assert all(table.columnWidth(i) >= table.widths[i] for i in shown[1:])
        assert sum(map(table.columnWidth, shown)) <= table.viewport().width()
        reached |= {*shown}
    assert len(shown) < len(reached) == table.columnCount()


def test_sigma_can_be_made_unknown_and_known_while_a_typo_holds_the_defaults_back(window):
    window.draft.choose_model("rate")
    window.draft.edit(draws="many")
    window.draft.choose_model("mean")

    window.panel.data.ticks["unknown"].click()
    window.draft.edit(draws=500)
    assert window.document.experiment.settings()["sigma"] == "unknown"
    window.panel.data.ticks["unknown"].click()
    assert window.document.experiment.settings()["sigma"] == 1


def test_a_constant_has_a_slider_and_a_renamed_unknown_is_no_longer_followed(window, settle, qtbot):
    data = window.panel.data
    window.load(
        Experiment(log_density="-(a-m)^2-b^2", bounds="a=[-9,9] b=[-9,9]", let="m=0.5", follow="b")
    )
    assert data.sliders["dial0"].isVisible() and not data.sliders["dial1"].isVisible()
    window.draft.edit(log_density="-(a-m)^2-c^2", bounds="a=[-9,9] c=[-9,9]")
    data.sliders["dial0"].setValue(50)
    qtbot.waitUntil(lambda: window.document.experiment.let == ("m=1",))
    settle(window)
    assert window.player.results[0].exact.mean == pytest.approx(1)
