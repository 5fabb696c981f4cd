"""Estimating who wins, by playing whole battles out."""

from typing import NamedTuple

from pokeai.battle.checks import whole
from pokeai.battle.judgement import Opponent, Weights
from pokeai.battle.position import RESULTS, Battle
from pokeai.battle.tree import DEFAULT_WEIGHTS, new_tree

TABLE_BYTES = 1 << 20


class Odds(NamedTuple):
    win: float  # the share of games won, or ended by a catch
    turns: float  # the mean
    hp_left: float  # the mean share of our team's full HP


def estimate_odds(
    battle: Battle,
    games: int = 100,
    *,
    seed: int = 0,
    opponent: Opponent | str = "trainer",
    weights: Weights = DEFAULT_WEIGHTS,
    nodes: int = 500,
) -> Odds:
    """We search `nodes` a turn, and the opponent plays by its model. A seed repeats exactly.

    A game that is undecided after 300 turns counts as not won.
    """
    games, nodes = whole("games", games, 1, 10**7), whole("nodes", nodes, 1, 10**9)
    tree = new_tree(battle, 0, opponent, weights, TABLE_BYTES)
    n_wins = n_turns = hp = 0
    for game in range(games):
        result, turns, hp_left = tree.play_out((seed * 10**7 + game) % 2**64, nodes)
        n_wins += RESULTS[result] in ("won", "caught")
        n_turns += turns
        hp += sum(hp_left)
    full = sum(member.stats.hp for member in battle.ours.team)
    return Odds(n_wins / games, n_turns / games, hp / (games * full))
