"""A battle at the moment of a decision."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from pokeai.battle import dex
from pokeai.battle.actions import KINDS, STRUGGLE_SLOT, Action
from pokeai.battle.checks import one_of, whole
from pokeai.battle.core._position import Position, unpack
from pokeai.battle.pokemon import Pokemon
from pokeai.battle.rules import rules_with
from pokeai.battle.side import BADGE_STAGES, BAG_SIZE, TEAM_SIZE, Active, Side
from pokeai.errors import BattleError

WEATHERS = (None, "rain", "sun", "sand", "hail")
RESULTS = (None, "won", "lost", "drawn", "escaped", "caught")
ROLLS = ("average", "grouped", "all")
MAX_PATHS = 200_000
# In the cartridge's order: Nature Power's move and Camouflage's type.
TERRAINS = {
    "grass": ("Stun Spore", "Grass"),
    "long_grass": ("Razor Leaf", "Grass"),
    "sand": ("Earthquake", "Ground"),
    "underwater": ("Hydro Pump", "Water"),
    "water": ("Surf", "Water"),
    "pond": ("Bubble Beam", "Water"),
    "mountain": ("Rock Slide", "Rock"),
    "cave": ("Shadow Ball", "Rock"),
    "building": ("Swift", "Normal"),
    "plain": ("Swift", "Normal"),
}
_NOBODY = Pokemon("Ditto", ["Transform"], hp=0)  # fills the empty places of a team
_NO_ACTIVE = Active()._pack(0, [[_NOBODY]])
_TURN_FIELDS = ("mid_turn", "order", "choices", "result")
_BETWEEN_TURNS = (0, (0,) * 4, (0,) * 4, 0)


class Outcome(NamedTuple):
    probability: float
    battle: "Battle"


@dataclass(frozen=True)
class Battle:
    """A position, which never changes. Side 0 is ours and side 1 theirs.

    If a Pokémon that is out has no HP, the decision at hand is who replaces it. `weather_turns`
    is 0 for weather that lasts. In a wild battle, `catch_rate` is the species' own, from 1 to
    255, and `caught_before` is for the Repeat Ball. Under `sleep_clause`, sleep moves fail
    on a side that already has a sleeper; `freeze_clause` does the same for freezing.
    """

    ours: Side
    theirs: Side
    _: KW_ONLY
    weather: str | None = None
    weather_turns: int = 0
    turn: int = 0  # how many are over
    wild: bool = False
    catch_rate: int = 45
    caught_before: bool = False
    run_attempts: int = 0
    terrain: str = "building"
    sleep_clause: bool = False
    freeze_clause: bool = False
    # Only the engine makes positions that are partway through a turn, so this is not an argument.
    _progress: tuple[Any, ...] = field(default=_BETWEEN_TURNS, init=False, repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.ours, Side) and isinstance(self.theirs, Side)):
            raise BattleError("a Battle takes two Sides; for two teams, use Battle.start")
        if len(self.ours.active) != len(self.theirs.active):
            raise BattleError("both sides must have the same number of Pokémon out")
        if self.wild and self.doubles:
            raise BattleError("Generation 3 has no wild double battles")
        self._core  # noqa: B018 (packing it checks every number)

    @classmethod
    def start(
        cls,
        ours: Side | Iterable[Pokemon],
        theirs: Side | Iterable[Pokemon],
        *,
        doubles: bool = False,
        **conditions: Any,
    ) -> "Battle":
        """The first turn, once abilities such as Intimidate have acted. The first able lead."""
        sides = (_led(side, 1 + doubles) for side in (ours, theirs))
        battle = cls(*sides, **conditions)
        return battle._with(battle._core.opened(0))

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.ours, self.theirs

    @property
    def doubles(self) -> bool:
        return len(self.ours.active) == 2

    @property
    def result(self) -> str | None:
        """ "won", "lost", "drawn", "escaped" or "caught"; None until the battle is over."""
        return RESULTS[int(self._state["result"])]

    @property
    def replacing(self) -> bool:
        """Whether the decision at hand is a replacement rather than a turn."""
        return bool(self._state["vacant"])

    def actions(self, side: int = 0) -> list[Action]:
        """Everything that a side may choose now."""
        return list(self._actions[whole("side", side, 0, 1)].values())

    def damage(
        self,
        move: dex.Move | str | int,
        side: int = 0,
        attacker: int = 0,
        target: int = 0,
        *,
        critical: bool = False,
        power: int = 0,
    ) -> tuple[int, ...]:
        """The 16 rolls of one hit, from 85% to 100%, not capped at the target's HP.

        `attacker` and `target` are positions, for doubles. `power` replaces the move's own.
        """
        side = whole("side", side, 0, 1)
        user = side + 2 * whole("attacker", attacker, 0, self.doubles)
        foe = 1 - side + 2 * whole("target", target, 0, self.doubles)
        power = whole("power", power, 0, 9999)
        return self._core.damage(user, foe, dex.MOVES[move].number, critical, power)

    def catch_chance(self, ball: dex.Item | str | int = "Poke Ball") -> float:
        item = dex.ITEMS[ball]
        if item.number > dex.ITEMS["Premier Ball"].number:  # the balls come first
            raise BattleError(f"{item} cannot catch a Pokémon")
        return self._core.catch_chance(item.number) if self.wild else 0.0

    def outcomes(
        self, ours: Action | str, theirs: Action | str, rolls: str = "all", floor: float = 0
    ) -> list[Outcome]:
        """Every position that two actions can lead to, the likeliest first.

        `rolls` is "all", "grouped" (a knock-out, a critical hit or a plain one) or "average"
        (no critical hits). A branch less likely than `floor` is folded into its neighbour.
        """
        mode = ROLLS.index(one_of("rolls", rolls, ROLLS))
        if not 0 <= floor <= 1:
            raise BattleError(f"floor must be from 0 to 1, not {floor}")
        found = self._core.outcomes(*self._plans(ours, theirs), mode, floor, MAX_PATHS)
        if found is None:
            raise BattleError(
                f'this turn can go over {MAX_PATHS:,} ways; give a floor or rolls="grouped"'
            )
        likeliest_first = sorted(found.items(), key=lambda each: -each[1])
        return [Outcome(chance, self._with(unpack(key))) for key, chance in likeliest_first]

    def play(self, ours: Action | str, theirs: Action | str, seed: int | None = None) -> "Battle":
        """One outcome, drawn with the cartridge's odds. An action may be given by its name."""
        seed = random.getrandbits(64) if seed is None else seed % 2**64
        return self._with(self._core.play(*self._plans(ours, theirs), seed))

    def _plans(self, *actions: Action | str) -> tuple[int, int]:
        if self.result:
            raise BattleError("the battle is over")
        ours, theirs = (_find(*pair) for pair in zip(actions, self._actions, strict=True))
        return ours, theirs

    @cached_property
    def _actions(self) -> list[dict[int, Action]]:
        """For each side, by the core's plan."""
        return [
            {plan: self._action(side, 0, plan) for plan in self._core.plans(side)}
            for side in (0, 1)
        ]

    def _action(self, side: int, position: int, plan: int) -> Action:
        kind, index, target = KINDS[plan >> 12 & 15], plan >> 4 & 255, plan & 15
        partner = self._action(side, 1, plan >> 16) if self.doubles and not position else None
        own, name, target_name = self.sides[side], "", ""
        if kind == "move":
            active = self._state["active"][side + 2 * position]
            number = "Struggle" if index == STRUGGLE_SLOT else active["moves"][index]
            move = dex.MOVES[active["locked_move"] or number]
            name = move.name
            if self.doubles and move.target == "chosen":
                target_name = self.sides[1 - side].out[target].species.name
        elif kind == "switch":
            name = own.team[index].species.name
        elif kind == "item":
            item = own._pockets[index]
            index, name = item.number, item.name
            if target != own.active[position].index:
                target_name = own.team[target].species.name
        return Action(kind, index, target, partner, name, target_name)

    @cached_property
    def _state(self) -> dict[str, Any]:
        return self._core.current

    @cached_property
    def _core(self) -> Position:
        teams = [side.team for side in self.sides]
        members = [each for team in teams for each in (*team, *[_NOBODY] * TEAM_SIZE)[:TEAM_SIZE]]
        move, kind = TERRAINS[one_of("terrain", self.terrain, TERRAINS)]
        setup = {
            "members": [member._member for member in members],
            "owned": [self.sides[b & 1]._owned(b >> 1) << TEAM_SIZE * (b & 1) for b in range(4)],
            "team_size": [len(team) for team in teams],
            "badges": [sum(BADGE_STAGES.get(n, 0) for n in side.badges) for side in self.sides],
            "bag": [
                [item.number for item in side.bag] + [0] * (BAG_SIZE - len(side.bag))
                for side in self.sides
            ],
            "bag_size": [len(side.bag) for side in self.sides],
            "n_battlers": 2 * len(self.ours.active),
            "wild": bool(self.wild),
            "catch_rate": whole("catch_rate", self.catch_rate, 0, 255),
            "caught_before": bool(self.caught_before),
            "sleep_clause": bool(self.sleep_clause),
            "freeze_clause": bool(self.freeze_clause),
            "underwater": self.terrain == "underwater",
            "terrain_type": dex.TYPES[kind].number,
            "terrain_move": dex.MOVES[move].number,
        }
        active = [
            self.sides[b & 1].active[b >> 1]._pack(b & 1, teams)
            for b in range(2 + 2 * self.doubles)
        ]
        state = {
            "health": [member._health for member in members],
            "sides": [side._pack() for side in self.sides],
            "active": [*active, _NO_ACTIVE, _NO_ACTIVE][:4],
            "weather": WEATHERS.index(one_of("weather", self.weather, WEATHERS)),
            "weather_turns": whole("weather_turns", self.weather_turns, 0, 5) * bool(self.weather),
            "turn": whole("turn", self.turn, 0, 60_000),
            "run_attempts": whole("run_attempts", self.run_attempts, 0, 255),
            "spare": [0] * 5,
            **dict.fromkeys(("alive", "sky", "vacant"), 0),
            **dict(zip(_TURN_FIELDS, self._progress, strict=True)),
        }
        variants = frozenset().union(*(member._variants for member in members))
        return Position(rules_with(variants), setup, state)

    def _with(self, state: dict[str, Any]) -> "Battle":
        """The engine's own states need no checking, so this skips __post_init__."""
        battle = object.__new__(Battle)
        mid_turn, order, choices, result = (state[name] for name in _TURN_FIELDS)
        vars(battle).update(
            {name: getattr(self, name) for name in self.__dataclass_fields__},
            ours=self.ours._with(state, 0),
            theirs=self.theirs._with(state, 1),
            weather=WEATHERS[state["weather"]],
            weather_turns=state["weather_turns"],
            turn=state["turn"],
            run_attempts=state["run_attempts"],
            _progress=(mid_turn, tuple(order), tuple(choices), result),
            _state=state,
        )
        return battle

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def _led(team: Side | Iterable[Pokemon], n_out: int) -> Side:
    if isinstance(team, Side):
        if len(team.active) < n_out:
            raise BattleError("in doubles, a Side needs two Pokémon out")
        return team
    side = Side(list(team))
    able: Sequence[int] = [i for i, member in enumerate(side.team) if member.hp]
    if len(able) < n_out:
        raise BattleError(f"a team needs {n_out} Pokémon able to fight, and has {len(able)}")
    return replace(side, active=[Active(i) for i in able[:n_out]])


def _is_given(action: Action) -> bool:
    return action.kind == "item" and bool(action.target_name)


def _find(wanted: Action | str, legal: dict[int, Action]) -> int:
    if isinstance(wanted, str):
        name = dex.plain(wanted)
        # An item named without a target is for its user, if it can be.
        for plan, action in sorted(legal.items(), key=lambda each: _is_given(each[1])):
            if name in (dex.plain(str(action)), dex.plain(action.name)):
                return plan
    else:
        for plan, action in legal.items():
            if action == wanted:
                return plan
    options = ", ".join(map(str, list(legal.values())[:12]))
    raise BattleError(f"{wanted} is not open to that side now; it has {options}")
