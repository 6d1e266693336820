import pytest
from PySide6.QtWidgets import QMessageBox

from bayes_gui import Experiment
from bayes_gui.experiment.cases import build_cases
from bayes_gui.storage import saved

OWN = Experiment(values=[4.1, 5.3, 4.8, 5.9], name="Mass", left_out={"text": 2})


@pytest.mark.parametrize("other", ["simulated", "summary"])
@pytest.mark.parametrize("text", ["4.1  5.3  4.8", "4.1 5.3 4.8x"])
def test_typed_values_outlast_a_change_of_source(window, choose, answers, text, other):
    form = window.panel.data
    choose(form.source, "values")
    form.boxes["values"].setPlainText(text)
    choose(form.source, other)
    answers.append(QMessageBox.Cancel)
    assert not window.close()
    choose(form.source, "values")
    assert form.boxes["values"].toPlainText() == text


def test_saving_a_summary_saves_its_values_too(window, choose, answers, tmp_path):
    window.load(OWN)
    window.draft.edit(null=5)
    choose(window.panel.data.source, "summary")
    answers.append(tmp_path / "e.toml")
    window.menus.named["save"].trigger()
    assert not window.document.modified
    window.document.open(*(whole := saved.load_whole(tmp_path / "e.toml"))[:2], aside=whole.aside)
    choose(window.panel.data.source, "values")
    assert window.document.experiment == OWN.but(null=5)


def test_an_unfinished_summary_is_asked_about(window, choose, type_into, answers):
    choose(window.panel.data.source, "summary")
    assert not window.document.modified
    type_into(window.panel.data.entries["n"], "12")
    answers.append(QMessageBox.Cancel)
    assert not window.close()


def test_what_was_left_out_lasts_until_the_values_change(window):
    window.load(OWN)
    for text, left_out in [
        (" ", OWN.left_out),
        ("x", OWN.left_out),
        (" ", OWN.left_out),
        (" 7", ()),
    ]:
        window.panel.data.boxes["values"].setPlainText("4.1 5.3 4.8 5.9" + text)
        window.panel.flush()
        assert window.document.experiment.left_out == left_out


def test_a_lesson_is_not_the_users_work_until_it_holds_their_data(window):
    window.menus.named["example:cavendish"].trigger()
    window.draft.edit(null=5.5)
    assert not window.document.modified
    window.draft.edit(values="1 2 4", sizes=None)
    assert window.document.modified


@pytest.mark.parametrize("sizes", [[5], [5, 50], [5, 50, 200, 500]])
def test_a_drag_moves_the_prior_of_that_plot_alone(window, sizes):
    before = Experiment(sizes=sizes, priors=["normal(0,1)", "cauchy(0,2)"])
    for place, case in enumerate(build_cases(before)):
        window.load(before)
        for peak in (0.5, 1.5):
            window.draft.drag(place, "prior", peak)
        moved = {*window.document.experiment.parsed_priors} - {*before.parsed_priors}
        assert moved == {case.prior.but(loc=1.5)}
        window.document.undo()
        assert window.document.experiment == before


def test_a_typo_under_another_source_does_not_keep_good_work_from_being_saved(
    window, choose, type_into, answers, tmp_path
):
    form = window.panel.data
    choose(form.source, "values")
    form.boxes["values"].setPlainText("4.1 5.3x")
    choose(form.source, "summary")
    for name, text in {"n": "12", "mean": "5", "sd": "2"}.items():
        type_into(form.entries[name], text)
    choose(form.source, "values")
    answers += [QMessageBox.Save, tmp_path / "e.toml"]
    assert window.close()
    experiment, _display, aside = saved.load_whole(tmp_path / "e.toml")
    assert experiment == Experiment(n=12, mean=5, sd=2)
    assert [left["values"] for left in aside.values()] == ["4.1 5.3x"]
