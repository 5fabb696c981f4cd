"""What a set of moves is worth, and so which move to forget and which TM to teach."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from pokeai.emerald.cartridge.tables import FIRST_SPECIAL_TYPE, HM_MOVES, N_TRAINERS, Tables
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes

# What is left of a move's listed power, by its effect, once its drawbacks and extra hits count.
_POWER_SCALES = {
    **dict.fromkeys((7, 8, 92, 148, 158, 161, 170), 0.0),  # Explosion, Snore, Focus Punch ...
    **dict.fromkeys((39, 75, 80, 145, 151), 0.45),  # two turns, in the open
    **dict.fromkeys((155, 204), 0.6),  # Dig, Fly and Dive; Overheat
    **dict.fromkeys((27, 48, 182, 198), 0.75),  # Thrash; recoil; Superpower
    3: 1.2,  # draining
    29: 3.0,  # two to five hits
    43: 1.06,  # often critical
    44: 2.0,  # two hits
    121: 90.0,  # Return, listed with power 1
}
# A status move's worth, as a share of the best attacks': Swords Dance, Calm Mind, Bulk Up ...
_SET_UP_WORTH = dict.fromkeys((50, 208, 211, 212), 0.1)
_SPARE_WORTH = 0.15  # of a second attack, for when the first runs out of PP
_FLOOR = 10  # the power that a set with no answer to a foe is taken to have


class Movesets:
    """Rates moves against the mix of types that the game's trainers field."""

    def __init__(self, tables: Tables, keepsakes: Keepsakes = FREE_HAND) -> None:
        self._tables, self._keepsakes = tables, keepsakes
        self._reach = cache(self._reach_of)

    @cached_property
    def _foes(self) -> Counter[tuple[int, int]]:
        tables = self._tables
        return Counter(
            tables.species(member.species).types
            for trainer in range(1, N_TRAINERS)
            for member in tables.trainer(trainer).team
        )

    @cached_property
    def _shares(self) -> NDArray[np.float64]:
        total = self._foes.total()
        return np.array([count / total for count in self._foes.values()])

    def power(self, pokemon: Pokemon, move: int) -> float:
        """In proportion to the damage per turn that `move` does to a neutral target."""
        facts = self._tables.move(move)
        stat = pokemon.stats[4 if facts.type >= FIRST_SPECIAL_TYPE else 1]
        same_type = 1.5 if facts.type in self._tables.species(pokemon.species).types else 1
        hits = (facts.accuracy or 100) / 100 * _POWER_SCALES.get(facts.effect, 1.0)
        return facts.power * hits * same_type * stat

    def worth(self, pokemon: Pokemon, moves: tuple[int, ...]) -> float:
        damage = [self.power(pokemon, move) * self._reach(move) for move in moves]
        *_, spare, best = np.sort([*damage, 0 * self._shares, 0 * self._shares], axis=0)
        # A harmonic mean, as what counts is turns: the foes that resist everything weigh most.
        floor = _FLOOR * max(pokemon.stats[1], pokemon.stats[4])
        attack = 1 / float(1 / (best + _SPARE_WORTH * spare + floor) @ self._shares)
        set_up = max(_SET_UP_WORTH.get(self._tables.move(move).effect, 0) for move in moves)
        return attack * (1 + set_up) + 1e-3 * float(np.mean(damage))

    def strength(self, pokemon: Pokemon) -> float:
        """The damage that it deals, times the damage that it withstands; and speed helps."""
        hp, _, defense, speed, _, sp_defense = pokemon.stats
        bulk = hp / (1 / defense + 1 / sp_defense)
        return self.worth(pokemon, pokemon.moves) * bulk * math.sqrt(speed)

    def gain(self, pokemon: Pokemon, move: int) -> tuple[float, int | None]:
        """The share by which learning `move` betters the set, and the slot where it does best."""
        moves = pokemon.moves
        slots = [i for i, known in enumerate(moves) if known not in HM_MOVES]
        if len(moves) < 4:
            slots = [len(moves)]
        if not slots or move in moves:
            return 0.0, None
        worths = {i: self.worth(pokemon, (*moves[:i], move, *moves[i + 1 :])) for i in slots}
        slot = max(slots, key=worths.__getitem__)
        return worths[slot] / max(self.worth(pokemon, moves), 1e-6) - 1, slot

    def slot_to_forget(self, pokemon: Pokemon, move: int) -> int | None:
        """None to go without `move`. An HM is only ever offered because it is needed."""
        if self._keepsakes.owns(pokemon):
            return None
        gain, slot = self.gain(pokemon, move)
        return slot if gain > 0 or move in HM_MOVES else None

    def may_evolve(self, pokemon: Pokemon) -> bool:
        return not self._keepsakes.owns(pokemon)

    def grown(self, pokemon: Pokemon, level: int) -> Pokemon:
        """As it would be at that level and in full health, evolved and with the moves it learns."""
        tables = self._tables
        for reached in range(pokemon.level + 1, level + 1):
            species = pokemon.species
            if self.may_evolve(pokemon):
                species = tables.species_at(species, reached)
            facts = tables.species(species)
            stats = facts.stats_at(reached, pokemon.ivs, pokemon.evs, pokemon.nature)
            pokemon = replace(pokemon, species=species, level=reached, stats=stats)
            for move in (move for at_level, move in facts.learnset if at_level == reached):
                moves = pokemon.moves
                slot = len(moves) if len(moves) < 4 else self.slot_to_forget(pokemon, move)
                if slot is not None and move not in moves:
                    pokemon = replace(pokemon, moves=(*moves[:slot], move, *moves[slot + 1 :]))
        pp = tuple(tables.move(move).pp for move in pokemon.moves)
        return replace(pokemon, hp=pokemon.max_hp, status=0, pp=pp)

    def _reach_of(self, move: int) -> NDArray[np.float64]:
        """Effectiveness against each kind of foe, less a little for a move with few PP."""
        facts = self._tables.move(move)
        stamina = 0.75 if facts.pp <= 5 else 1.0
        return np.array([stamina * self._tables.effectiveness(facts.type, f) for f in self._foes])
