"""Subtotals and footers are left out, and the values around them are not."""

import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_gui.datafiles import Undecided

MASSES = [5.12, 4.98, 5.21, 5.05, 4.91, 5.33, 5.08, 5.17, 4.95, 5.26, 5.02, 5.14]
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lee"]
LABELS = {
    "numbers": [str(number) for number in range(1, 13)],
    "codes": [f"S{number}" for number in range(1, 13)],
    "dates": [f"2026-03-{day:02}" for day in range(1, 13)],
    "names": NAMES,
    "groups": ["control"] * 6 + ["treated"] * 6,
}
MEAN, SD = f"{statistics.mean(MASSES):.3f}", f"{statistics.stdev(MASSES):.4f}"
FOOTERS = {
    "unknown last": [("Mean", MEAN), ("SD", SD), ("Skewness", 0.21), ("Kurtosis", -0.9)],
    "unknown between": [("Average", MEAN), ("Spread", 0.42), ("SEM", 0.037)],
    "symbols": [("x̄", "5.10"), ("s", SD), ("%RSD", 2.5)],
    "count first": [("n", 12), ("Mean", MEAN), ("SD", SD), ("95% CI", 0.08)],
    "another language": [("Среднее", MEAN), ("СКО", SD)],
    "another language, count first": [("Anzahl", 12), ("MW", MEAN), ("Stabw", SD)],
    "no labels": [("", MEAN), ("", SD)],
    "a label that recurs after a gap": [("", ""), ("blank", 5.0), ("blank", 5.1), ("blank", 5.2)],
    "after a gap": [("", ""), ("Humidity", 40), ("Pressure", 1013)],
}


def table(rows):
    return "id,mass\n" + "".join(f"{label},{value}\n" for label, value in rows)


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("footer", FOOTERS.values(), ids=FOOTERS)
def test_a_footer_is_asked_about_and_skipped_whole(read, labels, footer):
    content = table([*zip(labels, MASSES, strict=True), *footer])
    with pytest.raises(Undecided, match="--summary-rows"):
        read(content, column="mass")
    assert read(content, column="mass", summary_rows="skip").values.tolist() == MASSES


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("place", [3, 6, 10, 11])
@pytest.mark.parametrize("summaries", [[("Subtotal", 30)], [("Mean", 5.1), ("SD", 0.1)]])
def test_a_subtotal_drops_only_itself(read, labels, place, summaries):
    rows = [*zip(labels, MASSES, strict=True)]
    rows[place:place] = summaries
    assert read(table(rows), column="mass", summary_rows="skip").values.tolist() == MASSES


@pytest.mark.parametrize(
    "footer",
    [[("s", SD), ("x̄", MEAN)], [("blank", 0.01), ("blank", 0.02)], [("LOD", 0.01), ("LOQ", 0.03)]],
)
def test_last_rows_unlike_the_data_in_label_and_value_are_a_footer(read, footer):
    content = table([*zip(LABELS["codes"], MASSES, strict=True), *footer])
    with pytest.raises(Undecided, match="B14"):
        read(content)
    assert read(content, summary_rows="skip").values.tolist() == MASSES


def test_a_new_series_of_labels_after_a_subtotal_is_data(read):
    rows = [*zip([*"123456", *LABELS["codes"][:6]], MASSES, strict=True)]
    rows.insert(6, ("Subtotal", 30.6))
    assert read(table(rows), column="mass", summary_rows="skip").values.tolist() == MASSES


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("id,x\n1,2\n2,7\n3,3\n\n4,4\n5,9\nTotal,25\n", [2, 7, 3, 4, 9]),
        ("id,x\nA1,5\nctl,6\nx7y,6\n", [5, 6, 6]),
        ("x,ok\n86,Y\n43,Y\n83,N\n", [86, 43, 83]),
        ("x\n1\n5\n9\n-----\n15\n", [1, 5, 9]),
    ],
)
def test_a_value_near_the_mean_needs_a_further_sign_to_be_skipped(read, content, values):
    assert read(content, column="x", summary_rows="skip").values.tolist() == values


@pytest.mark.parametrize("row", ["2026,Subtotal,3000,", ",,3000,Subtotal", "2026,小計,3000,"])
def test_a_deep_subtotal_is_found_whichever_column_has_its_label(read, row):
    half = "2026,north,1.5,ok\n" * 9000
    content = f"year,site,x,note\n{half}{row}\n{half}"
    with pytest.raises(Undecided, match="C9002"):
        read(content, column="x")
    assert read(content, column="x", summary_rows="skip").values.tolist() == [1.5] * 18_000


def test_leaving_out_a_value_does_not_hide_an_unlabelled_sum(read):
    with pytest.raises(Undecided, match="A5"):
        read("x\n1.1\n2.2\n4.4\n7.7\n", unticked=frozenset({(1, 0)}))


@given(
    st.lists(st.integers(400, 600), min_size=12, max_size=12),
    st.sampled_from([*LABELS.values()]),
)
def test_plain_data_are_never_taken_for_a_footer(read, hundredths, labels):
    values = [number / 100 + 0.001 for number in hundredths]
    rows = [(label, f"{value:.3f}") for label, value in zip(labels, values, strict=True)]
    assert read(table(rows), column="mass").values.tolist() == pytest.approx(values, rel=1e-15)


def test_groups_with_gaps_between_them_are_data(read):
    rows = [*zip(["ctrl"] * 5 + ["low"] * 4 + ["high"] * 3, MASSES, strict=True)]
    content = table([*rows[:5], ("", ""), *rows[5:9], ("", ""), *rows[9:]])
    assert read(content, column="mass").values.tolist() == MASSES


@pytest.mark.parametrize(
    ("labels", "footer"),
    [("groups", [("x̄", MEAN), ("s", 5.2)]), ("codes", [("", ""), ("Humidity", 40)])],
)
def test_a_footer_is_found_under_groups_and_after_a_second_gap(read, labels, footer):
    rows = [*zip(LABELS[labels], MASSES, strict=True), *footer]
    rows.insert(6, ("", ""))
    assert read(table(rows), column="mass", summary_rows="skip").values.tolist() == MASSES


@given(
    st.lists(st.integers(100, 900), min_size=5, max_size=12, unique=True),
    st.sampled_from([*LABELS.values(), [""] * 12]),
    st.sampled_from(["mean SD", "n mean SD", "mean SD SE", "sum mean", "SD mean"]),
    st.booleans(),
)
def test_statistics_are_a_footer_whatever_they_are_called(read, tenths, labels, kinds, is_labelled):
    values = [number / 10 for number in tenths]
    sd = statistics.stdev(values)
    known = {"n": len(values), "sum": sum(values), "mean": statistics.mean(values), "SD": sd}
    known["SE"] = sd / len(values) ** 0.5
    unknown_words = ["Alef", "Bet", "Gimel"] if is_labelled else [""] * 3
    footer = zip(unknown_words, (f"{known[kind]:.4f}" for kind in kinds.split()), strict=False)
    content = table([*zip(labels, values, strict=False), *footer])
    with pytest.raises(Undecided, match="--summary-rows"):
        read(content, column="mass")
    assert read(content, column="mass", summary_rows="skip").values.tolist() == values


def test_a_footer_sums_up_the_data_without_their_subtotals(read):
    rows = [*zip(NAMES, MASSES, strict=True), ("Alef", MEAN), ("Bet", SD)]
    rows.insert(6, ("Subtotal", 30.6))
    assert read(table(rows), summary_rows="skip").values.tolist() == MASSES


@pytest.mark.parametrize(
    ("content", "cell"),
    [
        ("Gain,5\n\n" + table(zip(NAMES, MASSES, strict=True)).removeprefix("id,mass\n"), "B1"),
        (table([("Gain", 21), ("", ""), *zip(NAMES, MASSES, strict=True)]), "B2"),
        (table([*zip(LABELS["codes"], MASSES, strict=True), ("blank", 5.0)]), "B14"),
        (table([*(("", mass) for mass in MASSES), ("", ""), ("", 140)]), "B15"),
        (
            table([*zip(["Max", *NAMES[1:]], MASSES, strict=True), ("Min", 4.9), ("Max", 5.3)]),
            "B14",
        ),
    ],
    ids=["a setting", "a far setting", "a word under codes", "far under a gap", "Max twice"],
)
def test_a_row_that_stands_apart_at_either_end_is_asked_about(read, content, cell):
    with pytest.raises(Undecided, match=f"{cell} .*--summary-rows"):
        read(content)
    assert read(content, summary_rows="skip").values.tolist() == MASSES


@given(st.lists(st.integers(0, 1), min_size=4, max_size=30))
def test_tosses_are_no_statistics_of_each_other(read, tosses):
    assert read("x\n" + "\n".join(map(str, tosses))).values.tolist() == tosses


@pytest.mark.parametrize(
    ("each", "last"),
    [("{} Ergebnis", "Gesamtergebnis"), ("Sous-total {}", "Total général"), ("{} 集計", "総計")],
)
def test_a_spreadsheets_subtotals_are_known_in_other_languages(read, each, last):
    rows = [*zip(LABELS["groups"], MASSES, strict=True), (each.format("treated"), 30), (last, 61)]
    rows.insert(6, (each.format("control"), 31))
    assert read(table(rows), summary_rows="skip").values.tolist() == MASSES


@pytest.mark.parametrize("size", [2, 3, 4, 6])
@pytest.mark.parametrize("summary", [sum, statistics.mean])
@pytest.mark.parametrize("is_first", [False, True])
def test_a_summary_of_each_block_needs_no_label(read, size, summary, is_first):
    rows = []
    for start in range(0, len(MASSES), size):
        block = MASSES[start : start + size]
        block.insert(0 if is_first else size, round(summary(block), 6))
        rows += [("", value) for value in block]
    with pytest.raises(Undecided, match="--summary-rows"):
        read(table(rows))
    assert read(table(rows), summary_rows="skip").values.tolist() == MASSES


@pytest.mark.parametrize(
    ("kind", "summary"),
    [("Count", len), ("Max", max), ("Min", min), ("StdDev", statistics.stdev)],
)
def test_a_spreadsheets_subtotals_may_be_any_statistic(read, kind, summary):
    rows = []
    for group, values in {"A": MASSES[:5], "B": MASSES[5:]}.items():
        rows += [*((group, value) for value in values), (f"{group} {kind}", summary(values))]
    content = table([*rows, (f"Grand {kind}", summary(MASSES))])
    with pytest.raises(Undecided, match=f"A {kind}"):
        read(content, column="mass")
    assert read(content, column="mass", summary_rows="skip").values.tolist() == MASSES


@pytest.mark.parametrize("label", ["{group} {kind}", "{kind} of {group}", "{kind} ({group})"])
def test_statistics_beside_a_subtotal_may_name_its_group(read, label):
    rows = []
    for group, values in {"Low dose": MASSES[:5], "High dose": MASSES[5:]}.items():
        summaries = {"Mean": 5.1, "SD": 0.1, "n": len(values)}.items()
        rows += [(group, value) for value in values]
        rows += [(label.format(group=group, kind=kind), value) for kind, value in summaries]
    assert read(table(rows), column="mass", summary_rows="skip").values.tolist() == MASSES


def test_counts_are_subtotals_in_german_too(read):
    rows = [*(("A", mass) for mass in MASSES[:5]), ("A Anzahl", 5)]
    rows += [*(("B", mass) for mass in MASSES[5:]), ("B Anzahl", 7), ("Gesamtanzahl", 12)]
    assert read(table(rows), column="mass", summary_rows="skip").values.tolist() == MASSES


def test_labels_that_end_in_a_statistic_are_data_without_a_grand_total(read):
    labels = [f"{5 * number} min" for number in range(11)] + ["Grand Rapids"]
    content = table(zip(labels[::-1], MASSES, strict=True))
    assert read(content, column="mass").values.tolist() == MASSES


def test_a_last_label_that_starts_with_grand_need_not_be_a_total(read):
    content = table(zip([*NAMES[:10], "Cedar Rapids", "Grand Rapids"], MASSES, strict=True))
    assert read(content, column="mass").values.tolist() == MASSES


@given(st.lists(st.integers(7, 9), min_size=3, max_size=8), st.integers(1, 3))
def test_a_value_like_the_others_outlasts_a_subtotal_though_it_is_their_mean(read, above, count):
    values = [8, *above, *[8] * count]
    rows = [*zip(NAMES, values, strict=False)]
    rows.insert(-count, ("Subtotal", 8 + sum(above)))
    assert read(table(rows), column="mass", summary_rows="skip").values.tolist() == values


def test_a_first_row_that_sums_the_rest_is_asked_about(read):
    content = table([("Country", 171), *zip(NAMES, [23, 31, 27, 35, 29, 26], strict=False)])
    with pytest.raises(Undecided, match="B2"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "id,x,note\n1,12.1,\n2,11.8,mean of two\n3,12.6,\n4,13,\nMean,12.4,\n",
        "diet,x\nHFD,12.1\nSD,11.8\nSD,12.6\nSD,13\nMean,12.4\n",
    ],
    ids=["a remark", "a group"],
)
def test_data_that_only_mention_a_statistic_outlast_a_footer(read, content):
    assert read(content, column="x", summary_rows="skip").values.tolist() == [12.1, 11.8, 12.6, 13]


def test_names_above_a_few_numbers_are_no_settings(read):
    content = table(zip([*NAMES[:8], *"1234"], MASSES, strict=True)).removeprefix("id,mass\n")
    with pytest.raises(Undecided, match="--header"):
        read(content, column="B")
    assert read(content, column="B", header=False).values.tolist() == MASSES
