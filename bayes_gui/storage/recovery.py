"""Unsaved work as a file, to outlast the process."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from bayes_gui.declaration import Given
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.experiment.switching import Aside, Position, filled
from bayes_gui.models.choosing import USUAL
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
    experiment: Experiment
    display: Display
    aside: Aside
    unfinished: Given
    """Settings as typed that make no experiment yet."""
    file: SavedFile | None
    data_file: Path | None


def dumps(work: Work) -> bytes:
    source = work.experiment.source
    content = {
        "experiments": [saved.dumps(work.experiment, work.display, work.aside)],
        "unfinished": {source: work.unfinished} if work.unfinished else {},
        "files": {source: [str(work.file.path), work.file.stamp]} if work.file else {},
        "data_file": work.data_file and str(work.data_file),
    }
    # Values become the text that the panel's box would hold.
    return json.dumps(content, default=lambda values: " ".join(map(str, values))).encode()


def load(path: Path) -> Work:
    try:
        return _work(json.loads(path.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise unread(path, error) from None


def _work(content: dict[str, Any]) -> Work:
    """Version 0.2.0 kept an experiment, typed data and a file for each source, the newest
    experiment first. All but one of each are set aside."""
    opened = [saved.loads_whole(text) for text in content["experiments"]]
    experiment, display, aside = opened[0] if opened else (Experiment(), Display(), {})
    states = {Position.of(s): s for s in (each.experiment.settings() for each in opened[::-1])}
    unfinished: Given = {}
    for typed in content["unfinished"].values():
        position = Position.of(with_its_model := {"model": USUAL, **typed})
        unfinished = states[position] = states.get(position, {}) | with_its_model
    older = {position: filled(settings) for position, settings in states.items()}
    name, then = content["files"].get(experiment.source, (None, None))
    file = SavedFile(Path(name), then and tuple(then)) if name else None
    data_file = content["data_file"] and Path(content["data_file"])
    return Work(experiment, display, {**aside, **older}, unfinished, file, data_file)
