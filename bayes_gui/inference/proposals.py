"""A proposal fitted to any target, which turns uniforms into draws."""

from math import log
from typing import Protocol

import numpy as np
from numpy.random import Generator

from bayes_gui.inference.arrays import LOG_ZERO, Floats, relative
from bayes_gui.inference.cancelling import check
from bayes_gui.inference.joint import Joint
from bayes_gui.inference.method import Task
from bayes_gui.inference.mixture import Mixture
from bayes_gui.inference.target import Copies, Target, Weighted, total


class Proposal(Protocol):
    def draw(self, uniforms: Floats) -> Floats:
        """Positions, from uniforms of the same shape."""

    def log_density(self, u: Floats) -> Floats:
        """Up to a constant."""


def fitted(task: Task) -> Proposal:
    if isinstance(task.target, Copies):
        return _EachCopy(Mixture.fitted(task.target.density))
    assert isinstance(task.target, Joint)
    plane = _Ellipses.fitted(task.target.collapsed, task)
    return plane if len(task.target.unknowns) == 2 else _ThenNormals(task.target, plane)


def weighted(target: Target, proposal: Proposal, uniforms: Floats) -> Weighted:
    with np.errstate(over="ignore"):
        u = proposal.draw(uniforms)
        return u, target.log_density(u) - proposal.log_density(u)


def pilot(task: Task, count: int) -> Floats:
    """Uncounted positions that are close to draws from the target, to start or scale a method."""
    target, rng = task.target, task.rng
    if len(target.single.unknowns) < len(target.unknowns):
        return rng.choice(pilot(task.on(target.single), count)[0], (len(target.unknowns), count))
    uniforms = rng.random((len(target.unknowns), 2 * count))
    u, log_weights = weighted(target, fitted(task), uniforms)
    weights = relative(log_weights) + 1e-300
    return u[:, rng.choice(len(weights), count, p=weights / weights.sum())]


class _EachCopy:
    def __init__(self, mixture: Mixture) -> None:
        self._mixture = mixture

    def draw(self, uniforms: Floats) -> Floats:
        return self._mixture.draw(uniforms)

    def log_density(self, u: Floats) -> Floats:
        return total(self._mixture.log_density(u))


class _ThenNormals:
    """The first two unknowns from a plane's proposal, and the rest exactly given those."""

    def __init__(self, target: Joint, plane: Proposal) -> None:
        self._target, self._plane = target, plane

    def draw(self, uniforms: Floats) -> Floats:
        from scipy.special import ndtri

        u, noise = self._plane.draw(uniforms[:2]), ndtri(np.maximum(uniforms[2:], 1e-300))
        normals = zip(self._target.normal_given(*u), noise, strict=True)
        return np.array([*u, *(mean + sd * z for (mean, sd), z in normals)])

    def log_density(self, u: Floats) -> Floats:
        logs = self._plane.log_density(u[:2])
        for (mean, sd), row in zip(self._target.normal_given(u[0], u[1]), u[2:], strict=True):
            logs -= ((row - mean) / sd) ** 2 / 2 + np.log(sd)
        return logs


class _Ellipses:
    """Bivariate Student-t bumps, fitted in rounds of pilot draws: population Monte Carlo.

    Cappé, Douc, Guillin, Marin and Robert, "Adaptive importance sampling in general mixture
    classes". The first unknown is moved and stretched as the target says, to straighten it.
    """

    _DF = 4  # Its density is then a plain cube.
    _BUMPS, _ROUNDS, _PILOT = 8, 4, 1200
    _FAIR, _GOOD = 0.4, 0.65
    """Effective shares of a pilot: to keep the bumps that there are, and to stop."""
    _GUARDS = ((0.06, 2.0), (0.03, 6.0), (0.01, 36.0))
    """The share and relative width of bumps over the whole, which keep the weights bounded."""

    def __init__(self, target: Joint, shares: Floats, centres: Floats, scatters: Floats) -> None:
        """A column a bump. A scatter is the variance, covariance and variance of the unknowns."""
        self._target, self.shares, self.centres, self.scatters = target, shares, centres, scatters
        self._starts = np.cumsum(shares) - shares
        # The Cholesky factor [[across, 0], [shear, up]].
        self._across = np.sqrt(scatters[0])
        self._shear = scatters[1] / self._across
        self._up = np.sqrt(np.maximum(scatters[2] - self._shear**2, 1e-12 * scatters[2]))
        areas = self._across * self._up
        self._heights = shares * areas[0] / areas

    @classmethod
    def fitted(cls, target: Joint, task: Task) -> "_Ellipses":
        (first, across), (second, up) = np.array(target.cover()).transpose(1, 2, 0)
        shares = np.full(len(first), 1 / len(first))
        stretch = np.exp(target.log_stretch(second))
        scatters = np.array([(across / stretch) ** 2, 0 * up, up**2])
        core = cls(
            target, shares, np.array([(first - target.drift(second)) / stretch, second]), scatters
        )
        for done in range(cls._ROUNDS):
            check(task.cancelled)
            u, log_weights = weighted(target, core._guarded(), task.rng.random((2, cls._PILOT)))
            if log_weights.max() <= LOG_ZERO:
                continue
            weights, v = _tempered(log_weights, target.changes(u)), core._straight(u)
            efficiency = 1 / (weights**2).sum() / cls._PILOT
            if done < 2 and efficiency < cls._FAIR:
                core = core._seeded(v, weights, task.rng)
            core = core._refitted(v, weights)._refitted(v, weights)
            if efficiency > cls._GOOD:
                break
        return core._guarded()

    def draw(self, uniforms: Floats) -> Floats:
        """Each bump takes its own stretch of the first uniform, which then gives the radius."""
        bump = self._starts.searchsorted(uniforms[0], "right") - 1
        beyond = np.clip((uniforms[0] - self._starts[bump]) / self.shares[bump], 1e-16, 1)
        radius, angle = np.sqrt(self._DF * (beyond**-0.5 - 1)), 2 * np.pi * uniforms[1]
        a, b = radius * np.cos(angle), radius * np.sin(angle)
        u: Floats = self.centres[:, bump] + [
            self._across[bump] * a,
            self._shear[bump] * a + self._up[bump] * b,
        ]
        u[0] *= np.exp(self._target.log_stretch(u[1]))
        u[0] += self._target.drift(u[1])
        return u

    def log_density(self, u: Floats) -> Floats:
        v, density = self._straight(u), np.full(u.shape[1:], 1e-300)
        for bump, height in enumerate(self._heights):  # One at a time stays in the cache.
            nearness = self._nearness(v, bump)
            density += height * nearness * nearness * nearness
        return np.asarray(np.log(density) - self._target.log_stretch(u[1]))

    def _straight(self, u: Floats) -> Floats:
        return np.array(
            [(u[0] - self._target.drift(u[1])) * np.exp(-self._target.log_stretch(u[1])), u[1]]
        )

    def _nearness(self, v: Floats, bump: int | tuple[slice, None]) -> Floats:
        a = (v[0] - self.centres[0][bump]) / self._across[bump]
        b = (v[1] - self.centres[1][bump] - self._shear[bump] * a) / self._up[bump]
        return np.asarray(self._DF / (self._DF + a * a + b * b))

    def _overall(self) -> tuple[Floats, Floats]:
        centre = (self.shares * self.centres).sum(axis=1, keepdims=True)
        scatter = self.scatters + _products(self.centres - centre)
        return centre, (self.shares * scatter).sum(axis=1, keepdims=True)

    def _guarded(self) -> "_Ellipses":
        (centre, scatter), (shares, widths) = self._overall(), np.array(self._GUARDS).T
        return _Ellipses(
            self._target,
            np.append(self.shares * (1 - shares.sum()), shares),
            np.hstack([self.centres, centre.repeat(len(shares), axis=1)]),
            np.hstack([self.scatters, scatter * [[1], [0.5], [1]] * widths**2]),
        )

    def _seeded(self, v: Floats, weights: Floats, rng: Generator) -> "_Ellipses":
        """New bumps at draws that are heavy and far from the bumps so far (k-means++)."""
        spread = np.sqrt((weights * (v - (weights * v).sum(axis=1)[:, None]) ** 2).sum(axis=1))
        spread = np.maximum(spread, 1e-3 * np.sqrt(self.scatters[[0, 2]].min(axis=1)))
        chosen, distance = [], np.ones(len(weights))
        for _bump in range(self._BUMPS):
            odds = np.cumsum(weights * distance + 1e-300)
            chosen.append(int(odds.searchsorted(rng.random() * odds[-1])))
            gaps = (((v - v[:, chosen[-1], None]) / spread[:, None]) ** 2).sum(axis=0)
            distance = np.minimum(distance, gaps)
        scatter = np.array([[spread[0] ** 2], [0], [spread[1] ** 2]]) / 6
        shares = np.full(self._BUMPS, 1 / self._BUMPS)
        return _Ellipses(self._target, shares, v[:, chosen], scatter.repeat(self._BUMPS, axis=1))

    def _refitted(self, v: Floats, weights: Floats) -> "_Ellipses":
        """A step of expectation–maximisation. A bump with few draws mostly keeps its shape."""
        nearness = self._nearness(v, np.s_[:, None])
        claims = self._heights[:, None] * nearness * nearness * nearness + 1e-300
        claims *= weights / claims.sum(axis=0)
        shares, pulls = claims.sum(axis=1) + 1e-300, claims * nearness * (self._DF + 2) / self._DF
        centres = (pulls * v[:, None]).sum(axis=2) / (pulls.sum(axis=1) + 1e-300)
        scatters = (pulls * _products(v[:, None] - centres[:, :, None])).sum(axis=2) / shares
        effective = shares**2 / ((claims**2).sum(axis=1) + 1e-300)
        trust = np.maximum(effective - 1, 0) / (effective + 3)
        centres = np.where(effective > 0.5, centres, self.centres)
        scatters = trust * scatters + (1 - trust) * self.scatters
        shares = np.maximum(shares, 0.01)
        return _Ellipses(self._target, shares / shares.sum(), centres, scatters)


def _products(d: Floats) -> Floats:
    return np.array([d[0] * d[0], d[0] * d[1], d[1] * d[1]])


def _tempered(log_weights: Floats, changes: Floats) -> Floats:
    """Normalised weights to fit to: extra for draws that carry either unknown's variance, and none
    so large that a handful of draws would decide the fit."""
    weights = relative(log_weights)
    squares = (changes - np.average(changes, 1, weights, keepdims=True)) ** 2
    usual = 4 * np.average(squares, 1, weights, keepdims=True)
    floor = np.maximum(1e-100 * squares.max(axis=1, keepdims=True), 1e-300)
    extra = np.log1p((squares / np.maximum(usual, floor)).max(axis=0))
    logs = log_weights + extra
    finite = np.sort(logs[logs > LOG_ZERO])
    weights = relative(np.minimum(logs, finite[-min(12, len(finite))] + log(2)))
    return np.asarray(weights / weights.sum())
