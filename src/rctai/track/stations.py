"""Platforms, the doors beside them, and the trains that they hold."""

from typing import NamedTuple

from rctai.design import BLOCK_SECTIONED, Design, Door
from rctai.pieces import PIECES
from rctai.rides import Train
from rctai.track.track import Track

AHEAD = ((-1, 0), (0, 1), (1, 0), (0, -1))  # by direction
USUAL_PLATFORM = 6  # tiles; stands in until a track has a station
STATION_PIECES = frozenset(piece.id for piece in PIECES if "is_station" in piece.traits)


class Setup(NamedTuple):
    """The train that the game would run."""

    train: Train
    n_cars: int
    lift_speed: int


def platforms(track: Track) -> list[list[int]]:
    """The pieces of each platform, in driving order from the one that the track meets first."""
    found: list[list[int]] = []
    for index in [i for i, element in enumerate(track) if element.id in STATION_PIECES]:
        if found and found[-1][-1] == index - 1:
            found[-1].append(index)
        else:
            found.append([index])
    if len(found) > 1 and track.closed and found[0][0] == 0 and found[-1][-1] == len(track) - 1:
        found[0][:0] = found.pop()
    return found


def doors_by_platform(track: Track, doors: list[Door]) -> list[list[Door]]:
    """The doors that open onto each platform. The game leaves out any other without a word."""

    def faces(door: Door) -> tuple[int, int, int]:
        dx, dy = AHEAD[door.direction % 4]
        return door.x + dx, door.y + dy, door.z

    tiles = ({track.layout.pose(index)[:3] for index in pieces} for pieces in platforms(track))
    return [[door for door in doors if faces(door) in platform] for platform in tiles]


def bounds_of(track: Track, doors: list[Door]) -> tuple[int, int, int, int]:
    """The least and greatest x and y of the tiles that a ride takes, as (x0, y0, x1, y1)."""
    x0, y0, x1, y1, _ = track.layout.bounds()
    xs, ys = [x0, x1, *(door.x for door in doors)], [y0, y1, *(door.y for door in doors)]
    return min(xs), min(ys), max(xs), max(ys)


def footprint(track: Track, doors: list[Door]) -> tuple[int, int]:
    x0, y0, x1, y1 = bounds_of(track, doors)
    return x1 - x0 + 1, y1 - y0 + 1


def longest_train(track: Track, train: Train) -> int:
    """The most cars that the track's shortest platform holds."""
    tiles = min(map(len, platforms(track)), default=USUAL_PLATFORM)
    return track.rules.cars_that_fit(train, tiles)


def setup_of(design: Design, track: Track) -> Setup:
    """The game puts a design's settings right, silently, where they are out of range."""
    train, speeds = track.rules.train(design.vehicle.name), track.rules.lift_speeds
    n_cars = min(max(design.cars, train.min_cars), longest_train(track, train))
    return Setup(train, n_cars, design.lift_speed if design.lift_speed in speeds else speeds[0])


def has_block_sections(design: Design) -> bool:
    return design.mode == BLOCK_SECTIONED
