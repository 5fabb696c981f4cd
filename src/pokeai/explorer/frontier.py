"""Which moves are worth trying, in what order, and where to look when none is left."""

from collections import Counter

from pokeai.explorer.chart import OFFSETS, OPPOSITE, Move, Spot
from pokeai.explorer.memory import Memory
from pokeai.pathfinding.grid import Side

_ACROSS = {
    **dict.fromkeys((Side.UP, Side.DOWN), (Side.LEFT, Side.RIGHT)),
    **dict.fromkeys((Side.LEFT, Side.RIGHT), (Side.UP, Side.DOWN)),
}
_DOORWARD = Side.UP  # seen from above, doors and signs are on the walls that face the viewer
_LONG_WALL = (1, 3, 5)  # tiles along: past such a wall, every other tile is taken on trust
_TRUSTED_WALL = (2, 4)  # the same wall, a tile further on
_SOLID = 10  # more than any count of neighbours
_ROOM = 200  # tiles at most
_NEARBY = 500  # tiles
_PATIENCE = 8  # moves, and four times as many after each failure
_MOST_TRIES = 4  # at a blocked move, before going elsewhere
_MOST_WAITS = 2  # for someone to leave a tile
_MOST_REPEATS = 2  # of the same words, after which news is no reason to ask again
_STALEST_EVERY = 100  # sweeps, so that endless news cannot keep the explorer from anywhere


class Frontier:
    """Keeps `memory.frontier` and `memory.untried`."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._chart = memory, memory.chart
        self._n_tiles = 0  # when it last thought again of all that was out of reach

    def arrive(self, spot: Spot) -> None:
        memory = self._memory
        if not self._chart.is_walkable(spot):
            self._discover(spot)
        if spot in memory.untried:
            memory.frontier.add(spot)
        else:
            memory.frontier.discard(spot)
        memory.n_put_off.pop(spot, None)

    def add(self, move: Move) -> None:
        spot, side = move
        self._memory.frontier.add(spot)
        if side not in (sides := self._memory.untried.setdefault(spot, [])):
            sides.append(side)

    def tick_off(self, move: Move) -> None:
        (spot, side), memory = move, self._memory
        memory.passed_over.discard(move)
        if side in (sides := memory.untried.get(spot, [])):
            sides.remove(side)
            if not sides:
                del memory.untried[spot]
                memory.frontier.discard(spot)

    def note_obstacle(self, spot: Spot) -> None:
        """Its other sides are not worth a walk."""
        for side in OFFSETS:
            move = spot.ahead(side, -1), side
            if side != _DOORWARD and side in self._memory.untried.get(move[0], ()):
                self.tick_off(move)
                self._memory.passed_over.add(move)

    def note_stranger(self, place: int) -> None:
        """Someone new has been met there, or has slipped by. There may be more to catch."""
        memory = self._memory
        if len(self._chart.visits[place]) <= _ROOM:
            memory.swept_at[place] = min(memory.swept_at[place], memory.news_at - 1)

    def block(self, move: Move, end: Spot) -> None:
        """Someone is in the way of a move to `end`, or else it is a cliff's edge."""
        memory = self._memory
        memory.blocked[move] = self._later(memory.n_blocks[move]), end
        memory.n_blocks[move] += 1
        if end in memory.frontier and memory.n_put_off[end] < _MOST_WAITS:
            self._put_off(end)
        elif end in memory.frontier:
            self._give_up(end)

    def plan(self, here: Spot, surprise: Move | None = None) -> list[Move]:
        """The next move to try, or else the way to it. Empty if the frontier is out of reach.

        `surprise` is the move that led here, if the chart did not foretell that.
        """
        memory, chart = self._memory, self._chart
        if surprise and (moves := self._way_back_in(here, surprise[0])):
            return moves
        if sides := memory.untried.get(here):
            back = surprise and OPPOSITE[surprise[1]]
            onward = [side for side in sides if side != back] or sides
            return [(here, max(onward, key=lambda side: self._promise(here, side)))]
        memory.frontier.discard(here)
        self._recall()
        if not memory.frontier:
            return []
        if moves := chart.moves_to(here, memory.frontier.__contains__):
            return moves
        nearby = chart.around(here, _NEARBY)
        passing = [move for move in memory.blocked if move[0] in nearby]
        if passing := [move for move in passing if memory.n_blocks[move] < _MOST_TRIES]:
            for move in passing:
                chart.learn(move, memory.blocked.pop(move)[1])
            return self.plan(here)
        is_shut_in = len(nearby) < min(_NEARBY, len(chart) // 2)
        for spot in sorted(memory.frontier):
            if is_shut_in:
                self._put_off(spot)
            else:
                self._give_up(spot)
        return []

    def _give_up(self, spot: Spot) -> None:
        """What is untried there is worth no long walk."""
        memory = self._memory
        memory.frontier.discard(spot)
        memory.passed_over.update((spot, side) for side in memory.untried.pop(spot, ()))

    def _way_back_in(self, here: Spot, left: Spot) -> list[Move] | None:
        """A room whose way out has been stumbled on is finished first, to save a later trip."""
        memory, visits = self._memory, self._chart.visits
        if len(visits[left.place]) > _ROOM or len(visits[here.place]) <= len(visits[left.place]):
            return None
        rest = memory.frontier.intersection(Spot(left.place, *tile) for tile in visits[left.place])
        return self._chart.moves_to(here, rest.__contains__) if rest else None

    def renew(self, here: Spot) -> None:
        """Finds more to do: the likeliest and cheapest first, and the second rule last."""
        memory, chart = self._memory, self._chart
        if memory.put_off and len(chart) > self._n_tiles:  # there may be a way there by now
            self._n_tiles = len(chart)
            memory.frontier.update(memory.put_off.keys() & memory.untried.keys())
            return
        if self._retry(self._due_gates(here)):
            return
        dated = {place for place, time in memory.swept_at.items() if time < memory.news_at}
        rooms = {place for place in dated if len(chart.visits[place]) <= _ROOM}
        if len(chart.visits[here.place]) <= _ROOM and self._retry(
            self._near(here, [move for move in self._doubts() if move[0].place == here.place])
        ):
            return
        memory.n_sweeps += 1
        if memory.n_sweeps % _STALEST_EVERY and (
            self._sweep_nearest(here, rooms)
            or self._retry(self._near(here, self._doubts()))
            or self._sweep_nearest(here, dated - rooms)
        ):
            return
        in_reach = sorted({spot.place for spot in chart.around(here, len(chart))})
        stalest = min(in_reach, key=memory.swept_at.__getitem__)
        memory.swept_at[stalest] = max(memory.n_moves, *memory.swept_at.values()) + 1
        self._sweep_nearest(here, {stalest}, is_thorough=True)

    def _due_gates(self, here: Spot) -> list[Move]:
        """Whoever turned the explorer back is worth any walk, once something new has been said.

        One who stands in a gap is worth a short one after news, unless others say the very same,
        as bookcases do.
        """
        memory = self._memory
        voices = Counter(talker.words for talker in memory.talkers.values())
        due, if_near = [], []
        for move, time in memory.gates.items():
            talker = memory.talkers.get(move[0].ahead(move[1]))
            if not talker and time < memory.heard_at:
                due.append(move)
            elif talker and time < memory.news_at and voices[talker.words] == 1:
                if_near.append(move)
        return due + self._near(here, if_near)

    def _doubts(self) -> list[Move]:
        """The walls taken on trust, and the tiles where only a stroller has been met."""
        memory = self._memory
        return sorted(memory.passed_over) + [
            talker.move
            for spot, talker in memory.talkers.items()
            if talker.words in memory.strolling_words
            and spot in memory.asked
            and not (talker.n_repeats or self._chart.is_walkable(spot))
        ]

    def _near(self, here: Spot, moves: list[Move]) -> list[Move]:
        nearby = self._chart.around(here, _NEARBY) if moves else set()
        return [move for move in moves if move[0] in nearby]

    def _retry(self, moves: list[Move]) -> bool:
        memory = self._memory
        for move in moves:
            if move in memory.gates:
                memory.gates[move] = memory.n_moves
            if move not in memory.passed_over:
                memory.asked.discard(move[0].ahead(move[1]))
            memory.passed_over.discard(move)
            self.add(move)
        return bool(moves)

    def is_in_a_gap(self, move: Move) -> bool:
        """Whether there is no known way round what the move bumps into."""
        spot, side = move
        return not any(
            self._chart.is_walkable(spot.ahead(side).ahead(way)) for way in (side, *_ACROSS[side])
        )

    def _sweep_nearest(self, here: Spot, places: set[int], is_thorough: bool = False) -> bool:
        moves = self._chart.moves_to(here, lambda spot: spot.place in places) if places else None
        if moves is not None:
            self._sweep((self._chart.end_of(moves[-1]) if moves else here).place, is_thorough)
        return moves is not None

    def _sweep(self, place: int, is_thorough: bool) -> None:
        """Every tile is to be stood on again and every obstacle tried; if thorough, every door."""
        memory, chart = self._memory, self._chart
        memory.swept_at[place] = max(memory.swept_at[place], memory.n_moves)
        for tile in chart.visits[place]:
            spot = Spot(place, *tile)
            memory.frontier.add(spot)
            for side in OFFSETS:
                end = chart.end_of((spot, side))
                is_open = end != spot and chart.is_walkable(end)
                if not is_open or (is_thorough and end != spot.ahead(side)):
                    self.add((spot, side))
        memory.asked -= {
            spot
            for spot, talker in memory.talkers.items()
            if spot.place == place and (is_thorough or talker.n_repeats < _MOST_REPEATS)
        }

    def _discover(self, spot: Spot) -> None:
        memory, chart = self._memory, self._chart
        chart.visit(spot, memory.n_moves)
        memory.swept_at.setdefault(spot.place, memory.n_moves)
        for side in OFFSETS:
            neighbour = spot.ahead(side)
            back = neighbour, OPPOSITE[side]
            if chart.is_walkable(neighbour):
                self.tick_off(back)
                if chart.is_obstacle(back) and back not in memory.gates:
                    chart.learn(back, spot)  # that obstacle may have been a person
            elif side != _DOORWARD and self._continues_wall(spot, side, _LONG_WALL):
                memory.passed_over.add((spot, side))
            else:
                self.add((spot, side))

    def _continues_wall(self, spot: Spot, side: Side, distances: tuple[int, ...]) -> bool:
        return any(
            all(self._chart.is_obstacle((spot.ahead(way, n), side)) for n in distances)
            for way in _ACROSS[side]
        )

    def _promise(self, spot: Spot, side: Side) -> int:
        """Likely obstacles come first, as a bump saves coming back. Then the tile most hemmed in,
        which would otherwise be left as a hole."""
        chart, target = self._chart, spot.ahead(side)
        is_in_row = any(self._continues_wall(spot, side, run) for run in ((1,), _TRUSTED_WALL))
        if is_in_row or chart.is_obstacle((spot, side)):
            return _SOLID
        n_known = 0
        for way in (side, *_ACROSS[side]):
            beyond = target.ahead(way)
            if chart.is_obstacle((beyond, OPPOSITE[way])):
                return _SOLID
            n_known += chart.is_walkable(beyond)
            n_known += way != side and chart.is_obstacle((spot, way))
        return n_known

    def _put_off(self, spot: Spot) -> None:
        memory = self._memory
        memory.frontier.discard(spot)
        if spot in memory.untried:
            memory.put_off[spot] = self._later(memory.n_put_off[spot])
            memory.n_put_off[spot] += 1

    def _later(self, n_failures: int) -> int:
        return self._memory.n_moves + (_PATIENCE << 2 * min(n_failures, _MOST_TRIES))

    def _recall(self) -> None:
        memory, now = self._memory, self._memory.n_moves
        for move in [move for move, (time, _) in memory.blocked.items() if time <= now]:
            self._chart.learn(move, memory.blocked.pop(move)[1])
        for spot in [spot for spot, time in memory.put_off.items() if time <= now]:
            del memory.put_off[spot]
            if spot in memory.untried:
                memory.frontier.add(spot)
