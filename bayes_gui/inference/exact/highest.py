"""The highest-density region: where the density is above the level that encloses so much mass."""

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.exact.marginal import Marginal

Pieces = tuple[tuple[float, float], ...]


def highest_density(marginal: Marginal, level: float) -> Pieces:
    """In pieces, if there are several modes. A flat top has no one answer, and gets the centre."""
    order = np.argsort(-marginal.heights, kind="stable")
    heights, enclosed = marginal.heights[order], np.cumsum(marginal.masses[order])

    def tried(height: float) -> tuple[float, float, Floats]:
        ends = _crossings(marginal, height)
        return height, -np.diff(marginal.above_offsets(ends))[::2].sum() - level, ends

    # The nodes bracket the height roughly. Widen that until it holds, then close in.
    at = min(int(enclosed.searchsorted(level)), len(order) - 1)
    for reach in (4, 30, 200, len(order)):
        high, low = (
            tried(heights[max(at - reach, 0)]),
            tried(max(heights[min(at + reach, len(order) - 1)], -1e6)),
        )
        if high[1] <= 0 <= low[1]:
            break
    best, other = high, low
    for _round in range(40):
        if abs(best[1]) < 1e-10 or best[1] == other[1]:
            break
        # Regula falsi, with the Illinois halving of an end that stays.
        new = tried(best[0] - best[1] * (other[0] - best[0]) / (other[1] - best[1]))
        other = best if new[1] * best[1] < 0 else (other[0], other[1] / 2, other[2])
        best = new
    if abs(best[1]) > 1e-4:
        ends = marginal.quantiles((1 - level) / 2, (1 + level) / 2)
    else:
        ends = np.clip(marginal.link.value(best[2]), *marginal.support)
        ends = np.where(np.isinf(best[2]), np.where(best[2] < 0, *marginal.support), ends)
    ends = np.where(np.isinf(ends), np.where(ends < 0, *marginal.values[[0, -1]]), ends)
    return tuple((low, high) for low, high in ends.reshape(-1, 2).tolist())


def _crossings(marginal: Marginal, height: float) -> Floats:
    """The offsets at which the density rises above a height and falls below it, in turn."""
    above = marginal.heights > height
    before = np.flatnonzero(np.diff(above))
    low, high = marginal.offsets[before], marginal.offsets[before + 1]
    rows = np.arange(len(before))
    for _round in range(5):
        grid = low[:, None] + (high - low)[:, None] * np.linspace(0, 1, 65)
        crossed = (marginal.height(grid) > height) != above[before, None]
        crossed[:, 0], crossed[:, -1] = False, True
        after = crossed.argmax(axis=1)
        low, high = grid[rows, after - 1], grid[rows, after]
    first, last = [-np.inf] * int(above[0]), [np.inf] * int(above[-1])
    return np.concatenate([first, (low + high) / 2, last])
