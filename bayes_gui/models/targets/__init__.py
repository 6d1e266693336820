"""Densities that a model writes out itself, to be quick and precise at any scale."""
