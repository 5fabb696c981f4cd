"""What holds in every position, and that no value gets past the door to harm the cores."""

import contextlib
import copy
import dataclasses
import inspect
import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokeai import BattleError
from pokeai.battle import (
    Active,
    Battle,
    Opponent,
    Pokemon,
    Side,
    Stages,
    Volatile,
    Weights,
    dex,
    estimate_odds,
    search,
)
from pokeai.battle.position import ROLLS
from tests.pokeai.battle.battles import SEEDS, any_actions, any_battle, standard_positions


def check_ranges(battle):
    for side in battle.sides:
        for member in side.team:
            assert 0 <= member.hp <= member.stats.hp
            assert member.hp or not member.status
        assert all(-6 <= stage <= 6 for active in side.active for stage in active.stages)
    wiped_out = [not any(member.hp for member in side.team) for side in battle.sides]
    assert any(wiped_out) == (battle.result in ("won", "lost", "drawn"))
    assert bool(battle.actions(0)) == bool(battle.actions(1)) == (battle.result is None)


@settings(max_examples=200)
@given(SEEDS, st.booleans(), st.sampled_from(ROLLS))
def test_probabilities_sum_to_one_and_hp_stays_in_range(seed, doubles, rolls):
    battle = any_battle(seed, doubles=doubles)
    outcomes = battle.outcomes(*any_actions(battle, random.Random(seed)), rolls, floor=0.004)
    assert math.fsum(chance for chance, _ in outcomes) == pytest.approx(1, abs=1e-9)
    for chance, after in outcomes:
        assert chance > 0
        check_ranges(after)


@settings(max_examples=60)
@given(SEEDS, st.booleans())
def test_a_whole_battle_survives_being_rebuilt_at_each_step(seed, doubles):
    """So the Python objects hold all that the engine knows, within the limits they check."""
    battle, dice = any_battle(seed, doubles=doubles), random.Random(seed)
    for _ in range(30):
        battle = battle.play(*any_actions(battle, dice), seed=dice.getrandbits(32))
        check_ranges(battle)
        if battle.result:
            break
        rebuilt = copy.deepcopy(battle)._core.current
        assert rebuilt["active"][: 2 + 2 * doubles] == battle._state["active"][: 2 + 2 * doubles]
        for name in ("health", "alive", "sky", "vacant", "choices"):
            assert rebuilt[name] == battle._state[name]


def test_drawn_outcomes_have_the_listed_odds():
    battle = Battle.start(
        [Pokemon("Jolteon", ["Thunder"], 50)], [Pokemon("Lapras", ["Sing"], 50, hp=110)]
    )

    def upshot(after):
        return after.result, after.ours.team[0].status, after.theirs.team[0].status

    listed, n = Counter(), 2000
    for chance, after in battle.outcomes("Thunder", "Sing"):
        listed[upshot(after)] += chance
    drawn = Counter(upshot(battle.play("Thunder", "Sing", seed)) for seed in range(n))
    assert drawn.keys() == listed.keys()
    for key, chance in listed.items():
        assert abs(drawn[key] - n * chance) < 4 * math.sqrt(n * chance * (1 - chance))


MOVES = st.none() | st.sampled_from(list(dex.MOVES))
TIMERS = st.integers(0, 15) | st.tuples(st.integers(1, 4), st.integers(4, 15))
ACTIVES = st.fixed_dictionaries(
    {
        "stages": st.builds(Stages, *[st.sampled_from([-6, 0, 6])] * 7),
        "volatiles": st.integers(0, 2 * Volatile.PASSING - 1),
        "by_second": st.integers(0, 31),
        "form": st.none() | st.tuples(st.integers(0, 1), st.integers(0, 2)),
        "types": st.lists(st.integers(0, 17), max_size=2),
        "moment": st.integers(0, 2047),
        **dict.fromkeys(("last_move", "locked_move", "choice_move", "last_received"), MOVES),
        **dict.fromkeys(("confusion", "wrap", "encore", "disable", "lock"), TIMERS),
        **dict.fromkeys(("substitute", "bide", "taken"), st.sampled_from([0, 1, 999])),
        **dict.fromkeys(("stockpile", "protects", "streak", "perish"), st.integers(0, 3)),
    }
)


@settings(max_examples=150)
@given(SEEDS, st.booleans(), ACTIVES, ACTIVES, st.sampled_from(["best", "trainer"]))
def test_states_that_no_battle_reaches_are_still_safe(seed, doubles, ours, theirs, opponent):
    def bent(side, fields):
        return dataclasses.replace(side, active=[Active(a.index, **fields) for a in side.active])

    start = any_battle(seed, doubles=doubles, n_moves=2, bags=not doubles)
    battle = Battle(bent(start.ours, ours), bent(start.theirs, theirs), wild=start.wild)
    analysis = search(battle, nodes=2000, opponent=opponent)
    assert all(math.isfinite(score) for _, score in analysis.ranking)
    check_ranges(battle.play(analysis.best, battle.actions(1)[0], seed))
    assert 0 <= estimate_odds(battle, 1, nodes=1).win <= 1


JUNK = [None, -1, 0, 7, 256, 2**31, 2**70, 0.5, math.nan, math.inf, "", "x", b"\0", object()]
JUNK += [[], [-1] * 6, [2**40] * 7, (9, 9), (None,), {"x": 1}, {1: -1}, dex.SPECIES[1]]


def test_any_value_of_any_argument_gives_a_result_or_an_exception():
    mew = Pokemon("Mew", ["Pound", "Metronome"], 5)
    side = Side([mew])
    battle = Battle(side, side, wild=True)
    calls = [
        (Pokemon, {"species": "Mew", "moves": ["Pound"]}, lambda x: Battle.start([x], [mew])),
        (Active, {}, lambda active: Battle(Side([mew], [active]), side)),
        (Side, {"team": [mew]}, lambda other: Battle(other, side)),
        (Battle, {"ours": side, "theirs": side}, lambda made: made),
        (Weights, {}, lambda weights: search(battle, depth=1, weights=weights)),
        (Opponent, {"greedy": 1}, lambda model: search(battle, depth=1, opponent=model)),
        (search, {"battle": battle, "depth": 1, "nodes": 99}, lambda analysis: analysis.line),
        (estimate_odds, {"battle": battle, "games": 1, "nodes": 1}, repr),
        (battle.damage, {"move": "Pound"}, repr),
        (battle.outcomes, {"ours": "Pound", "theirs": "Pound", "rolls": "grouped"}, repr),
        (battle.play, {"ours": "Pound", "theirs": "Pound"}, repr),
        (battle.catch_chance, {}, repr),
        (battle.actions, {}, repr),
    ]
    n_accepted = 0
    for call, sound, use in calls:
        for name in inspect.signature(call).parameters:
            for junk in JUNK:
                with contextlib.suppress(ValueError, TypeError, AttributeError, LookupError):
                    made = use(call(**sound | {name: junk}))
                    if isinstance(made, Battle) and not made.result:
                        search(made, depth=1)
                    n_accepted += 1
    assert n_accepted > 100


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Pokemon("Mew", ["Pound"], 101), "level must be a whole number from 1 to 100"),
        (lambda: Pokemon("Mew", []), "from 1 to 4 moves"),
        (lambda: Pokemon("Mew", ["Pound"], evs=[255] * 6), "EVs add up to 1530"),
        (lambda: Pokemon("Mew", ["Pound"], hp=342), "HP must be a whole number from 0 to 341"),
        (lambda: Side([Pokemon("Mew", ["Pound"])] * 7), "from 1 to 6 Pokémon"),
        (lambda: Battle.start(*[[Pokemon("Mew", ["Pound"])]] * 2, doubles=True), "needs 2"),
        (lambda: Battle.start(*standard_positions()[0].sides, doubles=True), "two Pokémon out"),
        (lambda: standard_positions()[0].play("Splash", "Splash"), "it has Rapid Spin"),
        (lambda: search(standard_positions()[0], depth=0), "depth must be"),
        (lambda: Weights(knock_out=math.nan), "knock_out must be a number"),
        (lambda: Weights(importance=[1] * 7), "length of importance"),
    ],
)
def test_a_refusal_names_its_cause(make, message):
    with pytest.raises(BattleError, match=message):
        make()


def test_threads_may_share_a_battle():
    battle = standard_positions()[0]

    def work(seed):
        return search(battle, nodes=30_000).ranking, estimate_odds(battle, 2, seed=seed % 2)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [work(0), work(1)] * 4
