"""Every coaster type, through each of the products."""

import csv
import json

import pytest
from click.testing import CliRunner

import rctai
from rctai.cli import main
from rctai.design import TD6, TD7
from rctai.pieces import LOOPS
from rctai.rides import RIDE_TYPES, ride_type_named, ride_types_named

NAMES = [kind.short_name for kind in ride_types_named("any")]


def one(ride_type, **limits):
    return rctai.generate(seed=1, jobs=1, ride_type=ride_type, **limits)[0]


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


@pytest.mark.parametrize("name", NAMES)
def test_each_type_is_valid_safe_and_whole_as_its_file_holds_it(name):
    kind, design = ride_type_named(name), rctai.Design.from_bytes(one(name).to_bytes())
    report = rctai.inspect(design)
    assert (design.ride_type, design.version) == (kind.id, TD6)
    assert (report.problems, report.shortfalls) == ([], ())
    assert {element.id for element in design.elements} <= kind.rules.pieces
    assert rctai.prove(design).highest.intensity < 10


@pytest.mark.parametrize(
    ("name", "word", "at_least"),
    [
        ("corkscrew", "corkscrew_up", 1),
        ("giga", "cable_lift_hill", 1),
        ("steel wild mouse", "quarter_turn1_tile", 4),
        ("spiral", "curved_lift_hill", 6),
        ("reverser", "reverser", 2),
        ("water coaster", "covered", 2),
        ("heartline twister", "heart_line_transfer", 2),
        ("air powered vertical", "top_cap", 1),
        ("vertical drop", "down60_to_down90", 1),
        ("lsm", "booster", 2),
        ("looping", "loop", 2),
    ],
)
def test_a_type_has_the_pieces_that_it_is_known_for(name, word, at_least):
    assert sum(word in element.name for element in one(name).elements) >= at_least


def test_heights_follow_the_type():
    giga, wooden, junior = (one(name).stats for name in ("giga", "wooden", "junior"))
    assert giga.highest_drop > 1.5 * wooden.highest_drop > 1.5 * junior.highest_drop
    assert giga.air_time > 3


@pytest.mark.parametrize("name", ["lim launched", "inverted impulse", "air powered vertical"])
def test_a_launched_coaster_is_launched(name):
    design = one(name)
    assert not any(element.chain for element in design.elements)
    assert rctai.simulate(design, trace=True).trace.speed[:40].max() > 40


@pytest.mark.parametrize("name", ["twister", "giga", "mine train"])
def test_a_family_ride_is_gentle_whatever_its_type(name):
    design = one(name, style="family")
    assert design.stats.intensity <= 6.5
    assert not rctai.simulate(design).shortfalls
    assert not any(element.id in LOOPS for element in design.elements)


def test_the_types_of_a_list_take_turns():
    designs = rctai.generate(4, seed=1, ride_type="Giga, 17")
    assert [design.ride_type for design in designs] == [68, 17, 68, 17]
    assert designs == rctai.generate(4, seed=1, ride_type=["giga", "mine-train"], jobs=1)


def test_any_gives_different_types_that_meet_the_brief():
    designs = rctai.generate(6, seed=1, ride_type="any", require="left_vertical_loop")
    assert len({design.ride_type for design in designs}) == 6
    assert all(rctai.Element.of(40) in [e._replace(flags=0) for e in d.elements] for d in designs)


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"ride_type": "gigga"}, "giga"),
        ({"ride_type": "giga,bobsleigh", "require": "up60"}, "not a piece of the Bobsleigh"),
        ({"ride_type": "virginia reel", "trains": 2}, "no block sections"),
        ({"ride_type": "any", "train": "NOSUCH"}, "no coaster type takes this train"),
        ({"ride_type": "wooden,giga", "size": (5, 5)}, "as a Wooden Roller Coaster, .* relax size"),
        ({"require": "left_large_half_loop_up"}, "newer_pieces allows it"),
    ],
)
def test_a_brief_that_a_type_cannot_take_says_why(limits, message):
    with pytest.raises(rctai.RctaiError, match=message):
        rctai.generate(seed=1, **limits)


def test_a_mixed_batch_lists_its_types_and_resumes(tmp_path):
    for count in (2, 3):
        result = run("generate", "-n", count, "-o", tmp_path, "--ride-type", "junior,looping")
    assert "(1 new" in result.output
    with (tmp_path / "coasters.csv").open() as table:
        assert [row["ride_type"] for row in csv.DictReader(table)] == [
            "junior",
            "looping",
            "junior",
        ]


def test_newer_pieces_are_used_and_written_as_td7(tmp_path):
    for count in (1, 2):
        batch = rctai.generate_into(tmp_path, count, seed=1, ride_type="twister", newer_pieces=True)
    assert (batch.n_new, [path.suffix for path in batch.paths]) == (1, [".td7", ".td7"])
    for design in map(rctai.load, batch.paths):
        assert (design.version, rctai.inspect(design).problems) == (TD7, [])
        assert {element.id for element in design.elements} - RIDE_TYPES[51].rules.pieces


@pytest.mark.parametrize("name", ["giga", "flying", "lim launched", "mine ride", "bobsleigh"])
def test_finish_and_improve_follow_the_type(name):
    design = one(name, beam_width=8)
    start = rctai.Track(design.elements[:30], ride_type_named(name))
    (ending,) = rctai.finish(start, 1, seed=1)
    assert (ending.ride_type, rctai.inspect(ending).problems) == (design.ride_type, [])
    better = rctai.improve(design, seed=1).design
    assert (better.ride_type, better.mode) == (design.ride_type, design.mode)
    assert better.stats.excitement > design.stats.excitement
    with pytest.raises(rctai.BriefError, match="its type cannot change"):
        rctai.finish(start, ride_type="wooden")


def test_a_draft_remembers_its_type(tmp_path):
    out = tmp_path / "Mine.td6"
    run("build", "--ride-type", "Wild Mouse", "--out", out, input="flat\nquit\n")
    draft = tmp_path / "Mine.draft.txt"
    assert "cannot change" in run("build", draft, "--ride-type", "giga").output
    assert run("build", draft, "--seed", 1, input="finish\nsave\n").exit_code == 0
    assert rctai.load(out).ride_type == ride_type_named("wild mouse").id


def test_the_types_command_lists_what_generate_takes():
    rows = [json.loads(line) for line in run("types", "--json").output.splitlines()]
    assert sorted(row["name"] for row in rows) == sorted(NAMES)
    assert len(run("types").output.splitlines()) == 45
    assert "INTST" in run("types", "giga").output


def test_a_bare_launched_track_gets_a_launch_that_can_close_it():
    (design,) = rctai.finish(["end_station", "flat"], 1, ride_type="impulse", seed=1)
    assert design.mode_setting > ride_type_named("impulse").rules.default_launch_speed


def test_a_shuttle_is_finished_only_if_its_tower_is_tall_enough():
    pieces = one("reverse freefall").elements
    assert rctai.finish(pieces, ride_type=42)[0].elements == pieces
    with pytest.raises(rctai.TrackError, match="run off the end"):
        rctai.finish(pieces[:-3], ride_type=42)
