"""Measurements from people's files: the right values, or a question that names the cell.

A source (`text`, `workbook`) gives sheets of cells. `tables` finds the tables in a sheet's first
rows and `columns` offers their columns. `scan` goes down one of them, `footer` picks out notes and
totals, and `measure` settles every doubt or asks about it.
"""

from .previews import Preview, preview
from .reading import DecimalMark, Decisions, Reading, Reason, Skipped, SummaryRows, Undecided
from .source import Source, open_source, read_observations

__all__ = [
    "DecimalMark",
    "Decisions",
    "Preview",
    "Reading",
    "Reason",
    "Skipped",
    "Source",
    "SummaryRows",
    "Undecided",
    "open_source",
    "preview",
    "read_observations",
]
