"""What one player has been shown of a battle, gathered from Showdown's protocol.

poke-env keeps a record too, but without much that the search needs: what Baton Pass hands on, when
weather began, Wish, Rest, and which items a foe has shown that it lacks.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pokeai.battle import dex
from pokeai.battle.dex import Ability, Item, Move, Species

STATUSES = {"slp": "sleep", "psn": "poison", "brn": "burn", "frz": "freeze", "par": "paralysis"}
STATUSES |= {"tox": "toxic"}
STAGES = ("atk", "def", "spa", "spd", "spe", "accuracy", "evasion")
WEATHERS = {"raindance": "rain", "sunnyday": "sun", "sandstorm": "sand", "hail": "hail"}
SCREENS = {"reflect": "reflect", "lightscreen": "light_screen", "safeguard": "safeguard"}
SCREENS |= {"mist": "mist"}
WRAPS = {dex.plain(move.name) for move in dex.MOVES if move.effect == "wrap"}
_PASSED = {"substitute", "confusion", "leechseed", "focusenergy", "curse", "ingrain", "trapped"}
_TIED_TO_FOE = {"trapped", "attract", *WRAPS}
_LEFTOVERS, _CHOICE_BAND = dex.ITEMS["Leftovers"], dex.ITEMS["Choice Band"]
_BEFORE_LEFTOVERS = {"recoil", "spikes", "confusion", "sandstorm", "hail", "roughskin"}
_PINCH_BERRIES = {item for item in dex.ITEMS if item.use == "pinch_berry"}
_CURES = {
    status: {item for item in dex.ITEMS if item.use == "berry" and item.detail in ("all", cured)}
    for status, cured in ({each: each for each in STATUSES.values()} | {"toxic": "poison"}).items()
}
_WEATHER_MAKERS = {"Drizzle": "raindance", "Drought": "sunnyday", "Sand Stream": "sandstorm"}

Request = dict[str, Any]


@dataclass
class Seen:
    """A Pokémon that has been shown."""

    species: Species
    level: int
    gender: str | None
    health: float = 1  # the share of its HP
    status: str | None = None
    rested: bool = False
    slept: int = 0  # turns
    talked: int = 0  # the latest of those turns that went on Sleep Talk; leaving takes them back
    pp_used: dict[Move, int] = field(default_factory=dict)  # has every move of its own seen so far
    ability: Ability | None = None
    first_item: Item | None = None  # what it came with
    lacks: set[Item | Ability] = field(default_factory=set)  # they would have acted by now
    item_changed: bool = False
    item: Item | None = None  # once changed


@dataclass
class Stay:
    """What lasts until a Pokémon leaves the field. Times are turn numbers."""

    name: str = ""
    arrived: int = 0
    stages: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STAGES, 0))
    effects: dict[str, int] = field(default_factory=dict)  # when each began
    substitute_hits: int = 0
    perish: int = 0
    toxic: int = 0
    protects: int = 0
    talked_before: int = 0  # Seen.talked as this turn began
    last_move: Move | None = None
    worn: int = -1  # when it last lost HP to something other than an attack
    run: int = 0  # turns so far of Thrash, Uproar, Rollout or the like
    disabled: Move | None = None
    mimicked: Move | None = None
    stockpile: int = 0
    charging: bool = False
    recharging: bool = False
    types: Sequence[str] | None = None
    ability: Ability | None = None
    form: str | None = None  # the name of the foe that it has transformed into


@dataclass
class Half:
    """One player's half of the field."""

    size: int = 6
    team: dict[str, Seen] = field(default_factory=dict)  # by nickname
    stay: Stay = field(default_factory=Stay)
    conditions: dict[str, int] = field(default_factory=dict)  # when each began
    spikes: int = 0
    wished: int = -2
    foreseen: tuple[int, Move, str] | None = None  # a Future Sight on its way here: when, and whose

    @property
    def out(self) -> Seen:
        return self.team[self.stay.name]


def effect_of(text: str) -> str:
    """ "leechseed" for "move: Leech Seed"."""
    return dex.plain(text.rpartition(":")[2])


def read_event(event: Sequence[str]) -> tuple[str, list[str], dict[str, str]]:
    """A line's kind, its plain fields, and its tags such as "[from] Spikes"."""
    _, kind, *rest = event
    # The first field may hold a nickname, which can look like anything.
    tags = dict(re.findall(r"^\[(\w+)\] ?(.*)", "\n".join(rest[1:]), re.MULTILINE))
    return kind, [*rest[:1], *(word for word in rest[1:] if not word.startswith("["))], tags


def read_details(details: str) -> Seen:
    species, *rest = details.split(", ")
    level = next((int(each[1:]) for each in rest if each[0] == "L"), 100)
    return Seen(dex.SPECIES[species], level, next((g for g in rest if g in ("M", "F")), None))


def read_condition(condition: str) -> tuple[int, int, str | None]:
    """HP, full HP and status, from "120/250 par" or "0 fnt". A foe's are out of 100."""
    hp, full = [*map(int, re.findall(r"\d+", condition)), 1][:2]
    return hp, full, STATUSES.get(condition.partition(" ")[2])


class View:
    def __init__(self) -> None:
        self.halves = {"p1": Half(), "p2": Half()}
        self.turn = 0
        self.weather = "none"
        self.weather_began: int | None = None  # None if it lasts
        self.sleep_clause = False
        self.n_events = 0
        self._turn_over = False

    def foe_of(self, ident: str) -> Half:
        return self.halves["p2" if ident.startswith("p1") else "p1"]

    def see(self, event: Sequence[str]) -> None:
        """Takes in one line of the protocol, split at its bars."""
        self.n_events += 1
        kind, words, tags = read_event(event)
        if kind in ("switch", "drag"):
            self._switch(words[0], words[1], words[2], "Baton Pass" in tags.get("from", ""))
        elif kind in ("turn", "upkeep", "teamsize", "rule", "-weather", "-clearallboost"):
            self._see_field(kind, words, tags)
        elif kind in ("-sidestart", "-sideend"):
            self._see_side(self.halves[words[0][:2]], effect_of(words[1]), kind == "-sidestart")
        elif words and (who := self._find(words[0])):
            half = self.halves[words[0][:2]]
            if kind == "move":
                self._see_move(half, self.foe_of(words[0]), dex.MOVES[words[1]], tags)
            self._see_health(kind, half, who, words[1:], tags)
            self._see_stay(kind, half.stay, self.foe_of(words[0]), words[1:], tags)
            self._see_item(kind, who, words[1:], tags)
            if kind == "-ability" and "from" not in tags:
                words = [words[0], f"ability: {words[1]}"]
            self._see_ability([*words, tags.get("from", ""), tags.get("of", "")])

    def _find(self, ident: str) -> Seen | None:
        found = re.fullmatch(r"(p[12])a?: (.*)", ident)
        return self.halves[found[1]].team.get(found[2]) if found else None

    def _switch(self, ident: str, details: str, condition: str, passed: bool) -> None:
        half, name = self.halves[ident[:2]], ident.partition(": ")[2]
        old, half.stay = half.stay, Stay(name, self.turn + self._turn_over)
        if passed:
            half.stay.stages, half.stay.perish = old.stages, old.perish
            half.stay.substitute_hits = old.substitute_hits
            half.stay.effects = {key: old.effects[key] for key in _PASSED & old.effects.keys()}
        for effect in _TIED_TO_FOE - ({"trapped"} if passed else set()):
            self.foe_of(ident).stay.effects.pop(effect, None)
        who = half.team.setdefault(name, read_details(details))
        hp, full, who.status = read_condition(condition)
        who.health, who.slept, who.talked = hp / full, who.slept - who.talked, 0
        if who.status:
            who.lacks.add(dex.ABILITIES["Natural Cure"])

    def _see_field(self, kind: str, words: list[str], tags: dict[str, str]) -> None:
        match kind:
            case "turn":
                self.turn, self._turn_over = int(words[0]), False
                for role, half in self.halves.items():
                    self._miss_abilities(half.out, self.foe_of(role).stay)
            case "teamsize":
                self.halves[words[0]].size = int(words[1])
            case "rule":
                self.sleep_clause |= words[0].startswith("Sleep Clause")
            case "-weather" if "upkeep" not in tags:
                self.weather = dex.plain(words[0])
                self.weather_began = None if "ability" in tags.get("from", "") else self.turn
            case "-clearallboost":
                for half in self.halves.values():
                    half.stay.stages = dict.fromkeys(STAGES, 0)
            case "upkeep":
                self._turn_over = True
                for half in self.halves.values():
                    self._miss_items(half.out, half.stay)

    def _miss_items(self, who: Seen, stay: Stay) -> None:
        if who.first_item or who.item_changed or not who.health:
            return
        if who.health < 1 and stay.worn < self.turn:
            who.lacks.add(_LEFTOVERS)
        if who.health < 0.25 and stay.worn < self.turn:
            who.lacks |= _PINCH_BERRIES
        if who.status:
            who.lacks |= _CURES[who.status]

    def _miss_abilities(self, who: Seen, foe: Stay) -> None:
        """Those that announce themselves on arrival."""
        silent = [name for name, weather in _WEATHER_MAKERS.items() if weather != self.weather]
        if "substitute" not in foe.effects:
            silent += ["Intimidate", "Trace"]
        if not who.ability:
            who.lacks.update(dex.ABILITIES[name] for name in silent)

    def _see_side(self, half: Half, condition: str, starts: bool) -> None:
        if condition == "spikes":
            half.spikes = half.spikes + 1 if starts else 0
        elif starts:
            half.conditions[condition] = self.turn
        else:
            half.conditions.pop(condition, None)

    def _see_move(self, half: Half, foe: Half, move: Move, tags: dict[str, str]) -> None:
        who, stay, source = half.out, half.stay, effect_of(tags.get("from", ""))
        if move.effect == "wish" and half.wished < self.turn - 1:
            half.wished = self.turn
        own = not stay.form and move.effect != "struggle" and move != stay.mimicked
        stay.run = stay.run + 1 if source == "lockedmove" else 1
        if "miss" in tags and move.effect == "rollout":
            stay.run = 0
        if who.status == "sleep" and move.effect in ("sleep_talk", "snore"):
            who.talked = stay.talked_before + 1
        if source == "sleeptalk" and own:
            who.pp_used.setdefault(move, 0)
        elif source in ("", "pursuit"):
            if own:
                pressed = move.target != "user" and "Pressure" in foe.out.species.abilities
                who.pp_used[move] = who.pp_used.get(move, 0) + 1 + pressed
                if stay.last_move not in (None, move) and not who.item_changed:
                    who.lacks.add(_CHOICE_BAND)
            stay.last_move = move
        if move.effect not in ("protect", "endure") or "still" in tags:
            stay.protects = 0
        stay.charging = False
        stay.effects.pop("destinybond", None)

    def _see_health(
        self, kind: str, half: Half, who: Seen, words: list[str], tags: dict[str, str]
    ) -> None:
        match kind:
            case "-damage" | "-heal" | "-sethp":
                hp, full, who.status = read_condition(words[0])
                who.health = hp / full
                if kind == "-damage" and "from" in tags:
                    if effect_of(tags["from"]) not in _BEFORE_LEFTOVERS:
                        half.stay.worn = self.turn
                    half.stay.toxic += tags["from"] == "psn" and who.status == "toxic"
            case "faint":
                who.health = 0
            case "-status":
                who.status, who.rested = STATUSES[words[0]], "Rest" in tags.get("from", "")
                who.slept = who.talked = half.stay.toxic = 0
            case "-curestatus":
                who.status = None
            case "-cureteam":
                for each in half.team.values():
                    each.status = None
            case "cant" if words[0] == "slp":
                who.slept += 1
                half.stay.talked_before, who.talked = who.talked, 0  # unless it talks again

    def _see_stay(
        self, kind: str, stay: Stay, foe: Half, words: list[str], tags: dict[str, str]
    ) -> None:
        effect = effect_of(words[0]) if words else ""
        match kind:
            case "-boost" | "-unboost":
                change = int(words[1]) * (1 if kind == "-boost" else -1)
                stay.stages[effect] = max(-6, min(6, stay.stages[effect] + change))
            case "-setboost":
                stay.stages[effect] = max(-6, min(6, int(words[1])))
            case "-clearnegativeboost":
                stay.stages = {stat: max(0, stage) for stat, stage in stay.stages.items()}
            case "-copyboost":
                stay.stages = dict(foe.stay.stages)
            case "-transform":
                stay.form, stay.stages = foe.stay.name, dict(foe.stay.stages)
                stay.last_move = None
            case "-ability" if "Trace" in tags.get("from", ""):
                stay.ability = dex.ABILITIES.get(words[0])
            case "-start" if effect == "typechange":
                stay.types = words[1].split("/") if words[1:] else None
            case "-start" if effect.startswith("perish"):
                stay.perish = int(effect[-1])
            case "-start" if effect.startswith("stockpile"):
                stay.stockpile = int(effect[-1])
            case "-end" if effect == "stockpile":
                stay.stockpile = 0
            case "-start" if effect in ("futuresight", "doomdesire"):
                foe.foreseen = self.turn, dex.MOVES[effect], stay.name
            case "-start" if effect == "disable":
                stay.effects[effect], stay.disabled = self.turn, dex.MOVES[words[1]]
            case "-start" | "-activate" if effect == "mimic":
                stay.mimicked = dex.MOVES[words[1]]
            case "-damage" if tags.get("from") == "confusion":
                stay.run = 0
            case "-start" if effect == "uproar" and "upkeep" in tags:
                stay.run = max(1, stay.run)  # the simulator's outlasts a turn that Disable stops
            case "-immune":
                foe.stay.run = 0
            case "-activate" if effect == "protect":
                foe.stay.run = 0
            case "-activate" if effect == "substitute":
                stay.substitute_hits += 1
            case "-activate" if effect in ("trapped", *WRAPS):
                stay.effects[effect] = self.turn
            case "-start" | "-singlemove":
                stay.effects[effect] = self.turn
                stay.substitute_hits *= effect != "substitute"
                stay.run *= "fatigue" not in tags
            case "-end":
                stay.effects.pop(effect, None)
                stay.run *= effect not in ("uproar", "bide")
            case "-singleturn" if effect in ("protect", "endure"):
                stay.protects += 1
            case "-prepare":
                stay.charging = True
            case "-anim":  # Solar Beam in the sun
                stay.charging = False
            case "-mustrecharge":
                stay.recharging = True
            case "cant":
                stay.charging = stay.recharging = False
                stay.protects = stay.run = 0
                stay.effects.pop("destinybond", None)

    def _see_item(self, kind: str, who: Seen, words: list[str], tags: dict[str, str]) -> None:
        source = tags.get("from", "")
        if kind == "-item":
            item = dex.ITEMS.get(words[0])
            who.item_changed, who.item = True, item
            if victim := self._find(tags.get("of", "")):
                victim.item_changed, victim.item = True, None
        elif kind == "-enditem" or source.startswith("item:"):
            if not who.item_changed:
                who.first_item = dex.ITEMS.get(
                    words[0] if kind == "-enditem" else effect_of(source)
                )
            if kind == "-enditem":
                who.item_changed, who.item = True, None

    def _see_ability(self, words: list[str]) -> None:
        """Which Pokémon in a line owns its ability varies, so the species decides."""
        abilities = [dex.ABILITIES.get(effect_of(w)) for w in words if w.startswith("ability:")]
        for ability in filter(None, abilities):
            owners = [
                who
                for who in map(self._find, words)
                if who and ability.name in who.species.abilities
            ]
            if len(owners) == 1:
                owners[0].ability = ability
