import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rctai import Model, RctaiError, Track, simulate, suggest
from rctai.model.corpus import Example
from rctai.model.evaluation import piece_odds
from rctai.rides import coaster_types
from rctai.track._geometry import PIECE_LIMIT
from tests.rctai.model.test_corpus import OVAL

STATION = ["begin_station", "middle_station", "middle_station", "end_station"]


@pytest.mark.parametrize("kind", coaster_types(), ids=lambda kind: kind.short_name)
def test_every_type_gets_suggestions_whatever_is_taken(kind):
    track = Track(STATION, kind)
    for choice in range(12):
        options = suggest(track, 99)
        assert options or choice
        if options:
            track.push(options[-1 - choice % len(options)].element)
    assert len(track) > len(STATION)


@settings(max_examples=25)
@given(st.lists(st.integers(0, 99), max_size=60))
def test_suggestions_are_the_pieces_that_fit_with_the_models_odds(choices):
    track = Track(STATION)
    for choice in choices:
        if options := suggest(track, 8, warn=False):
            track.push(options[choice % len(options)].element)
    before = list(track)
    options = suggest(track, 999)
    assert list(track) == before
    assert sorted(s.element.id for s in options) == [piece.id for piece in track.legal_next()]
    assert not any(track.why_not(s.element) for s in options)
    assert suggest(track) == options[:5]

    odds = piece_odds(Model.default(), Example("", 52, (*track, track[0])))[-1]
    odds /= odds[list(track.rules.pieces)].sum()  # it is scored on the whole menu
    shown = [s.probability for s in options]
    np.testing.assert_allclose(shown, [odds[s.element.id] for s in options], rtol=1e-5)
    open_ways = [s for s in options if "stall" in (s.warning or "stall")]
    assert options[: len(open_ways)] == open_ways
    shown = [s.probability for s in open_ways if s.element.id != track[-1].id]
    assert shown == sorted(shown, reverse=True)


def test_always_taking_the_first_builds_a_station_a_lift_and_a_drop():
    track = Track()
    for _ in range(40):
        first = suggest(track)[0]
        assert first.warning is None
        track.push(first.element)
    names = [element.name for element in track]
    assert names[0] == "begin_station"
    assert 3 <= names.index("end_station") <= 9
    assert 6 <= sum(element.chain for element in track) <= 22
    assert simulate(track).stats.max_speed > 30


def test_a_warning_comes_with_the_first_piece_that_dooms_the_train():
    lift = ["flat_to_up25+chain", *["up25+chain"] * 4, "up25_to_flat+chain"]
    track = Track([*STATION, *lift, "flat_to_down25", *["down25"] * 4, "down25_to_flat"])
    track.push("flat_to_up25")

    def warning():
        return next(s.warning for s in suggest(track, 99) if str(s.element) == "up25")

    while not warning():
        track.push("up25")
    over = ["up25_to_flat", "flat_to_down25", *["down25"] * 7]
    assert simulate(Track([*track, *over])).outcome == "open_end"
    assert simulate(Track([*track, "up25", "up25", *over])).outcome != "open_end"
    for _ in range(4):
        track.push("up25")
    assert "stalls before it, at up25" in warning()


def test_following_suggestions_never_boxes_a_track_in():
    for seed in range(25):
        rng, track = np.random.default_rng(seed), Track()
        while len(track) < 90 and not track.closed:
            options = suggest(track, warn=False)
            safe = [s for s in options if not s.warning]
            assert safe, f"seed {seed} is boxed in after {len(track)} pieces"
            track.push(safe[rng.integers(len(safe))].element)


def warning_for(track, name):
    return next(s.warning for s in suggest(track, 99, warn=False) if s.element.name == name)


def test_a_climb_with_no_room_to_level_out_is_a_dead_end():
    track = Track([*STATION, "flat_to_up25", "up25_to_up60"])
    while not warning_for(track, "up60"):
        track.push("up60")

    def faults(*pieces):
        return {p.kind for p in Track([*track, *pieces, "up60_to_up25", "up25_to_flat"]).problems()}

    assert "too_high" in faults("up60") - faults()


def test_crossing_just_behind_the_station_is_a_dead_end():
    turn = "right_quarter_turn3_tiles"
    track = Track([*STATION, turn, "flat", turn, *["flat"] * 3, turn])
    assert track.end == (1, 2, 0, 3)
    assert warning_for(track, "left_quarter_turn3_tiles") is None
    track.push("flat")
    assert warning_for(track, "flat") == "it leads to a dead end"


def test_tracks_with_no_room_or_no_ride():
    assert suggest(Track(OVAL)) == []
    assert suggest(Track([0] * PIECE_LIMIT)) == []
    assert len(suggest(Track([0] * (PIECE_LIMIT - 1)))) == 5
    assert len(suggest(Track([*STATION, "booster"]))) == 5
    with pytest.raises(RctaiError, match="at least 1"):
        suggest(Track(), 0)


def test_a_list_of_pieces_serves_as_a_track():
    assert suggest(STATION) == suggest(iter(STATION)) == suggest(Track(STATION))
    for wrong in "flat", None:
        with pytest.raises(RctaiError, match="takes a Track or a list of pieces"):
            suggest(wrong)


def test_a_harsh_turn_comes_after_the_rest_and_says_why():
    lift = ["flat_to_up25+chain", *["up25+chain"] * 14, "up25_to_flat+chain"]
    track = [*STATION, *lift, "flat_to_down25", *["down25"] * 14, "down25_to_flat"]
    assert not any(s.warning for s in suggest(track))
    warnings = {s.element.name: s.warning for s in suggest(track, 99)}
    assert warnings["right_quarter_turn3_tiles"].startswith("it throws riders sideways at 3.")


def test_a_piece_out_of_order_gives_its_reason():
    track, n_notes = Track(STATION), 0
    for _ in range(40):
        first, second = suggest(track, 2)
        assert ("stop repeating" in str(second)) == (second.probability > first.probability)
        n_notes += bool(second.note)
        track.push(first.element)
    assert n_notes
