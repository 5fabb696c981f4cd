"""Run folders, played by a stand-in agent on the tiny cartridge; then by the real ones."""

import gzip
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import pokeai
from pokeai import Button, Emulator, PokeaiError, Run, RunError, SaveError
from pokeai.cli import main
from pokeai.console import saves
from pokeai.emerald.agent import Stuck
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy.keepsakes import FREE_HAND
from pokeai.runs import folders, playing, record, recorder, report, workers
from pokeai.runs.changes import Change, Inventory
from tests.pokeai.cartridge import DIGEST, FRAMES, cartridge

pytest.importorskip("stable_retro")

MILESTONES = {"starter": 40, "stone-badge": 100}
FORMAT_1 = Path(__file__).with_name("run_format_1")


@pytest.fixture
def mishaps(monkeypatch, tmp_path):
    """Installs the stand-in. Fill the result with what is to happen on which frame.

    Under "keepsakes" is what the latest stand-in was told to leave alone.
    """
    mishaps = {}

    class StandIn:
        def __init__(self, emulator, rom, starter, seed, policy, on_event, keepsakes):
            mishaps["keepsakes"] = keepsakes
            self.emulator, self.dice, self.tell = emulator, random.Random(seed), on_event

        def play(self, until):
            while self.emulator.u32(FRAMES) < MILESTONES[until]:
                self.emulator.step(self.dice.choice(list(Button)))
                self.tell("free", "")
                if self.emulator.u32(FRAMES) == MILESTONES["starter"]:
                    self.tell("milestone", "starter")
                if mishap := mishaps.pop(self.emulator.frame, None):
                    mishap()

    def peek(rom, battery, state, read):
        if read is playing._next_milestone:
            with Emulator(rom, state=state) as emulator:
                return "starter" if emulator.u32(FRAMES) < MILESTONES["starter"] else "stone-badge"
        return None

    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(playing._PLAYERS, "maps", (StandIn, tuple(MILESTONES)))
    monkeypatch.setattr(playing, "read_rom", lambda _: cartridge())
    monkeypatch.setattr("pokeai.runs.replay.read_rom", lambda _: cartridge())
    monkeypatch.setattr(
        playing, "write_report", lambda j, *_: (j.run.folder / record.REPORT).touch()
    )
    monkeypatch.setattr(playing, "read_keepsakes", lambda rom, battery, state: (battery, state))
    monkeypatch.setattr(playing, "peek", peek)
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
        2,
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


@pytest.fixture
def early_state(mishaps):
    mishaps[10] = raising(Stuck("a wall"))
    return (pokeai.play(run_dir="early").folder / "final.state").rename("mine.state")


def test_a_save_is_played_to_its_next_milestone(early_state):
    assert pokeai.play(state=early_state).until == "starter"
    assert pokeai.play(resume=True).reached == "starter"
    assert pokeai.play(resume=True, until="Next").reached == "stone-badge"
    assert pokeai.play(until="next").until == "starter"


def test_a_save_stays_the_players_until_a_free_hand_is_given(mishaps, early_state):
    theirs = None, saves.read_state(early_state)
    mishaps.update({frame: raising(Stuck("a wall")) for frame in (5, 10, 15, 20)})
    run = pokeai.play(state=early_state)
    assert mishaps["keepsakes"] == theirs
    (run.folder / record.START_STATE).unlink()
    assert not pokeai.play(state=early_state, resume=True).free_hand
    assert mishaps["keepsakes"] == theirs
    CliRunner().invoke(main, ["play", "--resume", "--free-hand"])
    assert mishaps.pop("keepsakes") is FREE_HAND
    assert pokeai.play(resume=True).free_hand and mishaps["keepsakes"] is FREE_HAND


def test_every_change_to_the_team_and_bag_is_listed():
    def named(*names):
        return lambda number: SimpleNamespace(name=names[number])

    tables = SimpleNamespace(
        species=named("MUDKIP", "MARSHTOMP", "ZIGZAGOON"),
        move=named("TACKLE", "CUT"),
        item=named("", "RARE CANDY", "TM39", "POTION"),
    )
    mudkip = Pokemon(0, level=15, hp=1, stats=(1,), moves=(0,), pp=(1,), ivs=(), item=3)
    grown = replace(mudkip, species=1, level=16, moves=(1,), item=0)
    caught = replace(mudkip, species=2, level=3, item=0)
    before = Inventory({1: ("party 1", mudkip), 2: ("box 1", mudkip)}, Counter({1: 2, 3: 1}), 90)
    after = Inventory(
        before.pokemon | {1: ("box 2", grown), 3: ("party 1", caught)}, Counter({2: 1, 3: 1}), 5
    )
    assert before.changes_since(before, tables) == []
    assert list(map(str, after.changes_since(before, tables))) == [
        "Mudkip, place: party 1 -> box 2",
        "Mudkip, species: Mudkip -> Marshtomp",
        "Mudkip, level: 15 -> 16",
        "Mudkip, moves: Tackle -> Cut",
        "Mudkip, held item: Potion -> none",
        "Zigzagoon, place: none -> party 1",
        "Zigzagoon, level: none -> 3",
        "Zigzagoon, moves: none -> Tackle",
        "Bag, Rare Candy: 2 -> 0",
        "Bag, TM39: 0 -> 1",
        "Bag, money: 90 -> 5",
    ]


def test_a_save_that_has_been_played_on_is_kept(mishaps, monkeypatch):
    def battery(emulator):  # as if the game saved on every frame
        return emulator.read(FRAMES, 4).ljust(saves.BATTERY_SIZE, b"\xff")

    monkeypatch.setattr(Emulator, "battery", battery)
    mishaps.update({frame: raising(Stuck("a wall")) for frame in (5, 10, 15, 20)})
    save = pokeai.play().folder / "final.sav"
    first = save.read_bytes()
    assert pokeai.play(resume=True).final_save == "final.sav" and save.read_bytes() != first
    save.write_bytes(b"played on")
    assert "final.2.sav" in CliRunner().invoke(main, ["play", "--resume"]).output
    assert pokeai.play(resume=True).final_save == "final.2.sav"
    assert save.read_bytes() == b"played on"


def test_a_bare_resume_takes_every_seed_of_a_batch_begun_or_not(mishaps):
    mishaps[5] = raising(KeyboardInterrupt())
    CliRunner().invoke(main, ["play", "--runs", "3", "--seed", "7", "--jobs", "1"])
    assert CliRunner().invoke(main, ["play", "--resume", "--jobs", "1"]).exit_code == 0
    runs = [Run.load(folder) for folder in sorted(Path("runs/batch").iterdir())]
    assert [(run.seed, run.status) for run in runs] == [(n, "finished") for n in (7, 8, 9)]


def test_a_stopped_batch_resumes_as_advised(mishaps, early_state):
    command = ["play", "--runs", "3", "--jobs", "1", "--state", str(early_state)]
    mishaps[5] = lambda: mishaps.update({4: raising(KeyboardInterrupt())})  # in the second seed
    assert "Add --resume" in CliRunner().invoke(main, [*command, "--until", "next"]).output
    assert CliRunner().invoke(main, [*command, "--until", "next", "--resume"]).exit_code == 0
    runs = pokeai.play_many(runs=4, jobs=1, resume=True)
    assert [(run.reached, run.resumed_at) for run in runs] == [
        ("starter", resumed_at) for resumed_at in ([], [4], [], [])
    ]
    assert record.Start.load(runs[3].folder).state == saves.read_state(early_state)


def test_workers_return_results_in_order_and_pass_errors_on():
    assert workers.run_all([lambda n=n: n * n for n in range(5)], 2) == [0, 1, 4, 9, 16]
    with pytest.raises(ZeroDivisionError):
        workers.run_all([lambda: 1 / 0, lambda: 1], 2)


_PARENT = """
import pathlib, signal, time
from pokeai.runs import folders, workers

def task(name):
    with folders.claim(pathlib.Path(name)):
        try:
            pathlib.Path(name, "begun").touch()
            for _ in range(6000):
                time.sleep(0.01)
        except KeyboardInterrupt:
            time.sleep(0.2)
            pathlib.Path(name, "saved").touch()
            raise

signal.signal(signal.SIGINT, signal.default_int_handler)
workers.run_all([lambda name=name: task(name) for name in "abc"], 2)
"""


@pytest.mark.parametrize(
    ("send", "number"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)]
)
def test_workers_save_and_stop_with_their_parent(tmp_path, send, number):
    command = [sys.executable, "-c", _PARENT]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, process_group=0) as parent:
        while len(list(tmp_path.glob("*/begun"))) < 2:
            assert parent.poll() is None
            time.sleep(0.02)
        send(parent.pid, number)
        _, said = parent.communicate(timeout=30)  # the pipe stays open as long as any worker lives
    assert b"leaked" not in said
    assert sorted(path.parent.name for path in tmp_path.glob("*/saved")) == ["a", "b"]
    assert not (tmp_path / "c").exists()


def test_a_folder_of_format_1_opens():
    run, stored = Run.load(FORMAT_1), json.loads((FORMAT_1 / record.SUMMARY).read_text())
    assert (run.status, run.reached, run.free_hand, run.changes) == (
        "finished",
        "starter",
        False,
        [],
    )
    assert json.loads(run._to_json()).items() >= (stored | {"format": record.FORMAT}).items()
    assert len(run.buttons()) == stored["frames"] and Button.A in run.buttons()


def test_a_start_in_a_newer_mgbas_format_replays_as_format_1_played_it(mishaps, early_state):
    run = pokeai.play(state=early_state)
    state = bytearray(saves.read_state(early_state))
    played = bytes(state)
    state[0] = 7  # mGBA 0.10, whose video timer `read_state` would move
    (run.folder / record.START_STATE).write_bytes(saves.pack_state(state))
    assert record.Start.load(run.folder).state == played != saves.unpack_state(bytes(state))


def test_a_start_from_a_newer_mgba_is_kept_as_gym_retro_takes_it(mishaps, early_state, tmp_path):
    import stable_retro

    state = bytearray(saves.read_state(early_state))
    state[0], state[0x1F4:0x1F8] = 7, state[0x1E0:0x1E4]  # mGBA 0.10 moved the video timer
    (tmp_path / "newer.state").write_bytes(state)
    kept = pokeai.play(state=tmp_path / "newer.state").folder / record.START_STATE
    (tmp_path / "rom.gba").write_bytes(cartridge())
    core = stable_retro.RetroEmulator(str(tmp_path / "rom.gba"))
    core.set_state(gzip.decompress(kept.read_bytes()))  # as RetroEnv.reset does
    loaded = core.get_state()
    del core
    assert saves.memory_sha1(loaded) == saves.memory_sha1(bytes(state))


def test_a_folder_of_format_1_replays(rom):
    assert pokeai.replay(FORMAT_1) == Run.load(FORMAT_1)


def test_a_run_of_format_1_from_a_save_resumes_with_care(mishaps, early_state):
    folder = pokeai.play(state=early_state).folder
    with zipfile.ZipFile(folder / record.CHECKPOINT) as archive:
        parts = {name: archive.read(name) for name in ("journal.json", "state", "battery")}
        summary, old = json.loads(archive.read(record.SUMMARY)), FORMAT_1 / record.SUMMARY
    summary = {name: summary[name] for name in json.loads(old.read_text())} | {"format": 1}
    with zipfile.ZipFile(folder / record.CHECKPOINT, "w") as archive:
        for name, data in (parts | {record.SUMMARY: json.dumps(summary)}).items():
            archive.writestr(name, data)
    del mishaps["keepsakes"]
    assert pokeai.play(resume=True, until="stone-badge") == pokeai.replay(folder)
    assert mishaps["keepsakes"] == (None, saves.read_state(early_state))


def test_the_real_game_goes_on_to_its_next_milestone_and_reports_the_changes(rom, tmp_path):
    save = pokeai.play(until="starter", run_dir=tmp_path / "first").folder / "final.sav"
    run = pokeai.play(save=save, run_dir=tmp_path / "second")
    assert run.reached == "pokedex" and Run.load(run.folder) == run
    assert Change("Bag", "Poké Ball", 0, 5) in run.changes
    assert "<td>Poké Ball<td>0<td>5" in (run.folder / record.REPORT).read_text("utf-8")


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
        ({"resume": True, "state": "runs/mudkip-0/final.state"}, "from its checkpoint"),
        ({"resume": True, "video": "film.mp4"}, "pokeai replay"),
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
        (record.SUMMARY, lambda data: data.replace(b'"format": 2', b'"format": 3'), "newer"),
        (record.SUMMARY, lambda data: b"[]", "damaged"),
        (record.BUTTONS, lambda data: data[:-20], "damaged"),
        (record.CHECKPOINT, lambda data: data[:-20], "damaged"),
    ],
)
def test_a_folder_that_cannot_be_read_says_so(mishaps, name, damage, message):
    path = pokeai.play(until="starter").folder / name
    path.write_bytes(damage(path.read_bytes()))
    if name != record.CHECKPOINT:  # which a replay does without
        with pytest.raises(RunError, match=message):
            pokeai.replay(path.parent)
    if name != record.SUMMARY:  # of which the checkpoint has a copy
        with pytest.raises(RunError, match=message):
            pokeai.play(resume=True, until="stone-badge")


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
