"""Every coaster type and mechanism, against what OpenRCT2 0.5.6 made of the same rides."""

from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import Design, Element, Track
from rctai.design import TD7
from rctai.pieces import INVERTED_FLAG, PIECES
from rctai.rides import coaster_types, ride_type_named, ride_types_named
from rctai.simulation import can_be_ridden
from tests.rctai.game_verdicts import RATINGS, read_lines

# Rides made for these tests, each to show one mechanism. The verdicts are the game's side of
# `rctai verify . --json`, run in that folder.
MECHANISMS = Path(__file__).parent / "mechanisms"
VERDICTS = read_lines(MECHANISMS / "verdicts.jsonl")
STATION = ["begin_station", "middle_station", "end_station"]
CRASHES = {"derailed", "open_end", "ran_off"}


def made(name):
    return rctai.load(next(MECHANISMS.glob(f"{name}.td?")))


@pytest.mark.parametrize("row", VERDICTS, ids=lambda row: row["file"])
def test_each_mechanism_runs_as_in_the_game(row):
    game, run = row["game"], rctai.simulate(rctai.load(MECHANISMS / row["file"]))
    assert ("crashed" if run.outcome in CRASHES else run.outcome) == game["outcome"]
    assert run.cost == pytest.approx(game["cost"])
    if run.completed:
        assert run.ratings == pytest.approx([game[name] for name in RATINGS], abs=0.06)
        assert run.stats.max_speed == pytest.approx(game["stats"]["max_speed"], abs=1.1)
        assert run.stats.length == pytest.approx(game["stats"]["length"], rel=0.04, abs=1)
        assert (run.stats.drops, run.stats.upkeep) == (
            game["stats"]["drops"],
            game["stats"]["upkeep"],
        )


def test_peoples_coasters_of_every_type_run_and_rate_as_in_the_game(reference_data):
    folder = reference_data / "coasters"
    rows = read_lines(folder / "current.verdicts.jsonl")
    n_agreed, errors = 0, []
    for game in rows:
        design = rctai.load(folder / game["file"])
        report = rctai.inspect(design)
        assert design.ride_type == game["ride_type"]
        assert {problem.kind for problem in report.problems} <= {"collision", "stalled"}
        n_agreed += report.run.outcome == game["outcome"]
        if report.ratings and game["outcome"] == "completed":
            errors.append(abs(report.ratings.excitement - game["excitement"]))
            assert report.run.cost == pytest.approx(game["cost"], abs=1)
            assert report.run.setup.n_cars == game["cars"]
    assert n_agreed >= 0.98 * len(rows) > 300
    assert median(errors) <= 0.03
    assert quantiles(errors, n=20)[-1] <= 0.15


def test_every_type_can_ride_its_whole_menu():
    assert len(coaster_types()) == 44
    for kind in coaster_types():
        rules = kind.rules
        assert rules.always_chained <= rules.chained <= rules.menu >= rules.pieces
        assert all(can_be_ridden(Element(number)) for number in rules.menu)
        assert max(rules.pieces) < 256
        assert rules.modes.circuit in rules.all_modes
        assert rules.train(rules.usual_train)


@given(st.sampled_from(coaster_types()), st.data())
def test_any_track_of_any_type_in_any_mode_comes_to_an_end(kind, data):
    track = Track(STATION, kind)
    for _ in range(data.draw(st.integers(0, 25))):
        fits = [PIECES[i] for i in sorted(kind.rules.menu) if PIECES[i].start == track.joint]
        if not fits:
            break
        piece = data.draw(st.sampled_from(fits))
        chain = piece.id in kind.rules.chained and data.draw(st.booleans())
        track = Track([*track, Element.of(piece, chain)], kind)
    mode = data.draw(st.sampled_from(kind.rules.all_modes))
    run = rctai.simulate(track, mode=mode, trace=True)
    assert run.furthest < len(track)
    assert len(run.trace.speed) == round(run.seconds * 40)
    assert run.completed or not rctai.prove(track, mode=mode)


@pytest.mark.parametrize(
    ("name", "words"),
    [("bobsleigh_flies_off", "fl"), ("launch_off_the_end", "off the end")],
)
def test_a_crash_is_named_and_never_proved_safe(name, words):
    (problem,) = rctai.inspect(made(name)).problems
    assert words in problem.message
    assert words in rctai.prove(made(name)).problem


def test_a_shuttle_needs_no_circuit_and_a_circuit_does():
    shuttle = made("launched_shuttle")
    assert rctai.inspect(shuttle).valid
    assert rctai.prove(shuttle)
    assert rctai.inspect(replace(shuttle, mode=1)).problems[0].kind == "open_circuit"


def test_a_flying_track_marks_its_own_sides_and_offers_each_its_menu():
    track = Track([*STATION, "left_flyer_twist_down", "flat"], ride_type_named("flying"))
    assert [bool(e.flags & INVERTED_FLAG) for e in track] == [True] * 4 + [False]
    assert track.why_not("left_flyer_twist_up") is None
    assert "on this side" in track.why_not("left_flyer_twist_down").message
    assert track.why_not("flat+chain").kind == "chain_not_allowed"


def test_a_design_with_its_sides_mixed_up_is_not_valid():
    design = made("flying")
    design.elements = [Element(e.id, e.flags & ~INVERTED_FLAG) for e in design.elements]
    assert "wrong side" in rctai.inspect(design).problems[0].message


def test_a_piece_that_needs_a_cheat_is_a_problem_but_is_rated():
    report = rctai.inspect(replace(made("flying"), ride_type=ride_type_named("mini").id))
    assert {problem.kind for problem in report.problems} == {"wrong_piece"}
    assert report.ratings


def test_a_requirement_says_what_it_cost():
    assert "Excitement divided by 8: it has no reverser" in str(rctai.inspect(made("no_reverser")))


def test_only_a_td7_gives_block_brakes_a_speed():
    design = Design(elements=[Element.parse("block_brakes@16"), Element(216, 4)], version=TD7)
    fast, plain = Design.from_bytes(design.to_bytes()).elements
    assert (fast.speed, plain.speed, plain.name) == (16, None, "block_brakes")
    with pytest.raises(rctai.DesignError, match="TD7"):
        Design(elements=[fast]).to_bytes()


@pytest.mark.parametrize("name", ["hypercoaster", "hyper twister", "classic mini", "spinning"])
def test_a_type_that_shares_its_number_in_a_file_is_known_by_its_train(name):
    kind = next(k for k in coaster_types() if name.replace(" ", "_") in k.name)
    read = Design.from_bytes(Design.blank(kind).to_bytes())
    assert (read.ride_type, read.leftovers.header[0]) == (kind.id, kind.file_id)


def test_types_are_named_as_people_type_them():
    names = "Giga, Wild Mouse,0x34, stand-up roller coaster, LIM launched,giga_rc"
    assert [kind.id for kind in ride_types_named(names)] == [68, 54, 52, 1, 90]
    assert ride_types_named(" Any ") == coaster_types()
    for kind in coaster_types():
        assert ride_type_named(kind.title) is ride_type_named(kind.short_name) is kind
    with pytest.raises(rctai.RctaiError, match="did you mean bobsleigh"):
        ride_type_named("bobsled")
