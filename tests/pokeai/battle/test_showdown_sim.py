"""A short run of the comparison in showdown_sim.py."""

import pytest

from tests.pokeai.battle.showdown_sim import (
    SURPRISING,
    disagreement,
    is_installed,
    simulate,
    surprise,
)

pytestmark = pytest.mark.skipif(
    not is_installed(), reason="set NODE_PATH to where @pkmn/sim and @pkmn/randoms are installed"
)


@pytest.mark.parametrize(
    ("kind", "n_turns", "share"),
    [("random", 1500, 0.99), ("any", 600, 0.98), ("doubles", 100, 0.95)],
)
def test_the_simulators_outcome_is_among_ours(kind, n_turns, share):
    faults = [disagreement(turn) for turn in simulate(kind, n_turns)]
    assert faults.count(None) >= share * n_turns, list(filter(None, faults))


def test_a_wrong_outcome_is_noticed():
    (turn,) = simulate("random", 1)
    side = turn["steps"][0]["after"]["sides"][0]
    side["team"][side["active"][0]["index"] - 1]["hp"] -= 2  # on the bench
    assert disagreement(turn) == "HP off by 2"


def test_outcomes_come_as_often_as_we_say():
    assert max(map(surprise, simulate("random", 8, replays=100))) < SURPRISING
