"""Where each wild Pokémon lives, how it is met there, and where to stand for that."""

import enum
import itertools
from collections import Counter
from collections.abc import Collection

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.tables import LAND_ODDS, WATER_ODDS, Tables
from pokeai.emerald.cartridge.tiles import Tile
from pokeai.emerald.jobs.gifts import Gift
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.routes import Aim, Target
from pokeai.emerald.travel.terrain import ROCK, Terrain


class Way(enum.Enum):
    WALKING = enum.auto()
    SURFING = enum.auto()
    ROCK_SMASH = enum.auto()
    OLD_ROD = enum.auto()
    GOOD_ROD = enum.auto()
    SUPER_ROD = enum.auto()
    FIXED = enum.auto()


RODS = {
    Way.OLD_ROD: Gift(262, Place.DEWFORD_TOWN, 3),
    Way.GOOD_ROD: Gift(263, Place.ROUTE118, 13),
    Way.SUPER_ROD: Gift(264, Place.MOSSDEEP_CITY_HOUSE3, 1),
}
FEEBAS = 328
_ROD_ODDS = zip(RODS, ((70, 30), (60, 20, 20), (40, 40, 15, 4, 1)), strict=True)
#: A map's four tables: the way to meet each slot, and its chance in percent.
_SLOTS = (
    [(Way.WALKING, percent) for percent in LAND_ODDS],
    [(Way.SURFING, percent) for percent in WATER_ODDS],
    [(Way.ROCK_SMASH, percent) for percent in WATER_ODDS],
    [(rod, percent) for rod, odds in _ROD_ODDS for percent in odds],
)
#: The Pokémon that stand on a map, by National Pokédex number.
_FIXED = {
    100: [Place.NEW_MAUVILLE_INSIDE],
    101: [Place.AQUA_HIDEOUT_B1F],
    151: [Place.FARAWAY_ISLAND_INTERIOR],
    185: [Place.BATTLE_FRONTIER_OUTSIDE_EAST],
    249: [Place.NAVEL_ROCK_BOTTOM],
    250: [Place.NAVEL_ROCK_TOP],
    352: [Place.ROUTE119, Place.ROUTE120],
    377: [Place.DESERT_RUINS],
    378: [Place.ISLAND_CAVE],
    379: [Place.ANCIENT_TOMB],
    382: [Place.MARINE_CAVE_END],
    383: [Place.TERRA_CAVE_END],
    384: [Place.SKY_PILLAR_TOP],
    386: [Place.BIRTH_ISLAND_EXTERIOR],
}
SELF_DESTRUCTING = (101,)  # of those, the ones that are not legendary and know such a move
ROAMERS = (380, 381)
_N_FEEBAS_SPOTS, _N_RIVER_TILES, _UNREACHABLE_SPOTS = 6, 447, (1, 2, 3)


def habitats(species: int, atlas: Atlas, tables: Tables) -> dict[Way, dict[int, float]]:
    """For each way and map, the share of the Pokémon met that are of this species."""
    found: dict[Way, Counter[int]] = {way: Counter() for way in Way}
    headers = itertools.takewhile(
        lambda header: header[0] != 0xFF, atlas.table("BBxx4I", at.ENCOUNTER_HEADERS, 256)
    )
    seen = set()
    for group, index, *infos in headers:
        if (place := group << 8 | index) in seen:
            continue  # Altering Cave's other tables were for an event that never came
        seen.add(place)
        for info, slots in zip(infos, _SLOTS, strict=True):
            rows = atlas.table("xxH", atlas.unpack("4xI", info)[0], len(slots)) if info else ()
            for (met,), (way, percent) in zip(rows, slots, strict=False):
                found[way][place] += percent * (met == species)
    if species == FEEBAS:
        for rod in RODS:
            found[rod][Place.ROUTE119] += 50
    found[Way.FIXED].update(dict.fromkeys(_FIXED.get(tables.species(species).number, ()), 100))
    shares = {way: {place: n / 100 for place, n in (+maps).items()} for way, maps in found.items()}
    return {way: maps for way, maps in shares.items() if maps}


def haunts(species: int, way: Way, places: Collection[int], trend: int) -> Target:
    """Where to stand and face. `trend` is the number from which the save draws Feebas's tiles."""

    def target(terrain: Terrain) -> dict[Tile, Aim]:
        if terrain.place not in places:
            return {}
        if way is Way.FIXED:
            found = targets.anyone(lambda land, p: land.state.then(p.script).wild == species)
        elif way is Way.ROCK_SMASH:
            found = targets.anyone(lambda _, thing: thing.graphics == ROCK)
        elif way in RODS:
            is_feebas = (species, terrain.place) == (FEEBAS, Place.ROUTE119)
            water = feebas_tiles(terrain, trend) if is_feebas else terrain.where(tiles.OPEN_WATER)
            return _banks(terrain, water)
        else:
            kinds = tiles.WILD_WATER if way is Way.SURFING else tiles.GRASS
            found = targets.wilds(terrain.place, kinds)
        return dict(found(terrain))

    return target


def feebas_tiles(river: Terrain, trend: int) -> list[Tile]:
    """The game numbers the water in reading order, and draws six of the numbers."""
    water = river.where(tiles.WATER - {tiles.WATERFALL})
    spots: list[int] = []
    while len(spots) < _N_FEEBAS_SPOTS:
        trend = (1103515245 * trend + 12345) % 2**32
        if (spot := (trend >> 16) % _N_RIVER_TILES or _N_RIVER_TILES) not in _UNREACHABLE_SPOTS:
            spots.append(spot)
    return [water[spot - 1] for spot in spots if spot <= len(water)]


def _banks(terrain: Terrain, water: Collection[Tile]) -> dict[Tile, Aim]:
    """A rod is cast from level ground, or from still water."""
    aims = {}
    for tile in water:
        there = terrain.cell(tile)
        if not there or there.blocked or there.elevation != tiles.SEA_LEVEL:
            continue
        for way in tiles.OFFSETS if tile not in terrain.standing else ():
            if here := terrain.cell(stand := tiles.ahead(tile, way, -1)):
                is_afloat = here.elevation == tiles.SEA_LEVEL and here.behaviour in tiles.WILD_WATER
                is_level = (
                    here.elevation == tiles.GROUND_LEVEL and here.behaviour not in tiles.WALLS
                )
                if is_afloat or is_level:
                    aims[stand] = Aim(way, elevation=here.elevation)
    return aims
