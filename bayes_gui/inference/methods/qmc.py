"""The adaptive proposal on scrambled Sobol points (Owen's randomised quasi-Monte Carlo)."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.methods.adaptive import Adaptive

if TYPE_CHECKING:
    from scipy.stats.qmc import Sobol

_BITS = 32


class QuasiMonteCarlo(Adaptive):
    groups = 16

    @cached_property
    def scrambles(self) -> "list[Sobol]":
        from scipy.stats.qmc import Sobol  # Half a second to import.

        return [Sobol(1, bits=_BITS, rng=rng) for rng in self.rng.spawn(self.groups)]

    def uniforms(self, count: int) -> Floats:
        # A power of two from each scramble. Only a run's last block has any to spare.
        each = 1 << ((count - 1) // self.groups).bit_length()
        points = np.hstack([scramble.random(each) for scramble in self.scrambles])
        return points.ravel()[:count] + 0.5**_BITS / 2  # Cell centres, so never 0.
