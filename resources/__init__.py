"""The icon, the examples and the translations."""
