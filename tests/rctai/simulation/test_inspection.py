import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import rctai
from rctai import Door, Element, inspect
from rctai.cli import main
from rctai.design import MAZE, GameObject
from tests.rctai.game_verdicts import RIDDEN, game_on, read_lines, ridden, wooden_references
from tests.rctai.small_ride import small_ride

ENTRANCE, EXIT = small_ride().doors
PIECES = small_ride().elements


def test_a_sound_ride_is_valid_and_rated():
    report = inspect(ridden("classic_three_trains"))
    assert (report.valid, report.problems, report.warnings) == (True, [], [])
    expected = game_on("classic_three_trains")["excitement"]
    assert report.ratings.excitement == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"doors": [ENTRANCE]}, "missing_door", "no exit faces a platform"),
        ({"doors": [ENTRANCE._replace(z=1), EXIT]}, "missing_door", "no entrance"),
        ({"doors": [ENTRANCE._replace(direction=1), EXIT]}, "missing_door", "no entrance"),
        ({"doors": [Door(-4, 0, 0, 2, False), EXIT]}, "door_collision", "hits flat_to_up25"),
        (
            {"doors": [ENTRANCE, EXIT._replace(x=0)]},
            "door_collision",
            "hits the exit at tile (0, 1)",
        ),
        ({"elements": PIECES[:-1]}, "open_circuit", "the circuit is open"),
        ({"elements": [Element(e.id) for e in PIECES]}, "rolled_back", "into the station"),
    ],
)
def test_each_problem_is_named(changes, kind, words):
    report = inspect(small_ride(**changes))
    (problem,) = report.problems
    assert (report.valid, problem.kind) == (False, kind)
    assert words in problem.message
    assert words in str(report)


def test_the_default_train_stands_in_for_an_unknown_one():
    report = inspect(small_ride(vehicle=GameObject("NOSUCH")))
    assert (report.valid, report.ratings) == (True, inspect(small_ride()).ratings)
    assert "'NOSUCH' is unknown" in report.warnings[0]


def test_risks_in_a_busy_park_are_warnings():
    assert "no block sections" in inspect(small_ride(trains=2)).warnings[0]
    assert "may stall" in inspect(ridden("stalls_after_splash_facing_2")).warnings[0]


@pytest.mark.parametrize(
    ("ride_type", "title"), [(23, "Log Flume"), (MAZE, "Maze"), (200, "type 200")]
)
def test_other_rides_are_described_from_their_headers(ride_type, title):
    report = inspect(small_ride(ride_type=ride_type))
    assert report.valid is None
    assert title in str(report)
    assert "Excitement 1.50" in str(report)
    assert "valid" not in report.as_dict()


def test_the_command_prints_a_line_for_each_file_and_carries_on(tmp_path):
    (tmp_path / "empty.td6").touch()
    files = [RIDDEN / "family.td6", tmp_path / "empty.td6", RIDDEN / "no_chain.td6"]
    result = CliRunner().invoke(main, ["inspect", "--json", *map(str, files)])
    good, broken, stuck = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert good["file"] == str(files[0])
    assert (good["ride_type"], good["pieces"]) == (52, len(ridden("family").elements))
    assert (good["valid"], good["problems"], good["cost"]) == (True, [], game_on("family")["cost"])
    assert "empty" in broken["error"]
    assert (stuck["valid"], stuck["excitement"], len(stuck["problems"])) == (False, None, 1)


def test_every_real_design_is_explained(reference_data):
    designs = [design for _, design in rctai.scan(reference_data / "coasters" / "designs")]
    assert len(designs) == 415
    for report in map(inspect, designs):
        assert report.title in str(report)
        assert json.loads(json.dumps(report.as_dict()))["pieces"] == len(report.design.elements)


def test_excitement_is_close_to_the_games(reference_data):
    errors = [
        abs(ratings.excitement - game["excitement"])
        for _, design, game in wooden_references(reference_data)
        if game["outcome"] == "completed" and (ratings := inspect(design).ratings)
    ]
    assert len(errors) > 500
    assert np.median(errors) <= 0.01
    assert np.percentile(errors, 95) <= 0.03
    assert max(errors) <= 0.25


def test_validity_agrees_with_the_game(reference_data):
    # We also refuse what the game lets a file get away with, or leaves out without a word.
    stricter = {"wrong_piece", "chain_not_allowed", "missing_door", "unknown_train"}
    wrong = []
    for path, design, game in wooden_references(reference_data):
        report = inspect(design)
        excused = stricter & {problem.kind for problem in report.problems}
        if report.valid != (game["outcome"] == "completed") and not (excused or report.warnings):
            wrong.append(path.name)
    assert wrong == []


def test_validity_agrees_with_the_referee_on_a_sample(reference_data):
    sample = wooden_references(reference_data)[::12]
    referee = reference_data / "coasters" / "referee" / "referee.py"
    command = [sys.executable, "-B", referee, *(path for path, _, _ in sample)]
    lines = subprocess.run(command, capture_output=True, check=False).stdout.splitlines()
    assert [inspect(design).valid for _, design, _ in sample] == [
        json.loads(line)["valid"] for line in lines
    ]


def test_halved_ratings_are_explained():
    report = inspect(small_ride())
    assert "length" in [shortfall.kind for shortfall in report.shortfalls]
    assert "Ratings halved: it runs" in str(report)
    assert any("asks for 370 m" in words for words in report.as_dict()["shortfalls"])
    assert inspect(ridden("family")).shortfalls == ()


def test_a_bare_track_is_judged_without_doors():
    track = rctai.Track.from_design(ridden("family"))
    report = inspect(track)
    assert (report.valid, report.ratings) == (True, rctai.simulate(track).ratings)
    assert [p.kind for p in inspect(rctai.Track(track[:-1])).problems] == ["open_circuit"]
    assert inspect(rctai.Track()).valid is False
    with pytest.raises(rctai.RctaiError, match="a Design or a Track, not a str"):
        inspect("family.td6")


def test_peoples_rides_rate_as_in_the_current_game(reference_data):
    folder = reference_data / "coasters"
    errors = [
        abs(report.ratings.excitement - game["excitement"])
        for game in read_lines(folder / "current.verdicts.jsonl")
        if (game["ride_type"], game["outcome"]) == (52, "completed")
        and (report := inspect(rctai.load(folder / game["file"]))).valid
    ]
    assert len(errors) > 45
    assert np.median(errors) <= 0.01
    assert np.percentile(errors, 95) <= 0.06


def test_much_air_time_earns_what_the_current_game_gives(reference_data):
    assert inspect(rctai.load(reference_data / "faults/much-air-time.td6")).ratings[0] == 7.40
