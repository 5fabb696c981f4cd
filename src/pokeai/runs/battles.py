"""Gathers a journal's events into battles and their turns, for the report."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pokeai.runs.record import Event

KINDS = ("turn", "choice", "message", "hit", "surprise", "battle")


@dataclass
class Turn:
    standing: str = ""  # who was out, and how they fared
    choice: str = ""
    happenings: list[Event] = field(default_factory=list)


@dataclass
class Battle:
    frame: int
    title: str = "unfinished"
    turns: list[Turn] = field(default_factory=list)


def battles_of(events: Iterable[Event]) -> list[Battle]:
    """What comes before the first choice is a turn of its own, with no choice."""
    battles: list[Battle] = []
    is_open = False
    for event in events:
        if event.kind not in KINDS:
            continue
        if not is_open:
            battles.append(Battle(event.frame))
        battle, is_open = battles[-1], event.kind != "battle"
        if event.kind == "battle":
            battle.title = event.text
            continue
        if event.kind == "turn" or not battle.turns:
            battle.turns.append(Turn())
        if event.kind == "turn":
            battle.turns[-1].standing = event.text
        elif event.kind == "choice":
            battle.turns[-1].choice = event.text
        else:
            battle.turns[-1].happenings.append(event)
    return battles
