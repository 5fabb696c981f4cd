"""Land, and what the building rules, the price and the rating make of it."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import Track, TrackError
from rctai.track._land import Land, turned

BOUNDS = (-6, -6, 5, 3)
OVAL = ["begin_station", "end_station", *["left_quarter_turn3_tiles"] * 2]
OVAL += ["flat", "flat", *["left_quarter_turn3_tiles"] * 2]


def land_with(heights, elsewhere=0, obstacles=()):
    ground = [[heights.get((x, y), elsewhere) for y in range(-6, 4)] for x in range(-6, 6)]
    return Land(BOUNDS, ground, obstacles)


def test_a_track_without_land_stands_on_flat_land():
    bare, placed = Track(OVAL), Track(OVAL, land=Land(BOUNDS, 0))
    assert placed.problems() == []
    assert (placed.cost, placed.height) == (bare.cost, bare.height)
    assert rctai.simulate(placed).ratings == rctai.simulate(bare).ratings


def test_a_hollow_takes_supports_and_lifts_one_piece_off_the_ground():
    flat, hollow = Track(OVAL), Track(OVAL, land=land_with({(-1, 0): -6}))
    assert hollow.layout.cost() - flat.layout.cost() == 3 * flat.rules.support_price
    assert hollow.height == 6
    assert [track.layout.proximity()["on_ground"] for track in (flat, hollow)] == [8, 7]


def test_the_rating_reads_the_land():
    [design] = rctai.generate(count=1, seed=3)
    bare = Track.from_design(design)
    ground = bare.layout.ground()
    on_it, above_it = (
        rctai.simulate(Track(bare, land=Land((-60, -60, 60, 60), z))).ratings
        for z in (ground, ground - 2)
    )
    assert on_it == rctai.simulate(bare).ratings
    assert above_it.excitement < on_it.excitement


@pytest.mark.parametrize(
    ("land", "kind"),
    [
        (Land((0, 0, 3, 3), 0), "off_land"),
        (land_with({(-1, 0): 2}), "in_ground"),
        (land_with({(-1, 0): -200}), "too_high"),
        (Land(BOUNDS, 0, [(-1, 0, 2, 4)]), "obstructed"),
        (Land(BOUNDS, -70, [(-1, 0, 0, 1)]), "obstructed"),
    ],
)
def test_a_piece_is_refused_for_what_is_on_its_own_tile(land, kind):
    track = Track(["begin_station"], land=land)
    assert track.why_not("flat").kind == kind
    assert rctai.piece("flat") not in track.legal_next()
    assert kind in [problem.kind for problem in Track([*track, "flat"], land=land).problems()]
    with pytest.raises(TrackError, match="flat"):
        track.push("flat")


def test_track_may_touch_an_obstacle():
    top = Track(["flat"]).rules.clearance
    land = Land(BOUNDS, -4, [(-1, 0, -4, 0), (-1, 0, top, top + 2)])
    assert Track(["begin_station"], land=land).why_not("flat") is None


@given(st.tuples(st.integers(-9, 9), st.integers(-9, 9), st.integers(-9, 9), st.integers(0, 3)))
def test_land_seen_from_elsewhere_is_the_same_land(origin):
    x, y, z, direction = origin
    seen = land_with({(5, -6): 8}, obstacles=[(2, 3, 90, 95)]).seen_from(origin)
    hill, post = turned(5 - x, -6 - y, -direction), turned(2 - x, 3 - y, -direction)
    assert (seen.ground(*hill), seen.ground(*post)) == (8 - z, -z)
    assert (seen.obstacles(*hill), seen.obstacles(*post)) == ([], [(90 - z, 95 - z)])


def test_the_land_goes_with_the_track():
    track = Track(OVAL[3:] + OVAL[:3], land=land_with({(0, 0): -8, (-1, 0): -2}))
    assert track.cost > Track(OVAL).cost
    for same in track.copy(), track.from_station(), pickle.loads(pickle.dumps(track)):
        assert (same.cost, same.height) == (track.cost, 8)


@pytest.mark.parametrize(
    "arguments",
    [
        ((0, 0, 5000, 1), 0),
        ((1, 1, 0, 0), 0),
        ((0, 0, 1, 1), [[0, 0], [0]]),
        ((0, 0, 1, 1), 40000),
        ((0, 0, 1, 1), 0, [(0, 0, 0, 40000)]),
    ],
)
def test_impossible_land_is_refused(arguments):
    with pytest.raises(ValueError, match="land"):
        Land(*arguments)
