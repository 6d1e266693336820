"""Pareto k, the heaviness of the weights' tail.

Vehtari, Simpson, Gelman, Yao and Gabry, "Pareto smoothed importance sampling", with the fit of
Zhang and Stephens.
"""

from math import ceil, inf, isqrt, log10, sqrt

import numpy as np

from bayes_gui.inference.arrays import Floats


def tail_length(draws: int) -> int:
    return ceil(min(0.2 * draws, 3 * sqrt(draws)))


def threshold(draws: int) -> float:
    """A k above this is too heavy a tail for so many draws."""
    return min(1 - 1 / log10(draws), 0.7)


def pareto_k(log_weights: Floats, length: int) -> float | None:
    """The shape of the largest `length` weights; None if they are too few or tied."""
    if length < 5:
        return None
    largest = np.sort(log_weights)[-length - 1 :]
    if largest[-1] == -inf:
        return None
    weights = np.exp(largest - largest[-1])
    excess = weights[1:] - weights[0]
    quartile = excess[int(length / 4 + 0.5) - 1]
    if excess[-1] < 1e-12 or quartile < 1e-290:
        return None
    points = 30 + isqrt(length)
    thetas = 1 / excess[-1] + (1 - np.sqrt(points / (np.arange(points) + 0.5))) / (3 * quartile)
    # In slices that fit the processor's cache. For a billion draws the table would take 250 MB.
    slices = np.array_split(thetas, 1 + points * length // 20_000)
    shapes = np.concatenate([np.log1p(-part[:, None] * excess).mean(axis=1) for part in slices])
    profile = length * (np.log(-thetas / shapes) - shapes - 1)
    theta = np.average(thetas, weights=np.exp(profile - profile.max()))
    shape = float(np.log1p(-theta * excess).mean())
    return (shape * length + 0.5 * 10) / (length + 10)  # A weak prior, worth ten draws, at ½.


class LargestWeights:
    """Keeps just the log weights that the fit can need, as the draws stream past."""

    def __init__(self, draws: int) -> None:
        self._wanted = tail_length(draws) + 1
        self._parts: list[Floats] = []
        self._held = self._seen = 0
        self._floor = -inf

    def add(self, log_weights: Floats) -> None:
        full = self._held >= self._wanted
        large = log_weights[log_weights > self._floor] if full else log_weights
        self._seen += len(log_weights)
        if len(large):
            self._parts.append(large)
            self._held += len(large)
        if self._held > 2 * self._wanted:
            kept = np.partition(np.concatenate(self._parts), -self._wanted)[-self._wanted :].copy()
            self._parts, self._held, self._floor = [kept], len(kept), kept[0]

    def pareto_k(self) -> float | None:
        return pareto_k(np.concatenate(self._parts), tail_length(self._seen))
