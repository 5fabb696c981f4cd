"""Cheapest paths over tiles, by A*."""

import enum
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokeai.errors import PokeaiError
from pokeai.pathfinding._astar import Graph

Tile = tuple[int, int]

MAX_TILES = 1 << 26
MAX_COST = 0xFFFF
BRIDGE = 15


class Side(enum.IntFlag):
    """The sides of a tile, which are also the ways to move. Down is towards greater y."""

    DOWN = 1
    UP = 2
    LEFT = 4
    RIGHT = 8


_ALL_SIDES = 15


class Grid:
    """A map for four-way walking. Arrays are indexed [y, x], tiles are written (x, y).

    passable: true where the walker may stand.
    cost: what it costs to enter each tile, from 1 to 65,535.
    elevation: from 0 to 15. Tiles of different elevations do not join, except that 0 (stairs)
        joins any, and 15 (a bridge) is crossed at the level at which it was entered.
    walls: the `Side`s of each tile that cannot be crossed, in either direction.
    ledges: the `Side`s towards which each tile is jumped over; it is solid otherwise. A jump
        costs the ledge and the landing, and a path lists only the landing.
    exits: the `Side`s by which each tile may be left; by default all.

    The arrays are copied. Every query takes `blocked`, the tiles where people stand just now,
    and `level`, the walker's elevation if it starts on a bridge. A walker may start on a solid
    tile, such as a door, and step off it.
    """

    def __init__(
        self,
        passable: ArrayLike,
        cost: ArrayLike | None = None,
        elevation: ArrayLike | None = None,
        walls: ArrayLike | None = None,
        ledges: ArrayLike | None = None,
        exits: ArrayLike | None = None,
    ) -> None:
        open_tiles = _numbers("passable", passable)
        if open_tiles.ndim != 2 or not 0 < open_tiles.size <= MAX_TILES:
            raise PokeaiError(
                f"passable must have two axes and 1 to {MAX_TILES:,} tiles, "
                f"but its shape is {open_tiles.shape}"
            )
        self._shape: tuple[int, int] = open_tiles.shape
        ledge_sides = self._layer("ledges", ledges, 0, _ALL_SIDES)
        entered = np.logical_or(open_tiles, ledge_sides)
        if cost is None:
            costs = entered.astype(np.uint16, order="C")
        else:
            # A solid tile's cost is never paid, so it may be anything: zero, or infinity.
            paid = np.where(entered, self._shaped("cost", cost), 1)
            costs = _whole("cost", paid, 1, MAX_COST, np.uint16)
            costs *= entered
        layers = (
            self._layer("elevation", elevation, 0, BRIDGE),
            self._layer("walls", walls, 0, _ALL_SIDES),
            ledge_sides,
            self._layer("exits", exits, _ALL_SIDES, _ALL_SIDES),
        )
        self._graph = Graph(costs, *layers)
        # The graph cannot be pickled, so a copy is built from these.
        self._costs = costs
        self._layers = [
            None if given is None else layer
            for given, layer in zip((elevation, walls, ledges, exits), layers, strict=True)
        ]

    def __reduce__(self) -> tuple[type["Grid"], tuple[NDArray[Any] | None, ...]]:
        return type(self), (self._costs != 0, self._costs, *self._layers)

    def path(
        self, start: Tile, goal: Tile, blocked: Iterable[Tile] = (), level: int = 0
    ) -> list[Tile] | None:
        """The cheapest path, both ends included, or None if there is none."""
        return self._graph.nearest(start, (goal,), blocked, level)

    def nearest(
        self, start: Tile, goals: Iterable[Tile], blocked: Iterable[Tile] = (), level: int = 0
    ) -> list[Tile] | None:
        """The path to whichever goal is cheapest to reach, or None if none can be reached."""
        return self._graph.nearest(start, tuple(goals), blocked, level)

    def distances(
        self, start: Tile, blocked: Iterable[Tile] = (), level: int = 0
    ) -> NDArray[np.int64]:
        """The cost of reaching each tile, indexed [y, x]; -1 where there is no path."""
        distances = np.full(self._shape, -1, np.int64)
        self._graph.measure(start, distances, blocked, level)
        return distances

    def _layer(self, name: str, values: ArrayLike | None, default: int, high: int) -> NDArray[Any]:
        if values is None:
            return np.full(self._shape, default, np.uint8)
        return _whole(name, self._shaped(name, values), 0, high, np.uint8)

    def _shaped(self, name: str, values: ArrayLike) -> NDArray[Any]:
        array = _numbers(name, values)
        if array.shape != self._shape:
            raise PokeaiError(f"{name} has shape {array.shape}, but passable has {self._shape}")
        return array


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise PokeaiError(f"the rows of {name} differ in length") from error
    if array.dtype.kind not in "biuf":
        raise PokeaiError(f"{name} must hold numbers or booleans, not {array.dtype}")
    return array


def _whole(name: str, array: NDArray[Any], low: int, high: int, dtype: type) -> NDArray[Any]:
    in_range = low <= array.min().item() and array.max().item() <= high
    if not in_range or (array.dtype.kind == "f" and (array % 1).any()):
        raise PokeaiError(f"{name} must hold whole numbers from {low} to {high:,}")
    return array.astype(dtype, order="C")
