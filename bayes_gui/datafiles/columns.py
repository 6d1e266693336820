"""The columns that a sheet offers, and how one is picked."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from bayes_gui.text.language import _

from . import words
from .decisions import Decisions
from .headers import counts, with_header
from .labels import Vocabulary
from .numerals import is_number
from .reading import excerpt
from .sheet import Block, Row, Sheet, cell_at, filled, letters
from .tables import Table, find_tables, is_data

_ROW_NAME_HEADINGS = ("rownames", "row.names", "unnamed: 0", "...1")


@dataclass(frozen=True)
class Column:
    table: Table
    index: int

    @property
    def heading(self) -> str:
        return " ".join(cell_at(self.table.names, self.index).removeprefix(words.COMMENT).split())

    @property
    def name(self) -> str:
        name, unit = words.name_and_unit(self.heading)
        return name if unit == self.unit else self.heading

    @property
    def unit(self) -> str:
        under = words.bare_unit(cell_at(self.table.units, self.index))
        return under or words.name_and_unit(self.heading)[1]

    @property
    def label(self) -> str:
        """What to call the column in a list."""
        if self.table.sheet.transposed and not self.heading:
            return _("Row {number}").format(number=self.index + 1)
        if not self.heading:
            return _("Column {letter}").format(letter=letters(self.index))
        return f"{excerpt(self.heading)} ({letters(self.index)})"

    @cached_property
    def sample(self) -> list[str]:
        return [cell_at(row, self.index) for row in self.table.sample]

    @cached_property
    def is_numeric(self) -> bool:
        return self.index in self.table.measured and not self.is_worded

    @cached_property
    def is_worded(self) -> bool:
        """Whether it holds outcomes, such as yes and no."""
        numbers = sum(map(is_number, self.sample))
        return numbers * 4 < len(self.sample) and Vocabulary(self.sample).is_pair

    def blocks(self) -> Iterator[tuple[int, Block, int, list[str]]]:
        """Each block with its first row; and the column's cells in it, with theirs."""
        start, stop = self.table.start, self.table.stop
        for top, block in self.table.sheet.blocks(start, stop):
            first = max(start, top)
            yield top, block, first, block.column(self.index)[first - top : stop - top]

    def siblings(self, columns: Iterable["Column"]) -> list["Column"]:
        """The other columns of its table."""
        return [each for each in columns if each.table is self.table and each != self]

    def is_aside(self, row: Row, place: int) -> bool:
        """In an unnamed column on the right, a label belongs to the number after it."""
        is_unnamed = place > self.index and not cell_at(self.table.names, place).strip()
        return is_unnamed and is_number(cell_at(row, place + 1))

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
        return self.heading.lower() in ("", *_ROW_NAME_HEADINGS) and all(map(str.isdigit, labels))


def find_columns(sheet: Sheet, decisions: Decisions, wanted: Collection[str] = ()) -> list[Column]:
    """Every column of every table in the chosen rows. A lone row of values is one column."""
    keys = {words.folded(name) for name in wanted}
    tables = [with_header(table, decisions, keys) for table in _chosen(sheet, decisions, keys)]
    if len(tables) == 1 and not sheet.transposed and not decisions.rows:
        table = tables[0]
        rows = [index for index, row in table.head.items() if index >= table.start and is_data(row)]
        if len(rows) == 1 and len(table.measured) > 1 and len(filled(table.names)) < 2:
            return find_columns(sheet.row_as_column(rows[0]), decisions, wanted)
    remark = _("The numbers from row {row} belong to another table, and were not read.")
    columns = []
    for table in tables:
        others = [remark.format(row=other.start + 1) for other in tables if other is not table]
        table = replace(table, remarks=(*table.remarks, *others[:3]))
        places = {*filled(table.names), *table.measured}
        columns += [Column(table, index) for index in sorted(places)]
    return columns


def _chosen(sheet: Sheet, decisions: Decisions, keys: Collection[str]) -> list[Table]:
    """With rows given, only the table that has most of them."""
    rows = decisions.row_range
    tables = find_tables(sheet, rows, keys)
    if not (decisions.rows and tables):
        return tables
    table = max(tables, key=lambda t: min(t.stop, rows.stop) - max(t.start, rows.start))
    return [replace(table, stop=max(table.stop, rows.stop)) if rows.stop <= sheet.height else table]


def candidates(columns: list[Column], prefer_words: bool = False) -> list[Column]:
    """The columns that could be the measurements when none is named."""
    columns = [column for column in without_preamble(columns) if not column.holds_row_names]
    numeric = [column for column in columns if column.is_numeric]
    if prefer_words or all(column.counts_rows for column in numeric):
        return [column for column in columns if column.is_worded] or numeric
    return numeric


def without_preamble(columns: list[Column]) -> list[Column]:
    """Less the columns of a mere list, such as "Temperature, 21", above the real table."""
    tables = [*dict.fromkeys(column.table for column in columns)]
    preambles = [table for table in tables[:-1] if _is_preamble(table, tables[-1])]
    return [column for column in columns if column.table not in preambles]


def _is_preamble(table: Table, last: Table) -> bool:
    rows = [row for row in table.sample if filled(row)]
    if len(rows) >= len(last.sample) and len(filled(table.names)) > 1:
        return False
    widths = {len(filled(row)) for row in rows}
    are_settings = all("=" in row[0] or ":" in row[0] or row[0][:1] == "*" for row in rows)
    is_list = len(rows) == 1 or len(widths) > 1 or (widths == {2} and len(filled(last.names)) > 2)
    is_short_list = is_list and len(rows) < len(last.sample) and bool(filled(last.names))
    return all(words.is_name(row[0]) for row in rows) and (are_settings or is_short_list)


def named(columns: list[Column], name: str) -> list[Column]:
    """The columns with this heading, or failing that with this name before a unit."""
    key = words.folded(name)
    exact = [column for column in columns if column.heading == name.strip()]
    alike = [column for column in columns if words.folded(column.heading) == key]
    return exact or alike or [column for column in columns if words.folded(column.name) == key]


def at_position(columns: list[Column], position: str) -> list[Column]:
    """The columns with this letter, or this number from 1."""
    key = words.folded(position)
    return [c for c in columns if key in (letters(c.index).lower(), str(c.index + 1))]
