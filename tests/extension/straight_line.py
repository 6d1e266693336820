"""All that a new model needs, besides its line in the registry. Only the tests register it."""

from math import sqrt
from typing import Annotated

import numpy as np

from bayes_gui.declaration import Look, setting
from bayes_gui.inference.distributions import Student
from bayes_gui.inference.positive import InverseChi
from bayes_gui.models.base.data import Column
from bayes_gui.models.base.declared import Declared
from bayes_gui.models.base.model import PRIORS
from bayes_gui.models.base.parts import Quantity, Source
from bayes_gui.models.priors.prior import A_PRIOR


class StraightLine(Declared):
    title = "Straight line"
    sources = {"points": Source("My points", ("dose", "response"))}  # noqa: RUF012
    families = ("normal", "cauchy", "flat")
    handles = ("null", "prior")

    dose: Column = setting(None, "Doses", "One for each point.")
    response: Column = setting(None, "Responses", "One for each point.")
    scatter_prior: Annotated[str, A_PRIOR, Look("prior", families=("reciprocal", "gamma"))] = (
        setting("reciprocal", "Prior on the scatter", "Of the points about the line.")
    )
    level_prior: Annotated[str, A_PRIOR, Look("prior", families=("flat", "normal"))] = setting(
        "flat", "Prior on the level", "Of the line at a dose of 0."
    )

    @property
    def parameters(self):
        return [
            Quantity("slope", "b", "Slope b", "the slope", prior=PRIORS),
            Quantity("scatter", "σ", "Scatter σ", "the scatter", low=0, prior="scatter_prior"),
            Quantity("level", "a", "Level a", "the level", prior="level_prior"),
        ]

    def log_likelihood(self, table, slope, scatter, level):
        fitted = level[..., None] + slope[..., None] * table["dose"]
        squares = ((table["response"] - fitted) ** 2).sum(axis=-1)
        return -table.size * np.log(scatter) - squares / (2 * scatter**2)

    def normal_given(self, table, slope, scatter):
        mean = table["response"].mean() - slope * table["dose"].mean()
        return [(mean, scatter / sqrt(table.size))]

    def guesses(self, table):
        line, covariance = np.polyfit(table["dose"], table["response"], 1, cov=True)
        errors, df = np.sqrt(np.diag(covariance)), table.size - 2
        slope, level = (Student(*pair, df=df) for pair in zip(line, errors, strict=True))
        return [slope, InverseChi(df, errors[0] * table["dose"].std() * sqrt(table.size)), level]

    def sentences(self, data):
        return ["Responses were modelled as Normal about a straight line."]

    def formulas(self, data, prior):
        return ["y_i ~ Normal(a + b x_i, σ)"]
