from typing import Any, Self, final

from pokeai.battle.core._position import Position
from pokeai.battle.mixed._value import Network

VISITS_LIMIT: int

@final
class Solver:
    n_nodes: int
    deepest: int
    def __new__(
        cls,
        positions: list[Position],
        plans: list[int],
        score: Network | dict[str, Any],
        slips: float,
        seed: int,
    ) -> Self: ...
    def plan(self, visits: int, n_threads: int) -> bool: ...
    def work(self, thread: int) -> None: ...
    def settle(self) -> None: ...
    def choices(self, world: int, side: int) -> dict[int, tuple[float, float]]: ...
