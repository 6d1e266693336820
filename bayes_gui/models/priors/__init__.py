"""Priors as users write them, their families, and those that the app suggests."""
