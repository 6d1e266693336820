"""Delimited or space-aligned text as a sheet."""

import csv
import locale
import re
from dataclasses import dataclass
from functools import partial

from bayes_gui.limits import MOST_BYTES, MOST_VALUES
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

from .decisions import Decisions
from .numerals import has_number
from .reading import check_size, excerpt
from .separator import SEPARATORS, SPACES, aligned_run, find_separator, split_aligned
from .sheet import Block, EvenRows, Rows, Sheet

_CHUNK = 1 << 16  # Little enough to split at once that the window's thread is never kept waiting.
_SAMPLE_LINES = 300
_SPARE_LINES = 1000
_EXCEL_HINT = re.compile(r"sep=([,;|\t])\n")
_MARKUP = re.compile(r"\s*(<[!?]?(doctype|html|head|body|meta|table|xml)\b|MIME-Version)", re.I)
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
        return cls(text, pasted)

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
        lines = self.text[:_CHUNK].split("\n")[:_SAMPLE_LINES]
        if decisions.separator:
            separator = _named_separator(decisions.separator)
        elif hint := _EXCEL_HINT.match(self.text):
            separator = hint[1]
        else:
            separator = find_separator(lines, decisions.decimal, self.pasted)
        if separator == SPACES:
            chunks, split = _chunks(self.text), partial(_aligned, width=aligned_run(lines)[1])
        else:
            chunks = _chunks(_one_line_a_row(self.text, separator))
            split = partial(_delimited, separator=separator)
        heights = [chunk.count("\n") for chunk in chunks]
        if sum(heights) > MOST_VALUES + _SPARE_LINES:
            message = _("The data have more than {limit:,} values, which is the limit.")
            raise InputError(message.format(limit=MOST_VALUES))
        return Sheet(heights, lambda index: split(chunks[index]), separator, has_comments=True)


def _named_separator(name: str) -> str:
    separator = SEPARATORS.get(name.lower(), name.replace("\\t", "\t"))
    if len(separator) > 1 or separator.isalnum() or separator in ('"', "\n", "\r", "\0"):
        message = _("The separator is one punctuation mark, or one of {names}.")
        raise InputError(message.format(names=", ".join(SEPARATORS)), "separator")
    return separator


def _chunks(text: str) -> list[str]:
    chunks, start = [], 0
    while start < len(text):
        stop = text.find("\n", start + _CHUNK) + 1 or len(text)
        chunks.append(text[start:stop].removesuffix("\n") + "\n")
        start = stop
    return chunks


def _delimited(chunk: str, separator: str) -> Block:
    if not separator or separator not in chunk:
        return EvenRows(chunk[:-1].replace('"', "").split("\n"), 1, 1, chunk)
    if '"' in chunk:
        pieces = chunk.split('"')
        opened = chunk.count(f'{separator}"') + chunk.count('\n"') + chunk.startswith('"')
        if opened * 2 != len(pieces) - 1 or separator in "".join(pieces[1::2]):
            reader = csv.reader(chunk[:-1].split("\n"), delimiter=separator, skipinitialspace=True)
            try:
                return Rows([*reader], chunk)
            except csv.Error as error:
                raise InputError(_("A cell is too long to read.")) from error
        chunk = "".join(pieces)  # The quotes protect nothing, so the quick way will do.
    marked = chunk.replace("\n", f"{separator}\0{separator}")
    cells = marked.split(separator)
    cells.pop()
    even = _even(cells, (len(marked) - len(chunk)) // 2, chunk)
    return even or Rows([line.split(separator) for line in chunk[:-1].split("\n")], chunk)


def _aligned(chunk: str, width: int) -> Block:
    if chunk.isascii() and not any(sign in chunk for sign in ('"', "(", "[", "#", ", ")):
        even = _even(chunk.replace("\n", " \0 ").split(), chunk.count("\n"), chunk)
        if even and even.width == width:
            return even
    return Rows([split_aligned(line, width) for line in chunk[:-1].split("\n")], chunk)


def _even(cells: list[str], rows: int, chunk: str) -> EvenRows | None:
    """The block, if the NULs that end its rows are evenly spaced."""
    width = cells.index("\0")
    is_even = cells[width :: width + 1] == ["\0"] * rows
    return EvenRows(cells, width, width + 1, chunk) if is_even else None


def _one_line_a_row(text: str, separator: str) -> str:
    """The text with spaces for the line breaks within quoted cells."""
    if not separator or '"' not in text:
        return text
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
