"""Pictures of maps, and of the way taken through them."""

import enum
import io
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from pokeai.explorer import Chart
from pokeai.files import replace_file
from pokeai.pathfinding.grid import Side, Tile


class Terrain(enum.IntEnum):
    UNKNOWN = 0
    WALKABLE = 1
    OBSTACLE = 2
    WARP = 3
    GRASS = 4
    WATER = 5


COLOURS = np.array(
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
_BACKGROUND = tuple(COLOURS[Terrain.UNKNOWN].tolist())
_EARLY, _LATE = np.array([255, 160, 0]), np.array([200, 0, 70])
_GAP, _CAPTION = 12, 22


def draw_map(
    terrain: NDArray[np.uint8], trail: Mapping[Tile, float] | None = None, zoom: int = 8
) -> Image.Image:
    """`trail` gives the time of each tile walked, from 0 (drawn orange) to 1 (crimson)."""
    pixels = COLOURS[terrain]
    height, width = terrain.shape
    for (x, y), time in (trail or {}).items():
        if 0 <= x < width and 0 <= y < height:
            pixels[y, x] = _EARLY + (_LATE - _EARLY) * time
    return Image.fromarray(pixels).resize((width * zoom, height * zoom), Image.Resampling.NEAREST)


def charted_marks(chart: Chart, place: int, tiles: Collection[Tile]) -> dict[Tile, Terrain]:
    """These tiles of a place, and what the blind explorer found next to them."""
    found = [pair for pair in chart.surprises[place].items() if pair[0][0].tile in tiles]
    found.sort(key=lambda pair: pair[0][0] != pair[1])  # a door is a wall from its sides
    return {
        start.ahead(side).tile: Terrain.OBSTACLE if end == start else Terrain.WARP
        for (start, side), end in found
    } | dict.fromkeys(tiles, Terrain.WALKABLE)


def charted_terrain(chart: Chart, place: int) -> NDArray[np.uint8]:
    """What the blind explorer knows of a place, with a margin for doors in its edge."""
    return _filled(charted_marks(chart, place, chart.visits[place]))


def _filled(marks: Mapping[Tile, Terrain]) -> NDArray[np.uint8]:
    tiles = np.array(list(marks))
    xs, ys = (tiles - np.minimum(tiles.min(axis=0), -1)).T
    terrain = np.zeros((ys.max() + 1, xs.max() + 1), np.uint8)
    terrain[ys, xs] = list(marks.values())
    return terrain


def join_up(chart: Chart, place: int) -> dict[int, Tile]:
    """Where the corner of each place lies that is walked into from this one, with no door between.

    Such a step leaves one place by its top or left edge, or enters the other by it.
    """
    corners, queue = {place: (0, 0)}, [place]
    for known in queue:
        for (start, side), end in chart.surprises[known].items():
            if end.place not in corners:
                ahead, axis = start.ahead(side), side in (Side.UP, Side.DOWN)
                inwards = side in (Side.DOWN, Side.RIGHT)
                if (end if inwards else start).tile[axis] == 0:
                    left, top = corners[known]
                    corners[end.place] = left + ahead.x - end.x, top + ahead.y - end.y
                    queue.append(end.place)
    return corners


def draw_sheets(chart: Chart, name_of: Callable[[int], str], zoom: int = 6) -> Image.Image:
    """Each group of places that join up as one map, or else the largest place, with their names."""
    places = sorted(chart.visits, key=lambda place: -len(chart.visits[place]))
    drawn: set[int] = set()
    sheets: dict[str, Image.Image] = {}
    for place in places:
        if place in drawn or not chart.visits[place]:
            continue
        corners = join_up(chart, place)
        if len(corners) > 1 or not sheets:
            drawn |= corners.keys()
            sheets[f"Round {name_of(place)}"] = _draw_sheet(chart, corners, name_of, zoom)
    return side_by_side(sheets)


def _draw_sheet(
    chart: Chart, corners: Mapping[int, Tile], name_of: Callable[[int], str], zoom: int
) -> Image.Image:
    marks: dict[Tile, Terrain] = {}
    for place, (left, top) in corners.items():
        for (x, y), mark in charted_marks(chart, place, chart.visits[place]).items():
            if marks.get((left + x, top + y)) is not Terrain.WALKABLE:
                marks[left + x, top + y] = mark
    origin = np.min(list(marks), axis=0)
    shifted = {(x - origin[0] - 1, y - origin[1] - 1): mark for (x, y), mark in marks.items()}
    sheet = draw_map(_filled(shifted), zoom=zoom)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for place, corner in corners.items():
        middle = (np.mean(list(chart.visits[place]), axis=0) + corner - origin) * zoom
        pen.text(
            tuple(middle), name_of(place), "white", font, "mm", stroke_width=2, stroke_fill="black"
        )
    return sheet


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
