"""The things that a route can lead to."""

from collections.abc import Callable, Collection

from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.maps import Template
from pokeai.emerald.cartridge.tiles import OFFSETS, Direction, Tile, ahead
from pokeai.emerald.travel.routes import Aim, Target
from pokeai.emerald.travel.terrain import ITEM_BALL, NURSE, Terrain


def _on(place: int, target: Target) -> Target:
    return lambda terrain: target(terrain) if terrain.place == place else {}


def anywhere_in(place: int) -> Target:
    return _on(place, lambda terrain: dict.fromkeys(terrain.where(range(256)), Aim()))


def tile_of(place: int, tile: Tile) -> Target:
    return _on(place, lambda _: {tile: Aim()})


def anyone(test: Callable[[Terrain, Template], bool]) -> Target:
    return lambda terrain: {
        stand: Aim(facing, person.local_id, person.elevation)
        for person in terrain.people
        if test(terrain, person)
        for stand, facing in terrain.beside(person.tile, person.elevation).items()
    }


def person(place: int, local_id: int) -> Target:
    return _on(place, anyone(lambda _, someone: someone.local_id == local_id))


def sign(place: int, index: int) -> Target:
    return _on(place, lambda terrain: _facing(terrain, terrain.map.signs[index].tile))


def trigger(place: int, var: int) -> Target:
    """The tiles that start a scene of the story, given the variable that they watch."""
    return _on(place, lambda terrain: {t.tile: Aim() for t in terrain.triggers if t.var == var})


def nurse() -> Target:
    return anyone(lambda _, someone: someone.graphics == NURSE)


def trainer(number: int) -> Target:
    return anyone(lambda terrain, someone: terrain.trainers.get(someone.local_id) == number)


def computer(terrain: Terrain) -> dict[Tile, Aim]:
    if all(someone.graphics != NURSE for someone in terrain.people):
        return {}
    return {ahead(pc, Direction.DOWN): Aim(Direction.UP) for pc in terrain.where([tiles.PC])}


def item(numbers: Collection[int]) -> Target:
    """In a ball, or hidden."""
    balls = anyone(lambda t, p: p.graphics == ITEM_BALL and t.state.then(p.script).found in numbers)

    def target(terrain: Terrain) -> dict[Tile, Aim]:
        aims = dict(balls(terrain))
        for hidden in terrain.map.hidden_items:
            if hidden.item in numbers and not terrain.state.flag(hidden.flag):
                aims |= _facing(terrain, hidden.tile, hidden.elevation)
        return aims

    return target


def wilds(place: int, behaviours: Collection[int]) -> Target:
    """Tiles with wild Pokémon, each with the direction of another such tile."""

    def target(terrain: Terrain) -> dict[Tile, Aim]:
        taken = {*terrain.standing, *terrain.tolls, *terrain.warps}
        wild = {
            tile: cell
            for tile in terrain.where(behaviours)
            if (cell := terrain.cell(tile)) and not cell.blocked and tile not in taken
            if terrain.wild_tolls[cell.behaviour]
        }
        return {
            tile: Aim(way)
            for tile, cell in wild.items()
            for way in OFFSETS
            if wild.get(ahead(tile, way)) == cell
        }

    return _on(place, target)


def _facing(terrain: Terrain, tile: Tile, elevation: int = tiles.ANY_LEVEL) -> dict[Tile, Aim]:
    return {stand: Aim(facing) for stand, facing in terrain.beside(tile, elevation).items()}
