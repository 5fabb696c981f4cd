from collections.abc import Iterable

from rctai.simulation._ride import Simulator
from rctai.track._geometry import Layout

def leads_on(layout: Layout, piece: int) -> bool: ...
def ride_ahead(
    simulator: Simulator, layout: Layout, ahead: Iterable[tuple[int, int]]
) -> tuple[int | None, float]: ...
