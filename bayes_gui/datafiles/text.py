"""Delimited or space-aligned text as a sheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from io import StringIO
from itertools import chain

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .numerals import is_number
from .reading import MOST_BYTES, MOST_VALUES, DecimalMark, too_many_bytes, too_many_values
from .separator import SPACES, aligned_run, find_separator, split_aligned
from .sheet import Block, EvenRows, Rows, Sheet, in_blocks

_CHUNK = 1 << 16
_SAMPLE_LINES = 300
_SPARE_LINES = 1000
_EXCEL_HINT = re.compile(r"sep=([,;|\t])\n")


@dataclass(frozen=True)
class Text:
    """A source with one nameless sheet."""

    text: str
    pasted: bool = False
    sheet_names = ("",)

    @classmethod
    def of(cls, text: str, pasted: bool = False) -> "Text":
        if len(text) > MOST_BYTES:
            raise too_many_bytes()
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if text.count("\n") > MOST_VALUES + _SPARE_LINES:
            raise too_many_values()
        # Loggers leave NULs, and DOS an end-of-file mark.
        return cls(text.replace("\0", "").removeprefix("\ufeff").removesuffix("\x1a"), pasted)

    @classmethod
    def decoded(cls, data: bytes) -> "Text":
        import chardet

        encoding = chardet.detect(data, max_bytes=MOST_BYTES, prefer_superset=False)["encoding"]
        if encoding is None:
            raise InputError(_("The file is neither text nor a workbook (xlsx, xls or ods)."))
        return cls.of(data.decode(encoding, errors="replace"))

    def sheet(self, name: str, decimal: DecimalMark | None) -> Sheet:
        lines = self.text[:_CHUNK].split("\n")[:_SAMPLE_LINES]
        hint = _EXCEL_HINT.match(self.text)
        separator = hint[1] if hint else find_separator(lines, decimal, self.pasted)
        if separator == SPACES:
            blocks = partial(_aligned, self.text, aligned_run(lines)[1])
        else:
            blocks = partial(_quoted if '"' in self.text else _unquoted, self.text, separator)
        return Sheet(name, blocks, separator, has_comments="#" in self.text)


def _chunks(text: str) -> Iterator[str]:
    """Whole lines, few enough at a time that the window's thread is never kept waiting."""
    start = 0
    while start < len(text):
        stop = text.find("\n", start + _CHUNK) + 1 or len(text)
        yield text[start:stop].removesuffix("\n") + "\n"
        start = stop


def _unquoted(text: str, separator: str) -> Iterator[Block]:
    for chunk in _chunks(text):
        if not separator or separator not in chunk:
            yield EvenRows(chunk[:-1].split("\n"), 1, 1)
        else:
            marked = chunk.replace("\n", f"{separator}\0{separator}")
            cells = marked.split(separator)
            cells.pop()
            even = _even(cells, rows=(len(marked) - len(chunk)) // 2)
            yield even or Rows([s.split(separator) for s in chunk[:-1].split("\n")])


def _aligned(text: str, width: int) -> Iterator[Block]:
    for chunk in _chunks(text):
        plain = chunk.isascii() and not any(sign in chunk for sign in ('"', "(", "[", "#", ", "))
        even = _even(chunk.replace("\n", " \0 ").split(), chunk.count("\n")) if plain else None
        if even and even.width == width:
            yield even
        else:
            yield Rows([split_aligned(line, width) for line in chunk[:-1].split("\n")])


def _even(cells: list[str], rows: int) -> EvenRows | None:
    """The block, if the NULs that end its rows are evenly spaced."""
    width = cells.index("\0")
    is_even = cells[width :: width + 1] == ["\0"] * rows
    return EvenRows(cells, width, width + 1) if is_even else None


def _quoted(text: str, separator: str) -> Iterator[Block]:
    lines = chain.from_iterable(map(StringIO, _chunks(text)))
    reader = csv.reader(
        lines if separator else map(_as_one_cell, lines),
        delimiter=separator or ",",
        skipinitialspace=True,
    )
    lines_done = 0
    try:
        for block in in_blocks(reader):
            if reader.line_num > lines_done + len(block):
                _check_quotes(block, separator, lines_done + 1)
            lines_done = reader.line_num
            yield block
    except csv.Error as error:
        raise _unclosed_quote(lines_done + 1) from error


def _check_quotes(block: Rows, separator: str, line: int) -> None:
    """A cell may span lines, but one that holds whole rows began with a stray quotation mark."""
    for row in block.rows:
        for cell in (cell for cell in row if "\n" in cell):
            pieces = cell.replace("\n", separator).split(separator)
            breaks = cell.removesuffix("\n").count("\n") or 1
            if cell.count(separator) >= breaks * (len(row) - 1) and any(map(is_number, pieces)):
                raise _unclosed_quote(line)
            line += breaks
        line += 1


def _unclosed_quote(line: int) -> InputError:
    return InputError(
        _(
            "A quotation mark from line {line} on is not closed, and hides the rows after it."
        ).format(line=line)
    )


def _as_one_cell(line: str) -> str:
    return '"{}"'.format(line.strip().replace('"', ""))
