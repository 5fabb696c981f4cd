"""All that the explorer has of a world."""

import enum
from typing import Protocol

from pokeai.explorer.chart import Spot
from pokeai.pathfinding.grid import Side


class Body(Protocol):
    """Both acts return once it may walk again, with whatever was said meanwhile, or ""."""

    @property
    def spot(self) -> Spot:
        """Neither coordinate is negative."""

    def walk(self, side: Side) -> str: ...

    def press_a(self) -> str: ...


class Overtaken(Exception):
    """Raised by `walk` in place of a move: the step before it has set something off after all.

    So a body need not come to a stop on every tile, to see whether anything happens there.
    """

    def __init__(self, said: str) -> None:
        self.said = said


class Aim(enum.Enum):
    EXPLORE = "exploring"
    STAY = "looking round a new shore"  # so offers, which may be of the way back, are turned down
    RETRACE = "going over old ground"
    HEAL = "going to be healed"
    TRAIN = "training"


class Party(Protocol):
    """Those who fight for a body, in a world that has fights."""

    #: Set by the explorer.
    aim: Aim
    #: From 0 to 1, which only a healer restores.
    health: float
    level: int
    n_losses: int
    n_wild_battles: int
