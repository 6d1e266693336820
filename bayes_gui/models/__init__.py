"""The models. A new one is a file here and a line in `MODELS`."""

from bayes_gui.models.base.model import Model
from bayes_gui.models.base.two_groups import TwoGroups
from bayes_gui.models.effect import Effect
from bayes_gui.models.formula import Formula
from bayes_gui.models.mean import Mean
from bayes_gui.models.proportion import Proportion
from bayes_gui.models.rate import Rate
from bayes_gui.models.two_counts import TwoCounts
from bayes_gui.models.two_means import TwoGroupEffect, TwoMeans

# Settings that name no model go to the last one that claims them.
MODELS: dict[str, type[Model]] = {
    "mean": Mean,
    "proportion": Proportion,
    "rate": Rate,
    "effect": Effect,
    "formula": Formula,
}
DIFFERENCES: dict[type[Model], type[TwoGroups]] = {
    Mean: TwoMeans,
    Proportion: TwoCounts,
    Rate: TwoCounts,
    Effect: TwoGroupEffect,
}
