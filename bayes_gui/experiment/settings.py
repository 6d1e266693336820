"""The experiment: everything that changes a number."""

import re
from collections.abc import Callable, Iterable
from math import prod
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import model_validator

from bayes_gui.declaration import (
    SMALLEST,
    Settings,
    between,
    checked,
    checked_whole,
    chosen,
    one_line,
    parsed_by,
    setting,
    whole_number,
)
from bayes_gui.inference.methods import AUTO, METHODS
from bayes_gui.models.data import Noise, Summary, Values
from bayes_gui.models.priors import Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import plain
from bayes_gui.text.omissions import OMISSIONS

MOST_CASES = 8
UNKNOWN: Literal["unknown"] = "unknown"
CLASSIC_SIZES = (5, 10, 50, 100, 200, 500, 1000, 2000)
_THINNED_SIZES = (CLASSIC_SIZES, (5, 50, 200, 2000), (5, 2000), (5,))
T = TypeVar("T")


def _each(parse: Callable[[Any], T], items: Any) -> tuple[T, ...]:
    many = isinstance(items, Iterable) and not isinstance(items, str)
    parsed = tuple(map(parse, items if many else [items]))
    if not parsed:
        raise InputError(_("Enter at least one value."))
    return parsed


def _sizes(sizes: object) -> tuple[int, ...]:
    if isinstance(sizes, str):
        sizes = re.findall(r"[^\s,;]+", plain(sizes))
    return _each(lambda size: checked_whole(size, 1, 10**9), sizes)


def _priors(priors: object) -> tuple[str, ...]:
    return _each(lambda prior: str(Prior.parse(str(prior))), priors)


def _methods(methods: object) -> tuple[str, ...]:
    return _each(lambda method: chosen(method, [AUTO, *METHODS]), methods)


def _sigma(sigma: object) -> float | str:
    return UNKNOWN if str(sigma).strip().lower() == UNKNOWN else checked(sigma, SMALLEST)


def _left_out(counts: Any) -> tuple[tuple[str, int], ...]:
    """A bare number counts entries that were text."""
    reasons = dict(counts) if isinstance(counts, dict | tuple) else {"text": counts}
    pairs = ((chosen(why, OMISSIONS), checked_whole(n, 0, 10**9)) for why, n in reasons.items())
    return tuple((why, count) for why, count in pairs if count)


Line = Annotated[str, parsed_by(one_line)]


class Experiment(Settings):
    """One to eight cases: the product of `sizes`, `repeats`, `priors` and `methods`.

    The data are `values` if given, else the summary `n`, `mean`, `sd`, else simulated.
    """

    sizes: Annotated[tuple[int, ...] | None, parsed_by(_sizes, optional=True)] = setting(
        None,
        N_("Data sizes"),
        N_("Sizes of the simulated data sets. With your own values: the first so many."),
    )
    true_mean: Annotated[float, between()] = setting(
        3.0, N_("True mean"), N_("The mean of the simulated data.")
    )
    true_sigma: Annotated[float, between(SMALLEST)] = setting(
        1.0, N_("True σ"), N_("The SD of the simulated data when σ is treated as unknown.")
    )
    repeats: Annotated[int, whole_number(1, MOST_CASES)] = setting(
        1, N_("Repeats"), N_("How many times to run each case, with fresh data if it is simulated.")
    )
    values: Annotated[Values | None, parsed_by(Values.of, optional=True)] = setting(
        None, N_("Values"), N_("Your observations, with spaces or new lines between them.")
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
    name: Line = setting("", N_("Name"), N_("What was measured, for the axes."))
    unit: Line = setting("", N_("Unit"), N_("The unit of the measurements, for the axes."))
    sigma: Annotated[float | Literal["unknown"], parsed_by(_sigma)] = setting(
        1.0, N_("σ"), N_("The standard deviation of one observation, or “unknown”.")
    )
    priors: Annotated[tuple[str, ...], parsed_by(_priors)] = setting(
        ("cauchy(0,1)",),
        N_("Prior"),
        N_(
            "normal(mean,sd), cauchy(loc,scale), student(df,loc,scale), laplace(loc,scale), "
            "uniform(low,high) or flat. A suffix such as [0,inf] truncates."
        ),
    )
    methods: Annotated[tuple[str, ...], parsed_by(_methods)] = setting(
        (AUTO,),
        N_("Method"),
        N_(
            "likelihood, prior, adaptive, qmc, metropolis or variational. "
            "auto takes likelihood where that is efficient, and adaptive otherwise."
        ),
    )
    draws: Annotated[int, whole_number(1, 10**9)] = setting(
        1000, N_("Draws"), N_("Monte Carlo draws for each case, from 1 to 1e9.")
    )
    seed: Annotated[int, whole_number(0, 2**53 - 1)] = setting(
        1, N_("Seed"), N_("The same seed gives the same data and the same draws.")
    )
    level: Annotated[float, between(0.01, 0.999999)] = setting(
        0.95, N_("Interval level"), N_("The probability inside the credible interval.")
    )
    null: Annotated[float, between()] = setting(
        0.0, N_("Limit or null"), N_("The value that P(μ > value) and the Bayes factor refer to.")
    )
    left_out: Annotated[tuple[tuple[str, int], ...], parsed_by(_left_out)] = ()
    """How many entries of the data file were left out for each reason, for the report."""
    noise: tuple[Noise, ...] = ()
    """Simulated sets from a saved file that this version of numpy would not draw again."""

    @model_validator(mode="before")
    @classmethod
    def _default_by_source(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """σ = 1 and Cauchy(0, 1) would mean nothing in the user's units."""
        own = any(settings.get(name) is not None for name in ("values", "n", "mean", "sd"))
        return {"sigma": UNKNOWN, "priors": ("flat",), **settings} if own else settings

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        self._check_data()
        if self.case_count > MOST_CASES:
            raise InputError(
                _(
                    "Sizes × repeats × priors × methods make {cases} cases; the limit is {most}."
                ).format(cases=self.case_count, most=MOST_CASES),
                "sizes" if self.sizes else "",
            )
        if "prior" in self.methods and not all(p.distribution.proper for p in self.parsed_priors):
            raise InputError(
                _("A flat prior cannot be drawn from. Choose another prior or method."), "methods"
            )
        if self.sigma == UNKNOWN and not all(
            (self.summary(size).sd or 0) >= SMALLEST for size in self.case_sizes
        ):
            if self.n and self.n > 1 and self.sd is None:
                raise InputError(_("Give the sample SD, or a known σ."), "sd")
            raise InputError(
                _("One value, or values that are all equal, cannot tell σ. Give a known σ."),
                "sigma",
            )
        return self

    def _check_data(self) -> None:
        summary = {"n": self.n, "mean": self.mean, "sd": self.sd}
        if any(value is not None for value in summary.values()):
            if self.values is not None:
                raise InputError(_("Give either values or a summary, not both."), "values")
            for name in ("n", "mean"):
                if summary[name] is None:
                    raise InputError(_("A summary needs both n and the mean."), name)
            if self.sizes:
                raise InputError(_("A summary has only one size, n."), "sizes")
        if self.values is not None and max(self.case_sizes) > len(self.values):
            raise InputError(
                _("There are only {count:,} values.").format(count=len(self.values)), "sizes"
            )

    @property
    def source(self) -> Literal["simulated", "values", "summary"]:
        if self.values is not None:
            return "values"
        return "simulated" if self.n is None else "summary"

    @property
    def simulated(self) -> bool:
        return self.source == "simulated"

    @property
    def parsed_priors(self) -> list[Prior]:
        return [Prior.parse(prior) for prior in self.priors]

    @property
    def case_sizes(self) -> tuple[int, ...]:
        """`sizes`, or else all the user's data, or else the classic sizes thinned to leave room."""
        if self.sizes or not self.simulated:
            return self.sizes or (self.n or len(self.values or ()),)
        room = max(MOST_CASES // self._cases_a_size, 1)
        return next(sizes for sizes in _THINNED_SIZES if len(sizes) <= room)

    @property
    def list_lengths(self) -> dict[str, int]:
        return {
            "size": len(self.case_sizes),
            "repeat": self.repeats,
            "prior": len(self.priors),
            "method": len(self.methods),
        }

    @property
    def varying(self) -> tuple[str, ...]:
        """The lists that the cases differ by, the longest first."""
        lengths = self.list_lengths
        return tuple(sorted((n for n in lengths if lengths[n] > 1), key=lambda n: -lengths[n]))

    @property
    def case_count(self) -> int:
        return len(self.case_sizes) * self._cases_a_size

    @property
    def _cases_a_size(self) -> int:
        return prod([self.repeats, len(self.priors), len(self.methods)])

    def noise_of(self, size: int, repeat: int) -> Noise:
        key = (self.seed, size, repeat)
        return next((kept for kept in self.noise if kept[:3] == key), None) or Noise.drawn(*key)

    def summary(self, size: int, repeat: int = 0) -> Summary:
        if self.values is not None:
            return self.values.summary(size)
        if self.mean is not None:
            return Summary(size, self.mean, self.sd if size > 1 else None)
        sigma = self.true_sigma if self.sigma == UNKNOWN else self.sigma
        return self.noise_of(size, repeat).scaled(self.true_mean, sigma)

    def with_data(self, **changes: Any) -> "Experiment":
        """Other data: the settings that are in the old data's units go back to their defaults."""
        kept = {"draws": self.draws, "seed": self.seed, "level": self.level}
        return Experiment(**{**kept, **changes})

    def overridden(self, **changes: Any) -> "Experiment":
        """As `but`, except that data of another kind replace this experiment's own."""
        summary = changes.keys() & {"n", "mean", "sd"}
        source = "values" if "values" in changes else "summary" if summary else self.source
        changes |= {"left_out": 0} if "values" in changes else {}
        return self.but(**changes) if source == self.source else self.with_data(**changes)

    def with_default_sizes_implied(self) -> "Experiment":
        """Sizes that are the default anyway are left unset, so they thin out to make room."""
        implied = self.but(sizes=None)
        return implied if implied.case_sizes == self.case_sizes else self
