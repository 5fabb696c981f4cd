"""Choosing when neither side sees the other's choice."""

import math
import random
import time
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from pokeai.battle.actions import Action
from pokeai.battle.checks import whole
from pokeai.battle.judgement import Weights
from pokeai.battle.mixed._solver import VISITS_LIMIT, Solver
from pokeai.battle.mixed._tree import ROOT_FLOOR
from pokeai.battle.mixed.evaluator import Evaluator, shipped
from pokeai.battle.position import Battle
from pokeai.battle.tree import Analysis, Ranked, Step, check_seconds, guesses_of
from pokeai.errors import BattleError

DEFAULT_NODES = 100_000
MAX_NODES = 20_000_000  # the tree is kept whole, at about 70 bytes a node
NODES_A_VISIT = 50  # roughly
RAREST = 0.001  # a smaller share of a mix is rounding
LINE_STEPS, LINE_NODES = 3, 20_000


@dataclass(frozen=True)
class Strategy(Analysis):
    """The ranking is by share of the mix, and a score is an action's chance of winning, in 100."""

    mix: Mapping[Action, float]  # how often to choose each action; the rest, never
    their_mix: Mapping[Action, float]  # in the first guess
    win_chance: float

    def pick(self, rng: random.Random | None = None) -> Action:
        """One action, drawn by the mix."""
        return (rng or random).choices(list(self.mix), list(self.mix.values()))[0]


def can_solve(battle: Battle) -> bool:
    return not (battle.doubles or battle.wild or battle.ours.bag or battle.theirs.bag)


def solve(
    battle: Battle | Iterable[Battle],
    *,
    nodes: int | None = None,
    seconds: float | None = None,
    weights: Weights | Evaluator | None = None,
    among: Collection[Action] | None = None,
    slips: float = 0,
    seed: int = 0,
    threads: int = 1,
) -> Strategy:
    """The mix of actions that does best against a foe who knows the mix, but not the draw.

    With no budget given, it is 100,000 nodes. A node budget and a seed give one answer, on any
    number of threads. Several battles are equally likely guesses at what the foe hides: it knows
    which is true, and we do not. The score is the shipped evaluator, unless `weights` is given.
    `among` limits our actions. `slips` is the share of turns on which the foe is expected to pick
    a plausible action, rather than its best.
    """
    started = time.monotonic()
    guesses = guesses_of(battle)
    if not all(map(can_solve, guesses)):
        raise BattleError("solve takes single battles between trainers with no bag; try search")
    if nodes is None:
        nodes = DEFAULT_NODES if seconds is None else MAX_NODES
    nodes, threads = whole("nodes", nodes, 1, MAX_NODES), whole("threads", threads, 1, 1024)
    deadline = started + (check_seconds(seconds) or math.inf)
    if not 0 <= slips <= 0.99:
        raise BattleError(f"slips must be from 0 to 0.99, not {slips}")
    if not isinstance(weights, Weights | Evaluator | None):
        raise BattleError(f"weights must be Weights or an Evaluator, not {type(weights).__name__}")
    first = guesses[0]
    legal = [guess._core.plans(0) for guess in guesses]
    plans = [
        plan
        for plan, action in first._actions[0].items()
        if all(plan in each for each in legal) and (among is None or action in among)
    ]
    if not plans:
        raise BattleError("no action of ours is open in every guess")
    score = vars(weights) if isinstance(weights, Weights) else (weights or shipped())._core

    solver = Solver([guess._core for guess in guesses], plans, score, slips, seed % 2**64)
    with ThreadPoolExecutor(threads) as pool:
        while solver.n_nodes < nodes and time.monotonic() < deadline:
            # Rounds grow with the tree, since its values then move more slowly.
            visits = min(max(len(guesses), solver.n_nodes // NODES_A_VISIT // 12), VISITS_LIMIT)
            visits = min(visits, 1 + (nodes - solver.n_nodes) // NODES_A_VISIT)
            if not solver.plan(visits, threads):
                break
            list((pool.map if threads > 1 else map)(solver.work, range(threads)))
            solver.settle()

    ours, theirs = (solver.choices(0, side) for side in (0, 1))
    mix, their_mix = _mix(first._actions[0], ours), _mix(first._actions[1], theirs)
    chances = {first._actions[0][plan]: (1 + value) / 2 for plan, (_, value) in ours.items()}
    actions = sorted(chances, key=lambda action: (-mix.get(action, 0), -chances[action]))
    return Strategy(
        tuple(Ranked(action, 100 * chances[action]) for action in actions),
        solver.deepest,
        solver.n_nodes,
        partial(_line, first, actions[0], next(iter(their_mix)), weights),
        mix,
        their_mix,
        min(1, max(0, sum(share * chances[action] for action, share in mix.items()))),
    )


def _mix(
    actions: dict[int, Action], choices: dict[int, tuple[float, float]]
) -> dict[Action, float]:
    """The commonest first."""
    shares = {actions[plan]: share for plan, (share, _) in choices.items() if share > RAREST}
    total = sum(shares.values())
    return {each: shares[each] / total for each in sorted(shares, key=lambda each: -shares[each])}


def _line(
    battle: Battle, ours: Action, theirs: Action, weights: Weights | Evaluator | None
) -> tuple[Step, ...]:
    steps: list[Step] = []
    while True:
        steps.append(Step(ours, theirs, *battle.outcomes(ours, theirs, "grouped", ROOT_FLOOR)[0]))
        battle = steps[-1].battle
        if len(steps) == LINE_STEPS or battle.result:
            return tuple(steps)
        strategy = solve(battle, nodes=LINE_NODES, weights=weights)
        ours, theirs = strategy.best, next(iter(strategy.their_mix))
