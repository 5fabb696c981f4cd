"""What the Emerald environment costs beside the bare emulator."""

import os

import gymnasium
import numpy as np
import pytest

import pokeai.environment
from pokeai.console.emulator import retro_action

retro = pytest.importorskip("stable_retro")
pytestmark = pytest.mark.skipif(not os.environ.get("POKEAI_ROM"), reason="set POKEAI_ROM")

GROUP = "2,400 frames of walking about (0.9x is the aim)"
WALK = [2] * 10 + np.random.default_rng(0).integers(1, 5, 35).repeat(4).tolist()


def make(**settings):
    return gymnasium.make("pokeai/Emerald-v0", start="pokedex", **settings)


@pytest.mark.parametrize("observe", ["screen", "state", "both"])
def test_steps(benchmark, observe):
    benchmark.group = GROUP
    with make(observe=observe) as env:

        def start():
            env.reset()

        benchmark.pedantic(lambda: [env.step(action)[1] for action in WALK], setup=start, rounds=2)


def test_bare_steps_on_the_same_buttons(benchmark, tmp_path):
    benchmark.group, benchmark.extra_info["peer"] = GROUP, "RetroEmulator.step"
    with make() as env:
        env.reset()
        state, names = env.unwrapped.game.memory.get_state(), env.unwrapped.actions
    (tmp_path / "rom.gba").write_bytes(pokeai.read_rom())
    bare = [retro.RetroEmulator(str(tmp_path / "rom.gba"))]

    def start():
        bare[0].set_state(state)

    def press():
        for action in WALK:
            bare[0].set_button_mask(retro_action(pokeai.Button[names[action]]), 0)
            for _ in range(16):
                bare[0].step()

    benchmark.pedantic(press, setup=start, rounds=2)
    bare.clear()  # which frees the core


def test_reset_to_a_cached_milestone(benchmark):
    with make(observe="both") as env:
        env.reset()
        benchmark.pedantic(env.reset, rounds=20)
