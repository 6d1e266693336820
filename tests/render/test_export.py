"""Every format is read back by another program's reader."""

import io
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image, ImageFilter, ImageSequence
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from bayes_gui import Experiment, InputError
from bayes_gui.experiment.compare import compare
from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import complete
from bayes_gui.render import painter as painting
from bayes_gui.render.export import FittedPage, Subject, export_still
from bayes_gui.render.movie import Movie
from bayes_gui.storage import saved
from bayes_gui.views.catalogue import VIEWS, studied
from bayes_gui.views.page import PRESETS, Page

pytestmark = pytest.mark.usefixtures("qapp")
SMALL = Page(width=800, height=450, seconds=2, fps=10)


OF_SAMPLING = [name for name, view in VIEWS.items() if not view.question]


def subject(view="convergence", y_range="posterior", **settings):
    display = Display(view=view, y_range=y_range)
    return Subject(studied(complete(Experiment(**settings)), display), display)


def pixels(path, width):
    if path.suffix == ".pdf":
        with pypdfium2.PdfDocument(path) as document:
            return (
                document[0]
                .render(scale=width / document[0].get_width() - 1e-9)
                .to_pil()
                .convert("RGB")
            )
    data = path.read_bytes()
    if path.suffix == ".svg":
        data = bytes(resvg_py.svg_to_bytes(svg_string=data.decode(), width=width, dpi=96))
    return Image.open(io.BytesIO(data)).convert("RGB")


def differences(*images):
    """From the first to each other: the largest in any small neighbourhood, out of 255."""
    box = (0, 0, min(each.width for each in images), min(each.height for each in images))
    first, *others = (
        np.asarray(each.crop(box).filter(ImageFilter.GaussianBlur(4)), np.int16) for each in images
    )
    return [np.abs(first - other).max() for other in others]


@pytest.mark.parametrize("view", VIEWS)
def test_png_svg_and_pdf_show_the_same_picture(tmp_path, view):
    shown, page = (
        subject(view, sizes=[5, 50], methods=["likelihood", "metropolis"]),
        Page(width="8in", height="5in", dpi=200),
    )
    for suffix in (".png", ".svg", ".pdf"):
        export_still(shown, page, tmp_path / f"a{suffix}")
    export_still(shown, page.but(at=4), tmp_path / "earlier.png")
    svg, pdf, earlier = differences(
        *(pixels(tmp_path / n, 1600) for n in ("a.png", "a.svg", "a.pdf", "earlier.png"))
    )
    assert max(svg, pdf) < 40 < earlier


def test_a_headless_svg_as_the_first_act_has_every_curve_in_its_place(tmp_path):
    path = tmp_path / "first.svg"
    flags = ["--width=2400", "--height=1400", "--y-range=posterior"]
    subprocess.run([sys.executable, "-m", "bayes_gui", "export", path, *flags], check=True)
    image, shown = np.asarray(pixels(path, 2400), int), subject()
    laid = FittedPage(shown, Page(width=2400, height=1400)).sheet
    scale = 2400 / laid.layout.width
    for result, chart, cell in zip(
        shown.run.results(), laid.figure.charts, laid.layout.cells, strict=True
    ):

        def colours(value, chart=chart, area=cell.area):
            share = (value - chart.y.low) / (chart.y.high - chart.y.low)
            row, right = (
                int((area.bottom() - share * area.height()) * scale),
                int(area.right() * scale),
            )
            return image[row, right - 25 : right - 2]

        mean, sd = result.estimate.mean, result.estimate.sd
        assert np.abs(colours(mean) - (0x1B, 0x2A, 0x41)).sum(axis=1).min() < 60
        assert np.abs(colours(3) - (0xC8, 0x37, 0x2D)).sum(axis=1).min() < 120
        inside, outside = (np.median(colours(mean - k * sd), axis=0) for k in (2.8, 3.2))
        assert inside[2] - inside[0] > 25 > outside[2] - outside[0]


def test_files_have_the_stated_size_real_text_and_embedded_fonts(tmp_path):
    page = Page(**PRESETS["column"].size).but(height="150mm", heading="<b>x & y", letters=True)
    for suffix in (".png", ".svg", ".pdf"):
        export_still(subject(), page, tmp_path / f"a{suffix}")
    with Image.open(tmp_path / "a.png") as png:
        assert (png.size, png.info["dpi"]) == ((2008, 3543), pytest.approx((600, 600), abs=0.1))
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert (svg.get("width"), svg.get("height")) == ("85mm", "150mm")
    assert {"<b>x & y", "(h) Data size: 2000"} <= {text.text for text in svg.iterfind(".//{*}text")}
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as pdf:
        assert pdf[0].get_size() == pytest.approx((85 / 25.4 * 72, 150 / 25.4 * 72), abs=0.5)
        assert all(each.type != pypdfium2.raw.FPDF_PAGEOBJ_IMAGE for each in pdf[0].get_objects())
        text = pdf[0].get_textpage()
        _, bottom, _, top = text.get_charbox(text.get_text_range().index("Running"))
        assert top - bottom == pytest.approx(0.72 * 8, abs=0.5)  # A capital of 8 pt type.
    assert b"/FontFile" in (tmp_path / "a.pdf").read_bytes()


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("view", OF_SAMPLING)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"true_mean": 1e9, "methods": ["qmc", "variational"], "draws": 3},
        {
            "n": 9,
            "mean": 1.6e-19,
            "sd": 3e-21,
            "name": "Elementary charge",
            "unit": "C",
            "repeats": 5,
        },
    ],
    ids=["classic", "huge", "tiny"],
)
def test_text_neither_overlaps_nor_clips(monkeypatch, preset, view, settings):
    boxes, write = [], painting.write

    def record(painter: QPainter, text, at, font, colour, align=0):
        width, height = QFontMetricsF(font).horizontalAdvance(text.rstrip()), 0.9 * font.pixelSize()
        box = QRectF(at.x() - align * width, at.y() - height / 2, width, height)
        boxes.extend([(text, painter.transform().mapRect(box))] * bool(text))
        write(painter, text, at, font, colour, align)

    monkeypatch.setattr(painting, "write", record)
    fitted = FittedPage(subject(view, **settings), Page(**PRESETS[preset].size, letters=True))
    image = fitted.image(fitted.pixels / 2)
    assert [text for text, box in boxes if not QRectF(image.rect()).contains(box)] == []
    assert [
        (a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.intersects(other)
    ] == []


def test_the_dpi_changes_only_the_sharpness(tmp_path):
    for dpi in (200, 600):
        export_still(subject(), Page(width="180mm", dpi=dpi), tmp_path / f"{dpi}.png")
    coarse, fine = (pixels(tmp_path / f"{dpi}.png", 0) for dpi in (200, 600))
    assert max(differences(coarse, fine.resize(coarse.size, Image.Resampling.BOX))) < 30


def test_an_interval_ends_exactly_where_it_should(tmp_path):
    shown, page = subject("summary", values=[4.1, 5.3, 4.8, 5.9]), Page(width=2300, height=1200)
    export_still(shown, page, tmp_path / "a.png")
    laid = FittedPage(shown, page).sheet
    area, scale = laid.layout.cells[0].area, 2300 / laid.layout.width
    blue = (np.asarray(pixels(tmp_path / "a.png", 0)) == (0x2F, 0x7E, 0xD8)).all(axis=2)
    columns = np.flatnonzero(blue[: int(area.bottom() * scale)].any(axis=0))
    ends = laid.figure.charts[0].x.fraction(np.array(shown.run.cases[0].exact.interval))
    assert columns[[0, -1]] + [0, 1] == pytest.approx(
        (area.left() + ends * area.width()) * scale, abs=1
    )


@pytest.mark.parametrize("view", OF_SAMPLING)
def test_a_run_with_no_weight_at_all_is_drawn_and_says_so(tmp_path, view):
    shown = subject(view, sizes=2000, priors="uniform(0,1)", methods="likelihood")
    export_still(shown, SMALL, tmp_path / "a.svg")
    words = "Estimate that did not converge" if view == "summary" else "All weights are zero"
    assert words in (tmp_path / "a.svg").read_text("utf-8")


def test_greyscale_is_grey_and_transparent_is_clear(tmp_path):
    for theme in ("grey", "transparent"):
        export_still(subject(), SMALL.but(theme=theme), tmp_path / f"{theme}.png")
    assert np.ptp(np.asarray(pixels(tmp_path / "grey.png", 0)), axis=2).max() == 0
    with Image.open(tmp_path / "transparent.png") as image:
        assert (image.getpixel((1, 1))[3], image.getchannel("A").getextrema()[1]) == (0, 255)


@pytest.mark.parametrize("view", ["convergence", "error", "weights"])
def test_a_vector_file_of_a_long_run_stays_small(tmp_path, view):
    shown = subject(view, y_range="error", draws=10**6)  # As many checkpoints as any longer run.
    for path in (tmp_path / "a.svg", tmp_path / "a.pdf"):
        export_still(shown, Page(), path)
        assert path.stat().st_size < 2e6


@pytest.mark.parametrize("suffix", [".png", ".svg"])
def test_a_figure_remembers_its_experiment_but_not_private_data(tmp_path, suffix):
    path, simulated = tmp_path / f"a{suffix}", subject("error", seed=9, priors="laplace(1,2)")
    export_still(simulated, SMALL, path)
    assert saved.load(path) == (simulated.run.experiment, simulated.display)
    own = subject(values=[1.234567, 2, 3, 9], name="<&>")
    export_still(own, SMALL, path)
    with pytest.raises(InputError, match="holds no experiment"):
        saved.load(path)
    export_still(own, SMALL.but(embed_data=True), path)
    assert saved.load(path)[0] == own.run.experiment
    assert tmp_path.name.encode() not in path.read_bytes()


def test_a_pdf_carries_the_seed_but_not_private_data(tmp_path):
    export_still(subject(seed=77), SMALL, tmp_path / "a.pdf")
    export_still(subject(values=[1.234567, 2, 3, 9]), SMALL, tmp_path / "b.pdf")
    assert b"seed = 77" in (tmp_path / "a.pdf").read_bytes()
    assert b"seed" not in (tmp_path / "b.pdf").read_bytes()


def test_movies_play_from_the_first_draw_and_hold_the_last(tmp_path):
    shown = subject()
    for suffix in (".gif", ".mp4"):
        Movie(shown, SMALL.but(width=801), suffix).write(tmp_path / f"a{suffix}", int)
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(gif)]
    assert sum(duration for _, duration in frames) == 2000
    assert frames[-1][1] >= 400
    with av.open(tmp_path / "a.mp4") as mp4:
        video = mp4.streams.video[0]
        assert (video.codec_context.name, video.codec_context.pix_fmt, video.average_rate) == (
            "h264",
            "yuv420p",
            10,
        )
        pictures = [frame.to_image() for frame in mp4.decode(video)]
    assert len(pictures) == 20
    FittedPage(shown, SMALL.but(width=801), counter=True).image().save(str(tmp_path / "end.png"))
    end = pixels(tmp_path / "end.png", 0)
    for first, last in ((frames[0][0], frames[-1][0]), (pictures[0], pictures[-3])):
        from_last, from_first = differences(end, last, first)
        assert from_last < 15 < 40 < from_first


@pytest.mark.parametrize("suffix", [".gif", ".mp4"])
def test_a_cancelled_movie_keeps_the_old_file(tmp_path, suffix):
    (path := tmp_path / f"a{suffix}").write_text("old")

    def cancel(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Movie(subject(), SMALL, suffix).write(path, cancel)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("view", "counter"),
    [
        ("updating", "Observation 2 of 5"),
        ("coverage", "Study 2 of 100"),
        ("evidence", "Prior 2 of 41"),
    ],
)
def test_a_study_exports_at_a_step_and_as_a_movie(qapp, command, view, counter):
    flags = "--view", view, "--sizes", "5", "--width", "480"
    assert command("export", "step.svg", *flags, "--at", "2").exit_code == 0
    assert counter in Path("step.svg").read_text("utf-8")
    assert command("export", "all.gif", *flags, "--seconds", "1", "--fps", "5").exit_code == 0
    with Image.open("all.gif") as movie:
        assert movie.n_frames >= 3


@pytest.mark.parametrize("view", ["summary", "posterior"])
def test_a_journal_column_cuts_no_label_short(qapp, view):
    groups = {"values": [52.1, 50.3, 54.2, 61.3], "values2": [47.2, 48.9, 46.5]}
    named = Experiment(**groups, group1="Control", group2="Treated", name="Mass", unit="mg")
    experiment = compare(named, "prior") if view == "summary" else named.but(without=61.3)
    fitted = FittedPage(
        Subject(complete(experiment), Display(view=view)), Page(**PRESETS["column"].size)
    )
    for cell in fitted.sheet.layout.cells:
        assert " ".join(line for line, _ in cell.x_label) == "Mean of Mass: Control − Treated (mg)"
        assert "…" not in "".join(cell.y_ticks.labels)
