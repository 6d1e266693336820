"""Columns of two words, and counts with their exposures."""

import pytest

from bayes_gui.datafiles import Reason, Undecided
from bayes_gui.text.errors import InputError


@pytest.mark.parametrize(
    ("content", "name", "values"),
    [
        ("yes\nno\nyes\n", "", [1, 0, 1]),
        ("L\nW\nW\n", "", [0, 1, 1]),
        ("result\nW\nL\nw\n", "result", [1, 0, 1]),
        ("result\nno\nno\nno\n", "result", [0, 0, 0]),
        ("pass\nyes\nno\nyes\n", "pass", [1, 0, 1]),
        ("Trial 3\n\nhit\nTRUE\nFALSE\nTRUE\n", "hit", [1, 0, 1]),
        ("who;came\nAnn;Yes\nBob;NA\nCy;No\nDi;Yes\n", "came", [1, 0, 1]),
        ("who,came\nAnn,yes\nBob,no\nCy,yes\n\nAsked by phone,\n", "came", [1, 0, 1]),
        ("toss,side\n1,H\n2,T\n3,H\n", "side", [1, 0, 1]),
        ("who came\nAnn yes\nBob no\nCy yes\n", "came", [1, 0, 1]),
        ("test\n+\n-\n+\n", "test", [1, 0, 1]),
        ("結果\n表\n裏\n表\n", "結果", [1, 0, 1]),
    ],
)
def test_a_known_pair_needs_no_options(read, content, name, values):
    result = read(content)
    assert (result.name, result.values.tolist()) == (name, values)


@pytest.mark.parametrize("cells", ["died grew grew", "grew died grew", "grew grew died"])
def test_other_words_need_the_success_named(read, cells):
    content = "seed\n" + cells.replace(" ", "\n")
    with pytest.raises(InputError, match="success"):
        read(content)
    settings = read(content, success="Grew").settings()
    assert settings["values"].tolist() == [word == "grew" for word in cells.split()]
    assert (settings["name"], settings["success"], settings["failure"]) == ("seed", "grew", "died")


def test_numbers_come_first_unless_a_success_is_named(read):
    content = "sex,mass\nf,1.5\nm,2.5\nf,4.5\n"
    assert read(content).values.tolist() == [1.5, 2.5, 4.5]
    assert read(content, success="m").values.tolist() == [0, 1, 0]


def test_two_numbers_are_outcomes_if_one_is_named_the_success(read):
    assert read("x\n1\n0\n0\n1\n1\n", success="0").values.tolist() == [0, 1, 1, 0, 0]
    with pytest.raises(InputError, match="two words"):
        read("x\n1\n5\n2\n", success="1")


@pytest.mark.parametrize("age", ["about 31", "unknown", "who knows?"])
def test_a_first_row_without_numbers_is_not_taken_for_more_header(read, age):
    content = f"who,came,age\nAnn,yes,{age}\nBob,no,45\nCy,yes,28\n"
    assert read(content, column="came").values.tolist() == [1, 0, 1]
    with pytest.raises(Undecided, match="C2"):
        read(content)


def test_the_second_word_may_come_late(read):
    assert read("x\n" + "no\n" * 40_000 + "yes\n").values.sum() == 1


def test_a_third_word_is_named_by_its_cell(read):
    content = "x\nyes\nno\nyse\nyes\nno\n"
    with pytest.raises(Undecided, match=r"A4 .*yse.*--skip-text"):
        read(content)
    assert read(content, skip_text=True).values.tolist() == [1, 0, 1, 0]


def test_three_categories_are_not_outcomes(read):
    with pytest.raises(InputError, match="no numbers in kind"):
        read("kind,x\n" + "cat,1.5\ndog,2.5\nrat,4\n" * 3, column="kind", skip_text=True)


def test_each_count_keeps_its_own_exposure(read):
    result = read("cases,years\n3,1.5\n0,NA\n7,4\n", exposure_column="years")
    settings = result.settings()
    assert (settings["values"].tolist(), settings["exposures"].tolist()) == ([3, 7], [1.5, 4])
    assert result.skipped == {Reason.BLANK: 1, Reason.UNPAIRED: 1}


def test_an_exposure_of_nothing_is_named_by_its_cell(read):
    with pytest.raises(InputError, match="B3"):
        read("cases,years\n3,1.5\n2,0\n", exposure_column="years")
