"""Two independent groups of one model, and their difference: the first less the second."""

from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

from bayes_gui.declaration import Given, Line, parsed_by
from bayes_gui.inference.target import Target
from bayes_gui.models.base.data import Data, Noise
from bayes_gui.models.base.model import PRIORS, Model
from bayes_gui.models.base.observed import Observed
from bayes_gui.models.base.parts import Dial, Doubt, Quantity, Source, Suggestion
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError, naming
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import probability

DELTA = "Δ"
_OF_A_GROUP = ("values", "n", "mean", "sd", "count", "exposure", "exposures", "without")
SECOND = {f"{key}2": key for key in _OF_A_GROUP}
"""The settings of the second group, and the first's that they mirror."""
AS_IT_IS = parsed_by(lambda model: model)


class TwoGroups(Model):
    """Its settings are those of the first group, with the second's data under a suffix of 2."""

    sources: ClassVar[dict[str, Source]] = {}  # Each group checks its own.
    priors_are_the_groups: ClassVar[bool] = False
    """Whether the prior is each group's, and not that of their difference."""
    priors_keep_their_meaning: ClassVar[bool] = True
    """Whether one group's prior suits two. A prior on a mean says nothing of a difference."""
    statistic = N_("Sample difference")

    first: Annotated[Observed, AS_IT_IS]
    second: Annotated[Observed, AS_IT_IS]
    group1: Line = ""
    group2: Line = ""

    @classmethod
    def of(cls, kind: type[Observed], given: Given) -> Self:
        own = {key: given[key] for key in given.keys() & cls.model_fields.keys()}
        shared = {k: v for k, v in given.items() if k not in SECOND and k not in own}
        shared |= {key: own[key] for key in own.keys() & {"name", "unit"}}
        first = kind(**shared)
        if str(own.get("follow")).lower() == first.quantity.key:  # That is, the difference in it.
            del own["follow"]
        rest = {key: value for key, value in shared.items() if key not in SECOND.values()}
        if word := first.settings().get("success"):  # Decided once, for both groups.
            rest["success"] = word
        try:
            second = kind(
                **rest | {SECOND[key]: given[key] for key in given.keys() & SECOND.keys()}
            )
        except InputError as error:
            raise _of_second(error) from None
        if first.simulated or second.simulated:
            raise InputError(_("A difference needs data for both groups."), "values")
        if first.groups:
            raise InputError(_("A difference is between two groups, not several."), "values")
        own |= {"first": first, "second": second}
        return cls(**own)

    def settings(self) -> dict[str, Any]:
        second = self.second.settings()
        own = {
            key: value
            for key, value in super().settings().items()
            if key not in ("first", "second")
        }
        return (
            self.first.settings() | {k: second[v] for k, v in SECOND.items() if v in second} | own
        )

    @cached_property
    def source(self) -> str:
        return self.first.source

    @property
    def is_a_difference(self) -> bool:
        return True

    @property
    def names(self) -> tuple[str, str]:
        return self.group1 or "A", self.group2 or "B"

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        if sizes != (self.size,):
            raise InputError(_("A difference uses all of both groups."), "sizes")
        with naming(self.names[0]):
            self.first.check((self.first.size,), priors)
        try:
            with naming(self.names[1]):
                self.second.check((self.second.size,), priors)
        except InputError as error:
            raise _of_second(error) from None

    @property
    def size(self) -> int:
        return self.first.size

    def data(self, size: int, noise: Noise | None) -> Data:
        first, second = self.both()
        n = first.n and second.n and first.n + second.n
        return Data(n, (first.mean or 0) - (second.mean or 0))

    @property
    def has_observations(self) -> bool:
        return self.first.has_observations and self.second.has_observations

    def summarised(self) -> dict[str, Any]:
        second = {f"{key}2": value for key, value in self.second.summarised().items()}
        return self.first.summarised() | second | {"group1": self.group1, "group2": self.group2}

    def both(self) -> tuple[Data, Data]:
        return self.first.data(self.first.size, None), self.second.data(self.second.size, None)

    def doubts(self, data: Data, target: Target) -> list[Doubt]:
        groups = zip(self.names, (self.first, self.second), self.both(), strict=True)
        return [
            doubt._replace(sentence=f"{name}: {doubt.sentence}")
            for name, group, own in groups
            for doubt in group.doubts(own, target)
        ]

    def by_group(self, prior: Prior) -> list[tuple[str, Model, Prior]]:
        own = prior if self.priors_are_the_groups else Prior("flat")
        return [
            (name, group, own)
            for name, group in zip(self.names, (self.first, self.second), strict=True)
        ]

    @property
    def usual_prior(self) -> str:  # type: ignore[override]
        return self.first.usual_prior

    @property
    def families(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.first.families

    def dials(self) -> dict[str, Dial]:
        return self.first.dials()

    def units(self) -> tuple[float, float]:
        return self.first.units()

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        return self.first.suggestions(own)

    def ranking(self, above_zero: float) -> str:
        names = self.names if above_zero >= 0.5 else self.names[::-1]
        return _("{noun} is higher in {0} than in {1} with probability {chance}").format(
            *names, noun=self.compared, chance=probability(max(above_zero, 1 - above_zero))
        )

    @property
    def compared(self) -> str:
        """What each group has one of."""
        return self.first.quantity.noun

    def prior_label(self, prior: Prior) -> str:
        return self.first.prior_label(prior)

    @property
    def observed_label(self) -> str:
        return self.first.observed_label

    def case_label(self, data: Data) -> str:
        return " − ".join(self.names)

    def described(self, data: Data) -> str:
        first, second = (self.first.described(each) for each in self.both())
        return _("{first} and {second}").format(first=first, second=second.removeprefix("n = "))

    @property
    def difference(self) -> Quantity:
        single = self.first.quantity
        label = _("{quantity}: {0} − {1}").format(*self.names, quantity=single.name)
        noun = _("{0} − {1}, independent groups").format(*self.names)
        return Quantity(
            "difference",
            DELTA,
            label,
            noun,
            low=single.low - single.high,
            high=single.high - single.low,
            unit=single.unit,
        )

    def of_group(self, place: int) -> Quantity:
        """One group's own mean, proportion or rate."""
        single, group = self.first.quantity, self.names[place]
        return single._replace(
            key=f"{single.key}{place + 1}",
            symbol=single.symbol + "₁₂"[place],
            name=f"{single.name}: {group}",
            noun=_("{noun} of {group}").format(noun=single.noun, group=group),
            prior=PRIORS if self.priors_are_the_groups else "",
        )

    def _introduction(self) -> str:
        sentence = _(
            "Two independent groups were compared, {0} and {1}; Δ is the first less the second."
        )
        return sentence.format(*self.names)


def _of_second(error: InputError) -> InputError:
    return InputError(
        str(error), f"{error.field}2" if error.field in SECOND.values() else error.field
    )
