"""Frame rates, pauses, memory and idle time; and every way in, at two sizes."""

import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from drawing import SUITED, settle
from timing import interleaved, open_window, python, seconds, spin

from bayes_gui import Experiment, run
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.method_choice import MethodChoice
from bayes_gui.experiment.runner import stream
from bayes_gui.inference.methods import METHODS
from bayes_gui.storage import saved
from bayes_gui.storage.recovery import SavedFile
from bayes_gui.views.catalogue import VIEWS, offered


def _watch(window, milliseconds):
    """Frames a second, and the longest pause between two."""
    ticks = []

    def tick():
        ticks.append(perf_counter())

    window.player.moved.connect(tick)
    spin(milliseconds=milliseconds)
    window.player.moved.disconnect(tick)
    return len(ticks) / milliseconds * 1000, 1000 * np.diff(ticks).max()


def playback():
    with open_window(Experiment()) as window:
        for view in VIEWS:
            window.load(Experiment(**SUITED.get(view, {})), Display(view=view))
            settle(window)
            window.player.seek(0.75)  # The last quarter has the most to draw.
            spin(milliseconds=100)
            window.player.toggle()
            rate, pause = _watch(window, 1800)
            print(f"Playback, {view:<12}{rate:5.0f} frames/s, longest {pause:3.0f} ms", flush=True)
        window.player.finish()
        spin(milliseconds=500)
        before = process_time()
        spin(milliseconds=2000)
        print(f"Finished window: {(process_time() - before) / 2:.2%} of a core")


def busy():
    experiment = Experiment(draws=10**9)
    start = perf_counter()
    alone = next(r for r in stream(experiment) if perf_counter() > start + 4).draws[-1] / 4
    with open_window(Experiment()) as window:
        for view in ("convergence", "variance", "error", "posterior", "weights", "summary"):
            window.load(experiment, window.document.display.but(view=view))
            window.player.finish()  # Follow the newest draw, the most work for the window.
            rate, pause = _watch(window, 4000)
            share = window.player.run.draws[-1] / 4 / alone
            print(
                f"Computing 1e9, {view:<12}{rate:4.0f} frames/s, longest {pause:3.0f} ms, "
                f"worker at {share:.0%}",
                flush=True,
            )


_PEAK = """
import sys
from bayes_gui import Experiment, run
from bayes_gui.storage.recovery import SavedFile
run(Experiment(sizes=5, methods=sys.argv[1], copies=sys.argv[2], draws=sys.argv[3]))
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def memory():
    for method, copies, most in (
        *[("likelihood", 1, 1e8), ("qmc", 1, 1e8), ("metropolis", 1, 1e8)],
        *[("likelihood", 128, 3e6), ("hmc", 128, 1e6)],
    ):
        small, large = (int(python("-c", _PEAK, method, copies, n)) / 1024 for n in (2e5, most))
        print(
            f"Peak memory, {method} × {copies}: {small:.0f} MB at 2e5, {large:.0f} MB at {most:.0e}"
        )
    with open_window(Experiment()) as window:
        resident = []
        for seed in range(600):
            window.load(Experiment(seed=seed, draws=10**9))
            spin(window.player.arrived)
            resident.append(int(Path("/proc/self/statm").read_text().split()[1]) / 256)
        early, late = np.median(resident[50:100]), np.median(resident[-50:])
        print(f"Memory over 500 restarts in mid-run: {early:.0f} MB, then {late:.0f} MB")


def _problems(size):
    rng = np.random.default_rng(size)
    values, others = rng.normal(5, 1, size), rng.normal(4, 2, size)
    return {
        "mean": {"values": values},
        "(μ, σ)": {"values": values, "sigma_prior": "cauchy(0,2)", "priors": "normal(0,10)"},
        "heavy tails": {"values": values, "tails": 3},
        "proportion": {"values": (values > 5) * 1.0, "priors": "beta(2,2)"},
        "rate": {"model": "rate", "values": rng.poisson(4, size)},
        "effect": {"model": "effect", "values": values - 4.7},
        "two means": {"values": values, "values2": others},
        "two proportions": {"count": size // 3, "n": size, "count2": size // 4, "n2": size},
        "formula": {"log_density": "-x^4 - (y - sin(3*x))^2", "bounds": "[-3,3] [-6,6]"},
    }


def pauses():
    """The longest that the event loop stands still, during drags and after heavy edits."""
    from PySide6.QtCore import Qt, QTimer

    with open_window(Experiment()) as window:
        beats, heart = [], QTimer(timerType=Qt.PreciseTimer, interval=2)
        heart.timeout.connect(lambda: beats.append(perf_counter()))
        heart.start()

        def longest(name, work):
            beats[:] = [perf_counter()]
            work()
            settle(window)
            spin(milliseconds=50)
            print(f"Longest pause, {name:<34}{1000 * np.diff(beats).max():5.0f} ms", flush=True)

        def drag():
            for step in range(30):
                window.draft.drag(0, "null", 0.3 + step / 100)
                spin(milliseconds=30)

        for name, settings in {"classic": {}, **_problems(40)}.items():
            window.load(Experiment(**settings), Display(view="posterior"))
            settle(window)
            longest(f"a drag, {name}", drag)
        heavy = Experiment(**_problems(2000)["heavy tails"])
        longest("2,000 heavy-tailed values", lambda: window.load(heavy))
        longest(
            "a copy after an edit",
            lambda: (window.draft.edit(tails=4), window.outputs.copy_results("tsv")),
        )
        for view in ("updating", "coverage", "evidence"):
            longest(view, lambda view=view: window.load(Experiment(), Display(view=view)))
        with tempfile.TemporaryDirectory() as folder:
            for size in (10**5, 10**6):
                window.load(Experiment(**_problems(size)["mean"]), Display(view="posterior"))
                settle(window)
                window.document.mark_saved(SavedFile.now(Path(folder) / "large.toml"))
                longest(f"a save of {size:,} values", window.commands.save)


def doors():
    """Every model with every method and view that applies, through each way in."""
    from PySide6.QtWidgets import QApplication

    run(Experiment(methods="qmc"))  # Import scipy first; the command line pays for it each time.
    with open_window(Experiment()) as window, tempfile.TemporaryDirectory() as folder:

        def through_window(experiment):
            window.load(experiment, Display())
            settle(window)
            QApplication.processEvents()

        def switch(view):
            window.document.show(view=view)
            QApplication.processEvents()

        for size, draws in ((30, 1000), (300, 10_000)):
            times = {"API": {}, "window": {}, "view switch": {}, "command line": {}}
            for name, settings in _problems(size).items():
                usual = Experiment(**settings, draws=draws)
                for method in ("auto", *(m for m in METHODS if not usual.refusal(MethodChoice(m)))):
                    experiment = usual.but(methods=method)
                    times["API"][f"{name}, {method}"] = seconds(partial(run, experiment))
                    if method in ("auto", "metropolis"):
                        times["window"][f"{name}, {method}"] = seconds(
                            partial(through_window, experiment)
                        )
                for view in offered(window.document.experiment):
                    times["view switch"][f"{name}, {view}"] = seconds(partial(switch, view))
                saved.save(usual, Display(), path := Path(folder) / "e.toml")
                times["command line"][name] = seconds(
                    partial(python, "-m", "bayes_gui", "run", path)
                )
            for door, found in times.items():
                worst, middle = max(found, key=found.get), np.median(list(found.values()))
                print(
                    f"{draws:>6} draws, {door:<13}median {middle * 1e3:4.0f} ms, "
                    f"worst {found[worst] * 1e3:4.0f} ms ({worst})",
                    flush=True,
                )


def reading():
    values = np.random.default_rng(0).normal(50, 5, (10**6, 3))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "big.csv"
        for columns, form in ((1, "%.4f"), (1, "%.17g"), (3, "%.4f")):
            header = ",".join("xyz"[:columns])
            np.savetxt(path, values[:, :columns], form, ",", header=header, comments="")
            ours, start, peer = interleaved(
                partial(python, "-m", "bayes_gui", "run", path, "--column", "x"),
                partial(python, "-m", "bayes_gui", "run", "--values", "1 2 3 5"),
                partial(np.loadtxt, path, delimiter=",", skiprows=1),
            )
            print(
                f"A million rows of {columns} × {form:<6} {ours:.2f} s; start-up {start:.2f} s, "
                f"loadtxt {peer:.3f} s: {ours / (start + peer):.2f}× their sum",
                flush=True,
            )
