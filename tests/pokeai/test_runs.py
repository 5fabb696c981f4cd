"""Run folders, played by a stand-in agent on the tiny cartridge; then by the real ones."""

import gzip
import json
import random
import shutil
import sys

import pytest
from click.testing import CliRunner

import pokeai
from pokeai import Button, Emulator, PokeaiError, Run, RunError, SaveError, saves
from pokeai.cli import main
from pokeai.emerald.agent import Stuck
from pokeai.runs import folders, playing, record, recorder, report
from tests.pokeai.cartridge import DIGEST, FRAMES, cartridge

pytest.importorskip("stable_retro")

MILESTONES = {"starter": 40, "stone-badge": 100}


@pytest.fixture
def mishaps(monkeypatch, tmp_path):
    """Installs the stand-in. Fill the result with what is to happen on which frame."""
    mishaps = {}

    class StandIn:
        def __init__(self, emulator, rom, starter, seed, policy, on_event):
            self.emulator, self.dice, self.tell = emulator, random.Random(seed), on_event

        def play(self, until):
            while self.emulator.u32(FRAMES) < MILESTONES[until]:
                self.emulator.step(self.dice.choice(list(Button)))
                self.tell("free", "")
                if self.emulator.u32(FRAMES) == MILESTONES["starter"]:
                    self.tell("milestone", "starter")
                if mishap := mishaps.pop(self.emulator.frame, None):
                    mishap()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(playing._PLAYERS, "maps", (StandIn, tuple(MILESTONES)))
    monkeypatch.setattr(playing, "read_rom", lambda _: cartridge())
    monkeypatch.setattr("pokeai.runs.replay.read_rom", lambda _: cartridge())
    monkeypatch.setattr(
        playing, "write_report", lambda j, *_: (j.run.folder / record.REPORT).touch()
    )
    monkeypatch.setattr(recorder, "CHECKPOINT_FRAMES", 25)
    return mishaps


def raising(error):
    def mishap():
        raise error

    return mishap


def test_a_run_leaves_a_folder_that_replays(mishaps):
    run = pokeai.play()
    summary = json.loads((run.folder / "summary.json").read_text())
    assert (summary["format"], summary["status"], summary["reached"]) == (
        1,
        "finished",
        "stone-badge",
    )
    assert [milestone["name"] for milestone in summary["milestones"]] == list(MILESTONES)
    assert Run.load(run.folder) == run == pokeai.replay(run.folder)

    digest = 0
    for buttons in run.buttons()[-100:]:
        digest = (digest * 33 + buttons) % 2**32
    final = gzip.decompress((run.folder / "final.state").read_bytes())
    with Emulator(cartridge(), state=final) as emulator:
        assert emulator.u32(DIGEST) == digest


def test_one_seed_repeats_and_others_differ_each_in_its_own_folder(mishaps):
    first, again, other = (pokeai.play(seed=seed) for seed in (1, 1, 2))
    assert first.memory_sha1 == again.memory_sha1 != other.memory_sha1
    assert len({first.folder, again.folder, other.folder}) == 3


def test_a_replay_notices_changed_buttons(mishaps):
    run = pokeai.play()
    (run.folder / record.BUTTONS).write_bytes(gzip.compress(bytes(2 * run.frames)))
    with pytest.raises(RunError, match="ended differently"):
        pokeai.replay(run.folder)


def test_ctrl_c_loses_nothing(mishaps):
    mishaps[57] = raising(KeyboardInterrupt())
    result = CliRunner().invoke(main, ["play", "--run-dir", "my rún"])
    assert result.exit_code == 130 and "--resume" in result.output
    assert (Run.load("my rún").status, Run.load("my rún").frames) == ("interrupted", 57)
    run = pokeai.play(run_dir="my rún", resume=True)
    assert (run.status, run.resumed_at, len(run.milestones)) == ("finished", [57], 2)
    assert pokeai.replay("my rún") == run


@pytest.mark.parametrize("n_writes", range(3, 12))
def test_a_kill_between_any_two_writes_can_be_resumed(mishaps, monkeypatch, n_writes):
    written = []

    def write_then_copy(path, data, write=record.replace_file):
        write(path, data)
        written.append(path)
        if len(written) == n_writes:
            shutil.copytree("whole", "killed")

    monkeypatch.setattr(record, "replace_file", write_then_copy)
    pokeai.play(run_dir="whole")
    assert pokeai.replay("killed").status == "playing"
    assert pokeai.play(run_dir="killed", resume=True).status == "finished"
    assert pokeai.replay("killed").reached == "stone-badge"


def test_a_kill_while_a_resumed_run_is_finishing_can_be_resumed(mishaps, monkeypatch):
    pokeai.play(until="starter", run_dir="run")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(playing, "replace_file", lambda *_: sys.exit())
        pokeai.play(resume=True, until="stone-badge", run_dir="run")
    run = pokeai.play(resume=True, run_dir="run")
    assert saves.memory_sha1(saves.read_state("run/final.state")) == run.memory_sha1


def test_a_finished_run_is_left_alone_unless_it_is_to_go_further(mishaps):
    first = pokeai.play(until="Starter", seed=3)
    assert pokeai.play(resume=True) == first
    assert pokeai.play(resume=True, until="stone badge").reached == "stone-badge"


def test_a_stuck_run_says_why_and_shows_where(mishaps):
    mishaps[10] = raising(Stuck("a wall"))
    result = CliRunner().invoke(main, ["play", "--run-dir", "run"])
    assert result.exit_code == 1 and "a wall" in result.output
    assert {"final.png", "final.state"} < {path.name for path in Run.load("run").folder.iterdir()}


def test_a_crash_in_one_seed_does_not_stop_the_rest(mishaps):
    mishaps[10] = raising(ZeroDivisionError("in a policy"))
    runs = pokeai.play_many(runs=2, seed=5, run_dir="batch", jobs=1)
    assert [(run.seed, run.status) for run in runs] == [(5, "crashed"), (6, "finished")]
    runs = pokeai.play_many(runs=3, seed=5, run_dir="batch", jobs=1, resume=True)
    assert [(run.status, run.resumed_at) for run in runs] == [
        ("finished", resumed_at) for resumed_at in ([10], [], [])
    ]


def test_a_run_from_a_state_replays_without_the_original(mishaps, tmp_path):
    state = (pokeai.play(until="starter").folder / "final.state").rename("mine.state")
    before = state.read_bytes()
    run = pokeai.play(state=state)
    assert run.frames == 60 and state.read_bytes() == before
    state.unlink()
    assert pokeai.replay(run.folder) == run


def test_a_seed_acts_on_a_state_by_waiting(mishaps):
    state = pokeai.play(until="starter").folder / "final.state"
    assert pokeai.play(state=state, seed=7).buttons()[:7] == [Button.NONE] * 7


def test_two_processes_cannot_share_a_folder(mishaps, tmp_path):
    run = pokeai.play(until="starter")
    with folders.claim(run.folder), pytest.raises(RunError, match="another process"):
        pokeai.play(resume=True, until="stone-badge")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"run_dir": "runs/mudkip-0"}, "not empty"),
        ({"run_dir": "runs", "resume": True}, "not a run folder"),
        ({"resume": True, "seed": 1}, "has seed 0"),
        ({"resume": True, "state": "notes.txt"}, "from its checkpoint"),
        ({"until": "moon"}, "starter, stone-badge"),
        ({"starter": "pikachu"}, "mudkip"),
        ({"seed": -1}, "seed"),
        ({"state": "notes.txt"}, "notes.txt: it is not an mGBA save state"),
        ({"save": "notes.txt"}, "notes.txt: it is not a battery save"),
        ({"speed": 0}, "speed"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(mishaps, tmp_path, options, message):
    pokeai.play(until="starter")
    (tmp_path / "notes.txt").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(PokeaiError, match=message):
        pokeai.play(**options)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (record.SUMMARY, lambda data: data.replace(b'"format": 1', b'"format": 2'), "newer"),
        (record.SUMMARY, lambda data: b"[]", "damaged"),
        (record.BUTTONS, lambda data: data[:-20], "damaged"),
        (record.CHECKPOINT, lambda data: data[:-20], "damaged"),
    ],
)
def test_a_folder_that_cannot_be_read_says_so(mishaps, name, damage, message):
    path = pokeai.play(until="starter").folder / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(RunError, match=message):
        pokeai.replay(path.parent)
        pokeai.play(resume=True)


def test_a_video_is_recorded_and_never_replaces_a_file(mishaps, tmp_path, monkeypatch):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    run = pokeai.play(run_dir="run", video="run/film.mp4", speed=2)
    assert ffmpeg.count_frames_and_secs("run/film.mp4")[0] == run.frames // 4
    with pytest.raises(FileExistsError):
        pokeai.replay("run", video="run/film.mp4")
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(PokeaiError, match=r"\[video\]"):
        pokeai.replay("run", video="other.mp4")


def test_a_video_that_fails_at_the_very_end_is_an_error(mishaps, tmp_path, monkeypatch):
    pytest.importorskip("imageio_ffmpeg")
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\ncat >/dev/null; exit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(tmp_path / "ffmpeg"))
    with pytest.raises(OSError, match=r"could not write film\.mp4"):
        pokeai.play(video="film.mp4")


def test_the_real_game_is_explored_saved_continued_and_reported(rom, tmp_path):
    first = pokeai.play(explore="blind", until="littleroot-town", run_dir=tmp_path / "first")
    options = {"explore": "blind", "until": "littleroot-town", "save": first.folder / "final.sav"}
    second = pokeai.play(run_dir=tmp_path / "second", **options)
    assert second.frames < first.frames / 3 and pokeai.replay(second.folder) == second
    assert second.place == first.place == "Littleroot Town"

    journal, *_ = record.read_checkpoint(first.folder)
    journal.run.reason = "<script>"
    journal.events += [record.Event(1, kind, "") for kind in ("hit", "surprise", "hit")]
    report.write_report(journal, rom)
    page = (first.folder / record.REPORT).read_text("utf-8")
    assert "Of 3 hits, 2\n" in page and "Hits (3)" in page and "Battles" not in page
    assert "&lt;script&gt;" in page and "Littleroot Town" in page and 'base64,"' not in page

    options["save"].write_bytes(options["save"].read_bytes()[::-1])
    with pytest.raises(SaveError, match="damaged"):
        pokeai.play(run_dir=tmp_path / "third", **options)
