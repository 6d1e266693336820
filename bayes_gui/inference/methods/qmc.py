"""The adaptive proposal on scrambled Sobol points (Owen's randomised quasi-Monte Carlo)."""

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.errors import Replicates
from bayes_gui.inference.method import Kind, Method, Task
from bayes_gui.inference.methods.adaptive import Adaptive
from bayes_gui.inference.methods.importance import FROM_Q
from bayes_gui.text.language import N_

_BITS, _SCRAMBLES = 32, 16


class QuasiMonteCarlo(Adaptive):
    def __init__(self, task: Task) -> None:
        from scipy.stats.qmc import Sobol  # Half a second to import.

        super().__init__(task)
        unknowns = len(self.target.unknowns)
        self._scrambles = [Sobol(unknowns, bits=_BITS, rng=r) for r in self.rng.spawn(_SCRAMBLES)]

    def uniforms(self, count: int) -> Floats:
        # A power of two from each scramble. Only a run's last block has any to spare.
        each = 1 << ((count - 1) // _SCRAMBLES).bit_length()
        points = np.stack([scramble.random(each).T for scramble in self._scrambles], axis=-1)
        return points.reshape(len(points), -1)[:, :count] + 0.5**_BITS / 2  # Cell centres: never 0.

    def errors(self) -> Replicates:
        return Replicates(_SCRAMBLES)


METHOD = Method(
    N_("Quasi-Monte Carlo"),
    N_("importance sampling from a Student-t mixture on scrambled Sobol points"),
    Kind.WEIGHTED,
    QuasiMonteCarlo,
    FROM_Q,
)
