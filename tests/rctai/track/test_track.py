import json
import pickle
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import Track, TrackError
from rctai.track._geometry import PIECE_LIMIT

OVAL = ["begin_station", "end_station", *["left_quarter_turn3_tiles"] * 2]
OVAL += ["flat", "flat", *["left_quarter_turn3_tiles"] * 2]


@st.composite
def walks(draw):
    """Tracks whose joins match, and which may well hit themselves."""
    track = Track()
    for choice in draw(st.lists(st.integers(0, 99), max_size=60)):
        fits = [p for p in map(rctai.piece, sorted(track.rules.pieces)) if p.start == track.joint]
        turns = [piece for piece in fits if piece.turn == 1] * 6
        track = Track([*track, (fits + turns)[choice % len(fits + turns)]])
    return track


def colliding_pieces(track):
    return {
        b[5]
        for a, b in combinations(track.layout.blocks(), 2)
        if a[5] != b[5] and a[:2] == b[:2] and a[4] & b[4] and a[2] < b[3] and b[2] < a[3]
    }


@given(walks())
def test_collisions_equal_a_check_of_every_pair(track):
    assert {p.at for p in track.problems() if p.kind == "collision"} == colliding_pieces(track)


@given(walks())
def test_push_takes_just_the_legal_pieces_and_pop_undoes_it(track):
    before, legal = track.layout.blocks(), track.legal_next()
    for piece in map(rctai.piece, range(0, 257, 3)):
        if piece in legal:
            track.push(piece)
            assert len(track) - 1 not in colliding_pieces(track)
            track.pop()
        elif piece.id not in track.rules.menu - track.rules.pieces:
            with pytest.raises(TrackError):
                track.push(piece)
    assert track.layout.blocks() == before
    assert track.legal_next() == legal


def test_an_oval_closes():
    track = Track(OVAL)
    assert track.closed
    assert (track.problems(), track.legal_next()) == ([], [])
    assert Track(OVAL[3:] + OVAL[:3]).from_station() == track
    assert pickle.loads(pickle.dumps(track)) == track


def test_a_problem_names_the_pieces_and_the_tile():
    track = Track([*OVAL[:4], "flat", *["left_quarter_turn3_tiles"]])
    with pytest.raises(
        TrackError, match=r"\(piece 6\) hits begin_station \(piece 0\) at tile \(0, 0"
    ):
        track.push("left_quarter_turn3_tiles")
    with pytest.raises(TrackError, match=r"up25 \(piece 6\) starts .* ends level"):
        track.push("up25")


def test_supports_have_a_limit():
    track = Track(["flat_to_up25", *["up25"] * 39])
    track.push("up25_to_flat")
    assert track.height == 80
    with pytest.raises(TrackError, match="supports reach 80"):
        track.push("flat_to_up25")


def test_a_track_past_the_limit_is_refused():
    with pytest.raises(TrackError, match="at most 4096"):
        Track(["flat"] * (PIECE_LIMIT + 1))


def test_cost_and_proximity_equal_the_games(reference_data):
    folder, n_checked = reference_data / "coasters", 0
    for name in ("designs", "variants"):
        for verdict in map(
            json.loads, (folder / f"{name}.verdicts.jsonl").read_text().splitlines()
        ):
            if verdict["outcome"] == "completed" and verdict["ride_type"] == 52:
                track = Track.from_design(rctai.load(folder / verdict["file"]))
                counts = [verdict["raw"]["proximity"][i] for i in (4, 10, 11, 17, 18, 19, 21, 22)]
                assert list(track.layout.proximity().values())[: len(counts)] == counts
                assert track.cost == pytest.approx(verdict["cost"])
                n_checked += 1
    assert n_checked > 500
