from typing import Any

from rctai.simulation._ride import Simulator
from rctai.track._geometry import Layout

def findings(
    simulator: Simulator, layout: Layout, n_trains: int, has_blocks: bool
) -> dict[str, Any]: ...
