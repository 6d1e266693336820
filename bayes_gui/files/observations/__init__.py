"""The user's measurements, from a file or the clipboard."""
