"""What the game asks of a coaster, on pain of halving its ratings."""

from math import floor
from typing import Any, NamedTuple

from rctai.rides import Rules, Train
from rctai.simulation._ratings import missed_requirements

MPH = 2.25 / 65536  # in one unit of the game's speed
METRES_PER_STEP = 0.75


class Shortfall(NamedTuple):
    """A missed requirement. Each halves all three ratings."""

    kind: str  # drop_height, max_speed, negative_g, length or drops
    has: float
    needs: float

    def __str__(self) -> str:
        return _REQUIREMENTS[self.kind].wording.format(self.has, self.needs)


class _Requirement(NamedTuple):
    measure: str
    unit: float  # of the measure, in the player's units
    wording: str


_REQUIREMENTS = {  # in the order of missed_requirements()
    "drop_height": _Requirement(
        "highest_drop", METRES_PER_STEP, "its highest drop is {:g} m, and the game asks for {:g} m"
    ),
    "max_speed": _Requirement(
        "top_speed", MPH, "its top speed is {:g} mph, and the game asks for {:g} mph"
    ),
    "negative_g": _Requirement(
        "min_vertical_g",
        0.01,
        "its lowest vertical G is {:.2f}, and the game asks for under {:.2f}",
    ),
    "length": _Requirement(
        "first_length",
        1 / 65536,
        "it runs {:g} m to its first stop, and the game asks for {:g} m",
    ),
    "drops": _Requirement("n_drops", 1, "its drops number {:g}, and the game asks for {:g}"),
}


def _rounded_down(value: float) -> float:
    """So that a near miss never reads as enough."""
    return floor(round(value * 100, 6)) / 100


def shortfalls(rules: Rules, train: Train, measures: dict[str, Any]) -> tuple[Shortfall, ...]:
    """The requirements that a test run's measures miss."""
    measured = (measures[requirement.measure] for requirement in _REQUIREMENTS.values())
    thresholds = missed_requirements(rules, train, *measured)
    return tuple(
        Shortfall(kind, _rounded_down(measures[measure] * unit), round(needed * unit, 2))
        for (kind, (measure, unit, _)), needed in zip(
            _REQUIREMENTS.items(), thresholds, strict=True
        )
        if needed is not None
    )
