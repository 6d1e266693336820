"""The dialog that writes figures, movies and CSV."""
