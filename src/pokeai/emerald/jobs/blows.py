"""What the two sides of a single battle could do to each other, for jobs that must judge a blow."""

from typing import NamedTuple

from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.situation import Situation
from pokeai.emerald.strategy.translation import Translation

# The effects of attacks that hit once, at once, and leave no harm behind on either side: plain
# ones, and those that drain, paralyse, never miss, flinch, confuse, go first or lower a stat.
_PLAIN = frozenset({0, 3, 6, 17, 31, 43, *range(68, 74), 76, 78, 101, 103, 147, 149, 150, 186})
_LOW_ESTIMATE = 4  # a foe's move that the formula does not cover may take a quarter of our HP


class Blow(NamedTuple):
    least: int
    most: int
    critical: int


def ours(situation: Situation, tables: Tables) -> dict[int, Blow]:
    """The plain attacks that would do damage, by slot."""
    battle, own = Translation(situation, tables).battle, situation.active.pokemon
    blows = {}
    for slot, move in enumerate(own.moves):
        facts = tables.move(move)
        if own.pp[slot] and facts.power and facts.effect in _PLAIN:
            rolls = battle.damage(move)
            blows[slot] = Blow(rolls[0], rolls[-1], battle.damage(move, critical=True)[-1])
    return {slot: blow for slot, blow in blows.items() if blow.least}


def worst_of_theirs(situation: Situation, tables: Tables) -> int:
    """The most that one of the foe's turns would take, short of a critical hit."""
    battle, worst = Translation(situation, tables).battle, 0
    for move in situation.opponents[1].pokemon.moves:
        if (facts := tables.move(move)).power:
            guess = (
                0 if facts.effect in _PLAIN else situation.active.pokemon.max_hp // _LOW_ESTIMATE
            )
            worst = max(worst, battle.damage(move, side=1)[-1], guess)
    return worst
