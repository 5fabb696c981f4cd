"""Choosing an action by searching the game tree."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from pokeai.battle.actions import Action
from pokeai.battle.checks import whole
from pokeai.battle.core._search import DEPTH_LIMIT, DOUBLES_FLOOR, SINGLES_FLOOR, Tree
from pokeai.battle.judgement import Opponent, Weights
from pokeai.battle.position import Battle
from pokeai.errors import BattleError

DEFAULT_NODES = 200_000
NO_LIMIT = 2**62
MAX_GUESSES = 256
DEFAULT_WEIGHTS = Weights()


class Ranked(NamedTuple):
    action: Action
    score: float  # the points that it is expected to gain


class Step(NamedTuple):
    ours: Action
    theirs: Action
    probability: float  # of this outcome, given the two actions
    battle: Battle


@dataclass(frozen=True)
class Analysis:
    ranking: tuple[Ranked, ...]  # best first
    depth: int  # turns looked ahead
    nodes: int  # outcomes worked out
    _find_line: Callable[[], tuple[Step, ...]] = field(repr=False, compare=False)

    @property
    def best(self) -> Action:
        return self.ranking[0].action

    @cached_property
    def line(self) -> tuple[Step, ...]:
        """The expected play, through the likeliest outcome of each step."""
        return self._find_line()


def guesses_of(battle: Battle | Iterable[Battle]) -> list[Battle]:
    guesses = [battle] if isinstance(battle, Battle) else list(battle)
    whole("the number of guesses", len(guesses), 1, MAX_GUESSES)
    if any(guess.result for guess in guesses):
        raise BattleError("the battle is over")
    return guesses


def check_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise BattleError(f"seconds must be more than 0, not {seconds}")
    return seconds


def search(
    battle: Battle | Iterable[Battle],
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    opponent: Opponent | str = "best",
    weights: Weights = DEFAULT_WEIGHTS,
    roll_depth: int = 2,
    table_mb: int = 64,
) -> Analysis:
    """Scores each of our actions, looking one turn further at a time until a budget is spent.

    With no budget given, it is 200,000 nodes. The first turn is always searched in full. Critical
    hits and damage rolls branch in the first `roll_depth` turns; later hits do average damage.
    Several battles are taken as equally likely guesses at what the opponent hides, and their
    scores are averaged.
    """
    started = time.monotonic()
    guesses = guesses_of(battle)
    if depth is None and nodes is None and seconds is None:
        nodes = DEFAULT_NODES
    depth = DEPTH_LIMIT if depth is None else whole("depth", depth, 1, DEPTH_LIMIT)
    nodes = NO_LIMIT if nodes is None else whole("nodes", nodes, 1, NO_LIMIT)
    check_seconds(seconds)
    roll_depth = whole("roll_depth", roll_depth, 0, DEPTH_LIMIT)
    table_bytes = (whole("table_mb", table_mb, 1, 2**16) << 20) // len(guesses)
    grow = partial(new_tree, opponent=opponent, weights=weights, table_bytes=table_bytes)
    trees = [grow(guess, roll_depth) for guess in guesses]

    passes: list[dict[int, tuple[float, int]]] = []
    reached = 0
    while reached < depth and (not reached or any(tree.cut_short for tree in trees)):
        deeper = []
        for tree in trees:
            others = sum(other.n_nodes for other in trees if other is not tree)
            time_left = (seconds or math.inf) - (time.monotonic() - started)
            budget = (nodes - others, time_left) if reached else (NO_LIMIT, math.inf)
            if (ranked := tree.rank(reached + 1, *budget)) is None:
                break
            deeper.append(ranked)
        if len(deeper) < len(trees):
            break
        passes, reached = deeper, reached + 1

    first = guesses[0]
    scores = {plan: [each[plan][0] for each in passes if plan in each] for plan in passes[0]}
    means = {plan: sum(each) / len(each) for plan, each in scores.items()}
    plans = sorted(means, key=lambda plan: -means[plan])
    ranking = tuple(Ranked(first._actions[0][plan], means[plan]) for plan in plans)
    find_line = partial(_line, first, plans[0], passes[0][plans[0]][1], reached, roll_depth, grow)
    return Analysis(ranking, reached, sum(tree.n_nodes for tree in trees), find_line)


def evaluate(battle: Battle, weights: Weights = DEFAULT_WEIGHTS) -> float:
    """A position's worth to us as it stands. Only differences between worths mean anything."""
    return new_tree(battle, 0, "best", weights, 0).static_worth


def new_tree(
    battle: Battle, roll_depth: int, opponent: Opponent | str, weights: Weights, table_bytes: int
) -> Tree:
    return Tree(battle._core, vars(weights), Opponent.of(opponent).shares, roll_depth, table_bytes)


def _line(
    battle: Battle,
    ours: int,
    theirs: int,
    depth: int,
    roll_depth: int,
    grow: Callable[[Battle, int], Tree],
) -> tuple[Step, ...]:
    steps = []
    floor = DOUBLES_FLOOR if battle.doubles else SINGLES_FLOOR
    while True:
        actions = battle._actions[0][ours], battle._actions[1][theirs]
        outcome = battle.outcomes(*actions, "grouped" if roll_depth else "average", floor)[0]
        steps.append(Step(*actions, *outcome))
        if not battle.replacing:
            depth, roll_depth = depth - 1, max(0, roll_depth - 1)
        battle = outcome.battle
        if not depth or battle.result:
            return tuple(steps)
        tree = grow(battle, roll_depth)
        for reached in range(1, depth + 1):
            ranked = tree.rank(reached, NO_LIMIT, math.inf) or {}
        ours, (_, theirs) = max(ranked.items(), key=lambda each: each[1][0])
