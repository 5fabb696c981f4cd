"""The player's real surroundings, found by the route planner as decisions ask about them."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.tiles import Tile
from pokeai.emerald.deciding import training
from pokeai.emerald.deciding.world import Boxes, Spot
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.state.pokemon import read_boxes
from pokeai.emerald.story import Goal
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.routes import Aim
from pokeai.emerald.travel.terrain import Terrain
from pokeai.emerald.travel.walker import Walker


class Scout:
    """Answers for the present frame, whenever it was made."""

    def __init__(self, walker: Walker, menus: Menus) -> None:
        self._walker, self._menus = walker, menus

    def has_center(self, within: int) -> bool:
        return self._walker.frames_until(targets.nurse(), within) is not None

    def has_item(self, items: Collection[int], within: int) -> bool:
        return self._walker.frames_until(targets.item(items), within) is not None

    def wakes_within(self, frames: int) -> bool:
        """Whether the town to which a blackout leads is so near."""
        return self._walker.frames_to(self._walker.field.last_center, frames) is not None

    def frames_to(self, goal: Goal, within: int) -> int | None:
        """None also for a side goal that is done, or whose prerequisite is not."""
        field = self._walker.field
        if goal.is_done(field) or (goal.after and not goal.after(field)):
            return None
        return self._walker.frames_until(goal.target, within)

    def wild_of(self, goal: Goal) -> tuple[int, int] | None:
        scene = goal.foresee(self._walker.planner.region[goal.place])
        return (scene.wild, scene.wild_level) if scene.wild else None

    def stocks(self, within: int) -> Sequence[list[int]]:
        return self._walker.marts_near(within)

    def trainers(self, within: int) -> Mapping[int, int]:
        return dict(self._walker.trainers_near(within))

    def spots(self, within: int) -> Mapping[Spot, int]:
        found: dict[Spot, int] = {}
        for in_water in (False, True):
            matches = self._walker.planner.matches(partial(self._wild_tiles, in_water), within)
            for frames, (terrain, _, _), _ in matches:
                found.setdefault((terrain.place, in_water), frames)
        return found

    def _wild_tiles(self, in_water: bool, terrain: Terrain) -> Mapping[Tile, Aim]:
        if (terrain.place, in_water) not in training.wilds(self._menus.tables):
            return {}
        return targets.wilds(terrain.place, tiles.WILD_WATER if in_water else tiles.GRASS)(terrain)

    def moves_needed(self, goal: Goal, moves: Sequence[int]) -> Sequence[int]:
        return self._walker.moves_needed(goal.target, moves)

    def in_grass(self) -> bool:
        return self._walker.in_grass

    def in_gym(self) -> bool:
        return self._walker.atlas[self._walker.field.map].is_gym

    def boxes(self) -> Boxes:
        return self._menus.whole(lambda: read_boxes(self._menus.emulator, self._menus.tables))
