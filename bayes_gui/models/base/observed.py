"""What the models of observations share: values, in one group or several, or a summary."""

from itertools import accumulate
from typing import Annotated, Any, Self

from pydantic import model_validator

from bayes_gui.declaration import Given, Line, Look, checked_whole, one_line, parsed_by, setting
from bayes_gui.models.base.data import Column
from bayes_gui.models.base.inputs import VALUES
from bayes_gui.models.base.model import Model
from bayes_gui.models.base.parts import Dial, Reading, Source
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _

MOST_SIMULATED_VALUES = 100_000


def simulation(*also: str) -> Source:
    return Source(N_("Simulated"), (), ("sizes", "true_mean", *also))


def own_values(*also: str) -> Source:
    return Source(N_("My values"), ("values",), (*also, "name", "unit"))


def _groups(sizes: Any) -> tuple[tuple[str, int], ...]:
    return tuple((one_line(name), checked_whole(n, 1, 10**9)) for name, n in dict(sizes).items())


class Observed(Model):
    values: Annotated[
        Column, Look("values", hint=N_("Type or paste values, such as 4.9 5.2 5.1 or H T H"))
    ] = setting(None, N_("Values"), N_("Your observations, with spaces or new lines between them."))
    groups: Annotated[tuple[tuple[str, int], ...], parsed_by(_groups)] = ()
    """The name and size of each group whose values follow one another in `values`."""
    pooled: Line = ""
    """The name of a group column that the data file had, and that was not used."""

    @model_validator(mode="after")
    def _check_groups(self) -> Self:
        if self.groups and sum(size for _name, size in self.groups) != len(self.values or ()):
            raise InputError(_("The groups' sizes do not add up to the values."), VALUES)
        return self

    @classmethod
    def reading(cls, given: Given, key: str) -> Reading:
        if groups := given.get("groups"):  # An edit would part the values from their groups.
            sizes = _(", ").join(f"{group} ({size:,})" for group, size in groups)
            return Reading(sizes if key == VALUES else "", locked=True)
        return super().reading(given, key)

    def dials(self) -> dict[str, Dial]:
        if not self.simulated:
            return {}
        limits = self.prior_range if "true_mean" in self.handles else None
        return {"true_mean": self.dial("true_mean", self.units()[1], limits)}

    def variants(self) -> list[tuple[str, Model]]:
        ends = [0, *accumulate(size for _name, size in self.groups)]
        return [
            (name, self.part(start, start + size))
            for (name, size), start in zip(self.groups, ends, strict=False)
        ] or [("", self)]

    def part(self, start: int, stop: int) -> Self:
        """With only some of its values."""
        assert self.values is not None
        return self.copied(values=self.values.part(start, stop), groups=())

    def pooling(self) -> list[str]:
        sentence = _("The groups of “{column}” were pooled.").format(column=self.pooled)
        return [sentence] if self.pooled else []
