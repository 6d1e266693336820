"""Odd headers, codes and encodings, and the flags that settle what cannot be guessed."""

import random
from pathlib import Path

import pytest

import bayes_gui
from bayes_gui.datafiles import Reason, Undecided
from bayes_gui.text.errors import InputError
from bayes_gui.text.omissions import OMISSIONS

LAYOUTS = {
    "dates for names": ("id;02.05.2026;09.05.2026\na;7,5;1,5\nb;8,5;2,5\n", "09.05.2026"),
    "months for names": ("Growth\n\nid,2026-05,2026-06\na,7,1.5\nb,8,2.5\n", "2026-06"),
    "times for names": ("id,09:00,10:00\na,7,1.5\nb,8,2.5\n", "10:00"),
    "one date for a name": ("id,2026-05-09\na,1.5\nb,2.5\n", "2026-05-09"),
    "a survey": ("Id,Q1,Q2\nResponse,Your age,Your weight\nR_1,30,1.5\nR_2,40,2.5\n", "Q2"),
    "a survey of one question": ("Q1\nHow much do you weigh?\n1.5\n2.5\n", "Q1"),
    "a date and a time": ("when x y\n1/2/2026 9:00:00 AM 1.5 7\n1/2/2026 1:00:00 PM 2.5 8\n", "x"),
    "a time with its own name": ("day time x\n2026-01-01 10:00 1.5\n2026-01-01 11:00 2.5\n", "x"),
    "a title with the name": ("Plot of x against t\nGain 5\nt x e\n0.1 1.5 7\n0.2 2.5 8\n", "x"),
    "a title with a number": ("Run 7 of x\n\nt x e\n0.1 1.5 7\n0.2 2.5 8\n", "x"),
    "long settings": ("A:\t1\nB:\t2\nC:\t3\nD:\t4\n\nt\tU\n0.1\t1.5\n0.2\t2.5\n", "2"),
    "R's row names": ('"x" "y"\n"1" 1.5 7\n"2" 2.5 8\n', "x"),
    "more ways to be missing": ("id,x\na,1.5\nb,*****\nc,\\N\nd,(null)\ne,..\nf,2.5\n", "x"),
}


@pytest.mark.parametrize(("content", "column"), LAYOUTS.values(), ids=LAYOUTS)
def test_the_named_column_is_the_one_read(read, content, column):
    assert read(content, column=column).values.tolist() == [1.5, 2.5]


@pytest.mark.parametrize(
    "content",
    [
        "plot,x\n1,1.5,7.5\n2,2.5,8.5\n",
        "id\tx\n1\t1.5\t7.5\n2\t2.5\t8.5\n",
        "m x\nA 1.5 7.5\nB 2.5 8.5",
        "t,x\n0.1,1.5,7.5\n0.2,2.5,8.5\n",
    ],
)
def test_a_header_one_name_short_is_asked_about(read, content):
    with pytest.raises(Undecided, match="--row-names"):
        read(content, column="x")
    assert read(content, column="x", row_names=False).values.tolist() == [1.5, 2.5]
    assert read(content, column="x", row_names=True).values.tolist() == [7.5, 8.5]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([31, -99, 28, 35], ["-99"]),
        ([-3.5, -9999, 2.5, 9999], ["-9999", "9999"]),
        ([1.2, -999.9, 3.4], ["-999.9"]),
        ([18, 99, 25, 33, 41, 99, 48, 56, 65], ["99"]),
        ([1, 2, -9, 5, 400], ["-9"]),
        ([0, 1, -9, 1, 0], ["-9"]),
        ([2, 3, 998, 999, 1], ["998", "999"]),
        ([3, 4, 98, 2, 99, 5, 4, 3], ["98", "99"]),
        ([3, 4, 8, 2, 9, 5, 4, 3, 1], ["8", "9"]),
        ([3, 4, -2, 2, -1, 5, 4, 3, 1], ["-2", "-1"]),
        ([3, 4, 88, 2, -66, 5, 4, 3, 1], ["-66", "88"]),
        ([3, 4, 9, 2, 5, 4, 3, 1], ["9"]),
        ([3, 4, -8, 2, 5, 4, 3, 1], ["-8"]),
        ([900, 5600, -1, 2300], ["-1"]),
        ([12.5, -6999, 11.5], ["-6999"]),
    ],
)
def test_codes_for_a_missing_value_are_asked_about(read, values, codes):
    content = "x\n" + "\n".join(map(str, values))
    with pytest.raises(Undecided, match=" ".join(f"--missing={code}" for code in codes)):
        read(content)
    assert read(content, missing=codes).values.tolist() == [
        v for v in values if str(v) not in codes
    ]
    assert read(content, missing=["none"]).values.tolist() == values


@pytest.mark.parametrize(
    "values",
    [
        [72, 99, 85, 91],
        [-1, 1, 1, -1],
        [-1, 0, 2, 3, 1],
        [870, 999, 960],
        [-9, -4, 3, 5],
        [1, 2, 9],
        [-2, -1, 1, 2] * 3,
        [7, 9, 8, 6, 9, 8, 7, 9],
        [97, 98, 99, 96] * 2,
    ],
)
def test_a_number_among_its_like_is_no_code(read, values):
    assert read("x\n" + "\n".join(map(str, values))).values.tolist() == values


@pytest.mark.parametrize("cells", ["1.2 9.99e37 1.4", "-9999 -9999"])
def test_an_overflow_mark_or_a_column_of_nothing_but_codes_is_asked_about(read, cells):
    with pytest.raises(Undecided, match="--missing"):
        read("x\n" + cells.replace(" ", "\n"))


def test_any_number_or_word_can_be_declared_missing(read):
    result = read("x\n1,5\n0\nND\n-9,9\n2,5\n", missing=["0", "nd", "-9,9"])
    assert (result.values.tolist(), result.skipped) == ([1.5, 2.5], {Reason.CODE: 3})


@pytest.mark.parametrize(
    ("rows", "values"),
    [("3-4", [5, 2]), ("4-", [2, 7]), ("-3", [1, 5]), ("3", [5]), ("1-99", [1, 5, 2, 7])],
)
def test_rows_are_numbered_as_in_a_spreadsheet(read, rows, values):
    result = read("x\n1\n5\n2\n7\n", rows=rows)
    assert (result.name, result.values.tolist()) == ("x", values)


def test_nothing_is_asked_about_rows_that_were_not_chosen(read):
    result = read("id,x\na,<1\nb,1\nc,5\nd,-999\nTotal,6\n", rows="3-4")
    assert (result.values.tolist(), result.settings()["left_out"]) == ([1, 5], {"rows": 2})


def test_rows_choose_among_tables_however_far_down(read):
    content = "id,mass\n" + "a,1.5\n" * 2000 + "\nsite,depth\nx,70\ny,90\n"
    assert read(content, rows="2004-2005", column="depth").values.tolist() == [70, 90]


def test_a_position_that_two_tables_have_is_asked_about(read):
    content = "id,mass\na,1\nb,5\n\nsite,depth\nx,70\ny,90\n"
    with pytest.raises(Undecided, match=r"2, 6.*--rows"):
        read(content, column="B")
    assert read(content, column="B", rows="6-7").values.tolist() == [70, 90]


@pytest.mark.parametrize(
    ("field", "value"),
    [("rows", "7-3"), ("rows", "0-3"), ("rows", "a"), ("separator", "ab"), ("separator", '"')]
    + [("encoding", name) for name in ("klingon", "hex", "idna")],
)
def test_a_bad_override_is_named(read, field, value):
    with pytest.raises(InputError) as raised:
        read("x\n1\n5\n", **{field: value})
    assert raised.value.field == field


def test_the_flags_reach_the_reader(command):
    Path("d.txt").write_text("имя:вес\nа:1.5\nб:-1\nв:2.5\nг:4\nд:80\n", "cp1251")
    flags = ["--separator", ":", "--encoding", "cp1251", "--rows", "2-5", "--missing", "-1"]
    printed = command("run", "d.txt", "--column", "вес", *flags, "--format", "paragraph").stdout
    assert "codes for a missing value (1)" in printed
    assert "values outside the chosen rows (1)" in printed


@pytest.mark.parametrize(
    ("content", "advice", "answer"),
    [
        ("x,y\n1.5,2\n4,7\n", "with column=….", {"column": "x"}),
        ("x\n1.5\n--by\n4\n", "“--by”, .* with skip_text=True.", {"skip_text": True}),
        ("x\n1.5\n4\nTotal\n5.5\n", 'summary_rows="skip" or summary_rows="keep"', None),
        ("2023\n1.5\n4\n", 'header="yes" or header="no"', {"header": "yes"}),
        ("x\n1.5\n-999\n4\n999\n", r'=\[-999, 999\], .* missing="none"', {"missing": [-999, 999]}),
    ],
)
@pytest.mark.filterwarnings("ignore:Skipped")
def test_python_is_told_the_keyword_that_answers(tmp_path, content, advice, answer):
    (path := tmp_path / "d.csv").write_text(content)
    with pytest.raises(Undecided, match=advice):
        bayes_gui.read(path)
    if answer:
        assert [*bayes_gui.read(path, **answer).values] == [1.5, 4]


def test_python_is_told_the_keyword_that_keeps_groups_apart(tmp_path):
    (path := tmp_path / "d.csv").write_text("group,x\na,1.5\na,2\nb,7\nb,4\n")
    with pytest.warns(UserWarning, match="with by=…"):
        bayes_gui.read(path)


def test_every_omission_is_some_reason():
    assert {reason.value[0] for reason in Reason} == OMISSIONS.keys()


@pytest.mark.parametrize(
    ("heading", "encoding"),
    [(name, "cp1252") for name in ("Höhe", "T (°C)", "Länge", "durée", "µ", "Año", "m²")]
    + [(name, "cp932") for name in ("体重", "身長", "データ", "温度(℃)")]
    + [("Größe", name) for name in ("utf-8", "utf-16", "utf-16-le", "utf-32")],
)
def test_a_short_header_survives_its_encoding(read, heading, encoding):
    rng = random.Random(1)
    content = f"{heading}\n" + "".join(f"{rng.gauss(5, 1):.2f}\n" for _ in range(60))
    assert len(read(content, encoding, column=heading).values) == 60


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("Mouse,0,7\nM1,23,31\nM2,27,35\n", [31, 35]),
        ("Tube,0.1,0.5\nT1,2.3,3.1\nT2,2.7,3.5\n", [3.1, 3.5]),
        ("Flashes,,,25\n\n<>,1,2,3\nA,0.1,0.2,0.3\nB,0.6,0.7,0.8\n", [0.2, 0.7]),
        ("Mouse,Sex,450\nAnn,f,5.1\nBob,m,5.3\nCy,m,5.2\n", [5.1, 5.3, 5.2]),
        ("Site,600,450\nfen,21,25\nfen,23,24\nmoor,22,27\n", [25, 24, 27]),
    ],
    ids=["days", "doses", "wells", "a wavelength", "wavelengths"],
)
def test_a_header_of_numbers_is_asked_about(read, content, values):
    with pytest.raises(Undecided, match="--header"):
        read(content, column="C")
    assert read(content, column="C", header=True).values.tolist() == values


@pytest.mark.parametrize("names", ["1,2", "100,50", "450,600", "20,90"])
@pytest.mark.parametrize(
    "labels", ["ctrl 1 5 10", "blank ctrl 1 5 10", "1 lost 5 10", "1 5 10 Max"]
)
def test_numbers_beside_a_name_are_a_header_though_some_labels_are_words(read, names, labels):
    rows = [(label, 20 + i % 3, 30 - i % 3) for i, label in enumerate(labels.split())]
    content = f"Dose,{names}\n" + "".join(f"{label},{b},{c}\n" for label, b, c in rows)
    reading = read(content, column="B", summary_rows="keep")
    assert (reading.name, reading.values.tolist()) == (names.split(",")[0], [b for _, b, _ in rows])


def test_a_blank_above_doses_is_not_taken_for_their_header(read):
    content = "blank,0.02\n5,0.15\n10,0.31\n15,0.44\n20,0.62\n"
    with pytest.raises(Undecided, match="--header"):
        read(content, column="B")
    reading = read(content, column="B", header=False, summary_rows="keep")
    assert reading.values.tolist() == [0.02, 0.15, 0.31, 0.44, 0.62]


def test_settings_straight_above_numbered_rows_are_asked_about(read):
    content = "Gain,21\nExposure,100\n1,12.1\n2,11.8\n3,12.6\n4,13\n"
    with pytest.raises(Undecided, match="Exposure"):
        read(content, column="B")
    assert read(content, column="B", summary_rows="skip").values.tolist() == [12.1, 11.8, 12.6, 13]
