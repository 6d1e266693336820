import gc
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from bayes_gui import Experiment, run
from bayes_gui.experiment import runner
from bayes_gui.experiment.cases import build_cases
from bayes_gui.experiment.display import Display
from bayes_gui.views.catalogue import VIEWS


def differing(a, b):
    return (np.abs(a - b).reshape(-1, 4).max(axis=1) > 8).sum()


def centre(window, place):
    return window.grid.plots[place].geometry().center().toPoint()


def test_it_plays_by_itself_to_the_same_numbers_then_rests(qtbot, window):
    window.player.speed = 20
    window.load(Experiment(seed=3))
    qtbot.waitUntil(lambda: 1 < window.player.draws < 1000)
    qtbot.waitUntil(lambda: window.player.at_end)
    assert window.player.results == run(Experiment(seed=3))
    assert not window.player.playing
    assert not any(timer.isActive() for timer in window.player.findChildren(QTimer))


def test_keys_and_the_slider_move_the_playhead_and_the_table(qtbot, window):
    for key in (Qt.Key_Home, Qt.Key_Space, Qt.Key_Right, Qt.Key_Right, Qt.Key_Right, Qt.Key_Left):
        qtbot.keyClick(window.grid, key)
    assert window.playback.counter.text() == "Draw 3 of 1,000"
    assert window.results.cell(7, "ess").text() == "3"
    assert window.results.cell(0, "verdict").text() == "Too few to judge"
    window.playback.slider.setValue(1500)
    assert 100 < window.player.draws < 1000
    qtbot.keyClick(window.grid, Qt.Key_End)
    assert window.results.cell(0, "verdict").text() == "Converged"


def test_changing_the_prior_mid_run_shows_only_the_new_prior(qtbot, window):
    with qtbot.waitSignal(window.player.arrived):
        window.load(Experiment(draws=10**9))
    conjugate = Experiment(priors=["normal(0,1)"])
    with qtbot.waitSignal(window.player.computed):
        window.load(conjugate)
    assert window.player.results == run(conjugate)


def test_a_long_run_shows_progress_and_stop_keeps_what_it_has(qtbot, window, settle):
    window.load(Experiment(draws=10**9))
    qtbot.waitUntil(window.playback.stop.isVisible)
    assert "left" in window.playback.progress.format()
    window.playback.stop.click()
    settle(window)
    assert 0 < window.player.results[0].draws == window.player.draws < 10**9
    assert window.player.results[0].estimate.pareto_k is not None
    assert window.grid.sheet.figure.charts[0].x.high == window.player.draws
    assert not window.playback.stop.isVisible()


def test_an_old_run_is_freed_without_waiting_for_a_collection(qtbot, window):
    gc.disable()
    try:
        with qtbot.waitSignal(window.player.computed):
            window.load(Experiment(seed=2))
        old = weakref.ref(window.player.run)
        window.load(Experiment(seed=3))
        qtbot.waitUntil(lambda: old() is None)
    finally:
        gc.enable()


def test_closing_in_the_middle_of_a_billion_draws_is_clean(qtbot, window):
    with qtbot.waitSignal(window.player.arrived):
        window.load(Experiment(draws=10**9))
    assert window.close()


def test_an_error_in_the_worker_reaches_the_user_and_can_be_copied(qtbot, window, monkeypatch):
    monkeypatch.setattr("bayes_gui.gui.state.player.stream", lambda *_, **__: 1 / 0)
    with qtbot.waitSignal(window.player.failed):
        window.load(Experiment(seed=2))
    box = window.findChild(QMessageBox)
    next(button for button in box.buttons() if button.text() == "Copy details").click()
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert window.player.results == run(Experiment())


@pytest.mark.parametrize("view", [name for name, view in VIEWS.items() if not view.question])
@pytest.mark.parametrize("draws", [1000, 100_000])
def test_painting_in_strips_leaves_the_same_pixels_as_painting_whole(window, settle, view, draws):
    def on_screen():
        QApplication.processEvents()
        image = (
            window.screen()
            .grabWindow(window.winId())
            .toImage()
            .copy(window.grid.geometry().translated(window.centralWidget().pos()))
        )
        return np.array(image.constBits(), int)

    data = {"values": [1, 2, 4, 3, 7], "sigma_prior": "reciprocal", "repeats": 2}
    own = {"draws": draws, **(data if view in ("joint", "data") else {"sizes": [5, 50]})}
    window.toggle_table()  # It takes its new height a moment later, which would resize the plots.
    window.load(Experiment(**own, methods=["likelihood", "metropolis"]))
    settle(window)
    computed = window.player.run
    window.document.show(view=view, y_range="error")
    finished = on_screen()
    for clock in [*np.linspace(0, 0.9, 25), 0.6, 0.61]:
        window.player.seek(clock)
        QApplication.processEvents()
    in_strips = on_screen()
    window.grid.viewport().update()
    # Qt shades the odd corner pixel differently under a clip. A stale strip would be hundreds.
    assert differing(in_strips, on_screen()) <= 2
    assert differing(in_strips, finished) > 20
    assert window.player.run is computed


def test_zoom_pan_hover_enlarge_and_reset(qtbot, window):
    grid, at = window.grid, centre(window, 1)
    whole = grid.sheet.figure.charts[1].y
    readout = dict(grid.readout(QPointF(at)))
    trace = window.player.run.traces[1]
    assert float(readout["Running mean"]) == pytest.approx(
        trace.mean[int(readout["Draws"]) - 1], abs=1e-4
    )

    wheel = QWheelEvent(
        at,
        grid.mapToGlobal(at),
        QPoint(),
        QPoint(0, 240),
        Qt.NoButton,
        Qt.NoModifier,
        Qt.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(grid.viewport(), wheel)
    zoomed = grid.sheet.figure.charts[1].y
    assert whole.low < zoomed.low < zoomed.high < whole.high

    at = centre(window, 1)
    qtbot.mouseMove(grid.viewport(), at)
    qtbot.mousePress(grid.viewport(), Qt.LeftButton, pos=at)

    def drag_down():  # pyqtgraph ignores moves that come too close together.
        qtbot.mouseMove(grid.viewport(), at + QPoint(0, 20 + next(jitter)))
        return grid.sheet.figure.charts[1].y.low > zoomed.low

    jitter = iter([0, 1] * 500)
    qtbot.waitUntil(drag_down)
    qtbot.mouseRelease(grid.viewport(), Qt.LeftButton, pos=at)

    qtbot.mouseDClick(grid.viewport(), Qt.LeftButton, pos=centre(window, 1))
    assert [chart.title for chart in grid.sheet.figure.charts] == ["Data size: 10"]
    window.view_bar.reset.click()
    assert [chart.y for chart in grid.sheet.figure.charts] == [whole] * 8


def test_presenting_hides_the_controls_and_keeps_the_keys(qtbot, window):
    window.menus.named["present"].trigger()
    assert window.isFullScreen()
    assert not any(
        w.isVisible() for w in (window.panel, window.results, window.playback, window.menus)
    )
    qtbot.keyClick(window.grid, Qt.Key_Left)
    assert window.grid.moment.counter == "Draw 999 of 1,000"
    qtbot.keyClick(window.grid, Qt.Key_Escape)
    assert window.panel.isVisible()
    assert not window.isFullScreen()


def test_a_study_has_its_own_timeline_and_leaves_the_run_alone(window, settle):
    window.load(Experiment(values="W L W W W L W L W", success="W"))
    settle(window)
    player, traces = window.player, window.player.run.traces
    window.document.show(view="updating")
    settle(window)
    study = player.run.study
    assert window.playback.counter.text() == "Observation 9 of 9"
    player.seek(0)
    player.step(1)
    assert window.playback.counter.text() == "Observation 1 of 9"
    assert player.run.results(player.index)[0].draws == 1000
    player.finish()
    window.document.show(view="convergence")
    assert window.playback.counter.text() == "Draw 1,000 of 1,000"
    window.document.show(view="updating")
    assert (player.run.traces, player.run.study, player.computing) == (traces, study, False)


def test_a_study_can_be_stopped_or_left(window, settle):
    window.load(Experiment(model="effect"))
    settle(window)
    window.document.show(view="coverage", studies=1000)
    worker = window.player._studies.worker
    window.document.show(studies=900)
    assert worker.wait(20_000)
    window.player.stop()
    settle(window)
    assert window.player.at_end
    assert 0 < window.player.draws < 900


def test_the_bar_of_a_race_fits_a_small_window(window, settle):
    window.load(Experiment(sizes=5, methods=["likelihood", "qmc"]))
    settle(window)
    QApplication.processEvents()
    assert window.view_bar.choices["x_range"].isVisible()
    assert window.minimumSizeHint().width() <= 800


def test_the_old_run_takes_the_new_view_only_if_the_new_run_keeps_it_waiting(
    qtbot, window, monkeypatch
):
    release, shown = threading.Event(), window.grid.sheet.figure
    monkeypatch.setattr(
        runner, "build_cases", lambda *given: release.wait() and build_cases(*given)
    )
    try:
        window.load(Experiment(seed=2), Display(view="variance"))
        assert window.grid.sheet.figure is shown
        qtbot.waitUntil(lambda: window.grid.sheet.figure.charts[0].y.label == "Posterior variance")
        assert window.player.run.experiment.seed == 1
    finally:
        release.set()
    qtbot.waitUntil(lambda: window.player.run.experiment.seed == 2)


SLOW = {"values": [*range(300)], "tails": 3, "methods": "hmc(warmup=10000,leaps=50)"}


def test_a_long_warm_up_covers_the_last_answer_shows_progress_and_can_be_stopped(qtbot, window):
    window.load(Experiment(**SLOW))
    qtbot.waitUntil(lambda: window.veil.isVisible() and window.player.progress()[0] > 0)
    assert window.playback.progress.isVisible()
    window.playback.stop.click()
    assert not window.player.computing and "Stopped" in window.veil.text()
    QApplication.clipboard().clear()
    window.outputs.copy_results("tsv")
    assert QApplication.clipboard().text() == ""
    window.player.toggle()
    assert window.player.computing
    window.draft.edit(methods=["auto"])
    qtbot.waitUntil(lambda: not window.player.computing)
    assert not window.veil.isVisible()


def test_a_problem_that_cannot_be_solved_leaves_no_other_answer_standing(qtbot, window):
    window.load(Experiment(log_density="-log(x)", bounds="[0,1]"))
    for _time in range(2):
        qtbot.waitUntil(lambda: window.draft.mistake is not None)
        assert window.veil.isVisible() and "no answer" in window.veil.text()
        window.draft.edit(seed=1)  # Which it is already.
