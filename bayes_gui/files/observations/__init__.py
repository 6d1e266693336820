"""Measurements from people's files: the right values, or a question that names the cell.

A source (`text`, `workbook`) gives sheets of cells. `layout` finds the tables in a sheet's first
rows and `columns` offers their columns. `scan` goes down one of them, `foot` picks out notes and
totals, and `measure` settles every doubt or asks about it.
"""

from .columns import Column, candidates, find_columns
from .measure import read_column
from .reading import DecimalMark, Decisions, Reading, Reason, Skipped, SummaryRows, Undecided
from .source import Source, no_numbers, open_source, read_observations

__all__ = [
    "Column",
    "DecimalMark",
    "Decisions",
    "Reading",
    "Reason",
    "Skipped",
    "Source",
    "SummaryRows",
    "Undecided",
    "candidates",
    "find_columns",
    "no_numbers",
    "open_source",
    "read_column",
    "read_observations",
]
