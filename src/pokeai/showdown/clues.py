"""What the size of a hit and the order of two moves tell of a foe's set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pokeai.battle import Active, Battle, Pokemon, Side, Stages, Volatile, dex
from pokeai.battle.dex import Ability, Move
from pokeai.battle.rules import STATUSES
from pokeai.showdown.sets import Fits
from pokeai.showdown.view import SCREENS, WEATHERS, Half, View, read_condition, read_event

DOUBT = 0.01  # what a set keeps of its odds when a clue rules it out, in case the clue misleads
LEAST_FIT = 1e-12
# The attacks whose power is settled by what a Pose holds.
_PLAIN = {"hit", "hidden_power", "return", "frustration", "recoil", "double_edge", "drain"}
_PLAIN |= {"explosion", "recharge", "facade", "focus_punch", "brick_break", "thunder", "low_kick"}
_PLAIN |= {"rapid_spin", "fake_out", "jump_kick", "rampage", "solar_beam", "two_turn", "wrap"}
_MUDDLING = {"charge", "foresight", "mudsport", "watersport"}


class Pose(NamedTuple):
    """How one side's Pokémon stood at some moment."""

    name: str
    health: float
    status: str | None
    stages: Stages
    types: Sequence[str] | None
    ability: Ability | None  # if not its own
    fired_up: bool
    screens: tuple[str, ...]
    holds_own: bool  # its first item
    plain: bool  # nothing else bears on its damage or speed

    @classmethod
    def of(cls, half: Half) -> "Pose":
        who, stay = half.out, half.stay
        return cls(
            stay.name,
            who.health,
            who.status,
            Stages(*stay.stages.values()),
            stay.types,
            stay.ability,
            "flashfire" in stay.effects,
            tuple(SCREENS[name] for name in half.conditions if name in SCREENS),
            not who.item_changed,
            not (stay.form or who.item or _MUDDLING & stay.effects.keys()),
        )

    def side(self, built: Pokemon) -> Side:
        posed = built._with(
            built._health
            | {
                "hp": max(1, round(self.health * built.stats.hp)),
                "status": STATUSES.index(self.status),
                "item": built._health["item"] * self.holds_own,
            }
        )
        active = Active(
            stages=self.stages,
            types=self.types,
            ability=self.ability,
            volatiles=Volatile(Volatile.FIRED_UP * self.fired_up),
        )
        screens: dict[str, Any] = dict.fromkeys(self.screens, 1)
        return Side([posed], [active], **screens)


@dataclass(frozen=True)
class Clue:
    """The actor is the one that struck, or that moved first."""

    role: str
    actor: Pose
    other: Pose
    weather: str | None

    def chance(self, battle: Battle) -> float:
        """Of what was seen, in a battle whose first side is the actor's."""
        raise NotImplementedError

    def names(self, role: str) -> tuple[str, str]:
        """That of the given player's Pokémon, and its foe's."""
        names = self.actor.name, self.other.name
        return names if role == self.role else names[::-1]

    def weigh(self, role: str, own: Pokemon, sets: Sequence[Pokemon], fits: Fits) -> None:
        if not (self.actor.plain and self.other.plain):
            return
        chances = {}
        for i, each in enumerate(sets):
            key = each.ability.number, each.item, each.stats, each.hidden_power
            if key not in chances:
                actor, other = (own, each) if role == self.role else (each, own)
                sides = self.actor.side(actor), self.other.side(other)
                chances[key] = max(DOUBT, self.chance(Battle(*sides, weather=self.weather)))
            fits[i] = fits.get(i, 1) * chances[key]
        most = max(fits.values())
        fits.update({i: max(LEAST_FIT, fit / most) for i, fit in fits.items()})


@dataclass(frozen=True)
class Hit(Clue):
    move: Move
    critical: bool = False
    left: int | None = None  # the target's HP afterwards; None if it was immune
    out_of: int = 100

    def chance(self, battle: Battle) -> float:
        rolls, (target,) = battle.damage(self.move, critical=self.critical), battle.theirs.out
        if self.left is None or not rolls[0]:
            return self.left is None and not rolls[0]
        # A foe's HP is shown rounded, and the simulator's own rounding can differ by 1.
        step = target.stats.hp / self.out_of
        lost, slack = target.hp - self.left * step, 1 + step * (step != 1)
        if self.left <= 1:  # it may have had less to lose, or have endured
            return sum(roll >= lost - slack for roll in rolls) / len(rolls)
        return sum(abs(roll - lost) <= slack for roll in rolls) / len(rolls)


@dataclass(frozen=True)
class Race(Clue):
    def chance(self, battle: Battle) -> float:
        first, second = map(battle._core.speed, (0, 1))
        (winner,) = battle.ours.out
        claw = winner.item.amount / 100 if winner.item and winner.item.use == "quick_claw" else 0
        return 1 if first > second else 0.5 if first == second else claw


class Witness:
    """Gathers clues. It must see each line just before the View does."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._clues: list[Clue] = []
        self._hit: Hit | None = None  # the attack under way
        self._races: dict[str, Race] = {}  # as the turn began, for either winner
        self._first: tuple[Move, Race] | None = None

    def take(self) -> list[Clue]:
        clues, self._clues = self._clues, []
        return clues

    def _scene(self, role: str) -> tuple[str, Pose, Pose, str | None]:
        view = self._view
        poses = Pose.of(view.halves[role]), Pose.of(view.foe_of(role))
        return role, *poses, WEATHERS.get(view.weather)

    def see(self, event: Sequence[str]) -> None:
        kind, words, tags = read_event(event)
        hit = self._hit
        if kind == "turn":
            self._races = {role: Race(*self._scene(role)) for role in self._view.halves}
            self._hit = self._first = None
        elif kind in ("switch", "drag", "cant", "upkeep"):
            self._races, self._hit = {}, None
        elif kind == "move":
            role, move = words[0][:2], dex.MOVES[words[1]]
            self._hit = Hit(*self._scene(role), move) if move.effect in _PLAIN else None
            if role in self._races:
                self._see_order(role, move)
        elif hit and words and words[0][:2] != hit.role:
            if kind == "-crit":
                self._hit = replace(hit, critical=True)
            elif kind == "-immune":
                self._clues.append(hit)
            elif kind == "-damage" and "from" not in tags:
                left, out_of, _ = read_condition(words[1])
                self._clues.append(replace(hit, left=left, out_of=out_of if left else 100))
                self._hit = None
            elif kind in ("-activate", "-end", "-miss"):  # a Substitute took it, or nothing did
                self._hit = None

    def _see_order(self, role: str, move: Move) -> None:
        race = self._races.pop(role)
        if self._first is None:
            self._first = move, race
        elif self._first[0].priority == move.priority:
            self._clues.append(self._first[1])
