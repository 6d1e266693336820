"""Measurements from people's files: the right values, or a question that names the cell.

A source (`text`, `workbook`) gives sheets of cells. `tables` and `headers` find the tables in a
sheet's first rows, and `columns` offers their columns. `scan` goes down one and gives each row a
state, `footer` and `codes` pick out what is no measurement, `doubts` applies the user's decisions,
`groups` divides the rows, and `measure` gives the reading.
"""

from .decisions import Decisions, Undecided
from .reading import Reading, Reason
from .source import Source, open_source, read_observations

__all__ = ["Decisions", "Reading", "Reason", "Source", "Undecided"]
__all__ += ["open_source", "read_observations"]
