"""Cases that follow different quantities, in the window, its exports and its reports."""

import csv
from math import ceil, floor

import pytest

from bayes_gui import Experiment
from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import complete
from bayes_gui.gui.exporting.export_form import ExportForm
from bayes_gui.render import lettering
from bayes_gui.render.export import FittedPage, Subject
from bayes_gui.render.theme import font
from bayes_gui.report.paragraph import methods_text
from bayes_gui.report.table import full_table, hypotheses
from bayes_gui.report.traces import write_draws
from bayes_gui.text.errors import InputError
from bayes_gui.views import catalogue
from bayes_gui.views.marks import Role
from bayes_gui.views.page import Page

MASSES = [48.1, 51.2, 50.3, 47.9, 52.6, 49.4, 50.8, 53.1, 48.8, 50.1]
SINGLE = Experiment(n=12, mean=50, sd=2, sigma_prior="reciprocal", methods="hmc")
BOTH = SINGLE.but(parameters="mu,sigma")
RACE = BOTH.but(methods=["hmc", "metropolis"])
NULLS = BOTH.but(null=49.5).following("sigma").but(null=2.5).following("mu")
EXAMPLES = {
    "priors": Experiment(values=MASSES, null=49, parameters="*", priors=["normal(50,5)", "flat"]),
    "formula": Experiment(log_density="-x^2/2-y^2/8", bounds="[-5,5] [-9,9]", parameters="*"),
    "proportions": Experiment(count=12, n=40, count2=20, n2=41, parameters="*", methods="gibbs"),
    "effect": Experiment(model="effect", values=[x - 49 for x in MASSES], parameters="*"),
    "simulated": Experiment(sigma_prior="reciprocal", parameters="*", sizes=[5, 20]),
}


@pytest.fixture(scope="module")
def race():
    return complete(RACE)


@pytest.fixture
def show(window, settle):
    def load(experiment, **display):
        window.load(experiment, Display(**display))
        settle(window)
        return window.grid.sheet.figure.charts

    return load


def columns(experiment):
    rows = full_table(complete(experiment).results(), Display())
    return {heading: cells for heading, *cells in zip(*rows, strict=True)}


@pytest.mark.parametrize("parameters", [None, "mu,sigma"])
def test_following_another_quantity_starts_no_sampler_and_keeps_each_null(
    window, show, settle, monkeypatch, parameters
):
    show(NULLS.but(parameters=parameters), view="posterior")
    started, start = [], Case.start
    monkeypatch.setattr(Case, "start", lambda *given: started.append(given) or start(*given))
    for key, null in (("sigma", 2.5), ("mu", 49.5)):
        window.draft.derive(lambda key=key: window.document.experiment.following(key))
        assert not window.player.computing
        settle(window)
        assert (window.player.run.experiment.follow, window.document.experiment.null) == (key, null)
        marks = [mark for chart in window.grid.sheet.figure.charts for mark in chart.fixed]
        drawn = [mark.value for mark in marks if mark.role is Role.NULL]
        assert drawn == ([49.5, 2.5] if parameters else [null])
    assert not started


@pytest.mark.parametrize(
    ("view", "axis"),
    [("convergence", "y"), ("variance", "y"), ("error", "y"), ("posterior", "x"), ("chain", "y")],
)
def test_each_axis_is_its_own_quantitys(race, view, axis):
    figure = catalogue.figure(race, Display(view=view))
    axes = [getattr(chart, axis) for chart in figure.charts]
    assert [each.label[-1] for each in axes] == ["μ", "σ", "μ", "σ"]
    assert "μ and σ" in figure.heading
    if view in ("convergence", "posterior"):
        assert axes[:2] == axes[2:]
        assert axes[0].low > 40 > axes[1].high


def test_a_label_is_left_out_only_where_a_neighbour_has_the_same(window, show):
    show(RACE, view="posterior")
    labels = [[line for line, _at in cell.x_label] for cell in window.grid.sheet.layout.cells]
    assert labels == [[], [], ["Mean μ"], ["SD σ"]]
    show(RACE, view="convergence")
    assert [cell.y_label for cell in window.grid.sheet.layout.cells] == [["Mean μ"], ["SD σ"]] * 2


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_view_on_offer_exports(qapp, name):
    run = complete(EXAMPLES[name])
    for view in catalogue.offered(run.experiment):
        display = Display(view=view, studies=2, x_range="overlay")
        assert not FittedPage(Subject(run, display), Page(width=900)).image().isNull()
        assert "is about" not in catalogue.figure(run, display).heading


@pytest.mark.parametrize("wish", [{"view": "summary"}, {"x_range": "overlay"}])
def test_one_plot_for_all_is_refused(wish):
    with pytest.raises(InputError, match="different parameters"):
        catalogue.prepared(RACE, Display(), wish)


@pytest.mark.parametrize("view", ["summary", "posterior", "convergence", "error"])
def test_one_plot_for_all_is_not_offered(window, show, view):
    assert len(show(RACE, view=view, x_range="overlay")) == 4
    assert "summary" not in catalogue.offered(RACE)
    choice = window.view_bar.choices["x_range"]
    assert choice.isHidden() or choice.findText("All in one plot") < 0


def test_the_joint_view_has_a_plot_for_each_run(window, show, qtbot):
    charts = show(RACE, view="joint")
    assert [chart.title for chart in charts] == ["Hamiltonian Monte Carlo", "Metropolis"]
    for _press in charts:
        window.grid.enlarge_next()
    assert [chart.title for chart in window.grid.sheet.figure.charts] == ["Metropolis"]
    window.outputs.copy_figure()
    run, display = window.player.run, window.player.display
    form = ExportForm(Subject(run, display), 1000, window.grid.enlarged, {})
    qtbot.addWidget(form)
    assert [box.text() for box in form.plots if not box.isHidden()] == ["1", "2"]
    exported = form.page().dress(catalogue.figure(run, display))
    assert [chart.title for chart in exported.charts] == ["Metropolis"]


@pytest.mark.parametrize(
    ("parameters", "follow", "handles"),
    [("mu,sigma", "mu", [[49.5], []]), ("mu,sigma", "sigma", [[], [2.5]]), ("sigma", "mu", [[]])],
)
def test_only_the_followed_null_has_a_handle(show, parameters, follow, handles):
    charts = show(NULLS.but(parameters=parameters).following(follow), view="posterior")
    assert [[h.value for h in c.handles if h.setting == "null"] for c in charts] == handles


def test_the_diagnostics_and_the_verdict_fit_a_small_screen(window, show):
    show(RACE)
    table, sheet = window.results.table, window.grid.sheet
    cells = [window.results.cell(0, key) for key in ("r_hat", "ess_bulk", "ess_tail", "verdict")]
    assert [cell.column() - cells[0].column() for cell in cells] == [0, 1, 2, 3]
    assert "needs about" in cells[-1].text()
    for cell in cells:
        assert table.columnWidth(cell.column()) > table.fontMetrics().horizontalAdvance(cell.text())
    for cell, caption in zip(sheet.layout.cells, window.grid.moment.captions, strict=True):
        assert lettering.width(caption.verdict, font()) <= cell.caption.width()


def test_headings_are_true_of_every_row(window, show):
    table = columns(NULLS.but(unit="g"))
    assert table["Parameter"] == ["Mean μ (g)", "SD σ (g)"]
    assert [cell.split(":")[0] for cell in table["Above the null"]] == ["P(μ > 49.5)", "P(σ > 2.5)"]
    assert [cell.split()[0] for cell in table["Classical interval"]] == ["t", "χ²"]
    assert "σ, 95%" not in table
    show(NULLS)
    assert window.results.cell(1, "above").text() == table["Above the null"][1]


def test_a_figure_of_one_row_is_headed_as_that_rows():
    experiment = BOTH.but(parameters="sigma,mu", null=49, priors="normal(50,5)")
    assert columns(experiment)["P(μ > 49)"][0] == "–"
    assert "μ = 49" in hypotheses(complete(experiment).results(), Display())[0]
    assert columns(EXAMPLES["proportions"])["n"] == ["81", "–", "–"]


@pytest.mark.parametrize("experiment", [SINGLE, BOTH])
def test_the_paragraph_gives_the_worst_of_every_parameter(experiment):
    results = complete(experiment).results()
    text, each = methods_text(results), results[0].parameters
    assert f"largest R-hat was {ceil(1000 * max(p.r_hat for p in each)) / 1000:.3f}," in text
    assert f"least bulk ESS {floor(min(p.ess_bulk for p in each))} " in text
    assert f"least tail ESS {floor(min(p.ess_tail for p in each))}." in text
    assert results[0].reliable and not results[0].converged
    assert "converged" not in text and text.count(results[0].verdict.headline) == 1


def test_another_parameter_is_no_sensitivity_check(race):
    text = methods_text(race.results())
    assert text.count("posterior of μ") == text.count("posterior of σ") == 1
    assert "sensitivity" not in text
    others = methods_text(complete(EXAMPLES["priors"]).results()).partition("sensitivity")[2]
    assert "Mean μ · Flat" in others and "SD σ · μ ~ Flat" in others


def test_each_draw_says_what_it_is_of(tmp_path):
    write_draws(complete(BOTH.but(draws=8)), path := tmp_path / "draws.csv")
    rows = csv.DictReader(path.read_text("utf-8").splitlines())
    seen = {(row["quantity"], float(row["value"]) > 40) for row in rows}
    assert seen == {("mu", True), ("sigma", False)}
