"""An axis of Bayes factors, with the two hypotheses named at its ends."""

from dataclasses import dataclass
from math import log

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.models.base.model import Model
from bayes_gui.text.language import _
from bayes_gui.views.chart import Axis
from bayes_gui.views.marks import Mark, Role, Rule, Text

_MOST_DECADES = 100  # Past this the factors may not fit a float, so their logarithms are plotted.


@dataclass(frozen=True)
class FactorAxis:
    axis: Axis

    @classmethod
    def around(cls, log_factors: Floats) -> "FactorAxis":
        """From 1/3 to 3 at least, with room for the hypotheses above and below."""
        decades = np.append(log_factors / log(10), [-0.5, 0.5])
        axis = Axis.around("log₁₀ BF₁₀", decades, margin=0.22)
        if max(-axis.low, axis.high) > _MOST_DECADES:
            return cls(axis)
        return cls(Axis(_("Bayes factor BF₁₀"), 10**axis.low, 10**axis.high, log=True))

    def heights(self, log_factors: Floats) -> Floats:
        return np.exp(log_factors) if self.axis.log else log_factors / log(10)

    def guides(self, model: Model) -> list[Mark]:
        alternative, null = model.hypotheses()
        return [
            Rule(Role.GUIDE, _("No evidence either way"), float(self.heights(np.zeros(1))[0])),
            Text(Role.REMARK, f"↑ H₁: {alternative}"),
            Text(Role.REMARK, f"↓ H₀: {null}", up=0),
        ]
