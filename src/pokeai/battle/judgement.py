"""What the search wants, and what it expects of the opponent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pokeai.battle.checks import one_of, whole
from pokeai.battle.side import TEAM_SIZE
from pokeai.errors import BattleError


def _check_finite(values: dict[str, float]) -> None:
    for name, value in values.items():
        if not (isinstance(value, int | float) and abs(value) <= 1e6):
            raise BattleError(f"{name} must be a number within a million of 0, not {value!r}")


@dataclass(frozen=True, kw_only=True)
class Weights:
    """The score, in points. A status or a hindrance counts against whichever side has it."""

    damage_dealt: float = 100  # for the whole of one foe's HP
    knock_out: float = 40
    damage_taken: float = 100  # for the whole of one of ours
    fainting: float = 50
    victory: float = 200
    defeat: float = 200  # a draw counts as one
    escape: float = 0  # when a wild battle ends in flight
    catch: float = 0
    item: float = 30  # the cost of each item used from the bag
    sleep: float = 25
    freeze: float = 40
    paralysis: float = 22
    burn: float = 35  # on a purely physical attacker; on a special one it counts as poison
    poison: float = 12
    toxic: float = 22
    stage: float = 16  # of the attack that it relies on; half this for the other stats
    substitute: float = 30
    hindrance: float = 15  # confusion, drowsiness, seeds, a curse or love; each step of Perish Song
    screen: float = 3  # for each turn left
    spikes: float = 5  # for each layer and each Pokémon left to land on it
    patience: float = 0.9  # what a gain is worth for coming one turn later
    importance: Sequence[float] = ()  # scales each of our team's points; 1 where not given

    def __post_init__(self) -> None:
        whole("the length of importance", len(self.importance), 0, TEAM_SIZE)
        importance = (*self.importance, *[1] * TEAM_SIZE)[:TEAM_SIZE]
        vars(self)["importance"] = importance
        for each in importance:
            _check_finite(vars(self) | {"importance": each})
        if not 0.01 <= self.patience <= 1:
            raise BattleError(f"patience must be from 0.01 to 1, not {self.patience}")


@dataclass(frozen=True, kw_only=True)
class Opponent:
    """A model of the opponent, as shares of three minds.

    `best` knows our choice and makes the reply that is worst for us. `greedy` uses its most
    damaging move, and `random` any of its moves. Those two never switch by choice, and use
    medicine as the cartridge's trainers do: below a quarter of their HP, or if none is wasted.
    """

    best: float = 0
    greedy: float = 0
    random: float = 0

    def __post_init__(self) -> None:
        _check_finite(vars(self))
        if min(vars(self).values()) < 0 or not math.fsum(vars(self).values()):
            raise BattleError("an Opponent's shares must be 0 or more, and not all 0")

    @classmethod
    def of(cls, opponent: "Opponent | str") -> "Opponent":
        if isinstance(opponent, Opponent):
            return opponent
        return OPPONENTS[one_of("opponent", opponent, OPPONENTS)]

    @property
    def shares(self) -> dict[str, float]:
        total = math.fsum(vars(self).values())
        return {mind: share / total for mind, share in vars(self).items()}


OPPONENTS = {
    "best": Opponent(best=1),
    "greedy": Opponent(greedy=1),
    "random": Opponent(random=1),  # a wild Pokémon
    "trainer": Opponent(greedy=0.6, random=0.4),  # roughly, one of the cartridge's
}
