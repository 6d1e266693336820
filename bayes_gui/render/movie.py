"""The playback as a GIF or an MP4."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from bayes_gui.render.export import FittedPage, Subject
from bayes_gui.storage.atomic import replacing
from bayes_gui.views import catalogue
from bayes_gui.views.page import Page

_FASTEST_GIF = 50  # Browsers slow down anything faster.
# The numbers of ITU-T H.273. Players guess at an untagged movie, and shift its colours.
_BT709, _SRGB, _LIMITED_RANGE = 1, 13, 1


class Movie:
    def __init__(self, subject: Subject, page: Page, suffix: str) -> None:
        if page.theme == "transparent":
            page = page.but(theme="light")
        self._fitted, self._gif = FittedPage(subject, page, counter=True), suffix.lower() == ".gif"
        self._fps = min(page.fps, _FASTEST_GIF) if self._gif else page.fps
        width, height = self._fitted.pixels.width(), self._fitted.pixels.height()
        self.size = (
            QSize(width, height) if self._gif else QSize(width + width % 2, height + height % 2)
        )
        count = max(round(page.seconds * self._fps), 1)
        page.check(suffix, self._fitted.inches.height())
        held = min(round(1.5 * self._fps), count // 5)
        times = catalogue.timing(self._fitted.subject.run, subject.display)[
            : self._fitted.index + 1
        ]
        clock = np.linspace(times[-1], 0, count - held)[::-1]
        shown = np.maximum(times.searchsorted(clock, "right") - 1, 0)
        self.indices: list[int] = [*shown.tolist(), *[self._fitted.index] * held]
        """The checkpoint in each frame."""

    def write(self, path: Path, advance: Callable[[int], object]) -> None:
        """`advance` is told of each few frames done. It cancels by raising."""
        with replacing(path) as file:
            (self._write_gif if self._gif else self._write_mp4)(file, advance)

    def frames(self) -> Iterator[tuple[QImage, int]]:
        """Each different picture, and for how many frames it stays."""
        fitted, sheet = self._fitted, self._fitted.sheet
        backdrop = QImage(self.size, QImage.Format.Format_RGB32)
        backdrop.fill(sheet.theme.paper)
        with fitted.painter(backdrop, fitted.pixels.width()) as painter:
            sheet.paint_backdrop(painter)
        for index, repeats in groupby(self.indices):
            image = backdrop.copy()
            with fitted.painter(image, fitted.pixels.width()) as painter:
                sheet.paint_front(painter, fitted.moment(index))
            yield image, len(list(repeats))

    def _write_mp4(self, file: BinaryIO, advance: Callable[[int], object]) -> None:
        import av

        width, height = self.size.width(), self.size.height()
        # The index goes first, so that a browser can play at once. To move it, FFmpeg reads the
        # file again by its name.
        container = av.open(file.name, "w", format="mp4", options={"movflags": "faststart"})
        try:
            options = {"crf": "18", "preset": "superfast", "tune": "animation"}
            video = container.add_stream("libx264", rate=self._fps, options=options)
            codec = video.codec_context
            codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
            codec.colorspace = codec.color_primaries = _BT709
            codec.color_trc, codec.color_range = _SRGB, _LIMITED_RANGE
            number = 0
            for image, count in self.frames():
                pixels = np.frombuffer(image.constBits(), np.uint8).reshape(height, width, 4)
                frame = av.VideoFrame.from_numpy_buffer(pixels, "bgra").reformat(
                    format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
                )
                for _repeat in range(count):
                    frame.pts, number = number, number + 1
                    container.mux(video.encode(frame))
                    advance(1)
            container.mux(video.encode())
            container.close()
        finally:
            # After a failed write, closing fails too, and would hide the cause.
            with suppress(av.FFmpegError, OSError):
                container.close()

    def _write_gif(self, file: BinaryIO, advance: Callable[[int], object]) -> None:
        from PIL import Image

        def picture(image: QImage) -> Image.Image:
            size = image.width(), image.height()
            return Image.frombytes("RGB", size, image.constBits(), "raw", "BGRX")

        # One palette and no dithering: five times faster than Pillow's defaults, and smaller.
        palette = picture(self._fitted.image(self.size)).quantize(255, Image.Quantize.MAXCOVERAGE)

        def pictures() -> Iterator[Image.Image]:
            shown = 0
            for image, count in self.frames():
                frame = picture(image).quantize(palette=palette, dither=Image.Dither.NONE)
                # A GIF counts in hundredths of a second, so round the clock, not each frame.
                start, end = (round(100 * n / self._fps) for n in (shown, shown + count))
                frame.info["duration"], shown = 10 * (end - start), shown + count
                yield frame
                advance(count)

        rest = pictures()
        next(rest).save(file, "GIF", save_all=True, append_images=rest, loop=0)
