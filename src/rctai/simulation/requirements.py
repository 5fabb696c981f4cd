"""What the game asks of a coaster, on pain of dividing its ratings."""

from math import floor
from typing import Any, NamedTuple

from rctai.rides import Rules, Train
from rctai.simulation._ratings import missed_requirements

MPH = 2.25 / 65536  # in one unit of the game's speed
METRES_PER_STEP = 0.75


class Shortfall(NamedTuple):
    """A missed requirement. On most ride types, each halves all three ratings."""

    kind: str  # a key of _REQUIREMENTS
    has: float
    needs: float

    def __str__(self) -> str:
        return _REQUIREMENTS[self.kind].wording.format(self.has, self.needs)


class _Requirement(NamedTuple):
    modifier: str  # the ride type's name for it
    measure: str
    unit: float  # of the measure, in the player's units
    wording: str


_REQUIREMENTS = {
    kind: _Requirement(f"requirement_{name}", measure, unit, f"{has}, and the game asks for {asks}")
    for kind, name, measure, unit, has, asks in [
        ("drop_height", "drop_height", "highest_drop", METRES_PER_STEP,
         "its highest drop is {0:g} m", "{1:g} m"),
        ("max_speed", "max_speed", "top_speed", MPH, "its top speed is {0:g} mph", "{1:g} mph"),
        ("negative_g", "negative_gs", "min_vertical_g", 0.01,
         "its lowest vertical G is {0:.2f}", "under {1:.2f}"),
        ("length", "length", "first_length", 1 / 65536,
         "it runs {0:g} m to its first stop", "{1:g} m"),
        ("drops", "num_drops", "n_drops", 1, "its drops number {0:g}", "{1:g}"),
        ("lateral_g", "lateral_gs", "max_lateral_g", 0.01,
         "its highest lateral G is {0:.2f}", "{1:.2f}"),
        ("inversions", "inversions", "n_inversions", 1, "it has no inversion", "one"),
        ("reversers", "reversals", "n_reversers", 1, "it has no reverser", "one"),
        ("water", "splashdown", "splash_speed", 1, "it has no water channel", "one"),
    ]
}  # fmt: skip


def _rounded_down(value: float) -> float:
    """So that a near miss never reads as enough."""
    return floor(round(value * 100, 6)) / 100


def shortfalls(rules: Rules, train: Train, measures: dict[str, Any]) -> tuple[Shortfall, ...]:
    """The requirements that a test run's measures miss."""
    missed = missed_requirements(rules, train, measures | {"turns": [[0] * 4] * 3})  # not asked of
    return tuple(
        Shortfall(
            kind,
            _rounded_down(measures[measure] * unit),
            round(rules.rating_modifiers[modifier][0] * unit, 2),
        )
        for kind, (modifier, measure, unit, _) in _REQUIREMENTS.items()
        if modifier in missed
    )


def effect_of(shortfall: Shortfall, rules: Rules) -> str:
    """What a shortfall does to the ratings of a ride type, such as `ratings halved`."""
    _, *divisors = rules.rating_modifiers[_REQUIREMENTS[shortfall.kind].modifier]
    if divisors == [2, 2, 2]:
        return "ratings halved"
    named = zip(("excitement", "intensity", "nausea"), divisors, strict=True)
    return ", ".join(f"{name} divided by {n}" for name, n in named if n > 1)
