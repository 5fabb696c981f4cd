"""Platforms, the doors beside them, and the trains that they hold."""

from typing import NamedTuple

from rctai.design import Design, Door
from rctai.pieces import PIECES
from rctai.rides import BLOCK_MODES, LAUNCH_MODES, RIDE_TYPES, SHUTTLE_MODES, Train, rules_of
from rctai.track.track import Problem, Track

AHEAD = ((-1, 0), (0, 1), (1, 0), (0, -1))  # by direction
USUAL_PLATFORM = 6  # tiles; stands in until a track has a station
SYNCHRONISE = 0x20  # in a design's departure flags
NEXT_DOOR = 6  # tiles to the side, within which stations wait for each other
STATION_PIECES = frozenset(piece.id for piece in PIECES if "is_station" in piece.traits)


class Setup(NamedTuple):
    """The train that the game would run, and how. None stands for the ride type's default."""

    train: Train
    n_cars: int
    lift_speed: int
    mode: int | None = None
    launch_speed: int | None = None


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
    rules = track.rules
    train, speeds = rules.train_for(design.vehicle.name), rules.lift_speeds
    n_cars = min(max(design.cars, train.min_cars), longest_train(track, train))
    lift_speed = design.lift_speed if design.lift_speed in speeds else speeds[0]
    mode, launch_speed = mode_of(design), None
    if mode in LAUNCH_MODES:
        is_legal = design.mode_setting in rules.launch_speeds
        launch_speed = design.mode_setting if is_legal else rules.default_launch_speed
    return Setup(train, n_cars, lift_speed, mode, launch_speed)


def mode_of(design: Design) -> int:
    rules = rules_of(RIDE_TYPES[design.ride_type])
    return design.mode if design.mode in rules.all_modes else rules.modes.circuit


def has_block_sections(design: Design) -> bool:
    return mode_of(design) in BLOCK_MODES


def is_shuttle(design: Design) -> bool:
    """Whether it runs in a way that needs no circuit, though it may have one."""
    return mode_of(design) in SHUTTLE_MODES


def track_problems(design: Design, track: Track) -> list[Problem]:
    """What is wrong with a design's track, for the way in which it is run."""
    return track.problems(block_sections=has_block_sections(design), shuttle=is_shuttle(design))


def waits_for_ever(design: Design, track: Track) -> bool:
    """Without block sections every train starts at one station, so none comes to its neighbour."""
    return not has_block_sections(design) and bool(synchronised_platforms(design, track))


def synchronised_platforms(design: Design, track: Track) -> list[int]:
    """The numbers of the platforms that are set to wait for another, and have one beside them."""
    found = platforms(track) if design.departure & SYNCHRONISE else []
    tiles = {track.pose(index)[:3] for pieces in found for index in pieces}

    def has_neighbour(pieces: list[int]) -> bool:
        x, y, z, direction = track.pose(pieces[-1])
        dx, dy = AHEAD[(direction + 1) % 4]
        aside = [n for n in range(-NEXT_DOOR, NEXT_DOOR + 1) if n]
        return any((x + n * dx, y + n * dy, z + dz) in tiles for n in aside for dz in range(-2, 3))

    return [number for number, pieces in enumerate(found) if has_neighbour(pieces)]
