"""The columns that a sheet offers, and how one is picked."""

from collections.abc import Collection
from dataclasses import dataclass

from bayes_gui.text.language import _

from . import words
from .numerals import is_number
from .reading import excerpt
from .sheet import Sheet, cell_at, filled, letters
from .tables import Table, find_tables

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

    @property
    def is_numeric(self) -> bool:
        return self.index in self.table.numeric

    @property
    def counts_rows(self) -> bool:
        """Whether it starts 1, 2, 3, as a sample's number does."""
        return [cell_at(row, self.index).strip() for row in self.table.sample[:3]] == [
            "1",
            "2",
            "3",
        ]

    @property
    def holds_row_names(self) -> bool:
        """Whether this is the index that R or pandas writes first."""
        if self.index > 0 or not any(self.table.names[1:]):
            return False
        labels = [row[0].strip() for row in self.table.sample if row and is_number(row[0])]
        if self.heading.lower() == "index":
            return labels == [str(number) for number in range(len(labels))]
        return self.heading.lower() in ("", *_ROW_NAME_HEADINGS) and all(map(str.isdigit, labels))


def find_columns(sheet: Sheet, header: bool | None, wanted: Collection[str] = ()) -> list[Column]:
    """Every column of every table. A lone row of values is offered as a column."""
    keys = {words.folded(name) for name in wanted}
    tables = find_tables(sheet, header, keys)
    if len(tables) == 1 and _is_one_row(tables[0]):
        row = next(i for i, cells in enumerate(sheet.head) if any(map(is_number, cells)))
        tables = find_tables(sheet.row_as_column(row), header, keys)
    return [
        Column(table, index)
        for table in tables
        for index in sorted({*filled(table.names), *table.numeric})
    ]


def _is_one_row(table: Table) -> bool:
    rows = sum(any(map(is_number, row)) for row in table.sample)
    return rows == 1 and len(table.numeric) > 1 and len(filled(table.names)) < 2


def candidates(columns: list[Column]) -> list[Column]:
    """The columns that could be the measurements when none is named."""
    numeric = [column for column in columns if column.is_numeric and not column.holds_row_names]
    return [
        column
        for column in numeric
        if column.table is numeric[-1].table or not _is_preamble(column.table, numeric[-1].table)
    ]


def _is_preamble(table: Table, last: Table) -> bool:
    """Whether this is only a list such as "Temperature, 21" above the real table."""
    rows = [row for row in table.sample if filled(row)]
    is_title = len(rows) == 1 and not filled(table.names) and bool(filled(last.names))  # "Trial 3"
    return (
        len(rows) < len(last.sample)
        and (is_title or len(filled(last.names)) > 2)
        and all(len(filled(row)) <= 2 and words.is_name(row[0]) for row in rows)
    )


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
