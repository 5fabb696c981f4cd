"""The learnt score: its arithmetic, its file, its training, and that it earns its place."""

import random
from collections import Counter

import numpy as np
import pytest
import safetensors.numpy

from pokeai import BattleError
from pokeai.battle import Battle, Evaluator, Weights, solve
from pokeai.battle.mixed import training
from pokeai.battle.mixed._practice import practise
from pokeai.battle.mixed.dealing import deal
from pokeai.battle.mixed.evaluator import SHIPPED, shipped


def dealt(seed):
    rng = random.Random(seed)
    return Battle.start(deal(6, rng), deal(6, rng), sleep_clause=True)


def test_the_core_runs_the_network_that_is_trained():
    pytest.importorskip("tensorflow")
    members, conditions, scores, _ = practise(dealt(0)._core, shipped()._core, 0, 0.2, 100)
    logits = training.logits_of(shipped().layers, members, conditions)
    assert np.tanh(logits / 2) == pytest.approx(scores, abs=1e-4)
    assert np.ptp(scores) > 0.5


def test_training_lowers_the_error():
    pytest.importorskip("tensorflow")
    misses = [miss for _, miss in training.train(rounds=3, games=100, seed=0)]
    assert misses[-1] < 0.7 * misses[0]


def test_luck_is_left_out_of_the_targets():
    scores, values = np.array([0, 0.9, -0.5]), np.array([0.1, 0.9, -0.3])
    assert training.targets_of(scores, values, 0.5) == pytest.approx([0.15, 1, -0.3])


@pytest.mark.parametrize("seed", range(5))
def test_changing_seats_negates_the_score(seed):
    battle = dealt(seed)
    ours, theirs = (
        practise(Battle(*sides)._core, shipped()._core, 0, 0, 1)[2][0]
        for sides in (battle.sides, battle.sides[::-1])
    )
    assert ours == pytest.approx(-theirs, abs=1e-5)


def test_it_beats_the_default_weights():
    def result(seed):
        battle, rng = dealt(seed), random.Random(seed)
        while not battle.result and battle.turn < 100:
            theirs = solve(battle, nodes=1, weights=Weights()).their_mix
            (reply,) = rng.choices(list(theirs), list(theirs.values()))
            battle = battle.play(solve(battle, nodes=1).pick(rng), reply, rng.getrandbits(32))
        return battle.result

    results = Counter(map(result, range(40)))
    assert results["won"] > 1.5 * results["lost"]


def test_teams_keep_the_generators_limits():
    for seed in range(100):
        team = deal(6, random.Random(seed))
        assert len({member.species.number for member in team}) == 6
        assert max(Counter(kind for each in team for kind in each.species.types).values()) <= 2


def test_the_file_round_trips_and_is_small(tmp_path):
    shipped().save(path := tmp_path / "copy")
    copy = Evaluator.load(path)
    assert solve(dealt(0), nodes=999, weights=copy) == solve(dealt(0), nodes=999)
    assert SHIPPED.stat().st_size < 1_000_000


@pytest.mark.parametrize(
    ("change", "version", "message"),
    [
        ({}, "2", "version 1"),
        ({"output": np.zeros(3, np.float32)}, "1", "not the layers"),
        ({"output": np.full(64, np.nan, np.float32)}, "1", "within 1,000"),
    ],
)
def test_other_files_are_refused(tmp_path, change, version, message):
    path = tmp_path / "other"
    safetensors.numpy.save_file(shipped().layers | change, path, {"evaluator": version})
    with pytest.raises(BattleError, match=message):
        Evaluator.load(path)
    with pytest.raises(BattleError, match="not an evaluator"):
        Evaluator.load(__file__)
