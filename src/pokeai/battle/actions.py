"""What a side can choose to do."""

from dataclasses import dataclass, field

KINDS = ("pass", "move", "switch", "item", "run")
STRUGGLE_SLOT = 4


@dataclass(frozen=True)
class Action:
    """A side's choice for one turn.

    kind      index                       target
    "move"    the slot; 4 for Struggle    which foe, 0 or 1
    "switch"  in the team
    "item"    the item's number           in the team
    "run"
    "pass"    (only the other side has a choice to make)

    In doubles, `partner` is what the second Pokémon does.
    """

    kind: str
    index: int = 0
    target: int = 0
    partner: "Action | None" = None
    name: str = field(default="", compare=False)  # of the move, Pokémon or item
    target_name: str = field(default="", compare=False)  # a chosen foe, or whom an item is given to

    def __str__(self) -> str:
        verb = {"move": "", "switch": "Switch to ", "item": "Use "}.get(self.kind)
        text = self.kind.capitalize() if verb is None else verb + self.name
        text += f" on {self.target_name}" if self.target_name else ""
        return f"{text} + {self.partner}" if self.partner else text

    def __repr__(self) -> str:
        return f"<Action {self}>"
