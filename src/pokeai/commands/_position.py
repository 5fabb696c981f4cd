"""The options of `pokeai battle` that describe a battle under way."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pokeai.battle import Active, Battle, Pokemon, Side, Stages, dex
from pokeai.battle.checks import pack_timer, whole
from pokeai.battle.rules import STATUSES
from pokeai.errors import BattleError

SIDES = {"a": 0, "b": 1}
STATUS_WORDS = {
    word: status
    for status, words in {
        "sleep": "sleep asleep slp",
        "poison": "poison poisoned psn",
        "toxic": "toxic tox badlypoisoned",
        "burn": "burn burned burnt brn",
        "freeze": "freeze frozen frz",
        "paralysis": "paralysis paralysed paralyzed par",
    }.items()
    for word in words.split()
}
STAT_WORDS = {
    word: stat
    for stat, words in {
        "attack": "attack atk",
        "defense": "defense defence def",
        "sp_attack": "spattack spatk spa specialattack",
        "sp_defense": "spdefense spdefence spdef spd specialdefense specialdefence",
        "speed": "speed spe",
        "accuracy": "accuracy acc",
        "evasion": "evasion eva",
    }.items()
    for word in words.split()
}
SCREEN_WORDS = {"reflect": "reflect", "lightscreen": "light_screen", "safeguard": "safeguard"}


class Facts(NamedTuple):
    """Each as typed, such as "Zapdos=45%"."""

    out: Sequence[str]
    hp: Sequence[str]
    status: Sequence[str]
    stages: Sequence[str]
    spikes: Sequence[str]
    screen: Sequence[str]


def _word(what: str, text: str, words: dict[str, Any]) -> Any:
    if dex.plain(text) not in words:
        firsts = {meaning: word for word, meaning in reversed(words.items())}
        raise BattleError(f"{text!r} is not {what}; say {', '.join(reversed(firsts.values()))}")
    return words[dex.plain(text)]


def _number(text: str) -> int:
    if not re.fullmatch(r"[+-]?\d{1,6}", text.strip()):
        raise BattleError(f"{text!r} is not a whole number")
    return int(text)


def _counted(text: str) -> tuple[str, int | None]:
    """A word and its count, from "rain:3"."""
    word, colon, count = text.partition(":")
    return word, _number(count) if colon else None


class Board:
    """The two sides, while the facts are put to them."""

    def __init__(self, teams: Sequence[Sequence[Pokemon]], n_out: int) -> None:
        self.teams, self.n_out = [list(team) for team in teams], n_out
        self.out: list[list[int]] = [[], []]
        self.stages: dict[tuple[int, int], dict[str, int]] = {}
        self.fields: list[dict[str, Any]] = [{}, {}]

    def leads(self, side: int) -> list[int]:
        """Those named, and then the first that can fight."""
        able = [i for i, member in enumerate(self.teams[side]) if member.hp]
        leads = list(dict.fromkeys([*self.out[side], *able]))[: self.n_out]
        if not able or len(leads) < self.n_out:
            raise BattleError(f"team {'AB'[side]} has too few Pokémon that can fight")
        return leads

    def find(self, who: str) -> tuple[int, int]:
        """From "a" for the one that is out, a species, or "b:Zapdos"."""
        letter, _, name = who.rpartition(":")
        if not letter and dex.plain(name) in SIDES:
            side = SIDES[dex.plain(name)]
            return side, self.leads(side)[0]
        sides = [_word("a side", letter, SIDES)] if letter else [0, 1]
        species = dex.SPECIES[name.strip()]
        found = [(s, i) for s in sides for i, m in enumerate(self.teams[s]) if m.species == species]
        if not found:
            raise BattleError(f"{species} is not on {'that' if letter else 'either'} team")
        if found[0][0] != found[-1][0]:
            raise BattleError(f"both teams have {species}; say a:{species} or b:{species}")
        if len(found) > 1:
            raise BattleError(f"that team has more than one {species}")
        return found[0]

    def _change(self, who: str, change: Callable[[Pokemon], dict[str, int]]) -> None:
        side, i = self.find(who)
        member = self.teams[side][i]
        self.teams[side][i] = member._with(member._health | change(member))

    def set_out(self, who: str) -> None:
        side, i = self.find(who)
        self.out[side].append(i)
        if len(self.out[side]) > self.n_out:
            raise BattleError("that side has no room for another")

    def set_hp(self, who: str, text: str) -> None:
        def change(member: Pokemon) -> dict[str, int]:
            full = member.stats.hp
            if found := re.fullmatch(r"(\d{1,3}(?:\.\d*)?)\s*(?:%|/\s*100)", text):
                if (share := float(found[1]) / 100) > 1:
                    raise BattleError("a share of HP is at most 100%")
                return {"hp": max(int(share > 0), round(share * full))}
            hp, slash, out_of = text.partition("/")
            if slash and _number(out_of) != full:
                raise BattleError(f"{member.species}'s full HP is {full}")
            return {"hp": whole(f"{member.species}'s HP", _number(hp), 0, full)}

        side, i = self.find(who)
        if dex.plain(who) in SIDES and not self.out[side]:  # it stays out, even with no HP
            self.out[side].append(i)
        self._change(who, change)

    def set_status(self, who: str, text: str) -> None:
        word, slept = _counted(text)
        status = _word("a status", word, STATUS_WORDS)
        if slept is not None and status != "sleep":
            raise BattleError("only sleep takes a count")
        slept = whole("the turns slept", slept or 0, 0, 4)
        timer = pack_timer("sleep", (max(1, 2 - slept), 5 - slept)) * (status == "sleep")
        self._change(who, lambda _: {"status": STATUSES.index(status), "sleep": timer})

    def set_stages(self, who: str, text: str) -> None:
        side, i = place = self.find(who)
        if i not in self.leads(side):
            raise BattleError(f"{self.teams[side][i].species} is not out, so it has no stages")
        for part in text.split(","):
            found = re.fullmatch(r"(\D*?)([+-]?\d+)(\D*)", part.strip())
            if not found:
                raise BattleError(f"{part!r} is not a stage, such as +2atk")
            stat = _word("a stat", found[1] + found[3], STAT_WORDS)
            self.stages.setdefault(place, {})[stat] = whole("a stage", _number(found[2]), -6, 6)

    def set_spikes(self, side: str, text: str) -> None:
        self.fields[_word("a side", side, SIDES)]["spikes"] = whole("layers", _number(text), 0, 3)

    def set_screen(self, side: str, text: str) -> None:
        word, turns = _counted(text)
        turns = whole("the turns left", 4 if turns is None else turns, 1, 5)
        self.fields[_word("a side", side, SIDES)][_word("a screen", word, SCREEN_WORDS)] = turns

    def sides(self) -> Iterator[Side]:
        for side, team in enumerate(self.teams):
            stages = {i: Stages(**self.stages.get((side, i), {})) for i in self.leads(side)}
            active = [Active(i, stages=each) for i, each in stages.items()]
            yield Side(team, active, **self.fields[side])


def read_position(
    teams: Sequence[Sequence[Pokemon]],
    facts: Facts,
    weather: str | None,
    doubles: bool,
    **clauses: bool,
) -> Battle:
    """With no facts, the first turn. With any, Intimidate and Trace are taken to be in the past."""
    board = Board(teams, 1 + doubles)
    for option, texts in facts._asdict().items():
        for text in texts:
            parts = [text] if option == "out" else [each.strip() for each in text.split("=", 1)]
            try:
                if option != "out" and len(parts) < 2:
                    raise BattleError("say whose it is, then =, then its value")
                getattr(board, f"set_{option}")(*parts)
            except BattleError as error:
                raise BattleError(f"--{option} {text}: {error}") from error
    ours, theirs = board.sides()
    battle = Battle.start(ours, theirs, doubles=doubles, **clauses)
    if any(facts):
        battle = replace(battle, ours=ours, theirs=theirs)
    if weather is not None:
        word, turns = _counted(weather)
        skies = {"none": None, "rain": "rain", "sun": "sun", "sand": "sand", "hail": "hail"}
        kind = _word("weather", word, skies | {"sandstorm": "sand", "clear": None})
        turns = 0 if turns is None else whole("the weather's turns left", turns, 1, 5)
        battle = replace(battle, weather=kind, weather_turns=turns)
    return battle
