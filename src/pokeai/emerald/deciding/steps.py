"""What a decision returns: actions, and decisions put off until the steps before them are done.

Battles on the way change the party, so whatever depends on a step's outcome is decided after it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pokeai.emerald.deciding.world import Spot, World
from pokeai.emerald.story import Goal


@dataclass(frozen=True)
class UseItem:
    item: int
    slot: int = 0
    move_slot: int = 0


@dataclass(frozen=True)
class GiveItem:
    item: int
    slot: int


@dataclass(frozen=True)
class Swap:
    slot: int
    other: int


@dataclass(frozen=True)
class SetOptions:
    options: int


@dataclass(frozen=True)
class Register:
    """For SELECT."""

    item: int


@dataclass(frozen=True)
class CloseMenus:
    """The actions above leave their menu open, so that a row of them shares it."""


@dataclass(frozen=True)
class Heal:
    """At the nearest Pokémon Center."""


@dataclass(frozen=True)
class Buy:
    """From the nearest clerk who has that stock, once one of each of `sold` has been sold."""

    stock: list[int]
    items: Mapping[int, int]
    sold: tuple[int, ...] = ()


@dataclass(frozen=True)
class PickUp:
    """The nearest of these items."""

    items: frozenset[int]


@dataclass(frozen=True)
class Pursue:
    """One of the story's side goals."""

    goal: Goal


@dataclass(frozen=True)
class StartPC:
    """The nearest one, for one `Deposit` or `Withdraw`."""


@dataclass(frozen=True)
class Deposit:
    slot: int


@dataclass(frozen=True)
class Withdraw:
    box: int
    place: int


@dataclass(frozen=True)
class Seek:
    """For the rest of the errands, a wild Pokémon that can learn this move gets a ball."""

    move: int


@dataclass(frozen=True)
class SetPace:
    """These trainers are fought if they are beside the way. Others are slipped past."""

    wanted: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Hunt:
    """One wild battle."""

    spot: Spot


@dataclass(frozen=True)
class Spar:
    """One battle for the experience, with a trainer or in the wild."""

    ground: Spot | int


@dataclass(frozen=True)
class Tell:
    text: str


@dataclass(frozen=True)
class NoteProgress:
    """The time since that frame was well spent, and the watchdog does not count it."""

    since: int


@dataclass(frozen=True)
class Stall:
    reason: str


@dataclass(frozen=True)
class Try:
    """An errand that can be done without. Once it fails, it is dropped until the next goal."""

    name: str
    step: "Step"


MenuAction = UseItem | GiveItem | Swap | SetOptions | Register | CloseMenus
Trip = Heal | Buy | PickUp | Pursue | StartPC | Deposit | Withdraw | Hunt | Spar
Action = MenuAction | Trip | Seek | SetPace | Tell | NoteProgress | Stall | Try
Decision = Callable[[World], "Steps"]
Step = Action | Decision
Steps = Sequence[Step]


def follow(steps: Steps, look: Callable[[], World], act: Callable[[Action], object]) -> None:
    """Hands each action to `act`, and makes each decision in the world as it is by then."""
    ahead = list(reversed(steps))
    while ahead:
        step = ahead.pop()
        if callable(step):
            ahead += reversed(step(look()))
        else:
            act(step)
