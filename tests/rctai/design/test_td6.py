import errno
import json
import pickle
from dataclasses import replace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import Design, DesignError, Door, Element
from rctai.design import (
    MAZE,
    TD7,
    GameObject,
    MazeTile,
    Scenery,
    Stats,
    TrackColours,
    TrainColours,
    _rle,
)
from tests.rctai.small_ride import small_ride

TREE = Scenery(GameObject("TCF", 0x81, 7), -3, 4, 2, 1, 5, 6)
BODY = _rle.decode(small_ride(scenery=[TREE]).to_bytes()[:-4])


def wrap(body):
    packed = _rle.encode(bytes(body))
    return packed + _rle.checksum(packed).to_bytes(4, "little")


def unwrap(raw):
    return _rle.decode(raw[:-4])


def test_real_designs_save_to_the_same_content(reference_data):
    found = list(rctai.scan(reference_data / "coasters/designs", pytest.fail))
    assert len(found) == 415
    for path, design in found:
        assert unwrap(design.to_bytes()) == unwrap(path.read_bytes()), path


def test_real_headers_read_as_the_game_reads_them(reference_data):
    folder = reference_data / "coasters"
    verdicts = list(map(json.loads, (folder / "designs.verdicts.jsonl").read_text().splitlines()))
    assert len(verdicts) == 415
    for verdict in verdicts:
        design, header = (
            rctai.load(folder / "designs" / verdict["file"].split("/")[-1]),
            verdict["header"],
        )
        for rating in ("excitement", "intensity", "nausea"):
            assert getattr(design.stats, rating) == pytest.approx(header[rating])


def test_real_rct1_files_are_named_as_such(reference_data):
    with pytest.raises(DesignError, match=r"raptor.*TD4"):
        rctai.load(reference_data / "coasters/odd-files/raptor.td4")


def test_a_new_design_is_laid_out_as_the_original_game_does():
    body = unwrap(small_ride(elements=[Element(2), Element(40, 0x80)], trains=2).to_bytes())
    assert len(body) == 24735
    assert (body[0], body[2:6], body[6], body[7]) == (0x34, b"\x80\0\0\0", 1, 2 << 2)
    assert body[0x4B:0x50] == bytes([0x43, 2, 4, 10, 60])
    assert body[0x5B:0x5E] == bytes([15, 12, 7])
    assert body[0x70:0x7C] == b"\x80\0\0\0PTCT1   "
    assert body[0xA2:0xB6].hex(" ") == "25 02 00 28 80 ff 00 03 00 00 20 00 00 83 e0 ff 20 00 ff ff"


@pytest.mark.parametrize(
    "design",
    [
        small_ride(scenery=[TREE, TREE._replace(z=-1)]),
        small_ride(doors=[Door(-5, 7, -1, 2, True)]),
        small_ride(ride_type=0x36, elements=[Element(256), Element(255)]),
        small_ride(version=TD7, elements=[Element(300, 3), Element(101), Element(255)]),
        small_ride(
            track_colours=(TrackColours(1, 2, 3), TrackColours(4, 5, 6)),
            train_colours=tuple(TrainColours(n, 31 - n, 9) for n in range(32)),
        ),
        Design(MAZE, maze=[MazeTile(0, 0, 0xBEEF), MazeTile(-1, 0, 0x0802)]),
    ],
)
def test_designs_come_back_as_they_were(design):
    loaded = Design.from_bytes(design.to_bytes())
    assert loaded == design == pickle.loads(pickle.dumps(loaded))


def test_statistics_are_cut_down_as_the_game_does_but_never_wrap():
    stats = Stats(7.59, 8.2, 99, 56, max_negative_g=-1.27, air_time=2.4, length=10**6, drops=70)
    saved = Design.from_bytes(small_ride(stats=stats).to_bytes()).stats
    assert saved == Stats(
        7.5, 8.2, 25.5, 54, max_negative_g=-0.96, air_time=2.5, length=65535, drops=63
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"trains": 256}, "trains must be"),
        ({"lift_speed": 32}, "lift_speed must be"),
        ({"elements": [Element(300)]}, "TD7"),
        ({"elements": [Element(256)]}, "TD7"),
        ({"elements": [Element(1, 999)]}, "pieces"),
        ({"doors": [Door(5000, 0, 0, 0, False)]}, "doors"),
        ({"vehicle": GameObject("A LONG NAME")}, "8 letters"),
        ({"vehicle": GameObject("\u5217\u8eca")}, "8 letters"),
        ({"track_colours": []}, "track_colours"),
        ({"ride_type": MAZE}, "maze has no pieces"),
        ({"scenery": [TREE._replace(object=GameObject("X", 0xFF))]}, "end of their list"),
    ],
)
def test_what_the_format_cannot_hold_is_refused(changes, cause):
    with pytest.raises(DesignError, match=cause):
        small_ride(**changes).to_bytes()


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b"Hello World", "not a track design"),
        (b"<!doctype html>" * 99, "not a track design"),
        (wrap(BODY)[:-40], "cut short or corrupt"),
        (wrap(BODY).replace(b"PTCT1", b"PTCT2"), "cut short or corrupt"),
        (wrap(BODY[:100]), "cut short in its header"),
        (wrap(BODY[:170]), "list of pieces"),
        (wrap(BODY[:225]), "list of scenery"),
        (wrap(BODY[:7] + b"\x04" + BODY[8:]), "TD4"),
        (bytes(2**20 + 1), "over 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, raw, cause):
    (tmp_path / "bad.td6").write_bytes(raw)
    with pytest.raises(DesignError, match=f"bad.td6: .*{cause}"):
        rctai.load(tmp_path / "bad.td6")


@given(st.dictionaries(st.integers(0, 259), st.integers(0, 255)), st.integers(150, 400))
def test_damage_under_a_good_checksum_is_refused_or_kept(damage, length):
    body = bytes(damage.get(at, byte) for at, byte in enumerate(BODY[:length]))
    try:
        design = Design.from_bytes(wrap(body))
    except DesignError:
        return
    assert unwrap(design.to_bytes()) == body


def test_a_scan_goes_deep_in_any_case_and_past_a_bad_file(tmp_path):
    (tmp_path / "d\u00e9j\u00e0 vu").mkdir()
    for name in ("b.TD6", "A.td6", "d\u00e9j\u00e0 vu/c.v2.Td7"):
        small_ride().save(tmp_path / name)
    for name in ("a0.td6", "._A.td6", "notes.txt"):
        (tmp_path / name).write_text("not one")
    with pytest.warns(UserWarning, match=r"a0\.td6") as warned:
        assert [design.name for _, design in rctai.scan(tmp_path)] == ["A", "b", "c"]
    assert len(warned) == 1


def test_saving_replaces_a_file_only_when_asked(tmp_path):
    path, first = tmp_path / "ride.td6", small_ride()
    first.save(path)
    with pytest.raises(FileExistsError, match=r"ride\.td6"):
        replace(first, cars=2).save(path)
    assert rctai.load(path) == first
    replace(first, cars=2).save(path, overwrite=True)
    assert rctai.load(path).cars == 2
    assert list(tmp_path.iterdir()) == [path]


def test_a_write_that_fails_half_way_leaves_the_old_file_alone(tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "ride.td6"
    path.write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"ride\.td6"):
            small_ride().save(path, overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_saving_works_on_a_disk_without_hard_links(tmp_path, monkeypatch):
    monkeypatch.setattr("os.link", Mock(side_effect=PermissionError(errno.EPERM, "no links")))
    small_ride().save(tmp_path / "ride.td6")
    assert [rctai.load(path) for path in tmp_path.iterdir()] == [small_ride()]
