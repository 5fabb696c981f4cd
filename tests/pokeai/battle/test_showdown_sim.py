"""A short run of the comparison in showdown_sim.py."""

from collections import Counter

import pytest

from tests.pokeai.battle.showdown_sim import (
    SURPRISING,
    disagreement,
    is_installed,
    kind_of,
    simulate,
    surprise,
)

pytestmark = pytest.mark.skipif(
    not is_installed(), reason="set NODE_PATH to where @pkmn/sim and @pkmn/randoms are installed"
)


@pytest.mark.parametrize(
    ("teams", "n_turns", "known"),
    [
        ("random", 1500, {"two_types_rounded_in_turn": 1}),
        ("any", 600, {"pp_of_a_copied_move": 4, "pressure_on_moves_at_the_field": 3}),
        ("doubles", 100, {"order_of_switches": 1, "too_many_outcomes": 1}),
    ],
)
def test_the_simulators_outcome_is_among_ours_but_for_the_known_kinds(teams, n_turns, known):
    """The battles are seeded, so one more of a known kind fails too."""
    turns = simulate(teams, n_turns)
    assert Counter(kind_of(t, fault) for t in turns if (fault := disagreement(t))) == known


def test_a_wrong_outcome_is_noticed():
    (turn,) = simulate("random", 1)
    side = turn["steps"][0]["after"]["sides"][0]
    side["team"][side["active"][0]["index"] - 1]["hp"] -= 2  # on the bench
    assert disagreement(turn) == "HP off by 2"
    assert kind_of(turn, "HP off by 2").startswith("HP off by 2 |")


def test_outcomes_come_as_often_as_we_say():
    assert max(map(surprise, simulate("random", 8, replays=100))) < SURPRISING
