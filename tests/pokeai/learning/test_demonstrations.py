import json
import random

import gymnasium
import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium.utils.env_checker import data_equivalence

import pokeai
from pokeai import Demonstration, Emulator, RunError, environment
from pokeai.cli import main
from pokeai.learning import demonstrations
from pokeai.runs.record import Journal, Run, write_checkpoint
from tests.pokeai.cartridge import cartridge

pytest.importorskip("stable_retro")


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Fifty frames of random buttons on the tiny cartridge, in two sittings."""
    for module in demonstrations, environment:
        monkeypatch.setattr(module, "read_rom", lambda _: cartridge())
    monkeypatch.setattr(demonstrations, "_BLOCK", 4)
    run, dice = Run(tmp_path, "starter", 0, "mudkip", "maps", resumed_at=[32]), random.Random(0)
    with Emulator(cartridge()) as emulator:
        for _ in range(50):
            emulator.step(dice.randrange(1024))
        write_checkpoint(Journal(run), emulator)
    return run


def follow(demonstration):
    """Checks each step against the environment, and returns the rewards in all."""
    total = 0
    with gymnasium.make("pokeai/Emerald-v0", **demonstration.settings) as env:
        for episode in range(len(demonstration.lengths)):
            seen, _ = env.reset(options={"start": demonstration.start(episode)})
            for step in demonstration.steps(episode):
                assert data_equivalence(seen, step.observation, exact=True)
                seen, reward, *_ = env.step(step.action)
                assert reward == step.reward
                total += reward
    return total


@pytest.mark.parametrize(("observe", "frames"), [("screen", 1), ("both", 4), ("state", 7)])
def test_its_actions_give_its_observations(run, observe, frames):
    shown = pokeai.export(run.folder, run.folder / "a.npz", observe=observe, frames_per_step=frames)
    first, second = (np.concatenate([s.action for s in shown.steps(n)]).tolist() for n in (0, 1))
    assert first[:32] + second[:18] == run.buttons()
    assert not any(first[32:] + second[18:])
    follow(shown)


def test_the_command_writes_what_numpy_opens_and_replaces_nothing(run):
    path = run.folder / "a.npz"
    command = ["replay", str(run.folder), "--export", str(path), "--frames-per-step", "5"]
    assert "11 steps" in CliRunner().invoke(main, command).output
    with np.load(path) as arrays:
        assert json.loads(arrays["about"].item())["lengths"] == [7, 4]
        assert arrays["0/steps/000001"]["screen"].shape == (3, 160, 240, 3)
    again = CliRunner().invoke(main, command)
    assert again.exit_code and "already exists" in again.output


def test_a_replay_that_goes_astray_leaves_no_file(run):
    summary = run.folder / "summary.json"
    summary.write_text(summary.read_text().replace(run.memory_sha1, "0"))
    before = set(run.folder.iterdir())
    with pytest.raises(RunError, match="ended differently"):
        pokeai.export(run.folder, run.folder / "a.npz")
    assert set(run.folder.iterdir()) == before


def test_other_files_are_refused(tmp_path):
    np.savez(tmp_path / "other.npz", x=[1])
    np.savez(tmp_path / "newer.npz", about=json.dumps({"format": 2}))
    (tmp_path / "text.npz").write_text("hello")
    for name, why in ("other", "not a demo"), ("text", "not a demo"), ("newer", "upgrade"):
        with pytest.raises(RunError, match=why):
            Demonstration(tmp_path / f"{name}.npz")


def test_the_real_game_is_followed_to_its_starter(rom, tmp_path):
    run = pokeai.play(until="starter", run_dir=tmp_path / "run")
    assert follow(pokeai.export(run.folder, tmp_path / "a.npz")) == 7
