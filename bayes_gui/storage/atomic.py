"""Files are written whole or not at all."""

import os
import secrets
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from stat import S_ISDIR
from typing import BinaryIO

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

Stamp = tuple[int, int]
"""A file's time of modification and its size."""

_drafts: set[Path] = set()


def stamp(path: Path) -> Stamp | None:
    """What tells that a file has been changed. None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def check_writable(path: Path) -> None:
    """Refuse at once what would fail after a long run."""
    if not os.path.isdir(path.parent):  # noqa: PTH112  Path.is_dir raises on too long a name.
        raise InputError(_("There is no folder “{folder}”.").format(folder=path.parent))
    try:
        is_folder = S_ISDIR(path.stat().st_mode)
    except FileNotFoundError:
        is_folder, read_only = False, False
    except OSError as error:
        raise _unwritten(path, error) from None
    else:
        read_only = not os.access(path, os.W_OK)
    if is_folder:
        raise InputError(_("“{name}” is a folder.").format(name=path.name))
    if read_only or not os.access(path.parent, os.W_OK):
        raise InputError(_("“{name}” is read-only, or its folder is.").format(name=path.name))


def check_spares(path: Path, data_file: Path | None) -> None:
    """Refuse to write over the file that the data came from, under any of its names."""
    if data_file and stamp(path) and stamp(data_file) and path.samefile(data_file):
        raise InputError(_("“{name}” is the data file.").format(name=path.name))


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".bayes-gui-{secrets.token_hex(6)}")
    _drafts.add(draft)
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(draft, target)
    except OSError as error:
        raise _unwritten(path, error) from error
    finally:
        _remove(draft)


def _put_in_place(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:  # All that Windows says of a file that is open elsewhere.
        message = _(
            "“{name}” could not be replaced. If it is open in another program, "
            "close it there and try again. ({reason})"
        )
        raise InputError(message.format(name=target.name, reason=error.strerror)) from error


def terminations() -> list[signal.Signals]:
    """The signals that ask this process to end: from `kill`, or a closed terminal or a logout."""
    asking = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    return [number for number in asking if signal.getsignal(number) != signal.SIG_IGN]  # nohup


def remove_drafts() -> None:
    """For a process that is about to end in the middle of writing."""
    for draft in list(_drafts):
        _remove(draft)


def _remove(draft: Path) -> None:
    with suppress(OSError):  # It has been renamed, or could never be made.
        draft.unlink()
    _drafts.discard(draft)


def _unwritten(path: Path, error: OSError) -> InputError:
    return InputError(
        _("“{name}” could not be written: {reason}").format(
            name=path.name, reason=error.strerror or error
        )
    )
