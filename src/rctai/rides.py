"""Ride types and their trains, as data."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from rctai.data import read_table
from rctai.errors import RctaiError

# A station tile in the units of a car's spacing, and the part of a platform that no car may use.
TILE_SPACING, PLATFORM_MARGIN = 278912, 92970


class Car(NamedTuple):
    mass: int  # empty
    spacing: int
    seats: int


@dataclass(frozen=True)
class Train:
    """A train model. A train of n cars is the first n of `cars`."""

    code: str  # its name in a design file
    name: str
    object_id: str
    object_flags: int
    object_checksum: int
    min_cars: int
    cars: tuple[Car, ...]
    rating_multipliers: tuple[int, ...]  # excitement, intensity and nausea, in 128ths


class Modes(NamedTuple):
    """The game's numbers for the ways in which a ride type runs."""

    circuit: int
    block_sections: int  # a circuit with several trains
    shuttle: int

    def for_trains(self, n_trains: int) -> int:
        return self.block_sections if n_trains > 1 else self.circuit


class Upkeep(NamedTuple):
    """What adds to a ride's running cost, in the game's points."""

    base: int
    per_lift: int
    per_length: int  # of 1024 metres
    per_train: int
    per_car: int
    per_station: int


@dataclass(frozen=True, eq=False)
class Rules:
    """What the game allows a ride type, and how it rates it. Heights are in steps."""

    pieces: frozenset[int]  # those that the original game offers
    clearance: int
    max_height: int  # of the top of a piece's clearance above the ground
    max_train_mass: int
    modes: Modes
    lift_speeds: range  # the game's default is the slowest
    track_price: int  # tenths of a pound
    support_price: int
    rating_base: tuple[int, ...]
    rating_modifiers: dict[str, list[int]]  # kind: threshold, excitement, intensity, nausea
    trains: tuple[Train, ...]  # the game's default comes first
    usual_train: str  # the code of the one that new coasters get
    stand_ins: tuple[str, ...]  # and of those that they must suit too, for parks that lack it
    upkeep: Upkeep

    def train(self, code: str) -> Train:
        for train in self.trains:
            if train.code == code.strip().upper():
                return train
        codes = ", ".join(train.code for train in self.trains)
        raise RctaiError(f"there is no train {code!r} for this ride; choose from {codes}")

    def needed(self, measure: str) -> int:
        """What a ride must reach for whole ratings, in the game's units; 0 if nothing is asked."""
        return self.rating_modifiers.get(f"requirement_{measure}", [0])[0]

    def cars_that_fit(self, train: Train, platform_tiles: int) -> int:
        """The longest train that the game lets a platform hold."""
        room = TILE_SPACING * platform_tiles - PLATFORM_MARGIN
        for n_cars in range(len(train.cars), train.min_cars, -1):
            mass, spacing, _ = map(sum, zip(*train.cars[:n_cars], strict=True))
            if spacing <= room and mass <= self.max_train_mass:
                return n_cars
        return train.min_cars


@dataclass(frozen=True)
class RideType:
    id: int
    name: str
    title: str  # as the game's menu shows it
    is_coaster: bool
    is_timber: bool
    is_default: bool  # for a brief or a list of pieces that names no type
    rules: Rules | None  # None for a type that can be read and drawn, but not ridden

    @property
    def short_name(self) -> str:
        """As people type it."""
        return self.name.removesuffix("_rc")


def _train(row: dict[str, Any]) -> Train:
    typed: dict[str, Any] = {
        "cars": tuple(map(Car._make, row["cars"])),
        "rating_multipliers": tuple(row["rating_multipliers"]),
    }
    return Train(**row | typed)


def _rules(row: dict[str, Any]) -> Rules:
    slowest, fastest = row["lift_speeds"]
    typed: dict[str, Any] = {
        "pieces": frozenset(row["pieces"]),
        "lift_speeds": range(slowest, fastest + 1),
        "modes": Modes(*row["modes"]),
        "stand_ins": tuple(row["stand_ins"]),
        "upkeep": Upkeep(*row["upkeep"]),
        "rating_base": tuple(row["rating_base"]),
        "trains": tuple(map(_train, row["trains"])),
    }
    return Rules(**row | typed)


RIDE_TYPES = {
    row["id"]: RideType(**row | {"rules": _rules(row["rules"]) if "rules" in row else None})
    for row in read_table("rides")
}
(DEFAULT_TYPE,) = (kind for kind in RIDE_TYPES.values() if kind.is_default)


def ride_type_named(name: str) -> RideType:
    """Takes `mine train`, `mine_train_rc`, `Mine Train Coaster`, `17` or `0x11`."""
    key = name.strip().lower().replace("-", " ").replace("_", " ")
    coasters = [kind for kind in RIDE_TYPES.values() if kind.is_coaster]
    for kind in coasters:
        spellings = kind.name, kind.short_name, kind.title, str(kind.id), f"{kind.id:#04x}"
        if key in (words.lower().replace("-", " ").replace("_", " ") for words in spellings):
            return kind
    names = ", ".join(sorted(kind.short_name for kind in coasters))
    raise RctaiError(f"there is no coaster type {name!r}; choose from {names}")


def modelled_types() -> str:
    """The names of the types that have rules, for a message."""
    return ", ".join(kind.short_name for kind in RIDE_TYPES.values() if kind.rules)


def rules_of(ride_type: RideType) -> Rules:
    if ride_type.rules is None:
        raise RctaiError(
            f"only {modelled_types()} coasters are modelled, and this is a {ride_type.title}"
        )
    return ride_type.rules
