"""Guesses at what a foe hides, from gen3randombattle's sets or from a folder of teams."""

import random
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate
from pathlib import Path

from pokeai.battle import Pokemon, dex, read_team
from pokeai.battle.dex import Species
from pokeai.battle.mixed.dealing import Set, deal, dealt_sets
from pokeai.errors import BattleError
from pokeai.files import StrPath
from pokeai.showdown.view import Seen

MAX_TEAMS = 10_000
KINSHIP = 4  # a team is this many times likelier for each Pokémon that it shares with the foe's
_EVS = (85,) * 6  # as gen3randombattle deals them

Fits = dict[int, float]
"""How well the clues so far fit each of a Pokémon's possible sets, by its place in the list."""


class Pool:
    """Where sets come from: the teams given, and gen3randombattle for species that they lack."""

    def __init__(self, teams: Sequence[Sequence[Pokemon]] = ()) -> None:
        self._teams = [{member.species.name: member for member in team} for team in teams]
        self._given: dict[Species, list[Set]] = defaultdict(list)
        for member, n in Counter(member for team in teams for member in team).items():
            self._given[member.species].append(Set(n, member))
        self._levelled: dict[tuple[str, int], list[Set]] = {}

    @classmethod
    def read(cls, folder: StrPath) -> "Pool":
        """Each file that is not hidden holds one team's paste."""
        folder = Path(folder).expanduser()
        if not folder.is_dir():
            raise BattleError(f"{folder} is not a folder of teams")
        paths = sorted(path for path in folder.glob("[!.]*") if path.is_file())
        if not 1 <= len(paths) <= MAX_TEAMS:
            raise BattleError(f"{folder} must hold 1 to {MAX_TEAMS:,} teams, not {len(paths):,}")
        return cls([read_team(path) for path in paths])

    def sets_for(self, seen: Seen) -> list[Set]:
        species, key = seen.species, (seen.species.name, seen.level)
        if key not in self._levelled:
            sets = self._given.get(species) or dealt_sets(species) or _plain_sets(species)
            self._levelled[key] = [Set(n, _at_level(each, seen.level)) for n, each in sets]
        return self._levelled[key]

    def strangers(self, n: int, known: Collection[Species], rng: random.Random) -> list[Pokemon]:
        """Stand-ins for the part of a team that has yet to come out."""
        names = {species.name for species in known}
        drawn: dict[str, Pokemon] = {}
        odds = [KINSHIP ** len(names & team.keys()) for team in self._teams]
        for team in rng.choices(self._teams, odds, k=2 * n) if odds else ():
            others = [name for name in team if name not in names]
            for name in rng.sample(others, len(others)):
                drawn.setdefault(name, team[name])
        found = list(drawn.values())[:n]
        return found + deal(n - len(found), rng, [*known, *(each.species for each in found)])


RANDOM_BATTLES = Pool()


def _plain_sets(species: Species) -> list[Set]:
    """The strongest sure attack of each of its types."""
    sure = [move for move in dex.MOVES if move.effect == "hit" and move.accuracy >= 90]
    attacks = [
        max((move for move in sure if move.type == kind), key=lambda move: move.power)
        for kind in species.types
    ]
    return [Set(1, Pokemon(species, attacks, ability=name, evs=_EVS)) for name in species.abilities]


def _at_level(each: Pokemon, level: int) -> Pokemon:
    if level == each.level:
        return each
    kept = {name: getattr(each, name) for name in ("ability", "item", "nature", "hidden_power")}
    return Pokemon(each.species, each.moves, level, evs=_EVS, **kept)


def likely_sets(
    seen: Seen, n: int, pool: Pool = RANDOM_BATTLES, fits: Fits | None = None
) -> list[Pokemon]:
    """`n` sets in proportion to their odds, from those that best fit what has been seen."""

    def misfits(each: Pokemon) -> int:
        return (
            len(seen.pp_used.keys() - each.moves)
            + (seen.ability != each.ability if seen.ability else each.ability in seen.lacks)
            + (seen.first_item not in (None, each.item))
            + (each.item in seen.lacks)
        )

    sets, fits = pool.sets_for(seen), fits or {}
    counts = [misfits(each.pokemon) for each in sets]
    fewest = min(counts)
    odds = list(
        accumulate(
            each.times_dealt * fits.get(i, 1) * (counts[i] == fewest) for i, each in enumerate(sets)
        )
    )
    # Evenly spaced picks stand for the odds better than a few random ones.
    return [sets[bisect(odds, odds[-1] * (i + 0.5) / n)].pokemon for i in range(n)]
