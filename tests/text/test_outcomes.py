import pytest

from bayes_gui import InputError
from bayes_gui.text.outcomes import read_outcomes


@pytest.mark.parametrize(
    ("text", "success", "values", "words"),
    [
        ("W L w W", "", [1, 0, 1, 1], ("W", "L")),
        ("T H T", "", [0, 1, 0], ("H", "T")),
        ("F T T", "", [0, 1, 1], ("T", "F")),
        ("no NO No", "", [0, 0, 0], ("yes", "no")),
        ("yes no no", "NO", [0, 1, 1], ("no", "yes")),
        ("dead alive", "alive", [0, 1], ("alive", "dead")),
        ("alive alive", "dead", [0, 0], ("dead", "alive")),
    ],
)
def test_two_words_become_ones_and_zeros(text, success, values, words):
    found = read_outcomes(text.split(), success)
    assert (found.values.tolist(), (found.success, found.failure)) == (values, words)


@pytest.mark.parametrize(
    ("text", "success", "message"),
    [
        ("a b c", "", "there are 3"),
        ("dead alive", "", "which word"),
        ("T T", "", "which word"),
        ("yes no", "ys", "not among"),
    ],
)
def test_doubt_is_a_message(text, success, message):
    with pytest.raises(InputError, match=message):
        read_outcomes(text.split(), success)
