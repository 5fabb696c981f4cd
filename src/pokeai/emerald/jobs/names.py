"""Finding what a player means by a name: letter case, accents and punctuation do not count."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.cartridge.tables import LAST_MOVE, N_TRAINERS, SPECIES, Tables
from pokeai.emerald.state.bag import Item
from pokeai.errors import JobError

N_ITEMS = 377
_SIGNS = str.maketrans({"♀": " f", "♂": " m", "&": " and ", "'": "", "’": ""})  # noqa: RUF001


def words(name: str) -> list[str]:
    bare = unicodedata.normalize("NFKD", name.translate(_SIGNS)).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in bare if not unicodedata.combining(c)))


def _plain(name: str) -> str:
    return re.sub(r"(?<=m)0", "", "".join(words(name)))  # TM05 is TM5


def spelt(name: str) -> str:
    """A name from the cartridge's tables, which are in capitals, as a sentence has it."""
    return re.sub(r"\b(Tm|Hm|Hp|Pp)(?![a-z])|'[A-Z]", _recase, name.title())


def _recase(match: re.Match[str]) -> str:
    return match[0].upper() if match[1] else match[0].lower()


def listed(names: Iterable[str], last: str = "and") -> str:
    *others, final = names
    return f"{', '.join(others)} {last} {final}" if others else final


class Index:
    """The numbers that go by each name. Several trainers may share one."""

    def __init__(self, kind: str, entries: Iterable[tuple[str, int]]) -> None:
        self._kind = kind
        self._numbers: dict[str, list[int]] = defaultdict(list)
        self._spellings: dict[str, str] = {}
        for name, number in entries:
            if key := _plain(name):
                self._numbers[key].append(number)
                self._spellings.setdefault(key, name)

    def get(self, name: str) -> list[int]:
        return self._numbers.get(_plain(name), [])

    def __getitem__(self, name: str) -> list[int]:
        if found := self.get(name):
            return found
        close = difflib.get_close_matches(_plain(name), self._spellings, n=1, cutoff=0.7)
        hint = f": did you mean {self._spellings[close[0]]}?" if close else ""
        raise JobError(f"there is no {self._kind} called {name!r}{hint}")


class Names:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    @cached_property
    def species(self) -> Index:
        return Index("Pokémon", ((spelt(self.tables.species(n).name), n) for n in SPECIES))

    @cached_property
    def moves(self) -> Index:
        """A move also goes by its TM or HM."""
        tables = self.tables
        moves = [(spelt(tables.move(n).name), n) for n in range(1, LAST_MOVE + 1)]
        machines = [(tables.item(item).name, move) for item, move in tables.machines.items()]
        return Index("move", moves + machines)

    @cached_property
    def items(self) -> Index:
        """An item also goes by its plural, and a TM by its move."""
        tables = self.tables
        items = [(spelt(tables.item(n).name), n) for n in range(1, N_ITEMS)]
        items.append(("Paralyze Heal", Item.PARALYZE_HEAL))  # the game leaves out two letters
        plurals = [(re.sub("y$", "ie", name) + "s", n) for name, n in items if words(name)]
        machines = [(spelt(tables.move(move).name), n) for n, move in tables.machines.items()]
        return Index("item", items + plurals + machines)

    @cached_property
    def trainers(self) -> Index:
        """A pair also goes by either name."""
        names = [(spelt(self.tables.trainer(n).name), n) for n in range(1, N_TRAINERS)]
        halves = [(half.strip(), n) for name, n in names if "&" in name for half in name.split("&")]
        return Index("trainer", names + halves)


_MAPS = Index("place", ((name_of(place), place) for place in Place))


def places(name: str) -> list[int]:
    """The map or town of that name; or else those that begin with its words, or have them all."""
    for suffix in ("", " city", " town"):
        if found := _MAPS.get(name + suffix):
            return found
    wanted = words(name)
    maps = {int(place): words(name_of(place)) for place in Place if wanted}
    return (
        [place for place, its in maps.items() if its[: len(wanted)] == wanted]
        or [place for place, its in maps.items() if set(wanted) <= set(its)]
        or _MAPS[name]
    )


def at(place: int) -> str:
    name = name_of(place)
    return f"on {name}" if re.fullmatch(r"Route \d+", name) else f"in {name}"
