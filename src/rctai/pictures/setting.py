"""The park round a ride, as faces to draw and as a map."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rctai.design import Design
from rctai.parks.park import ACCESS, DIRECTION, FLAGS, GROUND, HIGH, KIND, LOW, SLOPE, WATER, Ints
from rctai.parks.places import Chart, Place, load_chart, load_place, path_of
from rctai.pictures import palette
from rctai.pictures.curves import STEP, TURNS, UP, Curve, Floats
from rctai.track.land import Flag, Kind
from rctai.track.stations import AHEAD

_VERGE = 3  # tiles of land round the track
_MAP_VERGE = 4  # and round the park's own, on its map
_CORNERS = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) / 2  # in the order of a slope's bits
_STEEP = 16
_TREE = 6  # steps; lower scenery is drawn as a bush
_PAINTS = {Kind.PATH: palette.PATH, Kind.QUEUE: palette.QUEUE, Kind.RIDE: palette.NEIGHBOUR}


class Setting(NamedTuple):
    chart: Chart
    place: Place

    @property
    def address(self) -> str:
        x, y, z, direction = self.place.origin
        return f"Starts at tile {x}, {y}, height {z}, direction {direction}"


class Subject(NamedTuple):
    """What a picture is of."""

    design: Design
    setting: Setting | None = None


def setting_of(design_file: Path) -> Setting | None:
    """For a ride of a park's batch."""
    if not path_of(design_file).exists():
        return None
    return Setting(load_chart(design_file.parent), load_place(design_file))


class Faces(NamedTuple):
    corners: Floats  # of shape (n, 4, 3)
    colours: Floats
    bias: float  # what brings them to the front


class Terrain:
    """The land under a track. It is worked on in the park's frame, and given out in the track's."""

    def __init__(self, setting: Setting, curve: Curve) -> None:
        (self._surface, things), origin = setting.chart, setting.place.origin
        self._turn = TURNS[origin.direction % 4]
        self._shift = np.array([origin.x, origin.y, origin.z * STEP])
        self._rails = curve.points @ self._turn + self._shift
        self._last = np.subtract(self._surface.shape[:2], 1)
        tiles = self._tiles(self._rails)
        self._low = (tiles.min(axis=0) - _VERGE).clip(0)
        self._high = np.minimum(tiles.max(axis=0) + _VERGE, self._last)
        paving = [thing[: FLAGS + 1] for thing in setting.place.routes.things()]
        self._things = np.concatenate([things, np.array(paving, np.intc).reshape(-1, FLAGS + 1)])
        (x0, y0), (x1, y1) = self._low, self._high + 1
        self._patch = self._surface[x0:x1, y0:y1]
        self.bottom = float(self._patch[..., GROUND].min() - origin.z) * STEP

    def floor_under(self, points: Floats) -> Floats:
        """The height of the ground or the water."""
        x, y = self._tiles(points @ self._turn + self._shift).T
        floor: Floats = _heights(self._surface[x, y]).mean(axis=-1) - self._shift[2]
        return floor

    @cached_property
    def faces(self) -> list[Faces]:
        return [
            faces._replace(corners=(faces.corners - self._shift) @ self._turn.T)
            for faces in (*self._ground(), *self._furniture())
        ]

    def map(self) -> Image.Image:
        """A pixel for each tile. The park's own land is bright, and the ride is red."""
        surface = self._surface
        height = surface[..., GROUND] - surface[..., GROUND].min()
        pixels = _cover(surface) * (0.8 + 0.4 * height / max(height.max(), 16))[..., None]
        is_owned = surface[..., ACCESS] > 0
        pixels[~is_owned] = 0.45 * pixels[~is_owned] + 0.55 * np.array(palette.PAPER)
        for kind, colour in reversed(_PAINTS.items()):
            pixels[tuple(self._tiles(self._things[self._things[:, KIND] == kind]).T)] = colour
        pixels[tuple(self._tiles(self._rails).T)] = palette.BRAKE
        shown = np.concatenate([np.argwhere(is_owned), self._tiles(self._rails)])
        (x0, y0), (x1, y1) = (
            (shown.min(axis=0) - _MAP_VERGE).clip(0),
            shown.max(axis=0) + _MAP_VERGE,
        )
        rows = pixels[x0 : x1 + 1, y0 : y1 + 1]  # of x, so that it is not the game's mirror image
        return Image.fromarray(rows.clip(0, 255).astype(np.uint8))

    def _tiles(self, points: Floats | Ints) -> NDArray[np.intp]:
        return np.asarray(np.rint(points[:, :2]).clip(0, self._last), np.intp)

    def _ground(self) -> list[Faces]:
        """Each tile, and a cliff wherever its neighbour is lower."""
        heights = _heights(self._patch)
        size = heights.shape[:2]
        centres = np.indices(size).transpose(1, 2, 0) + self._low
        tops = np.concatenate([centres[:, :, None] + _CORNERS, heights[..., None]], axis=-1)
        chequer = 1 - 0.03 * (centres.sum(axis=-1, keepdims=True) % 2)
        colours = _cover(self._patch) * chequer
        found = [Faces(tops.reshape(-1, 4, 3), colours.reshape(-1, 3), -1.0)]
        base = self.bottom + self._shift[2] - 0.5
        around = np.pad(heights, ((1, 1), (1, 1), (0, 0)), constant_values=base)
        for a in range(4):
            b = (a + 1) % 4
            dx, dy = (_CORNERS[a] + _CORNERS[b]).astype(int)
            beside = around[1 + dx :, 1 + dy :][: size[0], : size[1]]
            cliffs = tops[:, :, [a, b, b, a]]
            cliffs[..., 2:, 2] = np.minimum(cliffs[..., 2:, 2], beside[..., [b - 3, a - 1]])
            cliffs = cliffs[(cliffs[..., :2, 2] > cliffs[..., :1:-1, 2]).any(axis=-1)]
            found.append(Faces(cliffs, np.array(palette.SOIL, float), -1.2))
        return found

    def _posts(self, things: Ints) -> Floats:
        """Two crossed boards under each thing that stands clear of the ground."""
        floors = _heights(self._surface[things[:, 0], things[:, 1]]).min(axis=-1)
        is_raised = things[:, LOW] * STEP > floors + 2 * STEP
        tops = _squares(things[is_raised], 0.12)
        boards = np.stack([tops[:, [0, 2, 2, 0]], tops[:, [1, 3, 3, 1]]])
        boards[..., 2:, 2] = floors[is_raised, None]
        return boards.reshape(-1, 4, 3)

    def _furniture(self) -> list[Faces]:
        """Paths and other rides as slabs, and scenery as trees, less what the ride clears away."""
        tiles = self._things[:, :2]
        near = self._things[((self._low <= tiles) & (tiles <= self._high)).all(axis=1)]
        near = near[near[:, LOW] >= self._surface[near[:, 0], near[:, 1], GROUND]]  # no tunnels
        found = []
        for kind, colour in _PAINTS.items():
            rows = near[near[:, KIND] == kind]
            slabs = _squares(rows, 0.9 if kind is Kind.RIDE else 1)
            is_uphill = np.array(AHEAD)[rows[:, DIRECTION] % 4] @ _CORNERS.T > 0
            slabs[..., 2] += 2 * STEP * is_uphill * (rows[:, [FLAGS]] & Flag.SLOPED.value > 0)
            found.append(Faces(slabs, np.array(colour, float), -0.4))
            found.append(Faces(self._posts(rows), 0.8 * np.array(colour), -0.6))
        lowest = np.full(self._surface.shape[:2], np.inf)
        paths = near[np.isin(near[:, KIND], (Kind.PATH, Kind.QUEUE))]
        for built in self._rails, paths[:, : LOW + 1] * (1, 1, STEP):
            np.minimum.at(lowest, tuple(self._tiles(built).T), built[:, 2])
        rows = near[near[:, KIND] == Kind.SCENERY]
        rows = rows[rows[:, HIGH] * STEP <= lowest[rows[:, 0], rows[:, 1]]]
        is_tree = rows[:, HIGH] - rows[:, LOW] >= _TREE
        skirts = _squares(rows, 0.55)
        tips = skirts.mean(axis=1) + UP * np.where(is_tree, 1.4, 0.4)[:, None]
        colours = np.where(is_tree[:, None], palette.TREE, palette.BUSH).astype(float)
        for a in range(4):
            sides = np.stack([skirts[:, a - 1], skirts[:, a], tips, tips], axis=1)
            found.append(Faces(sides, colours, 0.0))
        return found


def _heights(surface: Ints) -> Floats:
    """Of each tile's four corners, or of the water over them."""
    raised = surface[..., [SLOPE]] >> np.arange(4) & 1
    is_peak = (surface[..., [SLOPE]] & _STEEP > 0) & (np.roll(raised, 2, axis=-1) == 0)
    steps = surface[..., [GROUND]] + 2 * raised * (1 + is_peak)
    return np.asarray(np.maximum(steps, surface[..., [WATER]]) * STEP)


def _cover(surface: Ints) -> Floats:
    is_wet = surface[..., [WATER]] > surface[..., [GROUND]]
    return np.where(is_wet, palette.WATER, palette.GRASS).astype(float)


def _squares(things: Ints, side: float) -> Floats:
    feet = things[:, None, : LOW + 1] * (1, 1, STEP)
    return np.asarray(feet + side * np.pad(_CORNERS, ((0, 0), (0, 1))))
