"""The dex in the cores' form, and where the engine's rules fall short of the cartridge's."""

from functools import lru_cache
from typing import Any

from pokeai.battle import dex
from pokeai.battle.core import _state as core

STATUSES = (None, "sleep", "poison", "burn", "freeze", "paralysis", "toxic")
_AILMENTS = (*STATUSES, "confusion", "flinch", "all")
_STAGES = dex.Stages._fields
# The cartridge applies a dual type's two factors in this order, rounding down after each.
_CHART_ORDER = """Normal Fire Water Electric Grass Ice Fighting Poison Ground Flying Psychic Bug
    Rock Ghost Dragon Dark Steel ???""".split()  # noqa: SIM905
_APPLIED_LAST = {"Ice": "Fire", "Ghost": "Ghost"}

APPROXIMATIONS = {
    "Bide": "In doubles it answers this turn's attacker, or else the first foe.",
    "Conversion 2": "It reads the listed type of the move that Mirror Move would copy.",
    "Doom Desire": "It lands 90% of the time, not 85%.",
    "Fury Cutter": "Any turn on which its user cannot move ends the run.",
    "Future Sight": "Its accuracy ignores stages.",
    "King's Rock": "It works with every attack that has no added effect of its own.",
    "Leppa Berry": "It ignores PP Ups.",
    "Mimic": "The copied move uses Mimic's PP.",
    "Mirror Move": "It copies only moves that Protect blocks, and forgets when either foe leaves.",
    "Secret Power": "Its added effect is always paralysis, as indoors.",
    "Sketch": "It works as Mimic does, so the copy is lost on switching out.",
    "Thief": "Foes can steal, as in link battles; the same goes for Covet and Trick.",
    "bag": "In doubles a side uses one item a turn.",
    "battle style": "It is always Set: a knock-out brings no free switch.",
    "doubles": "No one aims at an ally, and a two-turn move picks the first foe still standing.",
    "obedience": "Traded Pokémon always obey, and no one gains a level during a battle.",
    "partner": "The search chooses for a partner trainer as if the player could.",
    "sleep clause": "A Pokémon asleep through its own Rest counts as a sleeper.",
    "speed ties": "At the end of a turn they go to the lower position, not to a toss.",
}


def _move(move: dex.Move) -> dict[str, Any]:
    return vars(move) | {
        "traits": sum(core.Trait[trait.upper()] for trait in move.traits),
        "effect": core.Effect[move.effect.upper()],
        "type": dex.TYPES[move.type].number,
        "target": core.Target[move.target.upper()],
        "ailment": _AILMENTS.index(move.ailment),
    }


def _item(item: dex.Item | None) -> dict[str, int]:
    if item is None:
        return {"amount": 0, "use": 0, "detail": 0}
    if item.use == "booster":
        detail = dex.TYPES[item.detail].number
    else:
        detail = (_STAGES if item.detail in _STAGES else _AILMENTS).index(item.detail or None)
    return {"amount": item.amount, "use": core.Use[item.use.upper()], "detail": detail}


def _order(attack: dex.Type) -> list[int]:
    last = _APPLIED_LAST.get(attack.name)
    return [99 if each.name == last else _CHART_ORDER.index(each.name) for each in dex.TYPES]


_moves = [_move(move) for move in dex.MOVES]
_no_move = dict.fromkeys(_moves[0], 0) | {"stages": dex.Stages()}
_TABLES = {
    "items": [_item(dex.ITEMS.get(number)) for number in range(256)],
    "halves": [[int(2 * factor) for factor in attack.factors] for attack in dex.TYPES],
    "order": [_order(attack) for attack in dex.TYPES],
}


@lru_cache(32)
def rules_with(variants: frozenset[dex.Move]) -> core.Rules:
    """The dex, with these moves in place of those that have their numbers."""
    moves = [_no_move, *_moves]
    for move in variants:
        moves[move.number] = _move(move)
    return core.Rules({**_TABLES, "moves": moves})
