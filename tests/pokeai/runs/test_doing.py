"""Runs of jobs, done by a stand-in on the tiny cartridge."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import pokeai
from pokeai import Button, Emulator, JobError, Outcome, Refused, Run, RunError
from pokeai.cli import main
from pokeai.console import saves
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.runs import doing, playing, record
from tests.pokeai.cartridge import cartridge

pytest.importorskip("stable_retro")

KEPT = Keepsakes(party=(7, 8), items=((34, 1),), options=1)


@pytest.fixture
def begun(monkeypatch, tmp_path):
    """Installs the stand-in. The result gets each job begun, with what it was told of its start."""
    begun = []

    class StandIn:
        def __init__(self, emulator, rom, **_):
            self.emulator, self.game = emulator, SimpleNamespace(is_free=True)

        def check(self, *jobs, _notes):
            if "never" in jobs:
                raise Refused("it cannot be")

        def do(self, job, outset):
            begun.append((job, outset.keepsakes, dict(outset.notes)))
            self.emulator.step(Button.A, 10)
            if job == "hard":
                raise Refused("it could not be")
            if job == "long" and not outset.notes:
                outset.keepsakes, outset.notes["bought"] = KEPT, 2
                raise KeyboardInterrupt
            return Outcome(job, "done", "fine")

        def save(self):
            begun.append("saved")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(doing, "Player", StandIn)
    for module in ("doing", "playing", "replay"):
        monkeypatch.setattr(f"pokeai.runs.{module}.read_rom", lambda _: cartridge())
    monkeypatch.setattr(playing, "peek", lambda *_: None)
    monkeypatch.setattr(
        playing, "write_report", lambda j, *_: (j.run.folder / record.REPORT).touch()
    )
    with Emulator(cartridge()) as emulator:
        Path("mine.state").write_bytes(saves.pack_state(emulator.get_state()))
    return begun


def test_a_refusal_before_play_is_one_line_and_leaves_no_folder(begun):
    result = CliRunner().invoke(main, ["do", "easy", "never", "--state", "mine.state"])
    assert (result.exit_code, result.output) == (1, "Error: it cannot be\n")
    assert not begun and not Path("runs").exists()


def test_jobs_need_a_game_and_a_game_needs_jobs(begun):
    with pytest.raises(JobError, match="give --save"):
        pokeai.do("easy")
    with pytest.raises(JobError, match="name a job"):
        pokeai.do(state="mine.state")


def test_a_refusal_in_play_saves_what_was_done_and_the_rest_can_be_changed(begun):
    result = CliRunner().invoke(main, ["do", "easy", "hard", "more", "--state", "mine.state"])
    assert result.exit_code == 1 and begun[-1] == "saved"
    assert "easy: done; fine\nhard: refused; it could not be\nmore: to do\n" in result.output
    with pytest.raises(RunError, match="has done 'easy': give those first"):
        pokeai.do("more", resume=True)
    run = pokeai.do("EASY", "more", resume=True)
    assert (run.status, [job.job for job in run.jobs]) == ("finished", ["easy", "more"])
    assert Run.load(run.folder) == run == pokeai.replay(run.folder)


def test_a_job_is_resumed_with_what_it_began_from_and_only_by_do(begun):
    with pytest.raises(KeyboardInterrupt):
        pokeai.do("easy", "long", "more", state="mine.state")
    with pytest.raises(RunError, match="begun by `pokeai do`"):
        pokeai.play(resume=True, run_dir="runs/jobs")
    begun.clear()
    run = pokeai.do(resume=True)
    assert begun == [("long", KEPT, {"bought": 2}), ("more", None, {}), "saved"]
    assert [job.frames for job in run.jobs] == [10, 20, 10]
    assert pokeai.do(resume=True) == run and len(begun) == 3
