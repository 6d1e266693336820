"""Unsaved work as a file, to outlast the process."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.storage import saved
from bayes_gui.storage.atomic import Stamp, stamp
from bayes_gui.text.errors import unread


class SavedFile(NamedTuple):
    """A saved experiment's file, as it was when this program last read or wrote it."""

    path: Path
    stamp: Stamp | None

    @classmethod
    def now(cls, path: Path) -> Self:
        return cls(Path(os.path.realpath(path)), stamp(path))


@dataclass(frozen=True)
class Work:
    experiments: tuple[Experiment, ...]
    """At most one for each source of data, the newest first."""
    display: Display
    unfinished: dict[str, dict[str, Any]]
    """For each source, settings as typed that make no experiment yet."""
    files: dict[str, SavedFile]
    data_file: Path | None

    def __bool__(self) -> bool:
        return bool(self.experiments or self.unfinished)


def dumps(work: Work) -> bytes:
    content = {
        "experiments": [saved.dumps(each, work.display) for each in work.experiments],
        "unfinished": work.unfinished,
        "files": {source: [str(file.path), file.stamp] for source, file in work.files.items()},
        "data_file": work.data_file and str(work.data_file),
    }
    # Values become the text that the panel's box would hold.
    return json.dumps(content, default=lambda values: " ".join(map(str, values))).encode()


def load(path: Path) -> Work:
    try:
        content = json.loads(path.read_bytes())
        opened = [saved.loads(text) for text in content["experiments"]]
        return Work(
            experiments=tuple(experiment for experiment, _display in opened),
            display=opened[0][1] if opened else Display(),
            unfinished={source: dict(typed) for source, typed in content["unfinished"].items()},
            files={
                source: SavedFile(Path(name), then and tuple(then))
                for source, (name, then) in content["files"].items()
            },
            data_file=content["data_file"] and Path(content["data_file"]),
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise unread(path, error) from None
