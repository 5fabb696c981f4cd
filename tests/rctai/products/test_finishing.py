from dataclasses import replace

import pytest
from click.testing import CliRunner

import rctai
from rctai.cli import main
from rctai.design import CONTINUOUS_CIRCUIT
from rctai.search.livery import SCHEME_BITS
from rctai.track.footpaths import door_clearances
from rctai.track.stations import bounds_of

STATION = ["begin_station", "middle_station", "middle_station", "end_station"]


@pytest.fixture(scope="module")
def ride():
    return rctai.generate(1, seed=5)[0]


def assert_sound(design):
    report, track = rctai.inspect(design), rctai.Track.from_design(design)
    assert (report.problems, report.warnings) == ([], [])
    for room in door_clearances(design.doors, bounds_of(track, design.doors)):
        assert track.layout.occupant(*room) is None


@pytest.mark.parametrize("share", [0.03, 0.12, 0.5, 0.75])
def test_the_track_is_kept_and_several_endings_are_offered(ride, share):
    start = ride.elements[: int(share * len(ride.elements))]
    endings = rctai.finish(replace(ride, elements=start), seed=1)
    assert len({tuple(design.elements) for design in endings}) == 3
    for design in endings:
        assert design.elements[: len(start)] == start
        assert (design.trains, design.track_colours) == (ride.trains, ride.track_colours)
        assert_sound(design)


@pytest.mark.parametrize(
    "names", [[], ["middle_station", "end_station"], ["flat", "sbend_left"], ["up25+chain"] * 9]
)
def test_a_list_gets_the_station_that_it_lacks(names):
    (design,) = rctai.finish(names, 1, seed=1, size=(30, 24))
    assert list(map(str, design.elements[: len(names)])) == names
    assert_sound(design)


def test_it_says_why_it_cannot():
    with pytest.raises(rctai.TrackError, match=r"no further than up25 \(piece [34]\)"):
        rctai.finish(["begin_station", "end_station", "flat_to_up25", *["up25"] * 9])
    with pytest.raises(rctai.TrackError, match="starts level"):
        rctai.finish(["begin_station", "flat_to_up25", "flat"])


def test_a_closed_circuit_is_held_to_the_brief(ride):
    with pytest.raises(rctai.BriefError, match="require holds on_ride_photo"):
        rctai.finish(ride, require="on_ride_photo")
    with pytest.raises(rctai.BriefError, match=r"max_intensity is 6\.5"):
        rctai.finish(ride, style="family")


@pytest.mark.parametrize("seed", range(10))
def test_a_styles_caps_hold_without_halving_the_ratings(seed):
    endings = rctai.finish(STATION, style="family", seed=seed)
    for design in endings:
        assert design.stats.intensity <= 6.5
        assert design.stats.nausea <= 4
        assert not rctai.simulate(design).shortfalls


def test_an_ending_keeps_the_mode_and_the_colour_scheme(ride):
    start = [element._replace(flags=element.flags | 0x20) for element in ride.elements[:25]]
    plain = replace(ride, elements=start, mode=CONTINUOUS_CIRCUIT, trains=1)
    (design,) = rctai.finish(plain, 1, seed=1)
    assert design.mode == CONTINUOUS_CIRCUIT
    assert "block_brakes" not in {element.name for element in design.elements}
    assert {element.flags & SCHEME_BITS for element in design.elements} == {0x20}


def test_peoples_designs_less_three_pieces_are_finished_with_their_trains(reference_data):
    for _, design in rctai.scan([reference_data / "coasters" / "designs"]):
        if design.ride_type == rctai.Design().ride_type and rctai.inspect(design).valid:
            (ending,) = rctai.finish(replace(design, elements=design.elements[:-3]), 1, seed=1)
            assert (ending.trains, ending.mode) == (design.trains, design.mode), design.name
            assert rctai.inspect(ending).valid, design.name


def test_the_command_explains_halved_ratings(tmp_path):
    (tmp_path / "my.list.txt").write_text("Begin Station\r\nELEM_END_STATION\r\n\r\nflat\r\n")
    args = ["finish", tmp_path / "my.list.txt", "-o", tmp_path, "--seed", 1, "--max-length", 300]
    result = CliRunner().invoke(main, list(map(str, args)))
    assert "ratings halved" in result.output
    assert rctai.load(tmp_path / "my list ending 1.td6").stats.length <= 300


def test_endings_of_a_list_suit_the_trains_that_the_game_may_put_on():
    start = rctai.generate(1, seed=2)[0].elements[:20]
    for design in rctai.finish(start, 12, seed=2):
        for train in "PTCT1", "PTCT2", "PTCT2R", "MINECART":
            assert rctai.prove(design, train, n_trains=1)
