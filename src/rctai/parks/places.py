"""Keeps, beside a batch's designs, what a design file cannot hold: its land, place and paths."""

import json
import operator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from rctai.errors import RctaiError
from rctai.files import read_file, write_file
from rctai.parks.park import FLAGS, Ints, Park
from rctai.parks.paths import Paving, Route, Routes
from rctai.parks.ride import ParkRide
from rctai.simulation import Ratings
from rctai.track.track import Pose

FOLDER, CHART, VERSION = "places", "land.safetensors", 1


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


class Chart(NamedTuple):
    """Enough of a park to draw its rides there, without its file."""

    surface: Ints  # as a Park has it
    things: Ints  # likewise, but for their prices


def save_chart(folder: Path, park: Park) -> None:
    chart = Chart(park.surface, park.things[:, : FLAGS + 1])
    arrays = {"version": np.array([VERSION]), **chart._asdict()}
    narrow = {name: np.clip(a, -1, 32767).astype(np.int16, "C") for name, a in arrays.items()}
    (folder / FOLDER).mkdir(exist_ok=True)
    write_file(folder / FOLDER / CHART, safetensors.numpy.save(narrow), overwrite=True)


def load_chart(folder: Path) -> Chart:
    path = folder / FOLDER / CHART
    damaged = RctaiError(f"{path} is damaged; run the batch's command again to mend it")
    try:
        arrays = safetensors.numpy.load(path.read_bytes())
        version = arrays["version"].item()
        if version == VERSION:
            chart = Chart(*(arrays[name].astype(np.intc) for name in Chart._fields))
            (width, depth, n_layers), (_, n_columns) = chart.surface.shape, chart.things.shape
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise damaged from error
    if version != VERSION:
        raise RctaiError(f"{path} is from a newer rctai")
    if not (width and depth) or (n_layers, n_columns) != (4, FLAGS + 1):
        raise damaged
    return chart


def _number(value: int) -> int:
    if not -1 <= operator.index(value) <= 1001:
        raise ValueError(value)
    return value
