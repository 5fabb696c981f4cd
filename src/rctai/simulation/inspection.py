"""Explains a design: what it is, whether it can be built and ridden, and how it rates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from rctai.design import MAZE, Design, Door, Stats
from rctai.pieces import INVERTED_FLAG
from rctai.rides import RIDE_TYPES, rules_of
from rctai.simulation import (
    DEADLOCK,
    Outcome,
    Ratings,
    Run,
    as_design,
    can_be_ridden,
    prove,
    simulate,
)
from rctai.simulation.earnings import Earnings, earnings_of
from rctai.simulation.requirements import Shortfall, effect_of
from rctai.track.footpaths import ENTRANCE_HEIGHT, EXIT_HEIGHT
from rctai.track.stations import (
    doors_by_platform,
    footprint,
    has_block_sections,
    is_shuttle,
    synchronised_platforms,
    track_problems,
    waits_for_ever,
)
from rctai.track.track import Problem, Track

UNRIDEABLE = {"bad_join", "open_circuit", "no_station", "misplaced_cable_lift"}
FATES = {
    Outcome.STALLED: "gets no further than {}, and stalls",
    Outcome.ROLLED_BACK: "gets no further than {}, and rolls back into the station",
    Outcome.OPEN_END: "runs off the end of the track at {}",
    Outcome.DERAILED: "flies off the track at {}",
    Outcome.RAN_OFF: "turns back at {}, and runs off the start of the track",
}


@dataclass(frozen=True)
class Report:
    """For a ride that is no coaster, `valid` is None and `stats` are the file's own."""

    design: Design
    stats: Stats
    valid: bool | None = None
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about a ride that runs, in a busy park
    run: Run | None = None

    @property
    def title(self) -> str:
        number = self.design.ride_type
        if number in RIDE_TYPES:
            return RIDE_TYPES[number].title
        return "Maze" if number == MAZE else f"Ride of type {number}"

    @property
    def ratings(self) -> Ratings | None:
        """On bare flat land, if the train gets home."""
        return self.run.ratings if self.run else None

    @property
    def earnings(self) -> Earnings | None:
        return earnings_of(self.design, self.run) if self.ratings else None

    @property
    def shortfalls(self) -> tuple[Shortfall, ...]:
        """The game's requirements that it misses. Each has cut its ratings."""
        return self.run.shortfalls if self.run else ()

    @property
    def penalties(self) -> list[tuple[str, Shortfall]]:
        """Each shortfall, after what it has done to the ratings."""
        kind = RIDE_TYPES.get(self.design.ride_type)
        return [(effect_of(s, rules_of(kind)), s) for s in self.shortfalls] if kind else []

    def as_dict(self) -> dict[str, Any]:
        """What `rctai inspect --json` prints."""
        facts: dict[str, Any] = {
            "ride_type": self.design.ride_type,
            "ride_name": self.title,
            "pieces": len(self.design.elements),
        }
        if self.valid is None:
            return facts | {"saved": self.stats._asdict()}
        facts |= {
            "valid": self.valid,
            "problems": [problem.message for problem in self.problems],
            "problem_kinds": [problem.kind for problem in self.problems],
            "warnings": self.warnings,
            "shortfalls": list(map(str, self.shortfalls)),
        }
        if self.run and self.ratings:
            measured = self.stats._asdict() | {"cost": self.run.cost}
            facts |= {name: round(value, 2) for name, value in measured.items()}
            return facts | (earnings._asdict() if (earnings := self.earnings) else {})
        return facts | dict.fromkeys(Ratings._fields)

    def __str__(self) -> str:
        design, stats = self.design, self.stats
        size = f"{len(design.maze)} tiles" if design.maze else f"{len(design.elements)} pieces"
        lines = [f"{self.title}, {size}, {stats.tiles_x}x{stats.tiles_y} tiles"]
        if self.valid is None:
            lines += ["Only roller coasters are checked. As saved in the file:", *_figures(stats)]
        else:
            lines += ["Valid" if self.valid else "Not valid"]
            lines += [f"Problem: {problem}" for problem in self.problems]
            lines += [f"Warning: {warning}" for warning in self.warnings]
            lines += [f"{effect.capitalize()}: {cause}" for effect, cause in self.penalties]
        if self.run and self.ratings:
            train, n_cars, *_ = self.run.setup
            lines += _figures(stats)
            lines += [f"{train.name} of {n_cars} cars; costs {self.run.cost:,.0f} pounds to build"]
            lines += str(self.earnings or "").splitlines()
        return "\n  ".join(lines)


def inspect(design: Design | Track, direction: int = 0, loaded: bool = False) -> Report:
    """Checks a design's track and doors, then rides one train round it.

    A bare track has no doors to check, and gets the train that `simulate` gives it.
    """
    is_bare, design = isinstance(design, Track), as_design(design)
    ride_type = RIDE_TYPES.get(design.ride_type)
    if ride_type is None or ride_type.rules is None:
        return Report(design, design.stats)
    track = Track.from_design(design)
    problems = [
        *track_problems(design, track),
        *(() if is_bare else _door_problems(track, design.doors)),
        *_setting_problems(track, design),
    ]
    size = footprint(track, design.doors)
    if UNRIDEABLE & {problem.kind for problem in problems} or not all(map(can_be_ridden, track)):
        return Report(design, Stats(tiles_x=size[0], tiles_y=size[1]), False, problems)
    run = simulate(design, direction, loaded)
    if not run.completed:
        x, y, _, _ = track.pose(run.furthest)
        where = f"{track[run.furthest].name} (piece {run.furthest}) at tile ({x}, {y})"
        message = f"the train {FATES[run.outcome].format(where)}"
        message = DEADLOCK if waits_for_ever(design, track) else message
        problems.append(Problem(run.outcome.value, message, run.furthest))
    warnings = [*_stand_ins(design, run), *(() if problems else _warnings(design, track))]
    return Report(design, run.stats, not problems, problems, warnings, run)


def _door_problems(track: Track, doors: list[Door]) -> Iterator[Problem]:
    by_platform = doors_by_platform(track, doors)
    built = [door for at_platform in by_platform for door in at_platform]
    for is_exit in {False, True} - {door.is_exit for door in built}:
        yield Problem("missing_door", f"no {'exit' if is_exit else 'entrance'} faces a platform")
    if built and not all(by_platform):
        yield Problem("missing_door", "a station has neither an entrance nor an exit")
    for door in built:
        if (index := track.layout.occupant(door.x, door.y, door.z, _top(door))) is not None:
            message = f"{_name(door)} hits {track[index].name} (piece {index})"
            yield Problem("door_collision", message, index)
    # The game keeps one entrance and one exit a station, so the pairs are few.
    kept = [d for at in by_platform for d in {door.is_exit: door for door in at}.values()]
    for a, b in combinations(sorted(kept), 2):
        if (a.x, a.y) == (b.x, b.y) and b.z < _top(a):
            yield Problem("door_collision", f"{_name(a)} hits {_name(b)}")


def _top(door: Door) -> int:
    return door.z + (EXIT_HEIGHT if door.is_exit else ENTRANCE_HEIGHT)


def _name(door: Door) -> str:
    return f"the {'exit' if door.is_exit else 'entrance'} at tile ({door.x}, {door.y})"


def _setting_problems(track: Track, design: Design) -> Iterator[Problem]:
    for index, (given, right) in enumerate(zip(design.elements, track, strict=True)):
        if (given.flags ^ right.flags) & INVERTED_FLAG:
            message = f"{given.name} (piece {index}) is marked for the wrong side of the track"
            yield Problem("bad_join", message, index)
            break
    train = track.rules.train_for(design.vehicle.name)
    for index, element in enumerate(track if train.stays_upright else ()):
        if "inversion_to_normal" in element.piece.traits:
            message = f"{train.name} cannot take {element.name} (piece {index})"
            yield Problem("unsuitable_train", message, index)
            break


def _stand_ins(design: Design, run: Run) -> Iterator[str]:
    train, name = run.setup.train, design.vehicle.name
    if train.code != name.strip().upper():
        yield f"its train {name!r} is unknown, so {train.name} stood in for it"


def _warnings(design: Design, track: Track) -> Iterator[str]:
    proof = prove(design, n_trains=design.trains if has_block_sections(design) else 1)
    if proof.problem:
        yield proof.problem
    if design.trains > 1 and not has_block_sections(design) and not is_shuttle(design):
        yield "it has several trains, and no block sections to keep them apart"
    if synchronised_platforms(design, track):
        yield "its stations are synchronised, and may come to wait for each other for ever"


def _figures(stats: Stats) -> list[str]:
    return [
        f"Excitement {stats.excitement:.2f}, intensity {stats.intensity:.2f},"
        f" nausea {stats.nausea:.2f}",
        f"{stats.length} m long; {stats.max_speed:.0f} mph at most, {stats.average_speed:.0f} on"
        " average",
        f"Vertical G {stats.max_negative_g:.2f} to {stats.max_positive_g:.2f}, lateral G"
        f" {stats.max_lateral_g:.2f}; {stats.air_time:.2f} s of air time",
        f"Drops: {stats.drops}, the highest {stats.highest_drop:.0f} m; inversions:"
        f" {stats.inversions}",
    ]
