"""The one kind of error that is the user's to mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the cause; `field` names the setting, if one is at fault."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def naming(part: str) -> Iterator[None]:
    """Says in which part, such as a group, a mistake lies."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{part}: {error}" if part else str(error), error.field) from None
