"""A folder that holds one batch: its designs, their table, and the recipe that lets it resume."""

import json
import operator
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from rctai.design import Design
from rctai.design.td6 import load
from rctai.errors import RctaiError
from rctai.files import StrPath, read_file, write_file
from rctai.model.model import Model
from rctai.products.generation import checked_count, coasters, fingerprint, fresh_seed, open_model
from rctai.products.table import read_table, update_table
from rctai.search.brief import Brief
from rctai.search.designer import limits_that_halve
from rctai.search.livery import name_of
from rctai.simulation import METRES_PER_STEP, simulate, with_true_stats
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

    @classmethod
    def of(cls, path: Path, design: Design) -> "Row":
        track, stats = Track.from_design(design), design.stats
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
    on_coaster: Callable[[], object] = lambda: None,
    **limits: Any,
) -> Batch:
    """Writes a batch as `generate` makes it, or the part of it that the folder still lacks.

    The result and the table cover all of the batch that is there, even beyond `count`.
    """
    folder, count = Path(folder), checked_count(count)
    brief, model = replace(brief or Brief(), **limits), open_model(model)
    recipe = _recipe(folder, brief, model, seed)
    seed = recipe["seed"]
    read_table(folder / TABLE)  # to find out now if it cannot be added to
    rows: dict[int, Row] = {}
    known = []
    suffix = ".td7" if brief.newer_pieces else ".td6"
    for number in _numbers_present(folder, seed, suffix):
        path = _path(folder, seed, number, suffix)
        design = with_true_stats(load(path))
        rows[number] = Row.of(path, design)
        known.append(fingerprint(design))
        if number < count:
            on_coaster()
    missing = [number for number in range(count) if number not in rows]
    n_halved, halved = 0, None
    made = coasters(missing, brief, model, seed, jobs, known)
    try:
        for number, design in zip(missing, made, strict=True):
            if not (folder / RECIPE).exists():  # only now: a failed brief leaves nothing
                folder.mkdir(parents=True, exist_ok=True)
                write_file(folder / RECIPE, json.dumps(recipe, indent=2).encode())
            path = _path(folder, seed, number, suffix)
            design.save(path)
            if simulate(design).shortfalls:
                n_halved, halved = n_halved + 1, halved or design
            rows[number] = Row.of(path, design)
            on_coaster()
    finally:
        made.close()
        listed = [rows[number] for number in sorted(rows)]
        if listed:
            update_table(folder / TABLE, [row._asdict() for row in listed])
    warning = _warning(halved, n_halved - 1, brief, model) if halved else None
    return Batch(folder, seed, listed, len(missing), warning)


def _warning(halved: Design, n_more: int, brief: Brief, model: Model) -> str:
    name, shortfalls = halved.name, simulate(halved).shortfalls
    others = f", and of {n_more} more" * bool(n_more)
    limits = limits_that_halve(replace(brief, ride_type=str(halved.ride_type)), model)
    return (
        f"The game halves the ratings of {name}{others}: {'; '.join(map(str, shortfalls))}."
        f" For whole ratings, {f'relax {limits}' if limits else 'try a wider beam'}."
    )


def _numbers_present(folder: Path, seed: int, suffix: str) -> set[int]:
    endings = (re.search(r" ([0-9]{4,7})$", path.stem) for path in folder.glob(f"*{suffix}"))
    numbers = {int(ending[1]) - 1 for ending in endings if ending}
    return {number for number in numbers if _path(folder, seed, number, suffix).exists()}


def _path(folder: Path, seed: int, number: int, suffix: str) -> Path:
    return folder / f"{name_of(seed, number)}{suffix}"


def _recipe(folder: Path, brief: Brief, model: Model, seed: int | None) -> dict[str, Any]:
    """What decides the batch's files. A folder that holds another batch is refused."""
    defaults = asdict(Brief())
    asked = {name: value for name, value in asdict(brief).items() if value != defaults[name]}
    recipe = {
        "version": RECIPE_VERSION,
        "seed": fresh_seed() if seed is None else operator.index(seed),
        "brief": json.loads(json.dumps(asked)),
        "model": model.digest,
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
        differences = [name for name in recipe if stored[name] != recipe[name]]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise RctaiError(f"{folder / RECIPE} is not a batch's; choose another folder") from error
    if differences:
        cause = " and ".join(differences)
        raise RctaiError(f"{folder} holds a batch with another {cause}; choose another folder")
    return recipe
