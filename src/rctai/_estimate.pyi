from typing import final

from rctai._geometry import Catalogue
from rctai.rides import Rules, Train

@final
class Estimator:
    def __new__(
        cls, catalogue: Catalogue, rules: Rules, train: Train, n_cars: int, lift_speed: int
    ) -> Estimator: ...
    def lengths(self) -> list[float]: ...
