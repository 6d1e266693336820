"""The same work, as a competent user of each other library would write it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np


def whole_array(mean, n, draws, rng):
    """The classic estimator with its error and ESS, by cumulative sums."""
    d = rng.standard_normal(draws) / np.sqrt(n)
    w = 1 / (1 + (mean + d) ** 2)
    wd = w * d
    total = np.cumsum(w)
    shift = np.cumsum(wd) / total
    variance = np.cumsum(wd * d) / total - shift**2
    squares = np.cumsum(w * w)
    spread = np.cumsum(wd * wd) - 2 * shift * np.cumsum(w * wd) + shift**2 * squares
    return mean + shift, variance, np.sqrt(np.abs(spread)) / total, total**2 / squares


def normals_alone(draws):
    """The limit: eight streams of Normal draws on two threads, in the product's blocks."""

    def stream(seed):
        rng, block = np.random.Generator(np.random.SFC64(seed)), np.empty(32_768)
        for _ in range(draws // len(block)):
            rng.standard_normal(out=block)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(stream, range(8)))


class SameMarks:
    """Any of the product's figures in matplotlib, with its changing marks blitted."""

    def __init__(self, figure, width, height):
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        self.figure, self.charts = Figure((width / 96, height / 96), dpi=96), figure.charts
        self.canvas, self.artists = FigureCanvasAgg(self.figure), {}
        columns = min(len(self.charts), 4)
        self.axes = self.figure.subplots(
            -(-len(self.charts) // columns), columns, squeeze=False
        ).flat
        for axes, chart in zip(self.axes, self.charts, strict=False):
            scales = {
                f"{n}scale": "log" if a.log else "linear"
                for n, a in (("x", chart.x), ("y", chart.y))
            }
            axes.set(title=chart.title, **scales)
            for mark in chart.fixed:
                self._set(self._make(axes, mark), mark)
            axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(self.figure.bbox)

    def blit(self, moment):
        self.canvas.restore_region(self.background)
        for i, chart in enumerate(self.charts):
            marks = [(mark, chart.reached(moment)) for mark in chart.growing]
            marks += [
                (mark, np.inf) for mark in (chart.moving(moment.index) if chart.moving else ())
            ]
            for j, (mark, upto) in enumerate(marks):
                if (key := (i, j, type(mark))) not in self.artists:
                    self.artists[key] = self._make(self.axes[i], mark)
                self.axes[i].draw_artist(self._set(self.artists[key], mark, upto))

    @staticmethod
    def _make(axes, mark):
        match type(mark).__name__:
            case "Rule":
                return (axes.axvline if mark.vertical else axes.axhline)(mark.value, ls="--", lw=1)
            case "Text":
                return axes.text(0, 0.9, "", transform=axes.transAxes, size=8)
            case "Band":
                return axes.fill([1], [1], alpha=0.3, lw=0)[0]
        return axes.plot([], [], "." if type(mark).__name__ == "Dots" else "-", lw=1.1, ms=4)[0]

    @staticmethod
    def _set(artist, mark, upto=np.inf):
        if hasattr(mark, "text"):
            artist.set_text(mark.text)
        elif hasattr(mark, "x"):
            seen = slice(None) if upto == np.inf else slice(mark.x.searchsorted(upto, "right"))
            x = mark.x[seen]
            if type(mark).__name__ == "Bars":
                lifts = np.full(len(x), np.nan)
                artist.set_data(x.repeat(3), np.column_stack([mark.low, mark.high, lifts]).ravel())
            elif hasattr(mark, "low"):
                artist.set_xy(
                    np.column_stack(
                        [np.r_[x, x[::-1]], np.r_[mark.low[seen], mark.high[seen][::-1]]]
                    )
                )
            else:
                artist.set_data(x, mark.y[seen])
        return artist


def curves(run):
    """Draws, mean, posterior SD and error, already thinned to 2,000 points at most."""
    return [(t.draws, t.mean, np.sqrt(t.variance), np.nan_to_num(t.error)) for t in run.traces]


def outline(x, centre, reach):
    return np.column_stack([np.r_[x, x[::-1]], np.r_[centre - reach, (centre + reach)[::-1]]])


class Matplotlib:
    def __init__(self, run, width, height, ratio=1):
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        self.figure = Figure((width / 96, height / 96), dpi=96 * ratio)
        self.canvas = FigureCanvasAgg(self.figure)
        self.curves, self.artists = curves(run), []
        grid = self.figure.subplots(2, 4, sharey=True)
        for axes, case, (x, mean, sd, error) in zip(grid.flat, run.cases, self.curves, strict=True):
            self.artists.append(
                [
                    axes.fill(*outline(x, mean, 3 * sd).T, alpha=0.24, lw=0, label="±3 SD")[0],
                    axes.fill(*outline(x, mean, 2 * error).T, alpha=0.5, lw=0, label="±2 se")[0],
                    axes.plot(x, mean, "k", lw=1.1, label="Running mean")[0],
                ]
            )
            axes.axhline(3, color="r", ls="--", lw=0.9, label="True mean")
            axes.axhline(case.exact.mean, color="g", ls=":", lw=1.2, label="Exact")
            axes.set(title=case.label, xlabel="Draws", xlim=(0, x[-1]), ylim=(0, 5))
            axes.grid(axis="y")
        self.figure.suptitle("Monte Carlo Mean Simulation")
        self.figure.legend(*axes.get_legend_handles_labels(), loc="lower center", ncols=5)

    def update(self, index):
        for (spread, band, line), curve in zip(self.artists, self.curves, strict=True):
            x, mean, sd, error = (column[: index + 1] for column in curve)
            spread.set_xy(outline(x, mean, 3 * sd))
            band.set_xy(outline(x, mean, 2 * error))
            line.set_data(x, mean)
        return [artist for plot in self.artists for artist in plot]

    def prepare_to_blit(self):
        for artist in self.update(0):
            artist.set_animated(True)
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(self.figure.bbox)

    def blit(self, index):
        """Into Agg's buffer. The copy to a window, which ours includes, is left out."""
        self.canvas.restore_region(self.background)
        for artist in self.update(index):
            self.figure.draw_artist(artist)


class StockPyqtgraph:
    def __init__(self, run, width, height):
        import pyqtgraph as pg

        self.view = pg.GraphicsLayoutWidget(size=(width, height), show=True)
        self.curves, self.items = curves(run), []
        for case in run.cases:
            plot = self.view.addPlot(*divmod(case.place, 4), title=case.label)
            plot.setRange(xRange=(0, run.experiment.draws), yRange=(0, 5))
            items = [plot.plot(pen=pg.mkPen(None)) for _ in range(4)]
            plot.addItem(pg.FillBetweenItem(*items[:2], brush=(47, 126, 216, 60)))
            plot.addItem(pg.FillBetweenItem(*items[2:], brush=(235, 155, 28, 140)))
            items.append(plot.plot(pen=pg.mkPen("w", width=1.5), antialias=True))
            plot.setDownsampling(auto=True, mode="peak")
            plot.addLine(y=3, pen="r")
            plot.addLine(y=case.exact.mean, pen="g")
            self.items.append(items)

    def update(self, index):
        for items, curve in zip(self.items, self.curves, strict=True):
            x, mean, sd, error = (column[: index + 1] for column in curve)
            for item, offset in zip(
                items, (-3 * sd, 3 * sd, -2 * error, 2 * error, 0), strict=True
            ):
                item.setData(x, mean + offset)


BARE_WINDOW = """
import os
from PySide6.QtWidgets import QApplication
import pyqtgraph as pg

class View(pg.GraphicsLayoutWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)

app = QApplication([])
view = View(size=(1440, 900))
for i in range(8):
    view.addPlot(*divmod(i, 4))
view.show()
app.exec()
"""
