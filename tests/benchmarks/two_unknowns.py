"""HMC against BlackJAX and NumPyro, and exact answers against scipy's nested quad."""

import json
from functools import partial
from math import exp, log1p

import numpy as np
from scipy import integrate, optimize
from timing import compare, interleaved, python

from bayes_gui import Experiment, run
from bayes_gui.experiment.cases import build_cases
from bayes_gui.inference.errors import effective_size

WINGS = [1.64, 1.7, 1.72, 1.74, 1.82, 1.82, 1.82, 1.9, 2.08]  # Grogan and Wirth (1981).
MIDGES = {"values": WINGS, "priors": "normal(1.9,0.95)", "sigma_prior": "invchi(1,0.1)"}
COPIES = {"n": 5, "mean": 3, "sigma": 1, "priors": "cauchy(0,1)", "copies": 64}


def hmc():
    """BlackJAX gets as many chains and draws, and a good step for nothing. Ours tunes its own."""
    import blackjax
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    mean, squares = np.mean(WINGS), np.var(WINGS) * 9

    def midges(u):
        misfit = (0.01 + squares + 9 * (u[0] - mean) ** 2) * jnp.exp(-2 * u[1]) / 2
        return -10 * u[1] - misfit - ((u[0] - 1.9) / 0.95) ** 2 / 2

    def copies(u):
        return jnp.sum(-2.5 * (u - 3) ** 2 - jnp.log1p(u**2))

    problems = {
        "the midges": (MIDGES, 2**17, midges, [1.8, -2], [0.045, 0.24], 0.55, 3),
        "64 copies": (COPIES, 2**15, copies, [2.87] * 64, [0.455] * 64, 0.35, 5),
    }
    for name, (settings, draws, log_density, centre, widths, step, leaps) in problems.items():
        experiment = Experiment(**settings, methods="hmc", draws=draws, repeats=8)
        results, widths = run(experiment), np.array(widths)
        chains = results[0].trace.details.moves.chains
        kernel = blackjax.hmc(log_density, step, widths**2, leaps)

        def chain(key, start, kernel=kernel, steps=draws // chains):
            def move(state, key):
                state, _ = kernel.step(key, state)
                return state, state.position[0]

            return jax.lax.scan(move, kernel.init(start), jax.random.split(key, steps))[1]

        starts = np.random.default_rng(0).normal(centre, widths, (8 * chains, len(widths)))
        sample = partial(
            jax.jit(jax.vmap(chain)), jax.random.split(jax.random.key(0), len(starts)), starts
        )
        ours, peer = interleaved(
            partial(run, experiment), lambda s=sample: s().block_until_ready(), rounds=3
        )
        theirs = sum(effective_size(case.T) for case in np.reshape(sample(), (8, chains, -1)))
        mine = sum(result.estimate.ess for result in results)
        compare(f"An effective draw, hmc, {name}", ours / mine, "BlackJAX", peer / theirs, 2, "µs")


_NUMPYRO = """
import sys
import jax, numpy as np, numpyro, numpyro.distributions as dist
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import MCMC, NUTS

def midges():
    mu = numpyro.sample("mu", dist.Normal(1.9, 0.95))
    variance = numpyro.sample("variance", dist.InverseGamma(0.5, 0.005))
    numpyro.sample("x", dist.Normal(mu, variance**0.5), obs=np.array(WINGS))

def copies():
    mu = numpyro.sample("mu", dist.Cauchy(0, 1).expand([64]))
    numpyro.sample("x", dist.Normal(mu, 5**-0.5), obs=3.0)

kernel = NUTS(globals()[sys.argv[1]])
mcmc = MCMC(kernel, num_warmup=500, num_samples=int(sys.argv[2]), progress_bar=False)
mcmc.run(jax.random.key(0))
print(np.ravel(effective_sample_size(np.asarray(mcmc.get_samples(True)["mu"])))[0])
""".replace("WINGS", str(WINGS))


def script():
    """Each side is given the draws that its own trial says will be worth 10,000."""
    for name, settings in (("midges", MIDGES), ("copies", COPIES)):
        flags = [
            f"--{key.replace('_', '-').replace('priors', 'prior')}={str(value).strip('[]')}"
            for key, value in settings.items()
        ]

        def ours(draws, flags=flags):
            printed = python(
                "-m",
                "bayes_gui",
                "run",
                *flags,
                "--method=hmc",
                f"--draws={draws}",
                "--format=json",
            )
            return json.loads(printed)["cases"][0]["estimate"]["ess"]

        def peer(draws, name=name):
            return float(python("-c", _NUMPYRO, name, draws))

        works = [partial(side, round(1e8 / side(10_000))) for side in (ours, peer)]
        mine, theirs = interleaved(*works, rounds=2)
        compare(f"Launch to 10,000 effective draws, {name}", mine, "NumPyro", theirs, 10, "s")


def _by_quad(log_density, outer, inner):
    """The mean, SD and interval of the first unknown, to about 1e-6 SD."""
    quad = partial(integrate.quad, epsabs=0, epsrel=1e-6, limit=200)

    def marginal(x):
        return quad(lambda y: exp(log_density(x, y)), *inner)[0]

    moments = integrate.quad_vec(lambda x: marginal(x) * x ** np.arange(3), *outer, epsrel=1e-7)[0]
    total, mean = moments[0], moments[1] / moments[0]
    sd, above = (moments[2] / total - mean**2) ** 0.5, quad(marginal, mean, outer[1])[0] / total
    ends = [
        optimize.newton(
            lambda x, p=p: 1 - above + quad(marginal, mean, x)[0] / total - p,
            mean + side * 1.5 * sd,
            lambda x: marginal(x) / total,
            tol=1e-6 * sd,
        )
        for p, side in ((0.025, -1), (0.975, 1))
    ]
    return [mean, sd, *ends]


def exact():
    heavy = np.random.default_rng(0).standard_t(4, 66) * 5 + 27
    mean, squares = np.mean(WINGS), np.var(WINGS) * 9
    problems = {
        "(μ, σ)": (
            MIDGES,
            lambda m, t: (
                -10 * t
                - (0.01 + squares + 9 * (m - mean) ** 2) * exp(-2 * t) / 2
                - ((m - 1.9) / 0.95) ** 2 / 2
            ),
            *((0.3, 3.3), (-4, 2)),
        ),
        "heavy tails": (
            {"values": heavy, "tails": 4},
            lambda m, t: 150 - 66 * t - 2.5 * np.log1p((heavy - m) ** 2 * exp(-2 * t) / 4).sum(),
            *((20, 34), (0.5, 3)),
        ),
        "two means": (
            {"n": 10, "mean": 2.33, "sd": 2, "n2": 14, "mean2": 0.75, "sd2": 0.6},
            lambda d, m: (
                -5 * log1p((m + d - 2.33) ** 2 / 3.6)
                - 7 * log1p((m - 0.75) ** 2 / (13 * 0.36 / 14))
            ),
            *((-30, 33), (-3, 4.5)),
        ),
        "a formula": (
            {"log_density": "-x^2/2 - 2*(y - x^2)^2", "bounds": "[-4,4] [-3,18]"},
            lambda x, y: -x * x / 2 - 2 * (y - x * x) ** 2,
            *((-4, 4), (-3, 18)),
        ),
    }
    for name, (settings, *by_hand) in problems.items():

        def ours(settings=settings):
            found = build_cases(Experiment(**settings))[0].exact
            return [found.mean, found.sd, *found.interval]

        peer = partial(_by_quad, *by_hand)
        assert np.allclose(ours(), peer(), rtol=0, atol=1e-5 * ours()[1]), (ours(), peer())
        mine, theirs = interleaved(ours, peer, rounds=5)
        compare(f"The exact answer, {name}", mine, "nested quad", theirs, 20)
