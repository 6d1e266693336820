"""The methods, without a window."""

import json
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import peers
from timing import compare, interleaved, seconds

from bayes_gui import Experiment, Result, run
from bayes_gui.experiment.cases import build_cases
from bayes_gui.experiment.runner import complete
from bayes_gui.experiment.sharing import Tracer

PROBLEM = {"n": 5, "mean": 3, "sigma": 1, "priors": "cauchy(0,1)"}
PRIORS = ("normal(0,2)", "cauchy(0,1)", "student(3,0,1)", "laplace(0,1)", "uniform(0,9)", "flat")


def draws():
    experiment, rng = Experiment(draws=10**7), np.random.default_rng(0)
    data = [case.data.summary for case in build_cases(experiment)]

    def whole_arrays():
        for n, mean, _ in data:
            peers.whole_array(mean, n, experiment.draws, rng)

    works = [partial(complete, experiment, threads) for threads in (1, 2)]
    times = interleaved(*works, whole_arrays, partial(peers.normals_alone, 10**7), rounds=5)
    one, two, peer, limit = (time / 8e7 for time in times)
    compare("A draw, one thread", one, "whole-array numpy", peer, 2, "ns")
    compare("A draw, two threads", two, "whole-array numpy", peer, 4, "ns")
    compare("A draw, two threads", two, "the normals alone", limit, 0.5, "ns")


def qmc():
    exact, rng = run(Experiment(**PROBLEM))[0].exact, np.random.default_rng(0)
    for power in range(10, 26):
        experiment = Experiment(**PROBLEM, methods="qmc", draws=2**power)
        found = [r for seed in range(5) for r in run(experiment.but(repeats=8, seed=seed))]
        if np.sqrt(np.mean([(r.estimate.mean - exact.mean) ** 2 for r in found])) < 1e-5 * exact.sd:
            break
    classic = partial(peers.whole_array, 3, 5, 10**6, rng)
    ours, peer = interleaved(partial(run, experiment), classic)
    peer *= (classic()[2][-1] / (1e-5 * exact.sd)) ** 2
    compare(f"To 1e-5 SD: qmc, 2^{power} draws", ours, "numpy (extrapolated)", peer, 1000, "s")


def metropolis():
    import emcee

    experiment, found = Experiment(**PROBLEM, methods="metropolis", draws=10**6), {}

    def ensemble():
        found["peer"] = emcee.EnsembleSampler(
            256, 1, lambda x: -2.5 * (x[:, 0] - 3) ** 2 - np.log1p(x[:, 0] ** 2), vectorize=True
        )
        found["peer"].run_mcmc(np.random.default_rng(0).normal(3, 0.45, (256, 1)), 4000)

    ours, peer = interleaved(partial(run, experiment), ensemble, rounds=3)
    ess = np.mean([result.estimate.ess for result in run(experiment.but(repeats=8))])
    peer_ess = 256 * 4000 / found["peer"].get_autocorr_time(quiet=True)[0]
    compare("An effective draw, metropolis", ours / ess, "emcee", peer / peer_ess, 30, "µs")


def combinations():
    """Each importance sampler, prior and kind of σ, against the classic estimator."""
    classic = partial(complete, Experiment(**PROBLEM, draws=2**21), 1)
    ratios = {}
    for method, prior, cut, sigma in product(
        ("likelihood", "prior", "adaptive", "qmc"), PRIORS, ("", "[1,inf]"), (1, "unknown")
    ):
        if (method, prior) != ("prior", "flat"):
            settings = {"priors": prior + cut, "sigma": sigma, "methods": method}
            work = partial(complete, Experiment(n=5, mean=3, sd=1, draws=2**21, **settings), 1)
            times = [(seconds(work), seconds(classic)) for _ in range(3)]
            ratios[f"{method}, {prior}{cut}, σ {sigma}"] = np.divide(*np.min(times, axis=0))
    print(f"The slowest of {len(ratios)} combinations, per draw against the classic (limit 5×):")
    for name in sorted(ratios, key=ratios.get, reverse=True)[:5]:
        print(f"  {name:<48}{ratios[name]:.1f}×", flush=True)


def over_seeds(experiment, count):
    """One case's results, with its exact answer worked out only once."""
    (case,) = build_cases(experiment)
    for seed in range(count):
        seeded = replace(case, experiment=experiment.but(seed=seed))
        tracer = Tracer([seeded])
        while tracer.advance():
            pass
        yield Result.at(seeded, *tracer.traces(final=True).values(), -1, final=True)


def references():
    """`auto` on every reference problem, over 200 seeds: the worst of each kind."""
    worst = {}
    for row in json.loads((Path(__file__).parents[1] / "reference" / "models.json").read_text()):
        settings = {"priors" if key == "prior" else key: v for key, v in row["settings"].items()}
        draws = 10_000 if row["kind"] == "formula" else 1000
        found = list(over_seeds(Experiment(**settings, draws=draws), 200))
        misses = [(r.estimate.mean - row["exact"]["mean"]) / row["exact"]["sd"] for r in found]
        figures = np.sqrt(np.mean(np.square(misses))), sum(not r.reliable for r in found)
        worst[row["kind"]] = np.maximum(worst.get(row["kind"], 0), figures)
    for kind, (error, alarms) in worst.items():
        print(f"Auto, {kind:<16}RMS error {error:.3f} SD, {alarms:.0f} alarms in 200", flush=True)


def calibration():
    """How often ±2 errors covers the exact mean at 1,000 draws, and how often alarms are false."""
    problems = (
        PROBLEM,
        {"n": 1, "mean": 2, "sigma": 1, "priors": "cauchy(0,1)"},
        {"n": 10, "mean": 1.58, "sd": 1.23, "priors": "cauchy(0,0.707)[0,inf]"},
    )
    for method in ("likelihood", "prior", "adaptive", "qmc", "rejection", "metropolis", "hmc"):
        shares = []
        for problem in problems:
            found = list(over_seeds(Experiment(**problem, methods=method), 1000))
            misses = np.array(
                [abs(r.estimate.mean - r.exact.mean) / r.estimate.mcse for r in found]
            )
            alarms = np.mean([result.verdict.tone == "alarm" for result in found])
            shares.append(f"{np.mean(misses <= 2):.1%} ({alarms:.1%} alarms)")
        print(f"Coverage, {method:<12}", *shares, flush=True)
    alarms = [not all(r.reliable for r in run(Experiment(seed=seed))) for seed in range(1000)]
    print(f"Classic runs with any alarm: {sum(alarms)} of {len(alarms)}")
    errors = [
        [
            r.estimate.mean - r.exact.mean
            for seed in range(25)
            for r in run(experiment.but(seed=seed))
        ]
        for method in ("likelihood", "qmc")
        if (experiment := Experiment(**PROBLEM, methods=method, draws=65_536, repeats=8))
    ]
    print(f"RMS error, classic ÷ qmc: {np.divide(*np.linalg.norm(errors, axis=1)):.0f}")


def verdicts():
    """Sound chains on (μ, σ): how often short runs raise an alarm, and longer ones converge."""
    problem = {"mean": 1, "sd": 1, "sigma_prior": "reciprocal"}
    for method, n in product(("metropolis", "gibbs", "hmc"), (5, 8, 20)):
        for draws, count in ((1000, 200), (10_000, 100)):
            experiment = Experiment(**problem, n=n, methods=method, draws=draws)
            found = list(over_seeds(experiment, count))
            converged = np.mean([result.converged for result in found])
            alarms = np.mean([result.verdict.tone == "alarm" for result in found])
            name = f"{method}, n = {n}, {draws:,} draws"
            print(f"Verdicts, {name:<36}{converged:.0%} converged, {alarms:.1%} alarms", flush=True)
