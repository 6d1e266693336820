"""A switch sets aside what does not apply, and switching back restores all of it."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from bayes_gui import Experiment, InputError
from bayes_gui.experiment.display import Display
from bayes_gui.gui.job import Job
from bayes_gui.models import MODELS
from bayes_gui.render.export import FittedPage, Subject
from bayes_gui.storage import saved
from bayes_gui.views.page import Page

FILES = sorted((Path(__file__).parents[1] / "fixtures" / "format-2").glob("*.toml"))
RATES = Experiment(values=[3, 5, 9], exposures=[2, 4.5, 5.5], priors="gamma(2,1)", null=2)


@pytest.fixture
def open_file(qtbot, window):
    def open_and_wait(path):
        window.commands.open(path)
        qtbot.waitUntil(lambda: not window.commands.findChildren(Job))
        return path

    return open_and_wait


@pytest.fixture
def opened(open_file, tmp_path):
    def save_and_open(experiment):
        saved.save(experiment, Display(view="posterior"), tmp_path / "e.toml")
        return open_file(tmp_path / "e.toml")

    return save_and_open


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_there_and_back_changes_nothing(window, open_file, choose, tmp_path, path):
    open_file(Path(shutil.copy(path, tmp_path)))
    document, panel = window.document, window.panel
    before, (model, source, _two) = document.experiment, document.position

    def is_as_it_was():
        return (document.experiment, window.draft.mistake, document.modified) == (
            before,
            None,
            False,
        )

    for other in MODELS:
        choose(panel.model.choice, other)
        assert document.modified or document.experiment == before
        choose(panel.model.choice, model)
        assert is_as_it_was(), other
    for other in MODELS[model].sources:
        choose(panel.data.source, other)
        choose(panel.data.source, source)
        assert is_as_it_was(), other
    for box in (panel.data.second_group, panel.data.ticks["unknown"], panel.data.ticks["sampled"]):
        if box.isVisibleTo(panel):
            box.click()
            box.click()
            assert window.draft.mistake is None and document.experiment.problem == before.problem
    for name in (*MODELS, model):
        choose(panel.model.choice, name)
    assert is_as_it_was()


def test_what_is_set_aside_is_saved_and_reopened(window, opened, open_file, choose):
    path, panel = opened(RATES), window.panel
    assert panel.data.boxes["exposures"].toPlainText() == "2  4.5  5.5"
    choose(panel.model.choice, "mean")
    assert window.isWindowModified() and "Rate · My values" in panel.model.aside.text()
    assert window.commands.save()
    window.load(Experiment())
    open_file(path)
    assert window.document.experiment == Experiment(model="mean", values=RATES.values)
    choose(panel.model.choice, "rate")
    assert window.document.experiment == RATES


def test_values_that_are_edited_under_another_model_come_back_edited(window, opened, choose):
    opened(RATES)
    choose(window.panel.model.choice, "mean")
    window.panel.data.boxes["values"].setPlainText("3 5 9 4")
    window.panel.flush()
    choose(window.panel.model.choice, "rate")
    assert window.draft.mistake.field == "exposures"
    window.panel.data.boxes["exposures"].setPlainText("2 4.5 5.5 1")
    window.panel.flush()
    longer = {"values": [3, 5, 9, 4], "exposures": [2, 4.5, 5.5, 1]}
    assert window.document.experiment == RATES.but(**longer)


def test_a_typed_summary_is_not_replaced_by_that_of_other_values(window, opened, choose, answers):
    summary, form = Experiment(n=12, mean=5, sd=2, priors="normal(4,1)"), window.panel.data
    path = opened(summary)
    choose(form.source, "values")
    form.boxes["values"].setPlainText("1.5 2 4")
    choose(form.source, "summary")
    answers.append(QMessageBox.Save)
    assert window.close()
    experiment, _display, aside = saved.load_whole(path)
    assert experiment == summary
    assert [list(left["values"]) for left in aside.values()] == [[1.5, 2, 4]]


def test_the_summary_of_values_has_their_answer(window, opened, choose, settle):
    opened(Experiment(values=[4.1, 5.3, 4.8], sigma=0.5, priors="normal(4,1)", null=5))
    settle(window)
    (before,) = window.player.results
    choose(window.panel.data.source, "summary")
    settle(window)
    assert window.document.experiment.source == "summary"
    assert window.player.results[0].exact == before.exact


def test_undo_goes_back_over_a_switch_with_what_was_set_aside(window, opened, choose):
    opened(RATES)
    choose(window.panel.model.choice, "mean")
    window.draft.edit(null=7)
    choose(window.panel.model.choice, "rate")
    window.document.undo()
    assert window.document.experiment.null == 7
    window.draft.edit(null=8)
    choose(window.panel.model.choice, "rate")
    assert window.document.experiment == RATES


def test_any_change_to_a_saved_simulation_marks_it_and_a_view_asks_nothing(window, opened, answers):
    opened(Experiment(sizes=[5, 9]))
    window.draft.edit(true_mean=1)
    assert window.isWindowModified() and window.document.at_risk
    window.document.undo()
    assert not window.isWindowModified()
    window.document.show(view="error")
    assert window.isWindowModified() and window.close()


def test_data_set_aside_reach_no_figure_and_can_be_forgotten(window, opened, choose, settle):
    path = opened(Experiment(values=[4.125, 5.3, 4.8]))
    choose(window.panel.data.source, "simulated")
    settle(window)
    memory = FittedPage(Subject(window.player.run, window.document.display), Page()).memory()
    assert memory and "4.125" not in memory
    window.panel.model.forget.click()
    assert window.commands.save() and "4.125" not in path.read_text()


@pytest.mark.parametrize(
    "slip", ['priors = ["x"]', 'methods = "x"', "colour = 1", "groups = 3", 'source = "count"']
)
def test_damage_to_what_is_set_aside_gets_a_message(slip):
    table = {"model": '"mean"', "source": '"values"', "two_groups": "false"}
    table |= dict([slip.split(" = ")])
    lines = "".join(f"{key} = {value}\n" for key, value in table.items())
    with pytest.raises(InputError, match="damaged"):
        saved.loads(f"format = 2\n[experiment]\n[aside.1]\n{lines}")


def test_a_prior_on_a_mean_is_not_taken_for_one_on_a_difference(window):
    window.load(one := Experiment(values=[4, 5, 7], priors="normal(5,1)", null=4, rope=0.5))
    window.panel.data.second_group.click()
    window.draft.enter("values2", "3 4 6")
    assert window.document.experiment == Experiment(values=[4, 5, 7], values2=[3, 4, 6])
    window.panel.data.second_group.click()
    assert window.document.experiment == one


def test_retyping_one_group_keeps_what_the_other_leaves_out(window):
    window.load(Experiment(values=[4, 5, 7, 50], values2=[3, 4, 6], without=[50]))
    window.draft.enter("values2", "3 4 8")
    assert window.document.experiment.without == (50,)


@pytest.mark.parametrize("leave", ["sampled", "typed"])
def test_the_mean_gets_its_null_back_when_sigma_is_no_longer_followed(window, choose, leave):
    data = window.panel.data
    window.load(Experiment(values=[4, 5, 7], sigma_prior="invchi(2,1)", null=4, rope=0.5))
    choose(data.follow, "sigma")
    window.draft.edit(null=2.0, rope=0.1)
    before = window.document.experiment
    data.ticks["sampled"].click() if leave == "sampled" else window.draft.enter("sigma", 1.5)
    now = window.document.experiment
    assert (now.follow, now.null, now.rope, now.sigma_prior) == ("mu", 4, 0.5, None)
    data.ticks["sampled" if leave == "sampled" else "unknown"].click()
    assert window.document.experiment == before


def test_undo_keeps_values_that_have_a_typo(window):
    window.draft.edit(draws=500)
    window.draft.choose_source("values")
    window.draft.enter("values", "4.1 5.3 4.8x")
    window.document.undo()
    window.draft.choose_source("values")
    assert window.panel.data.boxes["values"].toPlainText() == "4.1 5.3 4.8x"


def test_another_problems_answer_is_covered_while_data_are_awaited(window):
    window.draft.choose_source("values")
    assert window.veil.isVisible()
    window.draft.enter("values", "4 5 7")
    assert window.veil.text() != "The answer will appear here." or window.veil.isHidden()


def test_a_slip_in_the_sigma_field_loses_no_prior(window):
    window.load(before := Experiment(values=[4, 5, 7], sigma_prior="invchi(3,2)", parameters="*"))
    for slip in ("x", 2.0):
        window.draft.enter("sigma", slip)
        window.draft.enter("sigma", "")
        assert window.document.experiment == before


def test_nulls_stay_with_their_unknowns_when_the_bounds_are_reordered(window):
    both = Experiment(log_density="-a^2-(b-3)^2", bounds="a=[-9,9] b=[-9,9]", null=1)
    window.load(both.but(follow="b", null=3).but(follow="a"))
    window.draft.enter("bounds", "b=[-9,9] a=[-9,9]")
    assert [window.document.experiment.following(key).null for key in "ab"] == [1, 3]
