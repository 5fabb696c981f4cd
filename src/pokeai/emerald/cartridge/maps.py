"""Hoenn as the ROM describes it: each map's tiles, warps, people, triggers and neighbours."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokeai.console.emulator import ROM
from pokeai.emerald.cartridge import addresses
from pokeai.emerald.cartridge.places import name_of
from pokeai.emerald.cartridge.tiles import Tile
from pokeai.errors import SaveError

METATILE, COLLISION = 0x03FF, 0x0C00  # parts of a cell; the top four bits are its elevation
DIVE, SURFACE = 5, 6  # the kinds of connection after the four directions
DYNAMIC = 0x7F7F  # a warp to wherever a script last said
_TILESET_SIZE = 512
_N_HEAL_LOCATIONS = 22
_OUTDOORS, _UNDERWATER = (1, 2, 3, 6), 5  # map types
_GYM = 1  # battle scene
_HIDDEN_ITEM, _FIRST_HIDDEN_ITEM_FLAG = 7, 0x1F4
_TEMPLATE = struct.Struct("<BBxxhhBBxxHHIHxx")


class Template(NamedTuple):
    """Where and how a person appears."""

    local_id: int
    graphics: int
    tile: Tile
    elevation: int = 3
    movement: int = 0
    sight: int = 0  # in tiles, if a trainer
    script: int = 0
    hide_flag: int = 0
    is_trainer: bool = False


class Warp(NamedTuple):
    tile: Tile
    place: int
    arrival: int  # which of the warps there


class Trigger(NamedTuple):
    """Stepping here runs the script, as long as the variable has the value."""

    tile: Tile
    var: int
    value: int
    script: int


class Sign(NamedTuple):
    tile: Tile
    script: int


class HiddenItem(NamedTuple):
    tile: Tile
    elevation: int
    item: int
    flag: int


class Connection(NamedTuple):
    side: int  # a Direction, DIVE or SURFACE
    offset: int
    place: int


class Cell(NamedTuple):
    blocked: bool
    behaviour: int
    elevation: int


@dataclass(frozen=True, eq=False)
class Layout:
    """Tiles. All the arrays are indexed [y, x]."""

    cells: NDArray[np.uint16]
    behaviours: NDArray[np.uint8]  # by metatile

    @cached_property
    def blocked(self) -> NDArray[np.bool_]:
        return np.asarray(self.cells & COLLISION != 0)

    @cached_property
    def behaviour(self) -> NDArray[np.uint8]:
        return np.take(self.behaviours, self.cells & METATILE)

    @cached_property
    def elevation(self) -> NDArray[np.uint8]:
        return (self.cells >> 12).astype(np.uint8)

    @cached_property
    def rows(self) -> list[list[Cell]]:
        """The same again, in the form that Python reads fastest one tile at a time."""
        kinds = {
            cell: Cell(bool(cell & COLLISION), int(self.behaviours[cell & METATILE]), cell >> 12)
            for cell in np.unique(self.cells).tolist()
        }
        return [[kinds[cell] for cell in row] for row in self.cells.tolist()]

    def with_metatiles(self, changes: Mapping[Tile, tuple[int, bool]]) -> "Layout":
        """A copy in which some tiles have another metatile, blocked or not."""
        cells = self.cells.copy()
        for (x, y), (metatile, blocked) in changes.items():
            if y < cells.shape[0] and x < cells.shape[1]:
                cells[y, x] = cells[y, x] & 0xF000 | metatile | COLLISION * blocked
        return Layout(cells, self.behaviours)


@dataclass(frozen=True, eq=False)
class GameMap:
    """A map before any script has changed it."""

    place: int
    layout: Layout
    people: Sequence[Template] = ()
    warps: Sequence[Warp] = ()
    triggers: Sequence[Trigger] = ()
    signs: Sequence[Sign] = ()
    hidden_items: Sequence[HiddenItem] = ()
    connections: Sequence[Connection] = ()
    scripts: Mapping[int, int] = field(default_factory=dict)  # by the moment at which they run
    grass_rate: int = 0  # wild Pokémon in 180 steps
    water_rate: int = 0
    is_outdoors: bool = False
    is_underwater: bool = False
    is_gym: bool = False
    allows_cycling: bool = False
    allows_escape: bool = False

    @property
    def name(self) -> str:
        return name_of(self.place)

    @property
    def blocked(self) -> NDArray[np.bool_]:
        return self.layout.blocked

    @property
    def behaviour(self) -> NDArray[np.uint8]:
        return self.layout.behaviour

    @property
    def elevation(self) -> NDArray[np.uint8]:
        return self.layout.elevation


def read_templates(data: bytes) -> list[Template]:
    return [
        Template(local_id, graphics, (x, y), level, movement, sight, script, flag, bool(trainer))
        for local_id, graphics, x, y, level, movement, trainer, sight, script, flag in (
            _TEMPLATE.iter_unpack(data)
        )
    ]


class Atlas:
    """`atlas[place]` is that map, read from the ROM when first asked for."""

    def __init__(self, rom: bytes) -> None:
        self.rom = rom
        self._maps: dict[int, GameMap] = {}
        self._layouts: dict[int, Layout] = {}

    def unpack(self, form: str, address: int) -> tuple[Any, ...]:
        return struct.unpack_from("<" + form, self.rom, address - ROM)

    def table(self, form: str, address: int, count: int) -> Iterator[tuple[Any, ...]]:
        size = struct.calcsize("<" + form)
        return (self.unpack(form, address + i * size) for i in range(count))

    def __getitem__(self, place: int) -> GameMap:
        if place not in self._maps:
            try:
                self._maps[place] = self._read_map(place)
            except struct.error as error:  # a glitch or an editor can leave the player anywhere
                raise SaveError(f"the game has no map {place >> 8}.{place & 0xFF}") from error
        return self._maps[place]

    def layout(self, number: int) -> Layout:
        if number not in self._layouts:
            (header,) = self.unpack("I", addresses.MAP_LAYOUTS + 4 * (number - 1))
            width, height, _, start, *tilesets = self.unpack("6I", header)
            attributes = [self._halfwords(self.unpack("I", t + 16)[0]) for t in tilesets]
            cells = self._halfwords(start, width * height).reshape(height, width)
            self._layouts[number] = Layout(cells, np.concatenate(attributes).astype(np.uint8))
        return self._layouts[number]

    @cached_property
    def landings(self) -> dict[int, list[Tile]]:
        """Where Fly may set the player down in each town."""
        spots = defaultdict(list)
        for group, index, x, y in self.table("BBhhxx", addresses.HEAL_LOCATIONS, _N_HEAL_LOCATIONS):
            spots[group << 8 | index].append((x, y))
        return dict(spots)

    @cached_property
    def _encounter_rates(self) -> dict[int, list[int]]:
        rates: dict[int, list[int]] = {}
        for group, index, *tables in self.table("BBxxII8x", addresses.ENCOUNTER_HEADERS, 256):
            if group == 0xFF:
                break
            rates[group << 8 | index] = [table and self.rom[table - ROM] for table in tables]
        return rates

    def _halfwords(self, address: int, count: int = _TILESET_SIZE) -> NDArray[np.uint16]:
        return np.frombuffer(self.rom, np.uint16, count, address - ROM)

    def _read_map(self, place: int) -> GameMap:
        (group,) = self.unpack("I", addresses.MAP_GROUPS + 4 * (place >> 8))
        (header,) = self.unpack("I", group + 4 * (place & 0xFF))
        events, scripts, links, layout, kind, rules, scene = self.unpack("4xIIIxxH3xBxxBB", header)
        n_people, n_warps, n_triggers, n_signs, people, warps, triggers, signs = self.unpack(
            "4B4I", events
        )
        n_links, links = self.unpack("II", links) if links else (0, 0)
        sign_rows = list(self.table("hhBBxxI", signs, n_signs))
        grass_rate, water_rate = self._encounter_rates.get(place, (0, 0))
        moments = {}
        while self.rom[scripts - ROM]:
            moment, script = self.unpack("BI", scripts)
            moments[moment] = script
            scripts += 5
        return GameMap(
            place,
            self.layout(layout),
            people=read_templates(
                self.rom[people - ROM : people - ROM + n_people * _TEMPLATE.size]
            ),
            warps=[
                Warp((x, y), target, index)
                for x, y, index, target in self.table("hhxBH", warps, n_warps)
            ],
            triggers=[
                Trigger((x, y), var, value, script)
                for x, y, var, value, script in self.table("hhxxHHxxI", triggers, n_triggers)
                if var and script
            ],
            signs=[
                Sign((x, y), script) for x, y, _, sort, script in sign_rows if sort < 5 and script
            ],
            hidden_items=[
                HiddenItem((x, y), level, data & 0xFFFF, _FIRST_HIDDEN_ITEM_FLAG + (data >> 16))
                for x, y, level, sort, data in sign_rows
                if sort == _HIDDEN_ITEM
            ],
            connections=[
                Connection(side, offset, group << 8 | index)
                for side, offset, group, index in self.table("B3xiBBxx", links, n_links)
            ],
            scripts=moments,
            grass_rate=grass_rate,
            water_rate=water_rate,
            is_outdoors=kind in _OUTDOORS,
            is_underwater=kind == _UNDERWATER,
            is_gym=scene == _GYM,
            allows_cycling=bool(rules & 1),
            allows_escape=bool(rules & 2),
        )
