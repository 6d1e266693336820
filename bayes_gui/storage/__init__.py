"""Saved experiments, the examples, and files written whole."""
