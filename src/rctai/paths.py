"""Doors, and the room that a footpath needs to reach them."""

from collections.abc import Iterable, Iterator

from rctai._geometry import turned
from rctai.design import Door

ENTRANCE_HEIGHT, EXIT_HEIGHT, PATH_HEIGHT = 7, 5, 4  # steps

Bounds = tuple[int, int, int, int]  # x0, y0, x1, y1, ends included
Room = tuple[int, int, int, int]  # x, y, low, high


def way_out(door: Door, bounds: Bounds) -> Iterator[Room]:
    """The room taken by a door, then by a straight path from it to the edge of the plot."""
    x0, y0, x1, y1 = bounds
    dx, dy = turned(1, 0, door.direction)
    x, y = door.x, door.y
    height = EXIT_HEIGHT if door.is_exit else ENTRANCE_HEIGHT
    while x0 <= x <= x1 and y0 <= y <= y1:
        yield x, y, door.z, door.z + height
        x, y, height = x + dx, y + dy, PATH_HEIGHT


def door_clearances(doors: Iterable[Door], bounds: Bounds) -> list[Room]:
    return [room for door in doors for room in way_out(door, bounds)]
