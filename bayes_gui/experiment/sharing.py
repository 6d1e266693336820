"""One sampler's draws serve every quantity of its problem."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from bayes_gui.experiment.cases import Case
from bayes_gui.experiment.settings import MOST_CASES
from bayes_gui.inference.cancelling import Told, Wish, never
from bayes_gui.inference.method import BLOCK, Sampler
from bayes_gui.inference.tally import Tally
from bayes_gui.inference.trace import Trace
from bayes_gui.models.base.model import Model
from bayes_gui.text.errors import InputError


class Tracer:
    """Of some cases that differ only in what they follow. An approximation is done at once."""

    def __init__(
        self,
        cases: Sequence[Case],
        spare: bool = False,
        cancelled: Wish = never,
        warmed: Told = float,
    ) -> None:
        """With `spare`, the other quantities are tallied too, in case they are followed next."""
        first, self._tallies, self._begun = cases[0], dict[str, Tally](), False
        self._done: dict[str, Trace] = {}
        for case in cases:
            if isinstance(started := case.start(cancelled, warmed), Sampler):
                break
            self._done[case.model.quantity.key] = started
        else:
            return
        self._sampler, self._blocks = started, started.blocks()
        for case in cases:
            self._tally(first, case.model)
        if spare and len(first.model.parameters) > 1:
            others = [key for key in first.model.quantities if key not in self._tallies]
            for key in others[:MOST_CASES]:
                with suppress(InputError):  # It has no exact answer, and nobody has asked for one.
                    self._tally(first, first.model.following(key))

    def _tally(self, case: Case, model: Model) -> None:
        bins = case.solution.of(model).bins if self._sampler.draws > BLOCK else None
        target = case.target.following(model.axis)
        self._tallies[model.quantity.key] = Tally(self._sampler, target, bins)

    def advance(self) -> bool:
        """Do a few milliseconds' work, and say whether more remains."""
        if not self._tallies:
            return False
        # The first turn is short, so that there is something to show at once.
        turn, self._begun = self._sampler.blocks_a_turn if self._begun else 1, True
        for block in islice(self._blocks, turn):
            for tally in self._tallies.values():
                tally.take(*block)
        more = [tally.settle() for tally in self._tallies.values()]
        return any(more)

    def traces(self, final: bool) -> dict[str, Trace]:
        """Snapshots that later work leaves alone. Final ones have the closing diagnostics."""
        kept = self._sampler.kept() if final and self._tallies else None
        return self._done | {key: each.trace(final, kept) for key, each in self._tallies.items()}
