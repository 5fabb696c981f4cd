from typing import Any

from rctai.rides import Rules, Train

HARSH_G: float
MAX_INTENSITY: float
MODIFIERS: dict[str, int]
IDLE: set[str]

def missed_requirements(rules: Rules, train: Train, measures: dict[str, Any]) -> list[str]: ...
def rate_measures(
    rules: Rules, train: Train, n_cars: int, measures: dict[str, Any], proximity: dict[str, int]
) -> tuple[int, int, int]: ...
