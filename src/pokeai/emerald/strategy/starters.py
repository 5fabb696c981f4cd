"""Which of the three in Birch's bag to take, whatever a randomiser has put there."""

import math

from pokeai.battle.dex import plain
from pokeai.emerald.cartridge.rom import is_randomised
from pokeai.emerald.cartridge.tables import STARTERS, Tables
from pokeai.emerald.state.pokemon import average_pokemon
from pokeai.emerald.strategy.movesets import Movesets

BEST = "best"
_LEVELS = (8, 14, 20, 26, 32, 40, 48)  # at which the story's hard fights come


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
    """Its strength over the whole game. A weak spell weighs most."""
    pokemon, promise = average_pokemon(species, 5, tables), 0.0
    for level in _LEVELS:
        pokemon = movesets.grown(pokemon, level)
        promise += math.log(movesets.strength(pokemon))
    return promise
