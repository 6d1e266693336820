"""The nearest Normal, cut to the posterior's support, by natural-gradient ascent of the ELBO.

The natural gradient points at the regression of the log posterior on x and x² under the current
Normal (Salimans and Knowles). In one dimension quadrature does that regression, so no draws are
made; the optimiser's steps are spread along the axis of draws.
"""

from math import inf, sqrt

import numpy as np

from bayes_gui.inference.distributions import Normal
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.quadrature import panels
from bayes_gui.inference.trace import Trace, checkpoints

_NODES, _WEIGHTS = (part.ravel() for part in panels(np.linspace(0, 1, 41)))


class Fit:
    """One Normal, measured against the posterior."""

    def __init__(self, posterior: Posterior, loc: float, scale: float) -> None:
        self.posterior = posterior
        self.normal = Normal(loc, scale, posterior.low, posterior.high)
        peak = posterior.clip(loc)
        outside = abs(peak - loc) / scale
        reach = scale * 64 / (sqrt(outside**2 + 64) + outside)  # Where the log density is down 32.
        low, high = posterior.clip(peak - reach), posterior.clip(peak + reach)
        self._x = low + (high - low) * _NODES
        log_shape = self.normal.log_ratio(self._x - peak, peak)
        masses = _WEIGHTS * (high - low) * np.exp(log_shape)
        total = masses.sum() or 1.0  # Nothing, if the Normal is too narrow for floats out there.
        self._masses = masses / total
        self._misfit = posterior.log_density(self._x) - log_shape + np.log(total)
        self.mean = float(self._masses @ self._x)
        self.variance = float(self._masses @ (self._x - self.mean) ** 2)
        self.elbo = float(self._masses @ self._misfit) if self.variance > 0 else -inf

    def improved(self) -> "Fit | None":
        """A step up the ELBO, short enough to watch; None at the top."""
        sd = sqrt(self.variance)
        z = (self._x - self.mean) / sd
        roots = np.sqrt(self._masses)
        design = np.column_stack([roots, roots * z, roots * z * z])
        _level, tilt, bend = np.linalg.lstsq(design, roots * (self._misfit - self.elbo))[0]
        precision = self.normal.scale**-2
        for rate in (0.3, 0.1, 0.02, 0.001):
            stepped = max(precision - 2 * rate * bend / self.variance, precision / 2)
            slope = (self.normal.loc - self.mean) * precision + rate * tilt / sd
            fit = Fit(self.posterior, self.mean + slope / stepped, stepped**-0.5)
            if fit.elbo > self.elbo + 1e-14:
                return fit
        return None


def ascend(posterior: Posterior) -> list[Fit]:
    """The best of the paths from the likelihood and from each mode."""
    paths = []
    for start in [posterior.factors[0], *posterior.modes]:
        path = [Fit(posterior, *start)]
        while len(path) < 200 and path[-1].variance > 0 and (step := path[-1].improved()):
            path.append(step)
        paths.append(path)
    best = max(path[-1].elbo for path in paths)
    return next(path for path in paths if path[-1].elbo > best - 1e-8)


class Variational:
    def __init__(self, posterior: Posterior, draws: int) -> None:
        reached, path = checkpoints(draws), ascend(posterior)
        # Early steps move furthest, so they get the most room, on a linear or a log axis.
        steps = (np.log1p(reached) / np.log1p(draws)) ** 4 * (len(path) - 1)
        mean, variance = (
            np.interp(steps, np.arange(len(path)), values)
            for values in zip(*((fit.mean, fit.variance) for fit in path), strict=True)
        )
        none = np.full(len(mean), np.nan)
        normals = [path[step].normal for step in steps.round().astype(int)]
        self._trace = Trace(
            reached, posterior.origin + mean, variance, none, none, none, none, normals=normals
        )

    def advance(self) -> bool:
        return False

    def trace(self, final: bool) -> Trace:
        return self._trace
