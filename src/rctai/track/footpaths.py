"""Doors, and the room that a footpath needs to reach them."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rctai.design import Door
from rctai.errors import TrackError
from rctai.track._land import turned
from rctai.track.stations import doors_by_platform, platforms
from rctai.track.track import Track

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


def door_clearances(doors: Iterable[Door], bounds: Bounds, n_tiles: int = 255) -> list[Room]:
    return [room for door in doors for room in islice(way_out(door, bounds), n_tiles)]


def with_doors(track: Track, doors: list[Door]) -> list[Door]:
    """The doors that face a platform, and new ones where an entrance or an exit is lacking."""
    by_platform = doors_by_platform(track, doors)
    kept = [door for at_platform in by_platform for door in at_platform]
    for number, (platform, present) in enumerate(zip(platforms(track), by_platform, strict=True)):
        lacking = [kind for kind in (False, True) if all(d.is_exit != kind for d in kept)]
        for is_exit in lacking if number == 0 else [True] * (not present):
            kept.append(_best_door(track, platform, is_exit, kept))
    return kept


def _best_door(track: Track, platform: list[int], is_exit: bool, others: list[Door]) -> Door:
    """Where a path can run furthest from the platform, and among those not beside another door."""

    def appeal(door: Door) -> tuple[int, int]:
        rooms = list(way_out(door, (door.x - 8, door.y - 8, door.x + 8, door.y + 8)))
        blocked = (i for i, room in enumerate(rooms) if track.layout.occupant(*room) is not None)
        gaps = [abs(door.x - other.x) + abs(door.y - other.y) for other in others]
        return 0 if 0 in gaps else next(blocked, len(rooms)), min([2, *gaps])

    candidates = []
    for x, y, z, direction in map(track.pose, platform):
        for facing in ((direction + 1) % 4, (direction + 3) % 4):
            dx, dy = turned(1, 0, facing)
            candidates.append(Door(x + dx, y + dy, z, facing, is_exit))
    door = max(candidates, key=appeal)
    if appeal(door)[0] == 0:
        kind = "exit" if is_exit else "entrance"
        raise TrackError(f"the station at piece {platform[0]} has no room beside it for an {kind}")
    return door
