import contextlib
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bayes_gui.datafiles import read_observations
from bayes_gui.datafiles.numerals import Notation
from bayes_gui.text.errors import InputError

SHARED = Path(__file__).parents[3] / "shared" / "data"

finite = st.floats(allow_nan=False, allow_infinity=False)
numerals = st.text("0123456789.,+-eE_ %'$−１\u00a0naif", max_size=9)
cells = numerals | st.sampled_from(
    [
        "",
        "x",
        "y",
        "NA",
        "Total",
        "SD",
        "(g)",
        "<0.5",
        '"',
        '"a"',
        "#",
        "----",
        "1",
        "2020",
        "-999",
        "yes",
        "no",
        "2024-01-05",
        "10:00",
        "1e308",
    ]
)
options = st.fixed_dictionaries(
    {},
    optional={
        "column": st.sampled_from(["x", "A", "2", ""]),
        "minus": st.sampled_from(["y", "B"]),
        "decimal": st.sampled_from(["point", "comma"]),
        "skip_text": st.booleans(),
        "summary_rows": st.sampled_from(["skip", "keep"]),
        "header": st.booleans(),
        "row_names": st.booleans(),
        "rows": st.sampled_from(["2-", "2-4", "3", "50-60"]),
        "separator": st.sampled_from(["space", "none", ","]),
        "missing": st.sampled_from([("1",), ("none",), ("x",)]),
        "exposure_column": st.sampled_from(["y", "B"]),
        "success": st.sampled_from(["x", "no"]),
    },
)


@given(
    values=st.lists(finite | st.none(), min_size=2, max_size=20).filter(lambda v: any(v)),
    style=st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", ","), ("   ", ".")]),
    title=st.sampled_from(["", "Trial 3\n\n", "Weighings, March\n"]),
)
def test_what_was_written_is_read_back_exactly(tmp_path, values, style, title):
    separator, mark = style
    written = ["NA" if value is None else f"{value:.17e}".replace(".", mark) for value in values]
    rows = [f"s{number}{separator}{cell}\n" for number, cell in enumerate(written)]
    path = tmp_path / "data.txt"
    path.write_text(f"{title}id{separator}x\n{''.join(rows)}")

    result = read_observations(path, summary_rows="keep")

    assert result.values.tolist() == [value for value in values if value is not None]
    assert sum(result.skipped.values()) == values.count(None)


@settings(max_examples=300)
@given(
    cells=st.lists(numerals, max_size=8),
    notation=st.builds(
        Notation, st.lists(numerals), st.just([]), st.sampled_from([None, "point", "comma"])
    ),
)
@example(cells=["3, ", "2,5"], notation=Notation([], [], "comma"))
@example(cells=["1.5%", "2  %", "3", "%", "4%%", "1_0%"], notation=Notation(["1%"], [], None))
def test_the_quick_parser_agrees_with_the_careful_one(cells, notation):
    np.testing.assert_array_equal(notation.values(cells), [notation.value(cell) for cell in cells])


@settings(max_examples=400)
@given(st.lists(st.lists(cells, max_size=4), max_size=8), st.sampled_from(",;\t |"), options)
def test_any_table_gives_finite_values_or_a_message(tmp_path, rows, separator, options):
    path = tmp_path / "data.csv"
    path.write_text("\n".join(map(separator.join, rows)), encoding="utf-8-sig")
    with contextlib.suppress(InputError):
        result = read_observations(path, **options)
        assert result.values.size
        assert np.isfinite(result.values).all()
        assert bool(result.notes()) >= bool(result.skipped)


@given(st.binary(max_size=60))
def test_any_bytes_give_values_or_a_message(tmp_path, data):
    (tmp_path / "data").write_bytes(data)
    with contextlib.suppress(InputError):
        read_observations(tmp_path / "data")


def published(folder, index):
    if not SHARED.exists():
        return [pytest.param(None, None, marks=pytest.mark.skip("no shared data"))]
    entries = json.loads((SHARED / folder / index).read_text(encoding="utf-8"))
    return [
        pytest.param(SHARED / folder / entry.get("file", name), entry, id=name)
        for name, entry in entries.items()
    ]


@pytest.mark.parametrize(("path", "expected"), published("tables", "expected.json"))
def test_other_peoples_files_give_their_known_values(path, expected):
    values = read_observations(path, column=expected["column"], sheet=expected.get("sheet")).values
    assert len(values) == expected["n"]
    assert values.mean() == pytest.approx(expected["mean"], rel=1e-13)
    assert values.std(ddof=1) == pytest.approx(expected["sd"], rel=1e-13)


@pytest.mark.parametrize(("path", "certified"), published("nist", "nist_certified.json"))
def test_nist_files_give_their_certified_values_with_no_options(path, certified):
    values = read_observations(path).values
    mean, sd = float(certified["mean"]), float(certified["sd"])
    assert len(values) == certified["n"]
    assert values.mean() == pytest.approx(mean, rel=1e-14)
    # Rounding each value to float64 moves the SD by up to half the spacing at the mean.
    assert abs(values.std(ddof=1) - sd) <= np.spacing(abs(mean)) / 2 + 1e-14 * sd
