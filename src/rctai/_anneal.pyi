from collections.abc import Sequence

from rctai._joins import Joins
from rctai._plan import Plan
from rctai._ride import Simulator
from rctai.refining import Schedule

def anneal(
    plan: Plan,
    joins: Joins,
    simulator: Simulator,
    pieces: Sequence[tuple[int, int]],
    schedule: Schedule,
    seed: int,
    stand_ins: Sequence[Simulator] = (),
) -> list[list[tuple[int, int]]] | None: ...
