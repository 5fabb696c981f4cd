"""A folder that holds one batch: its designs, their table, and the recipe that lets it resume."""

import json
import operator
import re
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from rctai.design import Design
from rctai.design.td6 import load
from rctai.errors import BriefError, RctaiError
from rctai.files import StrPath, read_file, write_file
from rctai.model.model import Model
from rctai.parks.park import Park
from rctai.parks.places import load_place, save_chart, save_place
from rctai.parks.planner import Planner
from rctai.parks.ride import ParkRide
from rctai.products.generation import checked_count, coasters, fresh_seed, open_model
from rctai.products.in_park import TERMS, commissioned, park_rides
from rctai.products.table import read_table, update_table
from rctai.products.variety import Variety
from rctai.search.brief import Brief
from rctai.search.designer import limits_that_halve
from rctai.search.livery import name_of
from rctai.simulation import METRES_PER_STEP, simulate, with_true_stats
from rctai.simulation.earnings import Earnings, earnings_of
from rctai.track.track import Track

RECIPE, TABLE = "batch.json", "coasters.csv"
RECIPE_VERSION = 1
# The hash of each released default model. A batch begun with one goes on with today's.
RELEASED_MODELS = ("aada0e4ba3ce0a4e",)


class Row(NamedTuple):
    """A line of the batch's table."""

    file: str
    excitement: float
    intensity: float
    nausea: float
    tiles_x: int
    tiles_y: int
    height_m: float
    length_m: int
    cost: float
    pieces: int
    trains: int
    ride_type: str
    earnings: Earnings | None = None  # a column for each of its fields
    # Only in a park: where the first piece starts.
    x: int | None = None
    y: int | None = None
    z: int | None = None
    direction: int | None = None

    @classmethod
    def of(cls, path: Path, ride: Design | ParkRide) -> "Row":
        if isinstance(ride, ParkRide):
            row = cls._of(path, ride.design, ride.track)
            return row._replace(cost=ride.cost, earnings=ride.earnings, **ride.origin._asdict())
        return cls._of(path, ride, Track.from_design(ride))._replace(earnings=earnings_of(ride))

    def cells(self) -> dict[str, object]:
        cells = {name: value for name, value in self._asdict().items() if value is not None}
        cells.pop("earnings", None)
        money = {name: getattr(self.earnings, name, None) for name in Earnings._fields}
        return cells | {name: "" if value is None else value for name, value in money.items()}

    @classmethod
    def _of(cls, path: Path, design: Design, track: Track) -> "Row":
        stats = design.stats
        return cls(
            path.name, stats.excitement, stats.intensity, stats.nausea, stats.tiles_x,
            stats.tiles_y, track.height * METRES_PER_STEP, stats.length, track.cost, len(track),
            design.trains, track.ride_type.short_name,
        )  # fmt: skip


class Batch(NamedTuple):
    folder: Path
    seed: int
    rows: list[Row]
    n_new: int  # the rest were in the folder already
    warning: str | None = None  # why new coasters have their ratings halved, and what to relax
    park: Park | None = None
    rides: Sequence[ParkRide] = ()  # if there is a park, one for each row

    @property
    def paths(self) -> list[Path]:
        return [self.folder / row.file for row in self.rows]


def generate_into(
    folder: StrPath,
    count: int,
    brief: Brief | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    model: Model | StrPath | None = None,
    park: Park | StrPath | None = None,
    on_coaster: Callable[[], object] = lambda: None,
    **limits: Any,
) -> Batch:
    """Writes a batch as `generate` makes it, or the part of it that the folder still lacks.

    The result and the table cover all of the batch that is there, even beyond `count`.
    With a `park`, the rides are those of `generate_in_park`, and it takes that one's keywords.
    """
    folder, count = Path(folder), checked_count(count)
    if park is not None:
        commission, brief = commissioned(park, brief, limits)
    elif asked := [name for name in TERMS if limits.pop(name, None)]:
        raise BriefError(f"{asked[0]} needs a park")
    else:
        commission, brief = None, replace(brief or Brief(), **limits)
    model = open_model(model)
    recipe = _recipe(folder, brief, model, seed, commission.terms() if commission else {})
    seed = recipe["seed"]
    read_table(folder / TABLE)  # to find out now if it cannot be added to
    suffix = ".td7" if brief.newer_pieces else ".td6"
    present = sorted(_numbers_present(folder, seed, suffix))
    paths = {number: _path(folder, seed, number, suffix) for number in present}
    missing = [number for number in range(count) if number not in paths]
    if commission and commission.together and present != list(range(len(present))):
        raise RctaiError(
            f"{folder} has lost a ride that later ones depend on; choose another folder"
        )
    rows: dict[int, Row] = {}
    rides: dict[int, ParkRide] = {}
    variety = Variety()
    planner = Planner(commission, brief, model, seed) if commission else None
    for (number, path), old in zip(paths.items(), _reopened(paths.values(), planner), strict=True):
        rows[number] = Row.of(path, old)
        if isinstance(old, ParkRide):
            rides[number] = old
        else:
            variety.add(old)
        if number < count:
            on_coaster()
    n_halved, halved = 0, None
    made: Generator[Design | ParkRide] = (
        park_rides(planner, missing, list(rides.values()), jobs)
        if planner
        else coasters(missing, brief, model, seed, jobs, variety)
    )
    try:
        for number in missing:
            new: Design | ParkRide = next(made)
            if not (folder / RECIPE).exists():  # only now: a failed brief leaves nothing
                folder.mkdir(parents=True, exist_ok=True)
                write_file(folder / RECIPE, json.dumps(recipe, indent=2).encode())
            path = _path(folder, seed, number, suffix)
            if isinstance(new, ParkRide):
                rides[number] = new
                save_place(path, new)  # first, so that no design is ever without one
            design = new.design if isinstance(new, ParkRide) else new
            design.save(path)
            if simulate(design).shortfalls:
                n_halved, halved = n_halved + 1, halved or design
            rows[number] = Row.of(path, new)
            on_coaster()
    finally:
        made.close()
        if planner and planner.commission.together:  # each new ride changes its neighbours' ratings
            for number, ride in enumerate(planner.rated_together(list(rides.values()))):
                path = _path(folder, seed, number, suffix)
                rides[number], rows[number] = ride, Row.of(path, ride)
                save_place(path, ride)
        listed = [rows[number] for number in sorted(rows)]
        if listed and commission:
            save_chart(folder, commission.park)
        if listed:
            update_table(folder / TABLE, [row.cells() for row in listed])
    warning = _warning(halved, n_halved - 1, None if planner else brief, model) if halved else None
    placed = [rides[number] for number in sorted(rides)]
    park = commission.park if commission else None
    return Batch(folder, seed, listed, len(missing), warning, park, placed)


def _reopened(paths: Iterable[Path], planner: Planner | None) -> Iterable[Design | ParkRide]:
    if planner:
        return planner.restored((load(path), load_place(path)) for path in paths)
    return (with_true_stats(load(path)) for path in paths)


def _warning(halved: Design, n_more: int, brief: Brief | None, model: Model) -> str:
    """In a park there is no `brief` to blame alone."""
    name, shortfalls = halved.name, simulate(halved).shortfalls
    others = f", and of {n_more} more" * bool(n_more)
    remedy = "find more room or money, or choose another type"
    if brief:
        limits = limits_that_halve(replace(brief, ride_type=str(halved.ride_type)), model)
        remedy = f"relax {limits}" if limits else "try a wider beam"
    return (
        f"The game halves the ratings of {name}{others}: {'; '.join(map(str, shortfalls))}."
        f" For whole ratings, {remedy}."
    )


def _numbers_present(folder: Path, seed: int, suffix: str) -> set[int]:
    endings = (re.search(r" ([0-9]{4,7})$", path.stem) for path in folder.glob(f"*{suffix}"))
    numbers = {int(ending[1]) - 1 for ending in endings if ending}
    return {number for number in numbers if _path(folder, seed, number, suffix).exists()}


def _path(folder: Path, seed: int, number: int, suffix: str) -> Path:
    return folder / f"{name_of(seed, number)}{suffix}"


def _recipe(
    folder: Path, brief: Brief, model: Model, seed: int | None, terms: dict[str, object]
) -> dict[str, Any]:
    """What decides the batch's files. A folder that holds another batch is refused."""
    defaults = asdict(Brief())
    asked = {name: value for name, value in asdict(brief).items() if value != defaults[name]}
    recipe = {
        "version": RECIPE_VERSION,
        "seed": fresh_seed() if seed is None else operator.index(seed),
        "brief": json.loads(json.dumps(asked)),
        "model": model.digest,
        **terms,
    }
    if not (folder / RECIPE).exists():
        if (folder / TABLE).exists():
            raise RctaiError(f"{folder / TABLE} is in the way; choose another folder")
        return recipe
    try:
        stored = json.loads(read_file(folder / RECIPE))
        if seed is None:
            recipe["seed"] = operator.index(stored["seed"])
        if stored["model"] in RELEASED_MODELS and model is Model.default():
            recipe["model"] = stored["model"]
        differences = [name for name in recipe if stored.get(name) != recipe[name]]
        if ("park" in stored) != ("park" in recipe):
            differences = ["park"]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise RctaiError(f"{folder / RECIPE} is not a batch's; choose another folder") from error
    if differences:
        cause = " and ".join(differences)
        raise RctaiError(f"{folder} holds a batch with another {cause}; choose another folder")
    return recipe
