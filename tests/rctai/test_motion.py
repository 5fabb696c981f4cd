import json

import pytest

from rctai import TrackError, piece
from rctai.data import make_motion, read_table
from rctai.motion import profile
from rctai.rides import ride_type_named

WOODEN = ride_type_named("wooden")
EVERY_FACING = [(number, way) for number in WOODEN.rules.pieces for way in range(4)]


def test_a_flat_tile_is_one_stretch_at_one_g():
    (flat,) = profile(piece("flat").id)
    assert (flat.distance, flat.gravity, flat.resting_g * 10 >> 16) == (278912, 0, 99)


def test_gravity_works_against_climbing_and_heights_end_where_the_piece_does():
    for number, direction in EVERY_FACING:
        stretches, shape = profile(number, direction), piece(number)
        assert shape.dz - 1 <= stretches[-1].height <= shape.dz
        if shape.traits & {"up", "down"} and "helix" not in shape.traits and shape.dz:
            assert sum(part.distance * part.gravity for part in stretches) * shape.dz < 0


def test_the_table_holds_stretches_and_not_points():
    stretches = [part for facing in EVERY_FACING for part in profile(*facing)]
    assert sum(part.n_hops for part in stretches) > 8 * len(stretches)


def test_a_piece_of_another_ride_is_named():
    with pytest.raises(TrackError, match="rapids"):
        profile(piece("rapids").id)


def test_the_table_is_what_its_script_makes(reference_data, monkeypatch):
    """The reference tables end with the TD6's pieces, and have no path for a reverser's bogie."""
    made, kept = {}, WOODEN.rules.pieces | ride_type_named("twister").rules.pieces
    monkeypatch.setattr(make_motion, "write_table", made.__setitem__)
    make_motion.main(reference_data / "coasters" / "tables")
    for name in ("motion", "sweeps"):
        ours = [row for row in json.loads(json.dumps(made[name])) if row[0] in kept]
        assert ours == [row for row in read_table(name) if row[0] in kept] != []
