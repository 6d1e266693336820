"""The sheets of an xlsx, xls or ods file."""

import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from xml.etree.ElementTree import ParseError

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .decisions import Decisions
from .markup import column_number, read_markup
from .reading import check_size
from .sheet import Row, Sheet, Stored

_ZIP, _OLE = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_MOST_CELLS = 30_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, RuntimeError, ParseError, KeyError, EOFError)


class Workbook:
    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _damage_explained():
            self._archive = _unpacked(data) if data.startswith(_ZIP) else None
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheet_names = tuple(sheet.name for sheet in sheets)
        self.visible_sheets = tuple(s.name for s in sheets if s.visible == SheetVisibleEnum.Visible)
        self._loaded = cache(self._load)

    def sheet(self, name: str, decisions: Decisions) -> Sheet:
        with _damage_explained():
            return self._loaded(name)

    def _load(self, name: str) -> Sheet:
        cells = self._book.get_sheet_by_name(name, load_merged_cells=False)
        markup = read_markup(self._archive, self._book.sheet_names.index(name))
        rows = [*cells.iter_rows(preserve_errors=True)] if cells.start else []
        margin = [""] * (cells.start or (0, 0))[1]  # So that addresses are the spreadsheet's own.

        def row(index: int) -> Row:
            texts = [*margin, *map(_text, rows[index])] if index < len(rows) else []
            for column, formula in markup.uncalculated.get(index, ()):
                texts += [""] * (column + 1 - len(texts))
                texts[column] = formula
            return texts

        sheet = Sheet.of(max(len(rows), max(markup.uncalculated, default=-1) + 1), row)
        sheet.hidden_rows, sheet.percent_columns = markup.hidden_rows, markup.percent_columns
        return sheet


def _text(cell: object) -> str:
    """Dates, times, booleans and errors become text that is not a number."""
    if isinstance(cell, int | float) and not isinstance(cell, bool) and math.isfinite(cell):
        return Stored(repr(cell).removesuffix(".0"))
    return str(getattr(cell, "value", cell)).replace("\0", "")


def _unpacked(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(BytesIO(data))
    check_size(sum(part.file_size for part in archive.infolist()))
    # Every cell up to the last takes memory, so one stray cell far away could exhaust it.
    for name in filter(lambda name: name.startswith("xl/worksheets/"), archive.namelist()):
        with archive.open(name) as part:
            last = _LAST_CELL.search(part.read(4096))
        if last and (column_number(last[1]) + 1) * int(last[2]) > _MOST_CELLS:
            message = _(
                "A sheet reaches to cell {cell}, which is too far to read. "
                "Copy the data to a new workbook."
            )
            raise InputError(message.format(cell=(last[1] + last[2]).decode()))
    return archive


@contextmanager
def _damage_explained() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except (CalamineError, *_DAMAGE) as error:
        message = _("The workbook is damaged, has a password, or is not xlsx, xls or ods.")
        raise InputError(message) from error
