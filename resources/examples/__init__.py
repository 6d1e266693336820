"""Saved experiments for the Examples menu."""
