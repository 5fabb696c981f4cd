"""What the overworld looks like now: the player, the people, the dialogue and the flags."""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokeai.console.emulator import EWRAM, EWRAM_SIZE, Emulator
from pokeai.emerald.cartridge import addresses, text
from pokeai.emerald.cartridge.flags import FIRST_BADGE_FLAG, FIRST_TRAINER_FLAG, FIRST_VAR
from pokeai.emerald.cartridge.tiles import Tile

TEMPLATE_SIZE = 24
_MARGIN = 7  # the live map and its people are this far from the map's own origin
# Offsets in save block 1
_DYNAMIC_WARP, _KEY_ITEMS, _TEMPLATES, _FLAGS, _VARS = 0x14, 0x5D8, 0xC70, 0x1270, 0x139C
_LAST_HEAL, _ESCAPE_WARP, _REGISTERED_ITEM = 0x1C, 0x24, 0x496
_GENDER, _OPTIONS = 0x08, 0x14  # in save block 2
_OBJECT = struct.Struct("<BBB2xBBxBBBB4xhhhhB11x")
_N_OBJECTS, _N_VARS = 16, 256
_PRINTER_SIZE, _N_PRINTERS = 36, 32
_AWAITING_KEY = (1, 2, 3)  # a text printer's states at a pause or the end of a page
_MACH_BIKE, _CYCLING, _SURFING = 0x02, 0x06, 0x08


class Person(NamedTuple):
    """Anything near the screen that stands on a tile: also item balls, rocks and boulders."""

    local_id: int
    tile: Tile
    last_tile: Tile  # differs in mid-step, when the person blocks both
    elevation: int
    facing: int
    graphics: int
    movement: int


class Field:
    """Reads afresh on every call, since the game moves its save blocks about."""

    def __init__(self, emulator: Emulator) -> None:
        self.memory = emulator

    @property
    def _save(self) -> int:
        pointer = self.memory.u32(addresses.SAVE_BLOCK_1_POINTER)
        return pointer if EWRAM <= pointer < EWRAM + EWRAM_SIZE else EWRAM  # unset at power-on

    @property
    def _player(self) -> int:
        index = self.memory.u8(addresses.PLAYER_AVATAR + 5) % _N_OBJECTS
        return addresses.OBJECT_EVENTS + index * _OBJECT.size

    def flag(self, number: int) -> bool:
        return bool(self.memory.u8(self._save + _FLAGS + number // 8) >> number % 8 & 1)

    def var(self, number: int) -> int:
        return self.memory.u16(self._save + _VARS + 2 * (number - FIRST_VAR))

    def flags_and_vars(self) -> bytes:
        return self.memory.read(self._save + _FLAGS, _VARS + 2 * _N_VARS - _FLAGS)

    def has_key_item(self, item: int) -> bool:
        return item in struct.unpack(
            "<" + "Hxx" * 30, self.memory.read(self._save + _KEY_ITEMS, 120)
        )

    def has_beaten(self, trainer: int) -> bool:
        return self.flag(FIRST_TRAINER_FLAG + trainer)

    @property
    def badge_flags(self) -> tuple[bool, ...]:
        return tuple(self.flag(FIRST_BADGE_FLAG + i) for i in range(8))

    @property
    def badges(self) -> int:
        return sum(self.badge_flags)

    @property
    def is_girl(self) -> bool:
        return bool(self.memory.u8(self.memory.u32(addresses.SAVE_BLOCK_2_POINTER) + _GENDER))

    @property
    def options(self) -> int:
        """The bits of the options screen."""
        return self.memory.u16(self.memory.u32(addresses.SAVE_BLOCK_2_POINTER) + _OPTIONS)

    @property
    def map(self) -> int:
        return int.from_bytes(self.memory.read(self._save + 4, 2))

    @property
    def position(self) -> Tile:
        """Changes on the first frame of a step."""
        player = self._player
        return self.memory.s16(player + 0x10) - _MARGIN, self.memory.s16(player + 0x12) - _MARGIN

    @property
    def facing(self) -> int:
        return self.memory.u8(self._player + 0x18) & 0xF

    @property
    def elevation(self) -> int:
        return self.memory.u8(self._player + 0xB) & 0xF

    @property
    def underfoot(self) -> int:
        """The behaviour of the player's tile."""
        return self.memory.u8(self._player + 0x1E)

    @property
    def is_surfing(self) -> bool:
        return bool(self.memory.u8(addresses.PLAYER_AVATAR) & _SURFING)

    @property
    def is_cycling(self) -> bool:
        return bool(self.memory.u8(addresses.PLAYER_AVATAR) & _CYCLING)

    @property
    def is_on_mach_bike(self) -> bool:
        return bool(self.memory.u8(addresses.PLAYER_AVATAR) & _MACH_BIKE)

    @property
    def bike_motion(self) -> tuple[int, int]:
        """The Mach Bike's gear, from 0 to 2, and its speed: the tiles that it would roll on."""
        gear, speed = self.memory.read(addresses.PLAYER_AVATAR + 0xA, 2)
        return gear, speed

    @property
    def registered_item(self) -> int:
        """The one that SELECT uses."""
        return self.memory.u16(self._save + _REGISTERED_ITEM)

    @property
    def in_battle(self) -> bool:
        return bool(self.memory.u8(addresses.IN_BATTLE) & 2)

    @property
    def has_control(self) -> bool:
        """No script, menu or battle has taken over."""
        memory = self.memory
        return memory.u32(addresses.MAIN_CALLBACK) & ~1 == addresses.OVERWORLD_SCREEN and not (
            memory.u8(addresses.CONTROLS_LOCKED) or memory.u8(addresses.PLAYER_AVATAR + 6)
        )

    @property
    def is_free(self) -> bool:
        """The player stands still and may walk."""
        return self.has_control and not self.memory.u8(addresses.PLAYER_AVATAR + 3)

    @property
    def dialogue(self) -> str:
        """The message on the screen, or else the last one shown."""
        return text.decode(self.memory.read(addresses.DIALOGUE, 1000))

    @property
    def awaits_key(self) -> bool:
        """A message has stopped for A or B."""
        memory, script = self.memory, addresses.SCRIPT_CONTEXT
        if memory.u8(script + 1) == 2 and memory.u32(script + 4) & ~1 == addresses.WAIT_FOR_BUTTON:
            return True
        printers = memory.read(addresses.TEXT_PRINTERS, _PRINTER_SIZE * _N_PRINTERS)
        active, states = printers[0x1B::_PRINTER_SIZE], printers[0x1C::_PRINTER_SIZE]
        return 1 in active and states[active.index(1)] in _AWAITING_KEY

    def people(self) -> list[Person]:
        """Those of this map who are near the screen."""
        table = self.memory.read(addresses.OBJECT_EVENTS, _N_OBJECTS * _OBJECT.size)
        here, people = self.map, []
        for row in _OBJECT.iter_unpack(table):
            active, _, player, graphics, movement, local_id, index, group, level = row[:9]
            if active & 1 and not player & 1 and group << 8 | index == here:
                x, y, last_x, last_y = (n - _MARGIN for n in row[9:13])
                tiles = (x, y), (last_x, last_y)
                people.append(
                    Person(local_id, *tiles, level & 15, row[13] & 15, graphics, movement)
                )
        return people

    def templates(self, count: int) -> bytes:
        """Where this map's people will appear, in the ROM's format. Scripts edit these."""
        return self.memory.read(self._save + _TEMPLATES, count * TEMPLATE_SIZE)

    @property
    def dynamic_warp(self) -> tuple[int, int, Tile]:
        """Where lifts and the truck let out: a map, and a warp of it or, if that is -1, a tile."""
        return self._warp(_DYNAMIC_WARP)

    @property
    def escape_warp(self) -> tuple[int, int, Tile]:
        """Where an Escape Rope leads, in the same form."""
        return self._warp(_ESCAPE_WARP)

    @property
    def last_center(self) -> int:
        """The map to which a blackout leads."""
        return self._warp(_LAST_HEAL)[0]

    def _warp(self, offset: int) -> tuple[int, int, Tile]:
        warp = self.memory.read(self._save + offset, 8)
        group, index, arrival, x, y = struct.unpack("<BBbxhh", warp)
        return group << 8 | index, arrival, (x, y)

    @property
    def layout_id(self) -> int:
        return self.memory.u16(self._save + 0x32)

    def cells(self) -> NDArray[np.uint16]:
        """The map's cells [y, x], with every door, barrier and crack as it is now."""
        width, height, start = struct.unpack("<III", self.memory.read(addresses.LIVE_LAYOUT, 12))
        grid = np.frombuffer(self.memory.read(start, 2 * width * height), np.uint16)
        return grid.reshape(height, width)[_MARGIN:-_MARGIN, _MARGIN : -_MARGIN - 1]
