"""Text files: the right values, or a question that names the cell."""

import subprocess
import sys

import numpy as np
import pytest

from bayes_gui.datafiles import Decisions, Reason, read_observations, source, text
from bayes_gui.text.errors import InputError

ORDINARY = {
    "no header": "1.5\n2.25\n-7\n",
    "no final newline": "x\n1.5\n2.25\n-7",
    "Windows line ends": "x\r\n1.5\r\n2.25\r\n-7\r\n\r\n",
    "old Mac line ends": "x\r1.5\r2.25\r-7\r",
    "semicolons and decimal commas": "id;x\na;1,5\nb;2,25\nc;-7\n",
    "one column of decimal commas": "x\n1,5\n2,25\n-7\n",
    "decimal commas and no header": "1,5\n2,25\n-7\n",
    "quoted decimal commas": 'id,x\na,"1,5"\nb,"2,25"\nc,-7\n',
    "one quoted column": '"x"\n"1,5"\n"2,25"\n"-7"\n',
    "aligned decimal commas": "id   x\na   1,5\nb  2,25\nc    -7\n",
    "aligned names with spaces": "Place name   x\nNew York   1.5\nRome   2.25\nLa Paz   -7\n",
    "full-width digits": "値\n１．５\n２．２５\n－７\n",
    "Unicode minus": "x\n1.5\n2.25\n−7\n",
    "exponents and signs": "x\n+15e-1\n.225E1\n-7.\n",
    "titles": "Run 3, March 2024\nBy A. N. Other\n\nid,x\na,1.5\nb,2.25\nc,-7\n",
    "a title and no header": "Run 3\n\na,1.5\nb,2.25\nc,-7\n",
    "settings above": "Gain,21\n\nid,x,note\na,1.5,ok\nb,2.25,ok\nc,-7,ok\n",
    "comments": "# gain 21\n# x\n1.5\n2.25\n-7\n",
    "a row commented out": "id,x\na,1.5\n# b,9\nc,2.25\nd,-7\n",
    "an aligned row commented out": "# id x\na 1.5\n# b 9\nc 2.25\nd -7\n",
    "quotation marks in words": 'id\tx\n"big" one\t1.5\n5" pipe\t2.25\nc\t-7\n',
    "a number for a name": "sample,10\na,1.5\nb,2.25\nc,-7\n",
    "Excel's hint": "sep=;\nid;x\na;1,5\nb;2,25\nc;-7\n",
    "a footer": "id,x\na,1.5\nb,2.25\nc,-7\n\nSource: notebook 4,page two\n",
    "a footer in the column": "x\n1.5\n2.25\n-7\nMeasured by A. N. Other\n",
    "missing cells": "id,x\na,NA\nb,1.5\nc,\nd,2.25\ne\nf,-7\ng,NaN\n",
    "R's write.csv": '"","x"\n"1",1.5\n"4",2.25\n"9",-7\n',
    "R's write.table": '"x"\n"1" 1.5\n"2" 2.25\n"3" -7\n',
    "R's write.table with tabs": "x\tkind\n1\t1.5\ta\n2\t2.25\tb\n3\t-7\tc\n",
    "pandas' index": ",x\n0,1.5\n1,2.25\n2,-7\n",
    "pandas' default names": ",0\n0,1.5\n1,2.25\n2,-7\n",
    "dates beside": "day,x\n2024-01-05,1.5\n2024-01-06,2.25\n2024-01-07,-7\n",
    "a line break in a cell": 'note,x\n"a\nb",1.5\nc,2.25\nd,-7\n',
    "trailing separators": "id,x\na,1.5,\nb,2.25,\nc,-7,\n",
    "one row": "1.5, 2.25, -7\n",
    "Python's list": "[1.5, 2.25, -7]\n",
    "R's vector": "c(1.5, 2.25, NA, -7)",
    "one labelled row": "x\t1,5\t2,25\t-7\n",
    "one row of decimal commas": "1,5 2,25 -7\n",
    "a list of decimal commas": "1,5, 2,25, -7\n",
    "percentages": "x\n1.5%\n2.25 %\n-7%\n",
    "a person called Max": "who,x\nAnn,1.5\nMax,2.25\nBob,-7\n",
}


@pytest.mark.parametrize("content", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_files_need_no_options(read, content):
    assert read(content).values.tolist() == [1.5, 2.25, -7]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_japanese_names_survive_each_encoding(read, encoding):
    content = "試料の名前,質量（ｇ）\nひとつめの試料,1.5\nふたつめの試料,2.5\n"
    result = read(content, encoding, column="質量")
    assert (result.values.tolist(), result.name) == ([1.5, 2.5], "質量")


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("0,435\n0,512\n", [0.435, 0.512]),
        ("x\n1,234\n2,5\n", [1.234, 2.5]),
        ("x\n1.234\n2.345\n", [1.234, 2.345]),
        ('x\n"1,234.5"\n"2,000"\n', [1234.5, 2000]),
        ("x\n1,234,567\n2,000\n", [1234567, 2000]),
        ("x\n1.234,5\n2.000\n", [1234.5, 2000]),
        ("x\n1 234,5\n987\n", [1234.5, 987]),
        ("x\n1 234\n2 345\n", [1234, 2345]),
        ("x\n1'234.5\n987\n", [1234.5, 987]),
        ("t;x\n0,5;1,234\n1,5;2,345\n", [1.234, 2.345]),
        ("t,x\n1,5\n2,7\n", [5, 7]),
        ("x\n$1.50\n-$2.00\n", [1.5, -2]),
    ],
)
def test_separators_are_read_as_the_other_cells_prove(read, content, values):
    assert read(content, column="x" if "x" in content else None).values.tolist() == values


@pytest.mark.parametrize(
    ("content", "name", "unit"),
    [
        ("Mass (g)\n1\n5\n", "Mass", "g"),
        ("Mass [mg/L]\n1\n5\n", "Mass", "mg/L"),
        ("log(x)\n1\n5\n", "log(x)", ""),
        ("Weighings\nMass\ng\n1\n5\n", "Mass", "g"),
        ("id,Mass\n,(stone)\na,1\nb,5\n", "Mass", "stone"),
        ("id  Mass (g)\na  1\nb  5\n", "Mass", "g"),
        ("Yield\n1%\n5%\n", "Yield", "%"),
        ("Na\n1\n5\n", "Na", ""),
        ("5-HT\n1\n5\n", "5-HT", ""),
        ("1\n5\n", "", ""),
    ],
)
def test_the_name_and_the_unit_come_apart(read, content, name, unit):
    result = read(content)
    assert (result.name, result.unit, result.values.tolist()) == (name, unit, [1, 5])
    assert result.notes() == []


TEXT = {"skip_text": True}
SKIP, KEEP = {"summary_rows": "skip"}, {"summary_rows": "keep"}
POINT, COMMA = {"decimal": "point"}, {"decimal": "comma"}


@pytest.mark.parametrize(
    ("content", "place", "answer", "values"),
    [
        ("x\n1\n<0.5\n5\n", "A3", TEXT, [1, 5]),
        ("x\n<0.5\n1\n5\n", "A2", TEXT, [1, 5]),
        ("<0.5\n1\n5\n", "A1", TEXT, [1, 5]),
        ("x\n1\n5\n<0.5\n", "A4", TEXT, [1, 5]),
        ("x\n1\n5\nbroken\n", "A4", TEXT, [1, 5]),
        ("x\nabout 12.5\n1\n5\n", "A2", TEXT, [1, 5]),
        ("x\n12 mg\n1\n5\n", "A2", TEXT, [1, 5]),
        ("id,x\ns1,spilt\ns2,1\ns3,5\n", "B2", TEXT, [1, 5]),
        ("id,x\ns1,1\ns2,5\ns3,spilt on the floor\n", "B4", TEXT, [1, 5]),
        *[
            (f"x\n1\n{cell}\n5\n", "A3", TEXT, [1, 5])
            for cell in ("12..3", "inf", "1e999", "1_0", "10²", "TRUE", "3%", "1/2", "0x1F", "(2)")
        ],
        ("x\n1.5\n2,5\n3.5\n", "A3", TEXT, [1.5, 3.5]),
        ("id,x\na,1\nb,2,5\nc,5\n", "B3", TEXT, [1, 5]),
        ("id x\na 1\nb 2\n7\nd 5\n", "B4", TEXT, [1, 2, 5]),
        ("id,x\na,1\nb,2\n\nid,x\nc,7\n", "B5", TEXT, [1, 2, 7]),
        ("x\n1,234\n2,345\n", "A2", POINT, [1234, 2345]),
        ("x\n1,234\n2,345\n", "A2", COMMA, [1.234, 2.345]),
        ("x\n1.234\n987\n", "A2", COMMA, [1234, 987]),
        ("Ort;x\nA;1.234\nB;12.480\n", "B2", COMMA, [1234, 12480]),
        ("Ort;x\nA;1.234\nB;12.480\n", "B2", POINT, [1.234, 12.48]),
        ("x\n1.5\n1,234\n", "A3", POINT, [1.5, 1234]),
        ("12,5\n13,1\n", "Line 1", COMMA, [12.5, 13.1]),
        ("12,5\n13,1\n", "Line 1", {**POINT, "column": "B"}, [5, 1]),
        ("Length, mm\n12,5\n13,1\n", "Line 2", COMMA, [12.5, 13.1]),
        ("id,x\na,1\nb,5\nTotal,6\n", "B4", SKIP, [1, 5]),
        ("id,x\na,1\nb,5\nTotal,6\n", "B4", KEEP, [1, 5, 6]),
        ("id,x\na,1\nb,5\n\nMean,3\nSD,2.8\nn,2\n", "B5", SKIP, [1, 5]),
        ("id,x\na,1\nb,2\nSubtotal,3\nc,9\n合計,12\n", "B4", SKIP, [1, 2, 9]),
        ("id,x\ns1,1\ns2,5\n\nRoom temperature,21\n", "B5", SKIP, [1, 5]),
        ("x\n1\n5\nTotal\n6\n", "A5", SKIP, [1, 5]),
        ("x\n1.1\n2.2\n4.4\n7.7\n", "A5", SKIP, [1.1, 2.2, 4.4]),
        ("x\n1.1\n2.2\n4.4\n2.567\n", "A5", SKIP, [1.1, 2.2, 4.4]),
        ("id,x\na,1\nb,5\n,3\n,2.83\n", "B4", SKIP, [1, 5]),
        ("0\n1.5\n2.5\n", "A1", {"header": True}, [1.5, 2.5]),
        ("2023\n1.5\n2.5\n", "A1", {"header": True}, [1.5, 2.5]),
        ("2023\n1.5\n2.5\n", "A1", {"header": False}, [2023, 1.5, 2.5]),
    ],
)
def test_a_doubt_names_its_cell_and_the_flag_that_settles_it(read, content, place, answer, values):
    flag = "--" + next(iter(answer)).replace("_", "-")
    with pytest.raises(InputError, match=f"{place} .*{flag}"):
        read(content)
    assert read(content, **answer).values.tolist() == values


def test_skipping_text_does_not_drop_an_ambiguous_number(read):
    with pytest.raises(InputError, match="--decimal"):
        read("x\n1.5\n1,234\n", skip_text=True)


def test_a_value_that_happens_to_equal_the_mean_is_kept(read):
    assert read("x\n1\n3\n2\n2\n").values.tolist() == [1, 3, 2, 2]


PAIRS = "id,Before (kg), After (kg)\na,5,3\nb,NA,4\nc,7.5,8\n"


@pytest.mark.parametrize("column", ["After (kg)", " AFTER ", "c", "3"])
def test_a_column_is_known_by_heading_name_letter_or_number(read, column):
    assert read(PAIRS, column=column).values.tolist() == [3, 4, 8]


def test_a_name_wins_over_a_letter(read):
    assert read("b,a\n1,2\n5,7\n", column="A").values.tolist() == [2, 7]


@pytest.mark.parametrize("column", [None, "during"])
def test_without_a_known_column_the_message_lists_them(read, column):
    with pytest.raises(InputError, match=r"Before \(kg\).*After \(kg\)"):
        read(PAIRS, column=column)


def test_a_difference_pairs_cells_by_row(read):
    result = read(PAIRS, column="before", minus="after")
    assert result.values.tolist() == [2, -0.5]
    assert (result.name, result.unit, result.rows.tolist()) == ("Before − After", "kg", [2, 4])
    assert result.quoted == {Reason.BLANK: ["B3 “NA”"], Reason.UNPAIRED: ["C3 “4”"]}


def test_a_column_cannot_be_taken_from_itself(read):
    with pytest.raises(InputError, match="different columns of one table"):
        read(PAIRS, column="before", minus="B")


def test_a_second_table_is_kept_apart_from_the_first(read):
    content = "id,mass\na,1\nb,5\n\nsite,depth\nx,70\ny,90\n"
    first = read(content, column="mass")
    assert first.values.tolist() == [1, 5]
    assert "row 6" in first.notes()[0]
    assert read(content, column="depth").values.tolist() == [70, 90]
    with pytest.raises(InputError, match=r"mass.*depth"):
        read(content)


def test_a_named_header_is_found_straight_under_a_list_of_settings(read):
    assert read("Operator,Bob\nGain,21\nid,x\na,1\nb,5\n", column="x").values.tolist() == [1, 5]


def test_summaries_beside_the_values_leave_them_alone(read):
    assert read("x,,\n1,,\n5,Mean,5\n9,SD,4\n", column="x").values.tolist() == [1, 5, 9]


def test_ditto_marks_do_not_swallow_a_row(read):
    with pytest.raises(InputError, match="line 3"):
        read('site,x\nYork,1\n",5\n",9\nBath,2\n')


def test_a_character_far_down_an_ascii_file_is_decoded(read):
    assert read("1.5\n" * 60_000 + "−2\n").values[-1] == -2


def test_a_repeated_name_is_remarked_on(read):
    result = read("x,x\n1,2\n5,7\n", column="x")
    assert result.values.tolist() == [1, 5]
    assert "first was read" in result.notes()[0]


def test_every_skipped_cell_is_counted_but_few_are_kept(read):
    result = read("x\n" + "1\nNA\n<2\n" * 3000, skip_text=True)
    assert result.skipped == {Reason.BLANK: 3000, Reason.TEXT: 3000}
    assert result.notes()[1] == "Skipped 3,000 (not a number): A4 “<2”, A7 “<2”, A10 “<2”, …"


@pytest.mark.parametrize("template", ["a;{}", '"a";{}', "a  {}", "{}"])
def test_the_end_of_a_long_file_gets_the_same_care_as_its_start(read, template):
    def lines(*cells):
        return "\n".join(map(template.format, ["x", *range(30_000), *cells]))

    assert read(lines("−0,5")).values.tolist() == [*range(30_000), -0.5]
    with pytest.raises(InputError, match=r"[AB]30002 .*--skip-text"):
        read(lines("<5", 1))
    with pytest.raises(InputError, match=r"[AB]30002 .*--summary-rows"):
        read(lines(29_999 * 15_000))


@pytest.mark.parametrize("content", ["", "\n\n", "x\n", "a,b\nc,d\n", 'x,y\n1,"2\n3,4\n'])
def test_a_file_with_nothing_to_read_is_refused(read, content):
    with pytest.raises(InputError):
        read(content)


def test_missing_files_folders_and_pictures_are_refused(tmp_path):
    picture = tmp_path / "picture.csv"
    picture.write_bytes(b"\x89PNG\r\n\x1a\n" + np.random.default_rng(1).bytes(2000))
    for path in (tmp_path / "absent.csv", tmp_path, picture):
        with pytest.raises(InputError):
            read_observations(path)


def test_a_file_over_200_mb_is_refused_unread(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="200 MB"):
        read_observations(path)


def test_more_than_five_million_rows_are_refused_before_parsing():
    with pytest.raises(InputError, match="5,000,000"):
        text.Text.of("1\n" * 5_100_000).sheet("", Decisions())


def test_commas_in_pasted_text_are_decimal_since_spreadsheets_paste_tabs():
    sheet = source.open_source("12,5\n13,1\n").sheet("", Decisions())
    assert sheet.sample() == {0: ["12,5"], 1: ["13,1"]}


def test_importing_the_reader_leaves_its_libraries_for_later():
    code = "import sys, bayes_gui.datafiles; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "python_calamine", "PySide6"} & set(modules)


def test_a_subtotal_deep_in_a_long_file_is_not_read_as_a_value(tmp_path):
    lines = [f"s{row},1.5" for row in range(3000)]
    path = tmp_path / "long.csv"
    path.write_text("\n".join(["id,x", *lines[:2000], "Subtotal,3000", *lines[2000:]]))
    with pytest.raises(InputError, match="B2002"):
        read_observations(path)
    assert read_observations(path, summary_rows="skip").values.tolist() == [1.5] * 3000


def test_a_title_that_ends_in_a_number_is_not_a_table(tmp_path):
    (path := tmp_path / "aligned.txt").write_text("Trial 3\n\nid   x\na   1.5\nb   2.5\n")
    assert read_observations(path).values.tolist() == [1.5, 2.5]


def test_a_failed_row_after_a_gap_does_not_start_another_table(read):
    content = "id,x\nS1,1.5\n\nS2,broken\nS3,2.5\nS4,7\n"
    with pytest.raises(InputError, match="B4"):
        read(content, column="x")
    assert read(content, column="x", skip_text=True).values.tolist() == [1.5, 2.5, 7]


def test_a_stray_word_that_is_also_the_columns_letter_starts_no_table(read):
    assert read("x\n3\n8\na\n4\n", column="A", skip_text=True).values.tolist() == [3, 8, 4]


def test_stray_quotation_marks_that_balance_do_not_swallow_a_row(read):
    content = 'id,x,note\n5" pipe,1.5,"bent\nb,2.5,ok\nc,7,ok\n'
    assert read(content, column="x").values.tolist() == [1.5, 2.5, 7]


@pytest.mark.parametrize("aside", ["n=6", "2023", "1-5", "pre", "S/N: 1234"])
def test_a_remark_in_brackets_is_part_of_the_name(read, aside):
    result = read(f"id;Score ({aside})\na;1\nb;5\n", column="score")
    assert (result.name, result.unit) == (f"Score ({aside})", "")
