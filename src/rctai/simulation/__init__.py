"""Rides a coaster as the game would, and rates it on bare flat land."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from rctai.design import Design, GameObject, Stats
from rctai.errors import RctaiError, TrackError
from rctai.motion import measurements
from rctai.pieces import ANY_BRAKES, BOOSTERS, PHOTO, REVERSERS, Element
from rctai.rides import LAUNCH_MODES, SHUTTLE_MODES, Mode, Rules, Train
from rctai.simulation._course import Profiles
from rctai.simulation._ride import Simulator
from rctai.simulation._sweeps import Sweeps
from rctai.simulation.requirements import METRES_PER_STEP as METRES_PER_STEP
from rctai.simulation.requirements import MPH as MPH
from rctai.simulation.requirements import Shortfall, shortfalls
from rctai.track.stations import (
    Setup,
    doors_by_platform,
    footprint,
    longest_train,
    platforms,
    setup_of,
    synchronised_platforms,
    waits_for_ever,
)
from rctai.track.track import Track

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

TICKS_PER_SECOND = 40
SHOWN_PER_AIR_TICK = 0.03  # seconds
MAX_CIRCUITS = 20
MAX_LIFTS = 255  # that the game counts
HEAVIEST_GUEST = 76  # in the units of a car's mass
MODE_UPKEEP: dict[int | None, int] = {
    Mode.REVERSE_SHUTTLE: 30,
    Mode.LAUNCH_THROUGH: 160,
    Mode.LINEAR_LAUNCH: 320,
    Mode.LAUNCH: 220,
    Mode.LAUNCH_BLOCK_SECTIONS: 220,
}


class Outcome(StrEnum):
    COMPLETED = "completed"
    STALLED = "stalled"
    ROLLED_BACK = "rolled_back"  # into the station
    OPEN_END = "open_end"  # the train got as far as an unfinished track goes
    DERAILED = "derailed"
    RAN_OFF = "ran_off"  # a shuttle, backwards off the start of its track


OUTCOMES = tuple(Outcome)
FATES = {
    Outcome.STALLED: "stall at",
    Outcome.ROLLED_BACK: "stall at",
    Outcome.OPEN_END: "run off the end of the track at",
    Outcome.DERAILED: "fly off the track at",
    Outcome.RAN_OFF: "run backwards off the track after",
}
DEADLOCK = "its stations are synchronised, and wait for each other for ever"
HAZARDS = (
    "it has too few block sections that are longer than a train",
    "a train reaches {} too fast to be held there",
    "a train that was held at a block may stall at {}",
    "a train at {} can bump one on the track nearby",
)


class Ratings(NamedTuple):
    excitement: float
    intensity: float
    nausea: float

    @classmethod
    def _of(cls, hundredths: dict[str, int]) -> Self:
        return cls(*(hundredths[name] / 100 for name in cls._fields))


class Trace(NamedTuple):
    """The front car after each tick, as arrays of one length."""

    seconds: "NDArray[np.floating]"
    piece: "NDArray[np.int32]"  # its index in the track
    distance: "NDArray[np.floating]"  # metres, as the game counts a ride's length
    height: "NDArray[np.floating]"  # metres above the ground, to a whole step
    speed: "NDArray[np.floating]"  # mph; negative when rolling back
    vertical_g: "NDArray[np.floating]"
    lateral_g: "NDArray[np.floating]"


@dataclass(frozen=True)
class Run:
    """What a test run showed. Unless it completed, `stats` covers the way so far, unrated."""

    outcome: Outcome
    furthest: int  # the index of the last piece that the train reached
    speed: float  # mph, when the run ended
    seconds: float
    ratings: Ratings | None
    stats: Stats
    cost: float  # pounds
    setup: Setup
    trace: Trace | None
    shortfalls: tuple[Shortfall, ...] = ()  # of a completed run; each has cut its ratings

    @property
    def completed(self) -> bool:
        return self.outcome is Outcome.COMPLETED


@dataclass(frozen=True)
class Proof:
    """Whether a ride is safe, and if so what the game may rate it. True if it is safe."""

    problem: str | None
    max_trains: int = 0  # that block sections keep apart and moving
    ratings: Ratings | None = None  # empty, facing direction 0
    lowest: Ratings | None = None  # bounds on the game's test, whichever way the ride faces
    highest: Ratings | None = None
    highest_loaded: Ratings | None = None  # with guests, as when a ride is opened untested

    def __bool__(self) -> bool:
        return self.problem is None


_profiles, _sweeps = cache(Profiles), cache(Sweeps)


@cache
def simulator(
    rules: Rules,
    train: Train,
    n_cars: int,
    lift_speed: int,
    mode: int | None = None,
    launch_speed: int | None = None,
) -> Simulator:
    """The core for one train, which other cores can call without the GIL."""
    if n_cars not in range(train.min_cars, len(train.cars) + 1):
        sizes = f"{train.min_cars} to {len(train.cars)}"
        raise RctaiError(f"a {train.code} train has {sizes} cars, not {n_cars}")
    if lift_speed not in rules.lift_speeds:
        speeds = f"{rules.lift_speeds[0]} to {rules.lift_speeds[-1]}"
        raise RctaiError(f"the lift's speed is from {speeds}, not {lift_speed}")
    mode = rules.modes.circuit if mode is None else mode
    launch_speed = rules.default_launch_speed if launch_speed is None else launch_speed
    if mode in LAUNCH_MODES and launch_speed not in rules.launch_speeds:
        speeds = f"{rules.launch_speeds[0]} to {rules.launch_speeds[-1]}"
        raise RctaiError(f"the launch's speed is from {speeds}, not {launch_speed}")
    settings = n_cars, lift_speed, HEAVIEST_GUEST, mode, launch_speed
    return Simulator(_profiles(), _sweeps(), rules, train, *settings)


def simulate(
    ride: Design | Track,
    direction: int = 0,
    loaded: bool = False,
    *,
    train: Train | str | None = None,
    n_cars: int | None = None,
    lift_speed: int | None = None,
    mode: int | None = None,
    launch_speed: int | None = None,
    trace: bool = False,
) -> Run:
    """Runs one train round a circuit, out and back on a shuttle, or as far as a track goes.

    The train is the design's own; a bare track gets the game's default, as long as the platform
    allows. Collisions are not looked for: `inspect` does that.
    """
    track, setup = _prepare(ride, train, n_cars, lift_speed, mode, launch_speed)
    return _run(ride, track, setup, direction, loaded, trace)


def prove(
    ride: Design | Track,
    train: Train | str | None = None,
    n_cars: int | None = None,
    lift_speed: int | None = None,
    n_trains: int | None = None,
    *,
    mode: int | None = None,
    launch_speed: int | None = None,
) -> Proof:
    """Checks that trains get home with speed to spare: facing every way, empty and loaded.

    Several trains need block sections. Each block must then be able to stop a train, and a train
    must get from a standstill at each block to the next, clear of the others. `n_trains` defaults
    to the design's, or 1. The proof is for one circuit a ride.
    """
    track, setup = _prepare(ride, train, n_cars, lift_speed, mode, launch_speed)
    if n_trains is None:
        n_trains = ride.trains if isinstance(ride, Design) else 1
    if isinstance(ride, Design) and waits_for_ever(ride, track):
        return Proof(DEADLOCK)
    proof = simulator(track.rules, *setup).proof(track.layout)
    outcome = OUTCOMES[proof["outcome"]]
    if outcome is Outcome.OPEN_END and setup.mode not in SHUTTLE_MODES:
        return Proof("the track is not a circuit through a station")
    if outcome is not Outcome.COMPLETED:
        load = "a loaded" if proof["loaded"] else "an empty"
        where = f"{_name(track, proof['index'])}, facing direction {proof['direction']}"
        return Proof(f"{load} train may {FATES[outcome]} {where}")
    most = proof["max_trains"]
    hazard = HAZARDS[proof["hazard"]].format(_name(track, proof["hazard_index"]))
    problem = f"it is safe for {most} of {n_trains} trains: {hazard}" if n_trains > most else None
    names = ("ratings", "lowest", "highest", "highest_loaded")
    return Proof(problem, most, *(Ratings._of(proof[name]) for name in names))


def with_true_stats(design: Design, track: Track | None = None) -> Design:
    """The design with the statistics that the game would save. Its `track` saves laying it out."""
    track = Track.from_design(design) if track is None else track
    return replace(design, stats=_run(design, track, setup_of(design, track)).stats)


def as_design(ride: Design | Track) -> Design:
    """A bare track gets the train that `simulate` gives it, and no doors."""
    if isinstance(ride, Design):
        return ride
    if not isinstance(ride, Track):
        raise RctaiError(f"expected a Design or a Track, not a {type(ride).__name__}")
    design, train = Design.blank(ride.ride_type), ride.rules.trains[0]
    design.elements, design.vehicle = ride[:], GameObject.of(train)
    design.cars = longest_train(ride, train)
    if all(map(can_be_ridden, ride)):
        return with_true_stats(design, ride)
    return design


def can_be_ridden(element: Element) -> bool:
    """Whether some coaster has the piece. A type that lacks it can have it by a cheat."""
    return (element.id, 0) in measurements()


def _name(track: Track, index: int) -> str:
    return f"{track[index].name} (piece {index})"


def _prepare(
    ride: Design | Track,
    train: Train | str | None,
    n_cars: int | None,
    lift_speed: int | None,
    mode: int | None,
    launch_speed: int | None,
) -> tuple[Track, Setup]:
    track = ride if isinstance(ride, Track) else Track.from_design(as_design(ride))
    rules = track.rules
    for index, element in enumerate(track):
        if not can_be_ridden(element):
            title = track.ride_type.title
            raise TrackError(f"{element.name} (piece {index}) is not a piece of the {title}")
    if isinstance(train, str):
        train = rules.train(train)
    if mode not in (None, *rules.all_modes):
        modes = ", ".join(map(str, rules.all_modes))
        raise RctaiError(f"the {track.ride_type.title} runs in mode {modes}, not {mode}")
    if isinstance(ride, Design):
        own = setup_of(ride, track)
        mode = own.mode if mode is None else mode
        launch_speed = own.launch_speed if launch_speed is None else launch_speed
        lift_speed = own.lift_speed if lift_speed is None else lift_speed
        if train in (None, own.train):
            train, n_cars = own.train, own.n_cars if n_cars is None else n_cars
    train = train or rules.trains[0]
    return track, Setup(
        train,
        longest_train(track, train) if n_cars is None else n_cars,
        rules.lift_speeds[0] if lift_speed is None else lift_speed,
        rules.modes.circuit if mode is None else mode,
        launch_speed,
    )


def _run(
    ride: Design | Track,
    track: Track,
    setup: Setup,
    direction: int = 0,
    loaded: bool = False,
    trace: bool = False,
) -> Run:
    design = ride if isinstance(ride, Design) else Design()
    options: dict[str, Any] = {
        "direction": direction % 4,
        "loaded": loaded,
        "extra_laps": design.circuits - 1 if 1 <= design.circuits <= MAX_CIRCUITS else 0,
        "unmeasured": _without_entrance(design, track),
        "synchronised": bool(synchronised_platforms(design, track)),
    }
    core = simulator(track.rules, *setup)
    run = core.run(track.layout, **options)
    outcome = OUTCOMES[run["outcome"]]
    if options["synchronised"] and waits_for_ever(design, track):
        outcome = Outcome.STALLED
        run["index"] = platforms(track)[synchronised_platforms(design, track)[0]][-1]
    ratings = Ratings._of(run["ratings"]) if outcome is Outcome.COMPLETED else None
    return Run(
        outcome,
        max(run["index"], 0),
        run["velocity"] * MPH,
        run["n_ticks"] / TICKS_PER_SECOND,
        ratings,
        _stats(run, ratings, design, track, setup),
        track.cost,
        setup,
        _trace(core, track, options, run["n_ticks"]) if trace else None,
        shortfalls(track.rules, setup.train, run["measures"]) if ratings else (),
    )


def _without_entrance(design: Design, track: Track) -> int:
    """A bit for each station from which the game takes no measures, since nobody boards there."""
    if len(platforms(track)) < 2:
        return 0
    lacks = [all(door.is_exit for door in at) for at in doors_by_platform(track, design.doors)]
    return 0 if all(lacks) else sum(lack << number for number, lack in enumerate(lacks[:32]))


def _stats(
    run: dict[str, Any], ratings: Ratings | None, design: Design, track: Track, setup: Setup
) -> Stats:
    measures = run["measures"]
    tiles_x, tiles_y = footprint(track, design.doors)
    return Stats(
        *(ratings or (0.0, 0.0, 0.0)),
        max_speed=measures["top_speed"] * MPH,
        average_speed=measures["average_speed"] * MPH,
        max_positive_g=measures["max_vertical_g"] / 100,
        max_negative_g=measures["min_vertical_g"] / 100,
        max_lateral_g=measures["max_lateral_g"] / 100,
        air_time=round(measures["air_ticks"] * SHOWN_PER_AIR_TICK, 2),
        highest_drop=measures["highest_drop"] * METRES_PER_STEP,
        length=measures["length"] >> 16,
        inversions=measures["n_inversions"],
        drops=measures["n_drops"],
        lift_hills=run["n_lifts"],
        upkeep=_upkeep(run, track, design.trains, setup),
        tiles_x=tiles_x,
        tiles_y=tiles_y,
    )


def _upkeep(run: dict[str, Any], track: Track, n_trains: int, setup: Setup) -> int:
    """A coaster's running cost. Its fittings and its mode cost the same on every type."""
    pieces, costs = [element.id for element in track], track.rules.upkeep
    points: int = (
        costs.base
        + costs.per_lift * min(run["n_lifts"], MAX_LIFTS)
        + 10 * sum(map(pieces.count, REVERSERS))
        + 20 * sum(map(pieces.count, ANY_BRAKES))
        + 80 * sum(map(pieces.count, BOOSTERS))
        + MODE_UPKEEP.get(setup.mode, 0)
        + (costs.per_length * (run["measures"]["length"] >> 16) >> 10)
        + 40 * (PHOTO in pieces)
        + costs.per_train * n_trains
        + costs.per_station * len(platforms(track))
        + costs.per_car * setup.n_cars
    )
    return points * 10 >> 4


def _trace(core: Simulator, track: Track, options: dict[str, Any], n_ticks: int) -> Trace:
    import numpy as np

    ticks = np.zeros((n_ticks, 6), np.int32)
    core.run(track.layout, **options, trace=ticks)
    piece, z, velocity, vertical_g, lateral_g, length = ticks.T
    return Trace(
        np.arange(n_ticks) / TICKS_PER_SECOND,
        piece,
        length / 65536,
        (z - track.layout.ground()) * METRES_PER_STEP,
        velocity * MPH,
        vertical_g / 100,
        lateral_g / 100,
    )
