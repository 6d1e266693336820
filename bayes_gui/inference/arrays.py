"""The array types of the package, and weights from their logarithms."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]
Interval = tuple[float, float]

# Stands for the log of zero, so that differences of two such logs are not NaN.
LOG_ZERO = -1e300


def relative(logs: Floats) -> Floats:
    """exp(logs), scaled so that the largest is 1. If all are zero, they stay zero."""
    shifted: Floats = logs - max(logs.max(), LOG_ZERO)
    return np.exp(shifted)


def capped_exp(logs: Floats) -> Floats:
    """exp(logs), except that a spike stays a float."""
    return np.exp(np.minimum(logs, 600))
