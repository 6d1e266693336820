"""The most that is read, set above what users really bring."""

MOST_VALUES = 5_000_000
MOST_BYTES = 200_000_000
