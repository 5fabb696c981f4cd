"""Every way of getting from one tile of Hoenn to another, and what it costs in frames."""

import enum
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pokeai.emerald.cartridge import maps, tiles
from pokeai.emerald.cartridge.flags import FIRST_BADGE_FLAG
from pokeai.emerald.cartridge.maps import Atlas, Cell
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.scripts import Facts
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.cartridge.tiles import OFFSETS, Direction, Tile, ahead
from pokeai.emerald.travel.puzzles import Boulders, Cracks, Room, Statues, room_of
from pokeai.emerald.travel.terrain import ITEM_BALL, ROCK, STEP, TREE, WILD_BATTLE, Terrain

SURFING = 16  # a level of its own, beside the elevations
_WARP, _FIELD_MOVE, _FLIGHT, _ESCAPE = 100, 300, 750, 700
_FIRST_VISIT_FLAG, _SEEN_LEAGUE = 0x86F, 0x8B4
# In the order of their flags, and of their sections of the region map.
_TOWNS = (*range(Place.LITTLEROOT_TOWN, Place.ROUTE101), *range(Place.LITTLEROOT_TOWN))
_LONGEST_CURRENT = 400
#: Where a script looks at the very tile from which the player surfaces.
_DIVE_SPOTS: dict[tuple[int, Tile], tuple[int, Tile]] = {
    (Place.UNDERWATER_SEALED_CHAMBER, (12, 44)): (Place.SEALED_CHAMBER_OUTER_ROOM, (10, 19))
}
_CLEARED_BY = {ROCK: FieldMove.ROCK_SMASH, TREE: FieldMove.CUT}


class Act(enum.Enum):
    WALK = enum.auto()  # a step that the A* core may swap for others
    STEP = enum.auto()  # exactly this step
    LEAP = enum.auto()  # a step after which the game takes over: ledge, warp, current, shore
    DROP = enum.auto()  # from a standstill onto a cracked floor
    PUSH = enum.auto()
    SMASH = enum.auto()  # and then step where the rock or the tree was
    USE = enum.auto()  # A at water, a waterfall or a gym's door
    RIDE = enum.auto()
    DIVE = enum.auto()
    SURFACE = enum.auto()
    FLY = enum.auto()
    ESCAPE = enum.auto()


class Ferry(NamedTuple):
    """Somebody who takes the player elsewhere."""

    local_id: int
    answer: int
    place: int
    tile: Tile
    frames: int
    needs_flag: int = 0


_LETTER_DELIVERED = 0xBD
FERRIES: dict[int, list[Ferry]] = {
    Place.ROUTE104_MR_BRINEYS_HOUSE: [
        Ferry(1, 0, Place.DEWFORD_TOWN, (11, 9), 2000),
        Ferry(1, 0, Place.ROUTE109, (21, 23), 4000, _LETTER_DELIVERED),  # changing at Dewford
    ],
    Place.DEWFORD_TOWN: [
        Ferry(2, 0, Place.ROUTE104_MR_BRINEYS_HOUSE, (5, 4), 2000),
        Ferry(2, 1, Place.ROUTE109, (21, 23), 1800, _LETTER_DELIVERED),
    ],
    Place.ROUTE109: [
        Ferry(2, 0, Place.DEWFORD_TOWN, (11, 9), 1800),
        Ferry(2, 0, Place.ROUTE104_MR_BRINEYS_HOUSE, (5, 4), 4000),
    ],
    Place.SAFARI_ZONE_SOUTH: [Ferry(1, 0, Place.ROUTE121_SAFARI_ZONE_ENTRANCE, (9, 4), 600)],
    Place.ROUTE112_CABLE_CAR_STATION: [
        Ferry(1, 0, Place.MT_CHIMNEY_CABLE_CAR_STATION, (6, 7), 1000)
    ],
    Place.MT_CHIMNEY_CABLE_CAR_STATION: [
        Ferry(1, 0, Place.ROUTE112_CABLE_CAR_STATION, (6, 7), 1000)
    ],
}

#: A terrain, a tile of it, and the player's elevation or SURFING.
Spot = tuple[Terrain, Tile, int]
#: The cost, the act, its direction (or which ferry, or which town) and where it ends.
Move = tuple[int, Act, int, Spot]


def elevation_of(level: int) -> int:
    return tiles.SEA_LEVEL if level == SURFING else level


class Region:
    """Hoenn at one moment of the story. Puzzles count as solved here: see `routes`."""

    def __init__(
        self, atlas: Atlas, facts: Facts, known_moves: Collection[int], has_bike: bool = False
    ) -> None:
        self.atlas, self.facts, self._has_bike = atlas, facts, has_bike
        #: Where an Escape Rope would lead from the player's spot, if there is one to use.
        self.escape: tuple[int, Tile] | None = None
        allowed = {move for i, move in enumerate(FieldMove) if facts.flag(FIRST_BADGE_FLAG + i)}
        self.abilities = allowed.intersection(known_moves)
        #: Where the dynamic warps of a terrain lead: a map, and a warp's index or else a tile.
        self.exits: dict[Terrain, tuple[int, int, Tile]] = {}
        self.rooms: dict[Terrain, Room] = {}
        self._terrains: dict[int, Terrain] = {}
        self._services: dict[Terrain, dict[Tile, list[tuple[int, Act, int, int, Tile]]]] = {}

    def __getitem__(self, place: int) -> Terrain:
        if place not in self._terrains:
            self._terrains[place] = self.add(Terrain.on_arrival(self.atlas, place, self.facts))
        return self._terrains[place]

    def add(self, terrain: Terrain) -> Terrain:
        room = room_of(terrain, self.atlas, self._has_bike)
        if room and (FieldMove.STRENGTH in self.abilities or not isinstance(room, Boulders)):
            self.rooms[terrain] = room
        services = self._services[terrain] = {}
        for i, ferry in enumerate(FERRIES.get(terrain.place, ())):
            for person in terrain.people:
                if person.local_id == ferry.local_id and (
                    not ferry.needs_flag or self.facts.flag(ferry.needs_flag)
                ):
                    for stand in terrain.beside(person.tile):
                        ride = ferry.frames, Act.RIDE, i, ferry.place, ferry.tile
                        services.setdefault(stand, []).append(ride)
        for sign in terrain.map.signs if terrain.map.is_gym else ():
            if door := terrain.state.then(sign.script).warp:
                stand = ahead(sign.tile, Direction.DOWN)
                services[stand] = [(_FIELD_MOVE, Act.USE, Direction.UP, *door)]
        return terrain

    def spot(self, place: int | Terrain, tile: Tile) -> Spot | None:
        """The player, set down on that tile."""
        terrain = place if isinstance(place, Terrain) else self[place]
        if not (cell := terrain.cell(tile)):
            return None
        if cell.behaviour in tiles.WATER and not terrain.map.is_underwater:
            return terrain, tile, SURFING
        return terrain, tile, cell.elevation % tiles.BRIDGE

    def flights(self) -> Iterator[Move]:
        """The moves that are open anywhere out of doors."""
        if FieldMove.FLY in self.abilities:
            for i, town in enumerate(_TOWNS):
                if self.facts.flag(_FIRST_VISIT_FLAG + i):
                    at_league = town == Place.EVER_GRANDE_CITY and self.facts.flag(_SEEN_LEAGUE)
                    if spot := self.spot(town, self.atlas.landings[town][at_league]):
                        yield _FLIGHT, Act.FLY, i, spot

    def escapes(self) -> Iterator[Move]:
        if self.escape and (spot := self.spot(*self.escape)):
            yield _ESCAPE, Act.ESCAPE, 0, spot

    def moves(self, spot: Spot) -> list[Move]:
        terrain, tile, level = spot
        behaviour = terrain.rows[tile[1]][tile[0]].behaviour
        moves = [move for way in OFFSETS if (move := self._go(spot, behaviour, way))]
        for frames, act, detail, place, landing in self._services[terrain].get(tile, ()):
            if end := self.spot(place, landing):
                moves.append((frames, act, detail, end))
        if isinstance(room := self.rooms.get(terrain), Cracks) and tile not in room.loose:
            moves += self._drops(terrain, tile, room)
        if FieldMove.DIVE in self.abilities:
            if terrain.map.is_underwater and behaviour not in tiles.NO_SURFACING:
                moves += self._dive(terrain, tile, maps.SURFACE, Act.SURFACE)
            elif level == SURFING and behaviour in tiles.DEEP_WATER:
                moves += self._dive(terrain, tile, maps.DIVE, Act.DIVE)
        return moves

    def _drops(self, terrain: Terrain, tile: Tile, room: Cracks) -> Iterator[Move]:
        for way in OFFSETS:
            crack = ahead(tile, way)
            if crack in room.loose and terrain.below is not None:
                cell, end = self[terrain.below].cell(crack), self.spot(terrain.below, crack)
                if cell and end and not cell.blocked:
                    yield _FIELD_MOVE, Act.DROP, way, end

    def _dive(self, terrain: Terrain, tile: Tile, side: int, act: Act) -> list[Move]:
        links = ((link.place, tile) for link in terrain.map.connections if link.side == side)
        otherwise = _DIVE_SPOTS.get((terrain.place, tile), terrain.state.dive_warp)
        if (target := next(links, otherwise)) and (end := self.spot(*target)):
            there, (x, y), level = end
            if not there.rows[y][x].blocked and (act is Act.DIVE or level == SURFING):
                return [(_FIELD_MOVE + _WARP, act, 0, end)]
        return []

    def _neighbour(
        self, terrain: Terrain, tile: Tile, way: int
    ) -> tuple[Terrain, Tile, Cell] | None:
        """The next tile, which may be on the next map."""
        dx, dy = OFFSETS[way]
        x, y = tile[0] + dx, tile[1] + dy
        if 0 <= x < terrain.width and 0 <= y < terrain.height:
            return terrain, (x, y), terrain.rows[y][x]
        for link in terrain.map.connections:
            if link.side == way:
                other = self[link.place]
                if dy:
                    across = x - link.offset, 0 if dy > 0 else other.height - 1
                else:
                    across = 0 if dx > 0 else other.width - 1, y - link.offset
                if cell := other.cell(across):
                    return other, across, cell
        return None

    def _go(self, spot: Spot, underfoot: int, way: int) -> Move | None:
        """What comes of setting off in one direction."""
        origin, start, level = spot
        if tiles.MATS.get(underfoot) == way and start in origin.warps:
            return self._warp(origin, start, way)
        if not (neighbour := self._neighbour(origin, start, way)):
            return None
        terrain, tile, (blocked, behaviour, elevation) = neighbour
        if behaviour == tiles.DOOR and way == Direction.UP and tile in terrain.warps:
            return None if tile in terrain.standing else self._warp(terrain, tile, way)
        if tiles.LEDGES.get(behaviour) == way:
            end = self.spot(terrain, ahead(tile, way))
            return end and (4 * STEP, Act.LEAP, way, end)
        room = self.rooms.get(terrain)
        loose = room and tile in room.loose
        if (
            (blocked and not loose)
            or tile in terrain.barriers
            or behaviour in tiles.BIKES_ONLY
            or way in tiles.WALLS.get(underfoot, ())
            or tiles.OPPOSITE[way] in tiles.WALLS.get(behaviour, ())
        ):
            return None

        cost = STEP + terrain.wild_tolls[behaviour] + terrain.tolls.get(tile, 0)
        act = Act.WALK if terrain is origin and not room else Act.STEP
        if level == SURFING:
            if elevation == tiles.GROUND_LEVEL:
                cost, act, level = cost + 4 * STEP, Act.LEAP, elevation
            elif elevation not in (tiles.SEA_LEVEL, tiles.BRIDGE) and behaviour not in tiles.WATER:
                return None
        elif tiles.levels_meet(level, elevation):
            level = level if elevation == tiles.BRIDGE else elevation
        elif (
            level == tiles.GROUND_LEVEL
            and behaviour in tiles.OPEN_WATER
            and FieldMove.SURF in self.abilities
        ):
            cost, act, level = cost + _FIELD_MOVE, Act.USE, SURFING
        else:
            return None

        end = terrain, tile, level
        if loose:
            return cost + _FIELD_MOVE * (tile in terrain.standing), act, way, end
        if (person := terrain.standing.get(tile)) and tiles.levels_meet(
            person.elevation, elevation_of(level)
        ):
            if person.graphics == ITEM_BALL and terrain.state.then(person.script).wild:
                return cost + WILD_BATTLE, Act.SMASH, way, end  # a Pokémon, gone after its battle
            smashes = _CLEARED_BY.get(person.graphics) in self.abilities
            return (cost + _FIELD_MOVE, Act.SMASH, way, end) if smashes else None
        if behaviour in tiles.WARPS and tile in terrain.warps:
            return self._warp(terrain, tile, way)
        if behaviour in tiles.CURRENTS:
            return self._drift(end, cost, act, way)
        if behaviour in tiles.HOLES:
            fall = None if terrain.below is None else self.spot(terrain.below, tile)
            return fall and (_FIELD_MOVE, Act.LEAP, way, fall)
        if pad := terrain.pads.get(tile):
            sent = self.spot(self._reloaded(terrain, pad[0]), pad[1])
            return sent and (cost + _WARP, Act.LEAP, way, sent)
        return cost, act, way, end

    def _drift(self, spot: Spot, cost: int, act: Act, way: int) -> Move | None:
        """Follows a current to its end, or a waterfall to its top."""
        terrain, tile, level = spot
        behaviour = terrain.rows[tile[1]][tile[0]].behaviour
        climbs = behaviour == tiles.WATERFALL and way == Direction.UP
        if climbs and FieldMove.WATERFALL not in self.abilities:
            return None
        act = Act.USE if climbs or act is Act.USE else Act.LEAP
        for _ in range(_LONGEST_CURRENT):
            flow = tiles.CURRENTS.get(behaviour)
            after = flow and self._neighbour(terrain, tile, way if climbs else flow)
            if not after or after[2].blocked:
                return cost + _FIELD_MOVE * climbs, act, way, (terrain, tile, level)
            terrain, tile, (_, behaviour, elevation) = after
            if elevation == tiles.GROUND_LEVEL or (level != SURFING and elevation != tiles.BRIDGE):
                level = elevation
            cost += STEP
        return None

    def _reloaded(self, origin: Terrain, place: int) -> Terrain:
        """A warp puts a map back as it was, except that statues stay where they are."""
        stays = place == origin.place and isinstance(self.rooms.get(origin), Statues)
        return origin if stays else self[place]

    def _warp(self, origin: Terrain, start: Tile, way: int) -> Move | None:
        tile, place, arrival = origin.warps[start]
        if place == maps.DYNAMIC:
            if origin not in self.exits:
                return None
            place, arrival, tile = self.exits[origin]
        terrain = self._reloaded(origin, place)
        if 0 <= arrival < len(terrain.map.warps):
            tile = terrain.map.warps[arrival].tile
        if not (cell := terrain.cell(tile)):
            return None
        if origin.rows[start[1]][start[0]].behaviour == tiles.GEYSER:
            tile = ahead(tile, Direction.RIGHT)
        elif cell.behaviour in tiles.WAY_OUT:
            tile = ahead(tile, tiles.WAY_OUT[cell.behaviour])
        end = self.spot(terrain, tile)
        return end and (_WARP, Act.LEAP, way, end)
