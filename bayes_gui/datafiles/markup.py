"""What the cells' values do not tell, from the XML of an xlsx or ods file.

It is searched and not parsed, since a sheet may have a million rows.
"""

import html
import re
from collections.abc import Container
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

_BUILT_IN_PERCENT_FORMATS = ("9", "10")
_LITERAL = re.compile(r'"[^"]*"|\\.')  # A format's quoted % is only text: it does not scale.
_HIDDEN_ROW = re.compile(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*>'
    rb"<f\b[^>]*(?:/>|>([^<]*)</f>)(?:<v ?/>|<v></v>)?</c>"
)


@dataclass
class Markup:
    """`uncalculated` gives, by row, the column and the text of formulas with no saved result."""

    hidden_rows: list[int] = field(default_factory=list)
    percent_columns: Container[int] = ()
    uncalculated: dict[int, list[tuple[int, str]]] = field(default_factory=dict)


def read_markup(archive: ZipFile | None, sheet: int) -> Markup:
    if archive and "content.xml" in archive.namelist():
        return _of_ods(archive.read("content.xml").split(b"<table:table ")[sheet + 1])
    if archive and "xl/workbook.xml" in archive.namelist():
        return _of_xlsx(archive.read(_sheet_path(archive, sheet)), _percent_styles(archive))
    return Markup()


def column_number(letters: bytes) -> int:
    """0 for A, 26 for AA."""
    return sum((code - 64) * int(26**place) for place, code in enumerate(reversed(letters))) - 1


def _of_xlsx(xml: bytes, percent_styles: list[int]) -> Markup:
    markup = Markup([int(row) - 1 for row in _HIDDEN_ROW.findall(xml)] if b"hidden=" in xml else [])
    if styles := "|".join(map(str, percent_styles)).encode():
        cells = re.findall(rb'c r="([A-Z]+)\d+"[^>]* s="(?:%b)"(?: t="n")?>' % styles, xml)
        markup.percent_columns = set(map(column_number, set(cells)))
    for letters, row, formula in _UNCALCULATED.findall(xml) if b"<f" in xml else ():
        cell = column_number(letters), "=" + html.unescape(formula.decode(errors="replace"))
        markup.uncalculated.setdefault(int(row) - 1, []).append(cell)
    return markup


def _sheet_path(archive: ZipFile, sheet: int) -> str:
    entry = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")[sheet]
    link = next(value for name, value in entry.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _percent_styles(archive: ZipFile) -> list[int]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    percent = [*_BUILT_IN_PERCENT_FORMATS] + [
        each.get("numFmtId")
        for each in styles.findall("{*}numFmts/*")
        if "%" in _LITERAL.sub("", each.get("formatCode", ""))
    ]
    used = styles.findall("{*}cellXfs/*")
    return [index for index, style in enumerate(used) if style.get("numFmtId") in percent]


def _of_ods(xml: bytes) -> Markup:
    hidden: list[int] = []
    percent: set[int] = set()
    row = column = 0
    for kind, attributes in re.findall(rb"<table:(?:covered-)?table-(row|cell)\b(?!-)([^>]*)", xml):
        count = int(found[1]) if (found := re.search(rb'-repeated="(\d{1,7})"', attributes)) else 1
        if kind == b"row":
            if re.search(rb'visibility="(collapse|filter)"', attributes):
                hidden += range(row, row + count)
            row, column = row + count, 0
        else:
            if b'value-type="percentage"' in attributes:
                percent.update(range(column, column + count))
            column += count
    return Markup(hidden, percent)
