from typing import Any

from rctai._geometry import Layout
from rctai._ride import Simulator

def findings(
    simulator: Simulator, layout: Layout, n_trains: int, has_blocks: bool
) -> dict[str, Any]: ...
