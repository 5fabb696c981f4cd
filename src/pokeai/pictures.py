"""Pictures of maps, and of the way taken through them."""

import enum
import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from pokeai.explorer import Chart
from pokeai.files import replace_file
from pokeai.pathfinding.grid import Tile


class Terrain(enum.IntEnum):
    UNKNOWN = 0
    WALKABLE = 1
    OBSTACLE = 2
    WARP = 3
    GRASS = 4
    WATER = 5


_COLOURS = np.array(
    [
        (32, 36, 44),
        (238, 232, 213),
        (104, 116, 110),
        (150, 90, 200),
        (140, 198, 120),
        (150, 196, 232),
    ],
    np.uint8,
)
_BACKGROUND = tuple(_COLOURS[Terrain.UNKNOWN].tolist())
_EARLY, _LATE = np.array([255, 160, 0]), np.array([200, 0, 70])
_GAP, _CAPTION = 12, 22


def draw_map(
    terrain: NDArray[np.uint8], trail: Mapping[Tile, float] | None = None, zoom: int = 8
) -> Image.Image:
    """`trail` gives the time of each tile walked, from 0 (drawn orange) to 1 (crimson)."""
    pixels = _COLOURS[terrain]
    height, width = terrain.shape
    for (x, y), time in (trail or {}).items():
        if 0 <= x < width and 0 <= y < height:
            pixels[y, x] = _EARLY + (_LATE - _EARLY) * time
    return Image.fromarray(pixels).resize((width * zoom, height * zoom), Image.Resampling.NEAREST)


def charted_terrain(chart: Chart, place: int) -> NDArray[np.uint8]:
    """What the blind explorer knows of a place, with a margin for doors in its edge."""
    marks = {
        start.ahead(side).tile: Terrain.OBSTACLE if end == start else Terrain.WARP
        for (start, side), end in sorted(
            chart.surprises[place].items(), key=lambda item: item[0][0] != item[1]
        )  # a door that is a wall from its side is still a door
    } | dict.fromkeys(chart.visits[place], Terrain.WALKABLE)
    xs, ys = np.array(list(marks)).T + 1
    terrain = np.zeros((ys.max() + 1, xs.max() + 1), np.uint8)
    terrain[ys, xs] = list(marks.values())
    return terrain


def side_by_side(pictures: Mapping[str, Image.Image]) -> Image.Image:
    """In a row, each under its caption."""
    width = sum(picture.width + _GAP for picture in pictures.values()) + _GAP
    height = max(picture.height for picture in pictures.values()) + _CAPTION + 2 * _GAP
    sheet = Image.new("RGB", (width, height), _BACKGROUND)
    left, font = _GAP, ImageFont.load_default(14)
    for caption, picture in pictures.items():
        ImageDraw.Draw(sheet).text((left, _GAP), caption, "white", font)
        sheet.paste(picture, (left, _GAP + _CAPTION))
        left += picture.width + _GAP
    return sheet


def save_picture(picture: Image.Image, path: Path) -> None:
    png = io.BytesIO()
    picture.save(png, "PNG")
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, png.getvalue())
