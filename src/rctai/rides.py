"""Ride types and their trains, as data."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from rctai.data import read_table
from rctai.errors import RctaiError

# A station tile in the units of a car's spacing, and the part of a platform that no car may use.
TILE_SPACING, PLATFORM_MARGIN = 278912, 92970


class Mode(IntEnum):
    """The game's numbers for the ways in which a coaster runs."""

    CIRCUIT = 1
    REVERSE_SHUTTLE = 2  # hauled backwards up a chain, and let go
    LAUNCH_THROUGH = 3  # runs on through the station when it comes back in reverse
    LINEAR_LAUNCH = 23
    BLOCK_SECTIONS = 34
    LAUNCH = 35
    LAUNCH_BLOCK_SECTIONS = 36


BLOCK_MODES = frozenset({Mode.BLOCK_SECTIONS, Mode.LAUNCH_BLOCK_SECTIONS})
LAUNCH_MODES = frozenset(
    {Mode.LAUNCH_THROUGH, Mode.LINEAR_LAUNCH, Mode.LAUNCH, Mode.LAUNCH_BLOCK_SECTIONS}
)
SHUTTLE_MODES = frozenset(Mode) - BLOCK_MODES - {Mode.CIRCUIT}  # one train, on any track


class Car(NamedTuple):
    mass: int  # empty
    spacing: int
    seats: int


class Motor(NamedTuple):
    speed: int  # in quarters of the game's unit
    power: int


@dataclass(frozen=True)
class Train:
    """A train model. `cars` is its longest train."""

    code: str  # its name in a design file
    name: str
    object_id: str
    object_flags: int
    object_checksum: int
    min_cars: int
    cars: tuple[Car, ...]
    rating_multipliers: tuple[int, ...]  # excitement, intensity and nausea, in 128ths
    has_tail: bool = False  # its last car ends a train of any length
    motor: Motor | None = None
    derails: bool = False  # it has no wheels under the rails
    dislikes_air_time: bool = False
    stays_upright: bool = False  # the game opens no ride that would turn it over

    def cars_of(self, n_cars: int) -> tuple[Car, ...]:
        if self.has_tail and 0 < n_cars < len(self.cars):
            return (*self.cars[: n_cars - 1], self.cars[-1])
        return self.cars[: max(n_cars, 0)]


class Modes(NamedTuple):
    """The Modes in which a ride type runs, or None for a way that it lacks."""

    circuit: int  # the game's default, which on some types is a launch
    block_sections: int | None  # a circuit with several trains
    shuttle: int | None  # in reverse

    def for_trains(self, n_trains: int) -> int:
        return self.block_sections if n_trains > 1 and self.block_sections else self.circuit


class Side(NamedTuple):
    """What today's menu offers on one side of the track. Only flying coasters have two."""

    pieces: frozenset[int]
    chained: frozenset[int]  # those that may carry a chain
    is_inverted: bool


class Booster(NamedTuple):
    push: int
    speed_factor: int  # it works up to its setting, times this, halved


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

    pieces: frozenset[int]  # to build with: those of the menu that suit the original game too
    sides: tuple[Side, ...]  # the station's comes first
    always_chained: frozenset[int]
    clearance: int
    car_height: int  # above the base of the track, in 8ths of a step
    max_height: int  # of the top of a piece's clearance above the ground
    max_train_mass: int
    modes: Modes
    all_modes: tuple[int, ...]
    lift_speeds: range  # the game's default is the slowest
    launch_speeds: range
    launch_shift: int  # each tick, a launch adds its speed shifted by this
    booster: Booster
    powered_lift: int  # its push
    flats_push: bool  # as a powered lift does
    allows_laps: bool
    has_g_forces: bool  # whether the game measures them, and air time
    track_price: int  # tenths of a pound
    support_price: int
    rating_base: tuple[int, ...]
    rating_modifiers: dict[str, list[int]]  # kind: threshold, excitement, intensity, nausea
    inversions_waive: bool  # one stands in for the requirements on drops and negative G
    trains: tuple[Train, ...]  # the game's default comes first
    usual_train: str  # the code of the one that new coasters get
    stand_ins: tuple[str, ...]  # and of those that they must suit too, for parks that lack it
    upkeep: Upkeep

    @cached_property
    def menu(self) -> frozenset[int]:
        """Every piece that today's OpenRCT2 offers."""
        return frozenset().union(*(side.pieces for side in self.sides))

    @cached_property
    def newer(self) -> "Rules":
        """The same rules, for building with the whole menu."""
        return self if self.pieces == self.menu else replace(self, pieces=self.menu)

    @cached_property
    def chained(self) -> frozenset[int]:
        """The pieces that may carry a chain."""
        return frozenset().union(*(side.chained for side in self.sides))

    @property
    def default_launch_speed(self) -> int:
        return (3 * self.launch_speeds[0] + self.launch_speeds[-1]) // 4

    def train_for(self, code: str) -> Train:
        """The train that the game puts on a design: the default, if it knows none by this name."""
        return next((t for t in self.trains if t.code == code.strip().upper()), self.trains[0])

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
            mass, spacing, _ = map(sum, zip(*train.cars_of(n_cars), strict=True))
            if spacing <= room and mass <= self.max_train_mass:
                return n_cars
        return train.min_cars


@dataclass(frozen=True)
class RideType:
    id: int
    file_id: int  # in a design file, where four types are told from another by their train
    name: str
    title: str  # as the game's menu shows it
    is_coaster: bool
    is_timber: bool
    is_hanging: bool  # its trains hang under the track
    is_default: bool  # for a brief or a list of pieces that names no type
    family: str  # of coasters that are built alike
    rules: Rules | None  # None for a ride that is no coaster, and is only read and drawn

    @property
    def short_name(self) -> str:
        """As people type it."""
        return self.name.removesuffix("_rc")

    @property
    def kin(self) -> tuple["RideType", ...]:
        """The other types of its family."""
        return tuple(k for k in coaster_types() if k.family == self.family and k.id != self.id)


def _train(row: dict[str, Any]) -> Train:
    typed: dict[str, Any] = {
        "cars": tuple(map(Car._make, row["cars"])),
        "rating_multipliers": tuple(row["rating_multipliers"]),
        "motor": Motor(*row["motor"]) if "motor" in row else None,
    }
    return Train(**row | typed)


def _rules(row: dict[str, Any]) -> Rules:
    typed: dict[str, Any] = {
        name: range(row[name][0], row[name][1] + 1) for name in ("lift_speeds", "launch_speeds")
    }
    typed |= {
        "pieces": frozenset(row["pieces"]),
        "sides": tuple(Side(frozenset(a), frozenset(b), c) for a, b, c in row["sides"]),
        "always_chained": frozenset(row["always_chained"]),
        "booster": Booster(*row["booster"]),
        "all_modes": tuple(row["all_modes"]),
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
NICKNAMES = {"wood": 52, "wildmouse": 54, "mouse": 54, "suspended": 2, "lim": 90, "impulse": 86}


def coaster_types() -> list[RideType]:
    return [kind for kind in RIDE_TYPES.values() if kind.is_coaster]


def _key(name: str) -> str:
    """Reduces `Mine-Train`, `mine_train_rc` and `Mine Train Roller Coaster` to one spelling."""
    key = "".join(filter(str.isalnum, name.lower().removesuffix("_rc")))
    return key.removesuffix("coaster").removesuffix("roller")


def ride_type_named(name: str) -> RideType:
    """Takes `mine train`, `mine_train_rc`, `Mine Train Coaster`, `17` or `0x11`."""
    known = {
        _key(spelling): kind
        for kind in coaster_types()
        for spelling in (kind.name, kind.title, str(kind.id), f"{kind.id:#04x}")
    }
    known |= {nickname: RIDE_TYPES[number] for nickname, number in NICKNAMES.items()}
    key = _key(name.strip()[:100])
    if key in known:
        return known[key]
    words = [word for word in known if word.isalpha()]
    near = [word for word in words if key and key in word] or get_close_matches(key, words, 1)
    names = " or ".join(sorted({known[word].short_name for word in near})[:4])
    hint = f"did you mean {names}?" if near else "`rctai types` lists them"
    raise RctaiError(f"there is no coaster type {name[:100]!r}; {hint}")


def ride_types_named(names: str) -> list[RideType]:
    """Takes names separated by commas, or `any` for every type."""
    if names.strip().lower() in ("any", "all"):
        return coaster_types()
    kinds = [ride_type_named(name) for name in names.strip(" ,").split(",")]
    return list({kind.id: kind for kind in kinds}.values())


def rules_of(ride_type: RideType) -> Rules:
    if ride_type.rules is None:
        raise RctaiError(f"only roller coasters are modelled, and this is a {ride_type.title}")
    return ride_type.rules
