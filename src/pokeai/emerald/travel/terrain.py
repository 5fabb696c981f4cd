"""A map as the story has left it: which doors are shut, who stands where, what to avoid."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from pokeai.emerald.cartridge import scripts, tiles
from pokeai.emerald.cartridge.maps import Atlas, Cell, GameMap, Layout, Template, read_templates
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.scripts import Facts, Forecast
from pokeai.emerald.cartridge.tiles import OFFSETS, Direction, Tile, ahead
from pokeai.emerald.state.field import Field
from pokeai.pathfinding.grid import Grid

# Costs are in frames.
STEP = 8
WILD_BATTLE = 700  # meeting one and running away
_TRAINER_BATTLE = 2400
_SCENE = 40
_SLIPPING_PAST = 200  # for each tile that a turning trainer watches

NURSE, ITEM_BALL, TREE, CLERK, ROCK, BOULDER = 58, 59, 82, 83, 86, 87  # graphics
ROAMING = frozenset({2, 3, 4, 5, 6, *range(0x19, 0x35)})  # movement types
MIMICS = frozenset({*range(0x35, 0x39), *range(0x3B, 0x3F)})  # who step whenever the player does
DOWN, UP, LEFT, RIGHT = Direction
#: The ways in which a trainer looks, by movement type. Any other type looks every way.
_GAZES: dict[int, Sequence[Direction]] = {
    0x07: [UP],
    0x08: [DOWN],
    0x09: [LEFT],
    0x0A: [RIGHT],
    0x0D: [DOWN, UP],
    0x0E: [LEFT, RIGHT],
    0x0F: [UP, LEFT],
    0x10: [UP, RIGHT],
    0x11: [DOWN, LEFT],
    0x12: [DOWN, RIGHT],
    0x13: [DOWN, UP, LEFT],
    0x14: [DOWN, UP, RIGHT],
    0x15: [UP, LEFT, RIGHT],
    0x16: [DOWN, LEFT, RIGHT],
} | {first + i: [way] for first in (0x40, 0x44, 0x48) for i, way in enumerate(Direction)}
_TURNING = frozenset({0x01, *range(0x0D, 0x19)})
_DEPARTMENTS = range(
    Place.LILYCOVE_CITY_DEPARTMENT_STORE_2F, Place.LILYCOVE_CITY_DEPARTMENT_STORE_5F
)
_EVENTFUL = sorted({*tiles.CURRENTS, *tiles.LEDGES, *tiles.HOLES, *tiles.BIKES_ONLY})
_WALL_BITS = np.array([sum(1 << d - 1 for d in tiles.WALLS.get(b, ())) for b in range(256)])


class Terrain:
    """`state` holds the flags and variables as they are, or will be, while the player is here."""

    def __init__(
        self, game_map: GameMap, layout: Layout, people: Sequence[Template], state: Forecast
    ) -> None:
        self.map, self.layout, self.state = game_map, layout, state
        self.place = game_map.place
        self.rows = layout.rows
        self.height, self.width = layout.cells.shape
        self.people = [self._grounded(p) for p in people if not state.flag(p.hide_flag)]
        #: Those who stay put. The walker dodges the others as it meets them.
        self.standing = {p.tile: p for p in self.people if p.movement not in ROAMING}
        self.warps = {warp.tile: warp for warp in reversed(game_map.warps)}
        self.triggers = [t for t in game_map.triggers if state.var(t.var) == t.value]
        self.scenes = {t.tile: state.then(t.script) for t in reversed(self.triggers)}
        # A scene that does not disarm its trigger is a fixture: it sends the player away, or back.
        fixtures = {
            t.tile: scene
            for t in self.triggers
            if (scene := self.scenes[t.tile]).var(t.var) == t.value
        }
        self.pads = {tile: scene.warp for tile, scene in fixtures.items() if scene.warp}
        self.barriers = {tile for tile, s in fixtures.items() if s.moves_player and not s.warp}
        #: The turning trainers who may see each tile, and which way they then face.
        self.watchers: dict[Tile, dict[int, int]] = {}
        self.tolls = self._tolls()
        self.wild_tolls = [0] * 256
        for kinds, rate in (
            (tiles.GRASS, game_map.grass_rate),
            (tiles.WILD_WATER, game_map.water_rate),
        ):
            for behaviour in kinds:
                self.wild_tolls[behaviour] = rate * WILD_BATTLE // 180

    @classmethod
    def on_arrival(cls, atlas: Atlas, place: int, facts: Facts) -> "Terrain":
        """The map as it would be if the player came in now."""
        game_map = atlas[place]
        state = Forecast(atlas.rom, facts, on_arrival=True)
        for moment in (scripts.ON_TRANSITION, scripts.ON_LOAD, scripts.ON_RESUME):
            state.run(game_map.scripts.get(moment, 0))
        layout = atlas.layout(state.layout) if state.layout else game_map.layout
        if state.metatiles:
            layout = layout.with_metatiles(state.metatiles)
        people = [
            person._replace(
                tile=state.positions.get(person.local_id, person.tile),
                movement=state.movements.get(person.local_id, person.movement),
            )
            for person in game_map.people
        ]
        return cls(game_map, layout, people, state)

    @classmethod
    def live(cls, atlas: Atlas, field: Field, frozen: bool = False) -> "Terrain":
        """The map that the player is on. If `frozen`, those who walk about count as standing."""
        game_map = atlas[field.map]
        state = Forecast(atlas.rom, field).run(game_map.scripts.get(scripts.ON_RESUME, 0))
        state.flags.clear()
        state.vars.clear()
        layout = Layout(field.cells(), atlas.layout(field.layout_id).behaviours)
        near = {person.local_id: person for person in field.people()}
        people = [
            person._replace(tile=seen.tile, elevation=seen.elevation, hide_flag=0)
            if (seen := near.get(person.local_id))
            else person
            for person in read_templates(field.templates(len(game_map.people)))
        ]
        if frozen:
            people = [p._replace(movement=0) if p.local_id in near else p for p in people]
        return cls(game_map, layout, people, state)

    def _grounded(self, person: Template) -> Template:
        """People take the level of the floor that they stand on, whatever the map gives them."""
        cell = self.cell(person.tile)
        if not cell or cell.blocked or tiles.levels_meet(cell.elevation, person.elevation):
            return person
        return person._replace(elevation=cell.elevation)

    def cell(self, tile: Tile) -> Cell | None:
        x, y = tile
        return self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else None

    def where(self, behaviours: Collection[int]) -> list[Tile]:
        found = np.argwhere(np.isin(self.layout.behaviour, list(behaviours)))
        return [(x, y) for y, x in found.tolist()]

    def beside(self, tile: Tile, elevation: int = tiles.ANY_LEVEL) -> dict[Tile, int]:
        """Where to stand, and which way to face, for A to reach `tile`."""
        stands = {}
        for facing in OFFSETS:
            stand = ahead(tile, facing, -1)
            if (cell := self.cell(stand)) and cell.behaviour == tiles.COUNTER:
                stand = ahead(tile, facing, -2)
            if (cell := self.cell(stand)) and tiles.levels_meet(cell.elevation, elevation):
                stands[stand] = facing
        return stands

    @cached_property
    def trainers(self) -> dict[int, int]:
        """The number of each trainer who is still to be beaten, by local id."""
        fights = {p.local_id: self.state.then(p.script) for p in self.people if p.is_trainer}
        return {local_id: fight.trainers[0] for local_id, fight in fights.items() if fight.trainers}

    @cached_property
    def has_cracks(self) -> bool:
        return self.map.allows_cycling and bool(self.where([tiles.CRACKED_FLOOR]))

    @cached_property
    def stocks(self) -> dict[int, list[int]]:
        """What each clerk sells, by local id."""
        clerks = [p for p in self.people if p.graphics == CLERK or self.place in _DEPARTMENTS]
        return {p.local_id: stock for p in clerks if (stock := self.state.then(p.script).stock)}

    @cached_property
    def frame_scripts(self) -> list[tuple[int, int, int]]:
        table = self.map.scripts.get(scripts.ON_FRAME)
        return self.state.frame_scripts(table) if table else []

    @cached_property
    def below(self) -> int | None:
        """The map to which holes lead."""
        falls = (self.state.then(script).hole for _, _, script in self.frame_scripts)
        return self.state.hole or next(filter(None, falls), None)

    @cached_property
    def grid(self) -> Grid:
        """The tiles on which nothing happens but walking, for the A* core."""
        behaviour = self.layout.behaviour
        passable = ~self.layout.blocked & ~np.isin(behaviour, _EVENTFUL)
        warps = [t for t in self.warps if (c := self.cell(t)) and c.behaviour in tiles.WARPS]
        for x, y in filter(self.cell, (*self.standing, *self.barriers, *self.pads, *warps)):
            passable[y, x] = False
        cost = STEP + np.array(self.wild_tolls)[behaviour]
        for (x, y), toll in self.tolls.items():
            cost[y, x] += toll
        return Grid(passable, cost, elevation=self.layout.elevation, walls=_WALL_BITS[behaviour])

    def _tolls(self) -> dict[Tile, int]:
        """What scenes and trainers add to the cost of a tile."""
        tolls = Counter[Tile]()
        for tile, scene in self.scenes.items():
            if self.cell(tile):
                tolls[tile] += _SCENE + _TRAINER_BATTLE * len(scene.trainers)
        for person in self.people:
            if person.local_id in self.trainers:
                gazes = _GAZES.get(person.movement, list(Direction))
                for direction in gazes:
                    for distance in range(1, person.sight + 1):
                        tile = ahead(person.tile, direction, distance)
                        if not (cell := self.cell(tile)) or cell.blocked:
                            break
                        if person.movement in _TURNING:
                            self.watchers.setdefault(tile, {})[person.local_id] = direction
                            tolls[tile] += _SLIPPING_PAST
                        else:
                            tolls[tile] += _TRAINER_BATTLE // len(gazes)
        return dict(tolls)
