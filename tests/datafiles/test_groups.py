"""Long and wide tables of groups, against scipy."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import bayes_gui
from bayes_gui.text.errors import InputError

GROUPS = {
    "ctrl": [4.17, 5.58, 5.18, 6.11, 4.5],
    "low": [4.81, 4.17, 4.41, 3.59],
    "high": [6.31, 5.12, 5.54, 5.5, 5.37],
}
LONG = "weight,feed\n" + "".join(f"{v},{name}\n" for name in GROUPS for v in GROUPS[name])
WIDE = "ctrl,low\n4.17,4.81\n5.58,4.17\n5.18,4.41\n6.11,3.59\n4.5,\n"
VISITS = (
    "who,when,x\nAnn,pre,1.5\nBob,pre,2\nCy,pre,4\nDi,pre,9\nCy,post,7\nAnn,post,2\nBob,post,6\n"
)
PAIRED = {"by": "when", "group": "post", "minus": "pre", "column": "x"}


@pytest.fixture
def run(command):
    def run(content, flags):
        Path("d.csv").write_text(content, "utf-8")
        result = command("run", "d.csv", *flags.split(), "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)["cases"]

    return run


def t_interval(values):
    return pytest.approx([*stats.ttest_1samp(values, 0).confidence_interval()], rel=1e-6)


@pytest.mark.parametrize(
    ("flags", "names"),
    [("", GROUPS), ("--group HIGH --group ctrl", ["high", "ctrl"]), ("--group low", ["low"])],
)
def test_each_group_is_a_case(run, flags, names):
    cases = run(LONG, f"--by feed {flags}")
    assert [c["exact"]["interval"] for c in cases] == [t_interval(GROUPS[name]) for name in names]


@pytest.mark.parametrize(
    ("content", "flags"),
    [(LONG, "--by feed --group ctrl --versus low"), (WIDE, "--column ctrl --versus low")],
)
def test_independent_groups_stand_beside_welchs_interval(run, content, flags):
    (case,) = run(content, flags)
    welch = stats.ttest_ind(GROUPS["ctrl"], GROUPS["low"], equal_var=False)
    assert case["classical"]["interval"] == pytest.approx([*welch.confidence_interval()], rel=1e-6)


def test_paired_rows_are_matched_by_subject_and_not_by_order(run, read):
    (case,) = run(VISITS, "--by when --group post --minus pre")
    paired = stats.ttest_rel([2, 6, 7], [1.5, 2, 4])
    assert case["exact"]["interval"] == pytest.approx([*paired.confidence_interval()], rel=1e-6)
    settings = read(VISITS, **PAIRED).settings()
    assert (settings["name"], settings["paired"]) == ("x, post − pre", True)
    assert settings["left_out"] == {"unpaired": 1}


def test_rows_that_pair_up_in_two_ways_need_a_choice(read):
    content = "id,turn,when,x\na,1,pre,1.5\nb,2,pre,2\na,2,post,7\nb,1,post,4\n"
    with pytest.raises(InputError, match=r"differently by id \(A\), turn \(B\)"):
        read(content, **PAIRED)
    assert read(content, **PAIRED, pair_by="id").values.tolist() == [5.5, 2]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (LONG, {"by": "feed", "group": "ctrl", "minus": "high"}, "no column names each subject"),
        (VISITS + "Ann,post,3\n", PAIRED | {"pair_by": "who"}, "who .* once in each group"),
        (VISITS, PAIRED | {"versus": "pre"}, "either paired or independent"),
        (LONG, {"by": "feed", "group": "mid"}, "“mid”. The groups are ctrl, low, high"),
        (LONG, {"by": "feed", "versus": "low"}, "one other group"),
        (LONG, {"by": "feed", "group": "low", "versus": "LOW"}, "one other group"),
        (LONG, {"group": "low"}, "which column"),
        (WIDE, {"column": ["ctrl", "A"]}, "different columns"),
        (WIDE, {"column": ["ctrl", "low"], "versus": "low"}, "side by side cannot also"),
        (VISITS, {"column": ["x", "when"]}, "columns of numbers"),
        ("a,b,c,d,e,f,g,h,i\n" + "1.5,2,3,4,5,6,7,8,9\n" * 2, {"column": [*"abcdefghi"]}, "most 8"),
        (LONG, {"by": "weight", "column": "weight"}, "different columns"),
        ("g,x\n" + "".join(f"g{i % 9},{i}.5\n" for i in range(18)), {"by": "g"}, "9 groups"),
        ("g,x\n,1.5\na,2\n,7\n,3\nb,5\n,4\n", {"by": "g"}, "every row its group"),
        ("g,x\na,1.5\n,2\nNA,7\nb,3\n,5\n,4\n", {"by": "g"}, "every row its group"),
        ("g,x\na,1.5\nb,2\nc,7\n,3\nd,5\n", {"by": "g"}, "every row its group"),
    ],
)
def test_what_cannot_be_grouped_says_why(read, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)


def test_labels_are_one_whatever_their_case_and_spacing(read):
    content = "g,x\nDose 1,1.5\nNone,9\ndose1 ,2\n,3\nnone,8\nNA,4\nDOSE  1,5\n"
    reading = read(content, by="g")
    settings = reading.settings()
    assert dict(settings["groups"]) == {"Dose 1": 3, "None": 2}
    assert settings["values"].tolist() == [1.5, 2, 5, 9, 8]
    assert settings["left_out"] == {"unlabelled": 2}
    assert "Taken for one group: None, none." in reading.notes()


def test_an_idle_point_makes_no_new_group(read):
    reading = read("g,x\n1,1.5\n1.0,2\n10,9\nctrl.,4\nctrl,3\n1.5,7\n", by="g", column="x")
    assert reading.groups == [("1", 2), ("10", 1), ("ctrl.", 2), ("1.5", 1)]
    assert "The group “10” has only one value, in row 4." in reading.notes()


def test_a_table_of_totals_says_where_they_go(read):
    reading = read("arm,visits,sales\nA,900,80\nB,950,70\n", by="arm", column="sales")
    assert "proportion's count" in reading.notes()[0]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(10, 60)), min_size=2, max_size=30))
def test_every_value_stays_with_its_label(read, rows):
    content = "g;x\n" + "".join(f"{label};{value}.5\n" for label, value in rows)
    name = rows[-1][0]
    reading = read(content, by="g", group=name, summary_rows="keep")
    assert reading.values.tolist() == [value + 0.5 for label, value in rows if label == name]
    assert len(reading.values) + sum(reading.skipped.values()) == len(rows)


@pytest.mark.parametrize(
    ("content", "options", "pooled"),
    [
        (LONG, {}, "feed"),
        (LONG, {"rows": "2-6"}, None),
        (VISITS, {}, "when"),
        ("x,group\n1.5,1\n2,1\n7,2\n4,2\n", {"column": "x"}, "group"),
        ("x,site\n" + "1.5,north\n" * 3000 + "2.5,south\n" * 3000, {}, "site"),
        ("id,x,note\na,1.5,\nb,2,spilt\nc,7,\nd,4,late\n", {}, None),
        ("control,treatment\n1.5,3\n2,4.5\n7,3\n4,8\n", {"column": "control"}, None),
        ("feed,x\noats,1.5\n,2\n,7\nrye,4\n,3\n", {}, "feed"),
        ("x,note\n1.5,spilt\n2,\n7,late\n4,\n", {}, None),
    ],
    ids=[
        "words",
        "rows of one group",
        "not the subjects",
        "numbers",
        "sorted",
        "notes",
        "wide",
        "first rows",
        "first note",
    ],
)
def test_pooling_is_noticed(read, content, options, pooled):
    assert read(content, **options).settings().get("pooled") == pooled


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "The groups of “feed” were pooled."),
        ("--by feed --group low", "weight in group low"),
        ("--by feed --group low --versus high", "independent groups were compared, low and high"),
    ],
)
def test_the_paragraph_says_what_became_of_the_groups(command, flags, said):
    Path("d.csv").write_text(LONG, "utf-8")
    assert said in command("run", "d.csv", *flags.split(), "--format", "paragraph").stdout


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("arm,bought\nA,no\nB,yes\nA,no\nB,no\nA,no\nB,Yes\n", "--by arm --versus A"),
        ("A,B\nno,yes\nno,no\nno,Yes\n", "--column B --versus A"),
    ],
)
def test_outcomes_are_decided_once_for_both_groups(run, content, flags):
    (case,) = run(content, flags)
    assert case["exact"]["mean"] == pytest.approx(stats.beta.mean(3, 2) - stats.beta.mean(1, 4))


def test_exposures_follow_their_groups(run):
    content = "ward,falls,days\neast,3,10\nwest,1,40\neast,4,20\nwest,2,5\n"
    flags = "--by ward --exposure-column days"
    means = [stats.gamma.mean(7.5, scale=1 / 30), stats.gamma.mean(3.5, scale=1 / 45)]
    assert [case["exact"]["mean"] for case in run(content, flags)] == pytest.approx(means)
    (case,) = run(content, f"{flags} --versus west")
    assert case["exact"]["mean"] == pytest.approx(np.subtract(*means))


def test_a_shorter_independent_column_leaves_nothing_out(read):
    assert read(WIDE, column="ctrl", versus="low").skipped == {}


def test_columns_of_unequal_lengths_stand_side_by_side(run):
    expected = [t_interval(GROUPS["low"]), t_interval(GROUPS["ctrl"])]
    cases = run(WIDE, "--column low --column ctrl")
    assert [case["exact"]["interval"] for case in cases] == expected
    settings = bayes_gui.read("d.csv", column=["low", 1]).settings()
    assert settings["groups"] == (("low", 4), ("ctrl", 5))
    assert not settings.get("left_out")


def test_columns_side_by_side_share_their_outcomes(run):
    cases = run("A,B,C\nno,yes,yes\nno,no,yes\nno,Yes,\n", "--column A --column B --column C")
    means = stats.beta.mean([1, 3, 3], [4, 2, 1])
    assert [case["exact"]["mean"] for case in cases] == pytest.approx(means)


def test_columns_with_one_name_stay_apart(read):
    reading = read("m (g),m (kg)\n1.5,2\n,4\n3,7\n", column=["A", "B"])
    assert reading.groups == [("m (g) (A)", 2), ("m (kg) (B)", 3)]
    assert (reading.unit, reading.settings()["left_out"]) == ("", {"blank": 1})
    assert "different units: g and kg" in reading.notes()[-1]


@pytest.mark.parametrize(
    ("last", "flags", "model", "mean"),
    [
        (1, "", "proportion", stats.beta.mean(4, 2)),
        (3, "", "mean", 3 / 4),
        (3, "--versus B", "mean", 3 / 4 - 1 / 4),
        (3, "--model proportion", "proportion", stats.beta.mean(4, 2)),
        (3, "--model rate", "rate", stats.gamma.mean(3.5, scale=1 / 4)),
    ],
)
def test_a_proportion_is_decided_by_all_groups_chosen_or_not(run, last, flags, model, mean):
    content = f"g,x\nA,1\nA,0\nA,1\nA,1\nB,0\nB,1\nB,0\nB,0\nC,{last}\nC,1\n"
    (case,) = run(content, f"--by g --group A {flags}")
    assert (case["model"], case["exact"]["mean"]) == (model, pytest.approx(mean))


@pytest.mark.parametrize(
    ("rows", "options", "groups"),
    [
        ("a,1.5 ,2 ,7 b,3 ,5", {}, {"a": [1.5, 2, 7], "b": [3, 5]}),
        ("a,1.5 ,2 b,NA ,3 , ,5", {}, {"a": [1.5, 2], "b": [3, 5]}),
        ("a, ,1.5 ,2 b, ,3 ,5", {}, {"a": [1.5, 2], "b": [3, 5]}),
        ("a,1.5 ,2 ,7 b,3 ,5", {"rows": "3-5"}, {"a": [2, 7], "b": [3]}),
        ("a,1.5 ,2 b,3 ,5 a,7 ,4", {}, {"a": [1.5, 2, 7, 4], "b": [3, 5]}),
        ("a,1 ,2 Mean,1.5 b,3 ,5 Mean,4", {"summary_rows": "skip"}, {"a": [1, 2], "b": [3, 5]}),
    ],
    ids=["plain", "missing values", "own rows", "chosen rows", "recurring", "subtotals"],
)
def test_a_label_on_its_groups_first_row_is_carried_down(read, rows, options, groups):
    reading = read("\n".join(["g,x", *rows.split()]), by="g", **options)
    assert reading.groups == [(name, len(values)) for name, values in groups.items()]
    assert reading.values.tolist() == [value for each in groups.values() for value in each]
    assert any("g (A) was carried down" in note for note in reading.notes())


@pytest.mark.parametrize("rows", ["a,1.5 a,2 ,7 b,3 b,5", "a,1.5 b,2 ,7 a,3 b,5"])
def test_a_forgotten_label_is_not_filled_in(read, rows):
    settings = read("\n".join(["g,x", *rows.split()]), by="g").settings()
    assert settings["left_out"] == {"unlabelled": 1}


def test_a_label_on_a_subtotal_serves_the_rows_under_it(read):
    content = "g,item,x\na,Total,3.5\n,p,1.5\n,q,2\nb,Total,8\n,p,3\n,q,5\n"
    assert read(content, by="g", summary_rows="skip").groups == [("a", 2), ("b", 2)]


@pytest.mark.parametrize("names", ["AA Aa aa", "AaBb aaBb aabb", "WT het null"])
def test_genotypes_stay_apart(read, names):
    content = "g,x\n" + "".join(f"{name},{i}.5\n" for i, name in enumerate(names.split() * 2))
    assert read(content, by="g").groups == [(name, 2) for name in names.split()]
    assert read(content, by="g", group=names.split()[2]).values.tolist() == [2.5, 5.5]
