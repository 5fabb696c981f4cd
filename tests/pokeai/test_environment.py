"""The environment on the tiny cartridge, then on the real game."""

import contextlib
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import pokeai
from pokeai import Button, Emulator, PokeaiError, SaveError, environment
from pokeai.console import saves
from pokeai.emerald import story
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.learning import starts
from tests.pokeai.cartridge import BUTTONS, DIGEST, FRAMES, cartridge

pytest.importorskip("stable_retro")

NAME = "pokeai/Emerald-v0"
SAVE_BLOCK = 0x02025A00


@pytest.fixture
def make():
    with contextlib.ExitStack() as stack:
        yield lambda **settings: stack.enter_context(gymnasium.make(NAME, **settings)).unwrapped


@pytest.fixture
def tiny(monkeypatch, tmp_path, make):
    monkeypatch.setattr(environment, "read_rom", lambda _: cartridge())
    monkeypatch.setattr(starts.platformdirs, "user_cache_path", lambda _: tmp_path)
    return make


def painted(screen):
    """The buttons by which the tiny cartridge coloured it."""
    red, green, _ = screen[80, 120].tolist()
    return red >> 3 | green >> 3 << 5


@pytest.mark.parametrize(
    ("actions", "observe"), [("buttons", "screen"), ("frames", "state"), ("buttons", "both")]
)
def test_it_passes_gymnasiums_checks(tiny, actions, observe):
    check_env(tiny(actions=actions, observe=observe, frames_per_step=2, max_wait=3))


@pytest.mark.parametrize("frames", [1, 2, 3, 16])
def test_the_screen_is_the_last_frame_of_each_step(tiny, frames):
    env = tiny(actions="frames", frames_per_step=frames)
    for seed in range(2):
        env.reset()
        env.step([0] * frames)  # the console is switched on in the middle of a frame
        for action in np.random.default_rng(seed).integers(1024, size=(5, frames)):
            screen, *_, info = env.step(action)
            assert painted(screen) == action[-1] == env.game.memory.u16(BUTTONS)
        assert info["frame"] == 6 * frames


def test_the_screen_is_rendered_though_it_is_not_observed(tiny):
    env = tiny(observe="state", render_mode="rgb_array")
    env.reset()
    env.step(env.actions.index("LEFT"))
    assert painted(env.render()) == Button.LEFT


def test_a_direction_is_held_and_a_button_is_let_go(tiny):
    env = tiny(frames_per_step=3)
    env.reset()
    for name in ("UP", "A", "A"):
        env.step(env.actions.index(name))
    assert list(env.game.memory.log) == [Button.UP] * 3 + [Button.A, Button.A, 0] * 2


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_each_of_a_vector_plays_its_own_game(tiny, mode):
    settings = {"vector_kwargs": {"context": "fork"}} if mode == "async" else {}
    envs = gymnasium.make_vec(NAME, 2, mode, actions="frames", frames_per_step=2, **settings)
    with contextlib.closing(envs):
        envs.reset(seed=0)
        for actions in np.random.default_rng(0).integers(1024, size=(3, 2, 2)):
            screens, *_, info = envs.step(actions)
            assert list(map(painted, screens)) == actions[:, -1].tolist()
        assert info["frame"].tolist() == [6, 6]


def test_two_in_a_process_keep_their_own_memory_and_free_the_emulator(tiny):
    first, second = tiny(), tiny()
    first.reset(), second.reset()
    first.step(1)
    digest = first.game.memory.u32(DIGEST)
    second.step(2), second.step(2)
    assert first.game.memory.u32(DIGEST) == digest != second.game.memory.u32(DIGEST)
    first.close(), second.close()
    Emulator(cartridge()).close()


def test_a_state_is_played_or_refused_and_never_ignored(tiny, tmp_path):
    for name, code in ("ours", b"BPEE"), ("other", b"AXVE"):
        with Emulator(cartridge(code)) as emulator:
            emulator.step(frames=50)
            (tmp_path / name).write_bytes(saves.pack_state(emulator.get_state()))
            count = emulator.u32(FRAMES)
    env = tiny()
    env.reset(options={"state": tmp_path / "ours"})
    assert env.game.memory.u32(FRAMES) == count
    env.reset()
    assert env.game.memory.u32(FRAMES) == 0
    with pytest.raises(SaveError, match="another game"):
        env.reset(options={"state": tmp_path / "other"})
    with pytest.raises(SaveError, match="empty, damaged"):
        (tmp_path / "blank.sav").write_bytes(bytes(saves.BATTERY_SIZE))
        env.reset(options={"save": tmp_path / "blank.sav"})
    with pytest.raises(FileNotFoundError):
        tiny(state=tmp_path / "missing")
    for options in {"sate": "ours"}, {"state": ""}, {"start": "pokedex", "state": "ours"}:
        with pytest.raises(PokeaiError):
            env.reset(options=options)


@pytest.mark.parametrize(
    "settings",
    [
        *({name: "nonsense"} for name in ("actions", "observe", "start", "until", "max_wait")),
        *({"frames_per_step": 0}, {"frames_per_step": 1.5}, {"actions": []}),
    ],
)
def test_bad_settings_are_refused(tiny, settings):
    with pytest.raises(PokeaiError):
        environment.EmeraldEnv(**settings)


@pytest.mark.parametrize(
    ("kind", "action"), [("buttons", -1), ("buttons", 9), ("frames", [1]), ("frames", [0, 1024])]
)
def test_a_bad_action_plays_nothing(tiny, kind, action):
    env = tiny(actions=kind, frames_per_step=2)
    env.reset()
    with pytest.raises(PokeaiError, match="an action is"):
        env.step(action)
    assert env.game.memory.frame == 0


def test_a_goal_is_rewarded_once_and_may_end_the_episode(tiny):
    env = tiny(until="Meet the rival")
    env.reset()
    write = env.game.memory._write
    write(at.SAVE_BLOCK_1_POINTER, SAVE_BLOCK.to_bytes(4, "little"))
    write(at.PLAYER_PARTY_COUNT, b"\1")

    def step_with(variable, value):
        write(SAVE_BLOCK + 0x139C + 2 * (variable - 0x4000), bytes([value]))
        _, reward, is_over, _, info = env.step(0)
        return reward, is_over, info["goal"]

    assert step_with(story._INTRO, 1) == (0, False, "move in")  # which the game came with
    assert step_with(story._INTRO, 4) == (1, False, "set the clock")
    assert step_with(story._INTRO, 0) == step_with(story._INTRO, 4) == (0, False, "set the clock")
    assert step_with(story._RIVAL, 3) == (1, True, "set the clock")
    write(SAVE_BLOCK + 0x1270 + 0x864 // 8, bytes([1 << 0x864 % 8]))  # the Hall of Fame
    assert step_with(story._RIVAL, 3) == (len(environment.GOALS) - 3, False, "")


def test_a_milestone_is_played_once_and_again_if_its_file_is_damaged(tiny, monkeypatch, tmp_path):
    played = []

    class StandIn:
        def __init__(self, emulator, rom, starter):
            self.step = emulator.step

        def play(self, until):
            played.append(until)
            self.step(Button.A, 10)

    monkeypatch.setattr(starts, "Agent", StandIn)

    def digest_at(start):
        env = tiny(start=start)
        env.reset()
        return env.game.memory.u32(DIGEST)

    digest = digest_at("Pokedex")
    assert digest_at("pokedex") == digest != digest_at("starter")
    assert played == ["starter", "pokedex"]
    next(tmp_path.rglob("pokedex.zip")).write_bytes(b"PK")
    assert digest_at("pokedex") == digest
    assert played[2:] == ["pokedex"]


@pytest.fixture
def real(rom, make):
    return partial(make, start="pokedex", observe="both")


def test_the_real_game_repeats_itself_and_is_seen_as_game_reads_it(real, rom):
    env = real(max_wait=2)
    check_env(env)

    def play():
        env.reset(seed=1)
        return [env.step(action)[0] for action in [2] * 20 + [3, 3, 0, 0]]

    seen = play()
    assert data_equivalence(seen, play(), exact=True)
    last, game = seen[-1], env.game
    assert game.place == "Littleroot Town"
    assert tuple(last["position"]) == game.position
    assert last["party"][0, :2].tolist() == [game.party[0].species, game.party[0].level]
    assert {item: n for item, n in enumerate(last["bag"]) if n} == game.bag != {}
    x, y = game.position
    town, around = Atlas(rom)[game.map], np.s_[y - 5 : y + 1, x - 2 : x + 3]
    assert np.array_equal(last["blocked"][2:8, 5:10], town.blocked[around])
    assert np.array_equal(last["behaviour"][2:8, 5:10], town.behaviour[around])


def test_jobs_in_the_real_game(real):
    env = real(actions="jobs")
    env.reset(seed=0)
    seen, *_, info = env.step(env.actions.index("go Oldale Town"))
    assert (info["status"], env.game.place) == ("done", "Oldale Town")
    assert seen in env.observation_space
    assert env.step("catch Seviper")[-1]["status"] == "refused"
    with pytest.raises(pokeai.JobError, match="did you mean"):
        env.step("catch Rals")
    with pytest.raises(PokeaiError, match="already reached"):
        real(until="starter").reset()
