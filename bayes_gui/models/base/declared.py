"""A model that is only declared: columns, two or more parameters, a log likelihood, and words."""

from abc import abstractmethod
from math import inf
from typing import Self

import numpy as np
from pydantic import model_validator

from bayes_gui.declaration import Given
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Distribution, Flat, Normal
from bayes_gui.inference.joint import Joint
from bayes_gui.inference.links import Link, Log, Logit
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Traits, Unknown
from bayes_gui.models.base.data import Data, Noise, Table
from bayes_gui.models.base.model import PRIORS, Model
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

_FURTHEST = 200
_LINKS: dict[tuple[float, float], type[Link]] = {(0, inf): Log, (0, 1): Logit}


class Declared(Model):
    """Its table has the columns that its source needs. The target is made for it."""

    @abstractmethod
    def log_likelihood(self, table: Table, *values: Floats) -> Floats:
        """At each parameter's values, which broadcast against one another."""

    @abstractmethod
    def guesses(self, table: Table) -> list[Distribution]:
        """Roughly each parameter's normalised likelihood, with tails that are no lighter."""

    def normal_given(self, table: Table, *first_two: Floats) -> list[tuple[Floats, Floats]]:
        """The mean and SD of each later parameter's likelihood, which must be Normal."""
        return []

    @classmethod
    def claims(cls, given: Given) -> bool:
        return any(all(key in given for key in source.needs) for source in cls.sources.values())

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        for name, column in self.table.items():
            if len(column) != self.size:
                message = _("This has {count:,} values, and the first column has {n:,}.")
                raise InputError(message.format(count=len(column), n=self.size), name)
        return self

    @property
    def table(self) -> Table:
        return Table({name: getattr(self, name).array for name in self.sources[self.source].needs})

    @property
    def size(self) -> int:
        return self.table.size

    @property
    def has_observations(self) -> bool:
        return False

    def data(self, size: int, noise: Noise | None) -> Data:
        return Data(size, None)

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        super().check(sizes, priors)
        for prior in priors:
            for each, belief in zip(self.parameters[2:], self._beliefs(prior)[2:], strict=True):
                if belief.truncated or not isinstance(belief, Normal | Flat):
                    message = _("The prior on {symbol} must be Normal or flat, and not truncated.")
                    raise InputError(message.format(symbol=each.symbol), each.prior)

    def traits(self, prior: Prior) -> Traits:
        proper = all(belief.proper for belief in self._beliefs(prior))
        return Traits(len(self.parameters), proper_prior=proper, drawable_likelihood=False)

    def density(self, data: Data, prior: Prior) -> Joint:
        return _Made(self, self.table.head(data.n), self._beliefs(prior))

    def guess(self, data: Data) -> Distribution | None:
        pairs = zip(self.parameters, self.guesses(self.table.head(data.n)), strict=True)
        return next((guess for each, guess in pairs if each.prior == PRIORS), None)

    def _beliefs(self, prior: Prior) -> list[Distribution]:
        return [
            self.prior_of(prior, each) or Flat().within(each.low, each.high)
            for each in self.parameters
        ]


class _Made(Joint):
    """Each parameter's origin and scale come from its prior times the model's guess."""

    def __init__(self, model: Declared, table: Table, beliefs: list[Distribution]) -> None:
        self._model, self._table, self._beliefs, self.cost = model, table, beliefs, 4
        each = zip(model.parameters, beliefs, model.guesses(table), strict=True)
        self._rough = [
            Posterior(p, guess, _LINKS.get((q.low, q.high), Link)) for q, p, guess in each
        ]
        self.priors = tuple(rough.prior for rough in self._rough)
        self.decays = tuple(rough.decay for rough in self._rough)
        self.unknowns = tuple(
            Unknown(parameter.symbol, rough.link, rough.low, rough.high)
            for parameter, rough in zip(model.parameters, self._rough, strict=True)
        )
        self._at_origin = 0.0
        self._at_origin = self.log_likelihood(*np.zeros((len(beliefs), 1)))[0]

    def log_likelihood(self, *u: Floats) -> Floats:
        with np.errstate(all="ignore"):  # Far out, a model's plain arithmetic leaves the floats.
            logs = self._model.log_likelihood(self._table, *self._values(u)) - self._at_origin
        return np.where(logs < inf, logs, -inf)

    def normal_given(self, first: Floats, second: Floats) -> list[tuple[Floats, Floats]]:
        likelihoods = self._model.normal_given(self._table, *self._values((first, second)))
        found = []
        later = zip(likelihoods, self._beliefs[2:], self.unknowns[2:], strict=True)
        for (mean, sd), prior, unknown in later:
            loc, scale = (prior.loc, prior.scale) if isinstance(prior, Normal) else (0.0, inf)
            kept = 1 / (1 + (sd / scale) ** 2)
            found.append((unknown.link.offset(loc + kept * (mean - loc)), sd * np.sqrt(kept)))
        return found

    def peaks(self) -> list[tuple[Bump, ...]]:
        return [tuple(rough.main for rough in self._rough)]

    def _values(self, u: tuple[Floats, ...]) -> list[Floats]:
        """A scale stays where its square is a float."""
        return [
            link.value(np.clip(row, -_FURTHEST, _FURTHEST) if link.margin else row)
            for (_symbol, link, _low, _high), row in zip(self.unknowns, u, strict=False)
        ]
