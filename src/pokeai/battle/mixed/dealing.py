"""Teams like gen3randombattle's, from the sets that it deals."""

import random
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from pokeai.battle import dex
from pokeai.battle.data import read_tables
from pokeai.battle.dex import Species
from pokeai.battle.paste import most_pp
from pokeai.battle.pokemon import Pokemon, read_move

MOST_OF_A_TYPE, MOST_WEAK_TO_A_TYPE = 2, 3


class Set(NamedTuple):
    times_dealt: float
    pokemon: Pokemon


@cache
def _rows() -> dict[Species, list[Any]]:
    return {dex.SPECIES[name]: row for name, *row in read_tables("sets")["sets"]}


@cache
def dealt_sets(species: Species) -> list[Set]:
    """Empty for a species that is never dealt."""
    level, rows = _rows().get(species, (0, []))
    return [
        Set(
            n,
            Pokemon(
                species,
                rest[6:],
                level,
                ability=ability,
                item=item,
                stats=rest[:6],
                pp=[most_pp(read_move(move)[0]) for move in rest[6:]],
            ),
        )
        for n, ability, item, *rest in rows
    ]


@cache
def _urn() -> list[Species]:
    """Each species, once for every 25 times that it was dealt."""
    times = {species: sum(row[0] for row in rows) for species, (_, rows) in _rows().items()}
    return [species for species, n in times.items() for _ in range(max(1, round(n / 25)))]


@cache
def _marks(species: Species) -> list[tuple[str, int]]:
    """What the generator rations within a team, and how many of each it allows."""
    factors = {kind.name: dex.effectiveness(kind, species.types) for kind in dex.TYPES}
    return [
        (f"number {species.number}", 1),
        *((kind, MOST_OF_A_TYPE) for kind in species.types),
        *((f"weak to {kind}", MOST_WEAK_TO_A_TYPE) for kind, n in factors.items() if n > 1),
        *((f"very weak to {kind}", 1) for kind, n in factors.items() if n > 2),
    ]


def draw_set(sets: list[Set], rng: random.Random) -> Pokemon:
    return rng.choices(sets, [each.times_dealt for each in sets])[0].pokemon


def deal(n: int, rng: random.Random, beside: Iterable[Species] = ()) -> list[Pokemon]:
    """Up to six Pokémon, to make up a team with those of the species `beside`."""
    marks = [mark for species in beside for mark in _marks(species)]
    team: list[Pokemon] = []
    while len(team) < n:
        species = rng.choice(_urn())
        if all(marks.count(mark) < mark[1] for mark in _marks(species)):
            marks += _marks(species)
            team.append(draw_set(dealt_sets(species), rng))
    return team
