"""An experiment's lists, read from what the user gave."""

import re
from typing import Any

from bayes_gui.declaration import (
    checked_whole,
    chosen,
    each,
    one_line,
    parsed_by,
)
from bayes_gui.experiment.method_choice import MethodChoice
from bayes_gui.experiment.suggested import Marks
from bayes_gui.models.base.model import Model
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.expression import split_arguments
from bayes_gui.text.numbers import plain


def whole_numbers(most: int, optional: bool = False) -> Any:
    def parse(numbers: object) -> tuple[int, ...]:
        if isinstance(numbers, str):
            numbers = re.findall(r"[^\s,;]+", plain(numbers))
        return each(lambda number: checked_whole(number, 1, most), numbers)

    return parsed_by(parse, optional)


def priors(given: object) -> tuple[str, ...]:
    return each(lambda prior: str(Prior.parse(str(prior))), given)


def methods(given: object) -> tuple[str, ...]:
    return each(lambda method: str(MethodChoice.parse(str(method))), given)


def names(given: object) -> tuple[str, ...]:
    listed = split_arguments(",".join(each(one_line, given)).lower())
    return each(str, filter(None, listed))


def matching(patterns: object, problem: Model) -> tuple[str, ...]:
    """Its quantities that the patterns name, in their order."""
    keys, found = list(problem.with_every_unknown().quantities), list[str]()
    for pattern in names(patterns):
        form = re.escape(pattern).replace(r"\*", ".*")
        found += [key for key in keys if re.fullmatch(form, key)] or [
            chosen(pattern, keys, "parameters")
        ]
    return tuple(dict.fromkeys(found))


def marks(given: Any) -> Marks:
    return tuple((one_line(prior), one_line(recipe)) for prior, recipe in dict(given).items())
