"""A prior times a likelihood of one unknown, and where its modes are."""

from math import inf, isfinite, log

import numpy as np

from bayes_gui.inference.arrays import Floats
from bayes_gui.inference.density import FAR, Density
from bayes_gui.inference.distributions import Distribution, Flat, Peaked
from bayes_gui.inference.links import Link, narrower
from bayes_gui.inference.panels import Bump, ladder, mesh
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _

_MOST_MODES = 16
_HEAVY_DECAY = 5  # A density that falls no faster than this power has no fourth moment.
_STEEPEST = 1e12  # Two log densities that change so much over a width cancel to four digits.
_NARROWEST = 1e-13  # Relative to its place. Only a few hundred floats lie within such a peak.
_NEGLIGIBLE = 1e-7  # A share of the variance that the exact answer can do without.


class Posterior(Density):
    """Its link is the narrowest that the two factors need, with its origin at the highest mode."""

    prior: Distribution

    def __init__(
        self, prior: Distribution, likelihood: Distribution, scale: type[Link] = Link
    ) -> None:
        scale = narrower(scale, prior.scale_of_its_own, likelihood.scale_of_its_own)
        self.decay, self.cost = tail_decay(prior, likelihood), likelihood.cost
        if self.decay <= 1 or prior.power_at_zero + likelihood.power_at_zero <= -1:
            raise improper()
        self._use(prior, likelihood, scale())
        modes = np.array(self._find_modes())
        self._use(prior, likelihood, scale(modes[0]))
        ranked = modes[np.argsort(-self._uncut(modes - modes[0]), kind="stable")][:_MOST_MODES]
        self._use(prior, likelihood, scale(float(ranked[0])))

        peaks = [*self.likelihood.bumps(), *self.prior.bumps()]
        span = self.high - self.low
        self.factors = [Bump(self.clip(at), min(width, span)) for at, width in peaks] or [
            Bump(0.0, span if isfinite(span) else 1.0)
        ]
        """The peaks of the likelihood, then those of the prior, moved into the support."""
        # A peak outside the range counts too: a heavy tail's scale is the distance to its peak.
        places = [0.0, self.low, self.high, *(peak.centre for peak in peaks)]
        widths = [factor.width for factor in self.factors]
        self.reach = max(map(abs, filter(isfinite, places))) + max(widths) + scale.margin
        self.modes = [self.measure(at - self.link.origin, min(widths)) for at in sorted(ranked)]
        self._check_precision()

    @classmethod
    def of(cls, distribution: Distribution) -> "Posterior":
        """One proper distribution by itself, so that it can be integrated in the same way."""
        return cls(distribution, Flat())

    def log_density(self, u: Floats) -> Floats:
        return self.cut(u, self._uncut(u))

    @property
    def main(self) -> Bump:
        """The highest mode."""
        return next(mode for mode in self.modes if mode.centre == 0)

    def score(self, u: Floats) -> Floats:
        if self._product:
            return self._product.score(u)
        slope = self.prior.offsets_score(u)
        slope += self.likelihood.score(u)
        return slope

    def edges(self) -> Floats:
        far = FAR * self.reach
        return mesh([*self.modes, *self.factors], self.clip(-far), self.clip(far))

    def cover(self) -> list[Bump]:
        """The modes, and a prior or likelihood that may hold up a shoulder."""
        if self.link.margin:  # A log scale is lopsided, so there every factor can help.
            return self.modes + self.factors
        bumps = self.modes + [
            factor
            for factor in self.factors
            if all(
                abs(factor.centre - mode.centre) + factor.width > 4 * mode.width
                for mode in self.modes
            )
        ]
        # A spike with a Cauchy's tails outlasts the proposal's own, so back it with wider bumps.
        likelihood = self.factors[0]
        bumps += [
            Bump(centre, width * factor)
            for centre, width in self.modes
            for factor in (6, 36, 216)
            if width * factor < likelihood.width and self.prior.decay < 3
        ]
        # A handful of values with σ unknown leave the variance to tails that span many decades.
        if self.likelihood.decay <= _HEAVY_DECAY:
            furthest = self.reach if self.decay > _HEAVY_DECAY else 1000 * self.reach
            main = max(self.modes, key=lambda mode: mode.width)
            widths = ladder(6 * main.width, furthest, ratio=max(6, (furthest / main.width) ** 0.1))
            bumps += [Bump(main.centre, float(width)) for width in widths]
        return bumps

    def _use(self, prior: Distribution, likelihood: Distribution, link: Link) -> None:
        self.link, self.prior, self.likelihood = link, prior.on(link), likelihood.on(link)
        self.low, self.high = link.bounds(prior.low, prior.high)
        self._product = self.prior.conjugate(self.likelihood)

    def _uncut(self, u: Floats) -> Floats:
        if self._product:
            return self._product.log_ratio(u)
        density = self.prior.log_offsets(u)
        density += self.likelihood.log_ratio(u)
        return density

    def _find_modes(self) -> list[float]:
        """Every mode lies between the factors' peaks, give or take the link's margin."""
        bumps = [*self.prior.bumps(), *self.likelihood.bumps()]
        if self.link.margin:
            bumps.append(Bump(self.clip(0.0), 1.0))
        peaks = [self.clip(bump.centre) for bump in bumps] or [self.low]
        left = self.clip(min(peaks) - self.link.margin)
        right = self.clip(max(peaks) + self.link.margin)
        if left == right:
            return [left]

        def turns(grid: Floats) -> list[tuple[float, float]]:
            with np.errstate(over="ignore"):
                rising = self.score(grid) > 0
            rising[0], rising[-1] = True, False
            return [(grid[i], grid[i + 1]) for i in np.flatnonzero(rising[:-1] & ~rising[1:])]

        def narrow(low: float, high: float) -> float:
            # On the identity a mode is the MAP. On another link it is only an origin.
            for _round in range(2 if self.link.margin else 7):
                grid = low + (high - low) * _FRACTIONS
                grid[-1] = high
                low, high = turns(grid)[0]
            return float(high if high == right else low)

        ratio = 1.2 if self.link.margin else 1.05  # The margin is wide, and has little in it.
        steps = ladder(min(bump.width for bump in bumps) / 1000, right - left, ratio)
        grid = np.unique([peak + side * steps for peak in peaks for side in (-1, 1)])
        brackets = turns(np.concatenate([[left], grid[(grid > left) & (grid < right)], [right]]))
        return sorted({narrow(*bracket) for bracket in brackets})

    def _check_precision(self) -> None:
        """Refuse what floats cannot hold: two huge slopes that cancel at the main mode, or a
        peak that matters and lies in the gap between two floats."""
        main = self.main.width
        slope = abs(self.likelihood.log_ratio(np.array([main, -main]))).min()
        missed = self.log_density(main * np.linspace(-1, 1, 9)).max() > 2
        grain = 1 + abs(self.link.origin) if self.link.margin else 0  # A logarithm is rounded too.
        log_variances = (
            self.log_density(np.array([centre]))[0]
            + log(width / main)
            + 2 * log(max(abs(centre), width) / main)
            for centre, width in self.factors
            if width < _NARROWEST * (abs(centre) + grain)
        )
        prior, centre = self.prior, self.link.centre
        if grain and isinstance(prior, Peaked):  # Values near its peak are rounded onto it.
            missed |= abs(centre - prior.loc) * _NARROWEST > prior.scale * 10
        if slope > _STEEPEST or missed or any(each > log(_NEGLIGIBLE) for each in log_variances):
            raise too_far_apart()


def tail_decay(prior: Distribution, likelihood: Distribution) -> float:
    return inf if prior.bounded else prior.decay + likelihood.decay


def improper() -> InputError:
    message = _("With this prior and these data the posterior is improper. Choose a proper prior.")
    return InputError(message, "priors")


def too_far_apart() -> InputError:
    message = _("The prior and the data are too far apart to compute with. Check their units.")
    return InputError(message, "priors")


_FRACTIONS = np.arange(257) / 256
