"""The choices of an export: its size, look and length."""

import re
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from bayes_gui.declaration import (
    Settings,
    between,
    checked,
    checked_whole,
    one_line,
    one_of,
    parsed_by,
    setting,
    whole_number,
)
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _
from bayes_gui.text.numbers import plain, shortest
from bayes_gui.views.chart import Figure

STILLS, MOVIES = (".png", ".svg", ".pdf"), (".gif", ".mp4")
THEMES = {
    "light": N_("Light"),
    "dark": N_("Dark"),
    "grey": N_("Greyscale"),
    "transparent": N_("Transparent"),
}
_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.0}


class Length(NamedTuple):
    amount: float
    unit: str

    @classmethod
    def parse(cls, text: object) -> "Length":
        amount, unit = re.findall(r"(?s)^(.*?)(px|mm|cm|in|pt|)$", plain(str(text)))[0]
        try:
            return cls(checked(amount, 0.1, 1e5), unit or "px")
        except InputError:
            raise InputError(
                _("“{text}” is not a size. Write one like 1600, 180mm or 7in.").format(
                    text=str(text)[:40]
                )
            ) from None

    def inches(self, dpi: float) -> float:
        return self.amount / _PER_INCH.get(self.unit, dpi)

    def __str__(self) -> str:
        return f"{shortest(self.amount)} {self.unit}"


def _plots(plots: object) -> tuple[int, ...]:
    words = re.findall(r"[\w.+-]+", plain(str(plots)))
    return tuple(
        "abcdefgh".index(word) + 1 if word in {*"abcdefgh"} else checked_whole(word, 1, 8)
        for word in words
    )


Size = Annotated[Length | None, parsed_by(Length.parse, optional=True)]
Text = Annotated[str | None, parsed_by(one_line, optional=True)]


class Page(Settings):
    width: Size = setting(None, N_("Width"), N_("1600 is pixels; 180mm and 7in are lengths."))
    height: Size = setting(None, N_("Height"), N_("By default, what suits the width."))
    dpi: Annotated[int | None, whole_number(10, 2400, optional=True)] = setting(
        None, N_("Resolution (dpi)"), N_("By default 300 for a length, and 96 for pixels.")
    )
    font_size: Annotated[float | None, between(3, 200, optional=True)] = setting(
        None, N_("Font size (pt)"), N_("By default 8 pt on a journal page, and more on a slide.")
    )
    theme: Annotated[str, one_of(THEMES)] = setting(
        "light", N_("Colours"), N_("light, dark, grey or transparent.")
    )
    heading: Text = setting(None, N_("Heading"), N_("Your own heading, or none if it is empty."))
    x_label: Text = setting(None, N_("Horizontal label"), N_("Your own label for the x axis."))
    y_label: Text = setting(None, N_("Vertical label"), N_("Your own label for the y axis."))
    letters: bool = setting(False, N_("Letter the plots"), N_("Label the plots (a) to (h)."))
    verdicts: bool = setting(
        True, N_("Show method and verdict"), N_("Say under each title how the estimate fared.")
    )
    plots: Annotated[tuple[int, ...], parsed_by(_plots)] = setting(
        (), N_("Plots"), N_("Only these plots, such as 1,2,8.")
    )
    at: Annotated[int | None, whole_number(0, 10**9, optional=True)] = setting(
        None,
        N_("Moment"),
        N_("Show the figure after this many draws, observations or studies, not at the end."),
    )
    seconds: Annotated[float, between(0.1, 600)] = setting(
        8.0, N_("Length (s)"), N_("A movie's length, with its hold on the last frame.")
    )
    fps: Annotated[int, whole_number(1, 60)] = setting(25, N_("Frame rate"), N_("Frames a second."))
    embed_data: bool | None = setting(
        None,
        N_("Store my data in the figure"),
        N_(
            "Let the figure be reopened. Anyone with the file can then read its data, or a "
            "simulation's true value. By default, only for a simulation."
        ),
    )

    @property
    def in_pixels(self) -> bool:
        given = self.width or self.height
        return given is None or given.unit == "px"

    @property
    def resolution(self) -> int:
        return self.dpi or (96 if self.in_pixels else 300)

    def inches(self) -> tuple[float, float | None]:
        """The width, and the height unless it is left to the figure."""
        dpi = self.resolution
        if self.width:
            return self.width.inches(dpi), self.height.inches(dpi) if self.height else None
        height = (self.height or Length(1080, "px")).inches(dpi)
        return height * 16 / 9, height

    def check(self, suffix: str, fitted_height: float | None = None) -> None:
        """Refuse a size or length past the limits of this kind of file."""
        suffix, (width, height) = suffix.lower(), self.inches()
        height = height or fitted_height or width / 4
        pixels, longest = width * height * self.resolution**2, max(width, height)
        if suffix in MOVIES and pixels > 4096 * 2304 + 1:
            raise InputError(_("A movie can be at most 4096 × 2304 pixels."), "width")
        # Pillow holds every frame of a GIF, at a byte a pixel.
        if suffix == ".gif" and pixels * self.seconds * self.fps > 1.5e9:
            raise InputError(
                _("A GIF can hold 1.5 billion pixels in all. Shorten it, or make an MP4."),
                "seconds",
            )
        if suffix in (".svg", ".pdf"):
            if longest > 200:
                raise InputError(_("A page can be at most 200 inches a side."), "width")
        elif pixels > 150e6 or longest * self.resolution > 16_000:
            raise InputError(
                _("The limit is 150 million pixels, and 16,000 a side. Lower the size or the dpi."),
                "width",
            )

    def dress(self, figure: Figure) -> Figure:
        """The figure with this page's choice of plots and words."""
        if max(self.plots, default=0) > len(figure.charts):
            raise InputError(
                _("The figure has only {count} plots.").format(count=len(figure.charts)), "plots"
            )
        figure = figure.only([figure.charts[plot - 1].place for plot in self.plots])
        charts = tuple(
            replace(
                chart,
                title=f"({letter}) {chart.title}".strip() if self.letters else chart.title,
                x=chart.x if self.x_label is None else replace(chart.x, label=self.x_label),
                y=chart.y if self.y_label is None else replace(chart.y, label=self.y_label),
                caption=chart.caption if self.verdicts else "",
            )
            for letter, chart in zip("abcdefgh", figure.charts, strict=False)
        )
        heading = figure.heading if self.heading is None else self.heading
        return replace(figure, heading=heading, charts=charts, hidden=())


class Preset(NamedTuple):
    label: str
    size: dict[str, Any]


def _preset(label: str, width: str, height: str | None, dpi: int, font: float | None) -> Preset:
    return Preset(label, {"width": width, "height": height, "dpi": dpi, "font_size": font})


PRESETS = {
    "slide": _preset(N_("Slide, 16:9"), "1920", "1080", 144, None),
    "column": _preset(N_("One journal column, 85 mm"), "85mm", None, 600, 8),
    "two-columns": _preset(N_("Two journal columns, 180 mm"), "180mm", None, 600, 8),
    "sheet": _preset(N_("Classic sheet, 20 × 10 in"), "20in", "10in", 150, None),
}
