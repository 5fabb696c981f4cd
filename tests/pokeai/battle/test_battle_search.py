import hashlib
import math
import signal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pokeai.battle import Battle, Opponent, Pokemon, Side, Weights, estimate_odds, evaluate, search
from pokeai.battle.core._search import DOUBLES_FLOOR, SINGLES_FLOOR
from pokeai.battle.tree import NO_LIMIT, new_tree
from tests.pokeai.battle.battles import SEEDS, any_battle, standard_positions

WEIGHTS = Weights(item=0)  # the only weight that depends on the path to a position


def brute_force(root, depth, roll_depth, best_share):
    """Each action's score, with no pruning and no table. The foe is part best, part random."""
    floor = DOUBLES_FLOOR if root.doubles else SINGLES_FLOOR

    def value(battle, left):
        worth = evaluate(battle, WEIGHTS)
        _, _, moves_to_come, _ = battle._progress
        if battle.result or not (left or any(moves_to_come)):
            return worth
        patience = 1 if battle.replacing else WEIGHTS.patience
        return worth + patience * (max(scores(battle, left).values()) - worth)

    def mean(battle, ours, theirs, left):
        rolls = "grouped" if depth - left <= roll_depth else "average"
        outcomes = battle.outcomes(ours, theirs, rolls, floor)
        return sum(chance * value(after, left) for chance, after in outcomes)

    def scores(battle, left):
        left -= not battle.replacing
        found = {}
        for ours in battle.actions(0):
            means = {theirs: mean(battle, ours, theirs, left) for theirs in battle.actions(1)}
            found[ours] = min(means.values())
            if best_share < 1 and not battle.replacing:
                moves = [each for theirs, each in means.items() if theirs.kind == "move"]
                found[ours] += (1 - best_share) * (sum(moves) / len(moves) - found[ours])
        return found

    return {ours: each - evaluate(root, WEIGHTS) for ours, each in scores(root, depth).items()}


@pytest.mark.parametrize(
    ("depth", "shape"),
    [
        (3, {"size": 1, "n_moves": 2}),
        (2, {"size": 2, "n_moves": 2}),
        (1, {"size": 3, "n_moves": 1, "doubles": True}),
    ],
)
@settings(max_examples=40)
@given(seed=SEEDS, roll_depth=st.integers(0, 2), best_share=st.sampled_from([1, 1, 0.5, 0]))
def test_the_pruned_search_equals_brute_force(depth, shape, seed, roll_depth, best_share):
    battle = any_battle(seed, bags=False, **shape)
    best_share = 1 if battle.doubles else best_share
    opponent = Opponent(best=best_share, random=1 - best_share)
    unpruned = search(battle, depth=depth, nodes=4000, roll_depth=roll_depth, opponent="random")
    assume(unpruned.nodes < 4000)
    analysis = search(
        battle, depth=depth, roll_depth=roll_depth, opponent=opponent, weights=WEIGHTS
    )
    expected = brute_force(battle, depth, roll_depth, best_share)
    assert dict(analysis.ranking) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("size", "doubles", "budget", "signature"),
    [
        (6, False, {"depth": 3, "roll_depth": 0}, (983_970, "5508ff920b9b")),
        (1, False, {"depth": 4}, (445_912, "3d4bdb67d3ff")),
        (6, False, {"nodes": 20_000, "opponent": "trainer"}, (400_658, "a89b5b9a63bb")),
        (3, True, {"depth": 1}, (406_786, "52f569ea2e9c")),
    ],
)
def test_signature(size, doubles, budget, signature):
    """Work on speed may change the count of nodes. Only new rules or weights change the hash."""
    analyses = [search(battle, **budget) for battle in standard_positions(size, doubles)]
    scores = [sorted(f"{a} {round(s, 1) + 0.0}" for a, s in each.ranking) for each in analyses]
    digest = hashlib.sha256(repr(scores).encode()).hexdigest()[:12]
    assert (sum(each.nodes for each in analyses), digest) == signature


def test_a_node_budget_is_kept_and_repeats():
    battle = standard_positions()[1]
    analysis = search(battle, nodes=50_000)
    assert analysis == search(battle, nodes=50_000)
    assert analysis.nodes == pytest.approx(50_000, abs=200)
    assert analysis.ranking == search(battle, depth=analysis.depth).ranking


def test_the_smallest_budget_still_ranks_every_action():
    battle = standard_positions()[1]
    for budget in ({"nodes": 1}, {"seconds": 1e-9}):
        analysis = search(battle, **budget)
        assert analysis.depth == 1
        assert {action for action, _ in analysis.ranking} == set(battle.actions())


def test_a_turn_with_countless_outcomes_is_folded_to_a_few_hundred():
    team = [Pokemon("Clefable", ["Metronome"], 50)]
    assert 100 < search(Battle.start(team, team), depth=1).nodes <= 256


def test_a_full_table_stays_within_its_size_and_changes_no_score():
    battle = standard_positions()[0]
    small, large = (new_tree(battle, 0, "best", WEIGHTS, size) for size in (1 << 15, 1 << 26))
    for depth in range(1, 5):
        cramped, roomy = (tree.rank(depth, NO_LIMIT, math.inf) for tree in (small, large))
        for plan, (score, _) in roomy.items():
            assert cramped[plan][0] == pytest.approx(score)
    assert 24 * small.n_entries <= 1 << 15 < 24 * large.n_entries


def test_a_signal_stops_a_long_search():
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            search(standard_positions()[0], depth=24)
    finally:
        signal.signal(signal.SIGVTALRM, previous)


def test_it_prefers_a_sure_knock_out_and_stops_when_all_is_decided():
    ours = Pokemon("Starmie", ["Hydro Pump", "Surf", "Recover"], 50)
    analysis = search(Battle.start([ours], [Pokemon("Golem", ["Explosion"], 50)]))
    assert analysis.best.name == "Surf"
    assert analysis.depth == 1
    assert [step.battle.result for step in analysis.line] == ["won"]


def test_looking_ahead_finds_a_boost_that_pays_later():
    ours = Pokemon("Scizor", ["Quick Attack", "Swords Dance"], 50)
    battle = Battle.start([ours], [Pokemon("Slowbro", ["Splash"], 50)])
    best = [search(battle, depth=n, weights=Weights(stage=0)).best.name for n in (1, 5)]
    assert best == ["Quick Attack", "Swords Dance"]


def test_only_the_best_opponent_dodges_by_switching():
    ours = Pokemon("Jolteon", ["Thunderbolt", "Bite"], 50)
    theirs = [Pokemon("Gyarados", ["Splash", "Tackle"], 50), Pokemon("Marowak", ["Growl"], 50)]
    battle = Battle.start([ours], theirs)
    assert search(battle, depth=1).best.name == "Bite"
    first = search(battle, depth=1, opponent="greedy").line[0]
    assert (first.ours.name, first.theirs.name) == ("Thunderbolt", "Tackle")


@pytest.mark.parametrize(
    ("item", "hp", "used"),
    [("Potion", 155, 0), ("Potion", 154, 1), ("Hyper Potion", 43, 0), ("Hyper Potion", 42, 1)],
)
def test_a_modelled_trainer_heals_when_the_cartridge_does(item, hp, used):
    theirs = Side([Pokemon("Mew", ["Pound"], 50, hp=hp)], bag={item: 1})  # of 175 HP
    battle = Battle.start([Pokemon("Mew", ["Splash"], 50)], theirs)
    assert (search(battle, depth=1, opponent="trainer").line[0].theirs.kind == "item") == used


def test_guesses_at_what_is_unseen_are_averaged():
    ours = [Pokemon("Swampert", ["Earthquake", "Surf"], 50)]
    guesses = [
        Battle.start(ours, [Pokemon("Muk", ["Sludge"], 50), Pokemon(bench, ["Tackle"], 50)])
        for bench in ("Golem", "Crobat")
    ]
    alone = [dict(search(guess, depth=2).ranking) for guess in guesses]
    assert alone[0] != alone[1]
    means = {action: (score + alone[1][action]) / 2 for action, score in alone[0].items()}
    assert dict(search(guesses, depth=2).ranking) == pytest.approx(means)


def test_the_line_starts_with_the_best_action_and_reaches_the_horizon():
    for battle in standard_positions()[:5]:
        analysis = search(battle, depth=3, roll_depth=1)
        assert analysis.line[0].ours == analysis.best
        last = analysis.line[-1].battle
        assert last.turn + last._progress[0] == 3
        for step in analysis.line:
            assert step.ours in battle.actions(0)
            assert step.theirs in battle.actions(1)
            battle = step.battle


def test_the_score_is_damage_and_knock_outs():
    def worth(our_hp, their_hp, **weights):
        teams = (
            [Pokemon("Mew", ["Pound"], stats=[100] * 6, hp=hp) for hp in (100, bench)]
            for bench in (our_hp, their_hp)
        )
        return evaluate(Battle.start(*teams), Weights(**weights))

    even = worth(100, 100)
    assert worth(100, 70) - even == pytest.approx(30)
    assert worth(100, 0) - even == pytest.approx(140)
    assert worth(0, 100) - even == pytest.approx(-150)
    assert worth(0, 100, importance=[1, 0]) == worth(100, 100, importance=[1, 0])


def test_odds_match_a_battle_that_can_be_worked_out():
    """We move first and win if Fissure lands, which it does 29 times in 100 at equal levels."""
    ours = Pokemon("Dugtrio", ["Fissure"], 50, hp=1)
    battle = Battle.start([ours], [Pokemon("Snorlax", ["Swift"], 50)])
    odds = estimate_odds(battle, 4000)
    assert odds.win == pytest.approx(0.29, abs=0.025)
    assert odds.turns == 1
    assert odds == estimate_odds(battle, 4000) != estimate_odds(battle, 4000, seed=1)


@pytest.mark.parametrize("best", [0, 0.3, 1])
def test_odds_heed_each_share_of_the_opponent(best):
    """Only Destiny Bond denies us the win, and a greedy foe never picks it."""
    theirs = Pokemon("Jolteon", ["Pound", "Destiny Bond"], 50, hp=1)
    battle = Battle.start([Pokemon("Golem", ["Swift"], 50)], [theirs])
    odds = estimate_odds(battle, 1000, opponent=Opponent(best=best, greedy=1 - best))
    assert odds.win == pytest.approx(1 - best, abs=0.05)
