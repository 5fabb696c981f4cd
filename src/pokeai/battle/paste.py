"""Teams from the text that Pokémon Showdown's team builder exports.

Each line is known by its own shape, so blank lines and the order within a set do not matter.
"""

import json
import re
import reprlib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pokeai.battle import dex
from pokeai.battle.checks import whole
from pokeai.battle.pokemon import Pokemon, read_move
from pokeai.battle.side import TEAM_SIZE
from pokeai.errors import BattleError
from pokeai.files import StrPath, read_start

MAX_SIZE = 64 * 1024
MAX_LINE = 200

_STATS = [
    ("hp",),
    ("atk", "attack"),
    ("def", "defense", "defence"),
    ("spa", "satk", "spatk", "spattack", "specialattack"),
    ("spd", "sdef", "spdef", "spdefense", "specialdefense"),
    ("spe", "speed"),
]
_STAT_INDEX = {name: i for i, names in enumerate(_STATS) for name in names}
# The IVs that Showdown lowers to 30 when a set names its Hidden Power and gives none.
_EVEN_IVS = {
    "Fighting": "def spa spd spe",
    "Flying": "hp atk def spa spd",
    "Poison": "def spa spd",
    "Ground": "spa spd",
    "Rock": "def spd spe",
    "Bug": "atk def spd",
    "Ghost": "def spd",
    "Steel": "spd",
    "Fire": "atk spa spe",
    "Water": "atk def spa",
    "Grass": "atk spa",
    "Electric": "spa",
    "Psychic": "atk spe",
    "Ice": "atk def",
    "Dragon": "atk",
    "Dark": "",
}
_LABELS = {"trait": "ability", "happiness": "friendship", "ev": "evs", "iv": "ivs"}
_NO_EFFECT = {"shiny", "pokeball", "ball", "teratype", "dynamaxlevel", "gigantamax"}

_TEAM_HEADER = re.compile(r"===.*===")
_DECORATION = re.compile(r"[-=_*~ ]*|```\w*|(#|//).*")
_HEAD = re.compile(
    r"(?P<name>.*?) ?(\((?P<species>[^()]{2,})\))? ?(\((?P<gender>[mf])\))? ?(@(?P<item>[^@()]*))?",
    re.IGNORECASE,
)
_BRACKETED_ABILITY = re.compile(r"\[(?P<ability>[^]]*)\] ?(@(?P<item>.*))?")
_NATURE = re.compile(r"(\w+) nature\b.*", re.IGNORECASE)
_SPREAD_PART = re.compile(
    r"(?P<number>\d*) ?(?P<sign>[-+]?) ?(?P<stat>[a-z. ]+)(?P<late_sign>[-+]?)", re.IGNORECASE
)
_DASHES = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}", "-"))
_BULLETS = tuple("-~*•\N{EN DASH}\N{EM DASH}")


def read_team(path: StrPath) -> list[Pokemon]:
    """The team in a file of UTF-8, UTF-16 or UTF-32 text."""
    data = read_start(path, MAX_SIZE + 1)
    with _at(str(path)):
        _check_size(data)
        return parse_team(data.decode(json.detect_encoding(data), "replace"))


def parse_team(text: str) -> list[Pokemon]:
    """The team in a paste. As on Showdown, every move has all its PP Ups."""
    if not isinstance(text, str):
        raise BattleError(f"a team paste is text, not {type(text).__name__}")
    _check_size(text)
    sets: dict[int, _Set] = {}  # by the line that starts each
    latest, closed = None, False
    for number, line in enumerate(map(_tidy, text.splitlines()), 1):
        with _at(f"line {number}"):
            if _TEAM_HEADER.fullmatch(line):
                closed = bool(sets)
            elif _DECORATION.fullmatch(line) and not _has_nickname(line):
                continue
            elif closed:
                raise BattleError("a second team starts here; give one team at a time")
            elif len(line) > MAX_LINE or line.count("|") > 4:
                raise BattleError("this is not a line of Showdown's Import/Export text")
            elif latest is None or _has_nickname(line) or not latest.take(line):
                latest = sets[number] = _Set(line)
                if len(sets) > TEAM_SIZE:
                    raise BattleError(f"a team has at most {TEAM_SIZE} Pokémon")
    if not sets:
        raise BattleError("there is no Pokémon in this team")
    team = []
    for number, each in sets.items():
        with _at(f"line {number}"):
            team.append(each.build())
    return team


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except BattleError as error:
        raise BattleError(f"{place}: {error}") from None


def _check_size(paste: str | bytes) -> None:
    if len(paste) > MAX_SIZE:
        raise BattleError(f"a team paste is at most {MAX_SIZE // 1024} KB")


def _tidy(line: str) -> str:
    """Without the odd spaces and invisible marks that web pages and editors leave."""
    visible = (c for c in unicodedata.normalize("NFKC", line) if c.isprintable() or c.isspace())
    return " ".join("".join(visible).split())


def _has_nickname(line: str) -> bool:
    """A nickname can look like any other line, but the species after it cannot."""
    head = len(line) <= MAX_LINE and _HEAD.fullmatch(line)
    return bool(head and head["species"] and dex.SPECIES.get(head["species"]))


class _Set:
    """One Pokémon's lines, gathered as the arguments of Pokemon."""

    def __init__(self, line: str) -> None:
        head = _HEAD.fullmatch(line)
        assert head, "its name matches anything"
        self.species = dex.SPECIES[head["species"] or head["name"]]
        self.moves: list[dex.Move] = []
        self.fields: dict[str, Any] = {}
        self.signs: set[tuple[str, int]] = set()  # a "+" or "-" beside a stat
        self._read("gender", head["gender"] or "")
        self._read("item", head["item"] or "")

    def take(self, line: str) -> bool:
        """Reads a line, unless it is the start of another Pokémon."""
        label, colon, value = line.partition(":")
        if dex.plain(line) in _NO_EFFECT:  # the newer export has a bare "Shiny"
            return True
        if line.startswith(_BULLETS) or dex.MOVES.get(line) or _is_hidden_power(line):
            self._add_move(line.lstrip("".join(_BULLETS)).strip())
        elif found := _BRACKETED_ABILITY.fullmatch(line):
            self._read("ability", found["ability"])
            self._read("item", found["item"] or "")
        elif found := _NATURE.fullmatch(line):
            self._read("nature", found[1])
        elif colon and "@" not in line:
            self._read(_LABELS.get(dex.plain(label), dex.plain(label)), value)
        else:
            return False
        return True

    def _add_move(self, name: str) -> None:
        if "/" in name:
            raise BattleError(f"{name!r} offers a choice of moves; keep one")
        move, kind = read_move(re.sub(r"^hp\b", "Hidden Power", name, flags=re.IGNORECASE))
        if move in self.moves:
            raise BattleError(f"{self.species} already knows {move}")
        self.moves.append(move)
        if kind:
            self._put("hiddenpower", kind)

    def _read(self, label: str, value: str) -> None:
        value = value.strip()
        if label in _NO_EFFECT or dex.plain(value) in ("", "none", f"no{label}", f"select{label}"):
            return
        match label:
            case "item":
                self._put(label, dex.ITEMS[value])
            case "nature":
                self._put(label, dex.NATURES[value])
            case "ability":
                self._put(label, self._ability(value))
            case "gender":
                self._put(label, self._gender(value))
            case "hiddenpower":
                self._put(label, read_move(f"Hidden Power {value}")[1])
            case "level" | "friendship":
                least, most = (1, 100) if label == "level" else (0, 255)
                number = int(value) if value.isdecimal() else value
                self._put(label, whole(f"{self.species}'s {label}", number, least, most))
            case "evs" | "ivs":
                spread, _, nature = value.partition("(")
                numbers, signs = _spread(spread, 31 * (label == "ivs"))
                self._put(label, numbers)
                self.signs |= signs
                if nature[:1].isalpha():
                    self._read("nature", nature.rstrip(")"))
            case _:
                raise BattleError(f"a set has no line called {reprlib.repr(label)}")

    def _put(self, label: str, value: object) -> None:
        if self.fields.setdefault(label, value) != value:
            raise BattleError(f"this contradicts an earlier line about {self.species}")

    def _ability(self, name: str) -> dex.Ability:
        ability = dex.ABILITIES[name]
        if ability.name not in self.species.abilities:
            options = " or ".join(self.species.abilities)
            raise BattleError(f"in Generation 3, {self.species} has {options}, not {ability}")
        return ability

    def _gender(self, name: str) -> str:
        gender = {"m": "M", "male": "M", "f": "F", "female": "F"}.get(name.lower())
        if not gender or self.species.gender not in ("", gender):
            raise BattleError(f"{self.species}'s gender cannot be {reprlib.repr(name)}")
        return gender

    def _signed_nature(self) -> dex.Nature:
        named = self.fields.get("nature")
        fitting = [
            nature
            for nature in ([named] if named else dex.NATURES)
            if nature.raises != nature.lowers
            and self.signs <= {("+", nature.raises), ("-", nature.lowers)}
        ]
        if len(fitting) == 1:
            return fitting[0]
        if named:
            raise BattleError(f"the + and - beside {self.species}'s stats contradict {named}")
        raise BattleError(f"{self.species}'s nature needs one stat with + and one with -, not HP")

    def build(self) -> Pokemon:
        fields = dict(self.fields)
        if self.signs:
            fields["nature"] = self._signed_nature()
        moves: list[dex.Move | str] = list(self.moves)
        if kind := fields.pop("hiddenpower", None):
            even = _EVEN_IVS[kind.name].split()
            fields.setdefault("ivs", [31 - (names[0] in even) for names in _STATS])
            moves = [f"{m} {kind}" if m.effect == "hidden_power" else m for m in self.moves]
        if dex.MOVES["Frustration"] in self.moves:
            fields.setdefault("friendship", 0)
        return Pokemon(self.species, moves, pp=map(most_pp, self.moves), **fields)


def most_pp(move: dex.Move) -> int:
    return move.pp * 8 // 5


def _is_hidden_power(line: str) -> bool:
    return dex.plain(line).startswith("hiddenpower") and ":" not in line


def _spread(text: str, default: int) -> tuple[list[int], set[tuple[str, int]]]:
    """The six numbers, and the signs of a nature, from "252+ Atk / - SpA / 252 Spe"."""
    parts = []
    for part in filter(None, map(str.strip, re.split("[/,]", text.translate(_DASHES)))):
        found = _SPREAD_PART.fullmatch(part)
        if not found or dex.plain(found["stat"]) not in _STAT_INDEX or part[0].isalpha():
            raise BattleError(f"expected a number and a stat, such as '252 SpA', not {part!r}")
        sign = found["sign"] or found["late_sign"]
        parts.append((found["stat"].strip(), int(found["number"] or default), sign))
    # Older pastes write SAtk, SDef and Spd, where Spd is Speed; Showdown reads it so by its case.
    names = {dex.plain(stat) for stat, *_ in parts}
    older = names & {"satk", "sdef", "spdef"} or any(stat == "Spd" for stat, *_ in parts)
    indices = _STAT_INDEX
    if older and not names & {"spe", "speed"}:
        indices = indices | {"spd": indices["spe"]}
    spread: dict[int, int] = {}
    for stat, number, _ in parts:
        if (index := indices[dex.plain(stat)]) in spread:
            raise BattleError(f"{stat} is given twice")
        spread[index] = number
    signs = {(sign, indices[dex.plain(stat)]) for stat, _, sign in parts if sign}
    return [spread.get(i, default) for i in range(len(_STATS))], signs
