"""What a model is: its parameters, its data, its target, and its words."""

from abc import ABC, abstractmethod
from math import inf
from typing import Any, ClassVar, Self

from bayes_gui.declaration import (
    chosen,
)
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.cancelling import Wish
from bayes_gui.inference.distributions import Distribution
from bayes_gui.inference.exact import nested
from bayes_gui.inference.exact.answer import log_bayes_factor
from bayes_gui.inference.exact.conflict import in_conflict
from bayes_gui.inference.exact.marginal import Marginal
from bayes_gui.inference.target import Target, Traits
from bayes_gui.models.base.data import Data, Noise
from bayes_gui.models.base.inputs import SIMULATED, VALUES, Inputs
from bayes_gui.models.base.parts import Classical, Doubt, Null, Quantity, Suggestion
from bayes_gui.models.base.predictive import Predictive
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import bound, brief, significant, with_unit

PRIORS = "priors"
"""The experiment's list of priors to compare, which are those of the model's main parameter."""


class Model(Inputs, ABC):
    title: ClassVar[str]
    families: ClassVar[tuple[str, ...]]
    """Of the priors that the panel offers. None, for a model without a prior."""
    prior_range: ClassVar[tuple[float, float]] = (-inf, inf)
    """Of the unknown that the prior is on. Any prior is cut to it."""
    usual_prior: ClassVar[str] = "flat"
    default_null: ClassVar[float] = 0.0
    always_tests: ClassVar[bool] = False
    """Whether choosing it asks for a Bayes factor, against `default_null`."""
    handles: ClassVar[tuple[str, ...]] = ("true_mean", "null", "prior")
    """The settings that have the main quantity's scale, and so can be dragged in its plot."""
    statistic: ClassVar[str] = N_("Sample mean")
    next_value: ClassVar[str] = N_("Next value, {level}")
    numerical: ClassVar[bool] = False
    """Whether its exact answer rests on a search, which could miss something."""

    @classmethod
    def default_prior(cls, source: str) -> str:
        return cls.usual_prior

    # What is unknown, and which of it is followed.

    @property
    @abstractmethod
    def parameters(self) -> list[Quantity]:
        """The target's unknowns, in its order."""

    @property
    def quantities(self) -> dict[str, Quantity]:
        """What can be followed, the main one first."""
        return {parameter.key: parameter for parameter in self.parameters}

    @property
    def quantity(self) -> Quantity:
        """The followed one."""
        quantities = self.quantities
        return quantities[self.follow] if self.follow else next(iter(quantities.values()))

    def following(self, key: str) -> Self:
        main, *_others = quantities = self.quantities
        return self.copied(follow="" if chosen(key or main, quantities, "follow") == main else key)

    @property
    def axis(self) -> int | None:
        """The followed quantity's place among the parameters, if it is one."""
        keys, key = [parameter.key for parameter in self.parameters], self.quantity.key
        return keys.index(key) if key in keys else None

    # The null.

    @property
    def given_null(self) -> Null:
        """The followed quantity's."""
        own = Null(self.null, self.rope)
        return dict(self.nulls).get(self.follow, Null()) if self.follow else own

    @property
    def tested(self) -> float | None:
        """The value of the quantity that the probability and the Bayes factor refer to."""
        if self.follow:
            return self.quantity.null if self.given_null.value is None else self.given_null.value
        return self.default_null if self.null is None or self.always_tests else self.null

    @property
    def limit(self) -> float:
        """The value that the next observation is held against."""
        return self.default_null if self.null is None else self.null

    @property
    def asks_about_null(self) -> bool:
        """Whether someone wants it tested, and so wants a Bayes factor."""
        return self.given_null.value is not None or (self.always_tests and not self.follow)

    @property
    def minds_the_null(self) -> bool:
        """Whether a report should speak of it. Nobody wonders if a mass is above 0."""
        return self.asks_about_null or (self.is_a_difference and not self.follow)

    @property
    def is_a_difference(self) -> bool:
        return False

    # Cases.

    def variants(self) -> list[tuple[str, "Model"]]:
        """The problems to set side by side, each with what sets it apart."""
        return [("", self)]

    def with_every_unknown(self) -> "Model":
        """With any unknown that it integrates out sampled instead."""
        return self

    def check(self, sizes: tuple[int, ...], priors: list[Prior]) -> None:
        """Refuse what cannot go with these, without computing anything."""
        for prior in priors:
            self.cut(prior, *self.prior_range)
        if not self.simulated and max(sizes) > self.size:
            raise InputError(_("There are only {count:,} values.").format(count=self.size), "sizes")

    @staticmethod
    def cut(prior: Prior, low: float, high: float, field: str = "priors") -> Distribution:
        """A prior within its unknown's range."""
        within = prior.distribution.within(low, high)
        if not within.low < within.high:
            message = _("{prior} has no mass between {low} and {high}.")
            ends = {"low": bound(low), "high": bound(high)}
            raise InputError(message.format(prior=prior.label(), **ends), field)
        return within

    # Data.

    @property
    @abstractmethod
    def size(self) -> int:
        """Of the user's own data."""

    @abstractmethod
    def data(self, size: int, noise: Noise | None) -> Data:
        """Simulated from the noise, or else the first so many of the user's own."""

    def summarised(self) -> dict[str, Any]:
        """The settings that give its values as a summary."""
        data = vars(self.data(self.size, None))
        source = next(s for name, s in self.sources.items() if name not in (SIMULATED, VALUES))
        return {key: data[key] for key in source.needs + source.also if key in data}

    @property
    def has_observations(self) -> bool:
        """Whether there are data of the user's own for `replica` to show."""
        return self.source == VALUES

    def observations(self, data: Data, noise: Noise | None) -> Floats | None:
        """The values one by one, if there are any and they are not too many to simulate."""
        return data.values.array if data.values else None

    @property
    def truth(self) -> float | None:
        """The quantity's true value, which only a simulation has."""
        return self.quantity.true_value if self.simulated else None

    @property
    def draggable(self) -> tuple[str, ...]:
        return ("null",) if self.follow else self.handles

    # Inference.

    @abstractmethod
    def traits(self, prior: Prior) -> Traits: ...

    @abstractmethod
    def density(self, data: Data, prior: Prior) -> Target:
        """Of all the parameters."""

    def target(self, data: Data, prior: Prior) -> Target:
        return self.density(data, prior).following(self.axis)

    def prior_of(self, prior: Prior, of: Quantity | None = None) -> Distribution | None:
        """The prior of a quantity, by default the followed one, if the user chooses it."""
        of = of or self.quantity
        if not of.prior:
            return None
        own = prior if of.prior == PRIORS else Prior.parse(getattr(self, of.prior) or "reciprocal")
        return self.cut(own, of.low, of.high, of.prior)

    def likelihood(self, data: Data) -> Distribution | None:
        """Of the followed quantity, normalised, if it has a closed form."""
        return None

    def marginal(self, target: Target, cancelled: Wish) -> Marginal:
        found = nested.marginal(target, cancelled)
        if not found.is_sound:
            raise unsound()
        return found

    def log_bayes_factor(self, data: Data, prior: Prior, marginal: Marginal) -> float | None:
        belief, null = self.prior_of(prior), self.tested
        if self.follow or belief is None or null is None:
            return None
        return log_bayes_factor(marginal, belief, self.likelihood(data), null)

    def guess(self, data: Data) -> Distribution | None:
        """Roughly the normalised likelihood of the parameter that the compared priors are on."""
        return self.likelihood(data)

    def in_conflict(self, data: Data, prior: Prior) -> bool:
        guess = self.guess(data)
        return bool(guess and in_conflict(self.cut(prior, *self.prior_range), guess, (guess,) * 2))

    def unlike_the_classical(self, prior: Prior) -> list[str]:
        """Why the credible interval differs from the classical one, in clauses."""
        return [] if prior == Prior("flat") else [_("only the credible interval uses the prior")]

    def classical(self, data: Data, level: float) -> Classical | None:
        return None

    def predictive(self, data: Data, marginal: Marginal) -> Predictive | None:
        """Of one more observation."""
        return None

    def replica(self, data: Data, marginal: Marginal) -> tuple[Predictive, Floats] | None:
        """The predictive distribution of what was observed, and the observations to hold it to."""
        predictive = self.predictive(data, marginal)
        return (predictive, data.values.array) if predictive and data.values else None

    def by_group(self, prior: Prior) -> list[tuple[str, "Model", Prior]]:
        """The groups whose observations are shown apart, if there are several."""
        return []

    def on_scale(self, data: Data) -> Floats | None:
        """The observations, if they can share an axis with the quantity."""
        return None

    @property
    def nuisance(self) -> str:
        """The key of a parameter whose interval a report should mention."""
        return ""

    def doubts(self, data: Data, target: Target) -> list[Doubt]:
        """Where the data contradict the model."""
        return []

    # Priors to compare.

    def units(self) -> tuple[float, float]:
        """A round centre and spread for a prior."""
        return 0.0, 1.0

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        """Other priors, the most telling first, under names that a saved file keeps."""
        scaled = {f"{factor}-fold": self.scaled(own, factor) for factor in (10, 0.1, 3, 0.3, 100)}
        return {name: each for name, each in scaled.items() if each}

    def scaled(self, own: Prior, factor: float) -> Suggestion | None:
        """The user's prior, or a stand-in if it has no width, made wider by a factor."""
        usual = Prior.parse(self.usual_prior)
        base = next((prior for prior in (own, usual) if prior.widened(1)), None)
        wider = (base or Prior.around(self.families[0], *self.units())).widened(factor)
        return Suggestion(wider, base is None and not self.simulated) if wider else None

    # Words.

    def ranking(self, above_zero: float) -> str:
        """Which of two groups is ahead, and how probably."""
        return ""

    @property
    def prior_symbol(self) -> str:
        """What the compared priors are on."""
        return self.parameters[0].symbol

    def prior_label(self, prior: Prior) -> str:
        return prior.label_within(*self.prior_range)

    @abstractmethod
    def sentences(self, data: Data) -> list[str]:
        """The model and the data, for a paper."""

    @abstractmethod
    def formulas(self, data: Data, prior: Prior) -> list[str]:
        """Lines in the notation of `report.formulas`."""

    @property
    def observed_label(self) -> str:
        """For an axis of observations."""
        return with_unit(self.name or _("Value"), self.unit)

    def described(self, data: Data) -> str:
        """The data in a few characters."""
        return f"n = {data.n:,}"

    def spelled(self, observation: float) -> str:
        return significant(observation, 4)

    def case_label(self, data: Data) -> str:
        """For a case that only its data set apart."""
        if data.n is None:
            return self.described(data) or self.quantity.label
        return _("Data size: {n}").format(n=data.n)

    def hypotheses(self) -> tuple[str, str]:
        """What a Bayes factor weighs: the alternative, then the null."""
        symbol = self.quantity.symbol
        point = f"{symbol} = {brief(self.tested or 0)}"
        return _("{symbol} follows the prior").format(symbol=symbol), point


def unsound() -> InputError:
    message = _(
        "The exact answer failed its own check, so none is given. The posterior has a "
        "spike too sharp or a tail too long to integrate. Try another prior."
    )
    return InputError(message, "priors")
