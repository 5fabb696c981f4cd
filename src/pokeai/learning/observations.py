"""The game's state as arrays of fixed shapes. docs/emerald-environment.md describes each."""

import contextlib
import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokeai.console.emulator import EWRAM, EWRAM_SIZE
from pokeai.emerald import story
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.maps import COLLISION, METATILE, Atlas
from pokeai.emerald.game import Game
from pokeai.emerald.jobs.names import N_ITEMS
from pokeai.emerald.state.pokemon import PARTY_SIZE, RECORD_SIZE, TornRecord

Arrays = dict[str, NDArray[Any]]

GOALS = tuple(goal.name for goal in story.goals())
_SIDE = 15  # the game keeps seven tiles of the neighbouring maps, so this square is always filled
_BATTLER = struct.Struct("<H38xHBxH30xB11x")  # species, HP, level, most HP, status


class Form(NamedTuple):
    dtype: type[np.integer[Any]]
    shape: tuple[int, ...]
    high: int | None = None  # if less than the type's


SCREEN = {"screen": Form(np.uint8, (160, 240, 3))}
STATE = {
    "map": Form(np.uint8, (2,)),
    "position": Form(np.int16, (2,)),
    "facing": Form(np.uint8, (1,), 15),
    "mode": Form(np.uint8, (5,), 1),
    "money": Form(np.uint32, (1,)),
    "badges": Form(np.uint8, (8,), 1),
    "goals": Form(np.uint8, (len(GOALS),), 1),
    "bag": Form(np.uint16, (N_ITEMS,)),
    "party": Form(np.uint16, (PARTY_SIZE, 14)),
    "battlers": Form(np.uint16, (4, 5)),
    "blocked": Form(np.uint8, (_SIDE, _SIDE), 1),
    "behaviour": Form(np.uint8, (_SIDE, _SIDE)),
    "elevation": Form(np.uint8, (_SIDE, _SIDE), 15),
    "people": Form(np.uint8, (_SIDE, _SIDE), 1),
}
OBSERVATIONS = {"screen": SCREEN, "state": STATE, "both": SCREEN | STATE}


def is_whole(game: Game) -> bool:
    """The game finished its work on this frame. If not, it may be moving or decrypting its data."""
    return not game.memory.u16(at.INTERRUPTS_SEEN) & 1


def has_begun(game: Game) -> bool:
    """A game is under way, or a save has been read."""
    memory = game.memory
    on_the_map = memory.u32(at.MAIN_CALLBACK) & ~1 == at.OVERWORLD_SCREEN
    return bool(on_the_map or memory.u8(at.PLAYER_PARTY_COUNT)) and _is_in_ram(
        memory.u32(at.SAVE_BLOCK_1_POINTER)
    )


def _is_in_ram(address: int) -> bool:
    return EWRAM <= address < EWRAM + EWRAM_SIZE


class Observer:
    """Keeps `arrays` up to date. What is slow to decode is decoded only when its bytes change."""

    def __init__(self, game: Game, rom: bytes) -> None:
        self._game, self._atlas = game, Atlas(rom)
        self._goals = [goal.is_done for goal in story.goals()]
        self.clear()

    def clear(self) -> None:
        self.arrays: Arrays = {name: np.zeros(f.shape, f.dtype) for name, f in STATE.items()}
        self._sources: dict[str, object] = {}

    def read_story(self) -> bool:
        """Says whether it may have moved on."""
        game = self._game
        if is_new := self._has_changed("story", game.flags_and_vars()):
            self.arrays["badges"][:] = game.badge_flags
            done = [is_done(game) for is_done in self._goals]
            self.arrays["goals"][:] = done[-1] or done  # the Hall of Fame clears the League's flags
        return is_new

    def read_the_rest(self) -> None:
        game, arrays = self._game, self.arrays
        arrays["map"][:] = divmod(game.map, 256)
        arrays["position"][:] = position = game.position
        arrays["facing"][0], arrays["money"][0] = game.facing, game.money
        modes = game.has_control, game.in_battle, game.awaits_key, game.is_surfing, game.is_cycling
        arrays["mode"][:] = modes
        self._read_bag()
        self._read_party()
        self._read_battlers()
        self._read_tiles(*position)
        self._read_people(*position)

    def _has_changed(self, part: str, source: object) -> bool:
        is_new = self._sources.get(part) != source
        self._sources[part] = source
        return is_new

    def _read_bag(self) -> None:
        memory = self._game.memory
        first, last = min(at.POCKETS)[0], max(offset + 4 * size for offset, size in at.POCKETS)
        pockets = memory.read(memory.u32(at.SAVE_BLOCK_1_POINTER) + first, last - first)
        if self._has_changed("bag", pockets):
            counts = self._game.bag
            self.arrays["bag"][:] = [counts.get(item, 0) & 0xFFFF for item in range(N_ITEMS)]

    def _read_party(self) -> None:
        records = self._game.memory.read(at.PLAYER_PARTY, PARTY_SIZE * RECORD_SIZE)
        if not self._has_changed("party", records):
            return
        with contextlib.suppress(TornRecord):
            party, rows = self._game.party, self.arrays["party"]
            rows[:] = 0
            for row, p in zip(rows, party, strict=False):
                row[:6] = p.species, p.level, p.hp, p.max_hp, p.status & 0xFF, p.item
                row[6 : 6 + len(p.moves)], row[10 : 10 + len(p.pp)] = p.moves, p.pp

    def _read_battlers(self) -> None:
        memory, rows = self._game.memory, self.arrays["battlers"]
        count = min(memory.u8(at.BATTLER_COUNT), len(rows)) if self._game.in_battle else 0
        records = memory.read(at.BATTLERS, count * _BATTLER.size)
        if self._has_changed("battlers", records):
            rows[:] = 0
            for i, (species, hp, level, most, status) in enumerate(_BATTLER.iter_unpack(records)):
                rows[i] = species, level, hp, most, status

    def _read_tiles(self, x: int, y: int) -> None:
        memory = self._game.memory
        width, height, start = struct.unpack("<III", memory.read(at.LIVE_LAYOUT, 12))
        layout = memory.u16(at.LAYOUT_ID)
        if not (layout and _is_in_ram(start)):
            return
        grid = memory.read(start, 2 * width * height)
        if not self._has_changed("tiles", (x, y, layout, grid)):
            return
        # The grid's margin is half the square, so the player's tile is also the square's corner.
        rows, columns = np.arange(y, y + _SIDE), np.arange(x, x + _SIDE)
        cells = np.frombuffer(grid, np.uint16).reshape(height, width)
        cells = cells.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
        is_drawn = cells != METATILE  # which marks the void beyond the map's edge
        behaviours = self._atlas.layout(layout).behaviours
        self.arrays["blocked"][:] = (cells & COLLISION != 0) | ~is_drawn
        self.arrays["behaviour"][:] = behaviours.take(cells & METATILE) * is_drawn
        self.arrays["elevation"][:] = cells >> 12

    def _read_people(self, x: int, y: int) -> None:
        square = self.arrays["people"]
        square[:] = 0
        for person in self._game.people():
            column, row = person.tile[0] - x + _SIDE // 2, person.tile[1] - y + _SIDE // 2
            if 0 <= column < _SIDE and 0 <= row < _SIDE:
                square[row, column] = 1
