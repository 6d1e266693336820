import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest

from bayes_gui.datafiles import read_observations
from bayes_gui.text.errors import InputError

OLD_FORMAT = Path(__file__).parents[1] / "fixtures" / "filtered.xls"


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return workbook


def test_a_title_and_a_units_row_give_the_name_and_the_unit(workbook):
    rows = [["Weighings"], [], ["Sample", "Mass"], [None, "mg"], ["a", 1.234], ["b", 987]]
    result = read_observations(workbook(data=rows))
    assert (result.values.tolist(), result.name, result.unit) == ([1.234, 987], "Mass", "mg")


@pytest.mark.parametrize(
    "cell", ["#DIV/0!", True, datetime.date(2024, 1, 5), datetime.time(1, 30), "<0.5"], ids=str
)
def test_a_cell_that_is_no_number_is_named_by_its_own_address(workbook, cell):
    path = workbook(data=[[], [], *([None, None, each] for each in ("x", 1, 5, cell))])
    with pytest.raises(InputError, match=r"C6 .*--skip-text"):
        read_observations(path)
    assert read_observations(path, skip_text=True).values.tolist() == [1, 5]


def test_numbers_stored_as_text_are_read_beside_true_ones(workbook):
    path = workbook(data=[["x"], [1.234], ["2,5"], ["#N/A"], [" 7 "]])
    assert read_observations(path).values.tolist() == [1.234, 2.5, 7]


def test_a_sheet_is_named_only_when_the_column_does_not_tell(workbook):
    path = workbook(first=[["x", "y"], [1, 2], [5, 7]], second=[["x", "z"], [3, 4], [8, 9]])
    assert read_observations(path, column="z").values.tolist() == [4, 9]
    assert read_observations(path, column="x", sheet=" Second").values.tolist() == [3, 8]
    for sheet in (None, "third"):
        with pytest.raises(InputError, match=r"first, second.*--sheet"):
            read_observations(path, column="x", sheet=sheet)


def test_an_open_document_spreadsheet_is_read(tmp_path):
    cells = ['office:value-type="string" office:string-value="x"']
    cells += [f'office:value-type="float" office:value="{value}"' for value in (1.5, 4)]
    rows = "".join(
        f"<table:table-row><table:table-cell {cell}></table:table-cell></table:table-row>"
        for cell in cells
    )
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')
    result = read_observations(tmp_path / "data.ods")
    assert (result.name, result.values.tolist()) == ("x", [1.5, 4])


def test_a_damaged_workbook_gives_its_values_or_a_message(workbook):
    path = workbook(data=[["x"], [1], [5]])
    sound = path.read_bytes()
    for place in range(4, len(sound), 37):
        for damaged in (sound[:place], sound[:place] + b"\xff" + sound[place + 1 :]):
            path.write_bytes(damaged)
            try:
                values = read_observations(path).values.tolist()
            except InputError:
                continue
            assert values == [1, 5]


def test_the_limit_applies_to_the_unpacked_size(workbook):
    path = workbook(data=[["x"], [1], [5]])
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/padding.xml", "w") as part,
    ):
        for megabyte in [bytes(10**6)] * 201:
            part.write(megabyte)
    with pytest.raises(InputError, match="200 MB"):
        read_observations(path)


def test_a_stray_cell_in_the_far_corner_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "data.xlsx")
    with pytest.raises(InputError, match="XFD1048576"):
        read_observations(tmp_path / "data.xlsx")


def edited(path, change):
    book = openpyxl.load_workbook(path)
    change(book)
    book.save(path)
    return path


def test_a_hidden_sheet_is_read_only_by_name(workbook):
    path = workbook(old=[["x", "y"], [9, 9], [7, 8]], new=[["x"], [1], [5]])
    edited(path, lambda book: setattr(book["old"], "sheet_state", "hidden"))
    assert read_observations(path).values.tolist() == [1, 5]
    assert read_observations(path, sheet="old", column="y").values.tolist() == [9, 8]
    with pytest.raises(InputError, match="no column"):
        read_observations(path, column="y")


def test_hidden_rows_are_asked_about_on_their_own_sheet_only(workbook):
    path = workbook(a=[[], ["x"], [1], [2], [7]], b=[["y"], [1], [2], [7]])
    edited(path, lambda book: setattr(book["a"].row_dimensions[4], "hidden", True))
    with pytest.raises(InputError, match=r"A4 .*--hidden-rows"):
        read_observations(path, column="x")
    skipped = read_observations(path, column="x", hidden_rows="skip")
    assert (skipped.values.tolist(), skipped.settings()["left_out"]) == ([1, 7], {"hidden": 1})
    assert read_observations(path, column="x", hidden_rows="keep").values.tolist() == [1, 2, 7]
    assert read_observations(path, column="y").values.tolist() == [1, 2, 7]


@pytest.mark.parametrize(
    ("shown", "unit"), [("0%", ""), ("0.0%", ""), ('0.0"%"', "%"), ("0.0", "%")]
)
def test_a_fraction_shown_as_a_percentage_has_no_unit(workbook, shown, unit):
    def change(book):
        for cell in book["data"]["A"]:
            cell.number_format = shown

    path = edited(workbook(data=[["a (%)", "b (%)"], [0.125, 0.5], [1.5, 0.7]]), change)
    result = read_observations(path, column="a")
    assert (result.values.tolist(), result.unit) == ([0.125, 1.5], unit)
    assert read_observations(path, column="b").unit == "%"


@pytest.mark.parametrize("place", [1, 2, 3])
def test_a_formula_with_no_saved_result_is_not_blank(workbook, place):
    rows = [["x"], [1], [5]]
    rows.insert(place, ["=IF(1<2, 3, 4)"])
    with pytest.raises(InputError, match=rf"A{place + 1} .*1<2.*not saved"):
        read_observations(workbook(data=rows))


def test_booleans_are_outcomes(workbook):
    assert read_observations(workbook(data=[["ok"], [True], [False]])).values.tolist() == [1, 0]


def test_an_open_document_tells_its_hidden_rows_and_percentages(tmp_path):
    def row(cell, attributes=""):
        margin = '<table:table-cell table:number-columns-repeated="2"></table:table-cell>'
        cells = f"{margin}<table:table-cell {cell}></table:table-cell>"
        return f"<table:table-row{attributes}>{cells}</table:table-row>"

    share = 'office:value-type="percentage" office:value="{}"'.format
    rows = row('office:value-type="string" office:string-value="x (%)"')
    rows += row(share(0.5), ' table:number-rows-repeated="2"')
    rows += row(share(0.9), ' table:visibility="filter"') + row(share(0.25))
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')
    result = read_observations(tmp_path / "data.ods", hidden_rows="skip")
    assert (result.values.tolist(), result.unit) == ([0.5, 0.5, 0.25], "")


def test_an_xls_file_tells_its_hidden_rows_and_percentages():
    with pytest.raises(InputError, match=r"A4 .*--hidden-rows"):
        read_observations(OLD_FORMAT, column="share")
    shares = read_observations(OLD_FORMAT, column="share", hidden_rows="skip")
    assert (shares.values.tolist(), shares.unit) == ([0.125, 0.25], "")
    doses = read_observations(OLD_FORMAT, column="dose", hidden_rows="keep")
    assert (doses.values.tolist(), doses.unit) == ([1.5, 8, 2.5], "%")
    assert read_observations(OLD_FORMAT, column="y").values.tolist() == [1, 2, 7]
