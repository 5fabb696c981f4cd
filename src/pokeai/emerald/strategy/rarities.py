"""A wild Pokémon that will not come again is caught, or the run stops while it still can be."""

import struct

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.situation import Kind, Situation, Use
from pokeai.emerald.state.bag import BALLS, Item
from pokeai.emerald.strategy import supplies
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.emerald.stuck import Stuck

_BALL_BONUSES: dict[int, float] = {Item.ULTRA_BALL: 2, Item.GREAT_BALL: 1.5}
# The effects of moves by which a wild Pokémon leaves or fells itself: Explosion, Roar, Jump Kick,
# recoil, Curse, Perish Song, Teleport and Memento; and Metronome, which may be any of them.
_PARTING_EFFECTS = frozenset({7, 28, 45, 48, 198, 109, 114, 153, 168, 83})
_LEGENDARY, _ROAMER = 0x2000, 0x400  # kinds of battle; a roamer flees at once
_FAIR_CHANCE = 0.75  # below it, the balls left are worth more to a player who weakens it first


def rarity_of(emulator: Emulator, kind: Kind, keepsakes: Keepsakes) -> str | None:
    """In a word, what makes this battle's foe too rare to lose, if anything does."""
    # The game allows no ball at the Pokémon that chases Birch, nor at Wally's.
    if kind & (Kind.TRAINER | Kind.FIRST | Kind.TUTORIAL):
        return None
    a, b, c, d = struct.unpack("<4H", emulator.read(at.ENEMY_PARTY, 8))  # personality, trainer
    if a ^ b ^ c ^ d < 8:
        return "shiny"
    if kind & (_LEGENDARY | _ROAMER):
        return "legendary"
    return "one-time" if a | b << 16 in keepsakes.others else None


def ball_for(situation: Situation, tables: Tables, rarity: str) -> Use:
    """Throws at full health, as any blow might fell it. Raises Stuck if that might lose it."""
    wild, bag = situation.opponents[1].pokemon, situation.bag
    own, species = situation.active.pokemon, tables.species(wild.species)
    per_ball = species.catch_rate / 255 * (1 - 2 * wild.hp / (3 * wild.max_hp))
    escape = 1.0
    for kind in BALLS:
        escape *= max(1 - per_ball * _BALL_BONUSES.get(kind, 1), 0) ** bag[kind]
    if (
        situation.kind & _ROAMER
        or sum(wild.pp) < 2
        or any(tables.move(move).effect in _PARTING_EFFECTS for move in wild.moves)
    ):
        risk = "it could flee or faint"
    elif 2 * own.hp < own.max_hp and not situation.bench:
        risk = "the team could fall"
    elif 1 - escape < _FAIR_CHANCE:
        risk = "there are too few balls to count on"
    else:
        risk = ""
    ball = Item.MASTER_BALL if risk and bag[Item.MASTER_BALL] else None
    throw = Use(ball or supplies.first_owned(BALLS, bag) or 0)
    if throw in situation.refused:
        risk = "there is no room for it"
    elif ball or not risk:
        return throw
    raise Stuck(f"stopped in the battle with a {rarity} {species.name}, as {risk}")
