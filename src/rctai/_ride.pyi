from typing import Any

import numpy as np
from numpy.typing import NDArray

from rctai._course import Profiles
from rctai._geometry import Layout
from rctai._sweeps import Sweeps
from rctai.rides import Rules, Train

class Simulator:
    def __init__(
        self,
        profiles: Profiles,
        sweeps: Sweeps,
        rules: Rules,
        train: Train,
        n_cars: int,
        lift_speed: int,
        guest_mass: int,
    ) -> None: ...
    def run(
        self,
        layout: Layout,
        direction: int = 0,
        loaded: bool = False,
        held: bool = False,
        impatient: bool = False,
        extra_laps: int = 0,
        unmeasured: int = 0,
        trace: NDArray[np.int32] | None = None,
    ) -> dict[str, Any]: ...
    def proof(self, layout: Layout, several_trains: bool = True) -> dict[str, Any]: ...
