"""The dialog that reads a data file."""
