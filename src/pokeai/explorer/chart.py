"""The maps that the explorer draws by walking, and routes over them."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Container
from typing import NamedTuple

from pokeai.pathfinding.grid import Side, Tile

OFFSETS = {Side.DOWN: (0, 1), Side.UP: (0, -1), Side.LEFT: (-1, 0), Side.RIGHT: (1, 0)}
OPPOSITE = {Side.DOWN: Side.UP, Side.UP: Side.DOWN, Side.LEFT: Side.RIGHT, Side.RIGHT: Side.LEFT}
_WARP_COST, _WILD_COST = 8, 12  # in steps


class Spot(NamedTuple):
    place: int
    x: int
    y: int

    @property
    def tile(self) -> Tile:
        return self.x, self.y

    def ahead(self, side: Side, distance: int = 1) -> "Spot":
        dx, dy = OFFSETS[side]
        return Spot(self.place, self.x + dx * distance, self.y + dy * distance)


Move = tuple[Spot, Side]


class Chart:
    """Two tiles side by side are taken to join, until a move between them shows otherwise."""

    def __init__(self) -> None:
        #: For each place, the tiles stood on, and the count of moves when each first was.
        self.visits: dict[int, dict[Tile, int]] = defaultdict(dict)
        #: For each place, where a move leads if not to the next tile. An obstacle leads nowhere.
        self.surprises: dict[int, dict[Move, Spot]] = defaultdict(dict)
        #: Where wild Pokémon have attacked.
        self.wilds: set[Spot] = set()
        #: How many tiles all searches for a route have looked at.
        self.n_searched = 0
        self._ways: dict[Spot, list[tuple[int, Spot, Move]]] = {}  # worked out when first needed

    def __len__(self) -> int:
        return sum(map(len, self.visits.values()))

    def is_walkable(self, spot: Spot) -> bool:
        return spot[1:] in self.visits.get(spot.place, ())

    def is_obstacle(self, move: Move) -> bool:
        return self.surprises[move[0].place].get(move) == move[0]

    def end_of(self, move: Move) -> Spot:
        start, side = move
        return self.surprises[start.place].get(move) or start.ahead(side)

    def visit(self, spot: Spot, time: int) -> None:
        self.visits[spot.place].setdefault(spot.tile, time)
        self._redraw_around(spot)

    def mark_wild(self, spot: Spot) -> None:
        self.wilds.add(spot)
        self._redraw_around(spot)

    def learn(self, move: Move, end: Spot) -> None:
        start, side = move
        if end == self.end_of(move):
            return
        if end == start.ahead(side):
            del self.surprises[start.place][move]
        else:
            self.surprises[start.place][move] = end
        self._ways.pop(start, None)

    def route(self, start: Spot, goals: Container[Spot]) -> list[Side] | None:
        """The cheapest way to any of the goals."""
        moves = self.moves_to(start, goals.__contains__)
        return None if moves is None else [side for _, side in moves]

    def moves_to(self, start: Spot, is_goal: Callable[[Spot], object]) -> list[Move] | None:
        """Dijkstra's search, which looks no further than the nearest goal."""
        queue, costs, ways = [(0, start)], {start: 0}, self._ways
        arrivals: dict[Spot, Move] = {}
        while queue:
            cost, spot = heapq.heappop(queue)
            if is_goal(spot):
                self.n_searched += len(costs)
                moves = []
                while spot != start:
                    moves.append(arrivals[spot])
                    spot = moves[-1][0]
                return moves[::-1]
            for step, end, move in ways.get(spot) or self._ways_from(spot):
                if end not in costs or cost + step < costs[end]:
                    costs[end], arrivals[end] = cost + step, move
                    heapq.heappush(queue, (cost + step, end))
        self.n_searched += len(costs)
        return None

    def around(self, start: Spot, n_tiles: int) -> set[Spot]:
        """So many of the tiles nearest to `start`."""
        found: set[Spot] = set()

        def has_enough(spot: Spot) -> bool:
            found.add(spot)
            return len(found) == n_tiles

        self.moves_to(start, has_enough)
        return found

    def _ways_from(self, spot: Spot) -> list[tuple[int, Spot, Move]]:
        ways = self._ways[spot] = []
        for side in OFFSETS:
            end = self.end_of((spot, side))
            if end != spot and self.is_walkable(end):
                cost = 1 if end == spot.ahead(side) else _WARP_COST
                ways.append((cost + _WILD_COST * (end in self.wilds), end, (spot, side)))
        return ways

    def _redraw_around(self, spot: Spot) -> None:
        for side in OFFSETS:
            self._ways.pop(spot.ahead(side), None)
