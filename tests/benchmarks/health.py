"""Frame rates, pauses, memory and idle time; and every way in, at two sizes."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from sampling import PRIORS
from timing import interleaved, open_window, python, seconds, spin

from bayes_gui import Experiment, run
from bayes_gui.experiment.runner import stream
from bayes_gui.inference.methods import METHODS
from bayes_gui.views.catalogue import VIEWS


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
            window.document.show(view=view)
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
        for view in VIEWS:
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
run(Experiment(methods=sys.argv[1], draws=sys.argv[2]))
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def memory():
    for method in METHODS:
        small, large = (int(python("-c", _PEAK, method, draws)) / 1024 for draws in (1e5, 1e8))
        print(
            f"Peak memory, {method:<12}{small:5.0f} MB at 1e5, {large:5.0f} MB at 1e8", flush=True
        )
    with open_window(Experiment()) as window:
        resident = []
        for seed in range(600):
            window.load(Experiment(seed=seed, draws=10**9))
            spin(window.player.arrived)
            resident.append(int(Path("/proc/self/statm").read_text().split()[1]) / 256)
        early, late = np.median(resident[50:100]), np.median(resident[-50:])
        print(f"Memory over 500 restarts in mid-run: {early:.0f} MB, then {late:.0f} MB")


def doors():
    """The slowest combination through the API, the window and the command line."""
    settings = [
        {"methods": method, "priors": prior, "sigma": sigma}
        for method, prior, sigma in product(METHODS, PRIORS, (1, "unknown"))
        if (method, prior) != ("prior", "flat")
    ]
    run(Experiment(methods="qmc"))  # Import scipy first; the command line pays for it each time.
    with open_window(Experiment()) as window:
        from PySide6.QtWidgets import QApplication

        def through_window(chosen):
            window.draft.edit(**chosen)
            spin(window.player.computed)
            QApplication.processEvents()

        def switch(view):
            window.document.show(view=view)
            QApplication.processEvents()

        for draws in (1000, 10_000):
            times = {"API": {}, "window": {}, "view switch": {}, "command line": {}}
            for each in settings:
                chosen, name = {**each, "draws": draws}, " ".join(map(str, each.values()))
                times["API"][name] = seconds(partial(run, Experiment(**chosen)))
                times["window"][name] = seconds(partial(through_window, chosen))
                for view in reversed(VIEWS):
                    times["view switch"][f"{name} {view}"] = seconds(partial(switch, view))
                flags = [f"--{key.removesuffix('s')}={value}" for key, value in each.items()]
                command = partial(python, "-m", "bayes_gui", "run", f"--draws={draws}", *flags)
                times["command line"][name] = seconds(command)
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
