from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from rctai.rides import Rules, Train
from rctai.simulation._course import Profiles
from rctai.simulation._sweeps import Sweeps
from rctai.track._geometry import Layout

@final
class Simulator:
    def __new__(
        cls,
        profiles: Profiles,
        sweeps: Sweeps,
        rules: Rules,
        train: Train,
        n_cars: int,
        lift_speed: int,
        guest_mass: int,
        mode: int = 1,
        launch_speed: int = 0,
    ) -> Self: ...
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
        synchronised: bool = False,
    ) -> dict[str, Any]: ...
    def proof(self, layout: Layout, several_trains: bool = True) -> dict[str, Any]: ...
