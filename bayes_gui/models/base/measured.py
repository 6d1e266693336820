"""What the models of measurements share: values, or their count, mean and SD."""

from collections.abc import Sequence
from math import sqrt
from typing import Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from bayes_gui.declaration import SMALLEST, Given, Look, between, parsed_by, setting, whole_number
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.target import Target
from bayes_gui.models.base.checks import order_note, outlier_note, outliers
from bayes_gui.models.base.data import Data, Noise, Values
from bayes_gui.models.base.model import Model
from bayes_gui.models.base.observed import MOST_SIMULATED_VALUES, Observed
from bayes_gui.models.base.parts import Doubt, Quantity, Reading, Source
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import shortest, significant, to_precision

_MOST_LEFT_OUT = 20
LEAVE_THEM_OUT = N_("Compare without them")


def own_summary(*also: str) -> Source:
    return Source(N_("My summary"), ("n", "mean"), ("sd", *also, "name", "unit"))


def with_and_without(
    whole: Model, trimmed: Model, left_out: Sequence[float] | None
) -> list[tuple[str, Model]]:
    if not left_out:
        return []
    shown = ", ".join(significant(value, 6) for value in left_out)
    return [(_("All values"), whole), (_("Without {values}").format(values=shown), trimmed)]


def _few_values(given: Any) -> tuple[float, ...]:
    values = tuple(dict.fromkeys(Values.of(given)))
    if len(values) > _MOST_LEFT_OUT:
        raise InputError(_("The limit is {most:,} values.").format(most=_MOST_LEFT_OUT))
    return values


class Measured(Observed):
    true_mean: Annotated[float, between()] = setting(
        3.0, N_("True mean"), N_("The mean of the simulated data, or their proportion or rate.")
    )
    true_sigma: Annotated[float, between(SMALLEST)] = setting(
        1.0, N_("True σ"), N_("The SD of the simulated data when σ is treated as unknown.")
    )
    n: Annotated[int | None, whole_number(1, 10**9, optional=True)] = setting(
        None, N_("Count n"), N_("The number of observations in a summary.")
    )
    mean: Annotated[float | None, between(optional=True)] = setting(
        None, N_("Mean"), N_("The sample mean of a summary.")
    )
    sd: Annotated[float | None, between(0, optional=True)] = setting(
        None, N_("SD"), N_("The sample SD of a summary. It is needed when σ is unknown.")
    )
    without: Annotated[
        tuple[float, ...] | None,
        parsed_by(_few_values, optional=True),
        Look("text", lambda given: given.get("without") or given.get("without2")),
    ] = setting(
        None, N_("Also without"), N_("Compare with the answer that leaves out these values.")
    )
    paired: bool = False
    """Whether each value is the difference within a pair."""

    @model_validator(mode="after")
    def _check_without(self) -> Self:
        if self.without and (self.values is None or self.groups):
            raise InputError(
                _("This needs the values of one group, or of a difference."), "without"
            )
        try:
            self.trimmed()
        except InputError as error:
            raise InputError(str(error), "without") from None
        return self

    @classmethod
    def reading(cls, given: Given, key: str) -> Reading:
        reading = super().reading(given, key)
        paired = _("Paired differences: ") if given.get("paired") and reading.note else ""
        return reading._replace(note=paired + reading.note)

    def trimmed(self) -> Self:
        """With the values that it is also to be `without` left out."""
        if not (self.values and self.without):
            return self
        return self.copied(values=self.values.without(self.without))

    def variants(self) -> list[tuple[str, Model]]:
        return with_and_without(self, self.trimmed(), self.without) or super().variants()

    @property
    def size(self) -> int:
        return self.n or len(self.values or ())

    @property
    def is_a_difference(self) -> bool:
        return self.paired

    @property
    def sigma_parameter(self) -> Quantity:
        name = _("SD of {name}").format(name=self.name) if self.name else _("SD σ")
        sd = Quantity("sigma", "σ", name, _("the SD"), _("True σ"), low=0, unit=self.unit)
        return sd._replace(true_value=self.true_sigma)

    @property
    def simulated_sigma(self) -> float:
        return self.true_sigma

    def data(self, size: int, noise: Noise | None) -> Data:
        if noise:
            return Data(*noise.scaled(self.true_mean, self.simulated_sigma))
        if self.values is None:
            return Data(size, self.mean, self.sd if size > 1 else None)
        values = self.values.part(0, size)
        return Data(*values.summary, values=values)

    def observations(self, data: Data, noise: Noise | None) -> Floats | None:
        if noise is None or noise.n > MOST_SIMULATED_VALUES:
            return super().observations(data, noise)
        n, mean, sd = data.summary
        z = noise.value_stream().standard_normal(n)
        return mean + sd * (z - z.mean()) / z.std(ddof=1) if sd else np.array([mean])

    def doubts(self, data: Data, target: Target) -> list[Doubt]:
        notes = [*self.pooling(), order_note(data.values.array) if data.values else ""]
        return [*self.doubts_of_outliers(data), *(Doubt(note) for note in notes if note)]

    def doubts_of_outliers(self, data: Data) -> list[Doubt]:
        if not (wild := outliers(data.values.array) if data.values else []):
            return []
        return [Doubt(outlier_note(wild), {_(LEAVE_THEM_OUT): {"without": wild}})]

    def require_spread(self, sizes: tuple[int, ...], advice: str, field: str) -> None:
        """Refuse data that cannot tell σ."""
        if self.n and self.n > 1 and self.sd is None:
            raise InputError(_("Give the sample SD, or a known σ."), "sd")
        least = min(sizes)
        if least == 1 or not (self.simulated or (self.data(least, None).sd or 0) >= SMALLEST):
            raise InputError(advice, field)

    def about_the_data(self, data: Data) -> list[str]:
        n, mean, sd = data.summary
        figures = {"n": n, "mean": to_precision(mean, sd and sd / sqrt(n)), "sd": significant(sd)}
        if self.simulated:
            sentence = _("The data were simulated with a true mean of {mean}.")
            return [sentence.format(mean=shortest(self.true_mean))]
        if sd is None:
            return []
        if self.paired:
            return [
                _(
                    "The data were {n:,} paired differences, which averaged {mean} (SD {sd})."
                ).format(**figures)
            ]
        return [_("The sample SD was {sd}.").format(**figures)]
