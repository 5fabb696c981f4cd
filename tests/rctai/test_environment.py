import copy
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rctai import Element, Model, RctaiError, simulate
from rctai.search.episodes import sample

gymnasium = pytest.importorskip("gymnasium")


def make(**options):
    return gymnasium.make("rctai.environment:rctai/Coaster-v0", **options)


def play(env, moves):
    env.reset()
    actions = env.unwrapped.actions
    steps = [env.step(actions.index(Element.parse(str(move)))) for move in moves]
    assert not any(terminated for _, _, terminated, _, _ in steps[:-1])
    return sum(reward for _, reward, *_ in steps), steps[-1][2], steps[-1][4]


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes():
    from gymnasium.utils.env_checker import check_env

    check_env(make().unwrapped)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 99), max_size=60))
def test_the_mask_allows_only_what_a_track_takes(choices):
    env = make(size=(16, 14))
    observation, info = env.reset()
    actions = env.unwrapped.actions
    for choice in choices:
        allowed, track = np.flatnonzero(info["action_mask"]), env.unwrapped.track
        assert observation in env.observation_space
        assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])
        assert not any(track.why_not(actions[action]) for action in allowed)
        x0, y0, x1, y1, _ = track.layout.bounds()
        assert x1 - x0 < 16
        assert y1 - y0 < 14
        allowed = [a for a in allowed if actions[a].chain] * 4 + list(allowed)  # keep it moving
        observation, _, terminated, _, info = env.step(allowed[choice % len(allowed)])
        if terminated:
            assert info["status"] in ("closed", "stall", "stuck")
            assert not info["action_mask"].any()
            break


def test_a_win_is_a_valid_circuit_and_earns_its_excitement():
    env, wins = make(), sample(Model.default(), 1500, seed=3)
    assert len(wins) >= 5
    assert wins == sample(Model.default(), 1500, seed=3)
    way_round = []
    for win in wins:
        total, terminated, info = play(env, win.elements[6:])
        track = env.unwrapped.track
        assert (terminated, info["status"], track.problems()) == (True, "closed", [])
        assert simulate(track).ratings == win.ratings
        assert (info["excitement"], total) == (win.ratings.excitement, pytest.approx(win.reward))
        way_round.append(total - 1 - win.ratings.excitement)
    assert np.ptp(way_round) < 1e-9  # the reward for nearing home is the same for every circuit


TURN, PUSH = "left_quarter_turn3_tiles", "flat+chain"


@pytest.mark.parametrize(
    ("moves", "status"),
    [
        (["up25"], "illegal"),
        (["middle_station"], "illegal"),
        (["flat_to_down25", "down25_to_down60"], "off_plot"),
        ([PUSH, PUSH, PUSH, TURN, TURN, TURN, "sbend_left"], "collision"),
        ([PUSH] * 10, "too_long"),
    ],
)
def test_failures_end_the_episode(moves, status):
    env = make(max_pieces=16)
    total, terminated, info = play(env, moves)
    assert (terminated, info["status"]) == (True, status)
    assert total == pytest.approx(-1, abs=0.25)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)


def test_a_stall_is_called_within_a_piece_of_where_the_simulation_stops():
    env = make()
    _, terminated, info = play(env, ["flat", "flat", "flat_to_up25"])
    while not terminated:
        *_, terminated, _, info = env.step(env.unwrapped.actions.index(Element.of("up25")))
    track = env.unwrapped.track
    track.push("up25")
    run = simulate(track)
    assert info["status"] == "stall"
    assert run.outcome in ("stalled", "rolled_back")
    assert run.furthest >= len(track) - 3


def test_bad_settings_and_actions_are_refused():
    for options in {"size": (5, 40)}, {"size": (40, 10**6)}, {"max_pieces": 3}:
        with pytest.raises(RctaiError):
            make(**options)
    env = make().unwrapped
    for action in -1, env.action_space.n:
        with pytest.raises(ValueError, match="an action is"):
            env.step(action)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike_and_apart(clone):
    env = make(size=(30, 20), render_mode=None)
    play(env, [PUSH, PUSH, TURN])
    twin, action = clone(env), env.unwrapped.actions.index(Element.parse(PUSH))
    step = twin.step(action)
    assert len(twin.unwrapped.track) == len(env.unwrapped.track) + 1
    np.testing.assert_equal(env.step(action), step)


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_plot_is_empty_on_both_sides_of_the_station(side):
    turn = f"{side}_quarter_turn5_tiles"
    _, _, info = play(make(size=(80, 80)), [turn, turn, PUSH, PUSH])
    assert info["status"] == "building"
