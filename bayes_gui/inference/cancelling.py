"""Giving up work whose result is no longer wanted."""

from collections.abc import Callable

Wish = Callable[[], bool]
"""Asked now and then during long work, as in "has the user cancelled?"."""
Told = Callable[[float], object]
"""Told now and then what share of some long work is done."""


class Cancelled(Exception):
    """The work was given up."""


def never() -> bool:
    return False


def check(cancelled: Wish) -> None:
    if cancelled():
        raise Cancelled
