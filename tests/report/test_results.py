import csv
import io

import pytest

from bayes_gui import Experiment, __version__, run
from bayes_gui.report.entries import entries
from bayes_gui.report.formats import written
from bayes_gui.report.paragraph import methods_text


def named(name):
    return run(Experiment(values=[1, 2, 4, 3, 5], name=name))


def test_a_spreadsheet_gets_numbers_as_numbers_and_text_as_text():
    results = named("=A1")
    (row,) = csv.DictReader(io.StringIO(written(results, "tsv")), delimiter="\t")
    assert row["name"] == "'=A1"
    assert float(row["exact_low"]) == results[0].exact.interval[0]
    assert list(row).index("exact_mean") < list(row).index("estimate_mean")


@pytest.mark.parametrize(
    ("form", "name", "escaped"),
    [
        ("markdown", "<b>x|y", r"\<b\>x\|y"),
        ("latex", "50%_a", r"50\%\_a"),
        ("latex", r"\x", r"\textbackslash{}x"),
    ],
)
def test_a_name_does_no_harm_in_a_table(form, name, escaped):
    assert escaped in written(named(name), form)


def test_latex_is_plain_ascii():
    assert written(
        run(Experiment(priors="cauchy(0,1)[0,inf]", methods=["auto", "qmc"])), "latex"
    ).isascii()


def test_the_methods_paragraph_has_what_a_reader_needs_exact_answer_first():
    text = methods_text(
        run(Experiment(values=[2], sigma=1, priors="cauchy(0,1)", seed=7, name="{x}"))
    )
    parts = [
        "{x}",
        "σ = 1",
        "Cauchy(0, 1)",
        "1.282 ",
        "1,000 draws",
        "importance",
        __version__,
        "seed 7",
    ]
    assert [text.index(part) for part in parts] == sorted(text.index(part) for part in parts)


def texts(**settings):
    return {entry.key: entry.text for entry in entries(run(Experiment(**settings))[0])}


def test_one_effective_draw_has_no_error_to_show():
    shown = texts(n=5, mean=3, sigma=1, priors="normal(0,0.001)", methods="likelihood")
    assert shown["ess"] == "1"
    assert "±" not in shown["estimate"]


def test_the_sample_mean_keeps_its_digits_under_a_distant_posterior():
    assert float(texts(values=[1, 2, 3, 4, 5], priors="flat[1e5,inf]")["data_mean"]) == 3
