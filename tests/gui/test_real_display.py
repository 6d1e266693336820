"""The installed app under Xvfb, with real key and mouse events. `.ci/run` sets INSTALLED_APP."""

import os
import signal
import subprocess
from contextlib import ExitStack

import pytest
from PIL import ImageGrab

from bayes_gui.storage import saved

APP = os.environ.get("INSTALLED_APP")
pytestmark = pytest.mark.skipif(not APP, reason="Needs INSTALLED_APP, Xvfb and xdotool")


class Desktop:
    def __init__(self, qtbot, folder, stack):
        self.qtbot, self.folder, self.stack = qtbot, folder, stack
        server = [
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1440x900x24",
            "-dpi",
            "96",
            "-noreset",
        ]
        self.display = ":" + self.start(server).stdout.readline().strip()
        self.environment = {**os.environ, "DISPLAY": self.display, "XDG_CONFIG_HOME": str(folder)}
        self.environment["XDG_STATE_HOME"] = str(folder)
        del self.environment["QT_QPA_PLATFORM"]

    def start(self, command, **options):
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, cwd=self.folder, **options
        )
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        return process

    def launch(self, *flags):
        app = self.start([APP, *flags], env=self.environment, stderr=subprocess.PIPE)
        self.focus("^bayes-gui$")
        return app

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        subprocess.run(command, env=self.environment, check=True, timeout=30, capture_output=True)

    def focus(self, title):
        self.do("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync")

    def wait_until(self, moving):
        """Until the plots change from one look to the next, or stay the same for ten looks."""
        looks = []

        def reached():
            looks.append(ImageGrab.grab((320, 80, 1000, 600), xdisplay=self.display).tobytes())
            if moving:
                return len(set(looks)) > 8  # More than the stages of a window's opening.
            return len(looks) >= 10 and len(set(looks[-10:])) == 1

        self.qtbot.waitUntil(reached, timeout=20_000)


@pytest.fixture
def desktop(qtbot, tmp_path):
    with ExitStack() as stack:
        yield Desktop(qtbot, tmp_path, stack)


def test_play_pause_edit_export_and_quit(qtbot, desktop, window, tmp_path):
    field = window.panel.data.entries["true_mean"]  # The same window, to find the field in.
    at = field.mapTo(window, field.rect().center())
    app = desktop.launch("--prior", "normal(0,1)", "--view", "posterior")
    desktop.wait_until(moving=True)
    for moving in (False, True, False):
        desktop.do("key", "space")
        desktop.wait_until(moving)
    desktop.do("mousemove", at.x(), at.y(), "click", "--repeat", 2, "--delay", 50, 1)
    desktop.do("key", "ctrl+a", "type", "7.5\r")
    desktop.wait_until(moving=False)
    desktop.do("key", "ctrl+e")
    desktop.focus("^Export$")
    desktop.do("key", "Return")
    desktop.focus("^Export to$")
    desktop.do("type", f"{tmp_path / 'figure.png'}\r")
    qtbot.waitUntil((tmp_path / "figure.png").exists, timeout=20_000)
    experiment, display = saved.load(tmp_path / "figure.png")
    assert (experiment.true_mean, experiment.priors, display.view) == (
        7.5,
        ("normal(0,1)",),
        "posterior",
    )
    desktop.wait_until(moving=False)
    desktop.focus("^bayes-gui$")
    desktop.do("key", "ctrl+q")
    assert app.wait(20) == 0
    assert "Traceback" not in app.stderr.read()


def test_ctrl_c_ends_a_billion_draws_cleanly(desktop):
    app = desktop.launch("--draws", "1e9", "--x-scale", "log")
    desktop.wait_until(moving=True)
    app.send_signal(signal.SIGINT)
    assert app.wait(20) == 130
    assert "Traceback" not in app.stderr.read()
