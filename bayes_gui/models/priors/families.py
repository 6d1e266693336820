"""The families of priors. A new one is a line in `FAMILIES`."""

from collections.abc import Callable
from math import exp, log, log1p, sqrt
from statistics import NormalDist
from typing import NamedTuple

from bayes_gui.declaration import LARGEST, SMALLEST
from bayes_gui.inference.distributions import Cauchy, Distribution, Flat, Laplace, Normal, Student
from bayes_gui.inference.positive import Beta, Gamma, InverseChi, LogNormal
from bayes_gui.text.language import N_

Arguments = tuple[float, ...]


class Parameter(NamedTuple):
    key: str
    """As the distribution takes it."""
    word: str
    """As it is written in a prior's form."""
    label: str
    tip: str
    low: float = -LARGEST
    high: float = LARGEST


class Family(NamedTuple):
    label: str
    build: Callable[..., Distribution]
    parameters: tuple[Parameter, ...] = ()
    around: Callable[[float, float], Arguments] = lambda centre, spread: ()
    """Arguments for about that centre and spread."""
    between: Callable[[float, float], Arguments] | None = None
    """Arguments that put 95% between two values, where no shift and stretch would do it."""


_CENTRE = N_("The centre of the prior, in the data's units.")
_WIDTH = N_("The width of the prior, in the data's units.")
_BOUND = N_("A bound of the prior, in the data's units.")
_LOC = Parameter("loc", "loc", N_("Location"), _CENTRE)
_SCALE = Parameter("scale", "scale", N_("Scale"), _WIDTH, SMALLEST)
_DF = Parameter(
    "df",
    "df",
    N_("Degrees of freedom"),
    N_("Fewer degrees of freedom give heavier tails."),
    0.01,
    1e9,
)
_LEAST_SHAPE, _MOST_SHAPE = 0.001, 1e12


def _shape(value: float) -> float:
    return min(max(value, _LEAST_SHAPE), _MOST_SHAPE)


def _positive(centre: float, spread: float) -> tuple[float, float]:
    """A positive centre, and the spread relative to it."""
    centre = centre if centre > 0 else spread
    return centre, spread / centre


def _beta_around(centre: float, spread: float) -> Arguments:
    centre = centre if 0 < centre < 1 else 0.5
    weight = max(centre * (1 - centre) / spread**2 - 1, 2)
    return _shape(centre * weight), _shape((1 - centre) * weight)


def _gamma_around(centre: float, spread: float) -> Arguments:
    centre, relative = _positive(centre, spread)
    shape = _shape(max(relative**-2, 1))
    return shape, shape / centre


def _lognormal_around(centre: float, spread: float) -> Arguments:
    centre, relative = _positive(centre, spread)
    return log(centre), sqrt(log1p(relative**2))


def _shape_where(too_small: Callable[[float], object]) -> float:
    """By bisection of its logarithm."""
    low, high = log(_LEAST_SHAPE), log(_MOST_SHAPE)
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if too_small(exp(middle)) else (low, middle)
    return exp(low)


def _beta_between(low: float, high: float) -> Arguments:
    from scipy.special import betainc

    def b_for(a: float) -> float:
        return _shape_where(lambda b: betainc(a, b, high) < 0.975)

    a = _shape_where(lambda a: betainc(a, b_for(a), low) > 0.025)
    return a, b_for(a)


def _gamma_between(low: float, high: float) -> Arguments:
    from scipy.special import gammainc, gammaincinv

    shape = _shape_where(lambda s: gammainc(s, float(gammaincinv(s, 0.975)) * low / high) > 0.025)
    return shape, float(gammaincinv(shape, 0.975)) / high


def _invchi_between(low: float, high: float) -> Arguments:
    shape, rate = _gamma_between(high**-2, low**-2)
    return 2 * shape, sqrt(rate / shape)


def _lognormal_between(low: float, high: float) -> Arguments:
    return log(low * high) / 2, log(high / low) / 2 / NormalDist().inv_cdf(0.975)


FAMILIES = {
    "normal": Family(
        N_("Normal"),
        Normal,
        (_LOC._replace(word="mean", label=N_("Mean")), _SCALE._replace(word="sd", label=N_("SD"))),
        lambda centre, spread: (centre, spread),
    ),
    "cauchy": Family(N_("Cauchy"), Cauchy, (_LOC, _SCALE), lambda centre, spread: (centre, spread)),
    "student": Family(
        N_("Student-t"), Student, (_DF, _LOC, _SCALE), lambda centre, spread: (3, centre, spread)
    ),
    "laplace": Family(
        N_("Laplace"), Laplace, (_LOC, _SCALE), lambda centre, spread: (centre, spread)
    ),
    "uniform": Family(
        N_("Uniform"),
        Flat,
        (Parameter("low", "low", N_("From"), _BOUND), Parameter("high", "high", N_("To"), _BOUND)),
        lambda centre, spread: (centre - spread, centre + spread),
    ),
    "flat": Family(N_("Flat"), Flat),
    "beta": Family(
        N_("Beta"),
        Beta,
        (
            Parameter(
                "a",
                "a",
                N_("Successes a"),
                N_("Acts like so many earlier successes."),
                _LEAST_SHAPE,
                _MOST_SHAPE,
            ),
            Parameter(
                "b",
                "b",
                N_("Failures b"),
                N_("Acts like so many earlier failures."),
                _LEAST_SHAPE,
                _MOST_SHAPE,
            ),
        ),
        _beta_around,
        _beta_between,
    ),
    "gamma": Family(
        N_("Gamma"),
        Gamma,
        (
            Parameter(
                "shape",
                "shape",
                N_("Shape"),
                N_("Acts like so many earlier events."),
                _LEAST_SHAPE,
                _MOST_SHAPE,
            ),
            Parameter(
                "rate",
                "rate",
                N_("Rate"),
                N_("Acts like so much earlier exposure. With 0 the prior is improper."),
                0,
            ),
        ),
        _gamma_around,
        _gamma_between,
    ),
    "lognormal": Family(
        N_("Log-Normal"),
        LogNormal,
        (
            Parameter(
                "meanlog",
                "meanlog",
                N_("Mean of log"),
                N_("The natural log of the median."),
                -140,
                140,
            ),
            Parameter(
                "sdlog", "sdlog", N_("SD of log"), N_("The SD of the natural log."), 1e-9, 10
            ),
        ),
        _lognormal_around,
        _lognormal_between,
    ),
    "reciprocal": Family(N_("Reciprocal"), lambda: Gamma(0, 0)),
    "invchi": Family(
        N_("Inverse-χ"),
        InverseChi,
        (_DF._replace(low=0.002), _SCALE._replace(tip=N_("A guess at σ."))),
        lambda centre, spread: (1, _positive(centre, spread)[0]),
        _invchi_between,
    ),
}
