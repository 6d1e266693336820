"""Whether data grossly contradict a model. Together these trouble under 1% of sound data sets."""

from math import sqrt

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.distributions import Student
from bayes_gui.inference.exact.marginal import integrate
from bayes_gui.text.language import _
from bayes_gui.text.numbers import significant

_CHANCE = 0.002  # For each test, of troubling data that fit.
_MOST_OUTLIERS = 10


def outliers(values: Floats) -> list[float]:
    """Rosner's generalised extreme Studentised deviates, in which one cannot hide another."""
    rest, suspects, found = values - np.median(values), [], 0
    order = np.argpartition(-np.abs(rest), range(min(len(rest), _MOST_OUTLIERS)))
    rest = rest[order]
    for count in range(1, min(len(values) // 5, _MOST_OUTLIERS) + 1):
        others, n = rest[count:], len(rest) - count + 1
        suspects.append(float(values[order[count - 1]]))
        # Readings from a coarse scale can all be equal but one, without that one being wild.
        gaps = np.diff(np.unique(others[:1000]))
        spread = (
            max(others.std(ddof=1), gaps.min() / 2) if len(gaps) else abs(np.median(values)) / 20
        )
        t = abs(rest[count - 1] - others.mean()) / (spread * sqrt(n / (n - 1))) if spread else 0
        if t > 4 and 2 * n * integrate(Student(df=n - 2)).probability_above(t) < _CHANCE:
            found = count
    return suspects[:found]


def outlier_note(wild: list[float]) -> str:
    return _("Some values lie too far out for a Normal model: {values}.").format(
        values=", ".join(significant(value, 6) for value in wild)
    )


def order_note(values: Floats) -> str:
    """Sorted values say nothing of the order in which they were taken."""
    steps, centred = np.diff(values), values - values.mean()
    if len(values) < 12 or steps.min() >= 0 or steps.max() <= 0:
        return ""
    r = float((centred[1:] * centred[:-1]).sum() / (centred**2).sum())
    if abs(r) < 0.3 or abs(r + 1 / len(values)) * sqrt(len(values)) < 3.1:
        return ""
    return _(
        "Neighbouring values are correlated (r = {r}), though the model takes them as "
        "independent, so the interval is not to be trusted."
    ).format(r=significant(r, 2))


def dispersion_note(counts: Floats, exposures: Floats) -> str:
    """Pearson's statistic, against its own variance: with few events it is far from χ²."""
    n, expected = len(counts), exposures * counts.sum() / exposures.sum()
    if n < 3 or counts.sum() < 5:
        return ""
    ratio = float(((counts - expected) ** 2 / expected).sum() / (n - 1))
    lopsided = max((1 / expected).sum() - n * n / counts.sum(), 0)
    df = 2 * (n - 1) ** 2 / (2 * (n - 1) + lopsided)
    z = (ratio ** (1 / 3) - 1 + 2 / (9 * df)) / sqrt(2 / (9 * df))  # Wilson and Hilferty.
    if ratio < 1.5 or z < 3:
        return ""
    return _(
        "The counts vary {ratio} times as much as Poisson counts would, so the interval is "
        "too narrow."
    ).format(ratio=significant(ratio, 2))
