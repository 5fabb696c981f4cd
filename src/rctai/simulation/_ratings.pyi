from typing import Any

from rctai.rides import Rules, Train

HARSH_G: float
MAX_INTENSITY: float
MODIFIERS: dict[str, int]
IDLE: set[str]

def missed_requirements(
    rules: Rules,
    train: Train,
    highest_drop: int,
    top_speed: int,
    min_vertical_g: int,
    first_length: int,
    n_drops: int,
) -> list[int | None]: ...
def rate_measures(
    rules: Rules, train: Train, n_cars: int, measures: dict[str, Any], proximity: dict[str, int]
) -> tuple[int, int, int]: ...
