"""Exploring a world blind: by trying to walk, and seeing where that leaves you.

The explorer remembers the tiles that it has stood on, and what came of each move that was not a
plain step: an obstacle, or a warp (which covers doors, ledges and being led away). It goes

1. to the nearest move that it has never tried; failing that,
2. to the nearest move that set off talk, if the world has changed or time has passed; failing that,
3. to the tile visited least recently, where it tries all four moves again.

Merely passing over a known tile is not a visit. So the third rule comes round to every move within
reach, again and again, and an obstacle that has gone cannot hide a tile for ever.
"""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from pokeai.pathfinding.grid import Grid, Side, Tile

OFFSETS = {Side.DOWN: (0, 1), Side.UP: (0, -1), Side.LEFT: (-1, 0), Side.RIGHT: (1, 0)}
_SIDES = {offset: side for side, offset in OFFSETS.items()}
_PATIENCE = 4  # moves


class Spot(NamedTuple):
    place: int
    x: int
    y: int

    @property
    def tile(self) -> Tile:
        return self.x, self.y

    def ahead(self, side: Side) -> "Spot":
        dx, dy = OFFSETS[side]
        return Spot(self.place, self.x + dx, self.y + dy)


Move = tuple[Spot, Side]


class Body(Protocol):
    """All that the explorer has of a world. Both acts return once it is free to walk again,
    with whatever was said meanwhile, or "" if nothing was."""

    @property
    def spot(self) -> Spot:
        """Neither coordinate is negative."""

    def walk(self, side: Side) -> str: ...

    def press_a(self) -> str: ...


class Chart:
    """What has been learnt, and routes over it."""

    def __init__(self) -> None:
        #: For each place, the tiles stood on, and when each was last visited.
        self.visits: dict[int, dict[Tile, int]] = defaultdict(dict)
        #: For each place, where a move leads if not to the next tile. An obstacle leads nowhere.
        self.surprises: dict[int, dict[Move, Spot]] = defaultdict(dict)
        self._grids: dict[int, Grid] = {}
        self._clock = itertools.count()

    def is_walkable(self, spot: Spot) -> bool:
        return spot.tile in self.visits[spot.place]

    def visit(self, spot: Spot) -> None:
        if not self.is_walkable(spot):
            self._grids.pop(spot.place, None)
        self.visits[spot.place][spot.tile] = next(self._clock)

    def learn(self, move: Move, end: Spot) -> None:
        start, side = move
        if end == start.ahead(side):
            self.forget(move)
        else:
            self.surprises[start.place][move] = end
            self._grids.pop(start.place, None)

    def forget(self, move: Move) -> None:
        if self.surprises[move[0].place].pop(move, None):
            self._grids.pop(move[0].place, None)

    def end_of(self, move: Move) -> Spot:
        start, side = move
        return self.surprises[start.place].get(move) or start.ahead(side)

    def route(self, start: Spot, goals: Collection[Spot]) -> list[Side] | None:
        """The fewest moves to any of the goals: Dijkstra over warps, with A* between them."""
        order = itertools.count()
        queue: list[tuple[int, int, Spot, list[Side]]] = [(0, next(order), start, [])]
        done = set()
        while queue:
            _, _, spot, sides = heapq.heappop(queue)
            if spot in goals:
                return sides
            if spot not in done:
                done.add(spot)
                for end, leg in self._legs(spot, goals):
                    heapq.heappush(queue, (len(sides) + len(leg), next(order), end, sides + leg))
        return None

    def _legs(self, start: Spot, goals: Collection[Spot]) -> Iterator[tuple[Spot, list[Side]]]:
        grid = self._grid(start.place)
        if path := grid.nearest(start.tile, (g.tile for g in goals if g.place == start.place)):
            yield Spot(start.place, *path[-1]), _sides(path)
        for (door, side), end in self.surprises[start.place].items():
            if end != door and (path := grid.path(start.tile, door.tile)):
                yield end, [*_sides(path), side]

    def _grid(self, place: int) -> Grid:
        if place not in self._grids:
            xs, ys = np.array(list(self.visits[place])).T
            walkable = np.zeros((ys.max() + 1, xs.max() + 1), bool)
            walkable[ys, xs] = True
            closed = np.zeros(walkable.shape, np.uint8)
            for spot, side in self.surprises[place]:
                closed[spot.y, spot.x] |= side.value
            self._grids[place] = Grid(walkable, exits=closed ^ sum(Side))
        return self._grids[place]


def _sides(path: list[Tile]) -> list[Side]:
    return [_SIDES[b[0] - a[0], b[1] - a[1]] for a, b in itertools.pairwise(path)]


class Explorer:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.chart = Chart()
        self.n_moves = 0
        self._untried: dict[Spot, set[Side]] = {}
        self._heard: set[str] = set()  # the world has changed whenever something new is said
        self._talkers: dict[Move, int] = {}  # how much had been heard before the last try
        self._blocked: dict[Move, Spot] = {}  # where the move led before someone got in the way
        self._failures: dict[Move, tuple[int, int]] = {}  # how many in a row; when the last was

    def explore(self, until: Callable[[], bool]) -> None:
        """Asks `until` before every move."""
        self._arrive()
        while not until():
            self._forget_passers_by()
            for side in self._plan():
                if not self._try(side) or until():
                    break

    def _plan(self) -> list[Side]:
        here = self.body.spot
        if (sides := self._route_to_try(here, self._untried)) is not None:
            return sides

        worth_retrying: dict[Spot, set[Side]] = defaultdict(set)
        for (spot, side), n_heard in self._talkers.items():
            if n_heard < len(self._heard) or self._is_due((spot, side)):
                worth_retrying[spot].add(side)
        if (sides := self._route_to_try(here, worth_retrying)) is not None:
            return sides

        _, place, tile = min(
            (time, place, tile)
            for place, tiles in self.chart.visits.items()
            for tile, time in tiles.items()
        )
        stalest = Spot(place, *tile)
        self.chart.visit(stalest)  # even if it is out of reach, so that the others get their turn
        if self.chart.route(here, {stalest}) is not None:
            self._untried[stalest] = set(Side)
        return []

    def _route_to_try(self, here: Spot, moves: dict[Spot, set[Side]]) -> list[Side] | None:
        sides = self.chart.route(here, moves) if moves else None
        if sides is None:
            return None
        for side in sides:
            here = self.chart.end_of((here, side))
        return [*sides, min(moves[here])]

    def _try(self, side: Side) -> bool:
        """Makes one move, and says whether it went as the chart foretold."""
        start = self.body.spot
        move = start, side
        expected = self.chart.end_of(move)
        said = self.body.walk(side)
        is_obstacle = not said and self.body.spot == start
        if is_obstacle:
            said = self.body.press_a()
        # Being led away after a talk does not make the obstacle a door.
        end = start if is_obstacle else self.body.spot
        self.n_moves += 1

        self.chart.learn(move, end)
        self._tick_off(start, side)
        self._talkers.pop(move, None)
        if said:
            if end != start.ahead(side):
                self._talkers[move] = len(self._heard)
            self._heard.add(said)
        if not is_obstacle:
            self._blocked.pop(move, None)
        elif expected != start and self.chart.is_walkable(expected):
            self._blocked[move] = expected
        n_failures, _ = self._failures.pop(move, (0, 0))
        if is_obstacle or move in self._talkers:
            self._failures[move] = n_failures + 1, self.n_moves
        self._arrive()
        return self.body.spot == expected

    def _arrive(self) -> None:
        spot = self.body.spot
        if not self.chart.is_walkable(spot):
            self.chart.visit(spot)
            for side in Side:
                neighbour, back = spot.ahead(side), _SIDES[-OFFSETS[side][0], -OFFSETS[side][1]]
                if not self.chart.is_walkable(neighbour):
                    self._untried.setdefault(spot, set()).add(side)
                    continue
                self._tick_off(neighbour, back)
                if self.chart.end_of((neighbour, back)) == neighbour:
                    self.chart.forget((neighbour, back))  # that obstacle was a person

    def _tick_off(self, spot: Spot, side: Side) -> None:
        self._untried.get(spot, set()).discard(side)
        if not self._untried.get(spot, True):
            del self._untried[spot]

    def _forget_passers_by(self) -> None:
        for move in list(filter(self._is_due, self._blocked)):
            self.chart.learn(move, self._blocked.pop(move))

    def _is_due(self, move: Move) -> bool:
        """The wait doubles, so that one stubborn person cannot take up all the time."""
        n_failures, last = self._failures.get(move, (0, 0))
        return self.n_moves - last > _PATIENCE << n_failures
