"""Keeps, beside a batch's designs, what a design file cannot hold: each ride's place and paths."""

import json
import operator
from pathlib import Path
from typing import NamedTuple

from rctai.errors import RctaiError
from rctai.files import read_file, write_file
from rctai.parks.paths import Paving, Route, Routes
from rctai.parks.ride import ParkRide
from rctai.simulation import Ratings
from rctai.track.track import Pose

FOLDER, VERSION = "places", 1


class Place(NamedTuple):
    origin: Pose
    routes: Routes
    cost: float
    ratings: Ratings  # a design file keeps only tenths


def place_of(ride: ParkRide) -> Place:
    return Place(ride.origin, ride.routes, ride.cost, Ratings(*ride.design.stats[:3]))


def path_of(design_file: Path) -> Path:
    return design_file.parent / FOLDER / f"{design_file.stem}.json"


def save_place(design_file: Path, ride: ParkRide) -> None:
    routes = {name: route._asdict() for name, route in ride.routes._asdict().items()}
    facts = {"version": VERSION, "origin": ride.origin._asdict(), "cost": ride.cost, **routes}
    facts["ratings"] = ride.design.stats[:3]
    path_of(design_file).parent.mkdir(exist_ok=True)
    write_file(path_of(design_file), json.dumps(facts).encode(), overwrite=True)


def load_place(design_file: Path) -> Place:
    path = path_of(design_file)
    try:
        facts = json.loads(read_file(path))
        if facts["version"] == VERSION:
            origin = Pose(*(_number(facts["origin"][name]) for name in Pose._fields))
            queue, exit_path = (
                Route(tuple(Paving(*map(_number, t)) for t in way["tiles"]), _number(way["joins"]))
                for way in (facts["queue"], facts["exit"])
            )
            ratings = Ratings(*map(float, facts["ratings"]))
            return Place(origin, Routes(queue, exit_path), float(facts["cost"]), ratings)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise RctaiError(f"{path} is not a ride's place") from error
    raise RctaiError(f"{path} is from a newer rctai")


def _number(value: int) -> int:
    if not -1 <= operator.index(value) <= 1001:
        raise ValueError(value)
    return value
