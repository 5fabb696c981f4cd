"""The search as a poke-env player."""

import random
from typing import Any

from pokeai.battle import Action, Analysis, Opponent, Weights, dex, search
from pokeai.battle.checks import whole
from pokeai.battle.tree import DEFAULT_WEIGHTS, MAX_GUESSES, NO_LIMIT
from pokeai.errors import BattleError, PokeaiError
from pokeai.showdown.positions import Positions
from pokeai.showdown.view import Request, View, read_condition

try:
    from poke_env.battle import AbstractBattle
    from poke_env.player import BattleOrder, Player, SingleBattleOrder
except ModuleNotFoundError as error:
    raise PokeaiError(
        "playing on Showdown needs poke-env: pip install 'classic-game-ai[showdown]'"
    ) from error

DEFAULT_NODES = 100_000


class SearchPlayer(Player):
    """Plays Generation 3 singles from what the server shows it, and nothing else.

    Each decision searches `guesses` positions, which differ in what the foe hides, within `nodes`
    in all. Other keywords go to poke-env's Player.
    """

    def __init__(
        self,
        *arguments: Any,
        nodes: int = DEFAULT_NODES,
        guesses: int = 4,
        opponent: Opponent | str = "greedy",
        weights: Weights = DEFAULT_WEIGHTS,
        battle_format: str = "gen3randombattle",
        **options: Any,
    ) -> None:
        if not battle_format.startswith("gen3") or "doubles" in battle_format:
            raise BattleError(f"the player knows Generation 3 singles, not {battle_format}")
        self._nodes = whole("nodes", nodes, 1, NO_LIMIT)
        self._guesses = whole("guesses", guesses, 1, MAX_GUESSES)
        self._opponent, self._weights = Opponent.of(opponent), weights
        self._memories: dict[str, tuple[View, Positions]] = {}
        super().__init__(*arguments, battle_format=battle_format, **options)

    def analyse(self, battle: AbstractBattle) -> Analysis:
        """The search of the decision at hand."""
        if battle.battle_tag not in self._memories:
            view = View()
            self._memories[battle.battle_tag] = view, Positions(view)
        view, positions = self._memories[battle.battle_tag]
        for event in battle._replay_data[view.n_events :]:
            view.see(event)
        guesses = positions.guess(battle.last_request, self._guesses, random.Random(view.turn))
        return search(
            guesses, nodes=self._nodes, opponent=self._opponent, weights=self._weights, roll_depth=1
        )

    def choose_move(self, battle: AbstractBattle) -> BattleOrder:
        ranking = self.analyse(battle).ranking
        choice = best_allowed([action for action, _ in ranking], battle.last_request)
        return SingleBattleOrder(f"/choose {choice}")

    def _battle_finished_callback(self, battle: AbstractBattle) -> None:
        self._memories.pop(battle.battle_tag, None)


def best_allowed(ranking: list[Action], request: Request) -> str:
    """The server has the last word on what is legal, since our positions are only guesses."""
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
    wanted = (
        (action.kind, dex.plain(action.name) if action.kind == "move" else str(action.index))
        for action in ranking
    )
    return next(allowed[key] for key in (*wanted, *allowed) if key in allowed)
