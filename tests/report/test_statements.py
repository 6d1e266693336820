"""What the app says around its numbers is true, and is what was asked."""

import re

import numpy as np
import pytest
from scipy import stats

from bayes_gui import Experiment, read, run
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.lesson import Lesson
from bayes_gui.report.formats import written
from bayes_gui.report.paragraph import methods_text, plain_answer

LOW, HIGH = [1, 2, 1, 3, 2], [7, 8, 6, 9, 7]
A_B = {"n": 10_388, "count": 502, "n2": 10_412, "count2": 437}


def everywhere(**settings):
    """The heading, the paragraph and the tables."""
    results = run(Experiment(**settings))
    texts = [plain_answer(results[0]), methods_text(results)]
    texts += [written(results, form) for form in ("text", "markdown")]
    return [text.replace("\u00a0", " ").replace("\\", "") for text in texts]


def test_a_one_sided_test_leads_with_its_bayes_factor_and_says_where_the_data_point():
    settings = {"model": "effect", "priors": "cauchy(0,0.707)[0,inf]"}
    heading, paragraph, table, _paper = against = everywhere(values=LOW, values2=HIGH, **settings)
    assert all("BF₁₀" in text and not re.search(r"P\(|probability", text) for text in against)
    assert all("the other way" in text for text in (heading, paragraph, table))
    assert paragraph.index("BF₁₀") < paragraph.index("posterior")
    assert table.index("BF₁₀") < table.index("Exact mean")
    assert "other way" not in " ".join(everywhere(values=HIGH, values2=LOW, **settings))


@pytest.mark.parametrize(
    "settings",
    [
        {"priors": "normal(5,0.5)"},
        {"priors": "uniform(-0.01,10)"},
        {"priors": "normal(0.35,0.1)", "model": "effect"},
    ],
)
def test_a_ranking_that_is_the_priors_doing_says_so(settings):
    heading, paragraph, *_tables = everywhere(values=LOW, values2=HIGH, **settings)
    assert "conflict" in heading and "conflict" in paragraph


@pytest.mark.parametrize(("cut", "contrary"), [("[-inf,0]", False), ("[0,inf]", True)])
def test_an_outlier_does_not_decide_where_heavy_tailed_data_point(cut, contrary):
    values = [-0.1, -0.2, -0.15, -0.12, -0.18, -0.13, -0.2, 50]
    heading = everywhere(values=values, tails=4, null=0, priors=f"normal(0,1){cut}")[0]
    assert ("other way" in heading) == contrary


@pytest.mark.parametrize(
    "settings",
    [
        {"values": LOW, "null": 0, "priors": "gamma(2,1)"},
        {"values": LOW, "null": 2, "priors": "flat[-inf,1]", "rope": 0.5},
        {"values": LOW, "values2": HIGH, "priors": "flat[0,inf]"},
        {"values": LOW, "follow": "sigma", "null": 0},
        {"n": 20, "count": 4, "null": 0.5, "priors": "beta(1,1)[0.5,1]", "rope": 0.6},
        {"count": 3, "exposure": 2, "null": 0},
    ],
)
def test_a_probability_that_the_prior_forces_is_no_result(settings):
    assert not re.search(r"P\((?!next)|is higher", " ".join(everywhere(**settings)))


@pytest.mark.parametrize(
    "settings", [{}, {"values": LOW, "priors": "normal(0,5)"}, {"n": 9, "count": 6}]
)
def test_nothing_is_tested_unless_a_null_or_a_lesson_asks(settings):
    assert not re.search(r"P\(|BF|Bayes factor", " ".join(everywhere(**settings)))
    taught = written(run(Experiment(**settings)), "text", Display(lesson=Lesson(title="Why?")))
    for text in (everywhere(**settings, null=0.5)[2], taught):
        assert "P(" in text and "BF₁₀" in text


@pytest.mark.parametrize("more", [{}, {"null": 0.01}])
def test_two_groups_always_get_the_chance_that_one_is_ahead_and_no_unasked_factor(more):
    ahead = stats.beta(503, 9887).expect(stats.beta(438, 9976).cdf, lb=0.03, ub=0.07)
    assert all(f"{ahead:.4f}" in text and "BF" not in text for text in everywhere(**A_B, **more))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({**A_B, "null": 0}, "excludes 0, yet the Bayes factor favours it"),
        (
            {"n": 4, "mean": 1, "sigma": 1, "null": 0, "priors": "normal(1,0.6)", "level": 0.999},
            "includes 0, yet the Bayes factor favours H₁",
        ),
        ({"values": [5.1, 5.6, 6], "values2": [4.2, 4.5, 4.9]}, "includes 0 and .* separate σs"),
        ({"values": LOW, "null": 0, "priors": "normal(0,0.1)"}, "only the credible .* the prior"),
        ({"values": [*HIGH, 8, -40], "null": 5, "tails": 2}, "classical interval includes.*heavy"),
    ],
)
def test_answers_that_disagree_about_the_null_are_reconciled(settings, words):
    _heading, paragraph, table, _paper = everywhere(**settings)
    assert re.search(words, paragraph) and re.search(words, table)


def test_answers_that_agree_need_no_note():
    assert run(Experiment(values=HIGH, values2=LOW, null=0, priors="normal(0,5)"))[0].notes == []


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({"values": HIGH, "values2": LOW}, "the mean is higher in A than in B", "exceeds"),
        ({"values": LOW, "tails": 4, "follow": "sigma"}, "Scale σ", "SD σ|deviation|χ²"),
        ({"values": LOW, "tails": "normal 4", "follow": "sigma"}, "Scale σ", "SD σ"),
        ({"values": HIGH, "tails": 1}, "Centre μ", "Mean μ"),
        ({"values": LOW, "follow": "sigma"}, "a flat prior on μ", "flat prior,"),
        ({"values": LOW, "sigma_prior": "cauchy(0,1)"}, "Half-Cauchy(0, 1)", " Cauchy"),
        ({"n": 9, "count": 6, "priors": "normal(0.5,1)"}, "Normal(0.5, 1) [0, 1]", r"1\) prior"),
        ({"values": [700, 720, 751]}, "variance is infinite", "no variance|none"),
        ({"values": [700, 751]}, "too heavy for a mean", "no mean or|none"),
        ({"count": 3, "exposure": 2}, "Observed rate", "Sample mean"),
        ({"values": LOW, "null": 0, "priors": "uniform(2,5)"}, "for 2 < μ < 5 against", "μ > 0"),
        ({"n": 9, "count": 6, "null": "1/3"}, "P(p > 0.333333)", "3333333"),
        ({"n": 10_000, "count": 9998, "n2": 9, "count2": 4}, "(0.99980)", r"\(1\)"),
        ({"sizes": [5, 50]}, "The other cases", "sensitivity"),
    ],
)
def test_a_thing_is_called_what_it_is(settings, said, unsaid):
    text = " ".join(everywhere(**settings))
    assert said in text and not re.search(unsaid, text)


def test_a_paired_effect_size_says_which_column_is_subtracted(tmp_path):
    (file := tmp_path / "pairs.csv").write_text("before,after\n5.1,5.9\n4.8,5\n6,6.9\n5.2,5.4\n")
    results = run(read(file, column="after", minus="before", model="effect"))
    assert all(
        "after − before" in text for text in (plain_answer(results[0]), methods_text(results))
    )


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("Person-years", "per person-year"),
        ("Time (hours)", "per hour"),
        ("Area (km²)", "per km²"),
        ("Traffic", "per unit of Traffic"),
    ],
)
def test_a_rate_keeps_the_unit_of_its_exposure(tmp_path, heading, unit):
    (file := tmp_path / "rates.csv").write_text(f"cases,{heading}\n3,2\n5,4.5\n9,3\n", "utf-8")
    results = run(read(file, column="cases", exposure_column="B"))
    assert f"is about {np.round(17.5 / 9.5, 2)} {unit}," in plain_answer(results[0])
    assert unit in methods_text(results)
