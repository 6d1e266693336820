"""Results in words and tables: to read, print, copy and check."""
