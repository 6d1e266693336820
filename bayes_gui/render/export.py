"""A figure as a file of a stated size, whatever the window's size or the screen's density."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bayes_gui.experiment.display import Display
from bayes_gui.experiment.runner import Run
from bayes_gui.render.layout import Layout, hall_size
from bayes_gui.render.painter import FigurePainter
from bayes_gui.render.theme import EM, THEMES
from bayes_gui.storage import saved
from bayes_gui.storage.atomic import replacing
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.numbers import out_of_range, shortest
from bayes_gui.views import catalogue
from bayes_gui.views.chart import Figure, Moment, Zoom
from bayes_gui.views.page import Page

_LIKELY_A_LENGTH = 60  # No figure is so few pixels across.
_PRINTED_SIZE = 1150, 600  # Of a large sheet of paper, in the layout's units.


@dataclass(frozen=True)
class Subject:
    """What is exported."""

    run: Run
    display: Display
    zooms: dict[int, Zoom] = field(default_factory=dict)


class FittedPage:
    """A subject fitted to a page."""

    def __init__(self, subject: Subject, page: Page, counter: bool = False) -> None:
        run = catalogue.studied(subject.run, subject.display)
        self.subject, self.page, timeline = replace(subject, run=run), page, run.timeline
        self.index = timeline.last if page.at is None else _index_at(run, page.at)
        self._counter = counter or self.index < timeline.last or not timeline.final
        figure = page.dress(catalogue.figure(run, subject.display).zoomed(subject.zooms))
        width, height = page.inches()
        widest = self.moment(self.index).widest_counter
        per_inch = self._units_per_inch(figure, width, height)
        while True:
            layout = Layout(figure, width * per_inch, height and height * per_inch, widest)
            if layout.fits:
                break
            per_inch *= 1.1
            # Unless told a size, shrink the text, but not past reading: 5 pixels, or 4 points.
            if page.font_size or per_inch > (2.4 * page.resolution if page.in_pixels else 216):
                raise _too_small(page)
        self.inches = QSizeF(width, layout.height / per_inch)
        self.pixels = (self.inches * page.resolution).toSize()
        # Thinning is tied to the text's size, so that the dpi changes only the sharpness.
        self.sheet = FigurePainter(figure, layout, THEMES[page.theme], grain=0.5)

    def _units_per_inch(self, figure: Figure, width: float, height: float | None) -> float:
        if self.page.font_size:
            return 72 * EM / self.page.font_size
        smallest_text = self.page.resolution if self.page.in_pixels else 72 * EM / 8
        across, up = hall_size(figure) if self.page.in_pixels else _PRINTED_SIZE
        return min(smallest_text, max(across / width, up / height if height else 0))

    def moment(self, index: int) -> Moment:
        return catalogue.moment(self.subject.run, index, self._counter)

    def painter(self, device: QPaintDevice, width: float) -> QPainter:
        """A painter in the sheet's units, on a device that is `width` dots wide."""
        painter = QPainter(device)
        painter.scale(width / self.sheet.layout.width, width / self.sheet.layout.width)
        return painter

    def image(self, size: QSize | None = None) -> QImage:
        size = size or self.pixels
        opaque = self.page.theme != "transparent"
        formats = QImage.Format.Format_RGB32, QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(size, formats[not opaque])
        image.fill(self.sheet.theme.paper if opaque else Qt.GlobalColor.transparent)
        with self.painter(image, size.width()) as painter:
            self.sheet.paint(painter, self.moment(self.index))
        # Only now: Qt would scale the text by it.
        image.setDotsPerMeterX(round(self.page.resolution / 0.0254))
        image.setDotsPerMeterY(round(self.page.resolution / 0.0254))
        return image

    def memory(self) -> str:
        """The experiment, for the file's metadata. Even a summary can give measurements away."""
        experiment = self.subject.run.experiment
        shared = experiment.simulated if self.page.embed_data is None else self.page.embed_data
        return saved.dumps(experiment, self.subject.display) if shared else ""


def _index_at(run: Run, count: int) -> int:
    counts = run.timeline.counts
    most = int(run.study.steps[-1]) if run.study else run.experiment.draws
    if count > most and not run.study:
        raise InputError(_("The run has only {draws:,} draws.").format(draws=most), "at")
    if not counts[0] <= count <= most:
        raise out_of_range(counts[0], most, "at")
    return int(counts.searchsorted(count, "right")) - 1


def _too_small(page: Page) -> InputError:
    for side, length in (("width", page.width), ("height", page.height)):
        if length and length.unit == "px" and length.amount < _LIKELY_A_LENGTH:
            message = _("A bare number is pixels. For a length, write {amount}in or {amount}cm.")
            return InputError(message.format(amount=shortest(length.amount)), side)
    return InputError(
        _("The figure does not fit. Make it larger, or its text smaller."),
        "height" if page.height else "width",
    )


def export_still(
    subject: Subject, page: Page, path: Path, advance: Callable[[int], object] = int
) -> None:
    """`advance` is called just before the file is written, and cancels by raising."""
    fitted = FittedPage(subject, page)
    page.check(path.suffix, fitted.inches.height())
    content = _FORMATS[path.suffix.lower()](fitted)
    advance(1)
    with replacing(path) as file:
        file.write(content)


def _png(fitted: FittedPage) -> bytes:
    image, buffer = fitted.image(), QBuffer()
    if memory := fitted.memory():
        image.setText(saved.METADATA_KEY, memory)
    image.save(buffer, "PNG", 70)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(fitted: FittedPage) -> bytes:
    layout, buffer = fitted.sheet.layout, QBuffer()
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default version cannot clip.
    svg.setOutputDevice(buffer)
    svg.setViewBox(QRectF(0, 0, layout.width, layout.height))
    svg.setTitle(fitted.sheet.figure.heading or "bayes-gui")
    with fitted.painter(svg, layout.width) as painter:
        fitted.sheet.paint(painter, fitted.moment(fitted.index))
    text = bytes(buffer.data().data()).decode()
    width, height = fitted.pixels.width(), fitted.pixels.height()
    size = f'width="{width}" height="{height}"'
    if not fitted.page.in_pixels:
        millimetres = fitted.inches * 25.4
        size = f'width="{millimetres.width():.6g}mm" height="{millimetres.height():.6g}mm"'
    text = text.replace("<svg", f"<svg {size}", 1)
    text = re.sub(r'(?m)(^| )font-family="([^"]*)"', _with_fallbacks, text)
    metadata = f"<metadata>{_memory_element(fitted)}</metadata>"
    return re.sub(r"<desc>.*?</desc>", lambda _match: metadata, text, count=1).encode()


def _with_fallbacks(font: re.Match[str]) -> str:
    """Unquoted, a name such as .AppleSystemUIFont is invalid CSS, and browsers then use Times."""
    name = font[2].replace("'", r"\'")
    return f'''{font[1]}font-family="'{name}', system-ui, sans-serif"'''


def _pdf(fitted: FittedPage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setPageSize(QPageSize(fitted.inches, QPageSize.Unit.Inch, "", exactly))
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(fitted.sheet.figure.heading)
    pdf.setCreator("bayes-gui")
    pdf.setDocumentXmpMetadata(_XMP.format(_memory_element(fitted)).encode())
    with fitted.painter(pdf, pdf.width()) as painter:
        fitted.sheet.paint(painter, fitted.moment(fitted.index))
    return bytes(buffer.data().data())


def _memory_element(fitted: FittedPage) -> str:
    text = html.escape(fitted.memory(), quote=False)
    return text and f'<b:experiment xmlns:b="{saved.XML_NAMESPACE}">{text}</b:experiment>'


_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="">{}</rdf:Description></rdf:RDF></x:xmpmeta>'
)
_FORMATS = {".png": _png, ".svg": _svg, ".pdf": _pdf}
