"""What the models of measurements share: values, or their count, mean and SD."""

from math import sqrt
from typing import Annotated

import numpy as np

from bayes_gui.declaration import SMALLEST, between, setting, whole_number
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.target import Target
from bayes_gui.models.checks import order_note, outlier_note
from bayes_gui.models.data import Data, Noise
from bayes_gui.models.observed import MOST_SIMULATED_VALUES, Observed
from bayes_gui.models.parts import Doubt, Source
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import shortest, significant, to_precision


def own_summary(*also: str) -> Source:
    return Source(N_("My summary"), ("n", "mean"), ("sd", *also, "name", "unit"))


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
    paired: bool = False
    """Whether each value is the difference within a pair."""

    @property
    def size(self) -> int:
        return self.n or len(self.values or ())

    @property
    def asks_about_null(self) -> bool:
        return self.null is not None or self.paired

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
        notes = self.pooling()
        if data.values:
            notes += [outlier_note(data.values.array), order_note(data.values.array)]
        return [Doubt(note) for note in notes if note]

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
