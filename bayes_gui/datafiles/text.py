"""Delimited or space-aligned text as a sheet."""

import csv
import locale
import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayes_gui.limits import MOST_BYTES, MOST_VALUES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .decisions import Decisions
from .numerals import has_number
from .reading import check_size, excerpt
from .separator import SPACES, aligned_run, choose_separator, split_aligned
from .sheet import Columns, Row, Sheet

_SAMPLE_CHARACTERS, _SAMPLE_LINES = 1 << 16, 300
_SPARE_LINES = 1000
_MARKUP = re.compile(r"\s*(<[!?]?(doctype|html|head|body|meta|table|xml)\b|MIME-Version)", re.I)
_LIST = re.compile(r"\s*+(?:\[|c\()([-+.,\deENAna\s]*+)[])]\s*")  # As Python or R writes one.
# A header above digits tells a detector little, so it is given few encodings to choose from.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1252", "cp932", locale.getencoding())
_NEITHER_QUOTE_NOR_BREAK = bytes(code for code in range(256) if code not in b'"\n')


@dataclass(frozen=True)
class Text:
    """A source with one nameless sheet."""

    text: str
    pasted: bool = False
    sheet_names = visible_sheets = ("",)

    @classmethod
    def of(cls, text: str, pasted: bool = False) -> "Text":
        check_size(len(text))
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        # Loggers leave NULs, and DOS an end-of-file mark.
        text = text.replace("\0", "").removeprefix("\ufeff").removesuffix("\x1a")
        if _MARKUP.match(text):
            raise InputError(_("This is a web page or XML. Save it as xlsx from a spreadsheet."))
        listed = _LIST.fullmatch(text)
        return cls(listed[1] if listed else text, pasted)

    @classmethod
    def decoded(cls, data: bytes, encoding: str | None) -> "Text":
        import chardet

        detect = partial(chardet.detect, include_encodings=_ENCODINGS, compat_names=False)
        if not (encoding := encoding or detect(data, max_bytes=MOST_BYTES)["encoding"]):
            raise InputError(_("The file is neither text nor a workbook (xlsx, xls or ods)."))
        try:
            return cls.of(data.decode(encoding, errors="replace"))
        except (LookupError, UnicodeError) as error:
            message = _("There is no encoding “{name}”. Try utf-8, cp1252 or cp932.")
            raise InputError(message.format(name=excerpt(encoding)), "encoding") from error

    def sheet(self, name: str, decisions: Decisions) -> Sheet:
        lines = self.text[:_SAMPLE_CHARACTERS].split("\n")[:_SAMPLE_LINES]
        separator = choose_separator(lines, decisions, self.pasted)
        if separator == SPACES:
            return _Lines(self.text, separator, aligned_run(lines)[1])
        return _Lines(_one_line_a_row(self.text, separator), separator)


class _Lines(Sheet):
    """Text with one row a line. `width` is the usual number of cells, if spaces align them."""

    def __init__(self, text: str, separator: str, width: int = 0) -> None:
        self._bytes, self._width = f"\n{text}\n".encode(errors="replace"), width
        is_break = np.frombuffer(self._bytes, np.uint8) == ord("\n")
        if np.count_nonzero(is_break) > MOST_VALUES + _SPARE_LINES:
            message = _("The data have more than {limit:,} values, which is the limit.")
            raise InputError(message.format(limit=MOST_VALUES))
        self._breaks = np.flatnonzero(is_break)
        height = len(self._breaks) - 1 - text.endswith("\n")
        super().__init__(height, self._split, separator, has_comments="#" in text)

    def columns(self, span: range) -> Columns:
        """Plain lines of equal width are split all at once, which is several times quicker."""
        text, separator = self._text(span), self.separator
        if not separator:
            return [text.split("\n")]
        if text := _plain(text, separator):
            marked = f"{text}{separator}\0".replace("\n", f"{separator}\0{separator}")
            cells = marked.split(None if separator == SPACES else separator)
            width = cells.index("\0")
            if cells[width :: width + 1] == ["\0"] * len(span) and self._width in (0, width):
                return [cells[column :: width + 1] for column in range(width)]
        return super().columns(span)

    def _text(self, span: range) -> str:
        return self._bytes[self._breaks[span.start] + 1 : self._breaks[span.stop]].decode()

    def _split(self, span: range) -> list[Row]:
        lines = self._text(span).split("\n")
        if self.separator == SPACES:
            return [split_aligned(line, self._width) for line in lines]
        reader = csv.reader(lines, delimiter=self.separator or "\0", skipinitialspace=True)
        try:
            rows: list[Row] = [row or [""] for row in reader]
        except csv.Error as error:
            raise InputError(_("A cell is too long to read.")) from error
        # A stray quotation mark must not take the next line with it.
        return rows if len(rows) == len(span) else [*map(self.row, span)]


def _plain(text: str, separator: str) -> str:
    """The text without quotation marks if then every separator parts cells, and otherwise ""."""
    if separator == SPACES:
        return text if text.isascii() and not any(s in text for s in (*'"([#', ", ")) else ""
    if '"' not in text:
        return text
    pieces = text.split('"')
    opened = text.count(f'{separator}"') + text.count('\n"') + text.startswith('"')
    is_idle = opened * 2 == len(pieces) - 1 and separator not in "".join(pieces[1::2])
    return "".join(pieces) if is_idle else ""


def _one_line_a_row(text: str, separator: str) -> str:
    """The text with spaces for the line breaks within quoted cells. One column needs no quotes."""
    if '"' not in text:
        return text
    if not separator:
        return text.replace('"', "")
    quotes = text.encode(errors="replace").translate(None, _NEITHER_QUOTE_NOR_BREAK)
    if b'"' not in quotes.replace(b'""', b""):  # Every line closes the quotes that it opens.
        return text

    def joined(cell: re.Match[str]) -> str:
        if "\n" not in cell[0] and cell["closed"]:
            return cell[0]
        # A cell that holds whole rows began with a stray quotation mark.
        is_data = has_number(cell[1].replace("\n", separator).split(separator))
        if not cell["closed"] or (is_data and cell[1].count(separator) >= cell[1].count("\n")):
            problem = _(
                "A quotation mark from line {line} on is not closed, and hides the rows after it."
            )
            raise InputError(problem.format(line=text.count("\n", 0, cell.start()) + 1))
        return cell[0].replace("\n", " ")

    quoted_cell = rf'(?<![^\n{re.escape(separator)}]) *"([^"]*(?:""[^"]*)*)(?P<closed>"?)'
    return re.sub(quoted_cell, joined, text)
