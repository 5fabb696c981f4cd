from typing import Any, Self, final

from pokeai.battle.core._position import Position

DEPTH_LIMIT: int
SINGLES_FLOOR: float
DOUBLES_FLOOR: float

@final
class Tree:
    n_nodes: int
    n_entries: int
    cut_short: bool
    def __new__(
        cls,
        position: Position,
        weights: dict[str, Any],
        model: dict[str, float],
        roll_depth: int,
        table_bytes: int,
    ) -> Self: ...
    def rank(
        self, depth: int, max_nodes: int, seconds: float
    ) -> dict[int, tuple[float, int]] | None: ...
    def play_out(self, seed: int, nodes_a_turn: int) -> tuple[int, int, list[int]]: ...
    @property
    def static_worth(self) -> float: ...
