import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from bayes_gui.text.language import set_language

gc.set_threshold(20_000)  # A test session has a large heap, which is slow to go through.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LANGUAGE"] = "en"
if os.name == "nt":  # There, Qt's offscreen platform finds no fonts by itself.
    os.environ["QT_QPA_FONTDIR"] = os.path.expandvars(r"%WINDIR%\Fonts")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", "60")),
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    set_language("en")


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run the command line in this process, in an empty folder."""
    from click.testing import CliRunner

    from bayes_gui.cli import main

    monkeypatch.chdir(tmp_path)
    return lambda *words, input=None: CliRunner().invoke(
        main, list(map(str, words)), input, catch_exceptions=False
    )
