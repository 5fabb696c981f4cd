"""Which of the three in Birch's bag to take, whatever a randomiser has put there."""

import math
from collections import Counter

from pokeai.battle.dex import plain
from pokeai.emerald.cartridge.rom import is_randomised
from pokeai.emerald.cartridge.tables import LEADERS, STARTERS, Tables
from pokeai.emerald.state.bag import Item
from pokeai.emerald.state.pokemon import average_pokemon
from pokeai.emerald.strategy.movesets import Movesets
from pokeai.emerald.strategy.odds import Odds

BEST = "best"
_GYMS_WEIGHED = 6
_BAG = Counter[int]({Item.SUPER_POTION: 4})
_NO_CHANCE = 0.1  # what a lost cause counts as, since training mends it


def choices(rom: bytes) -> tuple[str, ...]:
    """The three from left to right, and `BEST`."""
    if not is_randomised(rom):
        return (*STARTERS, BEST)
    tables = Tables(rom)
    return (*(plain(tables.species(species).name) for species in tables.starters), BEST)


def ball_of(choice: str, rom: bytes) -> str:
    """The ball that holds one of `choices`, by the name of what it holds in the game as sold."""
    if choice != BEST:
        return STARTERS[choices(rom).index(choice)]
    tables = Tables(rom)
    movesets = Movesets(tables)
    promises = [_promise(species, tables, movesets) for species in tables.starters]
    return STARTERS[promises.index(max(promises))]


def _promise(species: int, tables: Tables, movesets: Movesets) -> float:
    """Its strength, and its odds, at each of the first gyms. A weak spell weighs most."""
    pokemon, odds, promise = average_pokemon(species, 5, tables), Odds(tables, seed=0), 0.0
    for n_badges, leader in enumerate(LEADERS[:_GYMS_WEIGHED]):
        level = max(foe.level for foe in tables.trainer(leader).team) + n_badges
        pokemon = movesets.grown(pokemon, min(level, 100))
        chance = odds.against([leader], [pokemon], _BAG, [i < n_badges for i in range(8)])
        promise += math.log(chance + _NO_CHANCE) + math.log(movesets.strength(pokemon)) / 2
    return promise
