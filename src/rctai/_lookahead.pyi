from collections.abc import Iterable

from rctai._geometry import Layout
from rctai._ride import Simulator

def leads_on(layout: Layout, piece: int, ground: int, top: int) -> bool: ...
def ride_ahead(
    simulator: Simulator, layout: Layout, ahead: Iterable[tuple[int, int]]
) -> tuple[int | None, float]: ...
