"""Random-walk Metropolis, with many chains stepping together as one array."""

from math import exp, isqrt

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import Floats, relative
from bayes_gui.inference.methods.adaptive import Adaptive
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.sampling import Sampler

_BEST_ACCEPTANCE = 0.44  # In one dimension, by Gelman, Roberts and Gilks.
_WARM_UP_ROUNDS, _STEPS_A_ROUND = 10, 20


class Metropolis(Sampler):
    """Draw i is a step of chain i mod `chains`."""

    def __init__(self, posterior: Posterior, rng: Generator, draws: int) -> None:
        super().__init__(posterior, rng, draws)
        # More chains are faster, and longer ones mix better. A power of two divides a block.
        self.chains = min(max(1 << (isqrt(draws).bit_length() - 1), 16), 512)
        self.groups = min(self.chains, 64)
        self._stride = 2.4 * max(mode.width for mode in posterior.modes)
        self._position = np.empty(0)

    def sample(self, count: int) -> tuple[Floats, Floats]:
        if not len(self._position):
            self._warm_up()
        return self._walk(-(-count // self.chains)).ravel()[:count], np.zeros(count)

    def _warm_up(self) -> None:
        """Start spread over every mode, so that R-hat notices chains that never meet."""
        pool, log_weights = Adaptive(self.posterior, self.rng, 0).sample(16 * self.chains)
        weights = relative(log_weights)
        self._position = self.rng.choice(pool, self.chains, p=weights / weights.sum())
        for _round in range(_WARM_UP_ROUNDS):
            acceptance = np.mean(np.diff(self._walk(_STEPS_A_ROUND), axis=0) != 0)
            self._stride *= exp(2 * (acceptance - _BEST_ACCEPTANCE))

    def _walk(self, steps: int) -> Floats:
        log_density, x = self.posterior.log_density, self._position
        height = log_density(x)
        path = self.rng.uniform(-1.5 * self._stride, 1.5 * self._stride, (steps, self.chains))
        allowed_falls = self.rng.standard_exponential(path.shape)
        for row, allowed_fall in zip(path, allowed_falls, strict=True):
            row += x
            proposed = log_density(row)
            rejected = proposed + allowed_fall < height
            np.putmask(row, rejected, x)
            np.putmask(proposed, rejected, height)
            x, height = row, proposed
        self._position = x.copy()
        return path
