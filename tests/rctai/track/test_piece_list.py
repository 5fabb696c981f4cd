import pytest
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import Element, TrackError
from rctai.track.piece_list import draft_text, parse_pieces
from tests.rctai.small_ride import small_ride

EXPECTED = [Element(2), Element(4, 0x80), Element(99, 3)]
CLEAN = "begin_station\nup25+chain\nbrakes@6\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n\r\n").upper().encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        f"# Caf\u00e9 ride, mine\n{CLEAN}".encode("cp1252"),
        b"Begin Station, ELEM_25_DEG_UP +chain , brakes @ 6,",
        b'sep=;\r\nPiece;;\r\n"begin_station";;\r\n"up25+chain";;\r\nbrakes@6;;\r\n',
        b"1. begin_station\n2. up25 chain  # the lift\n3) brakes@6",
        b"['begin_station', 'up25+chain', 'brakes@6']",
        b"2\t4+chain\t99@6",
        b"# rctai draft, version 1\n" + CLEAN.encode(),
    ],
)
def test_lists_as_people_save_them(tmp_path, data):
    (tmp_path / "list.txt").write_bytes(data)
    assert list(rctai.open_track(tmp_path / "list.txt")) == EXPECTED


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"flat\n\nflta", "line 3: .*did you mean flat"),
        (b"1,flat\n2,flat", "line 1: .*by name or every one by number"),
        (b"\n# nothing\n", "no pieces"),
        (b"# rctai draft, version 3\nflat", "version 3"),
        (b"flat\n" * 5000, "at most"),
        (small_ride().to_bytes(), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_list_is_named_with_its_cause(tmp_path, data, cause):
    (tmp_path / "list.txt").write_bytes(data)
    with pytest.raises(TrackError, match=f"list.txt: .*{cause}"):
        rctai.open_track(tmp_path / "list.txt")


@given(st.lists(st.builds(Element.of, st.integers(0, 256), st.booleans())))
def test_a_draft_reads_back(elements):
    assert parse_pieces(draft_text(elements)) == elements


@given(st.text() | st.text("flatup25+chain@brakes0189,;# \n"))
def test_any_text_is_refused_or_stable(text):
    try:
        elements = parse_pieces(text)
    except TrackError:
        return
    assert parse_pieces(draft_text(elements)) == elements


def test_a_design_opens_as_a_track_too(tmp_path):
    small_ride().save(tmp_path / "ride.TD6")
    assert list(rctai.open_track(tmp_path / "ride.TD6")) == small_ride().elements
