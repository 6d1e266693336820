"""The sheets of an xlsx, xls or ods file.

calamine gives the cells' values. What those do not tell is searched for in the XML, which is not
parsed, since a sheet may have a million rows. For xls, xlrd tells it.
"""

import html
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO, StringIO
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .decisions import Decisions
from .reading import check_size
from .sheet import Sheet, Stored

_ZIP, _OLE = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_CELLS = 30_000_000
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_HIDDEN_ROW = re.compile(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*>'
    rb"<f\b[^>]*(?:/>|>([^<]*)</f>)(?:<v ?/>|<v></v>)?</c>"
)


class Workbook:
    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _damage_explained():
            self._archive = _unpacked(data) if data.startswith(_ZIP) else None
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheet_names = tuple(sheet.name for sheet in sheets)
        self.visible_sheets = tuple(s.name for s in sheets if s.visible == SheetVisibleEnum.Visible)
        self._data, self._loaded = data, cache(self._load)

    def sheet(self, name: str, decisions: Decisions) -> Sheet:
        with _damage_explained():
            return self._loaded(name)

    def _load(self, name: str) -> Sheet:
        cells = self._book.get_sheet_by_name(name, load_merged_cells=False)
        rows: list[list[Any]] = cells.to_python(skip_empty_area=False, preserve_errors=True)
        sheet = Sheet(len(rows), lambda span: [[*map(_text, rows[index])] for index in span])
        place = self._book.sheet_names.index(name)
        if not self._archive:
            place = self.sheet_names.index(name)  # xlrd does not count charts.
            sheet.hidden_rows, sheet.percent_columns = _xls_markup(self._data, place)
        elif content := self._part("content.xml"):
            xml = content.split(b"<table:table ")[place + 1]
            sheet.hidden_rows, sheet.percent_columns = _ods_markup(xml)
        elif self._part("xl/workbook.xml"):
            xml = self._xlsx_sheet(place)
            if b"hidden=" in xml:
                sheet.hidden_rows = [int(row) - 1 for row in _HIDDEN_ROW.findall(xml)]
            sheet.percent_columns = _percent_columns(xml, self._part("xl/styles.xml"))
            _show_uncalculated(xml, rows)
            sheet.height = len(rows)
        return sheet

    def _part(self, name: str) -> bytes:
        archive = self._archive
        return archive.read(name) if archive and name in archive.namelist() else b""

    def _xlsx_sheet(self, place: int) -> bytes:
        entry = fromstring(self._part("xl/workbook.xml")).findall(".//{*}sheet")[place]
        link = next(value for name, value in entry.items() if name.endswith("}id"))
        links = fromstring(self._part("xl/_rels/workbook.xml.rels"))
        target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
        return self._part(target[1:] if target.startswith("/") else f"xl/{target}")


def _text(cell: object) -> str:
    """Dates, times, booleans and errors become text that is not a number."""
    if isinstance(cell, int | float) and not isinstance(cell, bool) and math.isfinite(cell):
        return Stored(repr(cell).removesuffix(".0"))
    return str(getattr(cell, "value", cell)).replace("\0", "")


def _percent_columns(xml: bytes, stylesheet: bytes) -> set[int]:
    styles = fromstring(stylesheet or b"<none/>")
    formats = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.findall("{*}numFmts/*")}
    formats |= {"9": "0%", "10": "0.00%"}  # These are built in.
    used = [formats.get(style.get("numFmtId"), "") for style in styles.findall("{*}cellXfs/*")]
    percent = b"|".join(b"%d" % i for i, code in enumerate(used) if _is_percent(code))
    cell = rb'c r="([A-Z]+)\d+"[^>]* s="(?:%b)"(?: t="n")?>' % percent
    return {*map(_column_number, {*re.findall(cell, xml)})} if percent else set()


def _show_uncalculated(xml: bytes, rows: list[list[Any]]) -> None:
    """Puts its own text in the cell of a formula with no saved result, which would look blank."""
    for letters, number, formula in _UNCALCULATED.findall(xml) if b"<f" in xml else ():
        rows += [[] for _row in range(len(rows), int(number))]
        row, column = rows[int(number) - 1], _column_number(letters)
        row += [""] * (column + 1 - len(row))
        row[column] = "=" + html.unescape(formula.decode(errors="replace"))


def _ods_markup(xml: bytes) -> tuple[list[int], set[int]]:
    """The hidden rows, and the columns with percentages."""
    hidden: list[int] = []
    percent: set[int] = set()
    row = column = 0
    for kind, attributes in re.findall(rb"<table:(?:covered-)?table-(row|cell)\b(?!-)([^>]*)", xml):
        count = int(found[1]) if (found := re.search(rb'-repeated="(\d{1,7})"', attributes)) else 1
        if re.search(rb'visibility="(collapse|filter)"', attributes):
            hidden += range(row, row + count)
        if b'value-type="percentage"' in attributes:
            percent.update(range(column, column + count))
        row, column = (row + count, 0) if kind == b"row" else (row, column + count)
    return hidden, percent


def _xls_markup(data: bytes, place: int) -> tuple[list[int], set[int]]:
    """The hidden rows, and the columns with percentages."""
    import xlrd

    options = {"formatting_info": True, "on_demand": True, "ignore_workbook_corruption": True}
    book = xlrd.open_workbook(file_contents=data, logfile=StringIO(), ragged_rows=True, **options)
    sheet, codes = book.sheet_by_index(place), book.format_map
    scales = [_is_percent(codes[style.format_key].format_str or "") for style in book.xf_list]
    cells = (each for row in sheet.get_rows() for each in enumerate(row))
    percent = {i for i, c in cells if c.ctype == xlrd.XL_CELL_NUMBER and scales[c.xf_index]}
    return [row for row, layout in sheet.rowinfo_map.items() if layout.hidden], percent


def _is_percent(format_code: str) -> bool:
    """A quoted % is only text: it does not scale."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", format_code)


def _column_number(letters: bytes) -> int:
    """0 for A, 26 for AA."""
    return sum((code - 64) * int(26**place) for place, code in enumerate(reversed(letters))) - 1


def _unpacked(data: bytes) -> ZipFile:
    archive = ZipFile(BytesIO(data))
    check_size(sum(part.file_size for part in archive.infolist()))
    # Every cell up to the last takes memory, so one stray cell far away could exhaust it.
    for name in filter(lambda name: name.startswith("xl/worksheets/"), archive.namelist()):
        with archive.open(name) as part:
            last = _LAST_CELL.search(part.read(4096))
        if last and (_column_number(last[1]) + 1) * int(last[2]) > _MOST_CELLS:
            message = _(
                "A sheet reaches to cell {cell}, which is too far to read. "
                "Copy the data to a new workbook."
            )
            raise InputError(message.format(cell=(last[1] + last[2]).decode()))
    return archive


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Four parsers raise errors of a dozen kinds on damaged bytes.
        message = _("The workbook is damaged, has a password, or is not xlsx, xls or ods.")
        raise InputError(message) from error
