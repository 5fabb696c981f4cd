"""The positions that a player could be in, given its view and the server's request."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pokeai.battle import Active, Battle, Pokemon, Side, Stages, Volatile, dex
from pokeai.battle.checks import Timer
from pokeai.battle.paste import most_pp
from pokeai.battle.pokemon import read_move
from pokeai.showdown.clues import Clue
from pokeai.showdown.sets import RANDOM_BATTLES, Fits, Pool, likely_sets
from pokeai.showdown.view import (
    SCREENS,
    STAGES,
    WEATHERS,
    WRAPS,
    Half,
    Request,
    Seen,
    View,
    read_condition,
    read_details,
)

VOLATILES = {
    "leechseed": Volatile.SEEDED,
    "trapped": Volatile.TRAPPED,
    "attract": Volatile.INFATUATED,
    "focusenergy": Volatile.FOCUSED,
    "curse": Volatile.CURSED,
    "nightmare": Volatile.HAUNTED,
    "ingrain": Volatile.ROOTED,
    "foresight": Volatile.IDENTIFIED,
    "torment": Volatile.TORMENTED,
    "flashfire": Volatile.FIRED_UP,
    "destinybond": Volatile.BONDED,
    "imprison": Volatile.IMPRISONING,
}
_HIDING = {"Fly": Volatile.AIRBORNE, "Bounce": Volatile.AIRBORNE, "Dig": Volatile.BURIED}
_HIDING |= {"Dive": Volatile.SUBMERGED}
_RUNS = {"rampage": (2, 3), "uproar": (2, 5), "rollout": (5, 5), "bide": (3, 3)}  # in turns


def name_of(entry: Request) -> str:
    return str(entry["ident"].partition(": ")[2])


class Positions:
    """Makes the guesses for each decision of one battle."""

    def __init__(self, view: View, pool: Pool = RANDOM_BATTLES) -> None:
        self._view, self._pool = view, pool
        self._own_moves: dict[str, list[str]] = {}  # a request hides them during Transform
        self._fits: dict[str, Fits] = defaultdict(dict)  # by the foe's nickname

    def guess(
        self, request: Request, n: int, rng: random.Random, clues: Iterable[Clue] = ()
    ) -> list[Battle]:
        """Our team is in the request's order, so the Pokémon that is out comes first.

        The clues are those since the last call.
        """
        view, role = self._view, request["side"]["id"]
        us, them = view.halves[role], view.foe_of(role)
        entries = request["side"]["pokemon"]
        replacing = "forceSwitch" in request
        turn = view.turn + replacing  # the next to be played
        slots = request["active"][0]["moves"] if "active" in request else []

        names = list(map(name_of, entries)), list(them.team)
        team = [self._ours(entry, us, slots if entry["active"] else []) for entry in entries]
        for clue in clues:
            own, foe = clue.names(role)
            sets = [each.pokemon for each in self._pool.sets_for(them.team[foe])]
            clue.weigh(role, team[names[0].index(own)], sets, self._fits[foe])

        form = (1, names[1].index(us.stay.form)) if us.stay.form else None
        extra: dict[str, Any] = {"passing": replacing and team[0].hp > 0}
        if form:
            extra["moves"] = [read_move(move)[0] for move in _move_names(entries[0]["moves"])]
        if "active" in request and len(slots) > 1:  # the server knows when a run has ended
            us.stay.run = 0
        ours = _side(us, team, 0, form, turn, **extra)

        form = (0, names[0].index(them.stay.form)) if them.stay.form else None
        index = names[1].index(them.stay.name)
        known = [seen.species for seen in them.team.values()]
        columns = [self._theirs(name, seen, n, rng) for name, seen in them.team.items()]
        weather = WEATHERS.get(view.weather)
        began = view.weather_began
        battles = []
        for shown in zip(*columns, strict=True):
            foes = [*shown, *self._pool.strangers(them.size - len(shown), known, rng)]
            theirs = _side(them, foes, index, form, turn)
            battles.append(
                Battle(
                    _foreseen(ours, us, dict(zip(names[1], shown, strict=True)), turn),
                    _foreseen(theirs, them, dict(zip(names[0], team, strict=True)), turn),
                    weather=weather,
                    weather_turns=0 if began is None else _left(5, began, turn),
                    turn=turn,
                    sleep_clause=view.sleep_clause,
                )
            )
        return battles

    def _theirs(self, name: str, seen: Seen, n: int, rng: random.Random) -> list[Pokemon]:
        sets = likely_sets(seen, n, self._pool, self._fits[name])
        built = {id(each): _as_seen(each, seen) for each in {id(s): s for s in sets}.values()}
        return [built[id(each)] for each in rng.sample(sets, n)]

    def _ours(self, entry: Request, half: Half, slots: list[Request]) -> Pokemon:
        name = name_of(entry)
        seen = half.team.get(name) or read_details(entry["details"])
        hp, full, status = read_condition(entry["condition"])
        named = _move_names(self._own_moves.setdefault(name, entry["moves"]))
        moves = [read_move(move)[0] for move in named]
        if not half.stay.form:  # the request's PP is exact, so it corrects our count
            for slot in slots:
                if "pp" in slot and (move := dex.MOVES[slot["id"]]) in moves:
                    seen.pp_used[move] = most_pp(move) - slot["pp"]
        return Pokemon(
            seen.species,
            named,
            seen.level,
            ability=entry["baseAbility"],
            item=dex.ITEMS.get(entry["item"]),
            stats=[full, *(entry["stats"][stat] for stat in STAGES[:5])],
            hp=hp,
            pp=_pp(seen, moves),
            status=status,
            sleep=_sleep(seen, entry["baseAbility"]),
            gender=seen.gender,
            friendship=0 if dex.MOVES["Frustration"] in moves else 255,
        )


def _move_names(ids: list[str]) -> list[str]:
    """A request writes the power after Return and Frustration."""
    return [re.sub(r"^(return|frustration)\d+", r"\1", each) for each in ids]


def _as_seen(guess: Pokemon, seen: Seen) -> Pokemon:
    """What has been seen overrules the guess."""
    moves = list(dict.fromkeys([*seen.pp_used, *guess.moves]))[:4]
    item = seen.first_item or (None if guess.item in seen.lacks else guess.item)
    ability = seen.ability or guess.ability
    return Pokemon(
        seen.species,
        moves,
        seen.level,
        ability=ability,
        item=seen.item if seen.item_changed else item,
        stats=guess.stats,
        hp=max(seen.health > 0, round(seen.health * guess.stats.hp)),
        pp=_pp(seen, moves),
        status=seen.status,
        sleep=_sleep(seen, ability),
        gender=seen.gender,
        friendship=guess.friendship,
        hidden_power=guess.hidden_power,
    )


def _foreseen(side: Side, half: Half, foes: dict[str, Pokemon], turn: int) -> Side:
    """With any Future Sight that is on its way. It has no type, so neither has its user here."""
    if not half.foreseen or turn > half.foreseen[0] + 2:
        return side
    began, move, name = half.foreseen
    user, target = (Side([each]) for each in (foes[name], side.out[0]))
    damage = max(Battle(user, target).damage(move))
    return replace(side, future_sight=(_left(3, began, turn), 0), future_damage=(damage, 0))


def _pp(seen: Seen, moves: Sequence[dex.Move]) -> list[int]:
    return [max(0, most_pp(move) - seen.pp_used.get(move, 0)) for move in moves]


def _sleep(seen: Seen, ability: dex.Ability | str) -> Timer:
    spent = seen.slept * (2 if dex.ABILITIES[ability].name == "Early Bird" else 1)
    least, most = (3, 3) if seen.rested else (2, 5)
    return max(1, least - spent), max(1, most - spent)


def _left(length: int, began: int, turn: int) -> int:
    """The turns left of something that is known not to have ended."""
    return max(1, length - (turn - began))


def _side(
    half: Half,
    team: list[Pokemon],
    index: int,
    form: tuple[int, int] | None,
    turn: int,
    passing: bool = False,
    moves: Sequence[dex.Move] = (),
) -> Side:
    stay, out = half.stay, team[index]
    effects, last = stay.effects, stay.last_move

    def timer(effect: str, least: int, most: int) -> Timer:
        if effect not in effects:
            return 0
        return _left(least, effects[effect], turn), _left(most, effects[effect], turn)

    volatiles = Volatile(sum(VOLATILES.get(effect, 0) for effect in effects))
    truant = (stay.ability or out.ability).name == "Truant"
    volatiles |= Volatile.LOAFING * (truant and (turn - stay.arrived) % 2 == 0)
    volatiles |= Volatile.NEW * (stay.arrived >= turn - 1)
    volatiles |= Volatile.RECHARGING * stay.recharging | Volatile.PASSING * passing
    if stay.charging and last:
        volatiles |= _HIDING.get(last.name, Volatile.NONE)
    if stay.mimicked and not moves:
        moves = [stay.mimicked if move.effect == "mimic" else move for move in out.moves]
    known = list(moves or out.moves)
    disabled = known.index(stay.disabled) if stay.disabled in known else None
    least, most = _RUNS.get(last.effect, (0, 0)) if last else (0, 0)
    running = 0 < stay.run < most and not passing
    active = Active(
        index,
        stages=Stages(*stay.stages.values()),
        volatiles=volatiles,
        types=stay.types,
        ability=stay.ability,
        moves=moves or None,
        form=form,
        # How much a substitute has taken is never told.
        substitute=max(1, out.stats.hp // 4 >> stay.substitute_hits) * ("substitute" in effects),
        toxic=min(15, stay.toxic),
        confusion=timer("confusion", 2, 5),
        encore=timer("encore", 3, 6) if last else 0,
        wrap=next((timer(effect, 3, 6) for effect in effects if effect in WRAPS), 0),
        taunt=int("taunt" in effects),
        yawn=int(effects.get("yawn") == turn - 1),
        perish=stay.perish,
        protects=min(3, stay.protects),
        last_move=last,
        choice_move=last if out.item and out.item.name == "Choice Band" else None,
        locked_move=last if stay.charging or running else None,
        lock=(max(1, least - stay.run), most - stay.run) if running else 0,
        disable=0 if disabled is None else timer("disable", 2, 5),
        disabled_slot=disabled or 0,
        stockpile=stay.stockpile,
    )
    screens: dict[str, Any] = {
        SCREENS[name]: _left(5, began, turn)
        for name, began in half.conditions.items()
        if name in SCREENS
    }
    wish = int(half.wished == turn - 1)
    return Side(team, [active], spikes=half.spikes, wish=(wish, 0), **screens)
