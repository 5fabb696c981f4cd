"""One side's decisions in one battle, from Showdown's protocol. It needs no connection."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pokeai.battle import (
    Action,
    Analysis,
    Evaluator,
    Opponent,
    Strategy,
    Weights,
    dex,
    search,
    solve,
)
from pokeai.battle.checks import whole
from pokeai.battle.mixed.strategy import MAX_NODES
from pokeai.battle.tree import DEFAULT_WEIGHTS, MAX_GUESSES, NO_LIMIT
from pokeai.errors import BattleError
from pokeai.showdown.clues import Witness
from pokeai.showdown.positions import Positions
from pokeai.showdown.sets import RANDOM_BATTLES, Pool
from pokeai.showdown.view import Request, View, read_condition

DEFAULT_NODES = 60_000
GUESSES, GUESSES_AT_A_KNOWN_OPPONENT = 12, 4


@dataclass(frozen=True, kw_only=True)
class Habits:
    """How a Mind thinks. With an `opponent` it uses `search`, and else `solve`."""

    nodes: int = DEFAULT_NODES
    guesses: int | None = None
    opponent: Opponent | str | None = None
    weights: Weights | Evaluator | None = None
    pool: Pool = RANDOM_BATTLES
    slips: float = 0.5
    clues: bool = True  # whether it learns from damage and from who moves first

    def __post_init__(self) -> None:
        whole("nodes", self.nodes, 1, MAX_NODES if self.opponent is None else NO_LIMIT)
        if self.guesses is not None:
            whole("guesses", self.guesses, 1, MAX_GUESSES)
        if self.opponent is not None:
            Opponent.of(self.opponent)
            if isinstance(self.weights, Evaluator):
                raise BattleError("the search of a known opponent takes Weights, not an Evaluator")


class Mind:
    def __init__(self, habits: Habits, seed: int | None = None) -> None:
        self.view = View()
        self._habits, self._rng = habits, random.Random(seed)
        self._positions, self._witness = Positions(self.view, habits.pool), Witness(self.view)

    def see(self, events: Iterable[Sequence[str]]) -> None:
        """Takes in lines of the protocol, split at their bars."""
        for event in events:
            if self._habits.clues:
                self._witness.see(event)
            self.view.see(event)

    def analyse(self, request: Request) -> Analysis:
        habits, rng = self._habits, random.Random(self.view.n_events)
        usual = GUESSES if habits.opponent is None else GUESSES_AT_A_KNOWN_OPPONENT
        guesses = self._positions.guess(request, habits.guesses or usual, rng, self._witness.take())
        if habits.opponent is not None:
            weights = habits.weights if isinstance(habits.weights, Weights) else DEFAULT_WEIGHTS
            return search(
                guesses, nodes=habits.nodes, opponent=habits.opponent, weights=weights, roll_depth=1
            )
        # A guess may forbid what the server allows, as when it gives the foe Arena Trap.
        allowed, actions = allowed_by(request), [guess.actions() for guess in guesses]
        kept = [[each for each in own if _key(each) in allowed] or own for own in actions]
        among = max(kept, key=len)
        guesses = [g for g, own in zip(guesses, actions, strict=True) if set(among) <= set(own)]
        return solve(
            guesses, nodes=habits.nodes, weights=habits.weights, among=among, slips=habits.slips
        )

    def choose(self, analysis: Analysis, request: Request) -> str:
        """Such as "move 2"."""
        first = [analysis.pick(self._rng)] if isinstance(analysis, Strategy) else []
        return best_allowed([*first, *(action for action, _ in analysis.ranking)], request)


def allowed_by(request: Request) -> dict[tuple[str, str], str]:
    active = request.get("active", [{}])[0]
    allowed = {
        ("move", dex.plain(slot["id"])): f"move {number}"
        for number, slot in enumerate(active.get("moves", ()), 1)
        if not slot.get("disabled")
    }
    if not (active.get("trapped") or active.get("maybeTrapped")):
        for index, entry in enumerate(request["side"]["pokemon"]):
            if not entry["active"] and read_condition(entry["condition"])[0]:
                allowed["switch", str(index)] = f"switch {index + 1}"
    return allowed


def _key(action: Action) -> tuple[str, str]:
    return action.kind, dex.plain(action.name) if action.kind == "move" else str(action.index)


def best_allowed(ranking: list[Action], request: Request) -> str:
    """The server has the last word on what is legal, since our positions are only guesses."""
    allowed = allowed_by(request)
    return next(allowed[key] for key in (*map(_key, ranking), *allowed) if key in allowed)
