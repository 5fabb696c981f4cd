from collections.abc import Iterable
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

_Tile = tuple[int, int]

@final
class Graph:
    n_expanded: int
    def __new__(
        cls,
        costs: NDArray[Any],
        elevations: NDArray[Any],
        walls: NDArray[Any],
        ledges: NDArray[Any],
        exits: NDArray[Any],
    ) -> Self: ...
    def nearest(
        self, start: _Tile, goals: tuple[_Tile, ...], blocked: Iterable[_Tile], level: int
    ) -> list[_Tile] | None: ...
    def measure(
        self, start: _Tile, distances: NDArray[np.int64], blocked: Iterable[_Tile], level: int
    ) -> None: ...
