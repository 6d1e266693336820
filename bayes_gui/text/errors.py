"""The one kind of error that is the user's to mend."""


class InputError(ValueError):
    """Bad input. The message names the cause; `field` names the setting, if one is at fault."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field
