"""Rooms whose state changes as the player moves. Each says only what one step does to it;
the route search, run over position and that state, finds the solution.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pokeai.emerald.cartridge import addresses, tiles
from pokeai.emerald.cartridge.flags import FIRST_VAR
from pokeai.emerald.cartridge.maps import METATILE, Atlas
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.tiles import OFFSETS, Direction, Tile, ahead
from pokeai.emerald.travel.terrain import BOULDER, ROCK, STEP, Terrain

DOWN, UP, LEFT, RIGHT = Direction


class Room:
    """`loose` are the tiles on which the room, not the map, decides what happens."""

    start: Hashable = None
    loose: frozenset[Tile] = frozenset()

    def enter(self, state: Any, tile: Tile, direction: int) -> Hashable | None:
        """The state after a step onto `tile`, or None if the room forbids it."""
        raise NotImplementedError

    def is_push(self, state: Any, tile: Tile) -> bool:
        """Whether that step moves something else, and leaves the player in place."""
        return False

    def work_left(self, state: Any) -> int:
        """A guess at the frames still to be spent, apart from the distance to go."""
        return 0


class Barriers(Room):
    """Any floor switch but the one pressed last turns every beam on or off."""

    def __init__(self, on: Iterable[Tile], off: Iterable[Tile], switches: dict[Tile, bool]) -> None:
        self._beams = frozenset(on), frozenset(off)
        self._switches = switches
        self.loose = self._beams[0] | self._beams[1] | frozenset(switches)
        self.start = False, next((tile for tile, down in switches.items() if down), None)

    def enter(self, state: tuple[bool, Tile], tile: Tile, direction: int) -> Hashable | None:
        flipped, last = state
        if tile in self._beams[flipped]:
            return None
        return (not flipped, tile) if tile in self._switches and tile != last else state


class Gate(NamedTuple):
    pivot: Tile  # the tile at whose top left corner it stands
    arms: Sequence[int]  # their lengths, clockwise from north, before any turn


class Gates(Room):
    """Turnstiles. The state is each one's number of quarter turns clockwise."""

    _ARMS = (UP, RIGHT, DOWN, LEFT)
    # For each arm, clockwise from north, and each of its two lengths, relative to the pivot:
    # the tile that it sweeps in a clockwise turn, and in an anticlockwise one.
    _AFTER = (((0, -1), (0, -2)), ((0, 0), (1, 0)), ((-1, 0), (-1, 1)), ((-1, -1), (-2, -1)))
    _BEFORE = (((-1, -1), (-1, -2)), ((0, -1), (1, -1)), ((0, 0), (0, 1)), ((-1, 0), (-2, 0)))
    _GAME_QUIRK = (1, -2)  # tested for walls in place of (0, -2)

    def __init__(self, terrain: Terrain, gates: Sequence[Gate], turns: Sequence[int]) -> None:
        self._terrain, self._gates = terrain, gates
        self.start = tuple(turns)
        self._pushes: dict[tuple[Tile, int], list[tuple[int, int, int, int]]] = {}
        for i, ((x, y), _) in enumerate(gates):
            for spin, sweeps in ((1, self._AFTER), (-1, self._BEFORE)):
                for arm, swept in enumerate(sweeps):
                    for length, (dx, dy) in enumerate(swept):
                        step = (x + dx, y + dy), self._ARMS[(arm + spin) % 4]
                        self._pushes.setdefault(step, []).append((i, arm, length, spin))
        self.loose = frozenset(
            tile for tile, _ in self._pushes if (cell := terrain.cell(tile)) and not cell.blocked
        )

    def enter(self, state: tuple[int, ...], tile: Tile, direction: int) -> Hashable | None:
        for i, arm, length, spin in self._pushes.get((tile, direction), ()):
            if self._gates[i].arms[(arm - state[i]) % 4] > length:
                if not self._can_turn(self._gates[i], state[i], spin):
                    return None
                return (*state[:i], (state[i] + spin) % 4, *state[i + 1 :])
        return state

    def _can_turn(self, gate: Gate, turns: int, spin: int) -> bool:
        sweeps = self._AFTER if spin == 1 else self._BEFORE
        for arm, length in enumerate(gate.arms):
            for offset in sweeps[(arm + turns) % 4][:length]:
                dx, dy = self._GAME_QUIRK if offset == (0, -2) else offset
                cell = self._terrain.cell((gate.pivot[0] + dx, gate.pivot[1] + dy))
                if cell is None or cell.blocked:
                    return False
        return True


class Statues(Room):
    """A floor switch moves whatever stands on arrows of its colour one tile along them."""

    def __init__(
        self,
        statues: Iterable[Tile],
        arrows: Mapping[Tile, tuple[int, int]],
        switches: dict[Tile, int],
    ) -> None:
        self._arrows, self._switches = arrows, switches
        self.start = frozenset(statues)
        self.loose = frozenset(arrows) | frozenset(switches)

    def enter(self, state: frozenset[Tile], tile: Tile, direction: int) -> Hashable | None:
        if tile in state:
            return None
        if tile not in self._switches:
            return state
        return frozenset(self._moved(statue, self._switches[tile]) for statue in state)

    def _moved(self, statue: Tile, pressed: int) -> Tile:
        colour, direction = self._arrows.get(statue, (None, 0))
        return ahead(statue, direction) if colour == pressed else statue


class Boulders(Room):
    """Strength pushes a boulder onto free ground; a rock is in its way until smashed."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        boulders, rocks = (
            frozenset(tile for tile, thing in terrain.standing.items() if thing.graphics == kind)
            for kind in (BOULDER, ROCK)
        )
        self._fixed = terrain.standing.keys() - boulders - rocks
        self.start = boulders, rocks
        self.loose = boulders
        self.is_mixed = bool(boulders and rocks)

    def is_push(self, state: tuple[frozenset[Tile], frozenset[Tile]], tile: Tile) -> bool:
        return tile in state[0]

    def enter(
        self, state: tuple[frozenset[Tile], frozenset[Tile]], tile: Tile, direction: int
    ) -> Hashable | None:
        boulders, rocks = state
        if tile not in boulders:
            return (boulders, rocks - {tile}) if tile in rocks else state
        beyond = ahead(tile, direction)
        here, there = self._terrain.cell(tile), self._terrain.cell(beyond)
        if (
            not (here and there)
            or there.blocked
            or there.behaviour in tiles.WAY_OUT
            or direction in tiles.WALLS.get(here.behaviour, ())
            or tiles.OPPOSITE[direction] in tiles.WALLS.get(there.behaviour, ())
            or not tiles.levels_meet(here.elevation, there.elevation)
            or any(beyond in things for things in (boulders, rocks, self._fixed))
        ):
            return None
        return boulders - {tile} | {beyond}, rocks


class ThinIce(Room):
    """Ice bears one step. A slide turns into stairs once all the ice below it has cracked."""

    def __init__(self, ice: Iterable[Tile], slides: Iterable[Tile]) -> None:
        self._ice, self._slides = frozenset(ice), frozenset(slides)
        self.start = self._ice
        self.loose = self._slides

    def enter(self, state: frozenset[Tile], tile: Tile, direction: int) -> Hashable | None:
        if tile in self._slides:
            return None if any(y > tile[1] for _, y in state) else state
        if tile not in self._ice:
            return state
        if tile not in state:
            return None
        rest = state - {tile}
        return None if self._is_split(rest, tile) else rest

    def work_left(self, state: frozenset[Tile]) -> int:
        return 8 * STEP * len(state)  # far above the truth, so that the search goes deep first

    @staticmethod
    def _is_split(ice: frozenset[Tile], tile: Tile) -> bool:
        """Whether the ice around `tile` has fallen into parts, of which only one can be walked."""
        around = {beside for way in OFFSETS if (beside := ahead(tile, way)) in ice}
        if len(around) < 2:
            return False
        todo = [min(around)]
        seen = set(todo)
        while todo:
            here = todo.pop()
            fresh = ice.intersection(ahead(here, way) for way in OFFSETS) - seen
            seen |= fresh
            todo += fresh
        return not around <= seen


class Cracks(Room):
    """A cracked floor bears only the Mach Bike in top gear. The state is the gear."""

    start = 0
    _TOP_GEAR = 2

    def __init__(self, cracks: Iterable[Tile]) -> None:
        self.loose = frozenset(cracks)

    def enter(self, state: int, tile: Tile, direction: int) -> Hashable | None:
        if state < self._TOP_GEAR:
            return None if tile in self.loose else state + 1
        return state


# Metatiles of Mauville's gym that block, or will after a switch; and Mossdeep's first arrow.
_BEAMS_ON = (0x228, 0x229, 0x22A, 0x22B, 0x248, 0x249, 0x250)
_BEAMS_OFF = (0x238, 0x239, 0x23A, 0x23B, 0x21A, 0x251)
_FIRST_ARROW, _N_COLOURS = 0x250, 5
_DYNAMO_BADGE = 0x869
_N_GATES = 8


def room_of(terrain: Terrain, atlas: Atlas, has_bike: bool = False) -> Room | None:
    """The puzzle of this map, if it has one."""
    if terrain.place == Place.MAUVILLE_CITY_GYM and not terrain.state.flag(_DYNAMO_BADGE):
        on, off = (_with_metatiles(terrain, kinds) for kinds in (_BEAMS_ON, _BEAMS_OFF))
        # The switch that is down does nothing, so its script sets no variable.
        switches = {tile: s.vars == terrain.state.vars for tile, s in terrain.scenes.items()}
        return Barriers(on, off, switches)
    if terrain.place == Place.FORTREE_CITY_GYM:
        gates, turns = [], []
        for i, (x, y, shape, first) in enumerate(
            atlas.table("hhBBxx", addresses.FORTREE_GATES, _N_GATES)
        ):
            arms = [sum(arm) for arm in atlas.table("BB", addresses.GATE_SHAPES + 8 * shape, 4)]
            gates.append(Gate((x, y), arms))
            now = terrain.state.var(FIRST_VAR + i // 2) >> 8 * (i % 2) & 0xFF
            turns.append(first if terrain.state.on_arrival else now)
        return Gates(terrain, gates, turns)
    if terrain.place == Place.MOSSDEEP_CITY_GYM:
        arrows = {
            tile: (colour, direction)
            for colour in range(_N_COLOURS)
            for i, direction in enumerate((RIGHT, DOWN, LEFT, UP))
            for tile in _with_metatiles(terrain, [_FIRST_ARROW + 8 * colour + i])
        }
        colours = {t: s.turntable for t, s in terrain.scenes.items() if s.turntable is not None}
        return Statues(terrain.standing.keys() & arrows, arrows, colours)
    if terrain.place == Place.SOOTOPOLIS_CITY_GYM_1F:
        return ThinIce(terrain.where([tiles.THIN_ICE]), terrain.where([tiles.SLIDE_DOWN]))
    if any(thing.graphics == BOULDER for thing in terrain.people):
        return Boulders(terrain)
    if has_bike and terrain.has_cracks:
        return Cracks(terrain.where([tiles.CRACKED_FLOOR]))
    return None


def _with_metatiles(terrain: Terrain, metatiles: Sequence[int]) -> list[Tile]:
    found = np.argwhere(np.isin(terrain.layout.cells & METATILE, metatiles))
    return [(x, y) for y, x in found.tolist()]
