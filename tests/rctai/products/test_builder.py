import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import rctai
from rctai import Track
from rctai.cli import main
from rctai.pictures.sketch import sketch
from rctai.products.builder import Builder
from tests.rctai.small_ride import PIECES, small_ride


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # leave pytest's own handlers alone


@pytest.fixture
def builder():
    return Builder(None, Path("a.td6"), seed=1)


def build(typed, *arguments):
    return CliRunner().invoke(main, ["build", "--seed", "1", *arguments], typed)


def files():
    return sorted(path.name for path in Path().iterdir())


def test_a_pipe_goes_from_nothing_to_a_valid_coaster():
    result = build("\n\n\nn\n\nfinish\nsave\n", "--out", "a.td6")
    assert (result.exit_code, files()) == (0, ["a.td6"]), result.output
    assert rctai.inspect(rctai.load("a.td6")).valid


def test_n_goes_round_the_suggestions_and_enter_places_the_marked_one(builder):
    expected = rctai.suggest(builder.track)[1].element
    for _ in range(6):
        menu = builder.do("n")
    assert f"> 2 {expected}" in menu
    builder.do("")
    assert builder.track[6:] == [expected]


def test_a_line_of_names_is_placed_whole_or_not_at_all(builder):
    assert "starts up60" in builder.do("flat x2, up60")
    assert "did you mean flat?" in builder.do("flta")
    assert len(builder.track) == 6
    reply = builder.do("Flat_To_Up25+CHAIN, ELEM_25_DEG_UP+chain x3\r\n")
    assert "Height 5.25 m" in reply
    assert "home 10 tiles away, 5.25 m down" in reply
    builder.do("undo")
    assert len(builder.track) == 6


def test_a_stall_is_shown(builder):
    assert "THE TRAIN STALLS" in builder.do("flat x4, flat_to_up25, up25 x6")


def test_completion_offers_only_what_fits(builder):
    offered = set(builder.completions())
    assert {"finish", "flat", "flat_to_up25+chain", "brakes@8"} <= offered
    assert not {"up25", "brakes@8+chain"} & offered


def test_finish_keeps_the_start_and_is_undone_in_one_step(builder):
    builder.do("flat_to_up25+chain, up25+chain x8")
    start = list(builder.track)
    assert "Excitement" in builder.do("finish")
    first = list(builder.track)
    assert builder.track.closed
    assert first[: len(start)] == start
    builder.do("undo")
    assert list(builder.track) == start
    builder.do("finish")
    assert list(builder.track) != first


def test_a_circuit_closed_by_hand_is_saved_as_it_is():
    Path("mine.txt").write_text("\n".join(PIECES.split()[:-1]))
    assert build("left_quarter_turn3_tiles\nsave\n", "mine.txt").exit_code == 0
    design = rctai.load("mine.td6")
    assert design.elements == small_ride().elements
    assert rctai.inspect(design).valid


def test_a_circuit_that_cannot_be_ridden_is_kept_only_as_a_draft():
    Path("mine.txt").write_text("\n".join(PIECES.replace("+chain", "").split()[:-1]))
    result = build("left_quarter_turn3_tiles\nsave\n", "mine.txt")
    assert (result.exit_code, files()) == (1, ["mine.draft.txt", "mine.txt"])


def test_the_end_of_input_keeps_a_draft_that_reopens():
    build("flat\n")
    build("brakes@4\nquit\nflat\n", "Coaster.draft.txt")
    assert files() == ["Coaster.draft.txt"]
    assert list(map(str, rctai.open_track("Coaster.draft.txt")[6:])) == ["flat", "brakes@4"]


def test_a_draft_without_a_station_reopens_and_is_given_one():
    build("undo 6\nflat_to_up25+chain, up25+chain x6\n")
    assert build("finish\nsave\n", "Coaster.draft.txt").exit_code == 0
    assert rctai.inspect(rctai.load("Coaster.td6")).valid


def test_other_files_are_never_replaced():
    for name in ("a.td6", "a.draft.txt"):
        Path(name).write_text("mine")
    build("flat\nsave\nflat\nsave\nfinish\nsave\nundo\nfinish\nsave\n", "--out", "a.td6")
    assert files() == ["a 2.draft.txt", "a 2.td6", "a.draft.txt", "a.td6"]
    assert Path("a.td6").read_text() == Path("a.draft.txt").read_text() == "mine"


def test_work_that_cannot_be_written_is_printed():
    Path("file").touch()
    result = build("brakes@4\n", "--out", "file/a.td6")
    assert result.exit_code == 1
    assert "end_station, brakes@4" in result.stdout.splitlines()[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_an_interruption_keeps_a_draft(name):
    command = [sys.executable, "-m", "rctai", "build"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        print("brakes", file=run.stdin, flush=True)
        next(line for line in run.stdout if line.startswith("Placed"))
        run.send_signal(signal.Signals[name])
        assert run.wait() == 130
    assert rctai.open_track("Coaster.draft.txt")[-1].name == "brakes"


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["", "", "n", "3", "9", "undo", "undo 9", "flat x0"]) | st.text()))
def test_whatever_is_typed_the_track_stays_sound(lines):
    builder = Builder(None, Path("a.td6"))
    for line in lines:
        builder.do(line)
    assert {p.kind for p in builder.track.problems()} <= {"open_circuit", "no_station"}


def test_the_plan_runs_right_from_the_station_and_a_right_turn_goes_down():
    plan = sketch(Track(["begin_station", "end_station", "flat", "right_quarter_turn5_tiles"]))
    assert plan[0].startswith("SSS\u2809\u2809")
    assert plan[-1].endswith("  @")


def test_a_harsh_turn_is_warned_of_on_placing_and_on_saving(builder):
    lift = "flat_to_up25+chain, up25+chain x14, up25_to_flat+chain"
    assert "sideways" not in builder.do(f"{lift}, flat_to_down25, down25 x14, down25_to_flat")
    warning = "WARNING: right_quarter_turn3_tiles (piece 38) throws riders sideways at 3.6 G"
    assert warning in builder.do("right_quarter_turn3_tiles")
    builder.do("finish")
    assert warning in builder.do("save")
