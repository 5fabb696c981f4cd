"""Getting the player somewhere: planning a route, following it, and planning again if need be."""

import contextlib
import itertools
import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Protocol

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.places import name_of
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.cartridge.tiles import OFFSETS, Tile, ahead
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.scenes import YES, BlackedOut, Scenes
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.gait import HORIZON, Course, Gait
from pokeai.emerald.travel.puzzles import Boulders
from pokeai.emerald.travel.region import FERRIES, SURFING, Act, Region
from pokeai.emerald.travel.routes import Aim, NoRoute, Planner, Step, Target
from pokeai.emerald.travel.terrain import MIMICS, STEP, Terrain

__all__ = ["BlackedOut", "NoRoute", "Walker"]

_WAYS = {offset: way for way, offset in OFFSETS.items()}
_STRENGTH_IN_USE, _REPEL = 0x889, 0x4021
_PATIENCE = 120  # frames to wait for somebody to move
_MAX_PLANS_FROM_A_TILE = 12
_MAX_PACES = 2000
_CLOSE_BY = 6  # tiles
_LONGEST_WATCH = 600  # frames


class Companions(Protocol):
    """What the walker needs of the team."""

    def knows(self, move: int, /) -> bool: ...
    def fly(self, section: int, /) -> None: ...
    def may_escape(self) -> bool: ...
    def escape(self) -> None: ...


class Walker:
    """Every method that moves plays the battles and dialogue that it meets on the way.

    They raise NoRoute if the place is out of reach, and BlackedOut if the party is wiped out.
    """

    def __init__(self, scenes: Scenes, atlas: Atlas, team: Companions) -> None:
        self.scenes, self.atlas, self._team = scenes, atlas, team
        self.controls, self.field = scenes.controls, scenes.field
        #: Called whenever the player is free again after being stopped on the way, on first
        #: meeting a map's wild Pokémon with no Repel, and on nearing a trainer who is wanted.
        self.on_pause: Callable[[], object] = lambda: None
        #: Whether a trainer who turns is to be slipped past, or has experience that is wanted.
        self.avoids: Callable[[int], bool] = lambda trainer: True
        self._sighted: set[int] = set()
        self._gait = Gait(self.controls, atlas)
        self._last_wilds: int | None = None
        self._planned_at: object = None
        self._planners: dict[frozenset[int], Planner] = {}  # by the moves supposed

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
        self._gait.suit(Course())
        for _ in range(_MAX_PACES):
            if self._gait.step(way):
                way = tiles.OPPOSITE[way]
            elif self.scenes.settle() and (
                self.scenes.n_handled > handled or self.field.map != place  # a safari's time is up
            ):
                return
        raise Stalled(f"met no wild Pokémon in {name_of(place)}")

    def face(self, target: Target) -> bool:
        """Stands as `target` says, and presses nothing. False if the game has taken over."""
        return self._gait.face(self._reach(target).facing or self.field.facing)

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
        return self._supposing(frozenset())

    def _supposing(self, learnt: frozenset[int]) -> Planner:
        moment = self.controls.emulator.frame, self._may_escape
        if self._planned_at != moment:
            self._planned_at, self._planners = moment, {}
        if learnt not in self._planners:
            self._planners[learnt] = self._new_planner(learnt=learnt)
        return self._planners[learnt]

    @property
    def _may_escape(self) -> bool:
        return self.atlas[self.field.map].allows_escape and self._team.may_escape()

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
        planner = self._supposing(frozenset(learnt))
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
        moves = [move for move in FieldMove if self._team.knows(move)]
        region = Region(self.atlas, field, moves, self._gait.has_bike)
        region.abilities.update(map(FieldMove, learnt))
        here = region.add(Terrain.live(self.atlas, field, frozen))
        region.exits[here] = field.dynamic_warp
        if self._may_escape:
            place, _, tile = field.escape_warp
            region.escape = place, tile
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

    def _pause(self, is_expected: bool = False) -> bool:
        """Comes to a stop and plays whatever turns up. False if that has moved the player.

        An expected scene, such as a door's, is no cause for `on_pause` unless it held a battle.
        """
        before, handled = self._here, self.scenes.n_handled
        self._gait.brake()
        was_stopped = self.scenes.settle() and (not is_expected or self.scenes.n_handled > handled)
        if was_stopped or (not is_expected and self._entered_wilds()):
            self._last_wilds = self.field.map if self.in_grass else None
            self.on_pause()
        return before == self._here

    def _entered_wilds(self) -> bool:
        """True once for each map's grass: the moment for a Repel."""
        return self._last_wilds != self.field.map and self.in_grass and not self.field.var(_REPEL)

    def _follow(self, steps: list[Step], done: Callable[[], bool]) -> bool:
        for i, step in enumerate(steps, 1):
            after = steps[i : i + HORIZON]
            if step.act is Act.WALK and after and after[0].act in (Act.WALK, Act.RIDE):
                continue  # the A* core finds its own way to the end of a stretch
            while not self._take(step, after):
                if self.field.has_control or not self._pause() or done():
                    return False
            terrain, tile, _ = step.end
            if self._here != (terrain.place, tile):
                return False
        return True

    def _take(self, step: Step, after: Sequence[Step]) -> bool:
        """False if something came in between, so that the step is still to be taken."""
        act, way, (terrain, tile, _) = step
        if act is Act.WALK:
            return self._walk(terrain, tile, after)
        if act is Act.STEP:
            return self._step([step, *after])
        if self._is_doorway(step):  # which needs no stop first
            start = self._here
            self._gait.step(way, Course((way,), rolls_on=True))
            self._pause(is_expected=True)
            return self._here != start
        if not self._pause():
            return False
        match act:
            case Act.LEAP | Act.DROP:
                return self._leap(way)
            case Act.SMASH:
                rock = ahead(self.field.position, way)
                if any(thing.tile == rock for thing in self.field.people()) and not self._use(way):
                    return False
                return self._gait.step(way)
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
            case Act.ESCAPE:
                self._team.escape()
                self.scenes.settle()
            case _:
                self._start_script(Button.A if act is Act.DIVE else Button.B)
                self.scenes.settle([YES])
        return True

    def _is_doorway(self, step: Step) -> bool:
        return step.act is Act.LEAP and step.end[0].place != self.field.map

    def _walk(self, terrain: Terrain, goal: Tile, after: Sequence[Step]) -> bool:
        field, waited = self.field, 0
        while (here := field.position) != goal:
            if self._entered_wilds() and not self._pause():
                return False
            if self._sights_a_wanted_trainer(terrain):
                self._pause()
                self.on_pause()
                return False
            people = [
                tile
                for person in field.people()
                if tiles.levels_meet(person.elevation, field.elevation)
                for tile in (person.tile, person.last_tile)
                if tile != here and terrain.cell(tile)
            ]
            path = terrain.grid.path(here, goal, blocked=people, level=field.elevation)
            steps = [
                Step(Act.WALK, _WAYS[x - last_x, y - last_y], (terrain, (x, y), 0))
                for (last_x, last_y), (x, y) in itertools.pairwise((path or ())[: HORIZON + 1])
            ]
            if not (steps and self._step([*steps, *after])):
                waited += STEP if path is None else _PATIENCE // 4
                if not field.has_control or waited > _PATIENCE:
                    return False
                self._gait.brake()
                self.controls.wait(STEP * (path is None))
            if field.map != terrain.place:  # the bike has rolled over the edge
                return False
        return True

    def _sights_a_wanted_trainer(self, terrain: Terrain) -> bool:
        """True once for each."""
        near = {
            trainer
            for person in terrain.people
            if (trainer := terrain.trainers.get(person.local_id)) and not self.avoids(trainer)
            if math.dist(person.tile, self.field.position) <= _CLOSE_BY
        } - self._sighted
        self._sighted |= near
        return bool(near)

    def _step(self, steps: Sequence[Step]) -> bool:
        """Takes the first of them, in the way that suits the rest."""
        field, here = self.field, self._here
        _, way, (terrain, tile, _) = steps[0]
        watchers = self._watchers(terrain, tile)
        if watchers and not self._watchers(terrain, field.position):
            self._await_turned_backs(watchers)
        is_cracked = terrain.has_cracks and self._gait.has_bike
        course = Course((way,), rolls_on=True) if is_cracked else self._course(steps)
        if field.has_control:
            self._gait.suit(course, must_ride=is_cracked)
        return self._here == here and self._gait.step(way, course, is_quiet=bool(watchers))

    def _course(self, steps: Sequence[Step]) -> Course:
        """As many of the steps as a bike could take without a stop."""
        ways: list[int] = []
        was_watched = True
        for step in steps[:HORIZON]:
            act, way, (terrain, (x, y), _) = step
            is_watched = bool(self._watchers(terrain, (x, y)))
            if act not in (Act.WALK, Act.STEP):
                return Course(tuple(ways), rolls_on=self._is_doorway(step))
            if terrain.rows[y][x].behaviour in tiles.ON_FOOT_ONLY or is_watched > was_watched:
                break
            ways.append(way)
            was_watched = is_watched
        return Course(tuple(ways), rolls_on=len(ways) == HORIZON)

    def _watchers(self, terrain: Terrain, tile: Tile) -> dict[int, int]:
        watchers = terrain.watchers.get(tile, {})
        return {who: way for who, way in watchers.items() if self.avoids(terrain.trainers[who])}

    def _await_turned_backs(self, watchers: Mapping[int, int]) -> None:
        """Until one has just turned, which holds for 32 frames or more, and none looks here."""
        self._gait.stop()
        before = None
        for _ in range(_LONGEST_WATCH):
            facings = {p.local_id: p.facing for p in self.field.people() if p.local_id in watchers}
            is_clear = facings.items().isdisjoint(watchers.items())
            if not (facings and self.field.has_control) or (
                is_clear and before not in (None, facings)
            ):
                return
            before = facings
            self.controls.wait()

    def _leap(self, way: int) -> bool:
        """Starts from a standstill, so that whatever takes over is this step's doing."""
        if not self._gait.face(way):
            return False
        self._gait.step(way)
        self.scenes.settle()
        return True

    def _start_script(self, button: int) -> None:
        self.controls.press_until(button, lambda: not self.field.has_control, "an answer", 60)

    def _use(self, way: int) -> bool:
        if not self._gait.face(way):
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
                self._gait.face(facing)
            elif facing:
                self.controls.tap(Button.A)
                if not field.has_control:
                    return True
            else:
                self.controls.wait(2)
            if not field.has_control:
                break
        return False
