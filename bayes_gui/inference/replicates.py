"""The error of dependent draws, from the scatter between independent groups of them."""

import numpy as np

from bayes_gui.inference.arrays import Floats, Integers


class Replicates:
    """Running sums for each group, where draw i belongs to group i mod `groups`."""

    def __init__(self, groups: int) -> None:
        self.groups = groups
        self._sums = np.zeros((2, groups))
        self._seen = 0

    def add(self, x: Floats, log_weights: Floats, counts: Integers) -> Floats:
        """Take a block, and give the standard error after each of `counts` draws of it."""
        groups = self.groups
        # Row 0 holds the sums so far. Log weights are near 0 here, so they need no rescaling.
        table = np.zeros((2, len(x) // groups + 2, groups))
        w, wx = table.reshape(2, -1)[:, groups : groups + len(x)]
        np.multiply(np.exp(log_weights, out=w), x, out=wx)
        table[:, 0] = self._sums
        seen, self._seen, self._sums = self._seen, self._seen + len(x), table.sum(axis=1)
        if not len(counts):
            return np.empty(0)
        row, column = np.divmod(counts, groups)
        partial = table[:, row + 1] * (np.arange(groups) < column[:, None])
        w, wx = np.cumsum(table, axis=1)[:, row] + partial
        total = w.sum(axis=1)
        with np.errstate(all="ignore"):
            residuals = wx - w * (wx.sum(axis=1) / total)[:, None]
            # groups − 3, not groups − 1: the SD of Student's t, as the scatter is itself estimated.
            error = np.sqrt((residuals**2).sum(axis=1) * groups / (groups - 3)) / total
        return np.where(seen + counts >= groups, error, np.nan)

    def variance_of_a_mean(self, error: float, parts: int) -> float:
        """What a standard error from `add` says of the mean of one of so many equal parts."""
        return error**2 * parts * (self.groups - 3) / (self.groups - 1)


def r_hat(variance: float, between: float, steps: float, chains: int) -> float | None:
    """Gelman and Rubin's R-hat, from the pooled variance and that between the chains' means."""
    within = variance - between * (chains - 1) / chains
    if not (steps >= 2 and within > 0):
        return None
    return float(np.sqrt((steps - 1) / steps * (1 + between / within)))
