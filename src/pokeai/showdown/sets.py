"""Guesses at what a foe hides, from the sets that gen3randombattle deals."""

import random
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from pokeai.battle import dex
from pokeai.battle.data import read_tables
from pokeai.battle.dex import Ability, Item, Move, Species
from pokeai.battle.pokemon import read_move
from pokeai.showdown.view import Seen


class Set(NamedTuple):
    times_dealt: int
    ability: Ability
    item: Item | None
    moves: dict[Move, str]  # each with its full name, which gives Hidden Power's type


_ROWS = {dex.SPECIES[name]: row for name, *row in read_tables("sets")["sets"]}


@cache
def sets_of(species: Species) -> list[Set]:
    """A species that is never dealt gets the strongest sure attack of each of its types."""
    if species in _ROWS:
        return [
            Set(n, dex.ABILITIES[ability], dex.ITEMS.get(item), {read_move(m)[0]: m for m in moves})
            for n, ability, item, *moves in _ROWS[species][1]
        ]
    sure = [move for move in dex.MOVES if move.effect == "hit" and move.accuracy >= 90]
    attacks = [
        max((move for move in sure if move.type == kind), key=lambda move: move.power)
        for kind in species.types
    ]
    moves = {move: move.name for move in attacks}
    return [Set(1, dex.ABILITIES[name], None, moves) for name in species.abilities]


def likely_sets(seen: Seen, n: int) -> list[Set]:
    """`n` sets in proportion to their odds, from those that best fit what has been seen."""

    def misfits(each: Set) -> int:
        return (
            len(seen.pp_used.keys() - each.moves.keys())
            + (seen.ability not in (None, each.ability))
            + (seen.first_item not in (None, each.item))
            + (each.item in seen.lacks)
        )

    fewest = min(map(misfits, sets_of(seen.species)))
    fitting = [each for each in sets_of(seen.species) if misfits(each) == fewest]
    # Evenly spaced picks stand for the odds better than a few random ones.
    urn = [each for each in fitting for _ in range(each.times_dealt)]
    return [_amend(urn[len(urn) * (2 * i + 1) // (2 * n)], seen) for i in range(n)]


def _amend(guess: Set, seen: Seen) -> Set:
    """What has been seen overrules the guess."""
    moves = list(dict.fromkeys([*seen.pp_used, *guess.moves]))[:4]
    item = seen.first_item or (None if guess.item in seen.lacks else guess.item)
    return guess._replace(
        ability=seen.ability or guess.ability,
        item=seen.item if seen.item_changed else item,
        moves={move: guess.moves.get(move, move.name) for move in moves},
    )


def strangers(n: int, known: Collection[Species], rng: random.Random) -> list[Seen]:
    """Stand-ins for the part of a team that has yet to come out."""
    drawn = [each for each in rng.sample(list(_ROWS), n + len(known)) if each not in known]
    return [Seen(species, _ROWS[species][0], None) for species in drawn[:n]]
