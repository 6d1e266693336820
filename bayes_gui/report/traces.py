"""The running estimates, or every draw, as tidy CSV at full precision."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, cycle, repeat
from pathlib import Path

import numpy as np

from bayes_gui.experiment.runner import Run
from bayes_gui.inference.arrays import Floats
from bayes_gui.report.quantities import several_quantities
from bayes_gui.report.records import inert
from bayes_gui.storage.atomic import replacing
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

MOST_DRAWS = 10_000_000
Rows = Iterable[Iterable[object]]


def write_traces(run: Run, path: Path, encoding: str = "utf-8") -> None:
    def blocks() -> Iterator[Rows]:
        yield [["case", "label", "method", "draws", "mean", "variance", "mcse", "ess"]]
        for case, trace in run.pairs:
            mean = trace.mean + (np.nan if case.exact.mean is None else 0)
            spreads = np.array([trace.variance, trace.error]) + (
                np.nan if case.exact.sd is None else 0
            )
            names = map(repeat, (case.place + 1, inert(case.label), case.method_name))
            columns = map(_cells, (mean, *spreads, trace.ess))
            yield zip(*names, run.draws.tolist(), *columns, strict=False)

    _write(path, blocks(), encoding)


def check_draws(total: int) -> None:
    if total > MOST_DRAWS:
        raise InputError(
            _("At most {most:,} draws can be written, over all cases.").format(most=MOST_DRAWS),
            "draws",
        )


def write_draws(
    run: Run, path: Path, advance: Callable[[int], object] = int, encoding: str = "utf-8"
) -> None:
    """The draws are not kept, so they are made again from the seed."""
    made = int(run.draws[-1])
    check_draws(made * len(run.cases))

    def blocks() -> Iterator[Rows]:
        several = several_quantities(run.experiment)
        value = "value" if several else run.cases[0].model.quantity.key
        yield [["case", "label", "draw", value, "log_weight", "chain", *["quantity"] * several]]
        for case in run.cases:
            if (sampler := case.sampler()) is None:
                continue
            numbers, chains = count(1), cycle(range(1, sampler.chains + 1))
            first, last = (case.place + 1, inert(case.label)), [case.model.quantity.key] * several
            for values, log_weights in sampler.followed(made):
                columns = zip(values.tolist(), log_weights.tolist(), numbers, chains, strict=False)
                yield ((*first, n, x, w, c, *last) for x, w, n, c in columns)
                advance(len(values))

    _write(path, blocks(), encoding)


def _cells(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.tolist()]


def _write(path: Path, blocks: Iterable[Rows], encoding: str) -> None:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding, newline="")
        csv.writer(text, lineterminator="\n").writerows(chain.from_iterable(blocks))
        text.detach()
