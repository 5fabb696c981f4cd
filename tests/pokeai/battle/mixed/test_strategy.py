"""The mixed strategies, against SciPy's linear programs."""

import math
import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import linprog

from pokeai import BattleError
from pokeai.battle import Battle, Pokemon, Side, Weights, evaluate, solve
from pokeai.battle.mixed._tree import ROOT_FLOOR
from pokeai.battle.mixed.dealing import deal
from pokeai.battle.mixed.strategy import can_solve
from tests.pokeai.battle.battles import SEEDS, any_battle, standard_positions

RESULTS = {"won": 1, "lost": 0, "drawn": 0.5}


def game_value(*matrices):
    """We pick a row for all the matrices, and the foe a column in each."""
    n, worlds = len(matrices[0]), np.eye(len(matrices))
    rows = [[*-column, *worlds[w]] for w, each in enumerate(matrices) for column in each.T]
    costs = [0] * n + [-1 / len(matrices)] * len(matrices)
    return -linprog(costs, rows, [0] * len(rows), [[1] * n + [0] * len(matrices)], [1]).fun


def matrix(battle, chance_of, floor=0):
    def cell(*actions):
        return sum(p * chance_of(after) for p, after in battle.outcomes(*actions, "grouped", floor))

    return np.array([[cell(a, b) for b in battle.actions(1)] for a in battle.actions(0)])


def by_points(battle):
    return RESULTS.get(battle.result, 1 / (1 + math.exp(-evaluate(battle) / 110)))


@pytest.mark.parametrize("seed", range(6))
def test_a_turn_with_hidden_teams_has_the_linear_programs_value(seed):
    rng = random.Random(seed)
    ours = deal(3, rng)
    guesses = [Battle.start(ours, deal(3, rng)) for _ in range(1 + seed % 3)]
    matrices = [matrix(guess, by_points, ROOT_FLOOR) for guess in guesses]
    strategy = solve(guesses, nodes=1, weights=Weights())
    mix = np.array([strategy.mix.get(action, 0) for action in guesses[0].actions()])
    value = pytest.approx(game_value(*matrices), abs=1e-4)
    assert strategy.win_chance == value
    assert np.mean([min(mix @ each) for each in matrices]) == value


def endgame(seed):
    """Guessing games that the sandstorm soon ends."""
    rng = random.Random(seed)

    def member(species, speed):
        moves = ["Seismic Toss", "Night Shade"]
        stats = [400, 99, 99, 99, 99, speed]
        return Pokemon(species, moves, stats=stats, hp=rng.choice([75, 100]))

    speeds = rng.sample(range(50, 54), 4)
    team = list(map(member, ["Tauros", "Gengar"] * 2, speeds))
    return Battle.start(team[:2], team[2:], weather="sand")


def exactly(known, battle):
    """Only HP and who is out can differ in a way that matters."""
    if battle.result:
        return RESULTS[battle.result]
    key = (*((s.active[0].index, *(each.hp for each in s.team)) for s in battle.sides),)
    key += (battle._progress[0],)  # whether the sand has yet to blow this turn
    if key not in known:
        payoffs = matrix(battle, partial(exactly, known))
        floor, ceiling = payoffs.min(1).max(), payoffs.max(0).min()
        known[key] = floor if floor == ceiling else game_value(payoffs)
    return known[key]


@pytest.mark.parametrize(("seed", "must_mix"), [(0, True), (1, False), (4, True), (5, False)])
def test_a_whole_endgame_has_the_linear_programs_value(seed, must_mix):
    battle = endgame(seed)
    payoffs, strategy = matrix(battle, partial(exactly, {})), solve(battle)
    mix = np.array([strategy.mix.get(action, 0) for action in battle.actions()])
    value = game_value(payoffs)
    assert strategy.win_chance == pytest.approx(value, abs=0.01)
    assert min(mix @ payoffs) == pytest.approx(value, abs=0.01)
    assert (payoffs.min(1).max() < value - 0.03) == must_mix


def test_a_budget_and_a_seed_repeat_on_any_number_of_threads():
    battle = standard_positions()[0]
    first, again, other = (
        solve(battle, nodes=20_000, seed=seed, threads=threads)
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert first == again != other
    assert 20_000 <= first.nodes < 22_000


@given(SEEDS)
@settings(max_examples=40, deadline=None, derandomize=True)
def test_any_position_gets_a_legal_mix(seed):
    battle = any_battle(seed, bags=False)
    if can_solve(battle):
        strategy = solve(battle, nodes=2000, slips=seed % 2 / 2)
        assert {action for action, _ in strategy.ranking} == set(battle.actions())
        assert sum(strategy.mix.values()) == pytest.approx(1)
        assert strategy.pick() in strategy.mix
        assert strategy.their_mix.keys() <= set(battle.actions(1))
        assert all(-0.01 < score < 100.01 for _, score in strategy.ranking)


def test_among_limits_our_actions():
    battle = standard_positions()[0]
    among = battle.actions()[-2:]
    assert {action for action, _ in solve(battle, nodes=1, among=among).ranking} == set(among)


def test_what_cannot_be_solved_is_refused():
    battle = standard_positions()[0]
    for options in [
        {"battle": standard_positions(doubles=True)[0]},
        {"battle": replace(battle, wild=True)},
        {"battle": replace(battle, ours=Side(battle.ours.team, bag={"Potion": 1}))},
        {"battle": []},
        {"among": []},
        {"slips": 1},
        {"slips": math.nan},
        {"nodes": 10**9},
        {"seconds": 0},
        {"threads": 0},
        {"weights": "best"},
    ]:
        with pytest.raises(BattleError):
            solve(**{"battle": battle} | options)
