"""A park as a builder sees it: its land, what stands there, its money and its rules."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rctai.errors import ParkError
from rctai.track._land import NO_WATER, Land
from rctai.track.land import Access, Flag, Kind, Thing
from rctai.track.stations import AHEAD

MAX_SIDE = 1001  # tiles
TREE_HEIGHT = 18  # steps: the most that anything may reach where high construction is banned
CEILING = 248  # steps; doors and paths may stand no higher, and track hardly so
NO_HIGH_CONSTRUCTION, NO_TREE_REMOVAL = "no_high_construction", "no_tree_removal"
BANS = ("no_landscaping", NO_TREE_REMOVAL, NO_HIGH_CONSTRUCTION)

Ints = NDArray[np.intc]
GROUND, SLOPE, WATER, ACCESS = range(4)  # the layers of a surface
X, Y, LOW, HIGH, KIND, QUARTERS, DIRECTION, FLAGS, PRICE = range(len(Thing._fields))


class Part(IntEnum):
    """The game's kinds of element. Each has three details of its own in a table of elements."""

    SURFACE = 0  # slope, water level in steps or 0, ownership bits
    PATH = 1  # is sloped, is a queue, a bit for each edge that is joined
    TRACK = 2
    SMALL_SCENERY = 3  # price of removal, is a tree, fills its tile
    ENTRANCE = 4  # of a ride 0, its exit 1 or the park 2; which tile of it
    WALL = 5
    LARGE_SCENERY = 6
    BANNER = 7


# A table of elements has the first seven columns of a Thing, with a Part as its kind, and then:
DETAILS = FIRST, SECOND, THIRD = 7, 8, 9
N_COLUMNS = 10
_OWNED, _RIGHTS, _PARK_ENTRANCE = 0x20, 0x10, 2
_KINDS = np.array(
    [0, Kind.PATH, Kind.RIDE, Kind.SCENERY, Kind.DOOR, Kind.WALL, Kind.SCENERY, Kind.RESERVED]
)


class Figures(NamedTuple):
    """Counts over the whole map but its unusable edge. Heights are in steps."""

    owned_tiles: int
    rights_tiles: int
    water_tiles: int
    sloped_tiles: int
    path_tiles: int
    track_tiles: int
    surface_height_sum: int
    water_height_sum: int
    small_scenery: int
    large_scenery: int
    walls: int


@dataclass(frozen=True, eq=False)
class Park:
    """`load_park` makes one. Tiles are numbered as in the game, and heights are in steps."""

    name: str
    size: tuple[int, int]  # tiles
    cash: float | None  # pounds; None where the park has no money, and all is free
    bans: frozenset[str]  # of BANS
    researched: frozenset[str] = field(repr=False)  # the identifiers of rides and trains
    elements: Ints = field(repr=False)
    loan: float = 0.0
    n_rides: int = 0
    corner: tuple[int, int] = (0, 0)  # the first tile, where this is only part of a map
    planned: tuple[Thing, ...] = field(default=(), repr=False)  # rides and paths still to be built

    def __post_init__(self) -> None:
        if not all(3 <= side <= MAX_SIDE for side in self.size):
            raise ParkError(f"its map is {self.size[0]}x{self.size[1]} tiles")

    @cached_property
    def surface(self) -> Ints:
        """`[x, y]` from the corner gives ground, slope, water and Access."""
        rows = self._parts(Part.SURFACE)
        surface = np.zeros((*self.size, 4), np.intc)
        surface[..., WATER] = NO_WATER
        water, ownership = rows[:, SECOND], rows[:, THIRD]
        access = np.select([ownership & _OWNED > 0, ownership & _RIGHTS > 0], [2, 1])
        layers = rows[:, LOW], rows[:, FIRST] & 31, np.where(water, water, NO_WATER), access
        surface[rows[:, X] - self.corner[0], rows[:, Y] - self.corner[1]] = np.stack(layers, 1)
        surface[[0, -1], :, ACCESS] = surface[:, [0, -1], ACCESS] = Access.FORBIDDEN
        return surface

    @cached_property
    def things(self) -> Ints:
        """A row for each Thing."""
        rows = self.elements[self.elements[:, KIND] != Part.SURFACE]
        part, (first, second, third) = rows[:, KIND], rows[:, DETAILS].T
        is_path, is_small = part == Part.PATH, part == Part.SMALL_SCENERY
        is_removable = is_small & ~((second > 0) & (NO_TREE_REMOVAL in self.bans))
        shelters = is_path | (part == Part.LARGE_SCENERY) | is_small & (third > 0)
        things = rows[:, : PRICE + 1].copy()
        things[:, KIND] = np.where(is_path & (second > 0), Kind.QUEUE, _KINDS[part])
        things[:, PRICE] = first * is_removable * (self.cash is not None)
        things[:, FLAGS] = (
            is_removable * Flag.REMOVABLE.value
            | shelters * Flag.SHELTERS.value
            | (is_path & (first > 0)) * Flag.SLOPED.value
        )
        things[self._reached(rows), FLAGS] |= Flag.REACHED.value
        return np.concatenate([things, np.array(self.planned, np.intc).reshape(-1, PRICE + 1)])

    @cached_property
    def land(self) -> Land:
        return self.land_within(None)

    def land_within(self, area: tuple[int, int, int, int] | None) -> Land:
        """The land, with nothing allowed outside an area: x, y, width and height."""
        surface = self.surface.copy()
        surface[..., ACCESS] *= self.mask_of(area)
        headroom = TREE_HEIGHT if NO_HIGH_CONSTRUCTION in self.bans else CEILING
        return Land.of_park(self.corner, surface, self.things, headroom, CEILING)

    def mask_of(self, area: tuple[int, int, int, int] | None) -> NDArray[np.bool]:
        x, y, width, height = area or (*self.corner, *self.size)
        xs, ys = np.indices(self.size) + np.reshape(self.corner, (2, 1, 1))
        return np.asarray((x <= xs) & (xs < x + width) & (y <= ys) & (ys < y + height))

    @property
    def figures(self) -> Figures:
        surface = self.surface[1:-1, 1:-1]
        water = surface[..., WATER][surface[..., WATER] != NO_WATER]
        inner = replace(self, elements=self.elements[~self._is_at_edge(self.elements)])
        counts = (
            (surface[..., ACCESS] == Access.OWNED).sum(),
            (surface[..., ACCESS] == Access.RIGHTS).sum(),
            len(water),
            np.count_nonzero(surface[..., SLOPE]),
            *(len(np.unique(inner._parts(p)[:, :2], axis=0)) for p in (Part.PATH, Part.TRACK)),
            surface[..., GROUND].sum(),
            water.sum(),
            *(len(inner._parts(p)) for p in (Part.SMALL_SCENERY, Part.LARGE_SCENERY, Part.WALL)),
        )
        return Figures(*map(int, counts))

    def with_built(self, things: Iterable[Thing], cost: float) -> Self:
        """The park once a ride is built and paid for, less the scenery that was in its way."""
        things = tuple(things)
        on_tile = defaultdict(list)
        for thing in things:
            on_tile[thing.x, thing.y].append(thing)
        (small,) = np.nonzero(self.elements[:, KIND] == Part.SMALL_SCENERY)
        removed = [
            index
            for index, (x, y, low, high, _, quarters) in zip(
                small, self.elements[small, : QUARTERS + 1].tolist(), strict=True
            )
            for new in on_tile.get((x, y), ())
            if low < new.high and new.low < high and quarters & new.quarters
        ]
        return replace(
            self,
            elements=np.delete(self.elements, removed, axis=0),
            planned=self.planned + things,
            cash=None if self.cash is None else self.cash - cost,
            n_rides=self.n_rides + 1,
        )

    def _parts(self, part: Part) -> Ints:
        return self.elements.compress(self.elements[:, KIND] == part, axis=0)

    def _is_at_edge(self, rows: Ints) -> NDArray[np.bool]:
        tiles = rows[:, :2] - self.corner
        return np.asarray(np.any((tiles == 0) | (tiles == np.subtract(self.size, 1)), axis=1))

    def _reached(self, rows: Ints) -> list[int]:
        """The paths that lead to a gate, or off a part of a map. If none do, all of them."""
        (indexes,) = np.nonzero((rows[:, KIND] == Part.PATH) & (rows[:, SECOND] == 0))
        paths = dict(zip(indexes.tolist(), rows[indexes].tolist(), strict=True))
        by_way_in = {
            (path[X], path[Y], _height_at(path, heading ^ 2), heading): index
            for index, path in paths.items()
            for heading in range(4)
            if path[THIRD] >> (heading ^ 2) & 1
        }

        def ahead_of(row: Sequence[int], z: int, heading: int) -> int | None:
            dx, dy = AHEAD[heading]
            return by_way_in.get((row[X] + dx, row[Y] + dy, z, heading))

        is_gate = (rows[:, KIND] == Part.ENTRANCE) & (rows[:, FIRST] == _PARK_ENTRANCE)
        gates = rows[is_gate & (rows[:, SECOND] == 0)].tolist()
        due = [ahead_of(gate, gate[LOW], gate[DIRECTION]) for gate in gates]
        due += indexes[self._is_at_edge(rows[indexes])].tolist()
        reached = set()
        while due:
            if (index := due.pop()) is not None and index not in reached:
                reached.add(index)
                path = paths[index]
                ways = (way for way in range(4) if path[THIRD] >> way & 1)
                due += [ahead_of(path, _height_at(path, way), way) for way in ways]
        return sorted(reached or paths)


def _height_at(path: Sequence[int], edge: int) -> int:
    return path[LOW] + 2 * (path[FIRST] > 0 and path[DIRECTION] == edge)
