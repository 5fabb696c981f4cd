"""The cartridge's tables, made up from our own dex, so that the team's code runs without a ROM."""

from collections import Counter
from dataclasses import replace

from pokeai.battle import dex
from pokeai.emerald.cartridge.tables import (
    ItemFacts,
    Move,
    Species,
    Tables,
    Trainer,
    TrainerPokemon,
)
from pokeai.emerald.situation import Battler, Kind, Situation
from pokeai.emerald.state.bag import Item
from pokeai.emerald.state.pokemon import PARTY_SIZE, create_pokemon

MACHINE_MOVES = {
    "Swampert": "Surf, Strength, Rock Smash, Dive, Waterfall, Earthquake, Ice Beam",
    "Marill": "Surf, Strength, Rock Smash, Dive, Waterfall",
    "Zigzagoon": "Surf, Rock Smash",
    "Wingull": "Fly",
}
PRICES = {Item.POTION: 300, Item.SUPER_POTION: 700, Item.HYPER_POTION: 1200}


def moves(names):
    return tuple(dex.MOVES[name].number for name in names.split(",") if name)


def entry(species, level, names):
    return TrainerPokemon(dex.SPECIES[species].number, level, 15, 0, 0, moves(names))


class DexTables(Tables):
    """A species' id is its Pokédex number. Trainer 0 has `rivals`, and trainer n has species n."""

    def __init__(self, *rivals):
        super().__init__(b"")
        self.rivals = rivals

    def effectiveness(self, move_type, types):
        return dex.effectiveness(move_type, types)

    def _species(self, species):
        facts = dex.SPECIES[species]
        hp, attack, defense, sp_attack, sp_defense, speed = facts.base_stats
        return Species(
            name=facts.name,
            number=species,
            base=(hp, attack, defense, speed, sp_attack, sp_defense),
            types=tuple(dex.TYPES[facts.types[i]].number for i in (0, -1)),
            abilities=(dex.ABILITIES[facts.abilities[0]].number,) * 2,
            catch_rate=45 if facts.name == "Swampert" else 190,
            experience_yield=60,
            growth_rate=0,
            learnset=(),
            machine_moves=frozenset(moves(MACHINE_MOVES.get(facts.name, ""))),
        )

    def _move(self, move):
        facts = dex.MOVES[move]
        kind = dex.TYPES[facts.type].number
        return Move(facts.name, 0, facts.power, kind, facts.accuracy, facts.pp)

    def _item(self, item):
        return ItemFacts(Item(item).name, PRICES.get(item, 500), 0)

    def _trainer(self, trainer):
        team = (entry(1 + trainer % 386, 20, "Tackle"),) if trainer else self.rivals
        return Trainer("RIVAL", team, (), is_double=False)


TABLES = DexTables()


def pokemon(species, level, names="Tackle", **changes):
    return replace(create_pokemon(entry(species, level, names), TABLES), **changes)


def situation(party, foes, kind=Kind.TRAINER, bag=(), out=(0,), **changes):
    """The first turn. `out` are the slots of ours that are on the field."""

    def battler(team, slot):
        types = TABLES.species(team[slot].species).types
        return Battler(slot, team[slot], types, (0,) * 7, 0, 0, bytes(28), 0, 0)

    battlers = [b for i, slot in enumerate(out) for b in (battler(party, slot), battler(foes, i))]
    first = Situation(
        kind=kind,
        trainer=0,
        turn=0,
        battlers=tuple(battlers),
        party=(*party, *[None] * PARTY_SIZE)[:PARTY_SIZE],
        foes=(*foes, *[None] * PARTY_SIZE)[:PARTY_SIZE],
        bag=Counter(dict(bag)),
        badges=(True, *[False] * 7),
        weather=0,
        weather_turns=0,
        side_timers=(bytes(12), bytes(12)),
    )
    return replace(first, **changes)
