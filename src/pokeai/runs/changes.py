"""What a run has changed in the team and the bag of the save that it began from."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.game import Game
from pokeai.emerald.jobs.names import spelt
from pokeai.emerald.state.pokemon import Pokemon, read_boxes

_Identity = tuple[int, tuple[int, ...], int]  # personality, IVs, and a count to tell clones apart


@dataclass(frozen=True)
class Change:
    """`subject` is a species or "Bag". None stands for nothing: a catch has no place before."""

    subject: str
    what: str
    before: str | int | None
    after: str | int | None

    def __str__(self) -> str:
        before, after = ("none" if value is None else value for value in (self.before, self.after))
        return f"{self.subject}, {self.what}: {before} -> {after}"


@dataclass(frozen=True)
class Inventory:
    pokemon: dict[_Identity, tuple[str, Pokemon]]  # and where each is
    bag: Counter[int]
    money: int

    @classmethod
    def read(cls, game: Game) -> Self:
        """Raises TornRecord as `Game.party` does."""
        boxes = read_boxes(game.memory, game.tables)
        everyone = [(f"party {n}", pokemon) for n, pokemon in enumerate(game.party, 1)]
        everyone += [(f"box {box + 1}", pokemon) for (box, _), pokemon in boxes.items()]
        found: dict[_Identity, tuple[str, Pokemon]] = {}
        for place, pokemon in everyone:
            names = ((pokemon.personality, pokemon.ivs, n) for n in itertools.count())
            found[next(name for name in names if name not in found)] = place, pokemon
        return cls(found, game.bag, game.money)

    def changes_since(self, start: Self, tables: Tables) -> list[Change]:
        changes = [
            change
            for name in start.pokemon | self.pokemon
            for change in _compare(start.pokemon.get(name), self.pokemon.get(name), tables)
        ]
        changes += [
            Change("Bag", _item_name(item, tables), start.bag[item], self.bag[item])
            for item in sorted(start.bag | self.bag)
        ]
        changes.append(Change("Bag", "money", start.money, self.money))
        return [change for change in changes if change.before != change.after]


def _compare(
    before: tuple[str, Pokemon] | None, after: tuple[str, Pokemon] | None, tables: Tables
) -> Iterator[Change]:
    old, new = (_describe(*each, tables) if each else {} for each in (before, after))
    subject = str((old or new)["species"])
    for what in old or new:
        if what != "species" or (old and new):
            yield Change(subject, what, old.get(what), new.get(what))


def _describe(place: str, pokemon: Pokemon, tables: Tables) -> dict[str, str | int | None]:
    if pokemon.is_egg:  # what is inside stays a surprise
        return dict.fromkeys(("level", "moves", "held item")) | {"species": "Egg", "place": place}
    return {
        "place": place,
        "species": tables.species(pokemon.species).name.title(),
        "level": pokemon.level,
        "moves": ", ".join(tables.move(move).name.title() for move in pokemon.moves),
        "held item": _item_name(pokemon.item, tables) if pokemon.item else None,
    }


def _item_name(item: int, tables: Tables) -> str:
    return spelt(tables.item(item).name)
