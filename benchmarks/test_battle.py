"""The battle tree. Each round is another of twenty positions, so read the median.

On the same positions poke-engine 0.0.47 took a median 43 ms for 6v6 at depth 3 and 24 ms for 1v1
at depth 4, without branching on damage. It is not run here: it has no wheel for Generation 3.
"""

import itertools

import pytest

from pokeai.battle import Battle, estimate_odds, search, solve
from tests.pokeai.battle.battles import standard_positions


def each_position(benchmark, work, size=6, doubles=False):
    positions = standard_positions(size, doubles)
    endless = itertools.cycle(positions)
    return benchmark.pedantic(work, setup=lambda: ((next(endless),), {}), rounds=3 * len(positions))


@pytest.mark.parametrize("rolls", ["average", "default", "every turn"])
@pytest.mark.parametrize(("size", "depth"), [(6, 3), (1, 4)])
def test_search(benchmark, size, depth, rolls):
    benchmark.group = f"battle tree {size}v{size}, depth {depth}"
    roll_depth = {"average": 0, "default": 2, "every turn": depth}[rolls]
    analysis = each_position(
        benchmark, lambda battle: search(battle, depth=depth, roll_depth=roll_depth), size
    )
    assert analysis.depth == depth


def test_search_doubles(benchmark):
    benchmark.group = "battle tree 6v6 doubles, depth 1"
    each_position(benchmark, lambda battle: search(battle, depth=1), doubles=True)


CALLS = {
    "Battle": lambda battle: Battle(battle.ours, battle.theirs),
    "damage": lambda battle: battle.damage("Earthquake"),
    "play": lambda battle: battle.play(battle.actions(0)[1], battle.actions(1)[1], seed=0),
    "outcomes": lambda battle: battle.outcomes(battle.actions(0)[1], battle.actions(1)[1]),
    "search": search,
    "estimate_odds": lambda battle: estimate_odds(battle, 10),
}


@pytest.mark.parametrize("call", CALLS)
def test_call(benchmark, call):
    benchmark.group = "battle calls"
    each_position(benchmark, CALLS[call])


@pytest.mark.parametrize("nodes", [1, 100_000])
def test_solve(benchmark, nodes):
    benchmark.group = "mixed strategies"
    each_position(benchmark, lambda battle: solve(battle, nodes=nodes))
