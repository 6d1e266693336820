"""A lesson as a file: its table, its neighbours, and its homework."""

import csv
import io
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_gui import Experiment, run
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.lesson import Lesson
from bayes_gui.report.observations import observations_csv
from bayes_gui.storage import saved
from bayes_gui.storage.lessons import EXAMPLES, example, neighbour
from bayes_gui.text.errors import InputError

BARE = "format = 2\n[experiment]\n[lesson]\n"
TEXT = st.text("a 海<&\"'\\[]=#\n\r\t\0\x7f\ufffe")


@given(st.builds(Lesson, title=TEXT, question=TEXT, next=TEXT), st.booleans())
def test_any_text_is_kept(lesson, titled):
    lesson = lesson.but(hide_exact=True)
    display = Display(lesson=lesson, heading=lesson.title if titled else "")
    assert saved.loads(saved.dumps(Experiment(sizes=5), display.but(conceal=True)))[1] == display


def test_a_title_changed_in_the_file_heads_the_plots():
    text = saved.dumps(*saved.loads(BARE + 'title = "Before"'))
    assert saved.loads(text.replace('title = "Before"', 'title = "After"'))[1].heading == "After"


@pytest.mark.parametrize("line", ['questoin = "?"', "watch = [1]", 'hide_exact = "maybe"'])
def test_a_slip_in_a_lesson_is_named(line):
    with pytest.raises(InputError, match=line.split()[0]):
        saved.loads(BARE + line)


def test_every_built_in_file_is_in_a_chapter():
    names = (each.name for each in files("bayes_gui_resources.examples").iterdir())
    assert sorted(EXAMPLES) == sorted(n.removesuffix(".toml") for n in names if ".toml" in n)
    assert (neighbour(EXAMPLES[0], -1), neighbour(EXAMPLES[-1], 1)) == (None, None)


@pytest.mark.parametrize("name", ["copy.toml", "figure.svg", "figure.png"])
def test_an_export_keeps_the_lesson(qapp, command, tmp_path, name):
    command("export", name, "--example", "conjugate", "--sizes", "5", "--width", "600")
    assert saved.load(tmp_path / name)[1].lesson == example("conjugate")[1].lesson


def test_a_folder_goes_by_number_and_passes_over_other_files(tmp_path):
    first, second, tenth = (tmp_path / f"week {number}.toml" for number in (1, 2, 10))
    for path in (first, second, tenth):
        path.write_text(BARE + 'title = "A"')
    (tmp_path / "week 3.toml").write_text("[project]")
    assert [neighbour(path, 1) for path in (first, second, tenth)] == [second, tenth, None]
    assert [neighbour(path, -1) for path in (first, second, tenth)] == [None, first, second]


@pytest.mark.parametrize("model", ["mean", "proportion", "rate"])
def test_homework_has_the_answer_of_its_simulation(model):
    experiment = Experiment(model=model, sizes=[7, 30], methods=["qmc", "adaptive"], draws=1)
    names, *rows = csv.reader(io.StringIO(observations_csv(experiment)))
    assert names == ["set1_n7", "set2_n30"]
    answers = {result.n: result.exact.interval for result in run(experiment)}
    for column in zip(*rows, strict=True):
        values = np.array([float(cell) for cell in column if cell])
        known = {"sigma": 1} if model == "mean" else {}
        (marked,) = run(Experiment(model=model, values=values, priors=experiment.priors, **known))
        assert marked.exact.interval == pytest.approx(answers[len(values)])


def test_homework_is_written_from_the_command_line(command, tmp_path):
    assert command("export", "h.csv", "--observations", "--sizes", "9").exit_code == 0
    assert (tmp_path / "h.csv").read_text() == observations_csv(Experiment(sizes=9))
    assert ".csv" in command("export", "h.png", "--observations").output


@pytest.mark.parametrize(
    ("settings", "cause"), [({"values": [1, 2, 4]}, "not simulated"), ({"sizes": 1e6}, "100,000")]
)
def test_homework_that_cannot_be_written_says_why(settings, cause):
    with pytest.raises(InputError, match=cause):
        observations_csv(Experiment(**settings))
