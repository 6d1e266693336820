"""The nearest product of Normals, cut to the bounds, by natural-gradient ascent of the ELBO.

For each unknown the natural gradient points at the regression of the log posterior on x and x²
under the current fit (Salimans and Knowles). Quadrature does that regression, so no draws are made.
"""

from math import inf, sqrt

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.cancelling import check
from bayes_gui.inference.gaussians import CutNormal, moments, pieces_for, product
from bayes_gui.inference.method import Kind, Method, Options, Task
from bayes_gui.inference.panels import Bump
from bayes_gui.inference.target import Target, Traits
from bayes_gui.inference.trace import Details, Gaussian, Trace
from bayes_gui.text.language import N_, _

_WATCHED_STEPS, _MOST_STEPS, _MOST_STARTS = 12, 200, 4
_MOST_UNKNOWNS = 3
_SHORT_RATES, _LONG_RATES = (0.3, 0.1, 0.02, 0.001), (1, 0.3, 0.1, 0.02, 0.001)


class Fit:
    """One Normal for each unknown, measured against the target."""

    def __init__(self, target: Target, normals: list[Bump]) -> None:
        self.target, pieces = target, pieces_for(target)
        self.parts = [
            CutNormal.of(unknown, *normal, pieces)
            for unknown, normal in zip(target.unknowns, normals, strict=True)
        ]
        u, masses = product(self.parts)
        with np.errstate(over="ignore"):
            self._log_target = np.maximum(target.log_density(u), -1e100)
        entropy = -sum((part.masses * part.log_density).sum() for part in self.parts)
        resolved = all(np.ptp(part.nodes) > 0 and part.masses.any() for part in self.parts)
        self.elbo = float((masses * self._log_target).sum() + entropy) if resolved else -inf

    @property
    def gaussian(self) -> Gaussian:
        locs, scales = np.array([part[:2] for part in self.parts]).T
        return Gaussian(locs, np.diag(scales**2))

    def improved(self, rates: tuple[float, ...]) -> "Fit | None":
        """A step up the ELBO; None at the top."""
        if self.elbo == -inf:
            return None
        regressions = [self._regress(axis) for axis in range(len(self.parts))]
        for rate in rates:
            normals = []
            for part, (mean, tilt, bend) in zip(self.parts, regressions, strict=True):
                precision = part.scale**-2
                stepped = max(precision - 2 * rate * bend, precision / 2)
                slope = (part.loc - mean) * precision + rate * tilt
                normals.append(Bump(mean + slope / stepped, stepped**-0.5))
            if (fit := Fit(self.target, normals)).elbo > self.elbo + 1e-14:
                return fit
        return None

    def _regress(self, axis: int) -> tuple[float, float, float]:
        """One unknown's mean, and the linear and quadratic coefficients of its misfit about it."""
        part, expected = self.parts[axis], np.moveaxis(self._log_target, axis, 0)
        for other in reversed([each for each in self.parts if each is not part]):
            expected = (expected * other.masses).sum(axis=-1)
        misfit: Floats = expected - part.log_density
        mean = float((part.masses * part.nodes).sum())
        sd = sqrt((part.masses * (part.nodes - mean) ** 2).sum())
        z, roots = (part.nodes - mean) / sd, np.sqrt(part.masses)
        design = np.column_stack([roots, roots * z, roots * z * z])
        centred = misfit - (part.masses * misfit).sum()
        _level, tilt, bend = np.linalg.lstsq(design, roots * centred)[0]
        return mean, tilt / sd, bend / sd**2


def approximate(task: Task) -> Trace:
    """The best of the paths from beside each mode. Copies all have the single problem's fit."""
    target = task.target.single
    paths = []
    for peak in target.peaks()[:_MOST_STARTS]:
        path = [Fit(target, _beside(target, peak))]
        while len(path) < _MOST_STEPS:
            check(task.cancelled)
            if not (
                fit := path[-1].improved(
                    _SHORT_RATES if len(path) < _WATCHED_STEPS else _LONG_RATES
                )
            ):
                break
            path.append(fit)
        paths.append(path)
    best = max(paths, key=lambda path: path[-1].elbo)
    means, variances = np.array([moments(target, fit.parts) for fit in best]).T
    elbo = np.array([fit.elbo for fit in best])
    details = Details(fits=[fit.gaussian for fit in best], elbo=elbo, unit=N_("Steps"))
    return Trace.of_steps(task.draws, means, variances, details)


def _beside(target: Target, peak: tuple[Bump, ...]) -> list[Bump]:
    """Off the peak and too narrow, so that there is a journey to watch."""
    start = []
    for (_symbol, _link, low, high), (centre, width) in zip(target.unknowns, peak, strict=True):
        away = -2 * width if centre - 2 * width > low else 2 * width
        start.append(Bump(min(max(centre + away, low), high), width / 2))
    return start


def _refusal(traits: Traits, options: Options) -> str:
    if traits.unknowns <= _MOST_UNKNOWNS:
        return ""
    return _("This fit is by quadrature, which takes {most} unknowns.").format(most=_MOST_UNKNOWNS)


METHOD = Method(
    N_("Variational"),
    N_("a mean-field Normal approximation that maximises the ELBO"),
    Kind.APPROXIMATION,
    approximate,
    ("q = arg max E_q[log pL − log q]", "E[{x}] ≈ E_q[{x}]", "    = {estimate}"),
    refusal=_refusal,
)
