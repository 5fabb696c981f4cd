"""A design's rails as a picture sees them: where they run, how they are built, and their paint."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rctai.design import Design
from rctai.pictures.curves import STEP, TURNS, UP, Curve, Floats
from rctai.pictures.scene import nearness
from rctai.pictures.setting import Faces, Terrain
from rctai.rides import RIDE_TYPES, RideType

Mask = NDArray[np.bool_]
Build = Literal["timber", "steel", "water", "road"]

RAIL_HEIGHT = 0.2  # above a piece's base
_HANGING_HEIGHT = 1.0

# Words in the names of the ride types that run in a trough.
_WATER = ("flume", "rapids", "splash", "rafts", "boat", "submarine", "dinghy")
_ROAD = ("karts", "car_ride", "golf", "ghost", "trucks", "helicopters", "bobsleigh")


def best_view(curve: Curve) -> int:
    """The quarter turn that puts the tall parts at the back, where they hide least."""
    x, y, z = (curve.points - curve.points.mean(axis=0)).T
    lean = np.array([x @ z, y @ z, 0])
    return int(nearness(lean @ TURNS).argmin())


def _build(kind: RideType) -> Build:
    if kind.is_timber:
        return "timber"
    if any(word in kind.name for word in _WATER):
        return "water"
    return "road" if any(word in kind.name for word in _ROAD) else "steel"


class Rails:
    """Arrays here have a row for each point of the curve. The lowest ground is at height 0."""

    def __init__(
        self, design: Design, curve: Curve, view: int, terrain: Terrain | None = None
    ) -> None:
        kind = RIDE_TYPES[design.ride_type]
        self.design, self.turn = design, TURNS[view]
        self.build, self.hangs = _build(kind), kind.is_hanging
        self.terrain, self.owner = terrain, curve.piece
        self.ground = terrain.bottom if terrain else curve.ground
        self.base = curve.points @ self.turn - UP * self.ground
        self.points = self.base + UP * (_HANGING_HEIGHT if self.hangs else RAIL_HEIGHT)
        self.left = curve.left @ self.turn
        self.up = curve.up @ self.turn * (-1 if self.hangs else 1)  # toward the train
        chosen = np.array([element.flags >> 4 & 3 for element in design.elements])
        self.scheme = chosen.clip(max=len(design.track_colours) - 1)[self.owner]

    def floor_under(self, points: Floats) -> Floats:
        if not self.terrain:
            return np.zeros(len(points))
        return self.terrain.floor_under(points @ self.turn.T) - self.ground

    def land(self) -> Iterator[Faces]:
        for faces in self.terrain.faces if self.terrain else ():
            yield faces._replace(corners=faces.corners @ self.turn - UP * self.ground)

    def where(self, word: str) -> Mask:
        return np.array([word in element.name for element in self.design.elements])[self.owner]

    def lifts(self) -> Mask:
        chained = np.array([element.chain for element in self.design.elements])[self.owner]
        lifts: Mask = chained | self.where("lift") | self.where("booster")
        return lifts

    def at(self, left: float, up: float) -> Floats:
        line: Floats = self.points + left * self.left + up * self.up
        return line

    def doors(self) -> Iterator[tuple[Floats, bool]]:
        """The foot of each hut, and whether it is an exit. The game skips a stray one too."""
        for door in self.design.doors:
            centre = np.array([door.x, door.y, door.z * STEP - self.ground]) @ self.turn
            if np.abs(self.base - centre).max(axis=1).min() <= 3:
                yield centre, door.is_exit
