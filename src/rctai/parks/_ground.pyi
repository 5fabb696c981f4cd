import numpy as np
from numpy.typing import NDArray

from rctai.track._land import Land

def settle(
    land: Land, headroom: int, boxes: NDArray[np.intc], poses: NDArray[np.intc], most: int
) -> None: ...
def fitting(
    land: Land, headroom: int, boxes: NDArray[np.intc], poses: NDArray[np.intc]
) -> NDArray[np.bool]: ...
def route(
    land: Land, door: tuple[int, int, int, int], is_queue: bool, least: int
) -> tuple[list[tuple[int, int, int, int, int]], int] | None: ...
def path_price(land: Land, x: int, y: int, z: int) -> int: ...
