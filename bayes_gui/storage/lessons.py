"""The built-in course, and the order of lessons in it or in someone's own folder.

Each lesson is a saved experiment in `resources/examples`.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.settings import Experiment
from bayes_gui.storage import saved
from bayes_gui.text.language import N_, language

CHAPTERS = {
    N_("Bayes' rule"): ("globe", "counts", "conjugate", "robust-prior", "prediction", "coverage"),
    N_("Why Monte Carlo"): ("classic", "grid-and-laplace", "rejection", "dimension"),
    N_("Importance sampling"): ("likelihood-or-prior", "light-tails", "hidden-spike", "race"),
    N_("Markov chains"): ("step-size", "burn-in", "gibbs", "banana", "funnel"),
    N_("Variational Bayes"): ("two-modes", "mean-field"),
    N_("Real data"): ("cavendish", "darwin", "newcomb", "sleep", "bioassay"),
}
EXAMPLES = tuple(name for names in CHAPTERS.values() for name in names)
Origin = str | Path
"""The name of a built-in lesson, or the file of someone's own."""


def example(name: str) -> tuple[Experiment, Display]:
    """In the current language."""
    return saved.from_document(_document(name, language()))[:2]


def title_of(name: str) -> str:
    return str(_document(name, language())["lesson"]["title"])


def neighbour(origin: Origin, step: int) -> Origin | None:
    """The lesson after (1) or before (-1) this one. A folder's go by name, with 2 before 10."""
    if isinstance(origin, str):
        place = EXAMPLES.index(origin) + step
        return EXAMPLES[place] if 0 <= place < len(EXAMPLES) else None
    visible = origin.parent.glob("[!.]*.[tT][oO][mM][lL]")
    paths = sorted({origin, *visible}, key=_natural_order)[::step]
    return next(filter(_has_lesson, paths[paths.index(origin) + 1 :]), None)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: f"{int(digits[0]):020}", path.stem.casefold()), path.name


def _has_lesson(path: Path) -> bool:
    """Without parsing it, so that a lesson with a slip in it is reported, and not passed over."""
    return path.is_file() and bool(re.search(rb"(?m)^\W*\[\s*lesson\s*\]", path.read_bytes()))


@cache
def _document(name: str, code: str) -> dict[str, Any]:
    document = _read("examples", f"{name}.toml")
    if code != "en":
        for table, words in _read("translations", f"lessons-{code}.toml")[name].items():
            document = document | {table: document[table] | words}
    return document


@cache
def _read(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(f"bayes_gui_resources.{package}") / name).read_text("utf-8"))
