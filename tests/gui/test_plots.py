"""The plots as pyqtgraph items, under the mouse."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from bayes_gui import Experiment
from bayes_gui.experiment.display import Display
from bayes_gui.gui.exporting.export_dialog import ExportDialog
from bayes_gui.render import zoom
from bayes_gui.views.catalogue import VIEWS
from bayes_gui.views.chart import Axis


class Mouse:
    def __init__(self, grid):
        self.grid, self.held = grid, Qt.NoButton

    def chart(self, place):
        return next(chart for chart in self.grid.sheet.figure.charts if chart.place == place)

    def at(self, place, x=None, y=None):
        """Where our own painter puts these values; by default the middle."""
        chart, area = self.chart(place), self.grid.plots[place].geometry()
        across, up = (
            0.5 if value is None else float(axis.fraction(np.array(value)))
            for axis, value in ((chart.x, x), (chart.y, y))
        )
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def send(self, kind, at, button=Qt.NoButton):
        at = at.toPoint()
        event = QMouseEvent(kind, at, self.grid.mapToGlobal(at), button, self.held, Qt.NoModifier)
        QApplication.sendEvent(self.grid.viewport(), event)

    def move(self, at):
        self.send(QEvent.MouseMove, at)

    def press(self, at, button=Qt.LeftButton, kind=QEvent.MouseButtonPress):
        self.move(at)
        self.held = button
        self.send(kind, at, button)

    def release(self, at):
        button, self.held = self.held, Qt.NoButton
        self.send(QEvent.MouseButtonRelease, at, button)

    def click(self, at, button=Qt.LeftButton):
        self.press(at, button)
        self.release(at)

    def wheel(self, at, notches):
        turn = QPoint(), QPoint(0, 120 * notches)
        state = Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
        event = QWheelEvent(at, self.grid.mapToGlobal(at), *turn, *state)
        QApplication.sendEvent(self.grid.viewport(), event)


@pytest.fixture
def mouse(window, monkeypatch):
    monkeypatch.setitem(pg.CONFIG_OPTIONS, "mouseRateLimit", 0)
    return Mouse(window.grid)


@pytest.fixture
def show(window, settle):
    def load(view, **settings):
        window.load(Experiment(**settings), Display(view=view))
        settle(window)
        QApplication.processEvents()

    return load


@pytest.mark.parametrize(
    ("view", "mean"), [("posterior", 3), ("posterior", 1e9), ("convergence", 1e9), ("error", 3)]
)
def test_a_stock_item_draws_at_the_datas_coordinates(window, mouse, show, view, mean):
    show(view, true_mean=mean, priors=["flat"])
    mouse.wheel(mouse.at(7), 3)
    chart, plot = mouse.chart(7), window.grid.plots[7]
    x, y = chart.x.value(0.3), chart.y.value(0.8)
    assert isinstance(plot, pg.PlotItem)
    plot.plot([x], [y], symbol="s", symbolSize=5, symbolPen=None, symbolBrush="#ff00ff")
    assert window.grid.grab().toImage().pixelColor(mouse.at(7, x, y).toPoint()).name() == "#ff00ff"
    assert (mouse.chart(7).x, mouse.chart(7).y) == (chart.x, chart.y)


def test_a_stock_line_can_be_dragged_and_a_stock_range_set(window, mouse, show):
    show("convergence")
    line = window.grid.plots[0].addLine(x=500, movable=True)
    QApplication.processEvents()
    mouse.press(mouse.at(0, x=500))
    mouse.move(mouse.at(0, x=800))
    mouse.release(mouse.at(0, x=800))
    assert line.value() == pytest.approx(800, abs=1000 / window.grid.plots[0].width())
    assert window.grid.zooms == {}
    window.grid.plots[0].setXRange(100, 200)
    assert (mouse.chart(0).x.low, mouse.chart(0).x.high) == pytest.approx((100, 200))


def test_a_mean_of_a_billion_zooms_like_any_other(window, mouse, show):
    zooms = []
    for mean in (0, 1e9):
        show("posterior", true_mean=mean, priors=["flat"])
        for _notch in range(15):
            mouse.wheel(window.grid.plots[7].geometry().center() + QPointF(40, 0), 1)
        start, end = window.grid.zooms[7][0]
        zooms.append(end - start)
    assert zooms[0] < 0.02
    assert zooms[1] == pytest.approx(zooms[0], rel=1e-3)
    for _turn in range(8):
        mouse.wheel(mouse.at(7), 5)
    assert mouse.chart(7).x.high - mouse.chart(7).x.low < 1e-5  # As far as floats go.


def test_zooming_out_shows_more_of_the_mean_and_no_negative_density(window, mouse, show):
    show("posterior")
    whole = mouse.chart(0)
    mouse.wheel(mouse.at(0), -5)
    window.grid.zoom(2)
    wide = mouse.chart(0)
    assert wide.x.low < whole.x.low - 1 < whole.x.high + 1 < wide.x.high
    assert (wide.y.low, wide.y.high > whole.y.high) == (0, True)


@pytest.mark.parametrize("view", VIEWS)
def test_no_zoom_leaves_an_axis_limits(window, mouse, show, view):
    show(view, sizes=[5, 20])
    for notches in (-200, 200, 200, -1):
        mouse.wheel(mouse.at(0) + QPointF(30, 30), notches)
        window.grid.repaint()
        for axis in (mouse.chart(0).x, mouse.chart(0).y):
            assert axis.limits[0] <= axis.low < axis.high <= axis.limits[1]


@pytest.mark.parametrize(
    ("low", "high"), [(0.3, 0.7), (0, 0.1), (0.9, 1), (0.1, 0.11), (1e-9, 0.3)]
)
def test_a_proportion_zooms_out_to_0_and_1_and_no_further(low, high):
    axis = Axis("p", low, high, limits=(0, 1))
    widest = axis.zoomed(*zoom.reach(axis))
    assert 0 <= widest.low < 1e-9
    assert 1 - 1e-9 < widest.high <= 1


def test_the_true_mean_follows_a_drag_on_still_axes_and_one_undo_takes_it_back(
    qtbot, window, mouse, show, settle
):
    show("convergence")
    before, axis, viewport = window.document.experiment, mouse.chart(3).y, window.grid.viewport()
    mouse.move(mouse.at(3, y=3))
    assert viewport.cursor().shape() == Qt.SizeVerCursor
    mouse.press(mouse.at(3, y=3))
    pixel = (axis.high - axis.low) / window.grid.plots[3].height()
    for wanted in (2.7, 2.4):
        with qtbot.waitSignal(window.player.computed):
            mouse.move(mouse.at(3, y=wanted))
        mean = window.player.run.experiment.true_mean
        assert mean == round(mean, 2) == pytest.approx(wanted, abs=pixel + 0.005)
        assert (mouse.chart(3).y, mouse.chart(3).handles[0].value) == (axis, mean)
    mouse.release(mouse.at(3, y=2.4))
    assert mouse.chart(3).y != axis
    assert window.grid.zooms == {}
    window.document.undo()
    assert (window.document.experiment, window.document.past) == (before, [])


@pytest.mark.parametrize(("setting", "start"), [("prior", 4.5), ("null", 5.5)])
def test_the_priors_peak_and_the_null_are_dragged(window, mouse, show, setting, start):
    show("posterior", values=[4.1, 5.3, 4.8, 5.9], priors=["normal(4.5,1)"], null=5.5)
    mouse.press(mouse.at(0, x=start))
    mouse.move(mouse.at(0, x=5))
    mouse.release(mouse.at(0, x=5))
    now = window.document.experiment
    values = {"prior": now.parsed_priors[0].arguments[0], "null": now.null}
    assert values == pytest.approx({"prior": 4.5, "null": 5.5, setting: 5}, abs=0.011)


def test_a_right_click_acts_on_that_plot(window, mouse):
    def choose(place, text):
        mouse.click(mouse.at(place), Qt.RightButton)
        menu = next(menu for menu in window.grid.findChildren(QMenu) if menu.isVisible())
        next(action for action in menu.actions() if action.text().startswith(text)).trigger()
        menu.close()

    window.grid.zoom(0.5)
    choose(2, "Reset")
    assert set(window.grid.zooms) == {0, 1, 3, 4, 5, 6, 7}
    choose(2, "Copy")
    copied = QApplication.clipboard().image()
    choose(2, "Enlarge")
    window.outputs.copy_figure()
    assert (window.grid.enlarged, QApplication.clipboard().image()) == (2, copied)
    QApplication.clipboard().clear()
    choose(2, "Show every")
    choose(5, "Export")
    assert window.findChild(ExportDialog).form.page().plots == (6,)


def test_a_plain_click_is_reported_in_the_charts_units(qtbot, window, mouse):
    grid, figure = window.grid, window.grid.sheet.figure
    charts = [replace(chart, takes_clicks=chart.place == 1) for chart in figure.charts]
    grid.show_figure(replace(figure, charts=tuple(charts)), grid.moment)
    with qtbot.waitSignal(grid.clicked) as heard:
        mouse.click(mouse.at(1, 250, 2.5))
        mouse.click(mouse.at(0, 700, 2.5))
    assert heard.args[0] == 1
    assert (mouse.at(1, *heard.args[1:]) - mouse.at(1, 250, 2.5)).manhattanLength() <= 2  # Pixels.
    mouse.click(at := mouse.at(1))
    mouse.press(at, kind=QEvent.MouseButtonDblClick)
    mouse.release(at)
    assert (grid.enlarged, grid._click.isActive()) == (1, False)
