from contextlib import suppress
from math import isnan, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_gui import InputError
from bayes_gui.text.numbers import (
    from_log,
    parse_number,
    parse_values,
    shortest,
    significant,
    to_precision,
)
from bayes_gui.views.page import Length

finite = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("1e6", ".", 1e6),
        ("−１２．５", ".", -12.5),
        ("0,435", ".", 0.435),
        ("1,000", ".", 1000),
        ("1,234", ",", 1.234),
        ("1.234,5", ",", 1234.5),
        ("2.5", ",", 2.5),
    ],
)
def test_numbers_are_read_in_the_locale(text, mark, value):
    assert parse_number(text, mark) == value


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1.2 3.4\n5", [1.2, 3.4, 5]),
        ("1.2, 3.4,", [1.2, 3.4]),
        ("1.2,3.4", [1.2, 3.4]),
        ("1,2,3", [1, 2, 3]),
        ("1,5 2,25", [1.5, 2.25]),
        ("0,435; 1,250", [0.435, 1.25]),
        ("１、２、３", [1, 2, 3]),
        ("1.5\t2\t3\n", [1.5, 2, 3]),
        ("5 2 3 4\n5 6 7 8\n9 1 2 3", [5, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3]),
    ],
)
def test_typed_values_are_read_as_meant(text, values):
    assert parse_values(text) == values


@pytest.mark.parametrize(
    "text", ["1,234 5,678", "1,5", "1,234.5 2,345.6", "1,000,000", "12..3", "nan", "10³"]
)
def test_doubtful_values_are_refused(text):
    with pytest.raises(InputError):
        parse_values(text)


@pytest.mark.parametrize("gap", ["\t", " ", ",", ", ", ";", ". "])
@pytest.mark.parametrize("first", [1, 101])
def test_a_pasted_table_is_not_one_list(gap, first):
    with pytest.raises(InputError, match="table of 2 columns"):
        parse_values("".join(f"{first + i}{gap}5.1{i}\r\n" for i in range(6)))


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (62_300_001.26, 5, "62,300,001.3"),
        (2.87432, 0.016, "2.874"),
        (1.60108e-19, 9.5e-22, "1.6011e−19"),
        (-0.00001, 0.1, "0.00"),
        (723.6, 140, "724"),
        (0.0, 3e-6, "0"),
        (-1e-20, 3e-6, "0"),
    ],
)
def test_digits_follow_the_uncertainty(value, error, text):
    assert to_precision(value, error) == text


@given(st.floats(-1e8, 1e8), st.floats(1e-3, 1e9), st.integers(1, 6))
def test_a_digit_before_the_point_is_never_replaced_by_a_zero(value, error, digits):
    for text in (to_precision(value, error), significant(value, digits)):
        assert parse_number(text) == pytest.approx(value, abs=0.5)


def test_a_huge_bayes_factor_is_shown_sensibly():
    assert from_log(3906.5 * log(10)) == "3.2 × 10³⁹⁰⁶"
    assert from_log(log(9.99e7)) == "1.0 × 10⁸"


@given(finite)
def test_the_shortest_text_reads_back_exactly(value):
    assert parse_number(shortest(value)) == value


@given(st.floats(-1e60, 1e60), st.floats(1e-60, 1e60))
def test_a_rounded_value_is_within_a_tenth_of_its_uncertainty(value, error):
    assert parse_number(to_precision(value, error)) == pytest.approx(
        value, abs=error / 10, rel=1e-14
    )


@given(
    st.text(max_size=20) | st.text("0123456789.,e+- ;'mxpin", max_size=14), st.sampled_from(".,")
)
def test_any_text_is_a_result_or_a_message(text, mark):
    with suppress(InputError):
        assert not isnan(parse_number(text, mark))
    with suppress(InputError):
        assert not any(map(isnan, parse_values(text, mark)))
    with suppress(InputError):
        assert Length.parse(text).inches(96) > 0
