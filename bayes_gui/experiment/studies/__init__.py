"""Many exact answers in a row, with no sampler: updating, coverage and evidence."""
