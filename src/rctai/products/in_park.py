"""Coasters for a player's own park."""

import operator
from collections.abc import Collection, Generator, Sequence
from dataclasses import replace
from typing import Any

from rctai.files import StrPath
from rctai.model.model import Model
from rctai.parks.loading import load_park
from rctai.parks.park import Park
from rctai.parks.planner import Commission, Planner
from rctai.parks.ride import ParkRide
from rctai.products.generation import checked_count, fresh_seed, in_parallel, open_model
from rctai.search.brief import ANY_TYPE, Brief

TERMS = "area", "together", "budget", "ignore_research"


def generate_in_park(
    park: Park | StrPath,
    count: int = 1,
    brief: Brief | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    model: Model | StrPath | None = None,
    **limits: Any,
) -> list[ParkRide]:
    """Coasters made for the park's own ground, each with its place and its paths.

    Give a Brief or its fields as keywords, and any of a Commission's: `area`, `together`, `budget`
    and `ignore_research`. Unless a type is named, the park's researched types take turns.
    """
    commission, brief = commissioned(park, brief, limits)
    seed = fresh_seed() if seed is None else operator.index(seed)
    planner, count = Planner(commission, brief, open_model(model), seed), checked_count(count)
    rides = list(park_rides(planner, range(count), [], jobs))
    return list(planner.rated_together(rides)) if commission.together else rides


def commissioned(
    park: Park | StrPath, brief: Brief | None, limits: dict[str, Any]
) -> tuple[Commission, Brief]:
    """Parts what is asked of the park from what is asked of each coaster."""
    terms = {name: value for name, value in limits.items() if name in TERMS}
    rest = {name: value for name, value in limits.items() if name not in TERMS}
    if brief is None and rest.get("ride_type") is None:
        rest["ride_type"] = ANY_TYPE
    brief = replace(brief or Brief(), **rest)
    return Commission(park if isinstance(park, Park) else load_park(park), **terms), brief


def park_rides(
    planner: Planner, numbers: Collection[int], built: Sequence[ParkRide], jobs: int | None
) -> Generator[ParkRide]:
    """The numbered rides of a batch, in order, as they are made. It holds `built` already."""
    if planner.commission.together:
        yield from planner.together(len(built) + len(numbers), built)
    else:
        yield from in_parallel(planner.alone, numbers, jobs)
