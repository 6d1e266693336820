"""The command line."""

from bayes_gui.cli.commands import main

__all__ = ["main"]
