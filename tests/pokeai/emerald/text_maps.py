"""Maps drawn as text and scripts written as bytes, so that the planner runs without the game."""

import struct
from dataclasses import dataclass, field

import numpy as np

from pokeai.console.emulator import ROM
from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.flags import FIRST_BADGE_FLAG
from pokeai.emerald.cartridge.maps import COLLISION, Atlas, GameMap, Layout, Template
from pokeai.emerald.travel.region import Region
from pokeai.emerald.travel.routes import Planner
from pokeai.emerald.travel.terrain import BOULDER, ROCK

#: Behaviour, elevation and whether blocked.
LEGEND = {
    ".": (0x00, 3, False),
    "#": (0x00, 0, True),
    '"': (0x02, 3, False),  # tall grass
    "~": (0x15, 1, False),  # sea
    "d": (0x12, 1, False),  # deep water
    ">": (0x50, 1, False),  # currents
    "<": (0x51, 1, False),
    "|": (tiles.WATERFALL, 1, False),
    "v": (0x3B, 0, True),  # a ledge to the south
    "_": (0x33, 3, False),  # a wall along the south side
    "^": (0x00, 4, False),  # high ground
    "/": (0x00, 0, False),  # stairs
    "=": (0x00, 15, False),  # a bridge
    "m": (0xD0, 3, False),  # a mud slope
    "D": (tiles.DOOR, 0, True),
    "L": (0x61, 3, False),  # a ladder
    "M": (0x65, 3, False),  # a mat
    "x": (0xD2, 3, False),  # a cracked floor
    "c": (tiles.COUNTER, 0, True),
    "i": (tiles.THIN_ICE, 3, False),
    "s": (tiles.SLIDE_DOWN, 3, False),
}
THINGS = {"O": BOULDER, "R": ROCK, "P": 1}
END, RETURN = b"\x02", b"\x03"


@dataclass
class Saved:
    """Flags and variables, with every badge."""

    flags: set = field(default_factory=set)
    vars: dict = field(default_factory=dict)
    key_items: tuple = ()
    is_girl: bool = False

    def flag(self, number):
        return number in self.flags or 0 <= number - FIRST_BADGE_FLAG < 8

    def var(self, number):
        return self.vars.get(number, 0)

    def has_key_item(self, item):
        return item in self.key_items


def op(command, form="", *arguments):
    return struct.pack("<B" + form, command, *arguments)


class TextAtlas(Atlas):
    def __init__(self):
        super().__init__(bytes(64))

    def store(self, *parts):
        """Adds a script or other data to the ROM, and returns its address."""
        address = ROM + len(self.rom)
        self.rom += b"".join(parts) + bytes(64)
        return address

    def draw(self, place, picture, people=(), **details):
        rows = picture.split()
        things = [
            (THINGS[mark], (x, y))
            for y, row in enumerate(rows)
            for x, mark in enumerate(row)
            if mark in THINGS
        ]
        kinds = [[LEGEND.get(mark, LEGEND["."]) for mark in row] for row in rows]
        cells = [[b | level << 12 | COLLISION * solid for b, level, solid in row] for row in kinds]
        layout = Layout(np.array(cells, np.uint16), np.arange(1024).astype(np.uint8))
        people = [*people, *(Template(100 + i, *thing) for i, thing in enumerate(things))]
        self._maps[place] = GameMap(place, layout, people, **details)
        return self


def planner(atlas, place, tile, moves=(), saved=None):
    region = Region(atlas, saved or Saved(), moves)
    return Planner(region, region.spot(place, tile))
