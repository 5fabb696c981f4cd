from collections.abc import Iterable, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

NO_WATER: int

def turned(x: int, y: int, direction: int) -> tuple[int, int]: ...

@final
class Land:
    def __init__(
        self,
        bounds: tuple[int, int, int, int],
        ground: int | Sequence[Sequence[int]],
        obstacles: Iterable[tuple[int, int, int, int]] = (),
    ) -> None: ...
    @staticmethod
    def of_park(
        corner: tuple[int, int],
        surface: NDArray[np.intc],
        things: NDArray[np.intc],
        headroom: int,
        ceiling: int,
    ) -> Land: ...
    @property
    def bounds(self) -> tuple[int, int, int, int]: ...
    def ground(self, x: int, y: int) -> int: ...
    def corners(self, x: int, y: int) -> tuple[int, int, int, int]: ...
    def water(self, x: int, y: int) -> int | None: ...
    def things(self) -> list[tuple[int, ...]]: ...
    def obstacles(self, x: int, y: int) -> list[tuple[int, int]]: ...
    def seen_from(
        self,
        origin: tuple[int, int, int, int],
        bounds: tuple[int, int, int, int] | None = None,
        added: Iterable[Sequence[int]] = (),
    ) -> Land: ...
    def cleared(self, boxes: Iterable[Sequence[int]]) -> tuple[Land, int]: ...
