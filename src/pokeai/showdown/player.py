"""The search as a poke-env player."""

from typing import Any

from pokeai.battle import Analysis, Evaluator, Opponent, Weights
from pokeai.errors import BattleError, PokeaiError
from pokeai.files import StrPath
from pokeai.showdown.mind import DEFAULT_NODES, Habits, Mind
from pokeai.showdown.sets import RANDOM_BATTLES, Pool

try:
    from poke_env.battle import AbstractBattle
    from poke_env.player import BattleOrder, Player, SingleBattleOrder
except ModuleNotFoundError as error:
    raise PokeaiError(
        "playing on Showdown needs poke-env: pip install 'classic-game-ai[showdown]'"
    ) from error


class SearchPlayer(Player):
    """Plays Generation 3 singles from what the server shows it, and nothing else.

    Each decision searches `guesses` positions, which differ in what the foe hides, within `nodes`
    in all, and draws an action from the mixed strategy. Given an `opponent`, it plays the best
    answer to that model instead. `teams` is a folder of team pastes to guess from. Other keywords
    go to poke-env's Player.
    """

    def __init__(
        self,
        *arguments: Any,
        nodes: int = DEFAULT_NODES,
        guesses: int | None = None,
        opponent: Opponent | str | None = None,
        weights: Weights | Evaluator | None = None,
        teams: StrPath | None = None,
        battle_format: str = "gen3randombattle",
        **options: Any,
    ) -> None:
        if not battle_format.startswith("gen3") or "doubles" in battle_format:
            raise BattleError(f"the player knows Generation 3 singles, not {battle_format}")
        pool = RANDOM_BATTLES if teams is None else Pool.read(teams)
        self._habits = Habits(
            nodes=nodes, guesses=guesses, opponent=opponent, weights=weights, pool=pool
        )
        self._minds: dict[str, Mind] = {}
        super().__init__(*arguments, battle_format=battle_format, **options)

    def _mind(self, battle: AbstractBattle) -> Mind:
        if battle.battle_tag not in self._minds:
            self._minds[battle.battle_tag] = Mind(self._habits)
        mind = self._minds[battle.battle_tag]
        mind.see(battle._replay_data[mind.view.n_events :])
        return mind

    def analyse(self, battle: AbstractBattle) -> Analysis:
        """The search of the decision at hand: a Strategy, unless there is an `opponent`."""
        return self._mind(battle).analyse(battle.last_request)

    def choose_move(self, battle: AbstractBattle) -> BattleOrder:
        choice = self._mind(battle).choose(self.analyse(battle), battle.last_request)
        return SingleBattleOrder(f"/choose {choice}")

    def _battle_finished_callback(self, battle: AbstractBattle) -> None:
        self._minds.pop(battle.battle_tag, None)
