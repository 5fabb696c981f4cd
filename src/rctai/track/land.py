"""What may stand on land, and who may build there. The `_land` core keeps the same numbers."""

from enum import IntEnum, IntFlag
from typing import NamedTuple

WHOLE_TILE = 15  # all four quarters


class Access(IntEnum):
    FORBIDDEN = 0
    RIGHTS = 1  # to build above the ground, but not on it
    OWNED = 2


class Kind(IntEnum):
    RESERVED = 0  # room that is kept free, and that the rating does not see
    PATH = 1
    QUEUE = 2
    RIDE = 3
    SCENERY = 4
    DOOR = 5  # of a ride or of the park
    WALL = 6


class Flag(IntFlag):
    REMOVABLE = 1  # whatever is built clears it away
    SHELTERS = 2  # track that runs beneath it
    SLOPED = 4  # a path that climbs in its direction
    REACHED = 8  # a path that guests can walk to


class Thing(NamedTuple):
    """Something on a tile, which fills its quarters from `low` up to but not including `high`."""

    x: int
    y: int
    low: int
    high: int
    kind: int = Kind.RESERVED
    quarters: int = WHOLE_TILE
    direction: int = 0
    flags: int = 0
    price: int = 0  # of removing it, in tenths of a pound
