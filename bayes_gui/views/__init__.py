"""The views of a run, as plain data."""
