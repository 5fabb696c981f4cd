"""The search for routes: over the region, and over position and state inside a puzzle room.

A route across the region takes every puzzle as solved. When the player stands in a puzzle room,
the part of the route inside it is searched again, this time with the room's state.
"""

import heapq
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.tiles import Tile, ahead
from pokeai.emerald.travel.puzzles import Room
from pokeai.emerald.travel.region import Act, Move, Region, Spot, elevation_of
from pokeai.emerald.travel.terrain import STEP, Terrain
from pokeai.errors import PokeaiError

_PUSH = 5 * STEP
_MAX_ROOM_STATES = 400_000

Node = TypeVar("Node", bound=Hashable)


class NoRoute(PokeaiError):
    """There is no way there with the badges, moves and story so far."""


class Aim(NamedTuple):
    """What to do on arriving: nothing, or press A in a direction, perhaps at a person."""

    facing: int = 0
    local_id: int = 0
    elevation: int = tiles.ANY_LEVEL  # nobody can be reached from a bridge over their head


#: Gives the tiles of a terrain at which a route may end.
Target = Callable[[Terrain], Mapping[Tile, Aim]]


class Step(NamedTuple):
    act: Act
    way: int
    end: Spot


class Search(Generic[Node]):
    """Best-first search. Iterating gives the nodes as they are settled, and may be done again
    for another question without repeating the work.
    """

    def __init__(
        self,
        start: Node,
        moves: Callable[[Node], Iterable[tuple[int, Act, int, Node]]],
        estimate: Callable[[Node], int] | None = None,
    ) -> None:
        self.costs = {start: 0}
        self._moves, self._estimate = moves, estimate
        self._came: dict[Node, tuple[Node, Act, int]] = {}
        self._settled: list[Node] = []
        self._order = itertools.count(1)  # ties go to the older node, so that runs repeat
        self._open = [(0, 0, 0, start)]

    def __iter__(self) -> Iterator[Node]:
        yield from self._settled
        costs, estimate = self.costs, self._estimate
        while self._open:
            _, _, spent, node = heapq.heappop(self._open)
            if spent > costs[node]:
                continue
            for cost, act, way, end in self._moves(node):
                cost += spent
                if cost < costs.get(end, cost + 1):
                    costs[end] = cost
                    self._came[end] = node, act, way
                    rank = cost + estimate(end) if estimate else cost
                    heapq.heappush(self._open, (rank, next(self._order), cost, end))
            self._settled.append(node)
            yield node

    def path(self, node: Node) -> list[tuple[Act, int, Node]]:
        path = []
        while node in self._came:
            before, act, way = self._came[node]
            path.append((act, way, node))
            node = before
        return path[::-1]


class Planner:
    """Answers questions about routes from one spot."""

    def __init__(self, region: Region, start: Spot) -> None:
        self.region, self.start = region, start
        self._has_flown = False
        self.search = Search(start, self._moves)

    def _moves(self, spot: Spot) -> list[Move]:
        moves = self.region.moves(spot)
        if spot is self.start:
            moves += self.region.escapes()
        if not self._has_flown and spot[0].map.is_outdoors:  # the first chance is the cheapest
            self._has_flown = True
            moves += self.region.flights()
        return moves

    def matches(self, target: Target, within: int | None = None) -> Iterator[tuple[int, Spot, Aim]]:
        """The spots that `target` accepts and their costs, nearest first."""
        aims: dict[Terrain, Mapping[Tile, Aim]] = {}
        for spot in self.search:
            terrain, tile, level = spot
            if within is not None and self.search.costs[spot] > within:
                return
            if terrain not in aims:
                aims[terrain] = target(terrain)
            aim = aims[terrain].get(tile)
            if aim and tiles.levels_meet(aim.elevation, elevation_of(level)):
                yield self.search.costs[spot], spot, aim

    def route(self, target: Target) -> tuple[list[Step], Aim | None]:
        """The way to the nearest match. It stops short, with no aim, on entering a puzzle room."""
        _, end, aim = self._nearest(target)
        return self._through_rooms([Step(*s) for s in self.search.path(end)], aim, target)

    def short_of(self, target: Target, frames: int) -> Spot:
        """The last spot on the way that is so far from the end, and in no puzzle room."""
        cost, end, _ = self._nearest(target)
        spots = [
            spot
            for act, _, spot in self.search.path(end)
            if act is Act.WALK and self.search.costs[spot] <= cost - frames
        ]
        return spots[-1] if spots else self.start

    def _nearest(self, target: Target) -> tuple[int, Spot, Aim]:
        for match in self.matches(target):
            return match
        raise NoRoute(f"there is no way there from {self.start[0].map.name}")

    def _through_rooms(
        self, steps: list[Step], aim: Aim, target: Target
    ) -> tuple[list[Step], Aim | None]:
        here, rooms = self.start[0], self.region.rooms
        inside = list(itertools.takewhile(lambda step: step.end[0] is here, steps))
        if (room := rooms.get(here)) and any(step.end[1] in room.loose for step in inside):
            aims = target(here)
            near = inside[-1].end[1]
            if len(inside) == len(steps):
                if solved := self._solve(room, near, lambda s: s[0] is here and s[1] in aims):
                    return solved, aims[solved[-1].end[1]]
            elif solved := self._solve(room, near, steps[len(inside)].end.__eq__):
                return solved, None
            # Going out and coming back puts the room as it was.
            if solved := self._solve(room, self.start[1], lambda spot: spot[0] is not here):
                return solved, None
            raise NoRoute(f"the puzzle in {here.map.name} has no solution")
        for i, step in enumerate(steps[len(inside) :], len(inside) + 1):
            if step.end[0] in rooms:
                return steps[:i], None
        return steps, aim

    def _solve(self, room: Room, near: Tile, is_goal: Callable[[Spot], bool]) -> list[Step]:
        here = self.start[0]

        def moves(
            node: tuple[Spot, Hashable],
        ) -> Iterator[tuple[int, Act, int, tuple[Spot, Hashable]]]:
            spot, state = node
            for cost, act, way, end in self.region.moves(spot) if spot[0] is here else ():
                if act not in (Act.STEP, Act.SMASH, Act.LEAP, Act.USE):
                    yield cost, act, way, (end, state)
                elif (after := room.enter(state, tile := ahead(spot[1], way), way)) is None:
                    continue
                elif room.is_push(state, tile):
                    yield _PUSH, Act.PUSH, way, (spot, after)
                else:
                    yield STEP if tile in room.loose else cost, act, way, (end, after)

        def estimate(node: tuple[Spot, Hashable]) -> int:
            (terrain, (x, y), _), state = node
            distance = abs(x - near[0]) + abs(y - near[1]) if terrain is here else 0
            return 2 * STEP * distance + room.work_left(state)

        search = Search((self.start, room.start), moves, estimate)
        for node in itertools.islice(search, _MAX_ROOM_STATES):
            if is_goal(node[0]):
                return [Step(act, way, spot) for act, way, (spot, _) in search.path(node)]
        return []
