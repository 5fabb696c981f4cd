"""Spends a budget of search on making a closed coaster better."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from rctai.pieces import Element
from rctai.rides import Rules
from rctai.search.brief import Brief
from rctai.search.core import _anneal
from rctai.search.core._joins import Joins
from rctai.search.core._plan import Plan
from rctai.search.plans import FITTINGS
from rctai.search.styles import USUAL_HEAT
from rctai.simulation import simulator
from rctai.track.stations import Setup
from rctai.track.track import catalogue_of

# Effort is counted in work and not by the clock, so that a seed repeats. This much takes about a
# second on one core of the machine in docs/benchmarks.md.
WORK_PER_SECOND = 6_500_000


class Schedule(NamedTuple):
    """How to anneal. Ratings and temperatures are in hundredths."""

    work: int
    n_trains: int
    max_intensity: int
    max_nausea: int
    hot: float = USUAL_HEAT
    cold: float = 0.2
    max_changes: int = 1 << 20  # pieces
    scatter_chain: bool = False
    keep_loops: bool = False  # once lost, a loop through a loop is seldom found again
    lenient: bool = False  # the first track may break the plan's rules, at a price
    tolerated: int = 0  # the hazards that a result may have
    has_blocks: bool = True  # or several trains keep apart only by waiting in the station


def schedule_for(brief: Brief, seconds: float, n_trains: int) -> Schedule:
    caps = round(100 * brief.intensity_cap), round(100 * brief.nausea_cap)
    return Schedule(round(seconds * WORK_PER_SECOND), n_trains, *caps)


@cache
def _joins(rules: Rules) -> Joins:
    return Joins(catalogue_of(rules), FITTINGS)


def refine(
    plan: Plan,
    rules: Rules,
    setup: Setup,
    body: Sequence[Element],
    schedule: Schedule,
    seed: int,
    stand_ins: Sequence[Setup] = (),
) -> list[list[Element]] | None:
    """Better ways from a plan's standing track to its goal than `body`, best first.

    None if `body` itself is too slow or too violent for the plan.
    """
    others = [simulator(rules, *other) for other in stand_ins]  # which must get round too
    found = _anneal.anneal(
        plan, _joins(rules), simulator(rules, *setup), body, schedule, seed, others
    )
    return None if found is None else [list(map(Element._make, pieces)) for pieces in found]
