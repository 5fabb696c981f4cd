"""The real game as judge, and the plugin in it. Skipped where OpenRCT2 cannot be found."""

import json
import os
import socket
import subprocess
from contextlib import closing
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path

import pytest
from click.testing import CliRunner

import rctai
from rctai import RctaiError
from rctai.cli import main
from rctai.openrct2 import game, judge
from rctai.openrct2.plugin import SCRIPTS, assemble, plugin_source
from tests.rctai.game_verdicts import RATINGS, RIDDEN, game_on, ridden
from tests.rctai.openrct2.in_game import running_server
from tests.rctai.small_ride import small_ride

PLAYER = [*(SCRIPTS / name for name in ("headless.js", "testing.js", "surveyor.js", "advisor.js"))]
PLAYER += [Path(__file__).with_name("player.js")]


@pytest.fixture(scope="module")
def openrct2():
    try:
        return game.find_game()
    except RctaiError as error:
        pytest.skip(str(error))


def play_on(openrct2, design, port, n_suggestions, direction=0):
    job = judge.job_for(judge.survey(design, direction), 60, 60)
    settings = {"jobs": [job], "laps": 1, "guestMass": 0, "nSuggestions": n_suggestions}
    return closing(game.play(openrct2, assemble(*PLAYER, port=port, **settings), 160))


def test_the_game_tells_each_kind_of_ending_apart(openrct2):
    pieces, family = small_ride().elements, ridden("family")
    tower = [*map(rctai.Element.of, ["flat_to_up25", "up25_to_up60", *["up60"] * 40])]
    designs = {
        "completed": family,
        "rolled_back": ridden("no_chain"),
        "not_opened": small_ride(doors=[]),
        "not_placed": small_ride(elements=pieces[:2] + tower),
        "stalled": replace(family, cars=2, elements=_with_hard_brakes(family.elements)),
    }
    verdicts = dict(zip(designs, rctai.verify(designs.values(), openrct2=openrct2), strict=True))
    assert [verdict.outcome for verdict in verdicts.values()] == list(designs)
    assert verdicts["completed"].ratings == tuple(game_on("family")[name] for name in RATINGS)
    assert verdicts["not_placed"].refused_piece > 4
    assert "high" in verdicts["not_placed"].reason
    assert "ntrance" in verdicts["not_opened"].reason


def _with_hard_brakes(elements):
    flats = [index for index, element in enumerate(elements) if element[:2] == (0, 0)]
    brakes = rctai.Element.of("brakes", speed=2)
    return [brakes if index in flats else element for index, element in enumerate(elements)]


def test_fresh_coasters_ride_three_laps_as_we_say(openrct2):
    briefs = [("classic", 3), ("family", 2), ("compact", 1), ("record", 2)]
    designs = [
        design
        for style, trains in briefs
        for design in rctai.generate(2, seed=1, jobs=1, style=style, trains=trains)
    ]
    sites = [judge.survey(design, number % 4) for number, design in enumerate(designs)]
    for site, verdict in zip(sites, judge.verdicts(sites, 3, openrct2=openrct2), strict=True):
        run, proof = rctai.simulate(site.design, site.direction), rctai.prove(site.design)
        assert (verdict.outcome, verdict.trains) == ("completed", site.design.trains)
        assert verdict.cost == run.cost
        assert verdict.ratings.intensity <= proof.highest.intensity
        assert verdict.ratings.excitement == pytest.approx(run.ratings.excitement, abs=0.25)


def test_the_command_prints_both_sides_and_leaves_the_users_folder_alone(openrct2, tmp_path):
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": None, "XDG_CACHE_HOME": None}
    files = [str(RIDDEN / name) for name in ("family.td6", "no_chain.td6")]
    options = ["--openrct2", openrct2, "--direction", "1", "--json"]
    result = CliRunner().invoke(main, ["verify", *files, *options], env=home)
    good, bad = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert good["game"] == game_on("family", 1)
    assert good["ours"]["excitement"] == pytest.approx(good["game"]["excitement"], abs=0.03)
    assert (bad["game"]["outcome"], bad["ours"]["valid"]) == ("rolled_back", False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("direction", [0, 3])
def test_a_half_built_ride_gets_suggestions_is_finished_and_completes(openrct2, direction):
    whole = ridden("family")
    half = replace(whole, elements=whole.elements[: len(whole.elements) // 2], mode=1, trains=1)
    with running_server() as port, play_on(openrct2, half, port, 2, direction) as reports:
        first, second, endings = islice(reports, 3)
        assert [report["error"] for report in (first, second, endings)] == ["", "", ""]
        verdict = next(reports)
    ours = [str(suggestion) for suggestion in rctai.suggest(rctai.Track.from_design(half), 15)]
    assert len(first["labels"]) == 5
    assert first["labels"] == [label for label in ours if label in first["labels"]]
    assert verdict["outcome"] == "completed"
    promised = float(endings["labels"][0].split("excitement ")[1].split(",")[0])
    assert verdict["ratings"][0] / 100 == pytest.approx(promised, abs=0.5)


def test_the_plugin_says_when_there_is_no_server(openrct2):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with play_on(openrct2, small_ride(), unanswered.getsockname()[1], 1) as reports:
            assert "rctai serve" in next(reports)["error"]


def test_the_installed_plugin_loads_in_the_game(openrct2):
    announce = f"\nconsole.log({json.dumps(game.MARK + json.dumps({'loaded': True}))});"
    with closing(game.play(openrct2, plugin_source() + announce, 20)) as reports:
        assert next(reports) == {"loaded": True}


def test_the_scripts_fit_the_games_typings():
    if "OPENRCT2_TYPINGS" not in os.environ:
        pytest.skip("set OPENRCT2_TYPINGS to where npm installed typescript and @openrct2/types")
    modules = Path(os.environ["OPENRCT2_TYPINGS"], "node_modules")
    files = [modules / "@openrct2/types/openrct2.d.ts", *SCRIPTS.iterdir()]
    options = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--lib", "es5"]
    check = subprocess.run([modules / ".bin/tsc", *options, *files], capture_output=True, text=True)
    assert (check.returncode, check.stdout) == (0, "")


def test_a_missing_or_failing_game_is_one_clear_error(tmp_path):
    with pytest.raises(RctaiError, match="not a program"):
        rctai.verify(small_ride(), openrct2=tmp_path / "absent")
    impostor = tmp_path / "openrct2"
    impostor.write_text("#!/bin/sh\necho Unable to load g1.dat\n")
    impostor.chmod(0o755)
    with pytest.raises(RctaiError, match=r"stopped before it had finished: Unable to load g1\.dat"):
        rctai.verify(small_ride(), openrct2=impostor)


def test_a_refused_park_is_reported_at_once_in_the_games_words(openrct2, monkeypatch):
    if game.differences(openrct2):
        pytest.skip("an older game may not read the checksum")
    park = bytearray(game.empty_park(judge.PARK_SIZE))
    park[36] ^= 1
    monkeypatch.setattr(game, "empty_park", lambda size: park)
    with pytest.raises(RctaiError, match=r"refused the park to test in: Checksum is not valid!$"):
        rctai.verify(small_ride(), openrct2=openrct2)


@pytest.mark.parametrize(
    ("version", "topics"),
    [("0.4.21", ["lift hills", "air time"]), ("0.5.2", ["air time"]), ("0.5.10", [])],
)
def test_an_older_game_is_told_apart(tmp_path, version, topics):
    program = tmp_path / "openrct2"
    program.write_text(f"#!/bin/sh\necho 'OpenRCT2, v{version} (abc on develop)'\n")
    program.chmod(0o755)
    note = game.differences(str(program)) or ""
    assert [topic for topic in ("lift hills", "air time") if topic in note] == topics


def test_a_game_that_hangs_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(game, "PATIENCE", 0.1)
    sleeper = tmp_path / "openrct2"
    sleeper.write_text("#!/bin/sh\nexec sleep 1000\n")
    sleeper.chmod(0o755)
    with pytest.raises(RctaiError, match="hung"):
        rctai.verify(small_ride(), openrct2=sleeper)


def test_rides_are_set_out_apart_and_in_order():
    long = small_ride(elements=[rctai.Element(0)] * 400)
    designs = [small_ride(), long, *[ridden("record")] * 50, long]
    sites = [judge.survey(design, number % 4) for number, design in enumerate(designs)]
    parks = list(judge.parks(sites))
    assert [site for park in parks for site, _, _ in park] == sites
    for park in parks:
        for (a, ax, ay), (b, bx, by) in combinations(park, 2):
            gaps = bx - ax - a.size[0], ax - bx - b.size[0], by - ay - a.size[1]
            assert max(gaps) >= judge.GAP


def test_what_no_park_could_take_is_refused():
    with pytest.raises(RctaiError, match="larger than any park"):
        judge.survey(small_ride(elements=[rctai.Element(0)] * 1000))
    with pytest.raises(RctaiError, match="only roller coasters"):
        judge.survey(small_ride(ride_type=23))
