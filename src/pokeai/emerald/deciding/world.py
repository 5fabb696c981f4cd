"""All that a decision may depend on, as a value that `dataclasses.replace` copies and varies."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.story import Goal
from pokeai.emerald.strategy import roster
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from pokeai.emerald.strategy.movesets import Movesets
from pokeai.emerald.strategy.odds import Odds

Spot = tuple[int, bool]  # a map, and whether its water is meant
Boxes = Mapping[tuple[int, int], Pokemon]  # by box and place


class Surroundings(Protocol):
    """What is too dear to read before it is asked for. Distances are in frames, nearest first."""

    def has_center(self, within: int) -> bool: ...
    def wakes_within(self, frames: int) -> bool: ...
    def has_item(self, items: Collection[int], within: int) -> bool: ...
    def frames_to(self, goal: Goal, within: int) -> int | None: ...
    def wild_of(self, goal: Goal) -> tuple[int, int] | None: ...
    def stocks(self, within: int) -> Sequence[list[int]]: ...
    def trainers(self, within: int) -> Mapping[int, int]: ...
    def spots(self, within: int) -> Mapping[Spot, int]: ...
    def moves_needed(self, goal: Goal, moves: Sequence[int]) -> Sequence[int]: ...
    def in_grass(self) -> bool: ...
    def in_gym(self) -> bool: ...
    def boxes(self) -> Boxes: ...


@dataclass(frozen=True)
class Survey:
    """Surroundings that are written down, each thing with its distance. Empty unless told."""

    center: int | None = None
    items: Mapping[int, int] = field(default_factory=dict)
    marts: Mapping[tuple[int, ...], int] = field(default_factory=dict)
    unbeaten: Mapping[int, int] = field(default_factory=dict)
    wilds: Mapping[Spot, int] = field(default_factory=dict)
    obstacles: Collection[int] = ()  # the field moves that the way takes
    last_center: int = 0  # where a blackout leads
    side_goals: Mapping[str, int] = field(default_factory=dict)  # those that are open, by name
    legend: tuple[int, int] | None = None  # species and level
    is_grass: bool = False
    is_gym: bool = False
    stored: Boxes = field(default_factory=dict)

    def has_center(self, within: int) -> bool:
        return self.center is not None and self.center <= within

    def has_item(self, items: Collection[int], within: int) -> bool:
        return any(item in items and far <= within for item, far in self.items.items())

    def wakes_within(self, frames: int) -> bool:
        return self.last_center <= frames

    def frames_to(self, goal: Goal, within: int) -> int | None:
        far = self.side_goals.get(goal.name)
        return far if far is not None and far <= within else None

    def wild_of(self, goal: Goal) -> tuple[int, int] | None:
        return self.legend

    def stocks(self, within: int) -> Sequence[list[int]]:
        return [list(stock) for stock, far in self.marts.items() if far <= within]

    def trainers(self, within: int) -> Mapping[int, int]:
        return {trainer: far for trainer, far in self.unbeaten.items() if far <= within}

    def spots(self, within: int) -> Mapping[Spot, int]:
        return {spot: far for spot, far in self.wilds.items() if far <= within}

    def moves_needed(self, goal: Goal, moves: Sequence[int]) -> Sequence[int]:
        return [move for move in moves if move in self.obstacles]

    def in_grass(self) -> bool:
        return self.is_grass

    def in_gym(self) -> bool:
        return self.is_gym

    def boxes(self) -> Boxes:
        return self.stored


@dataclass(frozen=True)
class World:
    # The same all game long.
    tables: Tables
    movesets: Movesets
    odds: Odds
    keepsakes: Keepsakes = FREE_HAND

    # The game as it stands.
    party: tuple[Pokemon, ...] = ()
    whole_bag: Counter[int] = field(default_factory=Counter)
    money: int = 0
    badge_flags: Sequence[bool] = (False,) * 8
    repel_steps: int = 0
    registered_item: int = 0
    frame: int = 0
    near: Surroundings = field(default_factory=Survey)

    # What the agent is about, and has learnt.
    goal: str = ""
    wants_wilds: bool = False
    #: Those worth a fight, while the carrier needs more experience than the story will bring.
    wanted_trainers: frozenset[int] = frozenset()
    #: What its losses have shown that the carrier needs.
    least_level: int = 0
    #: Trainers tried, and grass where something went wrong.
    spent: frozenset[Spot | int] = frozenset()

    @cached_property
    def bag(self) -> Counter[int]:
        """What the agent may spend."""
        return self.keepsakes.spendable(self.whole_bag)

    @property
    def badges(self) -> int:
        return sum(self.badge_flags)

    @property
    def carrier(self) -> Pokemon:
        return roster.carrier_of(self.party)

    @property
    def carrier_slot(self) -> int:
        return roster.carrier_slot(self.party)

    def knows(self, move: int) -> bool:
        return any(move in pokemon.moves for pokemon in self.party)
