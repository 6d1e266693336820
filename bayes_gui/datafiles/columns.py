"""The columns that a sheet offers."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from bayes_gui.text.language import _

from . import words
from .decisions import Decisions
from .headers import read_header
from .labels import Vocabulary
from .numerals import counts, is_number
from .reading import excerpt
from .sheet import Row, Sheet, cell_at, filled, letters
from .tables import Table, find_tables, is_data

_ROW_NAME_HEADINGS = ("", "rownames", "row.names", "unnamed: 0", "...1")


@dataclass(unsafe_hash=True)
class Column:
    table: Table
    index: int

    def __post_init__(self) -> None:
        heading = cell_at(self.table.names, self.index).removeprefix(words.COMMENT)
        self.heading = " ".join(heading.split())
        name, unit = words.name_and_unit(self.heading)
        self.unit = words.bare_unit(cell_at(self.table.units, self.index))
        self.unit = self.unit or ("" if words.is_qualifier(unit) else unit)
        self.name = name if unit == self.unit else self.heading
        self.sample = [cell_at(row, self.index) for row in self.table.sample]

    @property
    def label(self) -> str:
        """What to call the column in a list."""
        if self.heading:
            return f"{excerpt(self.heading)} ({letters(self.index)})"
        if self.table.sheet.transposed:
            return _("Row {number}").format(number=self.index + 1)
        return _("Column {letter}").format(letter=letters(self.index))

    @cached_property
    def is_numeric(self) -> bool:
        return self.index in self.table.measured and not self.is_worded

    @cached_property
    def is_worded(self) -> bool:
        """Whether it holds outcomes, such as yes and no."""
        numbers = sum(map(is_number, self.sample))
        return numbers * 4 < len(self.sample) and Vocabulary(self.sample).is_pair

    @property
    def counts_rows(self) -> bool:
        """Whether it only numbers the rows."""
        return len(self.sample) > 2 and counts([cell.strip() for cell in self.sample if cell][:10])

    @property
    def holds_row_names(self) -> bool:
        """Whether this is the index that R or pandas writes first."""
        if self.index > 0 or not any(self.table.names[1:]):
            return False
        labels = [cell.strip() for cell in self.sample if is_number(cell)]
        if self.heading.lower() == "index":
            return counts(labels) and labels[:1] == ["0"]
        return self.heading.lower() in _ROW_NAME_HEADINGS and all(map(str.isdigit, labels))

    def siblings(self, columns: Iterable["Column"]) -> list["Column"]:
        """The other columns of its table."""
        return [each for each in columns if each.table is self.table and each != self]

    def is_aside(self, row: Row, place: int) -> bool:
        """In an unnamed column on the right, a label belongs to the number after it."""
        is_unnamed = place > self.index and not cell_at(self.table.names, place).strip()
        return is_unnamed and is_number(cell_at(row, place + 1))


def find_columns(sheet: Sheet, decisions: Decisions, wanted: Collection[str] = ()) -> list[Column]:
    """Every column of every table, or of the one with most of the chosen rows."""
    keys, chosen = {words.folded(name) for name in wanted}, decisions.row_range
    tables = find_tables(sheet, chosen, keys)
    if tables and decisions.rows:
        tables = [max(tables, key=lambda t: min(t.stop, chosen.stop) - max(t.start, chosen.start))]
        if tables[0].stop < chosen.stop <= sheet.height:
            tables[0].stop = chosen.stop
    for table in tables:
        read_header(table, decisions, keys)
    remark = _("The numbers from row {row} belong to another table, and were not read.")
    for table in tables:
        table.remarks += [remark.format(row=t.start + 1) for t in tables if t is not table][:3]
        table.is_preamble = table is not tables[-1] and _is_preamble(table, tables[-1])
    if len(tables) == 1 and not sheet.transposed and not decisions.rows:
        rows = [index for index, row in table.head.items() if index >= table.start and is_data(row)]
        if len(rows) == 1 and len(table.measured) > 1 and len(filled(table.names)) < 2:
            return find_columns(sheet.row_as_column(rows[0]), decisions, wanted)
    return [Column(t, index) for t in tables for index in sorted({*filled(t.names), *t.measured})]


def _is_preamble(table: Table, last: Table) -> bool:
    rows = [row for row in table.sample if filled(row)]
    if len(rows) >= len(last.sample) and len(filled(table.names)) > 1:
        return False
    widths = {len(filled(row)) for row in rows}
    are_settings = all("=" in row[0] or ":" in row[0] or row[0][:1] == "*" for row in rows)
    is_list = len(rows) == 1 or len(widths) > 1 or (widths == {2} and len(filled(last.names)) > 2)
    is_short_list = is_list and len(rows) < len(last.sample) and bool(filled(last.names))
    return all(words.is_name(row[0]) for row in rows) and (are_settings or is_short_list)


def candidates(columns: list[Column], prefer_words: bool = False) -> list[Column]:
    """The columns that could be the measurements when none is named."""
    columns = [each for each in columns if not (each.table.is_preamble or each.holds_row_names)]
    numeric = [column for column in columns if column.is_numeric]
    if prefer_words or all(column.counts_rows for column in numeric):
        return [column for column in columns if column.is_worded] or numeric
    return numeric
