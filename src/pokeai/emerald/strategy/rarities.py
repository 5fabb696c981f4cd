"""A wild Pokémon that will not come again is caught, or the run stops while it still can be."""

import struct
from collections import Counter

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Species, Tables
from pokeai.emerald.situation import Kind, Situation, Use
from pokeai.emerald.state.bag import BALLS, Item
from pokeai.emerald.state.pokemon import Pokemon, Status
from pokeai.emerald.strategy import supplies
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.emerald.stuck import Stuck

_BALL_BONUSES: dict[int, float] = {Item.ULTRA_BALL: 2, Item.GREAT_BALL: 1.5}
# The effects of moves by which a wild Pokémon leaves or fells itself: Explosion, Roar, Jump Kick,
# recoil, Curse, Perish Song, Teleport and Memento; and Metronome, which may be any of them.
_PARTING_EFFECTS = frozenset({7, 28, 45, 48, 198, 109, 114, 153, 168, 83})
_LEGENDARY, _ROAMER = 0x2000, 0x400  # kinds of battle; a roamer flees at once
FAIR_CHANCE = 0.75  # below it, the balls left are worth more to a player who weakens it first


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


def catch_chance(species: Species, bag: Counter[int], wild: Pokemon | None = None) -> float:
    """That one of the bag's balls holds it: as `wild` is now, or else at full health."""
    per_ball = species.catch_rate / 255 * (1 - 2 / 3 * (wild.hp / wild.max_hp if wild else 1))
    if wild and wild.status:
        per_ball *= 2 if wild.status & (Status.SLEEP | Status.FREEZE) else 1.5
    escape = 1.0
    for kind in BALLS:
        escape *= max(1 - per_ball * _BALL_BONUSES.get(kind, 1), 0) ** bag[kind]
    return 1 - escape


def may_part(wild: Pokemon, tables: Tables) -> bool:
    """Whether it could leave or fell itself, if only by Struggle."""
    return sum(wild.pp) < 2 or any(tables.move(m).effect in _PARTING_EFFECTS for m in wild.moves)


def ball_for(situation: Situation, tables: Tables, rarity: str) -> Use:
    """Throws at full health, as any blow might fell it. Raises Stuck if that might lose it."""
    wild, bag = situation.opponents[1].pokemon, situation.bag
    own, species = situation.active.pokemon, tables.species(wild.species)
    if situation.kind & _ROAMER or may_part(wild, tables):
        risk = "it could flee or faint"
    elif 2 * own.hp < own.max_hp and not situation.bench:
        risk = "the team could fall"
    elif catch_chance(species, bag, wild) < FAIR_CHANCE:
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
