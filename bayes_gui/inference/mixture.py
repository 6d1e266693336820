"""A heavy-tailed proposal: Student-t(2) bumps, cut to the support and fitted to a posterior."""

import numpy as np

from bayes_gui.inference.arrays import Floats, relative
from bayes_gui.inference.density import Density
from bayes_gui.inference.panels import Bump


class Mixture:
    """t(2) has a closed-form quantile, so any uniforms, quasi-random ones too, become draws."""

    def __init__(self, bumps: list[Bump], shares: Floats, low: float, high: float) -> None:
        self._low, self._high = low, high
        self._centres, self._widths = np.array(bumps).T
        # t(2) is uniform in v = 2·cdf − 1 = z / √(2 + z²).
        self._v_low, v_high = (
            np.sin(np.arctan2(end - self._centres, np.sqrt(2) * self._widths))
            for end in (low, high)
        )
        self._starts = np.cumsum(shares) - shares
        self._stretch = (v_high - self._v_low) / shares

    @classmethod
    def fitted(cls, posterior: Density) -> "Mixture":
        bumps = posterior.cover()
        shares = np.full(len(bumps), 1 / len(bumps))
        even = cls(bumps, shares, posterior.low, posterior.high)
        if len(bumps) == 1:
            return even
        shares = even._best_shares(posterior)
        useful = shares > 0.002
        kept = [bump for bump, keep in zip(bumps, useful, strict=True) if keep]
        return cls(kept, shares[useful] / shares[useful].sum(), posterior.low, posterior.high)

    def draw(self, uniforms: Floats) -> Floats:
        """Each bump takes its own stretch of the unit interval."""
        bump: int | np.ndarray = 0
        for start in self._starts[1:]:
            bump = bump + (uniforms >= start)
        v = uniforms - self._starts[bump]
        v *= self._stretch[bump]
        v += self._v_low[bump]
        x: Floats = v * np.sqrt(2 / np.maximum(1 - v * v, 1e-16))
        x *= self._widths[bump]
        x += self._centres[bump]
        return np.clip(x, self._low, self._high, out=x)

    def log_density(self, x: Floats) -> Floats:
        """In units of the first bump's width, so that it is near 0 at any scale."""
        first, *others = self._densities(x)
        return np.log(sum(others, start=first))

    def _densities(self, x: Floats) -> list[Floats]:
        densities = []
        for centre, width, stretch in zip(self._centres, self._widths, self._stretch, strict=True):
            spread = x - centre
            spread *= 1 / width
            spread *= spread
            spread += 2
            densities.append(self._widths[0] / (width * stretch) / spread / np.sqrt(spread))
        return densities

    def _best_shares(self, posterior: Density) -> Floats:
        """Expectation–maximisation on an even grid of this mixture's own quantiles."""
        count = 200 * len(self._centres)
        x = self.draw((np.arange(count) + 0.5) / count)
        densities = np.array(self._densities(x))
        densities /= densities.sum(axis=0)
        log_weights = posterior.log_density(x) - self.log_density(x)
        target = relative(log_weights)
        # A light, distant mode can carry most of the variance, so it is given extra draws.
        changes = posterior.link.change(x)
        squares = (changes - np.average(changes, weights=target)) ** 2
        target *= 1 + squares / (4 * np.average(squares, weights=target))
        shares = np.full(len(densities), 1 / len(densities))
        for _round in range(30):
            claims = (shares[:, None] + 1e-12) * densities
            shares = (claims * (target / claims.sum(axis=0))).sum(axis=1) / target.sum()
        return shares
