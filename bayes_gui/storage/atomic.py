"""Files are written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _


def check_writable(path: Path) -> None:
    """Refuse at once what would fail after a long run."""
    if not os.path.isdir(path.parent):  # noqa: PTH112  Path.is_dir raises on too long a name.
        raise InputError(_("There is no folder “{folder}”.").format(folder=path.parent))
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(_("“{name}” is a folder.").format(name=path.name))
    if not os.access(path.parent, os.W_OK) or os.access(path, os.F_OK) > os.access(path, os.W_OK):
        raise InputError(_("“{name}” is read-only, or its folder is.").format(name=path.name))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".bayes-gui-{secrets.token_hex(6)}")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            _("“{name}” could not be written: {reason}").format(
                name=path.name, reason=error.strerror or error
            )
        ) from error
    finally:
        draft.unlink(missing_ok=True)
