import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import ParkError
from rctai.parks import loading
from rctai.parks._packing import unrepeat
from rctai.parks.loading import read_park
from rctai.track.land import Flag, Kind, Thing
from tests.rctai import made_parks as made

BOTH_BANS = made.NO_TREE_REMOVAL | made.NO_HIGH_CONSTRUCTION
SMALL = made.SIZE + 1  # rows of tiles: all that the reader needs, and quick to pack
FILES = {
    "gzip": made.dot_park,
    "zstd": lambda **facts: made.dot_park("zstd", **facts),
    "plain": lambda **facts: made.dot_park("none", side=SMALL, **facts),
    "sv6": made.sv6,
    "sc6": lambda **facts: made.sv6(is_scenario=True, **facts),
}


def things_of(park, kind):
    return [thing for thing in map(Thing._make, park.things.tolist()) if thing.kind == kind]


@pytest.mark.parametrize("form", FILES)
def test_every_format_gives_the_same_park(form, tmp_path):
    path, data = tmp_path / "My park.anything", FILES[form](cash=-1234, flags=BOTH_BANS)
    path.write_bytes(data)
    park = rctai.load_park(path)
    assert (park.name, park.size, park.cash, park.loan) == ("My park", (60, 60), -1234, 5000)
    assert park.bans == {"no_tree_removal", "no_high_construction"}
    # The second wooden train is on neither list, and so comes with the first.
    assert park.researched == {f"rct2.ride.{name}" for name in ("ptct1", "mft", "amt1", "scht1")}
    for x, y in np.ndindex(park.size):
        corners = [made.corner_height(x + u, y + v) for u, v in ((1, 1), (1, 0), (0, 0), (0, 1))]
        assert list(park.land.corners(x, y)) == corners
        assert park.land.water(x, y) == (made.surface_at(x, y)[2] or None)
    assert park.figures[:2] == (48 * 54, 6 * 54)
    assert {thing[:2] for thing in things_of(park, Kind.SCENERY)} == {
        tile for tile in np.ndindex(park.size) if made.has_tree(*tile)
    }
    assert things_of(park, Kind.RIDE) == []
    assert path.read_bytes() == data


def test_only_paths_from_the_gate_are_reached():
    paths = things_of(made.park(), Kind.PATH)
    assert len(paths) == 41
    assert [path[:2] for path in paths if not path.flags & Flag.REACHED] == [made.ISLAND]


def test_a_tree_has_its_price_unless_it_must_stay():
    for flags, expected in (0, made.TREE_PRICE), (made.NO_TREE_REMOVAL, 0):
        trees = things_of(made.park(flags=flags), Kind.SCENERY)
        assert {(t.price, bool(t.flags & Flag.REMOVABLE)) for t in trees} == {(expected, not flags)}


def test_a_park_without_money_has_no_cash():
    assert made.park(flags=made.NO_MONEY).cash is None
    assert read_park(made.sv6(flags=1 << 17, is_scenario=True), "").cash is None


def test_real_parks_give_the_games_figures(reference_data):
    folder = reference_data / "coasters"
    lines = map(json.loads, (folder / "parks.jsonl").read_text().splitlines())
    games = [line for line in lines if line["file"]]
    for game in games:
        park = rctai.load_park(folder / "parks" / game["file"])
        ours = park.figures._asdict() | {
            "size": list(park.size),
            "cash": game["cash"] if park.cash is None else round(10 * park.cash),
            "loan": 10 * park.loan,
            "rides": park.n_rides,
            "researched_ride_objects": len(park.researched),
        }
        assert ours == {name: game[name] for name in ours}, game["file"]
        assert {*park.bans, *["no_money"] * (park.cash is None)} == set(game["flags"])
    assert len(games) == 15


def test_a_newer_park_is_read_if_its_layout_holds_and_named_if_not():
    chunks = made.chunks_of(side=SMALL)
    assert read_park(made.packed(chunks, version=99), "").size == (60, 60)
    with pytest.raises(ParkError, match="version 99, and rctai knows them up to"):
        read_park(made.packed(chunks | {0x30: chunks[0x30][:999]}, version=99), "")


def changed(data, at, new):
    return data[:at] + new + data[at + len(new) :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda: b"", "not a .park, SV6 or SC6"),
        (lambda: b"PARK", "header"),
        (lambda: made.dot_park()[:-9], "cut short"),
        (lambda: changed(made.dot_park(), 16, struct.pack("<Q", 1 << 40)), "over 256 MB"),
        (lambda: changed(made.dot_park(), 16, struct.pack("<Q", 99)), "checksum"),
        (lambda: changed(made.dot_park("zstd"), 164, b"junk"), "does not unpack"),
        (lambda: changed(made.dot_park("none", side=SMALL), 9999, b"junk"), "checksum"),
        (lambda: made.packed({}), "no tiles"),
        (lambda: made.sv6()[:-99], "checksum"),
        (lambda: made.summed(made.sv6()[:-99]), "cut short"),
    ],
)
def test_a_damaged_park_gets_one_line(tmp_path, damage, cause):
    (tmp_path / "bad.park").write_bytes(damage())
    with pytest.raises(ParkError, match=rf"^\S+bad.park cannot be read: [^\n]*{cause}[^\n]*$"):
        rctai.load_park(tmp_path / "bad.park")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.sv6").open("wb") as file:
        file.truncate(loading.MAX_FILE_SIZE + 1)
    with pytest.raises(ParkError, match="over 128 MB"):
        rctai.load_park(tmp_path / "huge.sv6")


def mutated(data, edits):
    for at, new in edits:
        data = changed(data, at % len(data), new)
    return data


def is_read_or_refused(data):
    try:
        park = read_park(data, "")
    except ParkError:
        return True
    return park.land.seen_from((5, 5, 0, 1)).bounds and park.figures.owned_tiles >= 0


places = st.integers(0, 200) | st.integers(0, 1 << 20)
edits = st.lists(st.tuples(places, st.binary(min_size=1, max_size=4)), min_size=1, max_size=4)


@given(st.sampled_from([0x02, 0x06, 0x08, 0x30]), edits)
def test_any_change_inside_a_chunk_is_read_or_refused(kind, edits):
    chunks = made.chunks_of(side=SMALL)
    assert is_read_or_refused(made.packed(chunks | {kind: mutated(chunks[kind], edits)}, "none"))


@given(st.sampled_from(["sv6", "sc6", "plain"]), edits)
def test_any_change_to_a_file_is_read_or_refused(form, edits):
    data = FILES[form]()
    data = mutated(data, edits) if form == "plain" else made.summed(mutated(data[:-4], edits))
    assert is_read_or_refused(data)


@given(st.binary(max_size=60), st.integers(0, 80))
def test_repeats_unpack_as_the_format_says(codes, limit):
    codes, expected = b"\xff\x07" * 32 + codes, bytearray()
    stream = iter(codes)
    for code in stream:
        for _ in range(0 if code == 255 else (code & 7) + 1):
            expected.append(expected[(code >> 3) - 32])
        if code == 255:
            expected += (
                bytes([literal]) if (literal := next(stream, None)) is not None else bytes(99)
            )
    if len(expected) > limit:
        with pytest.raises(ParkError):
            unrepeat(codes, limit)
    else:
        assert unrepeat(codes, limit) == expected
