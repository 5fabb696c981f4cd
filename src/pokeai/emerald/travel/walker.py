"""Getting the player somewhere: planning a route, following it, and planning again if need be."""

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.places import name_of
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.cartridge.tiles import OFFSETS, Direction, Tile, ahead
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.scenes import YES, BlackedOut, Scenes
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.puzzles import Boulders
from pokeai.emerald.travel.region import FERRIES, SURFING, Act, Region
from pokeai.emerald.travel.routes import Aim, NoRoute, Planner, Step, Target
from pokeai.emerald.travel.terrain import MIMICS, STEP, Terrain

__all__ = ["BlackedOut", "NoRoute", "Walker"]

_BUTTONS: dict[int, int] = {way: Button[way.name] for way in Direction}
_WAYS = {offset: way for way, offset in OFFSETS.items()}
_STRENGTH_IN_USE, _REPEL = 0x889, 0x4021
_PATIENCE = 120  # frames to wait for somebody to move
_MAX_PLANS_FROM_A_TILE = 12
_MAX_PACES = 2000


class Companions(Protocol):
    """What the walker needs of the team."""

    def knows(self, move: int, /) -> bool: ...
    def fly(self, section: int, /) -> None: ...


class Walker:
    """Every method that moves plays the battles and dialogue that it meets on the way.

    They raise NoRoute if the place is out of reach, and BlackedOut if the party is wiped out.
    """

    def __init__(self, scenes: Scenes, atlas: Atlas, team: Companions) -> None:
        self.scenes, self.atlas, self._team = scenes, atlas, team
        self.controls, self.field = scenes.controls, scenes.field
        #: Called whenever the player is free again after being stopped on the way, and on
        #: first meeting a map's wild Pokémon with no Repel.
        self.on_pause: Callable[[], object] = lambda: None
        self._last_wilds: int | None = None
        self._planner: tuple[int, Planner] | None = None

    # Errands

    def settle(self, answers: Sequence[int] = ()) -> None:
        self.scenes.settle(answers)

    def go_to(self, place: int, tile: Tile | None = None) -> None:
        self.visit(targets.anywhere_in(place) if tile is None else targets.tile_of(place, tile))

    def talk_to(
        self, place: int, local_id: int, answers: Sequence[int] = (), settle: bool = True
    ) -> None:
        self.visit(targets.person(place, local_id), answers, settle)

    def heal(self) -> None:
        self.visit(targets.nurse(), [YES])

    def use_pc(self) -> None:
        """Returns as the nearest Pokémon Center's PC starts up."""
        self.visit(targets.computer, settle=False)

    def fight(self, trainer: int) -> None:
        self.visit(targets.trainer(trainer), done=lambda: self.field.has_beaten(trainer))

    def pick_up(self, items: Collection[int], within: int | None = None) -> bool:
        """Fetches the nearest of these items from a ball or a hiding place, if there is one."""
        if self.frames_until(targets.item(items), within) is None:
            return False
        self.visit(targets.item(items))
        return True

    def approach(self, target: Target, frames: int) -> None:
        """Stops about that many frames short of `target`, or outside its puzzle room."""
        terrain, tile, _ = self.planner.short_of(target, frames)
        self.go_to(terrain.place, tile)

    def pace(self, place: int, water: bool = False) -> None:
        """Goes to and fro among the wild Pokémon of `place` until one battle has been played."""
        way = self._reach(targets.wilds(place, tiles.WILD_WATER if water else tiles.GRASS)).facing
        handled = self.scenes.n_handled
        for _ in range(_MAX_PACES):
            if self._step(way):
                way = tiles.OPPOSITE[way]
            elif self.scenes.settle() and self.scenes.n_handled > handled:
                return
        raise Stalled(f"met no wild Pokémon in {name_of(place)}")

    def face(self, target: Target) -> bool:
        """Stands as `target` says, and presses nothing. False if the game has taken over."""
        return self._face(self._reach(target).facing or self.field.facing)

    def visit(
        self,
        target: Target,
        answers: Sequence[int] = (),
        settle: bool = True,
        done: Callable[[], bool] = lambda: False,
    ) -> None:
        """Goes to the nearest tile of `target` and does what it says, unless `done` comes first."""
        for _ in range(_MAX_PLANS_FROM_A_TILE):
            aim = self._reach(target, done)
            if done() or not aim.facing:
                return
            if self._address(aim):
                if settle:
                    self.scenes.settle(answers)
                return
        raise Stalled(f"nobody answers in {name_of(self.field.map)}")

    # Questions, which take no game time

    @property
    def planner(self) -> Planner:
        frame = self.controls.emulator.frame
        if self._planner is None or self._planner[0] != frame:
            self._planner = frame, self._new_planner()
        return self._planner[1]

    def moves_needed(self, target: Target, moves: Sequence[int]) -> list[int]:
        """Those of the field moves that the team lacks, and that every way to `target` takes."""
        needed = [move for move in moves if not self._team.knows(move)]
        for move in needed[::-1]:
            rest = [other for other in needed if other != move]
            if self.destination(target, rest) is not None:
                needed = rest
        return needed

    def destination(self, target: Target, learnt: Collection[int] = ()) -> int | None:
        """The map where the route would end, if the team could use those field moves too."""
        planner = self._new_planner(learnt=learnt) if learnt else self.planner
        if not (match := next(planner.matches(target), None)):
            return None
        place = match[1][0].place
        if FieldMove.ROCK_SMASH in planner.region.abilities:
            return place
        # Boulders are worked out only on arrival, and a rock may stand where one has to go.
        rooms = (planner.region.rooms.get(end[0]) for _, _, end in planner.search.path(match[1]))
        return None if any(isinstance(r, Boulders) and r.is_mixed for r in rooms) else place

    def _new_planner(self, frozen: bool = False, learnt: Collection[int] = ()) -> Planner:
        field = self.field
        region = Region(self.atlas, field, [move for move in FieldMove if self._team.knows(move)])
        region.abilities.update(map(FieldMove, learnt))
        here = region.add(Terrain.live(self.atlas, field, frozen))
        region.exits[here] = field.dynamic_warp
        level = SURFING if field.is_surfing else field.elevation
        return Planner(region, (here, field.position, level))

    def frames_until(self, target: Target, within: int | None = None) -> int | None:
        """The cost of the route there, battles included, or None if there is none."""
        return next((cost for cost, _, _ in self.planner.matches(target, within)), None)

    def frames_to(self, place: int, within: int | None = None) -> int | None:
        return self.frames_until(targets.anywhere_in(place), within)

    def marts_near(self, frames: int) -> list[list[int]]:
        """What each clerk sells, nearest first."""
        target = targets.anyone(lambda terrain, person: person.local_id in terrain.stocks)
        found = {
            (terrain.place, aim.local_id): terrain.stocks[aim.local_id]
            for _, (terrain, _, _), aim in self.planner.matches(target, frames)
        }
        return list(found.values())

    @property
    def in_grass(self) -> bool:
        """Whether wild Pokémon live on this tile, be it grass, cave or sea."""
        game_map, behaviour = self.atlas[self.field.map], self.field.underfoot
        return bool(
            (game_map.grass_rate and behaviour in tiles.GRASS)
            or (game_map.water_rate and behaviour in tiles.WILD_WATER)
        )

    def trainers_near(self, frames: int) -> list[tuple[int, int]]:
        """The unbeaten trainers who can be walked up to, and the frames to each, nearest first."""
        target = targets.anyone(lambda t, p: p.local_id in t.trainers and p.movement not in MIMICS)
        found: dict[int, int] = {}
        for cost, (terrain, _, _), aim in self.planner.matches(target, frames):
            found.setdefault(terrain.trainers[aim.local_id], cost)
        return list(found.items())

    # Following a route

    @property
    def _here(self) -> tuple[int, Tile]:
        return self.field.map, self.field.position

    def _reach(self, target: Target, done: Callable[[], bool] = lambda: False) -> Aim:
        plans = Counter[tuple[int, Tile]]()
        self.scenes.settle()
        while not done():
            plans[self._here] += 1
            if plans[self._here] > _MAX_PLANS_FROM_A_TILE:
                raise Stalled(
                    f"cannot get on from {self.field.position} in {name_of(self.field.map)}"
                )
            steps, aim = self.planner.route(target)
            if plans[self._here] > 1:  # somebody may be in the way, and waiting for us in turn
                with contextlib.suppress(NoRoute):
                    steps, aim = self._new_planner(frozen=True).route(target)
            arrived = self._follow(steps, done)
            if self._pause() and arrived and aim is not None:
                return aim
            if arrived and aim == Aim():  # a scene began on the last tile
                break
        return Aim()

    def _pause(self) -> bool:
        """Comes to a stop and plays whatever turns up. False if that has moved the player."""
        before = self._here
        if self.scenes.settle() | self._entered_wilds():
            self._last_wilds = self.field.map if self.in_grass else None
            self.on_pause()
        return before == self._here

    def _entered_wilds(self) -> bool:
        """True once for each map's grass: the moment for a Repel."""
        return self._last_wilds != self.field.map and self.in_grass and not self.field.var(_REPEL)

    def _follow(self, steps: list[Step], done: Callable[[], bool]) -> bool:
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            if step.act is Act.WALK and following and following.act in (Act.WALK, Act.RIDE):
                continue  # the A* core finds its own way to the end of a stretch
            while not self._take(step):
                if self.field.has_control or not self._pause() or done():
                    return False
            terrain, tile, _ = step.end
            if self._here != (terrain.place, tile):
                return False
        return True

    def _take(self, step: Step) -> bool:
        """False if something came in between, so that the step is still to be taken."""
        act, way, (terrain, tile, _) = step
        if act is Act.WALK:
            return self._walk(terrain, tile)
        if act is Act.STEP:
            return self._step(way)
        if act is Act.LEAP:
            return self._leap(way)
        if not self._pause():
            return False
        match act:
            case Act.SMASH:
                rock = ahead(self.field.position, way)
                if any(thing.tile == rock for thing in self.field.people()) and not self._use(way):
                    return False
                return self._step(way)
            case Act.PUSH:
                if not self.field.flag(_STRENGTH_IN_USE) and not self._use(way):
                    return False
                return self._leap(way)
            case Act.USE:
                return self._use(way)
            case Act.RIDE:
                ferry = FERRIES[self.field.map][way]
                self.talk_to(self.field.map, ferry.local_id, [ferry.answer])
            case Act.FLY:
                self._team.fly(way)
                self.scenes.settle()
            case _:
                self._start_script(Button.A if act is Act.DIVE else Button.B)
                self.scenes.settle([YES])
        return True

    def _walk(self, terrain: Terrain, goal: Tile) -> bool:
        field, waited = self.field, 0
        while (here := field.position) != goal:
            if self._entered_wilds() and not self._pause():
                return False
            people = [
                tile
                for person in field.people()
                if tiles.levels_meet(person.elevation, field.elevation)
                for tile in (person.tile, person.last_tile)
                if tile != here and terrain.cell(tile)
            ]
            path = terrain.grid.path(here, goal, blocked=people, level=field.elevation)
            if not (path and self._step(_WAYS[path[1][0] - here[0], path[1][1] - here[1]])):
                waited += STEP if path is None else _PATIENCE // 4
                if not field.has_control or waited > _PATIENCE:
                    return False
                self.controls.wait(STEP * (path is None))
        return True

    def _press(self, way: int) -> bool:
        """Holds a direction until the player moves or the game takes over."""
        field = self.field
        runs = not (field.is_cycling or self.atlas[field.map].is_underwater)  # B means more there
        buttons = _BUTTONS[way] | Button.B * runs
        start = field.position
        for _ in range(6 * STEP):
            self.controls.hold(buttons)
            if field.position != start:
                self.controls.hold(buttons, STEP - 3)  # safely inside the shortest step
                if field.is_cycling:  # as a saved game may be: keep it from gathering speed
                    self._stop()
                return True
            if not field.has_control:
                break
        return False

    def _step(self, way: int) -> bool:
        return self.field.has_control and self._press(way)

    def _leap(self, way: int) -> bool:
        """Starts from a standstill, so that whatever takes over is this step's doing."""
        if not self._pause() or not self._face(way):
            return False
        self._press(way)
        self.scenes.settle()
        return True

    def _face(self, way: int) -> bool:
        """A turn can start a wild battle, which is left for the caller to play."""
        if self.field.facing != way:
            self.controls.hold(_BUTTONS[way])
            self._stop()
        return self.field.has_control

    def _stop(self) -> None:
        field = self.field
        self.controls.wait(2)
        self.controls.wait_until(lambda: field.is_free or not field.has_control, "a standstill")

    def _start_script(self, button: int) -> None:
        self.controls.press_until(button, lambda: not self.field.has_control, "an answer", 60)

    def _use(self, way: int) -> bool:
        if not self._face(way):
            return False
        self._start_script(Button.A)
        self.scenes.settle([YES])
        return True

    def _address(self, aim: Aim) -> bool:
        """Presses A at the aim. A person who walks about is awaited for a while."""
        field = self.field
        for _ in range(_PATIENCE):
            facing: int | None = aim.facing
            if aim.local_id:
                terrain = Terrain.live(self.atlas, field)
                seen = [p for p in terrain.people if p.local_id == aim.local_id]
                facing = terrain.beside(seen[0].tile).get(field.position) if seen else None
            if facing and facing != field.facing:
                self._face(facing)
            elif facing:
                self.controls.tap(Button.A)
                if not field.has_control:
                    return True
            else:
                self.controls.wait(2)
            if not field.has_control:
                break
        return False
