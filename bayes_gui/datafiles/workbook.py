"""The sheets of an xlsx, xls or ods file."""

import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import TYPE_CHECKING

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .reading import MOST_BYTES, DecimalMark, too_many_bytes
from .sheet import Row, Sheet, Stored, in_blocks

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_MOST_CELLS = 30_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


class Workbook:
    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

        try:
            if data.startswith(_ZIP):
                _check_size(data)
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
        except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, RuntimeError) as error:
            raise _damaged() from error
        self.sheet_names = tuple(
            sheet.name
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        )
        self._sheets: dict[str, Sheet] = {}

    def sheet(self, name: str, decimal: DecimalMark | None) -> Sheet:
        from python_calamine import CalamineError

        if name not in self._sheets:
            try:
                cells = self._book.get_sheet_by_name(name, load_merged_cells=False)
            except CalamineError as error:
                raise _damaged() from error
            self._sheets[name] = Sheet(name, lambda: in_blocks(_rows(cells)))
        return self._sheets[name]


def _rows(cells: "CalamineSheet") -> Iterator[Row]:
    """Rows from A1, so that addresses are the spreadsheet's own."""
    if cells.start is None:
        return iter(())
    margin = [""] * cells.start[1]
    return ([*margin, *map(_text, row)] for row in cells.iter_rows(preserve_errors=True))


def _text(cell: object) -> str:
    """Dates, times, booleans and errors become text that is not a number."""
    if isinstance(cell, int | float) and not isinstance(cell, bool) and math.isfinite(cell):
        return Stored(repr(cell).removesuffix(".0"))
    return str(getattr(cell, "value", cell)).replace("\0", "")


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_BYTES:
            raise too_many_bytes()
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as part:
                    _check_extent(part.read(4096))


def _check_extent(start_of_sheet: bytes) -> None:
    """Every cell up to the last takes memory, so one stray cell far away could exhaust it."""
    if match := _LAST_CELL.search(start_of_sheet):
        width = sum((code - 64) * 26**place for place, code in enumerate(reversed(match[1])))
        if width * int(match[2]) > _MOST_CELLS:
            raise InputError(
                _(
                    "A sheet reaches to cell {cell}, which is too far to read. "
                    "Copy the data to a new workbook."
                ).format(cell=(match[1] + match[2]).decode())
            )


def _damaged() -> InputError:
    return InputError(_("The workbook is damaged, has a password, or is not xlsx, xls or ods."))
