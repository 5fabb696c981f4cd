from typing import final

from rctai.rides import Rules, Train
from rctai.track._geometry import Catalogue

@final
class Estimator:
    def __new__(
        cls,
        catalogue: Catalogue,
        rules: Rules,
        train: Train,
        n_cars: int,
        lift_speed: int,
        launch_speed: int,
        least_mass: int,
    ) -> Estimator: ...
    def lengths(self) -> list[float]: ...
