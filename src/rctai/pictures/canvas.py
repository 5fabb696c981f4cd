"""A flat drawing, described once and written as pixels or as SVG."""

import io
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from itertools import groupby
from typing import Literal, NamedTuple

from boltons.strutils import asciify
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]
Align = Literal["start", "middle", "end"]
# x, y, x, y... and a line's width. Width 0 fills the outline instead.
Shape = tuple[Sequence[float], Colour, float]

_OVERSAMPLING = 2  # Pillow draws hard edges, so they are smoothed by drawing large and shrinking
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def inset(self, margin: float) -> "Box":
        x, y, width, height = self
        return Box(x + margin, y + margin, width - 2 * margin, height - 2 * margin)


class _Text(NamedTuple):
    text: str
    x: float
    baseline: float
    size: int
    colour: Colour
    align: Align


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=3)
    return stream.getvalue()


def data_url(image: Image.Image) -> str:
    return f"data:image/png;base64,{b64encode(png(image)).decode()}"


class Canvas:
    """Shapes are painted in the order given, then bitmaps, and text over them all."""

    def __init__(self, width: int, height: int, background: Colour) -> None:
        self.width, self.height, self.background = width, height, background
        self._shapes: list[Shape] = []
        self._texts: list[_Text] = []
        self._bitmaps: list[tuple[Image.Image, Box]] = []

    def add(self, shapes: Iterable[Shape]) -> None:
        self._shapes += shapes

    def line(self, xy: Sequence[float], colour: Colour, width: float) -> None:
        self._shapes.append((xy, colour, width))

    def fill(self, xy: Sequence[float], colour: Colour) -> None:
        self._shapes.append((xy, colour, 0))

    def rectangle(self, box: Box, colour: Colour) -> None:
        left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
        self.fill([left, top, right, top, right, bottom, left, bottom], colour)

    def bitmap(self, image: Image.Image, box: Box) -> None:
        """As large as fits in the middle of the box, with its pixels kept square."""
        scale = min(box.width / image.width, box.height / image.height)
        width, height = max(scale * image.width, 1), max(scale * image.height, 1)
        at = box.x + (box.width - width) / 2, box.y + (box.height - height) / 2
        self._bitmaps.append((image, Box(*at, width, height)))

    def text(
        self,
        text: str,
        x: float,
        baseline: float,
        size: int,
        colour: Colour,
        align: Align = "start",
    ) -> None:
        self._texts.append(_Text(_NOT_XML.sub("?", text), x, baseline, size, colour, align))

    def image(self) -> Image.Image:
        k = _OVERSAMPLING
        large = Image.new("RGB", (self.width * k, self.height * k), self.background)
        draw = ImageDraw.Draw(large)
        for xy, colour, width in self._shapes:
            if width:
                draw.line([k * v for v in xy], colour, max(1, round(width * k)))
            else:
                draw.polygon([k * v for v in xy], colour)
        for bitmap, box in self._bitmaps:
            left, top, across, down = (round(k * value) for value in box)
            large.paste(bitmap.resize((across, down), Image.Resampling.NEAREST), (left, top))
        image = large.reduce(k)
        draw = ImageDraw.Draw(image)
        for text, x, baseline, size, colour, align in self._texts:
            anchor = {"start": "ls", "middle": "ms", "end": "rs"}[align]
            # Pillow's own font has no accented letters.
            draw.text((x, baseline), asciify(text).decode(), colour, _font(size), anchor)
        return image

    def svg(self, nested: str = "") -> str:
        size = f'width="{self.width}" height="{self.height}"'
        view_box = f'viewBox="0 0 {self.width} {self.height}"'
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {view_box}'
            ' fill="none" stroke-linejoin="round" font-family="Helvetica,Arial,sans-serif">',
            f'<rect {size} fill="{css(self.background)}"/>',
        ]
        for (colour, width), shapes in groupby(self._shapes, lambda shape: shape[1:]):
            paths = ["M" + " ".join([f"{v:.1f}" for v in xy]) for xy, _, _ in shapes]
            paint = css(colour)
            if width:
                stroke = f'stroke="{paint}" stroke-width="{width:.2g}"'
                lines.append(f'<path d="{"".join(paths)}" {stroke}/>')
            else:  # the hairline closes the seams that smoothing leaves between neighbours
                fill = f'fill="{paint}" stroke="{paint}" stroke-width=".4"'
                lines += [f'<path d="{path}z" {fill}/>' for path in paths]
        lines += [
            f'<image x="{x:.1f}" y="{y:.1f}" width="{across:.1f}" height="{down:.1f}"'
            f' style="image-rendering:pixelated" href="{data_url(bitmap)}"/>'
            for bitmap, (x, y, across, down) in self._bitmaps
        ]
        lines += [
            f'<text x="{x:.1f}" y="{baseline:.1f}" font-size="{size}" fill="{css(colour)}"'
            f' text-anchor="{align}">{escape(text)}</text>'
            for text, x, baseline, size, colour, align in self._texts
        ]
        return "\n".join([*lines, f"{nested}</svg>\n"])
