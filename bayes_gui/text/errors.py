"""The one kind of error that is the user's to mend."""

from collections.abc import Iterator
from contextlib import contextmanager

from bayes_gui.text.language import _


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


def unread(name: object, error: Exception) -> InputError:
    reason = error.strerror if isinstance(error, OSError) and error.strerror else error
    return InputError(_("“{name}” could not be read: {reason}").format(name=name, reason=reason))
