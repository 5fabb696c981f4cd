"""Species, moves, types, abilities, natures and items, as Generation 3 has them.

Each table answers to a name, however it is spaced or capitalised, and to a number: the National
Pokédex's for a species and the cartridge's for the rest.
"""

import difflib
import math
import reprlib
import string
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from pokeai.battle.data import read_tables
from pokeai.errors import BattleError


class Stats(NamedTuple):
    hp: int
    attack: int
    defense: int
    sp_attack: int
    sp_defense: int
    speed: int


class Stages(NamedTuple):
    """Stat stages, each from -6 to 6."""

    attack: int = 0
    defense: int = 0
    sp_attack: int = 0
    sp_defense: int = 0
    speed: int = 0
    accuracy: int = 0
    evasion: int = 0


@dataclass(frozen=True, repr=False)
class Entry:
    number: int
    name: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Type(Entry):
    factors: tuple[float, ...]  # on damage to each type, by its number


@dataclass(frozen=True, repr=False)
class Species(Entry):
    types: tuple[str, ...]
    base_stats: Stats
    abilities: tuple[str, ...]
    weight: int  # in tenths of a kilogram
    gender: str  # "M" or "F" if it has only one, "N" if none, else ""


@dataclass(frozen=True, repr=False)
class Move(Entry):
    type: str
    power: int  # 0 if it does no damage, or works its damage out
    accuracy: int  # 0 if it never misses
    pp: int
    priority: int
    target: str  # chosen, random, foes, others or user
    effect: str  # the engine's rule for it
    chance: int  # in 100, of the ailment and stages
    ailment: str | None
    stages: Stages
    traits: frozenset[str]


@dataclass(frozen=True, repr=False)
class Ability(Entry):
    pass


@dataclass(frozen=True, repr=False)
class Nature(Entry):
    raises: int | None  # an index into Stats
    lowers: int | None


@dataclass(frozen=True, repr=False)
class Item(Entry):
    use: str  # the engine's rule for it
    amount: int
    detail: str  # the type, stat or ailment that the rule is about


EntryT = TypeVar("EntryT", bound=Entry)


def plain(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    letters = unicodedata.normalize("NFKD", name.replace("♀", "f").replace("♂", "m")).casefold()
    return "".join(filter(str.isalnum, letters)) or name.strip()


class Table(Generic[EntryT]):
    def __init__(self, noun: str, entries: Iterable[EntryT], aliases: dict[str, str]) -> None:
        self._noun = noun
        self._entries = list(entries)
        self._by_name = {plain(entry.name): entry for entry in self._entries}
        self._by_name |= {plain(old): self._by_name[plain(new)] for old, new in aliases.items()}
        self._exact: dict[str | int, EntryT] = {entry.name: entry for entry in self._entries}
        self._exact |= {entry.number: entry for entry in reversed(self._entries)}

    def __iter__(self) -> Iterator[EntryT]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: EntryT | str | int) -> EntryT | None:
        if isinstance(key, Entry):
            # A copy with other numbers, as a randomised game has them, stands for itself.
            return key if type(key) is type(self._exact.get(key.number)) else None
        found = self._exact.get(key)
        return self._by_name.get(plain(key)) if found is None and isinstance(key, str) else found

    def __getitem__(self, key: EntryT | str | int) -> EntryT:
        if found := self.get(key):
            return found
        message = f"Generation 3 has no {self._noun} {reprlib.repr(key)}"
        if isinstance(key, str):
            for near in difflib.get_close_matches(plain(key[:40]), self._by_name, 1, 0.5):
                message += f"; did you mean {self._by_name[near]}?"
        raise BattleError(message)


def _move(row: list[Any]) -> Move:
    row[-2:] = Stages(*row[-2]), frozenset(row[-1])
    return Move(*row)


_rows = read_tables("dex")
TYPES = Table("type", (Type(n, name, tuple(row)) for n, name, row in _rows["types"]), {})
SPECIES = Table(
    "species",
    (
        Species(n, name, tuple(types), Stats(*stats), tuple(abilities), *rest)
        for n, name, types, stats, abilities, *rest in _rows["species"]
    ),
    {f"Unown-{form}": "Unown" for form in [*string.ascii_uppercase, "Exclamation", "Question"]}
    | {f"Castform-{form}": "Castform" for form in ("Sunny", "Rainy", "Snowy")}
    | {"Deoxys-Normal": "Deoxys"},
)
MOVES = Table(
    "move",
    map(_move, _rows["moves"]),
    {
        "Faint Attack": "Feint Attack",
        "Hi Jump Kick": "High Jump Kick",
        "SmellingSalt": "Smelling Salts",
        "ViceGrip": "Vise Grip",
    },
)
ABILITIES = Table("ability", (Ability(*row) for row in _rows["abilities"]), {})
NATURES = Table("nature", (Nature(*row) for row in _rows["natures"]), {})
ITEMS = Table(
    "item",
    (Item(*row) for row in _rows["items"]),
    {"Paralyze Heal": "Parlyz Heal", "Leek": "Stick"},
)


def effectiveness(attack: Type | str | int, defender: Iterable[Type | str | int]) -> float:
    """The type chart's factor, from 0 to 4."""
    factors = TYPES[attack].factors
    return math.prod(factors[number] for number in {TYPES[each].number for each in defender})
