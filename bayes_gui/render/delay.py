"""A call that is put off for a moment."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Delay(QTimer):
    """Of the calls that come during the wait, only the last is made."""

    def __init__(self, parent: QObject, milliseconds: int, action: Callable[..., object]) -> None:
        super().__init__(parent, singleShot=True, interval=milliseconds)
        self._action = action
        self._arguments: tuple[object, ...] | None = None
        self.timeout.connect(self.flush)

    def call(self, *arguments: object) -> None:
        self._arguments = arguments
        if not self.isActive():
            self.start()

    def postpone(self) -> None:
        """As `call`, but the wait starts anew."""
        self._arguments = ()
        self.start()

    def flush(self) -> None:
        arguments = self._arguments
        self.cancel()
        if arguments is not None:
            self._action(*arguments)

    def cancel(self) -> None:
        self._arguments = None
        self.stop()
