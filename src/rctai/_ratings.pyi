from typing import Any

from rctai.rides import Rules, Train

def rate_measures(
    rules: Rules, train: Train, n_cars: int, measures: dict[str, Any], proximity: dict[str, int]
) -> tuple[int, int, int]: ...
