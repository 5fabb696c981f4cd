"""The four directions, and what a tile does to whoever steps on it, by its behaviour number."""

import enum

Tile = tuple[int, int]


class Direction(enum.IntEnum):
    DOWN = 1
    UP = 2
    LEFT = 3
    RIGHT = 4


OFFSETS: dict[int, Tile] = {
    Direction.DOWN: (0, 1),
    Direction.UP: (0, -1),
    Direction.LEFT: (-1, 0),
    Direction.RIGHT: (1, 0),
}


def ahead(tile: Tile, direction: int, distance: int = 1) -> Tile:
    dx, dy = OFFSETS[direction]
    return tile[0] + dx * distance, tile[1] + dy * distance


DOWN, UP, LEFT, RIGHT = Direction

WATERFALL = 0x13
THIN_ICE = 0x26
CRACKED_ICE = 0x27
GEYSER = 0x29
SLIDE_DOWN = 0x47
CAVE_MOUTH = 0x60
DOOR = 0x69
COUNTER = 0x80
PC = 0x83
CRACKED_FLOOR = 0xD2

GRASS = frozenset({0x02, 0x03, 0x05, 0x06, 0x08, 0x0B, 0x24, 0x25})  # and cave floors
WILD_WATER = frozenset({0x10, 0x11, 0x12, 0x15, 0x22, 0x2A})
OPEN_WATER = frozenset({0x10, 0x11, 0x12, 0x14, 0x15, 0x50, 0x51, 0x52, 0x53})  # Surf starts here
WATER = OPEN_WATER | {WATERFALL, 0x19, 0x22, 0x2A, 0x6C, 0x6D, 0x6F}
DEEP_WATER = frozenset({0x11, 0x12, 0x14})
NO_SURFACING = frozenset({0x19, 0x2A})
HOLES = frozenset({CRACKED_ICE, 0x66, CRACKED_FLOOR})
BIKES_ONLY = frozenset({0xD1, 0xD3, 0xD4, 0xD5, 0xD6})
ON_FOOT_ONLY = frozenset({0x03, 0x0A, 0x28, *range(0x74, 0x79)})  # long grass, logs and the like

#: Tiles whose warp fires on entering.
WARPS = frozenset({0x0E, 0x0F, GEYSER, CAVE_MOUTH, 0x61, 0x67, 0x68, DOOR, 0x6A, 0x6B, 0x6C, 0x6E})
#: Tiles whose warp fires on walking off them this way.
MATS = {0x62: RIGHT, 0x63: LEFT, 0x64: UP, 0x1B: UP, 0x65: DOWN, 0x6D: DOWN, 0x1C: DOWN}
#: The step that the player takes unasked after arriving on one of these by a warp.
WAY_OUT = {DOOR: DOWN, CAVE_MOUTH: DOWN, 0x6C: DOWN, 0x6E: UP, 0x6A: RIGHT, 0x6B: RIGHT}
LEDGES = {0x38: RIGHT, 0x39: LEFT, 0x3A: UP, 0x3B: DOWN}
#: Conveyors, slides, currents, waterfalls and mud slopes.
CURRENTS = {
    first + i: direction
    for first in (0x40, 0x44, 0x50)
    for i, direction in enumerate((RIGHT, LEFT, UP, DOWN))
} | {WATERFALL: DOWN, 0xD0: DOWN}
#: The sides that cannot be crossed.
WALLS = {
    0x30: (RIGHT,),
    0x31: (LEFT,),
    0x32: (UP,),
    0x33: (DOWN,),
    0x34: (UP, RIGHT),
    0x35: (UP, LEFT),
    0x36: (DOWN, RIGHT),
    0x37: (DOWN, LEFT),
    0xC0: (UP, DOWN),
    0xC1: (LEFT, RIGHT),
}
OPPOSITE: dict[int, int] = {DOWN: UP, UP: DOWN, LEFT: RIGHT, RIGHT: LEFT}

# Elevations. A tile at ANY_LEVEL joins all others; a BRIDGE leaves the walker's as it was.
ANY_LEVEL, SEA_LEVEL, GROUND_LEVEL, BRIDGE = 0, 1, 3, 15


def levels_meet(a: int, b: int) -> bool:
    return a == b or a in (ANY_LEVEL, BRIDGE) or b in (ANY_LEVEL, BRIDGE)
