"""One problem solved exactly, with all that is said of it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayes_gui.inference.arrays import LOG_ZERO, Floats
from bayes_gui.inference.cancelling import Wish, never
from bayes_gui.inference.exact.answer import Exact, Next, solve
from bayes_gui.inference.exact.efficiency import likelihood_is_efficient
from bayes_gui.inference.exact.marginal import Marginal, integrate
from bayes_gui.inference.joint import Joint
from bayes_gui.inference.posterior import Posterior
from bayes_gui.inference.target import Copies, Target
from bayes_gui.inference.trace import Bins
from bayes_gui.models.base.data import Data
from bayes_gui.models.base.model import Model
from bayes_gui.models.base.parts import Classical, Doubt
from bayes_gui.models.base.predictive import Replica
from bayes_gui.models.priors.prior import Prior
from bayes_gui.text.errors import InputError
from bayes_gui.text.numbers import brief

_SURFACE_POINTS = 110
_CHEAP = 4  # A target of up to this cost gives its surface in a few milliseconds.


class Surface(NamedTuple):
    """The natural density of two unknowns on a grid, with a row for each y."""

    x: Floats
    y: Floats
    density: Floats


@dataclass(frozen=True, eq=False)
class Solution:
    """Cases that differ only in method share one. A window's is `prepare`d off its thread."""

    model: Model
    data: Data
    prior: Prior
    target: Target
    marginal: Marginal
    level: float
    from_data: bool
    """Whether the app derived the prior from these data. It then has no Bayes factor."""
    cancelled: Wish
    _others: "dict[str, Solution]" = field(default_factory=dict)

    @classmethod
    def solved(
        cls,
        model: Model,
        data: Data,
        prior: Prior,
        level: float,
        from_data: bool = False,
        cancelled: Wish = never,
    ) -> "Solution":
        target = model.target(data, prior)
        marginal = model.marginal(target, cancelled)
        return cls(model, data, prior, target, marginal, level, from_data, cancelled)

    def of(self, model: Model) -> "Solution":
        """Of the same problem, where it follows another quantity."""
        if (key := model.quantity.key) == self.model.quantity.key:
            return self
        if key not in self._others:
            given = self.data, self.prior, self.level, self.from_data
            self._others[key] = Solution.solved(model, *given, self.cancelled)
        return self._others[key]

    def prepare(self) -> list[object]:
        """Work out what the window will ask for. Each property keeps its answer."""
        parts: list[object] = [self.exact, self.classical, self.conflict, self.doubts]
        parts += [self.bins, self.prior_marginal]
        if self.target.cost > _CHEAP and len(self.target.unknowns) > 1:
            parts.append(self.surface)
        if not self.model.simulated:
            parts += [self.exact.hdi, self.exact.next, self.nuisance, self.replicas]
        return parts

    @cached_property
    def exact(self) -> Exact:
        model = self.model
        factor = (
            None if self.from_data else model.log_bayes_factor(self.data, self.prior, self.marginal)
        )
        return solve(
            self.marginal, self.level, model.tested, model.given_null.rope, factor, self._next
        )

    def chance_above(self, value: float | None) -> float | None:
        """None where the prior or the range forces it to be 0 or 1, which is then no result."""
        low, high = self.marginal.support
        inside = value is not None and low < value < high
        return self.marginal.probability_above(value or 0.0) if inside else None

    @cached_property
    def side(self) -> int:
        """1 if the posterior cannot lie below the null, −1 if not above it, and otherwise 0."""
        null, (low, high) = self.model.tested, self.marginal.support
        return 0 if null is None else (low >= null) - (high <= null)

    @property
    def allowed(self) -> str:
        """What the prior allows, as in δ > 0 or 2 < μ < 5."""
        quantity, (low, high) = self.model.quantity, self.marginal.support
        if low > quantity.low and high < quantity.high:
            return f"{brief(low)} < {quantity.symbol} < {brief(high)}"
        return f"{quantity.symbol} " + (f"> {brief(low)}" if self.side > 0 else f"< {brief(high)}")

    @property
    def tests_one_side(self) -> bool:
        return bool(self.side and self.model.asks_about_null and self.exact.log_bf10 is not None)

    @cached_property
    def contrary(self) -> bool:
        """Whether the data lie on the side of the null that the prior rules out."""
        model = self.model
        one_sided = self.side and model.minds_the_null and not model.follow
        if not (one_sided and (guess := model.guess(self.data))):
            return False
        likelihood = integrate(guess)
        tie = 1e-6 * np.ptp(likelihood.rough_quantiles(0.16, 0.84))
        return bool(self.side * (likelihood.mode - (model.tested or 0)) < -tie)

    @cached_property
    def classical(self) -> Classical | None:
        return self.model.classical(self.data, self.level)

    @cached_property
    def conflict(self) -> bool:
        return self.model.in_conflict(self.data, self.prior)

    @cached_property
    def doubts(self) -> list[Doubt]:
        return self.model.doubts(self.data, self.target)

    @cached_property
    def prior_marginal(self) -> Marginal | None:
        """The followed quantity's prior, if it has a proper one."""
        belief = self.model.prior_of(self.prior)
        return integrate(belief) if belief and belief.proper else None

    @cached_property
    def likelihood(self) -> Marginal | None:
        """The followed quantity's, normalised, if it has a closed form."""
        likelihood = self.model.likelihood(self.data)
        return integrate(likelihood) if likelihood else None

    @cached_property
    def nuisance(self) -> tuple[str, tuple[float, float]] | None:
        """The symbol and interval of another unknown, such as σ."""
        if not self.model.nuisance:
            return None
        try:
            other = self.of(model := self.model.following(self.model.nuisance))
        except InputError:  # It is an aside, so it does not stop the answer.
            return None
        return model.quantity.symbol, other.exact.interval

    @cached_property
    def replicas(self) -> list[Replica]:
        """One for each group that has observations to show."""
        if groups := self.model.by_group(self.prior):
            solved = (
                (name, Solution.solved(model, model.data(model.size, None), prior, self.level))
                for name, model, prior in groups
            )
            return [each._replace(name=name) for name, group in solved for each in group.replicas]
        found = self.model.replica(self.data, self.marginal)
        return [Replica.of(*found, self.level)] if found else []

    @cached_property
    def suits_the_likelihood(self) -> bool:
        """Whether one unknown can be sampled efficiently from its likelihood."""
        density = self.target.density if isinstance(self.target, Copies) else None
        return (
            isinstance(density, Posterior)
            and self.model.traits(self.prior).drawable_likelihood
            and likelihood_is_efficient(density, self.marginal)
        )

    @cached_property
    def bins(self) -> Bins:
        """The stretch worth plotting, less the target's centre: the posterior's bulk, and the
        likelihood's too if that leaves the posterior large enough to see."""
        marginal, centre, quantity = self.marginal, self.target.centre, self.model.quantity
        shift = marginal.link.centre - centre
        first, lower, upper, last = shift + marginal.rough_quantiles(0.0005, 0.025, 0.975, 0.9995)
        core = max(upper - lower, (last - first) / 1000, 1e-300)
        low, high = max(first, lower - core / 2), min(max(last, first + core), upper + core / 2)
        if self.likelihood:
            below, middle, above = self.likelihood.rough_quantiles(0.16, 0.5, 0.84)
            middle += self.likelihood.link.centre - centre
            reach = 2.5 * min((above - below) / 2, core)
            wider = min(low, middle - reach), max(high, middle + reach)
            low, high = wider if wider[1] - wider[0] < 12 * core else (low, high)
        # Run on to an edge of the range that is near.
        floor, ceiling, near = quantity.low - centre, quantity.high - centre, (high - low) / 8
        low, high = floor if low < floor + near else low, ceiling if high > ceiling - near else high
        high = max(high, low + 1e-12 * abs(low))  # All the mass can be rounded onto an edge.
        finest = min([core / 16, *(0.2 * peak.mass / peak.density for peak in marginal.peaks)])
        number = 32 if marginal.mode in marginal.support else (high - low) / max(finest, 1e-300)
        return Bins(float(low), float(high), int(np.clip(number, 24, 96)))

    def misplaced(self, histogram: Floats) -> float:
        """Kolmogorov's distance, from the shares of some draws in `bins`."""
        marginal, (low, high, number) = self.marginal, self.bins
        x = marginal.changes + (marginal.link.centre - self.target.centre)
        # A spike can sit on an edge, and be rounded to either side of it.
        edges = np.linspace(low, high, number + 1) + 1e-6 * (high - low) * np.array([[-1], [1]])
        least, most = np.interp(edges, x, marginal.rough_below, 0, 1)
        drawn = np.cumsum(histogram)[:-1]
        return float(np.maximum(least - drawn, drawn - most).max())

    @cached_property
    def plane(self) -> Target:
        """Of the first two unknowns, or of two copies."""
        if isinstance(self.target, Copies):
            return Copies(self.target.density, "", 2)
        assert isinstance(self.target, Joint)
        return self.target.collapsed

    @cached_property
    def surface(self) -> Surface:
        """Over the bulk of `plane`."""
        target, (values, masses) = self.plane, self.marginal.joint
        values = np.broadcast_to(values, (2, len(masses)))
        axes = []
        for row, (_symbol, link, *bounds) in zip(values, target.unknowns, strict=True):
            order = np.argsort(row)
            first, lower, upper, last = np.interp(
                [0.002, 0.04, 0.96, 0.998], np.cumsum(masses[order]), row[order]
            )
            core = upper - lower
            ends = max(first, lower - core) - core / 6, min(last, upper + core) + core / 6
            low, high = np.clip(ends, *link.value(np.array(bounds)))
            edges = np.linspace(low, high, _SURFACE_POINTS + 1)
            axes.append((edges[1:] + edges[:-1]) / 2)
        links = [unknown.link for unknown in target.unknowns]
        u = np.array(
            np.meshgrid(*(link.offset(axis) for link, axis in zip(links, axes, strict=True)))
        )
        with np.errstate(all="ignore"):
            logs = target.log_density(u) - links[0].log_slope(u[0]) - links[1].log_slope(u[1])
        logs = np.nan_to_num(logs, nan=LOG_ZERO, neginf=LOG_ZERO)
        return Surface(axes[0], axes[1], np.exp(logs - logs.max()))

    def _next(self) -> Next | None:
        predictive = self.model.predictive(self.data, self.marginal)
        limit = None if self.model.follow else self.model.limit
        if predictive is None:
            return None
        return Next(
            predictive.interval(self.level), None if limit is None else predictive.above(limit)
        )
