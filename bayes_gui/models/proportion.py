"""A proportion, from successes in independent trials."""

import re
from math import sqrt
from statistics import NormalDist
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from bayes_gui.declaration import Given, Line, Look, between, setting, whole_number
from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.exact.conflict import Pivots
from bayes_gui.inference.exact.marginal import Marginal
from bayes_gui.inference.positive import Beta
from bayes_gui.inference.target import Target
from bayes_gui.models.base.checks import order_note
from bayes_gui.models.base.counted import Counted
from bayes_gui.models.base.data import Data, Noise, Values
from bayes_gui.models.base.inputs import SIMULATED, VALUES
from bayes_gui.models.base.model import PRIORS
from bayes_gui.models.base.observed import MOST_SIMULATED_VALUES, own_values, simulation
from bayes_gui.models.base.parts import Classical, Doubt, Quantity, Reading, Source, Suggestion
from bayes_gui.models.base.predictive import Predictive, Successes
from bayes_gui.models.priors.prior import Prior
from bayes_gui.models.priors.suggestions import fixed
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import plain, rounded, shortest
from bayes_gui.text.outcomes import read_outcomes

_COUNT = "([0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)"
_OUT_OF = re.compile(f"{_COUNT} ?(?:of|out of|in|/) ?{_COUNT}")
_MIDDLING = 0.2, 0.8


def words_of(values: object) -> list[str] | None:
    """The outcomes, if the values are words or booleans and not numbers."""
    if isinstance(values, str):
        words = re.findall(r"[^\s,;、]+", values)
        if len(words) == 1 and re.fullmatch("(?i)[wl]{2,}|[ht]{2,}", words[0]):
            words = list(words[0])
    elif isinstance(values, Values) or not hasattr(values, "__len__") or np.ndim(values[:1]) != 1:  # type: ignore[index]
        return None
    elif isinstance(next(iter(values), 0), str | bool | np.bool_):  # type: ignore[call-overload]
        words = list(map(str, values))  # type: ignore[call-overload]
    else:
        return None
    numeric = re.compile(r"(?i)^\W*(\d|(nan|inf|infinity)$)")
    return words if words and not any(map(numeric.search, set(words))) else None


def out_of(values: object) -> tuple[str, str] | None:
    """The two numbers of "6 of 9"."""
    found = _OUT_OF.fullmatch(plain(values)) if isinstance(values, str) else None
    return (found[1], found[2]) if found else None


def _turned(given: Given, success: str) -> dict[str, Any]:
    """What must change for the 1s to stand for `success`."""
    values, failure, ones = given.get("values"), given.get("failure"), given.get("ones")
    if not isinstance(values, Values):
        return {}
    if success.strip() == "0" and not (failure or ones):
        failure, ones = "0", "1"
    if not (ones and success) or plain(success) == plain(ones):
        return {"success": ones or success, "ones": ones or success}
    if failure and plain(success) != plain(failure):
        read_outcomes([ones, failure], success)  # Which says that it is neither.
    return {
        "values": 1 - values.array,
        "success": failure or success,
        "ones": failure or success,
        "failure": ones,
    }


def _has_words(given: Given) -> bool:
    return bool(given.get("success")) or isinstance(given.get(VALUES), str)


class Proportion(Counted):
    title = N_("Proportion")
    sources: ClassVar[dict[str, Source]] = {
        SIMULATED: simulation(),
        "count": Source(N_("My count"), ("count", "n"), ("name",)),
        VALUES: own_values("success"),
    }
    families = ("beta", "uniform", "normal", "cauchy", "student", "laplace", "flat")
    prior_range = (0.0, 1.0)
    usual_prior = "beta(1,1)"
    default_null = 0.5

    true_mean: Annotated[float, between(0, 1)] = setting(
        0.7, N_("True proportion"), N_("The chance of a success in the simulated trials.")
    )
    count: Annotated[int | None, whole_number(0, 10**9, optional=True)] = setting(
        None, N_("Successes"), N_("The number of successes, or of events.")
    )
    n: Annotated[int | None, whole_number(1, 10**9, optional=True)] = setting(
        None, N_("Trials"), N_("The number of trials.")
    )
    success: Annotated[Line, Look("text", _has_words)] = setting(
        "", N_("Success is"), N_("Which of two words counts as a success.")
    )
    failure: Line = ""
    ones: Line = ""
    """The word that the 1s among `values` stand for. If `success` is changed, they are turned."""

    @classmethod
    def claims(cls, given: Given) -> bool:
        if given.get("count") is not None or given.get("success"):
            return True
        groups = [given[key] for key in ("values", "values2") if given.get(key) is not None]
        if any(words_of(values) or out_of(values) for values in groups):
            return True
        priors = given.get("priors") or ()
        betas = all(
            "beta" in str(p).lower() for p in ([priors] if isinstance(priors, str) else priors)
        )
        return (
            betas and bool(groups) and all(isinstance(v, Values) and v.are_binary for v in groups)
        )

    @classmethod
    def typing(cls, given: Given, key: str, value: object) -> Given:
        success = str(given.get("success") or "").casefold()
        gone = key == VALUES and success not in str(value).casefold().split()
        return {key: value, "success": None} if gone else {key: value}

    @classmethod
    def reading(cls, given: Given, key: str) -> Reading:
        reading, values = super().reading(given, key), given.get(key)
        if isinstance(values, Values) and values.are_binary and not reading.locked:
            note = _("{count:,} of {n:,}").format(count=int(values.array.sum()), n=len(values))
            reading = Reading(note)
        return reading._replace(words=(given.get("failure") or "", given.get("success") or ""))

    @model_validator(mode="before")
    @classmethod
    def _read_words(cls, given: dict[str, Any]) -> dict[str, Any]:
        for key in ("values", "count"):
            if numbers := out_of(given.get(key)):
                return {**given, "values": None, "count": numbers[0], "n": numbers[1]}
        success = str(given.get("success", ""))
        if words := words_of(given.get("values")):
            read = read_outcomes(words, success)
            return given | read._asdict() | {"ones": read.success}
        return given | _turned(given, success)

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.count and self.n and self.count > self.n:
            message = _("There cannot be {count:,} successes in {n:,} trials.")
            raise InputError(message.format(count=self.count, n=self.n), "count")
        if self.values is not None and not self.values.are_binary:
            message = _(
                "For a proportion, the values must be 0 and 1, or two words such as H and T."
            )
            raise InputError(message, VALUES)
        return self

    @property
    def size(self) -> int:
        return self.n or len(self.values or ())

    def data(self, size: int, noise: Noise | None) -> Data:
        values, count, p = (
            self.values and self.values.part(0, size),
            self.count or 0,
            self.true_mean,
        )
        if values:
            count = int(values.array.sum())
        elif noise and 0 < p < 1:
            count = noise.tally(
                size * p, size, lambda k: np.log((size - k) / (k + 1) * p / (1 - p))
            )
        elif noise:
            count = round(size * p)
        sd = sqrt(count * (size - count) / size / (size - 1)) if size > 1 else None
        return Data(size, count / size, sd, count, size, values)

    def observations(self, data: Data, noise: Noise | None) -> Floats | None:
        if noise is None or noise.n > MOST_SIMULATED_VALUES:
            return super().observations(data, noise)
        return (noise.value_stream().permutation(noise.n) < data.count).astype(float)

    def likelihood(self, data: Data) -> Beta:
        return Beta(data.count + 1, data.exposure - data.count + 1)

    def pivots(self, data: Data) -> Pivots:
        k, rest = data.count, data.exposure - data.count
        return Beta(k, rest + 1) if k else None, Beta(k + 1, rest) if rest else None

    def classical(self, data: Data, level: float) -> Classical:
        z, n, k = NormalDist().inv_cdf((1 + level) / 2), data.exposure, data.count
        centre, reach = k + z * z / 2, z * sqrt(k * (n - k) / n + z * z / 4)
        low, high = (centre - reach) / (n + z * z), (centre + reach) / (n + z * z)
        return Classical(_("Wilson interval"), (low if k else 0.0, high if k < n else 1.0), k / n)

    def predictive(self, data: Data, marginal: Marginal) -> Successes:
        return Successes(marginal.masses, marginal.values, 1)

    def replica(self, data: Data, marginal: Marginal) -> tuple[Predictive, Floats]:
        trials = int(data.exposure)
        return Successes(marginal.masses, marginal.values, trials), np.array([float(data.count)])

    def doubts(self, data: Data, target: Target) -> list[Doubt]:
        # A few successes that happen to be neighbours would give a large correlation.
        enough = data.values and min(data.count, data.exposure - data.count) >= 10
        notes = [*self.pooling(), order_note(data.values.array) if data.values and enough else ""]
        return [Doubt(note) for note in notes if note]

    def units(self) -> tuple[float, float]:
        return 0.5, 0.2

    def suggestions(self, own: Prior) -> dict[str, Suggestion]:
        observed = 0.5 if self.simulated else self.data(self.size, None).summary.mean
        if _MIDDLING[0] <= observed <= _MIDDLING[1]:
            shapes = ("1,1", "0.5,0.5", "10,10", "2,8", "8,2", "2,2", "50,50", "5,5")
            return fixed(*(f"beta({shape})" for shape in shapes))
        # Nobody who studies a rare event expects it half the time.
        informed = own.placing if own.peak is not None else None
        centre = informed[0] if informed else observed
        rare = rounded(max(min(centre, 1 - centre), 0.5 / self.size))
        recipes = {
            "vague": (rare, rare),
            "firm": (rare, rare / 5),
            "lower": (rare / 2, rare / 4),
            "higher": (min(2 * rare, 0.5), rare),
            "loose": (rare, rare / 2),
        }
        found = {
            f"{name} beta": Suggestion(
                Prior.around("beta", at if centre < 0.5 else 1 - at, spread), not informed
            )
            for name, (at, spread) in recipes.items()
        }
        return fixed("beta(1,1)", "beta(0.5,0.5)") | found | fixed("beta(2,2)")

    @property
    def parameters(self) -> list[Quantity]:
        subject = self.subject
        label = _("Proportion of {name}").format(name=subject) if subject else _("Proportion p")
        p = Quantity("p", "p", label, _("the proportion"), _("True proportion"), *self.prior_range)
        return [p._replace(prior=PRIORS, true_value=self.true_mean)]

    @property
    def subject(self) -> str:
        return (
            f"{self.name} = {self.success}"
            if self.name and self.success
            else self.name or self.success
        )

    @property
    def observed_label(self) -> str:
        return _("Successes")

    def spelled(self, observation: float) -> str:
        return (self.success if observation else self.failure) or super().spelled(observation)

    def described(self, data: Data) -> str:
        return _("{count:,} of {n:,}").format(count=data.count, n=data.n)

    def sentences(self, data: Data) -> list[str]:
        sentences = [_("Trials were modelled as independent, each a success with probability p.")]
        if self.simulated:
            sentence = _("The data were simulated with a true proportion of {p}.")
            return [*sentences, sentence.format(p=shortest(self.true_mean))]
        if self.subject:
            sentences.append(_("A success was “{name}”.").format(name=self.subject))
        return sentences

    def formulas(self, data: Data, prior: Prior) -> list[str]:
        failures = int(data.exposure) - data.count
        return [
            "k ~ Binomial(N, p)",
            f"p ~ {self.prior_label(prior)}",
            f"N = {data.n:,},  k = {data.count:,}",
            f"L = p^{{{data.count}}} (1 − p)^{{{failures}}}",
            *self.update(prior, "beta", data.count, failures),
        ]
