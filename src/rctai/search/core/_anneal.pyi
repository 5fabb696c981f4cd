from collections.abc import Sequence

from rctai.search.core._joins import Joins
from rctai.search.core._plan import Plan
from rctai.search.refining import Schedule
from rctai.simulation._ride import Simulator

def anneal(
    plan: Plan,
    joins: Joins,
    simulator: Simulator,
    pieces: Sequence[tuple[int, int]],
    schedule: Schedule,
    seed: int,
    stand_ins: Sequence[Simulator] = (),
) -> list[list[tuple[int, int]]] | None: ...
