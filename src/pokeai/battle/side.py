"""One side of a battle: its team, who is out, and what lies on its half of the field."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from pokeai.battle import dex
from pokeai.battle.checks import Timer, pack_timer, unpack_timer, whole, wholes
from pokeai.battle.dex import Ability, Item, Move, Stages, Type
from pokeai.battle.pokemon import Pokemon, four
from pokeai.battle.volatile import Volatile
from pokeai.errors import BattleError

TEAM_SIZE, BAG_SIZE = 6, 16
BADGE_STAGES = {1: 0b00001, 5: 0b00010, 7: 0b01100, 3: 0b10000}


_TIMERS = ("confusion", "wrap", "encore", "disable", "lock")
_MOVES = ("last_move", "locked_move", "choice_move", "last_received")
_LIMITS = {"substitute": 999, "bide": 9999, "toxic": 15, "disabled_slot": 3, "taunt": 15}
_LIMITS |= {"yawn": 2, "perish": 4, "stockpile": 3, "protects": 3, "streak": 5, "lock_on": 2}
_LIMITS |= {"charge": 2, "taken": 999, "moment": 2047}
_SIDE_LIMITS = {"reflect": 5, "light_screen": 5, "safeguard": 5, "mist": 5, "spikes": 3}
_SIDE_PAIRS = {"wish": 2, "future_sight": 3, "future_damage": 9999}
_FOLLOWERS = int(Volatile.WRAPPED | Volatile.MARKED | Volatile.TRANSFORMED)


@dataclass(frozen=True)
class Active:
    """A Pokémon's state while it is out. Counters are as the cartridge holds them."""

    index: int = 0  # in its team
    _: KW_ONLY
    stages: Stages = field(default_factory=Stages)
    volatiles: Volatile = Volatile.NONE
    # These three replace its own.
    types: Sequence[Type | str | int] | None = None
    ability: Ability | str | int | None = None
    moves: Sequence[Move | str | int] | None = None
    form: tuple[int, int] | None = None  # the side and index of whom it has transformed into
    borrowed_pp: Sequence[int] = (5, 5, 5, 5)  # while transformed
    substitute: int = 0  # its HP
    toxic: int = 0  # turns of bad poison so far
    confusion: Timer = 0
    wrap: Timer = 0
    encore: Timer = 0  # of last_move
    disable: Timer = 0
    disabled_slot: int = 0
    taunt: int = 0
    yawn: int = 0
    perish: int = 0  # ends of turns left: one more than the count shown
    stockpile: int = 0
    protects: int = 0  # in a row
    streak: int = 0  # Fury Cutters since the last miss
    lock_on: int = 0  # on this Pokémon
    charge: int = 0
    last_move: Move | str | int | None = None
    last_received: Move | str | int | None = None
    choice_move: Move | str | int | None = None  # Choice Band's
    locked_move: Move | str | int | None = None  # a move that spans turns
    lock: Timer = 0  # turns left of Thrash, Uproar, Rollout or Bide
    bide: int = 0  # damage stored
    by_second: Volatile = Volatile.NONE  # what the second foe caused, in doubles
    # The engine's notes on a turn that has stopped for a replacement.
    moment: int = field(default=0, repr=False)
    taken: int = field(default=0, repr=False)

    def _pack(self, side: int, teams: Sequence[Sequence[Pokemon]]) -> dict[str, Any]:
        index = whole("an active Pokémon's index", self.index, 0, len(teams[side]) - 1)
        form_side, form_index = wholes("form", self.form or (side, index), 2, 0, TEAM_SIZE - 1)
        whole("form's index", form_index, 0, len(teams[whole("form's side", form_side, 0, 1)]) - 1)
        form = teams[form_side][form_index]._member
        whole("the number of an active Pokémon's moves", len(self.moves or ()), 0, 4)
        own = vars(self)
        packed: dict[str, Any] = {
            **{name: own[name] and whole(name, own[name], 0, n) for name, n in _LIMITS.items()},
            **{name: own[name] and pack_timer(name, own[name]) for name in _TIMERS},
            **{name: dex.MOVES[own[name]].number if own[name] else 0 for name in _MOVES},
            "member": TEAM_SIZE * side + index,
            "form": TEAM_SIZE * form_side + form_index,
            "stages": wholes("a stage", self.stages, len(Stages._fields), -6, 6),
            "types": [dex.TYPES[self.types[i]].number for i in (0, -1)]
            if self.types
            else form["types"],
            "ability": dex.ABILITIES[self.ability or form["ability"]].number,
            "moves": four(dex.MOVES[move].number for move in self.moves or ())
            if self.moves
            else form["moves"],
            "borrowed_pp": wholes("PP", four(self.borrowed_pp if self.form else ()), 4, 0, 64),
            "by_second": whole("by_second", self.by_second, 0, 31),
            "volatiles": whole("volatiles", self.volatiles, 0, 2 * Volatile.PASSING - 1)
            & ~_FOLLOWERS
            | Volatile.WRAPPED.value * bool(self.wrap)
            | Volatile.MARKED.value * bool(self.lock_on)
            | Volatile.TRANSFORMED.value * bool(self.form),
        }
        if not packed["locked_move"]:
            packed["lock"] = 0
        return packed


def _unpack_active(packed: dict[str, Any], own: dict[str, Any]) -> Active:
    """Where it does not differ from the member's own, a field keeps its default."""
    volatiles = Volatile(packed["volatiles"])
    transformed = Volatile.TRANSFORMED in volatiles
    fields: dict[str, Any] = {
        **{name: packed[name] for name in _LIMITS},
        **{name: unpack_timer(packed[name]) for name in _TIMERS},
        **{name: dex.MOVES.get(packed[name]) for name in _MOVES},
    }
    if transformed or packed["types"] != own["types"]:
        fields["types"] = tuple(dex.TYPES[kind] for kind in dict.fromkeys(packed["types"]))
    if transformed or packed["ability"] != own["ability"]:
        fields["ability"] = dex.ABILITIES[packed["ability"]]
    if transformed or packed["moves"] != own["moves"]:
        fields["moves"] = tuple(dex.MOVES[move] for move in packed["moves"] if move)
    if transformed:
        fields["form"] = divmod(packed["form"], TEAM_SIZE)
        fields["borrowed_pp"] = tuple(packed["borrowed_pp"])
    return Active(
        packed["member"] % TEAM_SIZE,
        stages=Stages(*packed["stages"]),
        volatiles=volatiles,
        by_second=Volatile(packed["by_second"]),
        **fields,
    )


@dataclass(frozen=True)
class Side:
    """With two trainers on a side, `split` is the size of the first one's team."""

    team: Sequence[Pokemon]
    active: Sequence[Active] = (Active(),)
    _: KW_ONLY
    # Turns left.
    reflect: int = 0
    light_screen: int = 0
    safeguard: int = 0
    mist: int = 0
    spikes: int = 0  # layers
    # For each position.
    wish: tuple[int, int] = (0, 0)
    future_sight: tuple[int, int] = (0, 0)
    future_damage: tuple[int, int] = (0, 0)
    badges: Collection[int] = ()  # from 1 to 8
    bag: Mapping[Any, int] = field(default_factory=dict, hash=False)  # by item, name or number
    split: int = 0

    def __post_init__(self) -> None:
        team, active = tuple(self.team), tuple(self.active)
        if not all(isinstance(member, Pokemon) for member in team):
            raise BattleError("a team is a list of Pokemon")
        if not 1 <= len(team) <= TEAM_SIZE:
            raise BattleError(f"a team has from 1 to {TEAM_SIZE} Pokémon, not {len(team)}")
        if not 1 <= len({each.index for each in active}) == len(active) <= 2:
            raise BattleError("a side has one Pokémon out, or two different ones")
        bag = {dex.ITEMS[item]: whole("an item's count", n, 0, 999) for item, n in self.bag.items()}
        if len(bag) > BAG_SIZE:
            raise BattleError(f"a bag holds up to {BAG_SIZE} kinds of item, not {len(bag)}")
        vars(self).update(
            team=team,
            active=active,
            bag=bag,
            badges=frozenset(whole("a badge", badge, 1, 8) for badge in self.badges),
            split=whole("split", self.split, 0, (len(team) - 1) * (len(active) - 1)),
        )

    @property
    def out(self) -> tuple[Pokemon, ...]:
        """The Pokémon on the field."""
        return tuple(self.team[each.index] for each in self.active)

    @property
    def _pockets(self) -> list[Item]:
        return list(self.bag)

    def _owned(self, position: int) -> int:
        everyone, first = (1 << len(self.team)) - 1, (1 << self.split) - 1
        return everyone if not self.split else everyone - first if position else first

    def _pack(self) -> dict[str, Any]:
        own = vars(self)
        return {
            **{name: whole(name, own[name], 0, most) for name, most in _SIDE_LIMITS.items()},
            **{name: wholes(name, own[name], 2, 0, most) for name, most in _SIDE_PAIRS.items()},
            "bag": [min(n, 99) for n in self.bag.values()] + [0] * (BAG_SIZE - len(self.bag)),
            "items_used": 0,
        }

    def _with(self, state: dict[str, Any], side: int) -> "Side":
        packed, healths = state["sides"][side], state["health"][TEAM_SIZE * side :]
        counts = zip(self.bag.items(), packed["bag"], strict=False)
        fields: dict[str, Any] = {name: packed[name] for name in _SIDE_LIMITS}
        fields |= {name: tuple(packed[name]) for name in _SIDE_PAIRS}
        return replace(
            self,
            team=[each._with(health) for each, health in zip(self.team, healths, strict=False)],
            active=[
                _unpack_active(active, self.team[active["member"] % TEAM_SIZE]._member)
                for active in state["active"][side::2][: len(self.active)]
            ],
            bag={item: n - min(n, 99) + left for (item, n), left in counts},
            **fields,
        )
