"""What players, browsers and Excel need of the files."""

import codecs
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PySide6.QtGui import QFont, QImage
from PySide6.QtWidgets import QWidget

from bayes_gui import Experiment
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import complete
from bayes_gui.gui.exporting.export_dialog import ExportDialog
from bayes_gui.gui.exporting.export_form import ExportForm
from bayes_gui.render import theme
from bayes_gui.render.export import Subject, export_still
from bayes_gui.render.movie import Movie
from bayes_gui.views.page import Page

SMALL = Page(width=400, height=300, seconds=1, fps=2)


@pytest.fixture
def subject(qapp):
    return Subject(complete(Experiment(sizes=5, draws=50)), Display())


def test_an_mp4_is_bt709_says_so_and_has_its_index_first(tmp_path, subject, monkeypatch):
    movie, path = Movie(subject, SMALL, ".mp4"), tmp_path / "動画 100%.mp4"
    red = QImage(movie.size, QImage.Format.Format_RGB32)
    red.fill("#ff0000")
    monkeypatch.setattr(movie, "frames", lambda: [(red, 2)])
    movie.write(path, int)
    with av.open(path) as mp4:
        frame, codec = next(mp4.decode(video=0)), mp4.streams.video[0].codec_context
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 13)
    # Red's luma weight in BT.709 is 0.2126. BT.601 would give 81, 90, 240.
    expected = 16 + 219 * 0.2126, 128 - 112 * 0.2126 / (1 - 0.0722), 240
    found = [np.frombuffer(plane, np.uint8)[0] for plane in frame.planes]
    assert found == pytest.approx(expected, abs=1)
    assert 0 < path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_an_svg_quotes_its_font_and_names_others_to_fall_back_on(tmp_path, subject, monkeypatch):
    monkeypatch.setattr(theme, "_font", lambda _code, size, _bold: _system_font_of_a_mac(size))
    export_still(subject, SMALL, tmp_path / "a.svg")
    texts = ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")
    assert {text.get("font-family") for text in texts} == {
        "'.AppleSystemUIFont', system-ui, sans-serif"
    }


def _system_font_of_a_mac(size):
    font = QFont(".AppleSystemUIFont")
    font.setPixelSize(size)
    return font


@pytest.mark.parametrize("kind", ["traces.csv", "draws.csv"])
def test_a_csv_from_the_window_has_one_byte_order_mark(tmp_path, subject, qtbot, monkeypatch, kind):
    qtbot.addWidget(parent := QWidget())
    dialog = ExportDialog(subject, 50, None, None, {}, parent)
    monkeypatch.setattr(ExportForm, "kind", kind)
    monkeypatch.setattr(ExportForm, "remember", lambda _form: None)
    with qtbot.waitSignal(dialog.exported):
        dialog.write(tmp_path / kind)
    assert (tmp_path / kind).read_bytes().startswith(codecs.BOM_UTF8 + b"case,label,")
