"""Frames, edits, exports and launch."""

import os
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
import peers
from timing import compare, interleaved, open_window, python, spin

from bayes_gui import Experiment
from bayes_gui.experiment.display import Display
from bayes_gui.views.catalogue import VIEWS
from bayes_gui.views.page import Page


def frames():
    for ratio in (1, 2):  # Qt reads the density once, so each has its own process.
        code = f"import drawing; drawing.frames_at({ratio})"
        environment = {**os.environ, "QT_SCALE_FACTOR": str(ratio)}
        print(python("-c", code, env=environment, cwd=Path(__file__).parent), end="")


def frames_at(ratio):
    for draws in (10**3, 10**7):
        with open_window(Experiment(draws=draws)) as window:
            _frames(window, f"Frame, {draws:.0e} draws, DPR {ratio}", ratio)


def _frames(window, work, ratio):
    from PySide6.QtWidgets import QApplication

    from bayes_gui.views import catalogue

    run, grid = window.player.run, window.grid
    blitted = peers.Matplotlib(run, grid.width(), grid.height(), ratio)
    blitted.prepare_to_blit()
    stock = peers.StockPyqtgraph(run, grid.width(), grid.height())
    # The checkpoints that eight seconds of playback show, at 60 frames a second.
    times = catalogue.timing(run, window.document.display)
    shown = np.unique(times.searchsorted(np.linspace(0, 1, 480), "right") - 1).tolist()

    def play(frame, indices):
        for index in indices:
            frame(index)
            QApplication.processEvents()

    few = shown[::12]
    ours, agg, items = interleaved(
        lambda: play(lambda index: grid.show_moment(catalogue.moment(run, index)), shown),
        lambda: play(blitted.blit, shown),
        lambda: play(stock.update, few),
        rounds=3,
    )
    stock.view.close()
    compare(work, ours / len(shown), "matplotlib, blitted", agg / len(shown), 2)
    compare(work, ours / len(shown), "stock pyqtgraph", items / len(few), 10)


SUITED = {
    "chain": {"methods": "metropolis"},
    "joint": {"methods": "hmc", "sigma_prior": "reciprocal"},
    "data": {"values": np.random.default_rng(0).normal(5, 1, 40), "repeats": 8},
}
"""Eight cases for each view that the classic experiment does not have."""


def settle(window):
    while window.player.computing:
        spin(milliseconds=2)


def views():
    with open_window(Experiment()) as window:
        for view in VIEWS:
            window.load(Experiment(**SUITED.get(view, {})), Display(view=view, hide="none"))
            _view(window, view)


def _view(window, view):
    from PySide6.QtWidgets import QApplication

    settle(window)
    grid, moments = window.grid, {}
    for clock in np.linspace(0, 1, 120):
        window.player.seek(clock)
        moments[grid.moment.index] = grid.moment
    peer = peers.SameMarks(grid.sheet.figure, grid.width(), grid.height())

    def play(frame):
        for moment in moments.values():
            frame(moment)
            QApplication.processEvents()

    times = interleaved(lambda: play(grid.show_moment), lambda: play(peer.blit), rounds=3)
    ours, theirs = np.divide(times, len(moments))
    compare(f"Frame, {view}", ours, "matplotlib, blitted", theirs, 2)


def edit():
    _edit("classic", {}, "cauchy(0,{})", 2)
    _edit("proportions", {"model": "proportion"}, "beta(1,{})", 2)
    _edit("rates", {"model": "rate"}, "gamma({},0.1)", 2)
    _edit("(μ, σ)", {"sigma_prior": "reciprocal"}, "cauchy(0,{})", 1)


def _edit(name, settings, prior, target):
    with open_window(Experiment(**settings)) as window:
        from PySide6.QtWidgets import QApplication

        peer = peers.Matplotlib(window.player.run, window.grid.width(), window.grid.height())
        steps = count(1)

        def ours():
            window.draft.edit(priors=[prior.format(1 + next(steps) / 100)])
            spin(window.player.computed)
            QApplication.processEvents()

        mine, theirs = interleaved(ours, peer.canvas.draw, rounds=21)
        compare(f"Edit to finished figure, {name}", mine, "matplotlib redraw", theirs, target)


def export():
    with open_window(Experiment()) as window, tempfile.TemporaryDirectory() as folder:
        import av
        from matplotlib import animation

        from bayes_gui.render.export import Subject, export_still
        from bayes_gui.render.movie import Movie

        run, out = window.player.run, Path(folder)
        subject, page = (
            Subject(run, window.document.display),
            Page(width=1280, height=720, seconds=2),
        )
        peer = peers.Matplotlib(run, 1280, 720)
        for name in ("a.svg", "a.pdf", "a.png"):
            mine, theirs = interleaved(
                lambda name=name: export_still(subject, page, out / name),
                lambda name=name: peer.figure.savefig(out / name),
            )
            compare(
                f"{name[2:].upper()} from the open window", mine, "matplotlib savefig", theirs, 2
            )

        class X264(animation.AbstractMovieWriter):
            """What FFMpegWriter does, through the same build of x264 as ours."""

            def setup(self, fig, outfile, dpi=None):
                super().setup(fig, outfile, dpi)
                self.container = av.open(str(outfile), "w")
                self.video = self.container.add_stream("libx264", rate=self.fps)
                self.video.width, self.video.height = self.frame_size

            def grab_frame(self, **_):
                self.fig.canvas.draw()
                pixels = np.asarray(self.fig.canvas.buffer_rgba())
                self.container.mux(self.video.encode(av.VideoFrame.from_ndarray(pixels, "rgba")))

            def finish(self):
                self.container.mux(self.video.encode())
                self.container.close()

        indices = Movie(subject, page, ".gif").indices
        for suffix, writer in ((".gif", animation.PillowWriter), (".mp4", X264)):
            path, film = (
                out / f"a{suffix}",
                animation.FuncAnimation(peer.figure, peer.update, indices),
            )
            mine, theirs = interleaved(
                lambda path=path: Movie(subject, page, path.suffix).write(path, int),
                lambda film=film, path=path, writer=writer: film.save(path, writer(fps=page.fps)),
                rounds=2,
            )
            per = len(indices)
            compare(f"{suffix[1:].upper()} frame", mine / per, "FuncAnimation", theirs / per, 10)


_FIRST_FRAME = """
import os
from bayes_gui.cli import main
from bayes_gui.render.painter import FigurePainter

paint = FigurePainter.paint_marks
def paint_then_leave(self, painter, i, *rest):
    paint(self, painter, i, *rest)
    if i == 7:
        os._exit(0)
FigurePainter.paint_marks = paint_then_leave
main([])
"""


def launch():
    ours, bare = interleaved(
        lambda: python("-c", _FIRST_FRAME), lambda: python("-c", peers.BARE_WINDOW)
    )
    compare("Launch to the first curves", ours, "bare pyqtgraph window", bare, 0.67)
